"""Crossfire: a short line from a shooter, through the target formation, to a friend who can see it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import shapely

from rules.errors import InputError
from rules.findings import Answer, Row, Truth, error_bar, listed
from rules.mechanics.sight import ask_sight, is_in
from rules.systems.epic.position import EpicPosition
from rules.systems.epic.shooting import bar_to_shooting
from rules.table.file import Model


def _crosses(position: EpicPosition, shooter: Model, friend: Model, targets: list[Model], spread: shapely.Geometry) -> Truth:
    """Whether a line from any part of one to any part of the other meets a target or the gap between two."""
    error_cm = error_bar(max(shooter.sigma_cm, friend.sigma_cm), max(model.sigma_cm for model in targets))
    reach_cm = max(shooter.size.reach_cm, friend.size.reach_cm)
    if shapely.linestrings([shooter.centre, friend.centre]).distance(spread) > reach_cm + error_cm:
        return Truth.NO
    lane = shapely.multipolygons([position.shape(shooter).outline(), position.shape(friend).outline()]).convex_hull
    return Truth.of(
        surely=lane.buffer(-error_cm / 2).intersects(spread.buffer(-error_cm / 2)), possibly=lane.distance(spread) <= error_cm
    )


def _spared(position: EpicPosition, targets: list[Model]) -> Iterator[Row]:
    forts = [(piece, shape) for piece, _, shape in position.terrain if piece.kind == "fortification"]
    if names := tuple(m.id for m in targets if "thick-rear-armour" in m.traits or any(is_in(m, *fort) for fort in forts)):
        yield Row(
            "spared", Truth.YES, names, f"Thick rear armour or a fortification keeps the full save for {listed(names, 12)}."
        )


def ask_crossfire(position: EpicPosition, shooters: list[Model], targets: list[Model]) -> Answer:
    limit_cm = position.rules.shooting.crossfire
    if limit_cm is None:
        raise InputError(f"There is no crossfire in the ruleset '{position.rules.name}'; ask for sight or cover instead.")
    if bar := bar_to_shooting(position, shooters[0]):
        return Answer("crossfire", Truth.NO, (), f"No crossfire: {shooters[0].id} cannot shoot, as {bar}.", None, limit_cm)
    shooters, targets = ([model for model in models if not position.is_aloft(model)] for models in (shooters, targets))
    if not (shooters and targets):
        return Answer("crossfire", Truth.NO, (), "No crossfire: aircraft in flight neither give nor take one.", None, limit_cm)
    spread = shapely.union_all([position.shape(model).outline() for model in targets]).convex_hull
    side, busy = position.side(shooters[0]), {model.group for model in shooters + targets}
    friends = [
        model
        for model in position.standing
        if side
        and position.side(model) == side
        and model.group
        and model.group not in busy
        and not position.is_aloft(model)
        and not {"broken", "marched"} & set(position.states(model))
    ]
    best: Answer | None = None
    for shooter, friend in sorted(((a, b) for a in shooters for b in friends), key=lambda pair: position.gap(*pair).cm):
        gap = position.gap(shooter, friend)
        if best and gap.within(limit_cm) is Truth.NO:
            continue
        if (crosses := _crosses(position, shooter, friend, targets, spread)) is Truth.NO:
            continue
        tests = [crosses, gap.within(limit_cm)]
        if Truth.NO not in tests:
            tests.append(ask_sight(position, [friend], targets).answer)
        truth = Truth.all(tests)
        opening = {Truth.YES: "Crossfire", Truth.NO: "No crossfire", Truth.TOO_CLOSE: "Crossfire is too close to call"}[truth]
        text = (
            f"{opening}: the line from {shooter.id} to {friend.id} across the target is {position.say(gap, limit_cm)} of the "
            f"{position.rules.say(limit_cm)} allowed{f', but {friend.id} cannot see it' * (tests[2:] == [Truth.NO])}."
        )
        line = position.shape(shooter).shortest_line(position.shape(friend))
        answer = Answer("crossfire", truth, (shooter.id, friend.id), text, gap, limit_cm, line)
        if truth is Truth.YES:
            return replace(answer, rows=tuple(_spared(position, targets)))
        best = answer if best is None or (truth is Truth.TOO_CLOSE and best.answer is Truth.NO) else best
    text = "No crossfire: no unbroken friend that has not marched lies on the far side of the target."
    return best or Answer("crossfire", Truth.NO, (), text, None, limit_cm)
