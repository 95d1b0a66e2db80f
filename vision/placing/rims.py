"""Measures a round base's rim in the picture itself. The network knows that bases are round, so it cannot say how round."""

from __future__ import annotations

import math

import cv2
import numpy as np
from scipy.linalg import block_diag

from calibration.camera import Camera
from calibration.shapes import Rim
from vision.capture.pictures import Picture
from vision.outlines import AXIS_ENDS

_TURNS = np.arange(72) * math.tau / 72
_STEPS = np.linspace(-0.25, 0.25, 51)  # along each ray, in radii
_THICK_CM, _BEVEL_CM, _FAR_SIDE_SIGMA_CM = 0.3, 0.1, 0.08  # the far side shows a base's top edge, and the near side its foot
_TERMS = np.c_[np.cos(_TURNS), np.sin(_TURNS), np.ones(len(_TURNS)), np.cos(2 * _TURNS) / 2, np.sin(2 * _TURNS) / 2]
_PRIOR = np.array([0.08, 0.08, 0.06, 0.2, 0.2, 1])  # of the centre, the size and the squash in radii, and of the far side
_SHIFTS = np.mgrid[-0.08:0.081:0.027, -0.08:0.081:0.027, -0.09:0.091:0.015, -0.15:0.151:0.05].reshape(4, -1).T
_FLAT_SIGMA, _SLANT_SIGMA = 0.01, 0.035  # of a squash, as found on held-out renders: from above, and for each unit of lean
_SIZE_WEIGHT = 0.8  # of the rim's size beside the network's, which has only seen renders
_LEAST_CONTRAST, _LEAST_PX = 6.0, 18


def measured_rim(picture: Picture, camera: Camera, centre_cm: np.ndarray, radius_cm: float, size_sigma: float) -> Rim | None:
    """Near where the network puts it. None if too little of its foot stands out."""
    ways, lean = _TERMS[:, :2], camera.viewpoint.lean(centre_cm)
    beyond = np.maximum(_THICK_CM * ways @ lean - _BEVEL_CM, 0) / radius_cm
    near = beyond == 0
    rays_px = camera.px_from_table_cm(centre_cm + ways[:, None] * radius_cm * (1 + beyond[:, None] + _STEPS)[..., None])
    if (radius_px := np.linalg.norm(rays_px[:, -1] - rays_px[:, 0], axis=1).mean() * 2) < _LEAST_PX / 2:
        return None
    profiles = cv2.remap(picture.rgb, rays_px.astype(np.float32), None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)  # type: ignore[call-overload]
    pixel = max(1 / radius_px / (_STEPS[1] - _STEPS[0]), 1.2)  # in steps
    slopes = np.gradient(cv2.GaussianBlur(profiles.astype(np.float32), (0, 0), 0.6 * pixel, sigmaY=0.5), axis=1) * pixel
    # A rim is mostly darker than the ground, and its shadow hugs it.
    contrast = np.linalg.norm(slopes, axis=2) * np.where(slopes.sum(2) > 0, 1, 0.6)
    strength = contrast / (contrast + 3 * _LEAST_CONTRAST)

    def columns(offsets: np.ndarray) -> np.ndarray:
        return np.clip(np.round((offsets - _STEPS[0]) / (_STEPS[1] - _STEPS[0])).astype(int), 1, len(_STEPS) - 2)

    along = 2 * math.atan2(lean[1], lean[0])  # a wrong tilt squashes it along the lean
    tries = np.c_[_SHIFTS[:, :3], _SHIFTS[:, 3:] * (math.cos(along), math.sin(along))]
    scores = strength[np.arange(len(_TURNS)), columns(tries @ _TERMS.T)] @ np.where(near, 1, 0.3)
    values = np.r_[tries[(scores - ((tries / _PRIOR[:5]) ** 2).sum(1) / 4).argmax()], 0]
    terms, noise = np.c_[_TERMS, ~near * _FAR_SIDE_SIGMA_CM / radius_cm], max(0.4 / radius_px, 0.008)
    for window in (4 * noise, 3 * noise, 2 * noise):
        pull = contrast**2 * np.exp(-0.5 * ((_STEPS - (terms @ values)[:, None]) / window) ** 2)
        best = np.clip(pull.argmax(1), 1, len(_STEPS) - 2)
        before, peak, after = (contrast[np.arange(len(_TURNS)), best + step] for step in (-1, 0, 1))
        crest = np.clip((after - before) / np.maximum(2 * (2 * peak - before - after), 1e-6), -2, 2)
        edges = _STEPS[best] + crest * (_STEPS[1] - _STEPS[0])
        trust = (
            (peak > _LEAST_CONTRAST)
            * strength[np.arange(len(_TURNS)), best]
            / (1 + ((edges - terms @ values) / noise / 1.5) ** 2)
        )
        information = terms.T @ (terms * trust[:, None]) / noise**2 / 3  # neighbouring rays share their errors
        values = np.linalg.solve(information + np.diag(_PRIOR**-2), terms.T @ (trust * edges) / noise**2 / 3)
    if (trust[near] > 0.2).mean() < 0.4:
        return None
    covariance = (
        np.linalg.inv(information + np.diag(_PRIOR**-2))[3:5, 3:5]
        + np.eye(2) * (_FLAT_SIGMA + _SLANT_SIGMA * math.hypot(*lean)) ** 2
    )
    squash = np.eye(2) * (1 + _SIZE_WEIGHT * values[2]) + np.array([(values[3], values[4]), (values[4], -values[3])]) / 2
    ends_cm = centre_cm + (values[:2] + AXIS_ENDS @ squash) * radius_cm
    return Rim(camera.px_from_table_cm(ends_cm), block_diag(size_sigma**2, covariance), is_round=True)
