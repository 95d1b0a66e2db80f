"""Finds roughly where a picture was taken from, by matching its features with those of a known plan."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.camera import Camera
from calibration.lens import Hints, ideal_camera
from vision.capture.pictures import Picture
from vision.view import Plan, usable

_LEAST_MATCHES, _RATIO = 12, 0.82
Pairs = tuple[np.ndarray, np.ndarray]  # table points, and their pixels


@dataclass(frozen=True)
class Features:
    points: np.ndarray
    codes: np.ndarray

    @classmethod
    def of(cls, grey: np.ndarray, most: int) -> Features:
        even = cv2.createCLAHE(2.5, (8, 8)).apply(grey)
        found, codes = cv2.SIFT.create(most, contrastThreshold=0.02).detectAndCompute(even, None)
        codes = np.zeros((0, 128), np.float32) if codes is None else np.sqrt(codes / (codes.sum(1, keepdims=True) + 1e-6))
        return cls(np.array([point.pt for point in found]).reshape(-1, 2), codes)

    @classmethod
    def of_plan(cls, plan: Plan, most: int) -> Features:
        """Its points are in table centimetres."""
        found = cls.of(cv2.cvtColor(plan.rgb[::-1], cv2.COLOR_RGB2GRAY), most)  # a plan is a mirror image
        return cls(plan.table_cm_from_px(found.points * (1, -1) + (0, len(plan.rgb) - 1)), found.codes)

    @classmethod
    def of_picture(cls, picture: Picture, tilt: float, side_px: int, most: int) -> Features:
        """Straightened as if the camera were upright and `tilt` from straight down. Its points are the picture's pixels."""
        zoom = min(1.3 * side_px / max(picture.size_wh), 1)
        grey = cv2.resize(picture.grey, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
        size_wh, cos, sin = (grey.shape[1], grey.shape[0]), math.cos(tilt), math.sin(tilt)
        focal_px = Hints(picture.focal_px).focal_for(picture.size_wh) * zoom
        guess = Camera.posed(size_wh, np.array([(1, 0, 0), (0, -cos, -sin), (0, sin, -cos)]), np.array([0, 0, 100.0]), focal_px)
        grid_px = np.dstack(np.meshgrid(np.linspace(0, size_wh[0] - 1, 9), np.linspace(0, size_wh[1] - 1, 17))).reshape(-1, 2)
        grid = np.nan_to_num(guess.table_cm_from_px(grid_px), nan=1e4) * (1, -1)
        near = -grid[:, 1] < 160
        low, extent = grid[near].min(0), np.ptp(grid[near], axis=0)
        scale = side_px * math.sqrt(0.7 / extent.prod())
        flat_from_px = cv2.findHomography(grid_px[near], (grid[near] - low) * scale)[0]
        found = cls.of(cv2.warpPerspective(grey, flat_from_px, tuple((extent * scale).astype(int)), borderValue=(115,)), most)
        if not len(found.points):
            return found
        return cls((cv2.perspectiveTransform(found.points[None], np.linalg.inv(flat_from_px))[0] + 0.5) / zoom - 0.5, found.codes)


def paired(known: Features, new: Features) -> Pairs:
    """The places of the features that have one clearly best match."""
    if min(len(known.points), len(new.points)) < _LEAST_MATCHES:
        return np.zeros((0, 2)), np.zeros((0, 2))
    best, clear = [], []
    for codes in np.array_split(new.codes, len(new.codes) // 1000 + 1):
        alike, rows = codes @ known.codes.T, np.arange(len(codes))
        best.append(alike.argmax(1))
        first, alike[rows, best[-1]] = alike[rows, best[-1]], 0
        clear.append(1 - first < _RATIO**2 * (1 - alike.max(1)))
    return known.points[np.concatenate(best)[np.concatenate(clear)]], new.points[np.concatenate(clear)]


def rough_cameras(pairs: Pairs, picture: Picture) -> Iterator[tuple[Camera, Pairs]]:
    """Each camera that many pairs agree on, with those pairs. A printed mat repeats, so there may be several."""
    (points_cm, points_px), most = pairs, 0
    for _ in range(3):
        if len(points_cm) < _LEAST_MATCHES:
            return
        upright_cm = points_cm * (1, -1)  # the search refuses a mirror image
        inliers = cv2.findHomography(upright_cm, points_px, cv2.USAC_MAGSAC, max(picture.size_wh) / 400, maxIters=20000)[1]
        if inliers is None or (agree := inliers.ravel() > 0).sum() < max(_LEAST_MATCHES, 0.4 * most):
            return
        most, focal_px = max(most, int(agree.sum())), Hints(picture.focal_px).focal_for(picture.size_wh)
        if np.linalg.svd(points_cm[agree] - points_cm[agree].mean(0), compute_uv=False)[1] > math.sqrt(most):
            camera = ideal_camera(points_cm[agree], points_px[agree], picture.size_wh, focal_px)
            if camera.eye_cm[2] > 5 and usable(camera, points_cm[agree]).mean() > 0.5:
                yield camera, (points_cm[agree], points_px[agree])
        points_cm, points_px = points_cm[~agree], points_px[~agree]
