"""Calibration with no printer: the table's four corners in the picture, and its size."""

from __future__ import annotations

import cv2
import numpy as np

from calibration.calibrate import UNEVEN_SIGMA, Calibration
from calibration.camera import Camera, doubts_from, project, unproject
from calibration.edges import bowed_edge
from calibration.errors import CalibrationError
from calibration.fitting import fit
from calibration.lens import Hints, ideal_camera, lens_residuals
from calibration.solve import as_complex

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
    start = ideal_camera(corners_cm, corners_px, size_wh, hints.focal_for(size_wh)).values

    edges = (bowed_edge(grey, corner, after) for corner, after in zip(corners_px, np.roll(corners_px, -1, 0), strict=True))
    edges_px = np.array([edge for edge in edges if edge is not None]).reshape(-1, 3, 2)

    def residuals(values: np.ndarray) -> np.ndarray:
        stretched = corners_cm * (1 + values[:, None, -2:] * SIZE_SIGMA_CM / table_cm)
        misses = (project(values, size_wh, np.pad(stretched, ((0, 0), (0, 0), (0, 1)))) - corners_px) / (TAP_SIGMA * max(size_wh))
        on_edges = as_complex(unproject(values, size_wh, edges_px.reshape(-1, 2)))
        first, middle, last = (on_edges[:, along::3] for along in range(3))
        bows_cm = ((middle - first) / (last - first)).imag * abs(last - first)
        return np.c_[
            misses.reshape(len(values), -1), bows_cm / BOW_SIGMA_CM, lens_residuals(values, size_wh, hints), values[:, -2:]
        ]

    found = fit(residuals, np.r_[start, 0, 0])
    if found.cost > 15:
        raise CalibrationError(
            f"The corners do not make a table of {table_cm[0]:g} by {table_cm[1]:g} cm: check its size, and that "
            "the first two corners lie along its width."
        )
    advice = ("Calibrated from the table's corners, so error bars are wide: printed strips narrow them.",)
    return Calibration(
        Camera(size_wh, found.values[:-2], doubts_from(found.covariance)).with_scale_doubt(UNEVEN_SIGMA), {}, "both", advice
    )
