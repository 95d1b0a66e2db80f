"""What a move ran into: dangerous and impassable terrain, objectives and enemies."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import shapely

from rules.findings import Distance, Finding, Truth, Verdict, error_bar, forbid, listed
from rules.geometry.shapes import Shape
from rules.table.file import Point
from rules.table.footprints import route_gap
from rules.table.position import Position


def _deepest(shape: Shape, route: list[Point]) -> float:
    """How far inside the piece the route gets; negative if it stays out."""
    points = (
        shapely.get_coordinates(shapely.segmentize(shapely.linestrings(route), 0.25)) if len(set(route)) > 1 else np.array(route)
    )
    distances = shapely.distance(shape.core.exterior, shapely.points(points))
    return float(np.where(shapely.contains_xy(shape.core, *points.T), distances, -distances).max())


def check_terrain(position: Position) -> Iterator[Finding]:
    """Without a drawn path only the start and the end are known. Some models pass over what lies between."""
    action = position.action
    if action is None or position.action_rule.moves == 0:
        return
    tests: dict[tuple[str, str], list[str]] = defaultdict(list)
    for model in position.movers:
        start, route = action.start_of(model.id), action.route(model.id)
        flies = position.passes_over(model)
        if position.is_aloft(model) or (start is None and action.start and model.id not in action.disembark):
            continue
        reach = shapely.linestrings(route or [start or model.centre, model.centre])
        for piece, _, shape in position.terrain:
            if not (hazard := position.hazard(model, piece)) or not shape.core.intersects(reach):
                continue
            error_cm = error_bar(model.sigma_cm, piece.sigma_cm)
            depth = _deepest(shape, route if route and not flies else [model.centre])
            began_in = (
                start
                and shape.depth_of(start) > 0
                and (not flies or set(model.traits) & set(position.rules.movement.tested_at_start))
            )
            if hazard == "impassable" and depth > 0:
                text = f"{model.id} went {position.say(Distance(depth, error_cm))} into {piece.id}, which is impassable to it."
                yield Finding(
                    "terrain",
                    forbid(Distance.signed(depth, error_cm).beyond(0)),
                    (model.id, piece.id),
                    text,
                    Distance(depth, error_cm),
                    0,
                )
            elif hazard != "impassable" and (depth > 0 or began_in):
                tests[piece.id, f"must test for {hazard} terrain in"].append(model.id)
            elif not flies and not route and not began_in:
                tests[piece.id, f"may have crossed {hazard} terrain, unless they went round"].append(model.id)
    for (piece_id, what), names in tests.items():
        yield Finding("terrain", Verdict.NOTICE, (*names, piece_id), f"{listed(names)} {what} {piece_id}.")


def check_crossing(position: Position) -> Iterator[Finding]:
    """No drawn path runs through an enemy, and where objectives are impassable no base may be on one."""
    action, scenario = position.action, position.rules.scenario
    if action is None:
        return
    for model in (mover for mover in position.movers if not position.is_aloft(mover)):
        route, obstacles = action.route(model.id), []
        if scenario and scenario.objective_size:
            obstacles += [
                (o.id, Shape(np.array([(o.x_cm, o.y_cm)]), scenario.objective_size / 2), o.sigma_cm)
                for o in position.table.objectives
            ]
        if route:
            near = position.around(shapely.linestrings(route), model.size.reach_cm)
            obstacles += [
                (m.id, position.shape(m), m.sigma_cm) for m in near if position.are_enemies(m, model) and not position.is_aloft(m)
            ]
        for name, shape, sigma_cm in obstacles:
            # Bases may touch, so only an overlap counts.
            slack = Distance(position.rules.contact_cm, error_bar(model.sigma_cm, sigma_cm))
            passes_over = position.may_cross(model, position.models.get(name))
            surely, probably = (
                position.shape(model).gap(inner) == 0
                or bool(route and not passes_over and route_gap(model, route, inner)[1] == 0)
                for inner in (shape.grown(-slack.high)[0], shape.grown(-slack.cm)[0])
            )
            if probably:
                text = f"{model.id} {'moved' if surely else 'may have moved'} onto or through {name}, which it must go round."
                verdict = forbid(Truth.of(surely=surely, possibly=probably))
                yield Finding("crossing", verdict, (model.id, name), text, Distance(0, slack.error_cm), 0)
