"""How Epic's units move and measure."""

from __future__ import annotations

from rules.systems.epic.ruleset import EpicAction, EpicRuleset
from rules.systems.epic.units import counts_as, is_flying, unit_type
from rules.table.file import Model, Terrain
from rules.table.position import Position


class EpicPosition(Position):
    rules: EpicRuleset

    @property
    def action_rule(self) -> EpicAction:
        assert self.action
        return self.rules.actions[self.action.kind]

    def is_aloft(self, model: Model) -> bool:
        return is_flying(model)

    def full_zone_cm(self, model: Model) -> float:
        zones = self.rules.zones
        if zones is None or is_flying(model):
            return 0.0
        return zones.scout if "scout" in model.traits else zones.radius

    def zone_cm(self, model: Model) -> float:
        """A scout's zone may shrink against an engage, other than from the air or a portal."""
        full, action, zones = self.full_zone_cm(model), self.action, self.rules.zones
        if full and zones and action and "scout" in model.traits and self.action_rule.zones == "charge":
            return full if self.action_rule.full_scout_zones or action.portal else zones.scout_when_engaged
        return full

    def link_cm(self, model: Model) -> float:
        rule = self.rules.coherency
        scout = rule.scout if "scout" in model.traits else None
        engine = rule.per_dc * counts_as(model) if rule.per_dc and "war-engine" in model.traits else None
        return max(rule.link, scout or 0, engine or 0)

    def counter_charge_cm(self, model: Model) -> float | None:
        rule, speed = self.rules.assault, self.speed(model)
        if rule is None or speed is None:
            return None
        return 0.0 if speed == 0 else rule.fast_counter_charge if speed >= rule.fast_speed else rule.counter_charge

    def move_cm(self, model: Model) -> float | None:
        if self.ignores_ground:
            return self.counter_charge_cm(model)
        if (speed := self.speed(model)) is None:
            return None
        infiltrates = self.action_rule.zones == "charge" and "infiltrator" in model.traits
        return speed * (self.rules.movement.infiltrator_factor if infiltrates else 1)

    @property
    def ignores_ground(self) -> bool:
        return bool(self.action and self.action.kind == "counter-charge")

    def passes_over(self, model: Model) -> bool:
        return bool({"skimmer", "jump-packs", "aircraft"} & set(model.traits))

    def may_cross(self, model: Model, obstacle: Model | None) -> bool:
        return bool(({"jump-packs", "skimmer", "war-engine"} if obstacle else {"jump-packs"}) & set(model.traits))

    def hazard(self, model: Model, piece: Terrain) -> str | None:
        hazard = self.rules.terrain[piece.kind].going.get(unit_type(model))  # type: ignore[call-overload]
        return None if hazard == "difficult" and "walker" in model.traits else hazard

    def disembark_cm(self, passenger: Model, transport: Model) -> float | None:
        if (rule := self.rules.transport) and "aircraft" in transport.traits:
            return rule.long_air_drop if set(rule.long_air_drop_traits) & set(passenger.traits) else rule.air_drop
        return super().disembark_cm(passenger, transport)

    def pickup_cm(self, transport: Model) -> float | None:
        return self.rules.transport.air_pickup if self.rules.transport and "aircraft" in transport.traits else None

    def bar_to_loading(self, transport: Model) -> str:
        return "is popped up" * ("popped-up" in transport.traits)

    def is_raised(self, model: Model) -> bool:
        return "popped-up" in model.traits

    def blocks_plan_sight(self, model: Model) -> bool:
        return "war-engine" in model.traits
