"""Table edges, deployment zones, objectives and goals."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator

import numpy as np

from rules.errors import InputError
from rules.findings import Answer, Distance, Finding, Row, Truth, Verdict, error_bar, listed, require
from rules.geometry.shapes import Shape
from rules.table.file import Model, Objective
from rules.table.position import Position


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


def half_cm(position: Position, side: str) -> float:
    return _size(position)[position.table.edges[side] in ("near", "far")] / 2


def extent_from_edge(position: Position, side: str, model: Model) -> tuple[Distance, Distance]:
    """How far the nearest and the furthest part of a base are from a side's edge."""
    shape, error_cm = position.shape(model), error_bar(model.sigma_cm)
    depths = depth_from_edge(position, side, shape.vertices)
    return Distance(float(depths.min()) - shape.radius, error_cm, -math.inf), Distance(
        float(depths.max()) + shape.radius, error_cm
    )


def objective_gap(position: Position, model: Model, objective: Objective) -> Distance:
    centre = Shape(np.array([(objective.x_cm, objective.y_cm)]))
    return Distance(position.shape(model).gap(centre), error_bar(model.sigma_cm, objective.sigma_cm))


def objective_depth(position: Position, side: str, objective: Objective) -> float:
    return float(depth_from_edge(position, side, np.array([(objective.x_cm, objective.y_cm)]))[0])


def check_deployment(position: Position, *, to_halfway: bool = False) -> Iterator[Finding]:
    """All of each base lies within the deployment zone, or for some groups within their own half."""
    action, rule = position.action, position.rules.scenario
    if not (action and rule and action.kind == "deploy" and position.movers):
        return
    group = position.groups[action.group]
    if group.side is None or not has_edge(position, group.side):
        text = f"Give the table's size and the edge of {group.id}'s side to check its deployment."
        yield Finding("deployment", Verdict.NOTICE, (), text)
        return
    limit_cm = half_cm(position, group.side) if to_halfway else rule.deployment
    out, model = max(((extent_from_edge(position, group.side, m)[1], m) for m in position.movers), key=lambda row: row[0].cm)
    text = (
        f"{model.id} reaches {position.say(out, limit_cm)} from its own edge, "
        f"and may deploy within {position.rules.say(limit_cm)}."
    )
    yield Finding("deployment", require(out.within(limit_cm)), (model.id,), text, out, limit_cm)


def has_edge(position: Position, side: str) -> bool:
    return bool(side in position.table.edges and position.table.width_cm and position.table.depth_cm)


def holds(position: Position, objective: Objective, holders: list[Model], contesters: list[Model]) -> Truth:
    range_cm = (position.rules.scenario and position.rules.scenario.objective_range) or 0

    def near(models: list[Model]) -> Truth:
        return Truth.any(objective_gap(position, model, objective).within(range_cm) for model in models)

    return Truth.all([near(holders), near(contesters).opposite])


def objective_row(
    position: Position, objective: Objective, holders: dict[str, list[Model]], contesters: dict[str, list[Model]]
) -> Row:
    """Given each side's models that can hold an objective, and those that can contest one."""
    near = {
        side: [m for m in models if holds(position, objective, [m], []) is not Truth.NO] for side, models in contesters.items()
    }
    subjects = tuple(model.id for models in near.values() for model in models)
    for side in holders:
        enemies = [model for other in near if other != side for model in near[other]]
        if (truth := holds(position, objective, holders[side], enemies)) is not Truth.NO:
            how = "held" if truth is Truth.YES else "too close to call, but may be held"
            return Row(f"held by {side}", truth, subjects, f"{objective.id} is {how} by {side}.")
    contested = sum(map(bool, near.values())) > 1
    text = f"{objective.id} is {'contested' if contested else 'held by nobody'}."
    return Row("contested" if contested else "free", Truth.NO, subjects, text)


def objectives_answer(position: Position, rows: list[Row], goals_of: Callable[[str, str], dict[str, Truth]]) -> Answer:
    """`rows` say who holds what. `goals_of` a side against its enemy are counted where the table's edges are known."""
    rule, sides, goals = position.rules.scenario, position.sides, dict[str, dict[str, Truth]]()
    if rule is None:
        raise InputError(f"The ruleset '{position.rules.name}' has no [scenario]; add one.")
    if len(sides) == 2 and set(sides) <= position.table.edges.keys():
        goals = {side: goals_of(side, enemy) for side, enemy in (sides, sides[::-1])}
    words = {Truth.YES: "has", Truth.TOO_CLOSE: "may have"}
    for side, won in goals.items():
        rows = rows + [Row(goal, truth, (), f"{side} {words[truth]} {goal}.") for goal, truth in won.items() if truth in words]
    score = listed(f"{side} {list(won.values()).count(Truth.YES)}" for side, won in goals.items())
    text = f"Goals: {score}." if goals else "Give each of the two sides its table edge to have the goals counted."
    if not rule.objective_range:
        text += " These rules do not say who holds an objective, so only line breaker is counted."
    discs = tuple((o.x_cm, o.y_cm, rule.objective_range or rule.objective_size / 2) for o in position.table.objectives)
    details = {"goals": {side: {goal: truth.value for goal, truth in won.items()} for side, won in goals.items()}}
    truth = Truth.TOO_CLOSE if any(row.truth is Truth.TOO_CLOSE for row in rows) else Truth.YES
    return Answer("objectives", truth, (), text, rows=tuple(rows), discs_cm=discs, details=details)


def line_breaker(position: Position, models: list[Model], enemy: str) -> dict[str, Truth]:
    depth_cm = position.rules.scenario.deployment if position.rules.scenario else 0
    return {"Line Breaker": Truth.any(extent_from_edge(position, enemy, model)[0].within(depth_cm) for model in models)}
