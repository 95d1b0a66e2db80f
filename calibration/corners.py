"""Calibration with no printer: the table's four corners in the picture, and its size."""

from __future__ import annotations

import cv2
import numpy as np
from scipy.optimize import least_squares

from calibration.calibrate import Calibration
from calibration.camera import Camera
from calibration.edges import bowed_edge
from calibration.errors import CalibrationError
from calibration.solve import Hints, as_complex, doubts_from, lens_residuals

TAP_SIGMA = 0.001  # of the picture's longer side
SIZE_SIGMA_CM = 0.3
BOW_SIGMA_CM = 0.15  # how far from straight a mat's edge may really lie


def from_corners(corners_px: np.ndarray, table_cm: tuple[float, float], grey: np.ndarray, hints: Hints) -> Calibration:
    """The corners run near left, near right, far right, far left.

    Four points say nothing of the lens. Edges that can be seen between them do, and the doubts show the difference.
    """
    size_wh = (grey.shape[1], grey.shape[0])
    outline = corners_px.astype(np.float32)
    if not cv2.isContourConvex(outline) or cv2.contourArea(outline, oriented=True) > -0.02 * size_wh[0] * size_wh[1]:
        raise CalibrationError("The corners do not go round a table: give them as near left, near right, far right, far left.")
    corners_cm = np.array([(0, 0), (1, 0), (1, 1), (0, 1.0)]) * table_cm
    focal_px = hints.focal_px or 0.75 * max(size_wh)
    inner = np.array([[focal_px, 0, size_wh[0] / 2], [0, focal_px, size_wh[1] / 2], [0, 0, 1]])
    _, turn, shift = cv2.solvePnP(np.c_[corners_cm, np.zeros(4)], corners_px.astype(float), inner, np.zeros(4))
    axes = cv2.Rodrigues(turn)[0]
    start = Camera.posed(size_wh, axes, -axes.T @ shift.ravel(), focal_px).values

    edges = (bowed_edge(grey, corner, after) for corner, after in zip(corners_px, np.roll(corners_px, -1, 0), strict=True))
    edges_px = np.array([edge for edge in edges if edge is not None]).reshape(-1, 3, 2)

    def residuals(values: np.ndarray) -> np.ndarray:
        stretched = corners_cm * (1 + values[-2:] * SIZE_SIGMA_CM / table_cm)
        camera = Camera(size_wh, values[:-2])
        first, middle, last = as_complex(camera.table_cm_from_px(edges_px)).T
        bows_cm = np.nan_to_num(((middle - first) / (last - first)).imag * abs(last - first))
        misses = (camera.px_from_table_cm(stretched) - corners_px) / (TAP_SIGMA * max(size_wh))
        return np.r_[misses.ravel(), bows_cm / BOW_SIGMA_CM, lens_residuals(values, size_wh, hints), values[-2:]]

    fit = least_squares(residuals, np.r_[start, 0, 0], x_scale="jac")
    if fit.cost > 15:
        raise CalibrationError(
            f"The corners do not make a table of {table_cm[0]:g} by {table_cm[1]:g} cm: check its size, and that "
            "the first two corners lie along its width."
        )
    advice = ("Calibrated from the table's corners, so error bars are wide: printed strips narrow them.",)
    return Calibration(Camera(size_wh, fit.x[:-2], doubts_from(fit.jac)), {}, "both", advice)
