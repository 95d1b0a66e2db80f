"""Fits true base outlines to the network's evidence of where edges lie, many bases at once."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

SAMPLES = 96
DISC = np.array([(r * np.cos(a), r * np.sin(a)) for r in (0.2, 0.5, 0.8) for a in np.arange(12) * np.pi / 6 + r])
AXIS_ENDS = np.array([(1, 0), (-1, 0), (0, 1), (0, -1.0)])
RING = np.array([(np.cos(a), np.sin(a)) for a in np.arange(32) * np.pi / 16])


class Outline(NamedTuple):
    """A base on the table. `turn` is that of its length, in radians. The solver takes many as the rows of an array."""

    x_cm: float
    y_cm: float
    turn: float
    length_cm: float
    width_cm: float

    @property
    def centre(self) -> np.ndarray:
        return np.array([self.x_cm, self.y_cm])

    @property
    def sides_cm(self) -> np.ndarray:
        return np.array([self.length_cm, self.width_cm])

    def spots(self, pattern: np.ndarray, margin_cm: float = 0.0) -> np.ndarray:
        """(N, 2) points of the unit disc, stretched over it."""
        cos, sin = math.cos(self.turn), math.sin(self.turn)
        return (pattern * (self.sides_cm / 2 + margin_cm)) @ np.array([(cos, sin), (-sin, cos)]) + self.centre


def spots_on(outlines: np.ndarray, pattern: np.ndarray) -> np.ndarray:
    """`Outline.spots` for (N, 5) outlines at once."""
    cos, sin = np.cos(outlines[:, 2]), np.sin(outlines[:, 2])
    return (pattern * outlines[:, None, 3:] / 2) @ np.array([(cos, sin), (-sin, cos)]).transpose(2, 0, 1) + outlines[:, None, :2]


@dataclass(frozen=True)
class Evidence:
    """For each base and sample: a point, how far inside the edge it seems to be, and the doubt of that (inf for none)."""

    points_cm: np.ndarray
    depths_cm: np.ndarray
    doubts_cm: np.ndarray


def _length(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.sqrt(x * x + y * y)  # several times quicker than `np.hypot`


def depth_inside(points: np.ndarray, outlines: np.ndarray, square: np.ndarray) -> np.ndarray:
    """How far (..., N, K, 2) points lie inside (..., N, 5) outlines."""
    x, y, turn, length, width = np.moveaxis(outlines, -1, 0)[..., None]
    dx, dy, cos, sin = points[..., 0] - x, points[..., 1] - y, np.cos(turn), np.sin(turn)
    along, across = np.abs(dx * cos + dy * sin), np.abs(dy * cos - dx * sin)
    past_end, past_side = along - length / 2, across - width / 2
    box = -_length(np.maximum(past_end, 0), np.maximum(past_side, 0)) - np.minimum(np.maximum(past_end, past_side), 0)
    radius = _length(along / length, across / width) + 1e-9
    oval = (0.5 - radius) * radius / (_length(along / length**2, across / width**2) + 1e-9)
    return np.where(square[:, None], box, oval)


def fit_outlines(evidence: Evidence, starts: np.ndarray, sigmas: np.ndarray, square: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The best outlines near (N, 5) `starts`, and each one's mean misfit in doubts. A tiny sigma holds a value fixed.

    Neighbouring samples share their errors, so a base's samples together weigh as much as a few independent ones.
    """
    outlines, steps = starts.copy(), np.vstack([np.zeros(5), np.eye(5) * 1e-3])[:, None]
    counts = np.maximum(np.isfinite(evidence.doubts_cm).sum(1, keepdims=True), 1)
    worth = np.minimum(14 / counts, 1)
    for _ in range(5):
        depths = depth_inside(evidence.points_cm, outlines + steps, square)
        misses = (evidence.depths_cm - depths[0]) / evidence.doubts_cm
        slopes = np.moveaxis((depths[1:] - depths[0]) / 1e-3 / evidence.doubts_cm, 0, 1)
        weighted = slopes * (worth / (1 + (misses / 2.5) ** 2))[:, None]
        normal = weighted @ slopes.transpose(0, 2, 1) + np.eye(5) / sigmas[:, None] ** 2
        pull = weighted @ misses[..., None] + ((starts - outlines) / sigmas**2)[..., None]
        outlines += np.linalg.solve(normal, pull)[..., 0]
        outlines[:, 3:] = np.maximum(outlines[:, 3:], 0.4)
    return outlines, np.minimum(np.abs(misses), 6).sum(1) / counts[:, 0]
