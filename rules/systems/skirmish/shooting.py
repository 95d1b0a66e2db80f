"""Range bands, and the modifiers to a shot."""

from __future__ import annotations

import math

from rules.findings import Answer, Row, Truth, listed
from rules.forms import asked
from rules.mechanics.fire import Fire, shooting_answer, unarmed_row
from rules.systems.skirmish.cover import cover_against
from rules.systems.skirmish.position import SkirmishPosition
from rules.table.file import Model, Weapon
from rules.table.schema import Strict


class Shot(Strict):
    bs: int | None = asked("Ballistic skill", "number", default=None, ge=0, le=10)


class SkirmishFire(Fire):
    position: SkirmishPosition

    def reach_cm(self, shooter: Model, weapon: Weapon) -> float | None:
        position = self.position
        moving = position.action and position.action.start_of(shooter.id) is not None
        slowed = "heavy" in weapon.rules and ("moved" in position.states(shooter) or moving)
        return weapon.range_cm and weapon.range_cm * (position.rules.shooting.heavy_moved_share if slowed else 1)


def _row(fire: SkirmishFire, shooter: Model, weapon: Weapon, targets: list[Model], given: Shot) -> Row:
    position, rule = fire.position, fire.position.rules.shooting
    reachable = [target for target in targets if fire.hits(shooter, weapon, target, rule.long_range_factor) is not Truth.NO]
    if not reachable:
        return Row("cannot shoot", Truth.NO, (shooter.id,), f"{shooter.id}'s {weapon.name} has no target in range and sight.")
    _, target, gap = position.nearest([shooter], reachable)
    reach_cm = fire.reach_cm(shooter, weapon) or 0
    effective = gap.within(reach_cm)
    rapid = gap.within(reach_cm * rule.rapid_fire_share) if "rapid-fire" in weapon.rules else Truth.NO
    band = "rapid fire" if rapid is Truth.YES else "effective range" if effective is not Truth.NO else "long range"
    cover, shelter = cover_against(position, shooter, target)
    steps = {
        "overwatch": rule.overwatch_bs * ("overwatch" in position.states(shooter)),
        "cover": shelter.bs * (cover is Truth.YES),
        "gone to ground": rule.gone_to_ground_bs * ("gone-to-ground" in position.states(target)),
    }
    snap = effective is Truth.NO or bool(position.action and position.action.kind == "snap-shot")
    parts = [
        band + ", two shots" * (rapid is Truth.YES) + f", base BS {rule.snap_bs}" * snap,
        *(f"{step:+} BS for {why}" for why, step in steps.items() if step),
    ]
    if given.bs is not None:
        parts.append(f"BS {max((rule.snap_bs if snap else given.bs) + sum(steps.values()), 0)}")
    levels = math.floor(max(shooter.z_cm - target.z_cm, 0) / rule.level + 0.02) if rule.level else 0
    if precision := levels + rule.sniper_precision * ("sniper" in weapon.rules):
        parts.append(f"+{precision} precision")
    doubted = (("the range band", effective), ("rapid fire", rapid), ("cover", cover))
    doubts = [what for what, truth in doubted if truth is Truth.TOO_CLOSE]
    parts += [f"{listed(doubts)} too close to call"] * bool(doubts)
    truth = Truth.TOO_CLOSE if doubts else fire.hits(shooter, weapon, target, rule.long_range_factor)
    text = f"{shooter.id}'s {weapon.name} at {target.id}, {position.say(gap)}: {'; '.join(parts)}."
    return Row(band, truth, (shooter.id, target.id), text)


def ask_shoot(position: SkirmishPosition, shooters: list[Model], targets: list[Model], given: Shot) -> Answer:
    fire, rows = SkirmishFire(position), []
    for shooter in shooters:
        armed = [weapon for weapon in shooter.weapons if weapon.range_cm is not None]
        rows += [_row(fire, shooter, weapon, targets, given) for weapon in armed] or [unarmed_row(fire, shooter, targets)]
    return shooting_answer(position, shooters, targets, rows)
