"""The shapes of bases."""

from __future__ import annotations

import math

import numpy as np
import shapely

from rules.geometry.shapes import Shape, unit_circle
from rules.table.bases import Base
from rules.table.file import Model, Point

OVAL_SIDES = 128  # 0.03 mm short at most, on the longest base in common use
_SQUARE = np.array([(1.0, -1), (1, 1), (-1, 1), (-1, -1)])


def base_shape(base: Base, centre: Point, heading_deg: float = 0.0) -> Shape:
    if base.shape == "round":
        return Shape(np.array([centre], float), base.length_cm / 2)
    cos, sin = math.cos(math.radians(heading_deg)) / 2, math.sin(math.radians(heading_deg)) / 2
    axes = np.array([(cos * base.length_cm, sin * base.length_cm), (-sin * base.width_cm, cos * base.width_cm)])
    return Shape((_SQUARE if base.shape == "rectangle" else unit_circle(OVAL_SIDES)) @ axes + centre)


def footprint(model: Model, at: Point | None = None) -> Shape:
    return base_shape(model.size, at or model.centre, model.heading_deg)


def route_gap(model: Model, route: list[Point], other: Shape) -> tuple[float, float]:
    """The least and the greatest closest approach of a model whose centre follows a route, as turning is free."""
    distance = float(shapely.distance(shapely.linestrings(route), other.core)) - other.radius
    return max(distance - model.size.reach_cm, 0.0), max(distance - model.size.width_cm / 2, 0.0)
