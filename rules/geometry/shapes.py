"""Shapes on the table. A round base is a point and a radius, so its distances are exact."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np
import shapely

Point = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Shape:
    """A disc (one vertex and a radius) or a polygon (vertices anticlockwise, and no radius)."""

    vertices: np.ndarray
    radius: float = 0.0
    _grown: dict[float, list[Shape]] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(cls, polygon: shapely.Polygon) -> Shape:
        vertices = shapely.get_coordinates(polygon.exterior)[:-1]
        return cls(vertices if polygon.exterior.is_ccw else vertices[::-1])

    @property
    def is_disc(self) -> bool:
        return len(self.vertices) == 1

    @cached_property
    def core(self) -> shapely.Geometry:
        return shapely.points(self.vertices[0]) if self.is_disc else shapely.polygons(self.vertices)

    @cached_property
    def centre(self) -> np.ndarray:
        return self.vertices.mean(0)

    @cached_property
    def reach(self) -> float:
        return float(np.linalg.norm(self.vertices - self.centre, axis=1).max()) + self.radius

    def outline(self, margin: float = 0.0) -> shapely.Polygon:
        """A fine polygon `margin` outside the shape: for drawing and for areas, never for a distance."""
        return self.core.buffer(self.radius + margin, quad_segs=48) if self.radius + margin else self.core

    def gap(self, other: Shape) -> float:
        return max(float(shapely.distance(self.core, other.core)) - self.radius - other.radius, 0.0)

    def shortest_line(self, other: Shape) -> tuple[Point, Point]:
        start, end = shapely.get_coordinates(shapely.shortest_line(self.core, other.core))
        along = (end - start) / max(math.dist(start, end), self.radius + other.radius, 1e-9)
        (x0, y0), (x1, y1) = (start + along * self.radius).tolist(), (end - along * other.radius).tolist()
        return (x0, y0), (x1, y1)

    def furthest_from(self, other: Shape) -> float:
        """How far the furthest part of this shape is from the other."""
        rim = self.vertices if not self.is_disc else self.vertices[0] + self.radius * unit_circle(720)
        return max(float(shapely.distance(shapely.points(rim), other.core).max()) - other.radius, 0.0)

    def depth_of(self, point: Point) -> float:
        """How far inside this polygon a point lies; negative outside."""
        distance = float(shapely.distance(self.core.exterior, shapely.points(point)))
        return distance if shapely.contains_xy(self.core, *point) else -distance

    def grown(self, margin: float) -> list[Shape]:
        """Larger or smaller by `margin`. Shrinking may split a shape, but never removes it: a thin wall is still a wall."""
        if not margin:
            return [self]
        if self.is_disc:
            return [Shape(self.vertices, max(self.radius + margin, self.radius * 0.1))]
        if margin not in self._grown:
            thick = margin > 0 or self.depth_of(tuple(self.centre)) > -margin / 0.9
            step = margin if thick else max(margin, -0.9 * shapely.maximum_inscribed_circle(self.core, 0.01).length)
            parts = shapely.get_parts(self.core.buffer(step, join_style="mitre", mitre_limit=2))
            self._grown[margin] = [Shape.of(part) for part in parts]
        return self._grown[margin]


@lru_cache(maxsize=8)
def unit_circle(sides: int) -> np.ndarray:
    angles = np.arange(sides) * math.tau / sides
    return np.c_[np.cos(angles), np.sin(angles)]


def route_length(route: list[Point]) -> float:
    return sum(map(math.dist, route, route[1:]))
