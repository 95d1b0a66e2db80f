"""What a weapon's rules let it reach in Epic: small arms, indirect fire, and flak along a flight path."""

from __future__ import annotations

import numpy as np
import shapely

from rules.findings import EPSILON_CM, Distance, Truth
from rules.mechanics.fire import Fire, in_arc
from rules.systems.epic.given import Given
from rules.systems.epic.position import EpicPosition
from rules.systems.epic.units import is_armoured, is_infantry
from rules.table.file import ARCS, Model, Point, Weapon
from rules.table.footprints import route_gap

MACRO = frozenset({"macro", "titan-killer"})
EFFECTS = {
    "macro": "leaves only reinforced armour and invulnerable saves",
    "titan-killer": "leaves only invulnerable saves",
    "lance": "denies reinforced armour its re-roll",
    "ignore-cover": "takes no penalty for cover, and allows no cover save",
    "disrupt": "gives a blast marker for each hit in place of each kill",
    "sniper": "lets the shooter pick the target",
}
_PATH_STEP_CM = 0.5


def is_flak(weapon: Weapon) -> bool:
    return "aa" in weapon.rules or "aa-only" in weapon.rules


class EpicFire(Fire):
    position: EpicPosition

    def __init__(self, position: EpicPosition, given: Given) -> None:
        super().__init__(position)
        self.given = given

    def _is_lobbed(self, weapon: Weapon) -> bool:
        return self.given.indirect and "indirect" in weapon.rules

    def can_harm(self, weapon: Weapon, target: Model) -> bool:
        """Only flak hits an aircraft in flight."""
        if self.position.is_aloft(target):
            return is_flak(weapon)
        barred = {"small-arms", "aa-only", "ap-only" * is_armoured(target), "at-only" * is_infantry(target)}
        return not barred & set(weapon.rules)

    def reach_cm(self, shooter: Model, weapon: Weapon) -> float | None:
        rules = self.position.rules
        if weapon.range_cm is None:
            return rules.assault.firefight if rules.assault and "small-arms" in weapon.rules else None
        return weapon.range_cm * (rules.shooting.indirect_factor if self._is_lobbed(weapon) else 1)

    def flight_path(self, shooter: Model, target: Model) -> list[Point] | None:
        """Flak from the ground fires at any point of an aircraft's path; another aircraft fires at where it stopped."""
        action = self.position.action
        from_the_ground = "aircraft" in target.traits and not self.position.is_aloft(shooter)
        return action.route(target.id) if action and from_the_ground else None

    def gap(self, shooter: Model, target: Model) -> Distance:
        position = self.position
        if not (route := self.flight_path(shooter, target)):
            return position.gap(shooter, target)
        least_cm, most_cm = route_gap(target, route, position.shape(shooter))
        gap = position.distance((least_cm + most_cm) / 2, shooter.sigma_cm)
        return Distance(gap.cm, gap.error_cm + (most_cm - least_cm) / 2)

    def _along(self, shooter: Model, weapon: Weapon, target: Model, route: list[Point]) -> Truth:
        reach_cm, (middle, half) = self.reach_cm(shooter, weapon), ARCS[weapon.arc]
        if reach_cm is None or (near := self.gap(shooter, target).within(reach_cm)) is Truth.NO:
            return Truth.NO
        if half >= 180 or shooter.facing_deg is None or len(set(route)) < 2:
            return near if half >= 180 else Truth.TOO_CLOSE
        points, shape = (
            shapely.get_coordinates(shapely.segmentize(shapely.linestrings(route), _PATH_STEP_CM)),
            self.position.shape(shooter),
        )
        offsets = (points - shooter.centre) @ (1, 1j)
        aside = np.abs(np.angle(offsets * np.exp(-1j * np.radians(shooter.facing_deg + middle)))) - np.radians(half)
        outside_cm = np.abs(offsets) * np.sin(np.clip(aside, 0, np.pi / 2))
        beyond_cm = shapely.distance(shapely.points(points), shape.core) - shape.radius - reach_cm
        miss_cm = float(np.maximum(outside_cm, beyond_cm).min())
        doubt_cm = 2 * shooter.sigma_cm
        return Truth.of(
            surely=miss_cm <= target.size.width_cm / 2 - doubt_cm,
            possibly=miss_cm <= target.size.reach_cm + doubt_cm + _PATH_STEP_CM,
        )

    def flak(self, shooter: Model, weapon: Weapon, aircraft: Model) -> Truth:
        """Terrain never hides an aircraft on its way, even one that then lands."""
        if not is_flak(weapon) or (reach_cm := self.reach_cm(shooter, weapon)) is None:
            return Truth.NO
        if route := self.flight_path(shooter, aircraft):
            return self._along(shooter, weapon, aircraft, route)
        return Truth.all(
            [self.position.gap(shooter, aircraft).within(reach_cm), in_arc(self.position, shooter, weapon, aircraft)]
        )

    def hits(self, shooter: Model, weapon: Weapon, target: Model, factor: float = 1.0) -> Truth:
        """Range, arc and sight, whether or not the weapon could harm a target on the ground."""
        if self.position.is_aloft(target):
            return self.flak(shooter, weapon, target)
        if not self._is_lobbed(weapon):
            return super().hits(shooter, weapon, target, factor)
        far_enough = self.position.gap(shooter, target).beyond(self.position.rules.shooting.indirect_minimum - 2 * EPSILON_CM)
        return Truth.all([self.in_reach(shooter, weapon, target, factor), far_enough])

    def fires(self, shooter: Model, weapon: Weapon, targets: list[Model]) -> Truth:
        return self.bears(shooter, weapon, [target for target in targets if self.can_harm(weapon, target)])

    def is_armed(self, shooter: Model) -> bool:
        return any(self.reach_cm(shooter, weapon) is not None for weapon in shooter.weapons)

    def reaches(self, shooters: list[Model], target: Model, *, macro: bool = False) -> Truth:
        """With no weapons known, sight alone decides. A `macro` hit needs a macro weapon, if any is known."""
        armed = [(m, w) for m in shooters for w in m.weapons if "small-arms" not in w.rules and w.range_cm is not None]
        if not armed:
            return Truth.any(self.sight(shooter, target) for shooter in shooters)
        armed = [(m, w) for m, w in armed if macro and MACRO & set(w.rules)] or armed
        return Truth.any(self.hits(m, w, target) for m, w in armed if self.can_harm(w, target))
