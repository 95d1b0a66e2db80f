"""Who holds an objective, and the goals that win a game of Epic: the tournament's, or Fire the Beacons."""

from __future__ import annotations

from functools import partial

import numpy as np

from rules.errors import InputError, suggestion
from rules.findings import Answer, Distance, Truth, error_bar
from rules.mechanics import scenario as shared
from rules.mechanics.edges import depth_from_edge, extent_past_halfway, has_edge, past_halfway
from rules.systems.epic.position import EpicPosition
from rules.table.file import Model, Objective, Table

_SPIRIT = "Break Their Spirit"


def _remembers(position: EpicPosition) -> bool:
    return bool(position.rules.scenario and position.rules.scenario.goals == "beacons")


def edge_gap(position: EpicPosition, side: str, objective: Objective) -> Distance:
    depth_cm = float(depth_from_edge(position, side, np.array([(objective.x_cm, objective.y_cm)]))[0])
    return Distance(max(depth_cm, 0), error_bar(objective.sigma_cm))


def objectives_in_half(position: EpicPosition, side: str) -> list[Objective]:
    return [o for o in position.table.objectives if past_halfway(position, side, np.array([(o.x_cm, o.y_cm)]))[0] <= 0]


def blitz_objective(position: EpicPosition, side: str) -> Objective | None:
    """The one on a side's own edge: the nearest to it, if that is within an objective's range."""
    range_cm = (position.rules.scenario and position.rules.scenario.objective_range) or 0
    nearest = min(objectives_in_half(position, side), key=lambda o: edge_gap(position, side, o).cm, default=None)
    return nearest if nearest and edge_gap(position, side, nearest).cm <= range_cm else None


def _units(position: EpicPosition, side: str, *barred: str) -> list[Model]:
    """`just-landed` bars the aircraft, and not the troops that it brought."""
    return [
        model
        for model in position.standing
        if position.side(model) == side
        and not position.is_aloft(model)
        and not any(
            state in barred and (state != "just-landed" or "aircraft" in model.traits) for state in position.states(model)
        )
    ]


def _contesters(position: EpicPosition, side: str) -> list[Model]:
    return _units(position, side, "broken", "just-landed" if _remembers(position) else "rallied")


def _enemy_contesters(position: EpicPosition, side: str) -> list[Model]:
    return [model for other in position.sides if other != side for model in _contesters(position, other)]


def _owner(position: EpicPosition, objective: Objective) -> str | None:
    """Who took it last or, until someone has, whose half it is in."""
    if objective.holder in position.sides:
        return objective.holder
    return next((s for s in position.sides if has_edge(position, s) and objective in objectives_in_half(position, s)), None)


def _taken(position: EpicPosition, objective: Objective) -> Objective:
    """It goes to a side that is alone within range."""
    owner = _owner(position, objective)
    alone = {
        s: shared.holds(position, objective, _contesters(position, s), _enemy_contesters(position, s)) for s in position.sides
    }
    if taker := next((side for side, truth in alone.items() if truth is Truth.YES), None):
        return objective.model_copy(update={"holder": taker, "disputed": False})
    in_doubt = any(truth is Truth.TOO_CLOSE and side != owner for side, truth in alone.items())
    return objective.model_copy(update={"holder": owner, "disputed": objective.disputed or in_doubt})


def after_activation(position: EpicPosition) -> Table:
    if not (_remembers(position) and position.table.objectives):
        return position.table
    return position.table.but(objectives=[_taken(position, objective) for objective in position.table.objectives])


def _holds(position: EpicPosition, side: str, objective: Objective) -> Truth:
    enemies = _enemy_contesters(position, side)
    if not _remembers(position):
        return shared.holds(position, objective, _units(position, side, "broken", "rallied", "just-landed"), enemies)
    now = _taken(position, objective)
    owns = Truth.TOO_CLOSE if now.disputed else Truth.YES if now.holder == side else Truth.NO
    return Truth.all([owns, shared.any_near(position, objective, enemies).opposite])


def _spirit_broken(position: EpicPosition, enemy: str) -> Truth:
    """The dearest formation is destroyed. One that has never been on the table may be a spacecraft, which does not count."""
    groups = [group for group in position.table.groups if group.side == enemy and "off-board" not in group.traits]
    models = {group.id: [model for model in position.table.models if model.group == group.id] for group in groups}
    dead = [group for group in groups if models[group.id] and all(model.removed for model in models[group.id])]
    seen = [group for group in groups if any(m.x_cm is not None or m.removed or m.missing for m in models[group.id])]
    best = max((group.points or 0 for group in dead), default=0)
    return Truth.of(
        surely=bool(best) and best >= max(group.points or 0 for group in groups),
        possibly=any(not group.points for group in dead) or (bool(dead) and best >= max(group.points or 0 for group in seen)),
    )


def _goals(position: EpicPosition, side: str, enemy: str) -> dict[str, Truth]:
    rule = position.rules.scenario
    assert rule
    if rule.goals == "line-breaker":
        return shared.line_breaker(position, _units(position, side), enemy)
    own, blitz = objectives_in_half(position, side), blitz_objective(position, enemy)
    theirs = [objective for objective in position.table.objectives if objective not in own]
    invaders = _contesters(position, enemy) if _remembers(position) else _units(position, enemy, "broken")
    return {
        "Blitzkrieg": _holds(position, side, blitz) if blitz else Truth.NO,
        _SPIRIT: _spirit_broken(position, enemy),
        "Defend The Flag": Truth.at_least(rule.defend_the_flag, [_holds(position, side, objective) for objective in own]),
        "Take And Hold": Truth.at_least(rule.take_and_hold, [_holds(position, side, objective) for objective in theirs]),
        "They Shall Not Pass": Truth.all(extent_past_halfway(position, side, model)[0].beyond(0) for model in invaders),
    }


def ask_objectives(position: EpicPosition) -> Answer:
    rule, sides, beacons = position.rules.scenario, position.sides, _remembers(position)
    counted = position.table.objectives if rule and rule.objective_range else []
    for objective in counted:
        if beacons and objective.holder and objective.holder not in sides:
            raise InputError(
                f"'{objective.holder}' holds {objective.id}, and is not a side; {suggestion(objective.holder, sides)}"
            )
    contesters = {side: _contesters(position, side) for side in sides}
    rows = [shared.objective_row(position, o, {side: _holds(position, side, o) for side in sides}, contesters) for o in counted]
    points = {_SPIRIT: rule.break_their_spirit} if rule else {}
    return shared.objectives_answer(
        position, rows, shared.Goals(partial(_goals, position), points, (_SPIRIT,) * beacons, beacons)
    )
