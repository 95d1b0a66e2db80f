"""Cover: whether something shelters a target from a shooter."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial

import numpy as np
import shapely

from rules.findings import EPSILON_CM, Answer, Truth, error_bar, listed
from rules.geometry.beams import Rims, runs
from rules.geometry.shapes import MOST_GROWTH, Shape
from rules.geometry.sightlines import clear_lines, culprits
from rules.mechanics.outlook import Outlook
from rules.mechanics.remembering import PairMemo
from rules.mechanics.scenery import AS_MEASURED, GENEROUS, STRICT, Figures
from rules.mechanics.sight import every_pair, sees
from rules.table.file import Model
from rules.table.position import Position

_WEAKEST_FIRST = (Truth.NO, Truth.TOO_CLOSE, Truth.YES)


# What shelters a target from one shooter, with every error bar pushed one way.
Shelter = Callable[[Model, Model, int], list[str]]


def _spots(body: Shape) -> list[Shape]:
    """Points round a target's rim, and its first corners or its centre."""
    rim = shapely.get_coordinates(shapely.line_interpolate_point(body.outline().exterior, np.arange(16) / 16, normalized=True))
    return [Shape(point[None], 0.002) for point in np.vstack([rim, body.vertices[:4]])]


def _hiding(lean: int, position: Position, shooters: list[Model], targets: list[Model]) -> list[list[str]]:
    """Partly hidden: some point of the target's rim cannot be seen from anywhere on the shooter."""
    figures, ends = Figures.of(position, shooters + targets), every_pair(len(shooters), len(targets))
    bases = figures.grown(-lean)[: len(shooters)] + figures.grown(lean)[len(shooters) :]
    blockers = Outlook(position, figures, -lean).blockers(ends, Rims(bases).whole(ends))
    blockers = blockers.only(np.flatnonzero(blockers.depth_cm == 0))
    found: list[list[str]] = [[] for _ in range(ends.shape[1])]
    if not len(pairs := np.unique(blockers.pair)):
        return found
    spots = [_spots(body) for body in bases[len(shooters) :]]
    rims, counts = Rims(bases[: len(shooters)] + [spot for some in spots for spot in some]), np.array(list(map(len, spots)))
    target = pairs % len(targets)
    owners, spot = runs(len(shooters) + (counts.cumsum() - counts)[target], counts[target])
    looks, blockers = np.stack([ends[0, pairs[owners]], spot]), blockers.of(pairs[owners])
    hidden = np.flatnonzero(np.isnan(clear_lines(rims, looks, blockers, hopeful=lean == STRICT)[:, 0]))
    firsts = hidden[np.unique(owners[hidden], return_index=True)[1]]
    names = culprits(rims, looks[:, firsts], blockers.of(firsts), hopeful=lean == STRICT, fewest=True)
    for pair, some in zip(pairs[owners[firsts]].tolist(), names, strict=True):
        found[pair] = some
    return found


def _wholly_within(figures: Figures, target: int, lean: int) -> list[int]:
    """The pieces of cover that hold all of a figure's base."""
    base, found = figures.shapes[target], []
    for number in np.flatnonzero(np.isfinite(figures.depths_cm[target])).tolist():
        (piece, rule, shape), depth_cm = figures.scenery.terrain[number], figures.depths_cm[target, number]
        margin = lean * error_bar(figures.sigmas[target], piece.sigma_cm) + EPSILON_CM
        if not rule.cover or depth_cm < -MOST_GROWTH * max(margin, 0):
            continue
        if depth_cm > base.reach + MOST_GROWTH * abs(margin) or any(
            part.core.covers(base.outline()) for part in shape.grown(margin)
        ):
            found.append(number)
    return found


def _sheltering(lean: int, position: Position, shooters: list[Model], targets: list[Model]) -> list[list[str]]:
    figures, ends = Figures.of(position, shooters + targets), every_pair(len(shooters), len(targets))
    scenery, outlook = figures.scenery, Outlook(position, figures, -lean)
    within = np.zeros(figures.depths_cm.shape, bool)
    for target in range(len(shooters), len(within)):
        within[target, _wholly_within(figures, target, lean)] = True
    gives_cover = np.array([bool(rule.cover) for _, rule, _ in scenery.terrain] + [False] * len(scenery.models), bool)
    pair, piece = scenery.beside(outlook.rims.whole(ends), gives_cover)
    between = ~within[ends[1, pair], piece] & ~figures.inside(-lean)[ends[0, pair], piece]
    pair, piece = pair[between], piece[between]
    tops_cm = np.array([math.inf if one.height_cm is None else one.height_cm for one in scenery.pieces], float)
    levels_cm = outlook.eyes_cm[ends[0, pair]], figures.z_cm[ends[1, pair]] + 0.01, tops_cm[piece]
    blockers = scenery.blockers(position, pair, piece, -lean, levels_cm=levels_cm)
    found = [[scenery.names[number] for number in np.flatnonzero(within[target])] for target in ends[1]]
    hidden = np.flatnonzero(np.isnan(clear_lines(outlook.rims, ends, blockers, hopeful=lean == STRICT)[:, 0]))
    names = culprits(outlook.rims, ends[:, hidden], blockers.of(hidden), hopeful=lean == STRICT, fewest=True)
    for number, some in zip(hidden.tolist(), names, strict=True):
        found[number] += some
    return found


_HIDING = {lean: PairMemo(partial(_hiding, lean), size=16, singly=2) for lean in (GENEROUS, AS_MEASURED, STRICT)}
_SHELTERING = {lean: PairMemo(partial(_sheltering, lean), size=16, singly=2) for lean in (GENEROUS, AS_MEASURED, STRICT)}


def partly_hiding(position: Position, shooter: Model, target: Model, lean: int) -> list[str]:
    """In plan sight: what hides some of the target."""
    return list(_HIDING[lean](position, shooter, target))


def solid_shelter(position: Position, shooter: Model, target: Model, lean: int) -> list[str]:
    """In solid sight: terrain that the target is wholly within, or that hides its feet from every angle."""
    return list(_SHELTERING[lean](position, shooter, target))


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
