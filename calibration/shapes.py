"""Calibration with no markers, from things that lie on the table: bases, straight edges, and a rectangle of known size.

Round bases are circles on one plane, and equal ones are equal wherever they stand. That gives the tilt, and one size the scale.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from calibration.camera import CENTRE, EYE, LOG_FOCAL, TURN, VALUE_COUNT, Camera, doubts_from, project, unproject
from calibration.fitting import fit, softened
from calibration.lens import Hints, lens_residuals
from calibration.solve import as_complex

USUAL_SIZE_SIGMA = 0.02  # of a size that nobody gave, about the common one that it is nearest to; more if it is long
SIZE_BIAS, SHAPE_BIAS = 0.02, 0.008  # what all the bases of one picture may be mismeasured by together
_FOCAL_SIGMA = 0.15  # in logs: the bases say little of it, and their errors would drag it far
_LINE_SIGMAS = np.array([0.005, 0.005, 0.02])  # radians from square: of a seam or an edge, and of something upright


@dataclass(frozen=True)
class Rim:
    """A base as measured: the (4, 2) pixels of the ends of its length, and then of its width."""

    ends_px: np.ndarray
    covariance: np.ndarray  # of the log of its size, and of how it is squashed along and aslant of its length
    is_round: bool
    sides_cm: tuple[float, float] | None = None  # what it is taken to be
    is_given: bool = False  # a player said so


@dataclass(frozen=True)
class Rectangle:
    """Its corners run anticlockwise on the table, and the first two lie along `sides_cm[0]`."""

    corners_px: np.ndarray
    sides_cm: tuple[float, float]
    sigma_px: float


@dataclass(frozen=True)
class Lines:
    """(N, 2, 2) ends of straight edges, and one sigma of each one's angle. Each runs along `turn` (0), across it, or up (2)."""

    ends_px: np.ndarray = field(default_factory=lambda: np.zeros((0, 2, 2)))
    sigmas: np.ndarray = field(default_factory=lambda: np.zeros(0))
    ways: np.ndarray = field(default_factory=lambda: np.zeros(0, int))
    weights: np.ndarray = field(default_factory=lambda: np.zeros(0))
    turn: float = 0.0


def askew(rays: np.ndarray, frames: np.ndarray) -> np.ndarray:
    """For edges between (N, 2, 3) unit rays, their (K, N, 3) angles in the picture off each direction of (K, 3, 3) frames."""
    normals, middles = np.cross(rays[:, 0], rays[:, 1]), rays.sum(1)
    normals, middles = (vectors / np.linalg.norm(vectors, axis=1, keepdims=True) for vectors in (normals, middles))
    directions = frames.transpose(0, 2, 1)
    return normals @ directions / np.sqrt(1.0001 - (middles @ directions) ** 2)


def _semi_axes(values: np.ndarray, size_wh: tuple[int, int], rims: Sequence[Rim]) -> tuple[np.ndarray, np.ndarray]:
    ends = as_complex(unproject(values, size_wh, np.array([rim.ends_px for rim in rims]).reshape(-1, 2)))
    return ends[:, 0::4] - ends[:, 1::4], ends[:, 2::4] - ends[:, 3::4]


def solve_shapes(start: Camera, hints: Hints, rims: Sequence[Rim], lines: Lines, rectangle: Rectangle | None = None) -> Camera:
    """In the frame of `start`."""
    size_wh, classes = start.size_wh, list(dict.fromkeys(rim.sides_cm for rim in rims if rim.sides_cm))
    given = np.array([any(rim.is_given for rim in rims if rim.sides_cm == sides) for sides in classes], bool)
    member = np.array([[rim.sides_cm == sides for sides in classes] for rim in rims], float).reshape(len(rims), len(classes))
    wanted = np.log([rim.sides_cm or (1, 1) for rim in rims]).reshape(-1, 2)
    # A base of no known size says nothing by its size, nor by its shape unless it is round.
    unknown = [np.diag([1e3, *[1e3 * (not rim.is_round)] * 2]) * (not rim.sides_cm) for rim in rims]
    whitening = np.linalg.inv(
        np.linalg.cholesky(np.array([rim.covariance for rim in rims]).reshape(-1, 3, 3) + np.reshape(unknown, (-1, 3, 3)))
    )
    # After the camera's values: the two biases, the lines' direction, the rectangle's pose, and each class's true size.
    size_bias, shape_bias, direction = range(VALUE_COUNT, VALUE_COUNT + 3)
    pose, sizes = slice(direction + 1, direction + 4), slice(direction + 4, None)
    corners = as_complex(np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (rectangle.sides_cm if rectangle else (0, 0)) / 2)

    def of_rims(values: np.ndarray) -> np.ndarray:
        length, width = _semi_axes(values, size_wh, rims)
        sides = np.log(np.stack([abs(length), abs(width)], -1)) - wanted
        size = sides.mean(2) - values[:, sizes] @ member.T - values[:, size_bias, None]
        bias = values[:, shape_bias, None] * (abs(length) / length) ** 2
        squash = sides[..., 0] - sides[..., 1] + bias.real, (length * width.conj()).real / abs(length * width) + bias.imag
        return softened((whitening @ np.stack([size, *squash], -1)[..., None])[..., 0], 2.5).reshape(len(values), -1)

    def of_lines(values: np.ndarray) -> np.ndarray:
        ends = as_complex(unproject(values, size_wh, lines.ends_px.reshape(-1, 2)))
        # What stands upright points away from the spot beneath the camera.
        away = (ends[:, 0::2] + ends[:, 1::2]) / 2 - as_complex(values[:, None, EYE])
        ways = np.where(lines.ways == 2, away, np.exp(1j * values[:, direction, None]) * 1j**lines.ways)
        angles = np.angle(((ends[:, 0::2] - ends[:, 1::2]) / ways) ** 2) / 2
        misses = angles / np.hypot(lines.sigmas, _LINE_SIGMAS[lines.ways])
        return softened(misses[..., None], 1.5)[..., 0] * np.sqrt(lines.weights)

    def residuals(values: np.ndarray) -> np.ndarray:
        held = (values - first)[:, [TURN.stop - 1, EYE.start, EYE.start + 1, direction, *range(pose.start, pose.stop)]]
        parts = [
            of_rims(values) if rims else np.zeros((len(values), 0)),
            of_lines(values),
            lens_residuals(values, size_wh, hints),
            (values[:, CENTRE] - start.values[CENTRE]) / 3,  # bases cannot tell it from a tilt
            (values[:, LOG_FOCAL, None] - np.log(hints.focal_for(size_wh))) / _FOCAL_SIGMA,
            values[:, size_bias : shape_bias + 1] / (SIZE_BIAS, SHAPE_BIAS),
            values[:, sizes] / np.where(given, 0.002, [USUAL_SIZE_SIGMA * (1 if a == b else 4) for a, b in classes]),
            held / (1e-4, 1e-3, 1e-3, 1, 1e3, 1e3, 1e2),
            (values[:, :2] - start.values[:2]) / 0.3,
        ]
        if rectangle:
            x, y, turn = values[:, pose].T[..., None]
            placed = corners * np.exp(1j * turn) + x + 1j * y
            pixels = project(values, size_wh, np.stack([placed.real, placed.imag, np.zeros(placed.shape)], -1))
            parts.append((pixels - rectangle.corners_px).reshape(len(values), -1) / rectangle.sigma_px)
        return np.concatenate(parts, 1)

    first = np.r_[start.values, 0, 0, lines.turn, 0, 0, 0, np.zeros(len(classes))]
    if rectangle:
        seen = as_complex(unproject(start.values[None], size_wh, rectangle.corners_px))[0]
        first[pose] = seen.mean().real, seen.mean().imag, np.angle(np.vdot(corners, seen))
    found = fit(residuals, first)
    return Camera(size_wh, found.values[:VALUE_COUNT], doubts_from(found.covariance))
