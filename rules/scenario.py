"""Deployment zones, garrisons, objectives and the goals that win a game."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from rules.errors import InputError
from rules.findings import Answer, Distance, Finding, Row, Truth, Verdict, listed, require
from rules.geometry import Shape, error_bar
from rules.position import Position
from rules.ruleset import Scenario
from rules.table import Model, Objective


def _size(position: Position) -> tuple[float, float]:
    if not (position.table.width_cm and position.table.depth_cm):
        raise InputError("This needs the table's size; give width_cm and depth_cm.")
    return position.table.width_cm, position.table.depth_cm


def depth_from_edge(position: Position, side: str, points_cm: np.ndarray) -> np.ndarray:
    if side not in position.table.edges:
        raise InputError(
            f'This needs to know which edge is {side}\'s; give edges = {{ {side} = "near" }}, or "far", "left" or "right".'
        )
    (width, depth), (x, y) = _size(position), points_cm.T
    return {"near": y, "far": depth - y, "left": x, "right": width - x}[position.table.edges[side]]


def _half_cm(position: Position, side: str) -> float:
    return _size(position)[position.table.edges[side] in ("near", "far")] / 2


def _extent(position: Position, side: str, model: Model) -> tuple[Distance, Distance]:
    """How far the nearest and the furthest part of a base are from a side's edge."""
    shape, error_cm = position.shape(model), error_bar(model.sigma_cm)
    depths = depth_from_edge(position, side, shape.vertices)
    return Distance(float(depths.min()) - shape.radius, error_cm, -math.inf), Distance(
        float(depths.max()) + shape.radius, error_cm
    )


def _gap(position: Position, model: Model, objective: Objective) -> Distance:
    centre = Shape(np.array([(objective.x_cm, objective.y_cm)]))
    return Distance(position.shape(model).gap(centre), error_bar(model.sigma_cm, objective.sigma_cm))


def _depth_of(position: Position, side: str, objective: Objective) -> float:
    return float(depth_from_edge(position, side, np.array([(objective.x_cm, objective.y_cm)]))[0])


def _garrison(position: Position, rule: Scenario, side: str, group: str) -> Iterator[Finding]:
    models = [model for model in position.table.models if model.group == group]
    speeds = [speed for model in models if (speed := position.speed(model)) is not None]
    slow = sum(speed > rule.garrison_speed for speed in speeds) <= 1 and not any("war-engine" in model.traits for model in models)
    if not (2 * sum("scout" in model.traits for model in models) >= len(models) or slow or 0 in speeds):
        text = f"{group} may not garrison: it is not half scouts, has nothing immobile, and is too fast or has a war engine."
        yield Finding("deployment", Verdict.VIOLATION, tuple(model.id for model in position.movers), text)
    own = [
        objective for objective in position.table.objectives if _depth_of(position, side, objective) <= _half_cm(position, side)
    ]
    if not own:
        yield Finding("deployment", Verdict.NOTICE, (), f"Give an objective in {side}'s half to check the garrison {group}.")
        return
    gap, model, objective = min(((_gap(position, m, o), m, o) for m in position.movers for o in own), key=lambda row: row[0].cm)
    limit_cm = rule.garrison or 0
    text = (
        f"The garrison {group} is {position.say(gap, limit_cm)} from {objective.id}, "
        f"and needs a unit within {position.rules.say(limit_cm)}."
    )
    yield Finding("deployment", require(gap.within(limit_cm)), (model.id, objective.id), text, gap, limit_cm)


def check_deployment(position: Position) -> Iterator[Finding]:
    """All of each base lies within the deployment zone; a garrison's, within its own half."""
    action, rule = position.action, position.rules.scenario
    if not (action and rule and action.kind == "deploy" and position.movers):
        return
    group = position.groups[action.group]
    if group.side is None or group.side not in position.table.edges or not (position.table.width_cm and position.table.depth_cm):
        yield Finding(
            "deployment", Verdict.NOTICE, (), f"Give the table's size and the edge of {group.id}'s side to check its deployment."
        )
        return
    garrison = "garrison" in group.traits and rule.garrison is not None
    limit_cm = _half_cm(position, group.side) if garrison else rule.deployment
    out, model = max(((_extent(position, group.side, m)[1], m) for m in position.movers), key=lambda row: row[0].cm)
    text = (
        f"{model.id} reaches {position.say(out, limit_cm)} from its own edge, "
        f"and may deploy within {position.rules.say(limit_cm)}."
    )
    yield Finding("deployment", require(out.within(limit_cm)), (model.id,), text, out, limit_cm)
    if garrison:
        yield from _garrison(position, rule, group.side, group.id)


def _sides(position: Position) -> list[str]:
    return list(dict.fromkeys(group.side for group in position.table.groups if group.side))


def _units(position: Position, side: str, *barred: str) -> list[Model]:
    groups = [g for g in position.table.groups if g.side == side and not set(barred) & set(g.traits)]
    return [model for group in groups for model in position.members[group.id] if not model.is_flying]


def holds(position: Position, side: str, objective: Objective, range_cm: float) -> Truth:
    """Broken and just-rallied formations count for nothing, and aircraft that have just landed only contest."""

    def near(models: list[Model]) -> Truth:
        return Truth.any(_gap(position, model, objective).within(range_cm) for model in models)

    enemies = [model for other in _sides(position) if other != side for model in _units(position, other, "broken", "rallied")]
    return Truth.all([near(_units(position, side, "broken", "rallied", "just-landed")), near(enemies).opposite])


def _objective_row(position: Position, objective: Objective, range_cm: float) -> Row:
    near = {
        side: [
            m
            for m in _units(position, side, "broken", "rallied")
            if _gap(position, m, objective).within(range_cm) is not Truth.NO
        ]
        for side in _sides(position)
    }
    subjects = tuple(model.id for models in near.values() for model in models)
    for side in near:
        if (truth := holds(position, side, objective, range_cm)) is not Truth.NO:
            return Row(
                f"held by {side}",
                truth,
                subjects,
                f"{objective.id} is {'held' if truth is Truth.YES else 'too close to call, but may be held'} by {side}.",
            )
    contested = sum(map(bool, near.values())) > 1
    return Row(
        "contested" if contested else "free",
        Truth.NO,
        subjects,
        f"{objective.id} is {'contested' if contested else 'held by nobody'}.",
    )


def _at_least(count: int, truths: list[Truth]) -> Truth:
    return Truth.of(surely=truths.count(Truth.YES) >= count, possibly=len(truths) - truths.count(Truth.NO) >= count)


def _tournament(position: Position, side: str, enemy: str, range_cm: float) -> dict[str, Truth]:
    objectives, half = position.table.objectives, _half_cm(position, side)
    own, theirs = ([o for o in objectives if (_depth_of(position, side, o) <= half) == near] for near in (True, False))
    blitz = [
        o for o in sorted(theirs, key=lambda o: _depth_of(position, enemy, o))[:1] if _depth_of(position, enemy, o) <= range_cm
    ]
    priced = [group for group in position.table.groups if group.side == enemy and group.points]
    dearest = [group for group in priced if group.points == max(g.points or 0 for g in priced)]
    spirit = any(all(m.removed for m in position.table.models if m.group == group.id) for group in dearest)
    return {
        "Blitzkrieg": Truth.any(holds(position, side, o, range_cm) for o in blitz),
        "Break Their Spirit": Truth.of(
            surely=spirit, possibly=not priced and any(m.removed and position.side(m) == enemy for m in position.table.models)
        ),
        "Defend The Flag": _at_least(3, [holds(position, side, o, range_cm) for o in own]),
        "Take And Hold": _at_least(2, [holds(position, side, o, range_cm) for o in theirs]),
        "They Shall Not Pass": Truth.any(
            _extent(position, side, m)[0].within(half) for m in _units(position, enemy, "broken")
        ).opposite,
    }


def ask_objectives(position: Position) -> Answer:
    """Who holds each objective, and which goals each side has, where the table's edges are known."""
    rule, rows, sides = position.rules.scenario, [], _sides(position)
    if rule is None:
        raise InputError(f"The ruleset '{position.rules.name}' has no [scenario]; add one.")
    if rule.objective_range:
        rows += [_objective_row(position, objective, rule.objective_range) for objective in position.table.objectives]
    goals: dict[str, dict[str, Truth]] = {}
    if len(sides) == 2 and set(sides) <= position.table.edges.keys():
        for side, enemy in (sides, sides[::-1]):
            if rule.goals == "tournament":
                goals[side] = _tournament(position, side, enemy, rule.objective_range or 0)
            else:
                goals[side] = {
                    "Line Breaker": Truth.any(
                        _extent(position, enemy, m)[0].within(rule.deployment) for m in _units(position, side)
                    )
                }
            words = {Truth.YES: "has", Truth.TOO_CLOSE: "may have"}
            rows += [
                Row(goal, truth, (), f"{side} {words[truth]} {goal}.") for goal, truth in goals[side].items() if truth in words
            ]
    score = listed(f"{side} {list(won.values()).count(Truth.YES)}" for side, won in goals.items())
    text = f"Goals: {score}." if goals else "Give each of the two sides its table edge to have the goals counted."
    if not rule.objective_range:
        text += " These rules do not say who holds an objective, so only line breaker is counted."
    discs = tuple((o.x_cm, o.y_cm, rule.objective_range or rule.objective_size / 2) for o in position.table.objectives)
    details = {"goals": {side: {goal: truth.value for goal, truth in won.items()} for side, won in goals.items()}}
    unsure = any(row.truth is Truth.TOO_CLOSE for row in rows)
    return Answer(
        "objectives", Truth.TOO_CLOSE if unsure else Truth.YES, (), text, rows=tuple(rows), discs_cm=discs, details=details
    )
