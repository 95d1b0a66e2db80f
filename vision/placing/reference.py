"""A placed picture, kept as the texture of the board, against which a new view is matched patch by patch."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from vision.placing.features import Features
from vision.view import Plan, View

_SPOTS, _PATCH_PX = 700, 17
_LEAST_LIKENESS = 0.55


def _patches(texture: np.ndarray, centres_px: np.ndarray) -> np.ndarray:
    offsets = (np.indices((_PATCH_PX, _PATCH_PX)).reshape(2, -1)[::-1] - _PATCH_PX // 2).astype(np.float32)
    columns, rows = (centres_px[:, axis, None].astype(np.float32) + offsets[axis] for axis in (0, 1))
    patches = cv2.remap(texture, columns, rows, cv2.INTER_LINEAR).astype(np.float32)
    return (patches - patches.mean(1, keepdims=True)).reshape(-1, _PATCH_PX, _PATCH_PX)


def _likeness(was: np.ndarray, now: np.ndarray) -> np.ndarray:
    return (was * now).sum((1, 2)) / np.sqrt((was**2).sum((1, 2)) * (now**2).sum((1, 2)) + 1e-6)


def _crispness(patches: np.ndarray) -> np.ndarray:
    """For each patch and four directions, fine detail as a share of coarse detail."""

    def power(down: int, across: int) -> np.ndarray:
        shifted = np.roll(patches, (down, across), (1, 2))
        return ((patches - shifted)[:, 4:-4, 4:-4] ** 2).sum((1, 2)) + 1

    return np.array([power(*step) / power(*np.multiply(step, 4)) for step in ((0, 1), (1, 0), (1, 1), (1, -1))]).T


@dataclass(frozen=True)
class Matches:
    """Spots of the board, and where a view's camera takes them to be. `tried` holds every spot that was looked for."""

    true_cm: np.ndarray
    seen_cm: np.ndarray
    tried: int


class Reference:
    """It keeps no picture, so that a game can hold several."""

    def __init__(self, view: View) -> None:
        self.camera, self.table, self.covered = view.camera, view.table, view.covered
        self._plan, self._texture = view.coarse, view.texture

    @cached_property
    def features(self) -> Features:
        return Features.of_plan(self._plan, 5000)

    @cached_property
    def _strength(self) -> np.ndarray:
        return cv2.cornerMinEigenVal(self._texture, 9)

    def _spots(self, view: View) -> np.ndarray:
        """The best-marked spot in each cell of a grid over the ground that both show, so that models do not take them all."""
        low, high = np.maximum(self._plan.px_from_table_cm(np.array(view.box)).round().astype(int), 0)
        strength = self._strength[low[1] : high[1], low[0] : high[0]]
        cell = max(int(np.sqrt(strength.size / _SPOTS)), 8)
        rows, columns = np.array(strength.shape) // cell
        cells = (
            strength[: rows * cell, : columns * cell]
            .reshape(rows, cell, columns, cell)
            .swapaxes(1, 2)
            .reshape(rows, columns, cell**2)
        )
        best = np.stack(np.divmod(cells.argmax(2), cell)[::-1], -1) + np.indices((rows, columns))[::-1].transpose(1, 2, 0) * cell
        spots_cm = self._plan.table_cm_from_px(best.reshape(-1, 2) + low)
        around = spots_cm[:, None] + np.array([(2, 2), (2, -2), (-2, 2), (-2, -2)])
        return spots_cm[(self.covered.holds(around) & view.covered.holds(around)).all(1)]

    def matches(self, view: View) -> Matches:
        if len(spots_cm := self._spots(view)) < 8:
            return Matches(np.zeros((0, 2)), np.zeros((0, 2)), 0)
        plan = view.coarse
        old = Plan(self._texture, self._plan.origin_cm, plan.px_per_cm).like(plan).rgb
        new, spots_px = view.texture, plan.px_from_table_cm(spots_cm).astype(np.float32)
        moved, found, _ = cv2.calcOpticalFlowPyrLK(old, new, spots_px, None, winSize=(21, 21), maxLevel=2)  # type: ignore[call-overload]
        was, now = _patches(old, spots_px), _patches(new, np.nan_to_num(moved))
        good = (found.ravel() > 0) & (_likeness(was, now) > _LEAST_LIKENESS)
        return Matches(spots_cm[good], plan.table_cm_from_px(moved[good].astype(float)), len(spots_cm))

    def sharpness(self, view: View) -> float:
        """How crisp the view is in its most smeared direction, where 1 is as crisp as this. Far ground is left out of it."""
        spots_cm = self._spots(view)
        if len(spots_cm):
            spots_cm = spots_cm[view.camera.px_per_cm(spots_cm) > np.minimum(0.85 * self.camera.px_per_cm(spots_cm), 6)]
        if len(spots_cm) < 20:
            return 1.0
        was = _patches(self._texture, self._plan.px_from_table_cm(spots_cm))
        now = _patches(view.texture, view.coarse.px_from_table_cm(spots_cm))
        # On plain ground noise passes for detail, and where a strip or a model has gone there is nothing to compare.
        marked = np.argsort(-was.std((1, 2)) * (_likeness(was, now) > _LEAST_LIKENESS / 2))[: max(len(was) // 3, 12)]
        return float(np.median(_crispness(now[marked]) / _crispness(was[marked]), axis=0).min())
