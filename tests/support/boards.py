"""A flat table with strips, photographed through a known lens by sums that share nothing with the calibration."""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import cache

import cv2
import numpy as np

SIZE_WH, PX_PER_CM, FOCAL_PX, RADIAL = (1920, 1080), 16, 1500.0, -0.06
Place = tuple[float, float, float]  # x and y of a centre in centimetres, and a turn in degrees
STRIPS: dict[str, Place] = {
    "A": (12.5, 4.5, 0),
    "B": (107.5, 4.5, 0),
    "C": (110, 64, 80),
    "D": (10, 63, -100),
    "E": (58, 72, 175),
    "F": (62, 9, 4),
}
_TILT = math.radians(25)
_AXES = np.array([(1, 0, 0), (0, -math.cos(_TILT), -math.sin(_TILT)), (0, math.sin(_TILT), -math.cos(_TILT))])
_EYE = np.array([60, 36 - 120 * math.tan(_TILT), 120])
_MIDDLE = (np.array(SIZE_WH) - 1) / 2
SPOTS_CM = np.dstack(np.meshgrid(np.linspace(5, 115, 7), np.linspace(5, 75, 5))).reshape(-1, 2)


def pixels_of(points_cm: np.ndarray, z_cm: float = 0) -> np.ndarray:
    rays = (np.c_[points_cm, np.full(len(points_cm), z_cm)] - _EYE) @ _AXES.T
    ideal = rays[:, :2] / rays[:, 2:]
    return ideal * (1 + RADIAL * (ideal**2).sum(1, keepdims=True)) * FOCAL_PX + _MIDDLE


@cache
def _table_px_of_each_pixel() -> np.ndarray:
    seen = ((np.dstack(np.meshgrid(*map(np.arange, SIZE_WH))) - _MIDDLE) / FOCAL_PX).astype(np.float32)
    ideal = seen
    for _ in range(6):
        ideal = seen / (1 + RADIAL * (ideal[..., :1] ** 2 + ideal[..., 1:] ** 2))
    rays = ideal @ _AXES[:2] + _AXES[2]
    return ((_EYE[:2] - rays[..., :2] * _EYE[2] / rays[..., 2:]) * PX_PER_CM).astype(np.float32)


def _tag(tag_id: int, side_px: int) -> np.ndarray:
    dictionary = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_APRILTAG_36h11)
    return cv2.aruco.generateImageMarker(dictionary, tag_id, side_px)[::-1, ::-1]  # OpenCV draws them upside down


def _lay(mat: np.ndarray, sheet: np.ndarray, place: Place) -> None:
    """`sheet` has 32 pixels to the centimetre."""
    cos, sin = math.cos(math.radians(place[2])), math.sin(math.radians(place[2]))
    linear = np.array([(cos, sin), (sin, -cos)]) * PX_PER_CM / 32
    shift = np.array(place[:2]) * PX_PER_CM - linear @ (np.array(sheet.shape[::-1]) - 1) / 2
    soft = cv2.GaussianBlur(np.clip(sheet, 30, 225), (0, 0), 0.8)
    cv2.warpAffine(soft, np.c_[linear, shift], mat.shape[::-1], mat, borderMode=cv2.BORDER_TRANSPARENT)


def photograph(strips: Mapping[str, Place] = STRIPS, loose: Mapping[int, Place] | None = None, seed: int = 0) -> np.ndarray:
    """A grey picture. A strip's key starts with its letter, and `loose` tags are 6 cm across."""
    rng = np.random.default_rng(seed)
    mat = cv2.resize(
        rng.integers(80, 140, (100, 150), np.uint8), (120 * PX_PER_CM, 80 * PX_PER_CM), interpolation=cv2.INTER_CUBIC
    )
    for name, place in strips.items():
        sheet = np.full((288, 800), 255, np.uint8)
        for half in (0, 1):
            sheet[32:256, 32 + 512 * half : 256 + 512 * half] = _tag(2 * "ABCDEF".index(name[0]) + half, 224)
        _lay(mat, sheet, place)
    for tag_id, place in (loose or {}).items():
        _lay(mat, np.pad(_tag(tag_id, 192), 28, constant_values=255), place)
    return cv2.remap(mat, _table_px_of_each_pixel(), None, cv2.INTER_LINEAR, borderValue=(60,))  # type: ignore[call-overload]


def span_errors_cm(points_cm: list[list[float]]) -> np.ndarray:
    """Of all spans up to 45 cm between the found places of `SPOTS_CM`."""
    true, found = (np.linalg.norm(points[:, None] - points, axis=2) for points in (SPOTS_CM, np.array(points_cm)))
    return np.abs(found - true)[(true > 0) & (true <= 45)]
