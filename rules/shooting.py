"""Who can shoot: range, sight and fire arcs; suppression in Epic; range bands and modifiers in the 28mm game."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import cache

import numpy as np
import shapely

from rules.cover import cover_of
from rules.findings import EPSILON_CM, Answer, Row, Truth, listed
from rules.geometry import error_bar
from rules.given import Given
from rules.position import Position
from rules.sight import sees
from rules.table import ARCS, Model, Weapon


def in_arc(position: Position, shooter: Model, weapon: Weapon, target: Model) -> Truth:
    """Any part of the target, seen from the centre of the shooter. With no facing set, a limited arc cannot be called."""
    middle, half = ARCS[weapon.arc]
    if half >= 180:
        return Truth.YES
    if shooter.facing_deg is None:
        return Truth.TOO_CLOSE
    angles = np.radians(shooter.facing_deg + middle + np.linspace(-half, half, 5))
    sector = shapely.Polygon([shooter.centre, *(np.c_[np.cos(angles), np.sin(angles)] * 1e5 + shooter.centre)])
    shape, error_cm = position.shape(target), error_bar(shooter.sigma_cm, target.sigma_cm)
    inner = shape.grown(-error_cm)[0]
    return Truth.of(
        surely=sector.distance(inner.core) <= inner.radius + EPSILON_CM,
        possibly=sector.distance(shape.core) <= shape.radius + error_cm + EPSILON_CM,
    )


class Fire:
    """What one set of models can reach of another. Sight is worked out once for each pair."""

    def __init__(self, position: Position, given: Given) -> None:
        self.position, self.given = position, given
        self._sees = cache(lambda a, b: sees(position, position.models[a], position.models[b])[0])

    def sight(self, shooter: Model, target: Model) -> Truth:
        return self._sees(shooter.id, target.id)

    def reach_cm(self, shooter: Model, weapon: Weapon) -> float | None:
        """The weapon's own range: doubled for indirect fire, and halved for a heavy weapon that moved."""
        position, rules = self.position, self.position.rules
        if weapon.range_cm is None:
            return rules.assault.firefight if rules.assault and "small-arms" in weapon.rules else None
        moved = shooter.group and "moved" in position.groups[shooter.group].traits
        moving = position.action and position.action.start_of(shooter.id) is not None
        if "heavy" in weapon.rules and (moved or moving):
            return weapon.range_cm / 2
        return weapon.range_cm * (2 if self.given.indirect and "indirect" in weapon.rules else 1)

    def hits(self, shooter: Model, weapon: Weapon, target: Model, factor: float = 1.0) -> Truth:
        if (reach_cm := self.reach_cm(shooter, weapon)) is None:
            return Truth.NO
        gap = self.position.gap(shooter, target)
        tests = [gap.within(reach_cm * factor), in_arc(self.position, shooter, weapon, target)]
        if self.given.indirect and "indirect" in weapon.rules:
            return Truth.all([*tests, gap.within(self.position.rules.shooting.indirect_minimum - 2 * EPSILON_CM).opposite])
        return Truth.NO if Truth.NO in tests else Truth.all([*tests, self.sight(shooter, target)])

    def bears(self, shooter: Model, weapon: Weapon, targets: list[Model], factor: float = 1.0) -> Truth:
        return Truth.any(
            self.hits(shooter, weapon, target, factor)
            for target in sorted(targets, key=lambda t: self.position.gap(shooter, t).cm)
        )

    def reaches(self, shooters: list[Model], target: Model) -> Truth:
        """With no weapons known, sight alone decides."""
        armed = [(m, w) for m in shooters for w in m.weapons if "small-arms" not in w.rules and w.range_cm is not None]
        return (
            Truth.any(self.hits(m, w, target) for m, w in armed) if armed else Truth.any(self.sight(m, target) for m in shooters)
        )


def _unarmed_row(fire: Fire, shooter: Model, targets: list[Model]) -> Row:
    seen = [(target, truth) for target in targets if (truth := fire.sight(shooter, target)) is not Truth.NO]
    if not seen:
        return Row("no sight", Truth.NO, (shooter.id,), f"{shooter.id} sees no target.")
    _, target, gap = fire.position.nearest([shooter], [target for target, _ in seen])
    text = f"{shooter.id} sees {target.id} at {fire.position.say(gap)}; give it a weapon with a range to have that judged."
    return Row("no weapon", Truth.TOO_CLOSE, (shooter.id, target.id), text)


def _epic_rows(fire: Fire, shooters: list[Model], targets: list[Model]) -> list[Row]:
    """Each blast marker suppresses one unit that could otherwise shoot, from the back. A war engine takes its DC to suppress."""
    position, rows = fire.position, {}
    markers = position.groups[shooters[0].group].blast_markers if shooters[0].group and not shooters[0].is_flying else 0
    for shooter in sorted(shooters, key=lambda model: -position.nearest([model], targets)[2].cm):
        bearing = {weapon.name: fire.bears(shooter, weapon, targets) for weapon in shooter.weapons}
        guns = {
            w.name: bearing[w.name] for w in shooter.weapons if "small-arms" not in w.rules and bearing[w.name] is not Truth.NO
        }
        _, target, gap = position.nearest([shooter], targets)
        subjects = (shooter.id, target.id)
        if not any(fire.reach_cm(shooter, weapon) is not None for weapon in shooter.weapons):
            row = _unarmed_row(fire, shooter, targets)
        elif guns:
            names = listed(name + " (too close to call)" * (truth is Truth.TOO_CLOSE) for name, truth in guns.items())
            hint = "; set its facing for the arc" * (shooter.facing_deg is None and any(w.arc != "all" for w in shooter.weapons))
            row = Row(
                "shoots", Truth.any(guns.values()), subjects, f"{shooter.id} can fire {names}, from {position.say(gap)}{hint}."
            )
        else:
            row = Row(
                "cannot shoot",
                Truth.NO,
                subjects,
                f"{shooter.id} has no weapon with range, arc and sight, at {position.say(gap)}.",
            )
        if markers and (row.truth is not Truth.NO or Truth.any(bearing.values()) is not Truth.NO):
            if markers >= shooter.counts_as:
                row = Row(
                    "suppressed", Truth.NO, subjects, f"{shooter.id} is suppressed, being furthest back at {position.say(gap)}."
                )
            markers = max(markers - shooter.counts_as, 0)
        rows[shooter.id] = row
    return [rows[shooter.id] for shooter in shooters]


def modified(
    base: float, *, base_set: float | None = None, times: float = 1, plus: float = 0, final: float | None = None
) -> float:
    """A characteristic after its modifiers, in the 28mm game's order: base, base set, multiply, add, set."""
    return final if final is not None else (base if base_set is None else base_set) * times + plus


def _skirmish_row(fire: Fire, shooter: Model, weapon: Weapon, targets: list[Model]) -> Row:
    position, rule = fire.position, fire.position.rules.shooting
    reachable = [target for target in targets if fire.hits(shooter, weapon, target, rule.long_range_factor) is not Truth.NO]
    if not reachable:
        return Row("cannot shoot", Truth.NO, (shooter.id,), f"{shooter.id}'s {weapon.name} has no target in range and sight.")
    _, target, gap = position.nearest([shooter], reachable)
    reach_cm = fire.reach_cm(shooter, weapon) or 0
    effective, rapid = gap.within(reach_cm), gap.within(reach_cm / 2) if "rapid-fire" in weapon.rules else Truth.NO
    band = "rapid fire" if rapid is Truth.YES else "effective range" if effective is not Truth.NO else "long range"
    own, theirs = (position.groups[model.group].traits if model.group else [] for model in (shooter, target))
    cover = cover_of(position, [shooter], target)[0]
    steps = {
        "overwatch": 1 * ("overwatch" in own),
        "cover": -1 * (cover is Truth.YES),
        "gone to ground": -1 * ("gone-to-ground" in theirs),
    }
    snap = effective is Truth.NO or bool(position.action and position.action.kind == "snap-shot")
    parts = [
        band + ", two shots" * (rapid is Truth.YES) + ", base BS 1" * snap,
        *(f"{step:+} BS for {why}" for why, step in steps.items() if step),
    ]
    if fire.given.bs is not None:
        parts.append(f"BS {max(modified(fire.given.bs, base_set=1 if snap else None, plus=sum(steps.values())), 0):g}")
    if (
        precision := math.floor(max(shooter.z_cm - target.z_cm, 0) / rule.level + 0.02) + ("sniper" in weapon.rules)
        if rule.level
        else 0
    ):
        parts.append(f"+{precision} precision")
    doubts = [
        what
        for what, truth in (("the range band", effective), ("rapid fire", rapid), ("cover", cover))
        if truth is Truth.TOO_CLOSE
    ]
    parts += [f"{listed(doubts)} too close to call"] * bool(doubts)
    truth = Truth.TOO_CLOSE if doubts else fire.hits(shooter, weapon, target, rule.long_range_factor)
    return Row(
        band,
        truth,
        (shooter.id, target.id),
        f"{shooter.id}'s {weapon.name} at {target.id}, {position.say(gap)}: {'; '.join(parts)}.",
    )


def reminders(position: Position, targets: list[Model]) -> list[Row]:
    rows = []
    jinking = tuple(model.id for model in targets if model.is_flying and "reinforced-armour" in model.traits)
    if jinking and position.rules.shooting.jink_rerolls:
        rows.append(
            Row("reminder", Truth.YES, jinking, f"If {listed(jinking)} jinks, reinforced armour lets it re-roll the 4+ save.")
        )
    if engines := tuple(
        m.id for m in targets if "war-engine" in m.traits and any(position.gap(m, o).cm <= 15 for o in position.near(m, 15))
    ):
        rows.append(
            Row(
                "reminder",
                Truth.YES,
                engines,
                f"Roll for critical hits on {listed(engines)} even if it is destroyed: others are near.",
            )
        )
    return rows


def ask_shoot(position: Position, shooters: list[Model], targets: list[Model], given: Given) -> Answer:
    fire = Fire(position, given)
    if position.rules.shooting.long_range_factor > 1:
        rows = []
        for shooter in shooters:
            armed = [weapon for weapon in shooter.weapons if weapon.range_cm is not None]
            rows += [_skirmish_row(fire, shooter, weapon, targets) for weapon in armed] or [_unarmed_row(fire, shooter, targets)]
    else:
        rows = _epic_rows(fire, shooters, targets)
    barred = {"broken", "marched"} & set(position.groups[shooters[0].group].traits if shooters[0].group else ())
    if barred:
        rows = [
            replace(
                row, label="cannot shoot", truth=Truth.NO, text=f"{row.subjects[0]} cannot shoot: its formation is {min(barred)}."
            )
            for row in rows
        ]
    able, unsure = ({row.subjects[0] for row in rows if row.truth is truth} for truth in (Truth.YES, Truth.TOO_CLOSE))
    text = f"{len(able)} of {len(shooters)} can shoot" + f", and {len(unsure - able)} more may" * bool(unsure - able) + "."
    if unsure and not any(model.weapons for model in shooters):
        text = f"{len(unsure)} of {len(shooters)} can see the target; enter their weapons to have the range judged."
    if position.side(shooters[0]) and position.side(shooters[0]) == position.side(targets[0]):
        text += " The target is on the same side."
    a, b, gap = position.nearest(shooters, targets)
    return Answer(
        "shoot", Truth.any(row.truth for row in rows), (a.id, b.id), text, gap, rows=(*rows, *reminders(position, targets))
    )
