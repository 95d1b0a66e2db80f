"""One least-squares solve for the camera, its lens, and the places of unmeasured sheets of tags."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.camera import VALUE_COUNT, Camera, doubts_from, project, unproject
from calibration.fitting import fit, softened
from calibration.lens import Hints, ideal_camera, lens_residuals
from calibration.strips import LENGTH_CM, WIDTH_CM
from calibration.tags import UNIT_CORNERS, Tag

CORNER_SIGMA_PX = 0.12  # the least doubt that a corner is given
_SHAPE_SIGMAS_CM = np.array([0.3, 0.03, 0.01])  # of a strip's bow, slope and cupping, before the picture says how flat they lie


@dataclass(frozen=True)
class Sheet:
    """Tags at known places on one sheet."""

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
    return ideal_camera(points_cm, np.vstack([tag.corners_px for tag in tags]), size_wh, focal_px), poses


def _inward_px(tag: Tag) -> np.ndarray:
    """How each corner moves when blur eats one pixel off every edge of the black square."""
    corners = as_complex(tag.corners_px)
    after, before = np.roll(corners, -1) - corners, np.roll(corners, 1) - corners
    after, before = after / abs(after), before / abs(before)
    return as_points((after + before) / abs((after * before.conj()).imag))


def _paper(flat: np.ndarray, shapes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where points of a strip lie on the plan, and how high, given its bow, slope and cupping. A bow draws its ends in."""
    bow, slope, cup = np.moveaxis(shapes, -1, 0)[..., None]
    along, across = flat.real / (LENGTH_CM / 2), flat.imag / (WIDTH_CM / 2)
    heights = bow * along**2 + slope * along + cup * across**2 + np.maximum(-bow, 0)  # an arch stands on its ends
    return flat - 2 / 3 * bow**2 * along**3 / (LENGTH_CM / 2), heights


def _solve_from(camera: Camera, poses: np.ndarray, sheets: list[Sheet], tag_cm: float, hints: Hints) -> Solution:
    size_wh = camera.size_wh
    tags = [tag for sheet in sheets for tag in sheet.tags]
    sheet_of = np.repeat(np.arange(len(sheets)), [len(sheet.tags) for sheet in sheets])
    centres = as_complex(np.vstack([sheet.centres_cm for sheet in sheets]))[:, None]
    seen_px, inward_px = np.array([tag.corners_px for tag in tags]), np.array([_inward_px(tag) for tag in tags])
    unit, surveyed = as_complex(UNIT_CORNERS), len(sheets) == 1
    # After the camera's values: the tags' side, the print's stretch, the blur, each pose but the first, each strip's shape.
    side, stretch, eaten = range(VALUE_COUNT, VALUE_COUNT + 3)
    first_shape = eaten + 1 + poses[1:].size

    def poses_in(values: np.ndarray) -> np.ndarray:
        return np.c_[np.zeros((len(values), 3)), values[:, eaten + 1 : first_shape]].reshape(len(values), -1, 3)

    def misses(values: np.ndarray) -> np.ndarray:
        pose, square = poses_in(values)[:, sheet_of], unit * values[:, side, None, None]
        if surveyed:  # a survey gives centres only, so each tag may lie any way round
            towards = as_complex(unproject(values, size_wh, seen_px.reshape(-1, 2))).reshape(len(values), -1, 4) @ unit.conj()
            flat = centres + square * (towards / abs(towards))[..., None]
            heights = np.zeros(flat.shape)
        else:
            printed = centres + square
            printed += printed.conj() * values[:, stretch, None, None] / 2
            flat, heights = _paper(printed, values[:, first_shape:].reshape(len(values), -1, 3)[:, sheet_of])
        corners = flat * np.exp(1j * pose[..., 2:]) + as_complex(pose)[..., None]
        pixels = project(values, size_wh, np.stack([corners.real, corners.imag, heights], -1).reshape(len(values), -1, 3))
        return pixels.reshape(-1, *seen_px.shape) + inward_px * values[:, eaten, None, None, None] - seen_px

    def residuals(values: np.ndarray) -> np.ndarray:
        return np.c_[
            softened(misses(values) / sigma_px, knee=10).reshape(len(values), -1),
            lens_residuals(values, size_wh, hints),
            (values[:, side] / tag_cm - 1) / (0.05 if surveyed else 0.005),
            values[:, stretch] / 0.003,
            values[:, eaten] / 0.6,
            values[:, first_shape:] / np.tile(shape_sigmas, strips),
        ]

    strips, sigma_px, shape_sigmas = 0 if surveyed else len(sheets), 3.0, _SHAPE_SIGMAS_CM
    values = np.r_[camera.values, tag_cm, 0, 0, poses[1:].ravel(), np.zeros(3 * strips)]
    for number in range(5):  # each round learns how noisy the corners are, and how flat the paper lies
        found, used_px = fit(residuals, values), sigma_px
        values, covariance = found.values, found.covariance
        corner_rows, missed_px = found.jacobian[: seen_px.size], np.linalg.norm(misses(values[None])[0], axis=-1)
        freedom = max(seen_px.size - float(((corner_rows @ covariance) * corner_rows).sum()), 4)
        sigma_px = max(float(np.median(missed_px)) / 1.177 * np.sqrt(seen_px.size / freedom), CORNER_SIGMA_PX)
        if strips and number:
            learnt = 1 - np.diag(covariance)[first_shape:].reshape(-1, 3) / shape_sigmas**2
            spread = (values[first_shape:].reshape(-1, 3) ** 2).sum(0) + (_SHAPE_SIGMAS_CM / 30) ** 2
            shape_sigmas = np.minimum(np.sqrt(spread / (learnt.sum(0) + 0.1)), 2 * _SHAPE_SIGMAS_CM)
    return Solution(
        Camera(size_wh, values[:VALUE_COUNT], doubts_from(covariance)),
        sheets,
        poses_in(values[None])[0],
        dict(zip(tags, missed_px.max(1).tolist(), strict=True)),
        sigma_px,
        found.cost + seen_px.size * np.log(used_px),
    )


def solve(sheets: list[Sheet], tag_cm: float, size_wh: tuple[int, int], hints: Hints) -> Solution | None:
    """The best fit to all the tags, or None if no camera above the table explains them. One sheet is a survey."""
    best: Solution | None = None
    for focal_px in (hints.focal_for(size_wh), 0.45 * max(size_wh), 1.5 * max(size_wh)):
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
