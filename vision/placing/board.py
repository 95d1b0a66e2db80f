"""Carries a calibration to a new picture of the same table, by the texture of the mat."""

from __future__ import annotations

import cv2
import numpy as np
from scipy.optimize import least_squares

from calibration.camera import CENTRE, LOG_FOCAL, Camera
from calibration.errors import CalibrationError
from vision.capture.pictures import Picture
from vision.view import View

STILL_CM = 0.03  # a smaller shift than this is noise, and the camera is kept as it was
_LEAST_MATCHES, _LEAST_SPREAD = 40, 0.3  # the spread is the share of the table that the matches enclose
_FREE = [0, 1, 2, 3, 4, 5, LOG_FOCAL]


def _texture(rgb: np.ndarray) -> np.ndarray:
    """Local contrast, which a change of light leaves alone."""
    grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY).astype(np.float32)
    mean = cv2.blur(grey, (25, 25))
    return cv2.convertScaleAbs((grey - mean) / (mean + 20), alpha=300, beta=128)


def _fitted(guess: Camera, points_cm: np.ndarray, points_px: np.ndarray) -> Camera:
    """The pose and zoom that put table points at these pixels. The lens stays as it was."""

    def camera(change: np.ndarray) -> Camera:
        values = guess.values.copy()
        values[_FREE] += change
        return Camera(guess.size_wh, values, guess.doubts)

    def residuals(change: np.ndarray) -> np.ndarray:
        # From overhead a zoom and a lower camera look alike; a mild prior keeps the focal length.
        return np.r_[(camera(change).px_from_table_cm(points_cm) - points_px).ravel(), change[-1] / 0.05]

    return camera(least_squares(residuals, np.zeros(len(_FREE)), loss="soft_l1", f_scale=0.5, x_scale="jac", ftol=1e-4).x)


class Registration:
    """Holds a calibrated view's texture. Registering every picture to the one view means that errors never add up."""

    def __init__(self, anchor: View) -> None:
        self.anchor, self._texture = anchor, _texture(anchor.coarse.rgb)
        spots = cv2.goodFeaturesToTrack(self._texture, 500, 0.005, min(self._texture.shape) / 32, blockSize=9)
        spots = np.zeros((0, 2), np.float32) if spots is None else spots.reshape(-1, 2)
        self._spots = spots[anchor.camera.sees(anchor.coarse.table_cm_from_px(spots))]

    def _matches(self, view: View) -> tuple[np.ndarray, np.ndarray] | None:
        """Table points, and where the view's camera takes them to be. None unless they pin the whole table down."""
        if len(self._spots) < _LEAST_MATCHES:
            return None
        moved, found, _ = cv2.calcOpticalFlowPyrLK(
            self._texture,
            texture := _texture(view.coarse.rgb),
            self._spots,
            None,  # type: ignore[call-overload]
            winSize=(17, 17),
            maxLevel=3,
        )
        alike = [
            bool(ok)
            and cv2.matchTemplate(
                cv2.getRectSubPix(self._texture, (15, 15), tuple(before)),
                cv2.getRectSubPix(texture, (15, 15), tuple(after)),
                cv2.TM_CCOEFF_NORMED,
            )[0, 0]
            > 0.55
            for before, after, ok in zip(self._spots.tolist(), moved.reshape(-1, 2).tolist(), found.ravel(), strict=True)
        ]
        before, after = self._spots[alike], moved.reshape(-1, 2)[alike]
        if len(before) < _LEAST_MATCHES:
            return None
        agree = cv2.findHomography(before, after, cv2.RANSAC, 0.9)[1].ravel() > 0
        if agree.sum() < _LEAST_MATCHES:
            return None
        if cv2.contourArea(cv2.convexHull(before[agree])) < _LEAST_SPREAD * cv2.contourArea(cv2.convexHull(self._spots)):
            return None
        return self.anchor.coarse.table_cm_from_px(before[agree]), view.coarse.table_cm_from_px(after[agree])

    def _from_afar(self, picture: Picture, like: Camera) -> Camera | None:
        """A rough camera for a picture taken from anywhere."""
        sift, zoom = cv2.SIFT.create(6000, contrastThreshold=0.02), min(1600 / max(picture.size_wh), 1)
        plan = self.anchor.coarse
        flipped = cv2.cvtColor(plan.rgb[::-1], cv2.COLOR_RGB2GRAY)  # a plan is a mirror image
        small = cv2.resize(picture.grey, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
        (old, old_codes), (new, new_codes) = (sift.detectAndCompute(grey, None) for grey in (flipped, small))
        if min(len(old), len(new)) < 20:
            return None
        pairs = [a for a, b in cv2.BFMatcher().knnMatch(old_codes, new_codes, 2) if a.distance < 0.85 * b.distance]
        if len(pairs) < 12:
            return None
        points_cm = plan.table_cm_from_px(np.array([old[p.queryIdx].pt for p in pairs]) * (1, -1) + (0, len(flipped) - 1))
        points_px = (np.array([new[p.trainIdx].pt for p in pairs]) + 0.5) / zoom - 0.5
        values = like.values.copy()
        if like.size_wh != picture.size_wh:  # the same lens, turned or at another resolution
            values[LOG_FOCAL] += np.log(np.hypot(*picture.size_wh) / np.hypot(*like.size_wh))
            values[CENTRE] = (np.array(picture.size_wh) - 1) / 2
        lens = Camera(picture.size_wh, values, like.doubts)
        rays = lens.rays_from_px(points_px) @ lens.axes.T
        flat = rays[:, :2] / rays[:, 2:]
        inliers = cv2.findHomography(points_cm, flat, cv2.USAC_MAGSAC, 0.003, maxIters=20000)[1]
        if inliers is None or (agree := inliers.ravel() > 0).sum() < 12:
            return None
        _, turn, shift = cv2.solvePnP(np.c_[points_cm[agree], np.zeros(agree.sum())], flat[agree], np.eye(3), np.zeros(4))
        axes = cv2.Rodrigues(turn)[0]
        values[:6] = Camera.posed(picture.size_wh, axes, -axes.T @ shift.ravel(), 1).values[:6]
        return (
            _fitted(Camera(picture.size_wh, values, like.doubts), points_cm[agree], points_px[agree]) if values[5] > 0 else None
        )

    def _settled(self, picture: Picture, camera: Camera) -> View | None:
        for _ in range(4):
            view = View(picture, camera, self.anchor.low_cm, self.anchor.high_cm)
            if (matches := self._matches(view)) is None:
                return None
            true_cm, seen_cm = matches
            # The smooth part of the mismatch; the rest is the noise of single matches.
            terms = np.c_[np.ones(len(true_cm)), true_cm, true_cm**2, true_cm.prod(1)]
            drift = terms @ np.linalg.lstsq(terms, seen_cm - true_cm)[0]
            if (worst := np.percentile(np.linalg.norm(drift, axis=1), 95)) < STILL_CM:
                return view
            camera = _fitted(camera, true_cm, camera.px_from_table_cm(seen_cm))
        return view if worst < 4 * STILL_CM else None

    def register(self, picture: Picture, last: Camera | None = None) -> View:
        """`last` is where the camera was most recently. Raises `CalibrationError` rather than guess."""
        last = last or self.anchor.camera
        view = self._settled(picture, last) if last.size_wh == picture.size_wh else None
        if view is None and (rough := self._from_afar(picture, last)):
            view = self._settled(picture, rough)
        if view is None:
            raise CalibrationError(
                "This picture cannot be matched to the calibrated one: put the camera back, clear the view, "
                "or lay the strips down again."
            )
        return view
