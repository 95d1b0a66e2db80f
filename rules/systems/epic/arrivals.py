"""Where those that teleport, drop from orbit or tunnel in may be set down. Zones of control and coherency judge the rest."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import shapely

from rules.findings import HOW, Distance, Finding, Verdict, error_bar, forbid, require
from rules.geometry.shapes import Shape
from rules.mechanics import coherency
from rules.mechanics.edges import has_edge, past_halfway
from rules.systems.epic.position import EpicPosition
from rules.systems.epic.units import counts_as
from rules.table.file import Model, Point

RULE = "arrival"


def _from_point(position: EpicPosition, models: list[Model], point: Point, limit_cm: float) -> Finding:
    spot = Shape(np.array([point]))
    gaps = ((Distance(position.shape(m).gap(spot), error_bar(m.sigma_cm)), m) for m in models)
    gap, model = max(gaps, key=lambda row: row[0].cm)
    truth, allowed = gap.within(limit_cm), position.rules.say(limit_cm)
    text = f"{model.id} is {position.say(gap, limit_cm)} from the plotted point, {HOW[truth]} the {allowed} allowed."
    return Finding(RULE, require(truth), (model.id,), text, gap, limit_cm)


def _planetfall(position: EpicPosition, models: list[Model]) -> Iterator[Finding]:
    action, rule = position.action, position.rules.arrivals
    assert action
    for model in models:
        for piece, _, shape in position.terrain:
            depth = Distance(shape.depth_of(model.centre), error_bar(model.sigma_cm, piece.sigma_cm))
            if position.hazard(model, piece) == "dangerous" and depth.cm > 0:
                text = f"{model.id} came down in {piece.id}, which is dangerous to it; the opponent moves it to clear ground."
                yield Finding(RULE, forbid(depth.beyond(0)), (model.id, piece.id), text, depth, 0)
    if action.point:
        finding = _from_point(position, models, action.point, limit_cm := rule.plotted + rule.scatter)
        area = shapely.Point(action.point).buffer(limit_cm)
        crowded = any(m.group != action.group for m in position.around(area, position.widest_zone_cm))
        rough = any(position.hazard(models[0], piece) and shape.core.intersects(area) for piece, _, shape in position.terrain)
        if finding.verdict is Verdict.VIOLATION and (crowded or rough):
            text = f"{finding.text} That is right only if the opponent moved it to clear ground."
            finding = replace(finding, verdict=Verdict.NOTICE, text=text)
        yield finding


def _tunnel_halves(position: EpicPosition, models: list[Model], side: str) -> Iterator[Finding]:
    """All come up in the plotted point's half, which is open from a certain turn."""
    action, rule = position.action, position.rules.arrivals
    assert action
    depths = past_halfway(position, side, np.array([model.centre for model in models]))
    beyond = bool((past_halfway(position, side, np.array([action.point]))[0] if action.point else np.median(depths)) > 0)
    half, first_turn = ("the enemy's", rule.tunnel_enemy_half_turn) if beyond else ("its own", rule.tunnel_own_half_turn)
    stray_cm, model = max(zip((-depths if beyond else depths).tolist(), models, strict=True), key=lambda row: row[0])
    if stray_cm > 0:
        stray = Distance(stray_cm, error_bar(model.sigma_cm))
        text = f"{model.id} is {position.say(stray)} over the halfway line, and {action.group} must all come up in {half} half."
        yield Finding(RULE, forbid(stray.beyond(0)), (model.id,), text, stray, 0)
    if action.turn is not None and action.turn < first_turn:
        text = f"{action.group} may come up in {half} half from turn {first_turn}, and this is turn {action.turn}."
        yield Finding(RULE, Verdict.VIOLATION, tuple(m.id for m in models), text)


def _tunnel(position: EpicPosition, models: list[Model]) -> Iterator[Finding]:
    action, limit_cm = position.action, position.rules.arrivals.plotted
    assert action
    if action.point:
        yield _from_point(position, models, action.point, limit_cm)
    else:
        near_each = [position.shape(m).outline(limit_cm + error_bar(m.sigma_cm) + 0.01) for m in models]
        if shapely.intersection_all(near_each).is_empty:
            text = f"{action.group} is too spread out to be all within {position.rules.say(limit_cm)} of one plotted point."
            yield Finding(RULE, Verdict.VIOLATION, tuple(model.id for model in models), text)
    if (side := position.side(models[0])) and has_edge(position, side):
        yield from _tunnel_halves(position, models, side)


def check_arrival(position: EpicPosition) -> Iterator[Finding]:
    action = position.action
    if not (action and (models := [model for model in position.movers if model.id not in action.disembark])):
        return
    if action.kind == "teleport":
        text = f"{action.group} teleported in: roll {sum(map(counts_as, models))} dice, and each 1 is a blast marker."
        yield Finding(RULE, Verdict.OK, tuple(model.id for model in models), text)
    elif action.kind == "planetfall":
        yield from _planetfall(position, models)
    elif action.kind == "tunnel":
        yield from _tunnel(position, models)


def check_coherency(position: EpicPosition) -> Iterator[Finding]:
    """A planetfall scatters a formation, which closes up when it next acts. Aircraft that are leaving keep no formation."""
    for finding in () if position.is_doing("disengage") else coherency.check_coherency(position):
        if position.is_doing("planetfall") and finding.verdict is not Verdict.OK:
            text = f"{finding.text} After a planetfall it need close up only when it next acts."
            yield replace(finding, verdict=Verdict.NOTICE, text=text)
        else:
            yield finding
