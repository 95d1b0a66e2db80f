"""Finds a clear line from any part of one convex footprint to any part of another.

If a line avoids a set of polygons and discs, it can be slid and turned until it grazes two of their corners or rims, the
footprints' included. So trying every such bitangent is exact. A limit on the depth of terrain, or a blocker that is low enough
to see over, makes the obstruction vary smoothly between bitangents; the best lines are then refined until they clear or settle.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import shapely

from rules.geometry.shapes import Point, Shape

GRAZE_CM = 1e-4  # blockers are this much larger than drawn, so that two which abut leave no slit
_STEEPEST = 40  # an obstruction of more than this many steps will not be cleared by the steps that remain


@dataclass(frozen=True)
class Blocker:
    """Blocks a line that runs more than `depth_cm` inside it, or that passes lower than `top_cm`."""

    id: str
    shape: Shape
    depth_cm: float = 0.0
    top_cm: float = math.inf


@dataclass(frozen=True)
class Lines:
    """Many lines at once. A line holds the points `normal * offset + along * t`, and runs from the viewer to the target."""

    along: np.ndarray
    offsets: np.ndarray

    @classmethod
    def through(cls, starts: np.ndarray, ends: np.ndarray) -> Lines:
        along = (ends - starts) / np.maximum(np.linalg.norm(ends - starts, axis=1, keepdims=True), 1e-12)
        return cls(along, along[:, 0] * starts[:, 1] - along[:, 1] * starts[:, 0])

    @property
    def normals(self) -> np.ndarray:
        return self.along[:, ::-1] * (-1, 1)

    def __getitem__(self, chosen: np.ndarray) -> Lines:
        return Lines(self.along[chosen], self.offsets[chosen])

    def __add__(self, other: Lines) -> Lines:
        return Lines(np.vstack([self.along, other.along]), np.r_[self.offsets, other.offsets])

    def points(self, t: np.ndarray) -> np.ndarray:
        return self.normals * self.offsets[:, None] + self.along * t[:, None]

    def crossings(self, shape: Shape) -> tuple[np.ndarray, np.ndarray]:
        """For each line and edge: where they meet, and -1 going in, +1 coming out or 0 if they do not."""
        side, t = self.normals @ shape.vertices.T - self.offsets[:, None], self.along @ shape.vertices.T
        if shape.is_disc:
            half = np.sqrt(np.maximum(shape.radius**2 - side**2, 0))
            return t + half * (-1, 1), (half > 0) * np.array([-1, 1])
        next_side, next_t = (np.concatenate([values[:, 1:], values[:, :1]], 1) for values in (side, t))
        signs = (next_side > 0).view(np.int8) - (side > 0).view(np.int8)
        return t + (next_t - t) * side / np.where(signs, side - next_side, 1), signs

    def span(self, shape: Shape) -> tuple[np.ndarray, np.ndarray]:
        """Where each line enters and leaves a convex shape; inf and -inf if it misses."""
        t, signs = self.crossings(shape)
        return np.where(signs, t, np.inf).min(1), np.where(signs, t, -np.inf).max(1)


def _bitangents(discs: np.ndarray) -> Lines:
    """Every line that grazes two of the (x, y, radius) discs."""
    first, second = (discs[index] for index in np.triu_indices(len(discs), 1))
    along, offsets = [], []
    for first_side, second_side in ((1, 1), (1, -1), (-1, 1), (-1, -1)):
        step, rise = second[:, :2] - first[:, :2], second_side * second[:, 2] - first_side * first[:, 2]
        length = np.linalg.norm(step, axis=1)
        new = ((first[:, 2] > 0) | (first_side > 0)) & ((second[:, 2] > 0) | (second_side > 0)) & (length > np.abs(rise) + 1e-9)
        angles = np.arctan2(step[new, 1], step[new, 0]) - np.arcsin(rise[new] / length[new])
        cos, sin = np.cos(angles), np.sin(angles)
        along.append(np.c_[cos, sin])
        offsets.append(cos * first[new, 1] - sin * first[new, 0] - first_side * first[new, 2])
    return Lines(np.vstack(along), np.hstack(offsets))


def _discs(shape: Shape) -> np.ndarray:
    return np.c_[shape.vertices, np.full(len(shape.vertices), shape.radius)]


@lru_cache(maxsize=256)
def _swollen(shape: Shape, margin: float) -> Shape:
    """A hair larger or smaller, by moving each corner along its bisector."""
    if shape.is_disc:
        return Shape(shape.vertices, shape.radius + margin)
    edges = np.diff(shape.vertices, axis=0, append=shape.vertices[:1])
    distinct = np.linalg.norm(edges, axis=1) > 1e-9
    outward = edges[distinct, ::-1] * (1, -1) / np.linalg.norm(edges[distinct], axis=1, keepdims=True)
    before = np.roll(outward, 1, 0)
    return Shape(
        shape.vertices[distinct] + margin * (outward + before) / np.maximum(1 + (outward * before).sum(1, keepdims=True), 0.01)
    )


class _Search:
    def __init__(self, viewer: Shape, target: Shape, blockers: list[Blocker], heights: tuple[float, float]) -> None:
        self.viewer, self.target, self.heights = viewer, target, heights
        self.blockers = [(blocker, _swollen(blocker.shape, 0 if blocker.depth_cm else GRAZE_CM)) for blocker in blockers]

    def _obstruction(self, lines: Lines, start: np.ndarray, end: np.ndarray) -> np.ndarray:
        """For each blocker and line, how far from clear it is; zero when clear."""
        rows, (eye_cm, top_cm) = [], self.heights
        for blocker, shape in self.blockers:
            t, signs = lines.crossings(shape)
            clipped = np.clip(t, start[:, None], end[:, None])
            inside = (signs * clipped).sum(1)
            if blocker.top_cm > max(self.heights):
                rows.append(np.maximum(inside - blocker.depth_cm - 1e-7, 0) * (1 if blocker.depth_cm else 1000))
                continue
            # The line is lowest where it first goes in, if it climbs, or where it last comes out.
            share = (clipped - start[:, None]) / np.maximum(end - start, 1e-9)[:, None]
            if top_cm >= eye_cm:
                began_inside = (signs * (t > start[:, None])).sum(1) > 0
                lowest = np.where(began_inside, 0, np.where((signs != 0) & (t > start[:, None]), share, 1).min(1))
            else:
                ended_inside = (signs * (t < end[:, None])).sum(1) < 0
                lowest = np.where(ended_inside, 1, np.where((signs != 0) & (t < end[:, None]), share, 0).max(1))
            rows.append(np.maximum(blocker.top_cm - eye_cm - (top_cm - eye_cm) * lowest - 1e-7, 0) * (inside > 1e-7))
        return np.array(rows)

    def judge(self, lines: Lines) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The obstruction and the two ends of each line that meets both footprints."""
        for end in (self.viewer, self.target):
            lines = lines[np.abs(lines.normals @ end.centre - lines.offsets) <= end.reach]
        spans = np.array([*lines.span(self.viewer), *lines.span(self.target)])
        met = np.isfinite(spans).all(0)
        lines, spans = lines[met], spans[:, met]
        way = np.where(spans[0] > spans[2], -1, 1)
        lines = Lines(lines.along * way[:, None], lines.offsets * way)
        viewer_in, viewer_out, target_in, target_out = np.where(way > 0, spans, -spans[[1, 0, 3, 2]])
        ends = [(viewer_out, np.maximum(target_in, viewer_out))]
        if any(blocker.top_cm <= max(self.heights) for blocker, _ in self.blockers):
            # Moving both ends towards the lower one raises the whole line.
            ends.append((viewer_in, target_in) if self.heights[1] >= self.heights[0] else (viewer_out, target_out))
        return (
            np.hstack([self._obstruction(lines, start, end).sum(0) for start, end in ends]),
            np.vstack([lines.points(start) for start, _ in ends]),
            np.vstack([lines.points(end) for _, end in ends]),
        )

    def _grazeable(self, end: Shape) -> np.ndarray:
        """The discs of a footprint. Of an oval's many corners, only those on its flanks can graze a line to the other."""
        step = self.target.centre - self.viewer.centre
        apart, reach = float(np.linalg.norm(step)), self.viewer.reach + self.target.reach
        if len(end.vertices) <= 8 or apart <= reach:
            return _discs(end)
        edges = Lines.through(end.vertices, np.roll(end.vertices, -1, 0))
        slant = edges.normals @ step
        before = np.roll(slant, 1)
        return _discs(end)[(np.minimum(np.abs(slant), np.abs(before)) <= reach) | (slant * before <= 0)]

    def candidates(self, corridor: shapely.Geometry) -> Lines:
        ends = [_swollen(shape, -GRAZE_CM) for shape in (self.viewer, self.target)]
        discs = [self._grazeable(shape) for shape in ends]
        for _, shape in self.blockers:
            clear_of = _swollen(shape, GRAZE_CM)
            corners = _discs(clear_of)
            discs.append(corners if shape.is_disc else corners[shapely.contains_xy(corridor, *clear_of.vertices.T)])
            for end in ends:
                if end.gap(clear_of) == 0:  # where a blocker's edge crosses a footprint's is a corner too
                    meets = shapely.get_coordinates(
                        end.outline().boundary.intersection(clear_of.outline(GRAZE_CM * 30 * shape.is_disc).boundary)
                    )
                    discs.append(np.c_[meets, np.zeros(len(meets))])
        return _bitangents(np.vstack(discs))

    def fan(self, count: int) -> Lines:
        """Evenly spread lines from one footprint to the other."""
        across = Lines.through(self.viewer.centre[None], self.target.centre[None]).normals[0]
        starts, ends = (
            shape.centre + np.linspace(-1, 1, count)[:, None] * across * shape.reach for shape in (self.viewer, self.target)
        )
        return Lines.through(starts.repeat(count, 0), np.tile(ends, (count, 1)))

    def refined(self, cost: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Shifts the ends of the best lines sideways by ever smaller steps."""
        shifts = np.mgrid[-3:4, -3:4].reshape(2, -1, 1, 1) / 3
        step = max(self.viewer.reach, self.target.reach) / 8
        while step > GRAZE_CM and 0 < cost.min() < _STEEPEST * step:
            best = np.unique(cost, return_index=True)[1][:12]
            cost, starts, ends = cost[best], starts[best], ends[best]
            across = Lines.through(starts, ends).normals * step
            tried = self.judge(
                Lines.through((starts + shifts[0] * across).reshape(-1, 2), (ends + shifts[1] * across).reshape(-1, 2))
            )
            cost, starts, ends = (np.concatenate(pair) for pair in zip((cost, starts, ends), tried, strict=True))
            step /= 2
        return cost, starts, ends


def corridor_between(viewer: Shape, target: Shape) -> shapely.Geometry:
    """A polygon that holds every line between the two."""
    corners = [shape.vertices[0] + shape.radius * _OCTAGON if shape.is_disc else shape.vertices for shape in (viewer, target)]
    return shapely.convex_hull(shapely.multipoints(np.vstack(corners)))


_OCTAGON = np.c_[np.cos(np.arange(8) * math.pi / 4), np.sin(np.arange(8) * math.pi / 4)] / math.cos(math.pi / 8)


def clear_line(
    viewer: Shape, target: Shape, blockers: list[Blocker], heights: tuple[float, float] = (0.0, 0.0)
) -> tuple[Point, Point] | None:
    """The shortest clear line found, or None. `heights` are those of the viewer's eye and the target's top."""
    corridor, shortest = corridor_between(viewer, target), viewer.shortest_line(target)
    blockers = [b for b in blockers if b.top_cm > min(heights) and corridor.distance(b.shape.core) <= b.shape.radius + GRAZE_CM]
    if not blockers or math.dist(*shortest) < GRAZE_CM:
        return shortest
    search = _Search(viewer, target, blockers, heights)
    smooth = any(blocker.depth_cm or blocker.top_cm <= max(heights) for blocker in blockers)
    cost, starts, ends = search.judge(Lines.through(*np.array(shortest)[:, None]) + search.fan(17 if smooth else 5))
    if cost.min(initial=1) > 0:
        tried = search.judge(search.candidates(corridor))
        cost, starts, ends = (np.concatenate(pair) for pair in zip((cost, starts, ends), tried, strict=True))
    if smooth and len(cost):
        cost, starts, ends = search.refined(cost, starts, ends)
    if cost.min(initial=1) > 0:
        return None
    best = np.where(cost > 0, np.inf, np.linalg.norm(ends - starts, axis=1)).argmin()
    (x0, y0), (x1, y1) = starts[best].tolist(), ends[best].tolist()
    return (x0, y0), (x1, y1)
