"""Setting up a game of Epic: garrisons, and where the objectives may go."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator

import numpy as np
import shapely

from rules.errors import InputError
from rules.findings import Answer, Distance, Finding, Row, Truth, Verdict, error_bar, listed, require
from rules.mechanics import scenario as shared
from rules.mechanics.edges import has_edge, inset_cm, table_size
from rules.systems.epic.position import EpicPosition
from rules.systems.epic.ruleset import EpicScenario
from rules.systems.epic.scenario import blitz_objective, edge_gap, objectives_in_half
from rules.table.file import Objective


def _garrison_faults(position: EpicPosition, rule: EpicScenario, side: str, group: str) -> Iterator[str]:
    models = [model for model in position.table.models if model.group == group]
    speeds = [speed for model in models if (speed := position.speed(model)) is not None]
    engines = any("war-engine" in model.traits for model in models)
    slow = sum(speed > rule.garrison_speed for speed in speeds) <= rule.garrison_fast_units and not engines
    if any("aircraft" in model.traits for model in models):
        yield "may not garrison: it has aircraft"
    elif not (sum("scout" in model.traits for model in models) >= rule.garrison_scouts * len(models) or slow or 0 in speeds):
        yield "may not garrison: it has too few scouts, has nothing immobile, and is too fast or has a war engine"
    watching = [g.id for g in position.table.groups if g.side == side and {"garrison", "overwatch"} <= set(g.traits)]
    if group in watching and len(watching) > rule.garrison_overwatch:
        yield f"is one of {len(watching)} garrisons on overwatch, and {rule.garrison_overwatch} may be"


def _garrison(position: EpicPosition, rule: EpicScenario, side: str, group: str) -> Iterator[Finding]:
    for fault in _garrison_faults(position, rule, side, group):
        yield Finding("deployment", Verdict.VIOLATION, tuple(model.id for model in position.movers), f"{group} {fault}.")
    if not (own := objectives_in_half(position, side)):
        yield Finding("deployment", Verdict.NOTICE, (), f"Give an objective in {side}'s half to check the garrison {group}.")
        return
    gaps = ((shared.objective_gap(position, m, o), m, o) for m in position.movers for o in own)
    (gap, model, objective), limit_cm = min(gaps, key=lambda row: row[0].cm), rule.garrison or 0
    text = (
        f"The garrison {group} is {position.say(gap, limit_cm)} from {objective.id}, "
        f"and needs a unit within {position.rules.say(limit_cm)}."
    )
    yield Finding("deployment", require(gap.within(limit_cm)), (model.id, objective.id), text, gap, limit_cm)


def check_deployment(position: EpicPosition) -> Iterator[Finding]:
    action, rule = position.action, position.rules.scenario
    if action and rule and action.kind == "deploy" and position.movers:
        group = position.groups[action.group]
        garrison = "garrison" in group.traits and rule.garrison is not None
        yield from shared.check_deployment(position, to_halfway=garrison)
        if garrison and group.side and has_edge(position, group.side):
            yield from _garrison(position, rule, group.side, group.id)


def _too_near(position: EpicPosition, objective: Objective, gap: Distance, least_cm: float, what: str) -> Iterator[Row]:
    if (truth := Distance.signed(least_cm - gap.cm, gap.error_cm).within(0)) is not Truth.YES:
        text = (
            f"{objective.id} is {position.say(gap, least_cm)} from {what}, and must be at least {position.rules.say(least_cm)}."
        )
        yield Row("placement", truth, (), text)


def _half_faults(position: EpicPosition, rule: EpicScenario, side: str) -> Iterator[Row]:
    own, blitz, (width, depth) = objectives_in_half(position, side), blitz_objective(position, side), table_size(position)
    if len(own) != rule.defend_the_flag:
        yield Row("placement", Truth.NO, (), f"{side}'s half has {len(own)} objectives, and needs {rule.defend_the_flag}.")
    # A marker touches the edge while its centre, which is what is traced, is a little way in.
    if own and not (blitz and edge_gap(position, side, blitz).within(position.rules.nudge) is not Truth.NO):
        yield Row("placement", Truth.NO, (), f"No objective is on {side}'s own edge, and one must be.")
    for objective in own:
        at, error_cm = (objective.x_cm, objective.y_cm), error_bar(objective.sigma_cm)
        if objective is blitz:
            corner_cm = min(math.dist(at, corner) for corner in itertools.product((0, width), (0, depth)))
            yield from _too_near(position, objective, Distance(corner_cm, error_cm), rule.objectives_from_edges, "a corner")
            continue
        own_edge = edge_gap(position, side, objective)
        yield from _too_near(position, objective, own_edge, rule.objectives_from_own_edge, f"{side}'s edge")
        if rule.objectives_from_edges:
            inset = Distance(inset_cm(position, at), error_cm)
            yield from _too_near(position, objective, inset, rule.objectives_from_edges, "the table's edge")


def ask_objective_placement(position: EpicPosition) -> Answer:
    rule, objectives = position.rules.scenario, position.table.objectives
    if not (rule and len(position.sides) == 2 and all(has_edge(position, side) for side in position.sides)):
        raise InputError("This needs a scenario, the table's size and two sides with their edges; give those first.")
    rows = [row for side in position.sides for row in _half_faults(position, rule, side)]
    for a, b in itertools.combinations(objectives, 2):
        gap = position.distance(math.dist((a.x_cm, a.y_cm), (b.x_cm, b.y_cm)), a.sigma_cm, b.sigma_cm)
        rows += _too_near(position, a, gap, rule.objectives_apart, b.id)
    for objective in objectives if rule.goals == "beacons" else ():
        spot = shapely.points(np.array([objective.x_cm, objective.y_cm]))
        if closed := [
            p.id for p, kind, shape in position.terrain if "impassable" in kind.going.values() and shape.core.contains(spot)
        ]:
            rows.append(Row("placement", Truth.NO, (), f"{objective.id} is in {listed(closed)}, which some units cannot enter."))
    truth = Truth.all(row.truth for row in rows)
    text = {
        Truth.YES: "The objectives are placed as the scenario asks.",
        Truth.NO: "The objectives are not placed as the scenario asks.",
        Truth.TOO_CLOSE: "Whether the objectives are placed as the scenario asks is too close to call.",
    }[truth]
    return Answer("objective-placement", truth, (), text, rows=tuple(rows))
