"""Shapes on the table. A round base is a point and a radius, so its distances are exact."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np
import shapely

XY = tuple[float, float]
MOST_GROWTH = 2.5  # no corner of a grown shape moves further than this many margins


@dataclass(frozen=True, eq=False)
class Shape:
    """A disc (one vertex and a radius) or a polygon (vertices anticlockwise, and no radius)."""

    vertices: np.ndarray
    radius: float = 0.0
    _grown: dict[float, list[Shape]] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(cls, polygon: shapely.Polygon) -> Shape:
        ring = shapely.get_exterior_ring(polygon)
        vertices = shapely.get_coordinates(ring)[:-1]
        return cls(vertices if shapely.is_ccw(ring) else vertices[::-1])

    @property
    def is_disc(self) -> bool:
        return len(self.vertices) == 1

    @cached_property
    def core(self) -> shapely.Geometry:
        return shapely.points(self.vertices[0]) if self.is_disc else shapely.polygons(self.vertices)

    @cached_property
    def corners(self) -> np.ndarray:
        """The vertices as complex numbers, x + iy."""
        return as_complex(self.vertices)

    @cached_property
    def centre(self) -> np.ndarray:
        return self.vertices.sum(0) / len(self.vertices)

    @cached_property
    def reach(self) -> float:
        return float(np.abs(self.corners - complex(*self.centre)).max()) + self.radius

    @cached_property
    def _own_outline(self) -> shapely.Polygon:
        return self.core.buffer(self.radius, quad_segs=48) if self.radius else self.core

    def outline(self, margin: float = 0.0) -> shapely.Polygon:
        """A fine polygon `margin` outside the shape: for drawing and for areas, never for a distance."""
        if not margin:
            return self._own_outline
        return self.core.buffer(self.radius + margin, quad_segs=48) if self.radius + margin else self.core

    def gap(self, other: Shape) -> float:
        return max(float(shapely.distance(self.core, other.core)) - self.radius - other.radius, 0.0)

    def shortest_line(self, other: Shape) -> tuple[XY, XY]:
        start, end = shapely.get_coordinates(shapely.shortest_line(self.core, other.core))
        along = (end - start) / max(math.dist(start, end), self.radius + other.radius, 1e-9)
        (x0, y0), (x1, y1) = (start + along * self.radius).tolist(), (end - along * other.radius).tolist()
        return (x0, y0), (x1, y1)

    def furthest_from(self, other: Shape) -> float:
        """How far the furthest part of this shape is from the other."""
        rim = self.vertices if not self.is_disc else self.vertices[0] + self.radius * unit_circle(720)
        return max(float(shapely.distance(shapely.points(rim), other.core).max()) - other.radius, 0.0)

    def depth_of(self, point: XY) -> float:
        """How far inside this polygon a point lies; negative outside."""
        return float(self.depths_of(np.array([point]))[0])

    def depths_of(self, points: np.ndarray) -> np.ndarray:
        distances = shapely.distance(self._ring, shapely.points(points))
        return np.where(shapely.contains_xy(self.core, points[:, 0], points[:, 1]), distances, -distances)

    @cached_property
    def _ring(self) -> shapely.LinearRing:
        return shapely.get_exterior_ring(self.core)

    def grown(self, margin: float) -> list[Shape]:
        """Larger or smaller by `margin`. Shrinking may split a shape, but never removes it: a thin wall is still a wall."""
        if not margin:
            return [self]
        if self.is_disc:
            return [Shape(self.vertices, max(self.radius + margin, self.radius * 0.1))]
        if margin not in self._grown:
            mitres, deepest = self._mitres
            self._grown[margin] = [Shape(self.vertices + margin * mitres)] if -margin < deepest else self._buffered(margin)
        return self._grown[margin]

    @cached_property
    def _mitres(self) -> tuple[np.ndarray, float]:
        """How each vertex moves as the edges move out, and how far in they may go before an edge vanishes.

        That is all there is to growing a convex shape with no sharp corner, such as a base. For any other it is -inf.
        """
        ring = np.concatenate([self.corners[-1:], self.corners, self.corners[:1]])
        edges = ring[1:] - ring[:-1]
        lengths = np.abs(edges)
        along = edges / np.maximum(lengths, 1e-12)
        turns = along[1:] * along[:-1].conj()
        if lengths.min() < 1e-9 or turns.imag.min() < 0 or turns.real.min() < -0.49:
            return self.vertices, -math.inf
        cuts = turns.imag / (1 + turns.real)
        loss = (cuts + np.concatenate([cuts[1:], cuts[:1]])) / lengths[1:]
        return as_points(along[:-1] * (cuts - 1j)), 0.9 / float(loss.max())

    def _buffered(self, margin: float) -> list[Shape]:
        thick = margin > 0 or self.depth_of(tuple(self.centre)) > -margin / 0.9
        step = margin if thick else max(margin, -0.9 * shapely.maximum_inscribed_circle(self.core, 0.01).length)
        while (area := shapely.buffer(self.core, step, quad_segs=16, join_style="mitre", mitre_limit=2)).is_empty:
            step /= 2  # the mitre at a hollow corner cuts deeper than the step
        return [Shape.of(part) for part in ([area] if isinstance(area, shapely.Polygon) else area.geoms)]


def gaps_between(some: Sequence[Shape], others: Sequence[Shape]) -> np.ndarray:
    """`Shape.gap`, of each with its fellow."""
    distances = shapely.distance(*(np.fromiter((shape.core for shape in shapes), object) for shapes in (some, others)))
    return np.maximum(distances - [shape.radius for shape in some] - [shape.radius for shape in others], 0)


def as_complex(points: np.ndarray) -> np.ndarray:
    """(..., 2) coordinates as x + iy, so that one product turns them."""
    return np.ascontiguousarray(points, float).view(complex)[..., 0]


def as_points(numbers: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(numbers, complex)[..., None].view(float)


@lru_cache(maxsize=8)
def unit_circle(sides: int) -> np.ndarray:
    angles = np.arange(sides) * math.tau / sides
    return np.c_[np.cos(angles), np.sin(angles)]


def route_length(route: list[XY]) -> float:
    return sum(map(math.dist, route, route[1:]))
