"""How models of the 28mm homebrew move."""

from __future__ import annotations

from rules.systems.skirmish.ruleset import SkirmishRuleset
from rules.table.file import Model, Terrain
from rules.table.position import Position


class SkirmishPosition(Position):
    rules: SkirmishRuleset

    def move_cm(self, model: Model) -> float | None:
        speed = self.speed(model)
        return speed and speed * (self.rules.movement.suppressed_factor if "suppressed" in self.states(model) else 1)

    def passes_over(self, model: Model) -> bool:
        return bool({"jump-packs", "skimmer"} & set(model.traits))

    def may_cross(self, model: Model, obstacle: Model | None) -> bool:
        return self.passes_over(model) if obstacle else "jump-packs" in model.traits

    def hazard(self, model: Model, piece: Terrain) -> str | None:
        rule = self.rules.terrain[piece.kind]
        hazard = rule.going.get("vehicle" if {"vehicle", "transport", "unbased"} & set(model.traits) else "infantry")
        jumps = self.rules.movement.jumpers_test_all_terrain and "jump-packs" in model.traits
        return hazard or ("dangerous" if jumps and (rule.cover or rule.speed_factor < 1) and rule.sight != "hill" else None)
