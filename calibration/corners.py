"""Calibration with no printer: the table's four corners in the picture, and its size."""

from __future__ import annotations

import cv2
import numpy as np
from scipy.optimize import least_squares

from calibration.calibrate import Calibration
from calibration.camera import Camera
from calibration.errors import CalibrationError
from calibration.solve import Hints, doubts_from, lens_residuals

TAP_SIGMA = 0.001  # of the picture's longer side
SIZE_SIGMA_CM = 0.3


def from_corners(corners_px: np.ndarray, table_cm: tuple[float, float], size_wh: tuple[int, int], hints: Hints) -> Calibration:
    """The corners run near left, near right, far right, far left. Four points say nothing of the lens, and the doubts show it."""
    outline = corners_px.astype(np.float32)
    if not cv2.isContourConvex(outline) or cv2.contourArea(outline, oriented=True) > -0.02 * size_wh[0] * size_wh[1]:
        raise CalibrationError("The corners do not go round a table: give them as near left, near right, far right, far left.")
    corners_cm = np.array([(0, 0), (1, 0), (1, 1), (0, 1.0)]) * table_cm
    focal_px = hints.focal_px or 0.75 * max(size_wh)
    inner = np.array([[focal_px, 0, size_wh[0] / 2], [0, focal_px, size_wh[1] / 2], [0, 0, 1]])
    _, turn, shift = cv2.solvePnP(np.c_[corners_cm, np.zeros(4)], corners_px.astype(float), inner, np.zeros(4))
    axes = cv2.Rodrigues(turn)[0]
    start = Camera.posed(size_wh, axes, -axes.T @ shift.ravel(), focal_px).values

    def residuals(values: np.ndarray) -> np.ndarray:
        stretched = corners_cm * (1 + values[-2:] * SIZE_SIGMA_CM / table_cm)
        misses = (Camera(size_wh, values[:-2]).px_from_table_cm(stretched) - corners_px) / (TAP_SIGMA * max(size_wh))
        return np.r_[misses.ravel(), lens_residuals(values, size_wh, hints), values[-2:]]

    fit = least_squares(residuals, np.r_[start, 0, 0], x_scale="jac")
    if fit.cost > 12:
        raise CalibrationError(
            f"The corners do not make a table of {table_cm[0]:g} by {table_cm[1]:g} cm: check its size, and that "
            "the first two corners lie along its width."
        )
    advice = ("Calibrated from the table's corners, so error bars are wide: printed strips narrow them.",)
    return Calibration(Camera(size_wh, fit.x[:-2], doubts_from(fit.jac)), {}, "both", advice)
