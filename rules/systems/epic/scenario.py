"""Garrisons, who holds an objective, and the goals that win a game of Epic."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from rules.findings import Answer, Finding, Truth, Verdict, require
from rules.mechanics import scenario as shared
from rules.mechanics.scenario import extent_from_edge, half_cm, objective_depth, objective_gap
from rules.systems.epic.position import EpicPosition
from rules.systems.epic.ruleset import EpicScenario
from rules.systems.epic.units import is_flying
from rules.table.file import Model, Objective


def _garrison(position: EpicPosition, rule: EpicScenario, side: str, group: str) -> Iterator[Finding]:
    models = [model for model in position.table.models if model.group == group]
    speeds = [speed for model in models if (speed := position.speed(model)) is not None]
    slow = sum(speed > rule.garrison_speed for speed in speeds) <= rule.garrison_fast_units and not any(
        "war-engine" in model.traits for model in models
    )
    if not (sum("scout" in model.traits for model in models) >= rule.garrison_scouts * len(models) or slow or 0 in speeds):
        text = f"{group} may not garrison: it has too few scouts, has nothing immobile, and is too fast or has a war engine."
        yield Finding("deployment", Verdict.VIOLATION, tuple(model.id for model in position.movers), text)
    own = [
        objective
        for objective in position.table.objectives
        if objective_depth(position, side, objective) <= half_cm(position, side)
    ]
    if not own:
        yield Finding("deployment", Verdict.NOTICE, (), f"Give an objective in {side}'s half to check the garrison {group}.")
        return
    gap, model, objective = min(
        ((objective_gap(position, m, o), m, o) for m in position.movers for o in own), key=lambda row: row[0].cm
    )
    limit_cm = rule.garrison or 0
    text = (
        f"The garrison {group} is {position.say(gap, limit_cm)} from {objective.id}, "
        f"and needs a unit within {position.rules.say(limit_cm)}."
    )
    yield Finding("deployment", require(gap.within(limit_cm)), (model.id, objective.id), text, gap, limit_cm)


def _units(position: EpicPosition, side: str, *barred: str) -> list[Model]:
    groups = [g for g in position.table.groups if g.side == side and not set(barred) & set(g.traits)]
    return [model for group in groups for model in position.members[group.id] if not is_flying(model)]


def _holders(position: EpicPosition, side: str) -> list[Model]:
    return _units(position, side, "broken", "rallied", "just-landed")


def _contesters(position: EpicPosition, side: str) -> list[Model]:
    """Broken and just-rallied formations count for nothing, and aircraft that have just landed only contest."""
    return _units(position, side, "broken", "rallied")


def _goals(position: EpicPosition, side: str, enemy: str) -> dict[str, Truth]:
    rule = position.rules.scenario
    assert rule
    if rule.goals == "line-breaker":
        return shared.line_breaker(position, _units(position, side), enemy)

    def held(objectives: list[Objective]) -> list[Truth]:
        return [shared.holds(position, o, _holders(position, side), _contesters(position, enemy)) for o in objectives]

    range_cm = rule.objective_range or 0
    objectives, half = position.table.objectives, half_cm(position, side)
    own, theirs = ([o for o in objectives if (objective_depth(position, side, o) <= half) == near] for near in (True, False))
    blitz = [
        o
        for o in sorted(theirs, key=lambda o: objective_depth(position, enemy, o))[:1]
        if objective_depth(position, enemy, o) <= range_cm
    ]
    priced = [group for group in position.table.groups if group.side == enemy and group.points]
    dearest = [group for group in priced if group.points == max(g.points or 0 for g in priced)]
    spirit = any(all(m.removed for m in position.table.models if m.group == group.id) for group in dearest)
    return {
        "Blitzkrieg": Truth.any(held(blitz)),
        "Break Their Spirit": Truth.of(
            surely=spirit, possibly=not priced and any(m.removed and position.side(m) == enemy for m in position.table.models)
        ),
        "Defend The Flag": Truth.at_least(rule.defend_the_flag, held(own)),
        "Take And Hold": Truth.at_least(rule.take_and_hold, held(theirs)),
        "They Shall Not Pass": Truth.any(
            extent_from_edge(position, side, m)[0].within(half) for m in _units(position, enemy, "broken")
        ).opposite,
    }


def check_deployment(position: EpicPosition) -> Iterator[Finding]:
    action, rule = position.action, position.rules.scenario
    if action and rule and action.kind == "deploy" and position.movers:
        group = position.groups[action.group]
        garrison = "garrison" in group.traits and rule.garrison is not None
        yield from shared.check_deployment(position, to_halfway=garrison)
        if garrison and group.side and shared.has_edge(position, group.side):
            yield from _garrison(position, rule, group.side, group.id)


def ask_objectives(position: EpicPosition) -> Answer:
    holders, contesters = ({side: of(position, side) for side in position.sides} for of in (_holders, _contesters))
    counted = position.table.objectives if position.rules.scenario and position.rules.scenario.objective_range else []
    rows = [shared.objective_row(position, objective, holders, contesters) for objective in counted]
    return shared.objectives_answer(position, rows, partial(_goals, position))
