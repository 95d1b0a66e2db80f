"""The ground that some models cannot see: the ruling on sight, asked about a grid of spots."""

from __future__ import annotations

import math
from collections.abc import Callable

import cv2
import numpy as np
import shapely

from rules.mechanics.ground import hidden_spots
from rules.table.file import Model
from rules.table.position import Position

_SPOTS, _SPOTS_FOR_MANY = 180 * 120, 144 * 96  # in the finest grid: 1 and 1.25 cm apart on a common table
_SMOOTHING = 4  # the border is traced this many times finer than the grid


def _sampled(judge: Callable[[np.ndarray, np.ndarray], np.ndarray], shape: tuple[int, int], stride: int) -> np.ndarray:
    """Judges every `stride`th row and column, then ever finer ones wherever their neighbours differ."""
    hidden, known = np.zeros(shape, np.uint8), np.zeros(shape, bool)
    grid, done, around = hidden[::stride, ::stride], known[::stride, ::stride], np.ones((3, 3), np.uint8)
    grid[...], done[...] = judge(*np.indices(grid.shape).reshape(2, -1) * stride).reshape(grid.shape), True
    while stride > 1:
        stride //= 2
        coarse, grid, done = grid, hidden[::stride, ::stride], known[::stride, ::stride]
        shaded, lit = np.zeros((2, *grid.shape), np.uint8)
        shaded[::2, ::2], lit[::2, ::2] = coarse, 1 - coarse
        grid[...] = cv2.dilate(shaded, around)
        rows, columns = np.nonzero((grid == cv2.dilate(lit, around)) & ~done)
        grid[rows, columns], done[rows, columns] = judge(rows * stride, columns * stride), True
    return hidden


def _traced(hidden: np.ndarray) -> shapely.Geometry:
    """In units of the grid, a little beyond its edges."""
    padded = np.pad(hidden, 1, "edge").astype(np.float32)
    fine = cv2.resize(padded, None, fx=_SMOOTHING, fy=_SMOOTHING, interpolation=cv2.INTER_LINEAR)
    contours, links = cv2.findContours((fine > 0.45).view(np.uint8), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    rings = [(contour.reshape(-1, 2) + 0.5) / _SMOOTHING - 1.5 for contour in contours]
    parents = links.reshape(-1, 4)[:, 3] if rings else np.zeros(0)
    areas = [
        shapely.Polygon(ring, [rings[n] for n in np.flatnonzero(parents == number) if len(rings[n]) > 3])
        for number, ring in enumerate(rings)
        if parents[number] < 0 and len(ring) > 3
    ]
    return shapely.make_valid(shapely.simplify(shapely.MultiPolygon(areas), 0.6), method="structure", keep_collapsed=False)


def hidden_ground(position: Position, viewers: list[Model], area: shapely.Geometry) -> shapely.Geometry:
    """The part of a rectangle in which the ruling is that none of the viewers sees a target."""
    left, near, right, far = area.bounds
    step, stride = math.sqrt(area.area / (_SPOTS if len(viewers) <= 4 else _SPOTS_FOR_MANY)), 4
    rows, columns = (stride * math.ceil(length / step / stride) + 1 for length in (far - near, right - left))

    def judge(row: np.ndarray, column: np.ndarray) -> np.ndarray:
        return hidden_spots(position, viewers, np.c_[column, row] * step + (left, near), step / 4)

    return (
        shapely.transform(_traced(_sampled(judge, (rows, columns), stride)), lambda points: points * step + (left, near)) & area
    )
