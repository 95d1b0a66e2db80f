"""What a player can have drawn around a model or group."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np
import shapely

from game.drawing.marks import Mark, area_marks, line_mark, side_tone, zone_marks
from game.drawing.shading import hidden_ground
from rules.findings import Truth, require
from rules.mechanics.coherency import links
from rules.mechanics.edges import edge_line, has_edge
from rules.table.file import Model
from rules.table.position import Position

_FAR_CM, _BEYOND_CM = 500.0, 60.0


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


def _seen(position: Position, models: list[Model]) -> Iterator[Mark]:
    """On a table of unknown size, the shading stops a little beyond all that stands on it."""
    area = _table(position)
    if not (position.table.width_cm and position.table.depth_cm):
        corners = [corner for piece in position.table.terrain for corner in piece.outline_cm]
        spread = shapely.multipoints(corners + [model.centre for model in position.standing])
        area &= spread.envelope.buffer(_BEYOND_CM).envelope
    if area.area:
        yield from area_marks("unseen", hidden_ground(position, models, area))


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
