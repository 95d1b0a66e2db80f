"""What is known of a camera before any picture is solved."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.camera import CENTRE, DISTORTION, EYE, LOG_FOCAL, Camera

USUAL_FOCAL = 0.75  # of the picture's longer side
_DISTORTION_SIGMAS = np.array([0.15, 0.07, 0.02, 0.0008, 0.0008])
_CORRECTED_SIGMAS = np.array([0.015, 0.01, 0.004, 0.0008, 0.0008])  # a camera that writes EXIF straightens its own pictures


@dataclass(frozen=True)
class Hints:
    """From overhead, the picture alone hardly tells the camera's height."""

    focal_px: float | None = None
    height_cm: float | None = None

    def focal_for(self, size_wh: tuple[int, int]) -> float:
        return self.focal_px or USUAL_FOCAL * max(size_wh)


def lens_residuals(values: np.ndarray, size_wh: tuple[int, int], hints: Hints) -> np.ndarray:
    """How unlike an ordinary camera each of (B, 14) sets of values is, in sigmas."""
    return np.c_[
        (values[:, CENTRE] - (np.array(size_wh) - 1) / 2) / (0.012 * max(size_wh)),
        values[:, DISTORTION] / (_CORRECTED_SIGMAS if hints.focal_px else _DISTORTION_SIGMAS),
        (values[:, LOG_FOCAL] - np.log(hints.focal_for(size_wh))) / (0.04 if hints.focal_px else 0.35),
        np.log(np.abs(values[:, EYE][:, 2]) / (hints.height_cm or 1)) / 0.015 * bool(hints.height_cm),
    ]


def ideal_camera(points_cm: np.ndarray, points_px: np.ndarray, size_wh: tuple[int, int], focal_px: float) -> Camera:
    """The camera with a plain lens that best puts (N, 2) points of the table at these pixels."""
    inner = np.array([[focal_px, 0, size_wh[0] / 2], [0, focal_px, size_wh[1] / 2], [0, 0, 1]])
    _, turn, shift = cv2.solvePnP(np.c_[points_cm, np.zeros(len(points_cm))], points_px.astype(float), inner, np.zeros(4))
    axes = cv2.Rodrigues(turn)[0]
    return Camera.posed(size_wh, axes, -axes.T @ shift.ravel(), focal_px)
