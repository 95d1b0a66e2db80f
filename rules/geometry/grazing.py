"""The lines that graze two corners or rims.

If a line avoids a set of polygons and discs, it can be slid and turned until it grazes two of their corners or rims, the
bases' included. So where blockers stop every line that touches them, trying these lines is exact.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
import shapely

from rules.geometry.beams import Rings
from rules.geometry.obstruction import GRAZE_CM, mitres
from rules.geometry.shapes import Shape, as_complex, as_points


def _swollen(shape: Shape, margin: float) -> Shape:
    """A hair larger or smaller."""
    if shape.is_disc:
        return Shape(shape.vertices, shape.radius + margin)
    return Shape(as_points(shape.corners + margin * mitres(Rings([shape]))))


def _grazeable(shape: Shape, step: complex, reach: float) -> np.ndarray:
    """The corners at which a line can pass the shape, if it strays from `step` by at most `reach` over that length."""
    edges = np.roll(shape.corners, -1) - shape.corners
    if shape.is_disc or abs(step) <= reach:
        return shape.corners
    slant = (edges * step.conjugate()).imag / np.maximum(np.abs(edges), 1e-12)
    before = np.roll(slant, 1)
    return shape.corners[(np.minimum(np.abs(slant), np.abs(before)) <= reach) | (slant * before <= 0)]


def grazed_discs(viewer: Shape, target: Shape, blockers: Sequence[Shape]) -> tuple[np.ndarray, np.ndarray]:
    """The centres and radii of all that a line between two bases can graze. A corner has no radius."""
    step, reach = complex(*(target.centre - viewer.centre)), viewer.reach + target.reach
    corridor = shapely.union(viewer.outline(0.01), target.outline(0.01)).convex_hull
    ends = [_swollen(shape, -GRAZE_CM) for shape in (viewer, target)]
    found = [(_grazeable(end, step, reach), end.radius) for end in ends]
    for blocker in blockers:
        shape = _swollen(blocker, 2 * GRAZE_CM)
        corners = _grazeable(shape, step, reach)
        found.append((corners[shape.is_disc | shapely.contains_xy(corridor, corners.real, corners.imag)], shape.radius))
        for end in ends:
            if end.gap(shape) == 0:  # where a blocker's edge crosses a base's is a corner too
                meets = end.outline().boundary.intersection(shape.outline(GRAZE_CM * 30 * shape.is_disc).boundary)
                found.append((as_complex(shapely.get_coordinates(meets)), 0.0))
    return np.concatenate([centres for centres, _ in found]), np.concatenate([np.full(len(c), radius) for c, radius in found])


def bitangents(centres: np.ndarray, radii: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Every line that grazes two of the discs, some at a time: a point on it, and its direction."""
    ones, others = np.triu_indices(len(centres), 1)
    for begin in range(0, len(ones), 4096):
        one, other = ones[begin : begin + 4096], others[begin : begin + 4096]
        step, points, along = centres[other] - centres[one], [], []
        for one_side, other_side in ((1, 1), (1, -1), (-1, 1), (-1, -1)):
            rise = other_side * radii[other] - one_side * radii[one]
            new = ((radii[one] > 0) | (one_side > 0)) & ((radii[other] > 0) | (other_side > 0)) & (abs(step) > abs(rise) + 1e-9)
            along.append(np.exp(1j * (np.angle(step[new]) - np.arcsin(rise[new] / abs(step[new])))))
            points.append(centres[one[new]] - 1j * along[-1] * one_side * radii[one[new]])
        yield np.concatenate(points), np.concatenate(along)


def _span(points: np.ndarray, along: np.ndarray, shape: Shape) -> np.ndarray:
    """How far from its point each line enters and leaves a convex shape; inf and -inf if it misses."""
    corners = (shape.corners - points[:, None]) * along.conj()[:, None]
    x, y = corners.real, corners.imag
    if shape.is_disc:
        half = np.sqrt(np.maximum(shape.radius**2 - y**2, 0))
        at, met = x + half * (-1, 1), half > 0
    else:
        next_x, next_y = np.roll(x, -1, 1), np.roll(y, -1, 1)
        met = (next_y > 0) != (y > 0)
        at = x + (next_x - x) * y / np.where(met, y - next_y, 1)
    return np.array([np.where(met, at, np.inf).min(1), np.where(met, at, -np.inf).max(1)])


def rim_to_rim(points: np.ndarray, along: np.ndarray, viewer: Shape, target: Shape, *, far_rims: bool = False) -> np.ndarray:
    """The (N, 2) ends of the lines that meet both bases: between their near rims, and perhaps from or to a far one too."""
    for end in (viewer, target):
        near = np.abs(((complex(*end.centre) - points) * along.conj()).imag) <= end.reach
        points, along = points[near], along[near]
    spans = np.vstack([_span(points, along, viewer), _span(points, along, target)])
    met = np.isfinite(spans).all(0)
    points, along, spans = points[met], along[met], spans[:, met]
    back, front, face, rear = points + along * np.where(spans[0] > spans[2], spans[[1, 0, 3, 2]], spans)
    return np.vstack([np.stack(ends, 1) for ends in [(front, face), *[(back, face), (front, rear)] * far_rims]])
