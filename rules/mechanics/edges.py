"""The table's edges and halves, for sides that take a whole edge or a corner."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np
import shapely

from rules.errors import InputError
from rules.findings import Distance, Finding, Truth, Verdict, error_bar
from rules.geometry.shapes import unit_circle
from rules.table.file import Model, Point
from rules.table.position import Position


def has_size(position: Position) -> bool:
    return bool(position.table.width_cm and position.table.depth_cm)


def has_edge(position: Position, side: str | None) -> bool:
    return side in position.table.edges and has_size(position)


def table_size(position: Position) -> tuple[float, float]:
    if not (position.table.width_cm and position.table.depth_cm):
        raise InputError("This needs the table's size; give its width and depth.")
    return position.table.width_cm, position.table.depth_cm


def _names(position: Position, side: str) -> list[str]:
    """One edge, or the two that meet at the side's corner."""
    if side not in position.table.edges:
        raise InputError(
            f'This needs to know which edge is {side}\'s; give edges = {{ {side} = "near" }}, or "far", "left" or "right".'
        )
    return position.table.edges[side].split("-")


def takes_a_corner(position: Position, side: str) -> bool:
    return len(_names(position, side)) == 2


def edge_line(position: Position, side: str) -> shapely.LineString:
    """A side's own edge. That of a corner runs half-way along both edges."""
    names, (width, depth) = _names(position, side), table_size(position)
    x, y = width * ("right" in names), depth * ("far" in names)
    if len(names) == 2:
        return shapely.LineString([(width / 2, y), (x, y), (x, depth / 2)])
    return shapely.LineString([(0, y), (width, y)] if names[0] in ("near", "far") else [(x, 0), (x, depth)])


def _insets(position: Position, points_cm: np.ndarray) -> dict[str, np.ndarray]:
    (width, depth), (x, y) = table_size(position), points_cm.T
    return {"near": y, "far": depth - y, "left": x, "right": width - x}


def inset_cm(position: Position, point: Point) -> float:
    """How far a point is from the nearest edge; negative off the table."""
    return float(min(_insets(position, np.array(point)).values()))


def depth_from_edge(position: Position, side: str, points_cm: np.ndarray) -> np.ndarray:
    """Negative beyond the edge."""
    names, insets = _names(position, side), _insets(position, points_cm)
    if len(names) == 1:
        return insets[names[0]]
    beyond = np.minimum(insets[names[0]], insets[names[1]]) < 0
    return shapely.distance(edge_line(position, side), shapely.points(points_cm)) * np.where(beyond, -1, 1)


def past_halfway(position: Position, side: str, points_cm: np.ndarray) -> np.ndarray:
    """Negative in the side's own half. Between corners, the halves meet on the diagonal that joins the other two."""
    names, insets, (width, depth) = _names(position, side), _insets(position, points_cm), table_size(position)
    if len(names) == 1:
        return insets[names[0]] - (depth if names[0] in ("near", "far") else width) / 2
    return (insets[names[0]] * width + insets[names[1]] * depth - width * depth) / math.hypot(width, depth)


def _rim(position: Position, model: Model) -> np.ndarray:
    shape = position.shape(model)
    return shape.vertices[0] + shape.radius * unit_circle(720) if shape.is_disc else shape.vertices


def _extent(model: Model, values: np.ndarray) -> tuple[Distance, Distance]:
    error_cm = error_bar(model.sigma_cm)
    return Distance.signed(float(values.min()), error_cm), Distance.signed(float(values.max()), error_cm)


def extent_from_edge(position: Position, side: str, model: Model) -> tuple[Distance, Distance]:
    """How far the nearest and the furthest part of a base are from a side's edge."""
    return _extent(model, depth_from_edge(position, side, _rim(position, model)))


def extent_past_halfway(position: Position, side: str, model: Model) -> tuple[Distance, Distance]:
    """How far the hindmost and the foremost part of a base are into the other side's half."""
    return _extent(model, past_halfway(position, side, _rim(position, model)))


def check_table_edge(position: Position) -> Iterator[Finding]:
    """A model is on the table while the centre of its base is."""
    action = position.action
    if not (action and has_size(position)):
        return
    movers = [model for model in position.movers if not position.is_aloft(model)]
    for model in movers:
        out_cm = -min(inset_cm(position, point) for point in [model.centre, *(position.ground_route(model) or [])[1:]])
        out = Distance(out_cm, error_bar(model.sigma_cm))
        if out_cm <= 0:
            continue
        verdict = Verdict.VIOLATION if out.beyond(position.rules.contact_cm) is Truth.YES else Verdict.TOO_CLOSE
        text = f"{model.id} went {position.say(out)} off the table, which it may not leave"
        # A frame that was never tied to the table's corners puts models outside that are well on it.
        others = [m.centre for m in position.standing if m.group != model.group and not position.is_aloft(m)]
        if any(inset_cm(position, point) < 0 for point in [*others, *filter(None, [action.start_of(model.id)])]):
            verdict, text = Verdict.NOTICE, f"{text}; check the table's size and corners"
        yield Finding("table-edge", verdict, (model.id,), f"{text}.", out, 0)
