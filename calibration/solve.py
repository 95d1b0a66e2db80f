"""One least-squares solve for the camera, its lens, and the places of unmeasured sheets of tags."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
from scipy.optimize import least_squares

from calibration.camera import CENTRE, DISTORTION, EYE, LOG_FOCAL, VALUE_COUNT, Camera
from calibration.tags import UNIT_CORNERS, Tag

CORNER_SIGMA_PX = 0.12  # the least doubt that a corner is given
_DISTORTION_SIGMAS = np.array([0.15, 0.05, 0.008, 0.0008, 0.0008])


@dataclass(frozen=True)
class Hints:
    """What is known about the camera beforehand. From overhead, the picture alone hardly tells its height."""

    focal_px: float | None = None
    height_cm: float | None = None


@dataclass(frozen=True)
class Sheet:
    """Tags at known places on one flat, rigid sheet."""

    tags: tuple[Tag, ...]
    centres_cm: np.ndarray

    def without(self, unwanted: Tag) -> Sheet:
        keep = [tag is not unwanted for tag in self.tags]
        return Sheet(tuple(tag for tag in self.tags if tag is not unwanted), self.centres_cm[keep])


@dataclass(frozen=True)
class Solution:
    """The frame is the first sheet's. `poses` holds each sheet's x, y and turn."""

    camera: Camera
    sheets: list[Sheet]
    poses: np.ndarray
    misses_px: dict[Tag, float]  # each tag's worst corner
    sigma_px: float
    cost: float


def as_complex(points: np.ndarray) -> np.ndarray:
    return points[..., 0] + 1j * points[..., 1]


def as_points(numbers: np.ndarray) -> np.ndarray:
    return np.stack([numbers.real, numbers.imag], -1)


def _flattening(tags: list[Tag], tag_cm: float, size_wh: tuple[int, int]) -> np.ndarray:
    """A homography from pixels to the table, from the tags' sizes and shapes alone.

    The cube root of a tag's area grows in proportion to its distance from the horizon, which undoes the perspective.
    What is left is the one stretch that makes the tags square.
    """
    centred = np.array([[1, 0, -size_wh[0] / 2], [0, -1, size_wh[1] / 2], [0, 0, max(size_wh)]])
    corners = cv2.perspectiveTransform(np.array([tag.corners_px for tag in tags]), centred)
    roots = np.cbrt([tag.area_px for tag in tags])
    design = np.vstack([np.c_[corners.mean(1), np.ones(len(tags))], np.diag([0.02, 0.02, 0])])
    horizon = np.linalg.lstsq(design, np.r_[roots / np.median(roots), 0, 0, 0])[0]
    level = np.vstack([np.eye(3)[:2], horizon])
    corners = cv2.perspectiveTransform(corners, level)
    sides = (corners - np.roll(corners, 1, 1)).reshape(-1, 2) / tag_cm
    stretch = np.eye(3)
    stretch[:2, :2] = np.linalg.inv(np.linalg.cholesky(2 * sides.T @ sides / len(sides)))
    return stretch @ level @ centred


def _start(sheets: list[Sheet], tag_cm: float, size_wh: tuple[int, int], focal_px: float) -> tuple[Camera, np.ndarray]:
    """A rough camera, and each sheet's pose."""
    tags = [tag for sheet in sheets for tag in sheet.tags]
    flattening = _flattening(tags, tag_cm, size_wh)
    if len(sheets) == 1:
        flattening = cv2.findHomography(np.array([tag.centre_px for tag in tags]), sheets[0].centres_cm)[0]
    flat = [as_complex(cv2.perspectiveTransform(np.array([t.corners_px for t in s.tags]), flattening)) for s in sheets]
    poses = np.zeros((len(sheets), 3))
    if len(sheets) > 1:
        turns = np.array([np.angle((corners @ as_complex(UNIT_CORNERS).conj()).sum()) for corners in flat])
        middles = [as_complex(sheet.centres_cm).mean() for sheet in sheets]
        origins = np.array([corners.mean() for corners in flat]) - np.exp(1j * turns) * middles
        into_first = np.exp(-1j * turns[0])
        flat = [(corners - origins[0]) * into_first for corners in flat]
        poses = np.c_[as_points((origins - origins[0]) * into_first), turns - turns[0]]
    points_cm = as_points(np.concatenate(flat).ravel())
    inner = np.array([[focal_px, 0, size_wh[0] / 2], [0, focal_px, size_wh[1] / 2], [0, 0, 1]])
    pixels = np.vstack([tag.corners_px for tag in tags])
    _, turn, shift = cv2.solvePnP(np.c_[points_cm, np.zeros(len(points_cm))], pixels, inner, np.zeros(4))
    axes = cv2.Rodrigues(turn)[0]
    return Camera.posed(size_wh, axes, -axes.T @ shift.ravel(), focal_px), poses


def _inward_px(tag: Tag) -> np.ndarray:
    """How each corner moves when blur eats one pixel off every edge of the black square."""
    corners = as_complex(tag.corners_px)
    after, before = np.roll(corners, -1) - corners, np.roll(corners, 1) - corners
    after, before = after / abs(after), before / abs(before)
    return as_points((after + before) / abs((after * before.conj()).imag))


def doubts_from(jacobian: np.ndarray) -> np.ndarray:
    """Independent one-sigma changes of a camera's values, which are the first columns of a weighted Jacobian."""
    scales = np.linalg.norm(jacobian, axis=0)
    scaled = jacobian / scales
    covariance = (np.linalg.pinv(scaled.T @ scaled, 1e-14, hermitian=True) / np.outer(scales, scales))[:VALUE_COUNT, :VALUE_COUNT]
    spread = np.sqrt(np.diag(covariance)) + 1e-12
    strengths, directions = np.linalg.eigh(covariance / np.outer(spread, spread))
    return (directions * np.sqrt(np.maximum(strengths, 0))).T * spread


def lens_residuals(values: np.ndarray, size_wh: tuple[int, int], hints: Hints) -> np.ndarray:
    """How unlike an ordinary camera these values are, in sigmas."""
    longer_px = max(size_wh)
    return np.concatenate(
        [
            (values[CENTRE] - (np.array(size_wh) - 1) / 2) / (0.012 * longer_px),
            values[DISTORTION] / _DISTORTION_SIGMAS,
            [
                (values[LOG_FOCAL] - np.log(hints.focal_px or 0.75 * longer_px)) / (0.04 if hints.focal_px else 0.35),
                np.log(abs(values[EYE][2]) / hints.height_cm) / 0.015 if hints.height_cm else 0,
            ],
        ]
    )


def _solve_from(camera: Camera, poses: np.ndarray, sheets: list[Sheet], tag_cm: float, hints: Hints) -> Solution:
    size_wh = camera.size_wh
    tags = [tag for sheet in sheets for tag in sheet.tags]
    sheet_of = np.repeat(np.arange(len(sheets)), [len(sheet.tags) for sheet in sheets])
    centres = as_complex(np.vstack([sheet.centres_cm for sheet in sheets]))[:, None]
    seen_px, inward_px = np.array([tag.corners_px for tag in tags]), np.array([_inward_px(tag) for tag in tags])
    unit, surveyed = as_complex(UNIT_CORNERS), len(sheets) == 1

    def unpack(values: np.ndarray) -> np.ndarray:
        return np.vstack([np.zeros(3), values[VALUE_COUNT + 2 :].reshape(-1, 3)])

    def misses(values: np.ndarray) -> np.ndarray:
        view, (side_cm, eaten_px) = Camera(size_wh, values[:VALUE_COUNT]), values[VALUE_COUNT : VALUE_COUNT + 2]
        pose = unpack(values)[sheet_of]
        facing = 1.0
        if surveyed:  # a survey gives centres only, so each tag may lie any way round
            towards = as_complex(view.table_cm_from_px(seen_px)) @ unit.conj()
            facing = np.nan_to_num(towards / abs(towards), nan=1)[:, None]
        corners = (centres + unit * side_cm * facing) * np.exp(1j * pose[:, 2:]) + as_complex(pose[:, :2])[:, None]
        return view.px_from_table_cm(as_points(corners)) + inward_px * eaten_px - seen_px

    def residuals(values: np.ndarray, sigma_px: float) -> np.ndarray:
        scaled = misses(values) / sigma_px
        squared = (scaled**2).sum(-1, keepdims=True) / 9 + 1e-12
        return np.concatenate(
            [
                (scaled * np.sqrt(2 * (np.sqrt(1 + squared) - 1) / squared)).ravel(),  # soft L1: a bad corner pulls gently
                lens_residuals(values, size_wh, hints),
                [(values[VALUE_COUNT] / tag_cm - 1) / (0.05 if surveyed else 0.005), values[VALUE_COUNT + 1] / 0.6],
            ]
        )

    values, sigma_px = np.r_[camera.values, tag_cm, 0, poses[1:].ravel()], 3.0
    freedom = max(seen_px.size - len(values) + 6, 4)
    for _ in range(3):  # each round learns how noisy the corners are
        fit = least_squares(residuals, values, args=(sigma_px,), x_scale="jac", method="lm", ftol=1e-3, max_nfev=40 * len(values))
        values, used_px = fit.x, sigma_px
        typical_px = np.median(np.linalg.norm(misses(values), axis=-1)) / 1.177 * np.sqrt(seen_px.size / freedom)
        sigma_px = max(float(typical_px), CORNER_SIGMA_PX)
    doubts = doubts_from(fit.jac)
    worst_px = np.linalg.norm(misses(values), axis=-1).max(1)
    return Solution(
        Camera(size_wh, values[:VALUE_COUNT], doubts),
        sheets,
        unpack(values),
        dict(zip(tags, worst_px.tolist(), strict=True)),
        sigma_px,
        fit.cost + seen_px.size * np.log(used_px),
    )


def solve(sheets: list[Sheet], tag_cm: float, size_wh: tuple[int, int], hints: Hints) -> Solution | None:
    """The best fit to all the tags, or None if no camera above the table explains them. One sheet is a survey."""
    best: Solution | None = None
    for focal_px in (hints.focal_px or 0.75 * max(size_wh), 0.45 * max(size_wh), 1.5 * max(size_wh)):
        try:
            with np.errstate(all="ignore"):
                found = _solve_from(*_start(sheets, tag_cm, size_wh, focal_px), sheets, tag_cm, hints)
        except (cv2.error, np.linalg.LinAlgError, ValueError):  # tags on several planes give a degenerate start
            continue
        if found.camera.eye_cm[2] > 0 and (best is None or found.cost < best.cost):
            best = found
        if best and best.sigma_px < 0.5:
            break
    return best
