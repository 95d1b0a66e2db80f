"""Range and sight, for the weapons that players have entered."""

from __future__ import annotations

from rules.findings import Answer, Row, Truth, listed
from rules.mechanics.fire import Fire, shooting_answer, unarmed_row
from rules.mechanics.targets import targets_answer
from rules.table.file import Model
from rules.table.position import Position


def _row(fire: Fire, shooter: Model, targets: list[Model]) -> Row:
    if all(weapon.range_cm is None for weapon in shooter.weapons):
        return unarmed_row(fire, shooter, targets)
    _, target, gap = fire.position.nearest([shooter], targets)
    guns = [(weapon.name, truth) for weapon in shooter.weapons if (truth := fire.bears(shooter, weapon, targets)) is not Truth.NO]
    names = listed(name + " (too close to call)" * (truth is Truth.TOO_CLOSE) for name, truth in guns)
    text = f"{shooter.id} {f'can fire {names}' if guns else 'has no weapon with range and sight'}, from {fire.position.say(gap)}."
    return Row("shoots" if guns else "cannot shoot", Truth.any(truth for _, truth in guns), (shooter.id, target.id), text)


def ask_shoot(position: Position, shooters: list[Model], targets: list[Model]) -> Answer:
    fire = Fire(position)
    return shooting_answer(position, shooters, targets, [_row(fire, shooter, targets) for shooter in shooters])


def ask_targets(position: Position, shooters: list[Model]) -> Answer:
    fire, reaches = Fire(position), [w.range_cm for model in shooters for w in model.weapons if w.range_cm is not None]

    def volley(enemies: list[Model]) -> dict[str, Truth]:
        return {shooter.id: _row(fire, shooter, enemies).truth for shooter in shooters}

    return targets_answer(position, shooters, max(reaches, default=None), volley, lambda _: "")
