"""What a player can have drawn around a model or group."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np
import shapely

from game.drawing.marks import Mark, area_marks, line_mark, side_tone, zone_marks
from rules.findings import Truth, require
from rules.geometry.shapes import Shape
from rules.mechanics.coherency import links
from rules.mechanics.edges import edge_line, has_edge
from rules.mechanics.sight import Outlook, is_in, top_cm
from rules.table.file import Model
from rules.table.position import Position

_FAR_CM = 500.0


def _around(position: Position, models: list[Model], reach_cm: Callable[[Model], float]) -> shapely.Geometry:
    return shapely.union_all([position.shape(model).outline(reach_cm(model)) for model in models])


def _table(position: Position) -> shapely.Geometry:
    return shapely.box(0, 0, position.table.width_cm or _FAR_CM, position.table.depth_cm or _FAR_CM)


def _enemies(position: Position, models: list[Model]) -> list[Model]:
    return [model for model in position.standing if position.are_enemies(model, models[0])]


def _coherency(position: Position, models: list[Model]) -> Iterator[Mark]:
    members = position.members[models[0].group]
    found = links(position, members) if len(members) > 1 and models[0].group else []
    for link in {frozenset((link.model.id, link.neighbour.id)): link for link in reversed(found)}.values():
        truth = link.gap.within(link.limit_cm)
        line = position.shape(link.model).shortest_line(position.shape(link.neighbour))
        yield line_mark("link", line, link.model.z_cm, require(truth), "" if truth is Truth.YES else position.say(link.gap))


def _reach(position: Position, models: list[Model]) -> Iterator[Mark]:
    """How far the base's edge gets in each number of moves that an action allows, ignoring terrain."""
    mobile = [model for model in models if position.speed(model)]
    for moves in (
        sorted({rule.moves for rule in position.rules.actions.values() if rule.moves and rule.guess == "activation"})
        if mobile
        else ()
    ):
        area = shapely.union_all([position.shape(model).outline(moves * (position.speed(model) or 0)) for model in mobile])
        yield from area_marks("reach", area & _table(position), tone=side_tone(position, models[0]))


def _disembark(position: Position, models: list[Model]) -> Iterator[Mark]:
    """Where some part of a passenger may be: in range, and outside enemy zones."""
    zones = _around(position, _enemies(position, models), position.zone_cm)
    for transport in (model for model in models if "transport" in model.traits):
        riders = [model for model in position.table.models if model.aboard == transport.id] or [transport.but(traits=[])]
        for range_cm in {position.disembark_cm(rider, transport) for rider in riders} - {None}:
            yield from area_marks("seen", position.shape(transport).outline(range_cm or 0) - zones, transport.z_cm, "ok")


def _shadow(eye: np.ndarray, shape: shapely.Geometry, stretch: float) -> shapely.Geometry:
    corners = shapely.get_coordinates(shape)
    far = eye + (corners - eye) * np.minimum(
        stretch, _FAR_CM / np.maximum(np.linalg.norm(corners - eye, axis=1, keepdims=True), 0.01)
    )
    if shape.convex_hull.area < 1.15 * shape.area and not shapely.contains_xy(shape.convex_hull, *eye):
        return shapely.multipoints(np.vstack([corners, far])).convex_hull
    return shapely.union_all(
        shapely.convex_hull(shapely.multipoints(np.stack([corners[:-1], corners[1:], far[1:], far[:-1]], 1)))
    )


def _seen(position: Position, models: list[Model]) -> Iterator[Mark]:
    """A guide to the ground that cannot be seen, from a few points of the bases. The ruling on a target is exact."""
    model, rule, table = models[0], position.rules.sight, _table(position)
    hull = shapely.union_all([position.shape(m).outline() for m in models]).convex_hull
    eyes = shapely.get_coordinates(shapely.line_interpolate_point(hull.exterior, np.arange(5) / 5, normalized=True))
    obstacles: list[tuple[Shape, float | None, str, bool]] = [
        (shape, piece.height_cm, kind.sight, is_in(model, piece, shape))
        for piece, kind, shape in position.terrain
        if kind.sight != "open"
    ]
    if rule.method == "plan":
        obstacles += [
            (position.shape(m), None, "engine", False)
            for m in position.standing
            if position.blocks_plan_sight(m) and m not in models
        ]
    raised, hidden = Outlook(position, model, model, 0).is_raised(model), table
    for eye in eyes:
        shadows = []
        for shape, height_cm, sight, inside in [] if position.is_aloft(model) else obstacles:
            outline, stretch = shapely.simplify(shape.outline(), 0.1), np.inf
            if inside and (sight == "hill" or rule.method == "solid"):
                continue
            if rule.method == "solid" and height_cm is not None:
                level, head = top_cm(position, model, rule.eye_level), rule.assumed_heights.get("medium", 0)
                if height_cm <= min(level, head):
                    continue
                stretch = max((level - head) / (level - height_cm), 1) if level > height_cm else np.inf
            if inside:
                shadows.append(_shadow(eye, outline - shapely.Point(eye).buffer(rule.into_terrain, 6), stretch))
                continue
            shadow = _shadow(eye, outline, stretch)
            if rule.method == "plan" and sight == "blocks":  # one can see some way into it
                shadow -= outline & shapely.Point(eye).buffer(outline.distance(shapely.Point(eye)) + rule.into_terrain, 12)
            shadows.append(
                shadow & outline.buffer(position.shape(model).gap(shape), 6) if raised and rule.method == "plan" else shadow
            )
        hidden = hidden & shapely.union_all(shadows)
    yield from area_marks("unseen", hidden)


def _weapons(position: Position, models: list[Model]) -> Iterator[Mark]:
    for range_cm in sorted({weapon.range_cm for model in models for weapon in model.weapons if weapon.range_cm}):
        yield from ring_marks(position, [m for m in models if any(w.range_cm == range_cm for w in m.weapons)], range_cm)


def ring_marks(position: Position, models: list[Model], range_cm: float) -> Iterator[Mark]:
    """A range that follows the bases' real shapes."""
    yield from area_marks("reach", _around(position, models, lambda _: range_cm), models[0].z_cm)
    far = max(models, key=lambda model: model.centre[1])
    at = np.array([[far.centre[0], position.shape(far).outline(range_cm).bounds[3]]])
    yield Mark("label", (at,), False, far.z_cm, label=position.rules.say(range_cm))


def _deployment(position: Position, models: list[Model]) -> Iterator[Mark]:
    if (side := position.side(models[0])) and has_edge(position, side) and (rule := position.rules.scenario):
        zone = edge_line(position, side).buffer(rule.deployment) & _table(position)
        yield from area_marks("zone", zone, tone=side_tone(position, models[0]))


LAYERS: dict[str, Callable[[Position, list[Model]], Iterator[Mark]]] = {
    "zone": zone_marks,
    "enemy-zones": lambda position, models: zone_marks(position, _enemies(position, models)),
    "coherency": _coherency,
    "reach": _reach,
    "disembark": _disembark,
    "seen": _seen,
    "weapons": _weapons,
    "deployment": _deployment,
}
