"""Cover: whether something shelters a target from a shooter."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np
import shapely

from rules.findings import EPSILON_CM, Answer, Truth, error_bar, listed
from rules.geometry.shapes import Shape
from rules.geometry.sightlines import Blocker, clear_line
from rules.mechanics.sight import GENEROUS, STRICT, Outlook, is_in, sees
from rules.table.file import Model
from rules.table.position import Position

_WEAKEST_FIRST = (Truth.NO, Truth.TOO_CLOSE, Truth.YES)


# What shelters a target from one shooter, with every error bar pushed one way.
Shelter = Callable[[Model, Model, int], list[str]]


def partly_hiding(position: Position, shooter: Model, target: Model, lean: int) -> list[str]:
    """In plan sight: what hides some of the target."""
    blockers = [blocker for blocker in Outlook(position, shooter, target, -lean).blockers() if not blocker.depth_cm]
    eye, body = (
        position.shape(model).grown(-lean * 2 * model.sigma_cm * sign)[0] for model, sign in ((shooter, 1), (target, -1))
    )
    # Partly hidden: some point of the target's rim cannot be seen from anywhere on the shooter.
    rim = shapely.get_coordinates(shapely.line_interpolate_point(body.outline().exterior, np.arange(16) / 16, normalized=True))
    for point in np.vstack([rim, body.vertices[:4]]) if blockers else ():
        spot = Shape(point[None], 0.002)
        if not clear_line(eye, spot, blockers):
            return [blocker.id for blocker in blockers if not clear_line(eye, spot, [blocker])] or [blockers[0].id]
    return []


def solid_shelter(position: Position, shooter: Model, target: Model, lean: int) -> list[str]:
    """In solid sight: terrain that the target is wholly within, or that hides its feet from every angle."""
    shelter, between = [], []
    for piece, rule, shape in position.terrain:
        if not rule.cover:
            continue
        margin = lean * error_bar(target.sigma_cm, piece.sigma_cm) + EPSILON_CM
        if any(part.core.covers(position.shape(target).outline()) for part in shape.grown(margin)):
            shelter.append(piece.id)
        elif not is_in(shooter, piece, shape, -lean):
            top = math.inf if piece.height_cm is None else piece.height_cm
            between += [Blocker(piece.id, part, top_cm=top) for part in shape.grown(lean * 2 * piece.sigma_cm)]
    eye, body = (position.shape(model).grown(-lean * 2 * model.sigma_cm)[0] for model in (shooter, target))
    heights = (Outlook(position, shooter, target, lean).heights()[0], target.z_cm + 0.01)
    if between and not clear_line(eye, body, between, heights):
        shelter += [blocker.id for blocker in between if not clear_line(eye, body, [blocker], heights)] or [between[0].id]
    return shelter


def cover_of(position: Position, shooters: list[Model], target: Model, shelter: Shelter) -> tuple[Truth, list[str]]:
    """Whether the target is sheltered from every shooter that may see it, and by what."""
    weakest: tuple[Truth, list[str]] | None = None
    for shooter in [model for model in shooters if sees(position, model, target)[0] is not Truth.NO] or shooters:
        possibly = shelter(shooter, target, GENEROUS)
        surely = possibly and shelter(shooter, target, STRICT)
        found = Truth.of(surely=bool(surely), possibly=bool(possibly)), list(dict.fromkeys(surely or possibly))
        weakest = min(weakest or found, found, key=lambda row: _WEAKEST_FIRST.index(row[0]))
        if weakest[0] is Truth.NO:
            break
    assert weakest
    return weakest


def cover_answer(
    position: Position, shooters: list[Model], targets: list[Model], sheltering: Shelter, effect: Callable[[list[str]], str]
) -> Answer:
    """Of a group: yes if any of its models has cover, and the subjects are those that do."""
    found = {target.id: cover_of(position, shooters, target, sheltering) for target in targets}
    truth = max((row[0] for row in found.values()), key=_WEAKEST_FIRST.index)
    names = [name for name, row in found.items() if row[0] is truth]
    shelter = list(dict.fromkeys(piece for name in names for piece in found[name][1]))
    shooter, target, gap = position.nearest(shooters, [position.models[name] for name in names])
    who = listed(names) + (f" ({len(names)} of {len(targets)})" if len(targets) > 1 else "")
    text = {
        Truth.NO: f"{who} {'is' if len(names) == 1 else 'are'} in the open to {shooter.id}.",
        Truth.TOO_CLOSE: f"Whether {listed(shelter)} gives cover to {who} is too close to call.",
        Truth.YES: shelter and f"{listed(shelter)} gives cover to {who}: {effect(shelter)}.",
    }[truth]
    line = position.shape(shooter).shortest_line(position.shape(target))
    return Answer("cover", truth, (shooter.id, *names), str(text), gap, None, line, tuple(shelter))
