"""Where two straightened pictures of one table differ, other than by the light."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from vision.view import Plan

_LOG = (np.log(np.arange(256) + 25.0) * 100 - 320).astype(np.uint8)
_LEAST_STEP = 9.0  # in per cent of brightness


class Change:
    def __init__(self, before: Plan, after: Plan) -> None:
        self._plan = after
        old, new = (cv2.LUT(cv2.GaussianBlur(plan.rgb, (0, 0), 0.9), _LOG) for plan in (before, after))
        step = cv2.addWeighted(new, 1, old, -1, 128)
        # The light changes smoothly, so its share is the median over a patch far wider than an arm.
        light = cv2.medianBlur(np.ascontiguousarray(step[::10, ::10]), 21)
        rest = cv2.absdiff(step, cv2.resize(light, step.shape[1::-1]))
        size = np.maximum(np.maximum(rest[..., 0], rest[..., 1]), rest[..., 2])
        self.mask = (size > max(_LEAST_STEP, 4.5 * float(np.median(size[::4, ::4])))).astype(np.uint8)

    def share(self, points_cm: np.ndarray) -> float:
        """The share of these points at which something changed."""
        u, v = np.round(self._plan.px_from_table_cm(points_cm)).astype(int).reshape(-1, 2).T
        return float(self.mask[np.clip(v, 0, self.mask.shape[0] - 1), np.clip(u, 0, self.mask.shape[1] - 1)].mean())

    def reaches_in(self, tags_cm: Iterable[tuple[float, float]]) -> bool:
        """Whether something as big as a hand has come in from the edge. A strip that was lifted from its tags' places has not."""
        zoom = 1 / self._plan.px_per_cm
        cells = (cv2.resize(self.mask * 255, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA) > 150).astype(np.uint8)
        solid = cv2.morphologyEx(cells, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
        count, labels, stats, _ = cv2.connectedComponentsWithStats(solid)
        for x, y in np.round(np.array(list(tags_cm)).reshape(-1, 2) - self._plan.origin_cm).astype(int).tolist():
            cv2.circle(solid, (x, y), 8, 0, -1)
        (rows, columns), areas = solid.shape, np.bincount(labels[solid > 0], minlength=count)
        return any(
            area > 80
            and ((min(left, columns - left - width) <= 3 and width > 16) or (min(top, rows - top - height) <= 3 and height > 16))
            for (left, top, width, height, _), area in zip(stats[1:], areas[1:], strict=True)
        )

    def boxes(self, margin_cm: float, also_cm: Sequence[np.ndarray] = ()) -> list[tuple[np.ndarray, np.ndarray]]:
        """The corners of separate boxes that hold, with a margin, every change bigger than a speck and some more points."""
        cell_px = 6
        cells = cv2.resize(self.mask * 255, None, fx=1 / cell_px, fy=1 / cell_px, interpolation=cv2.INTER_AREA) > 90
        for point in also_cm:
            column, row = np.clip(self._plan.px_from_table_cm(point) // cell_px, 0, np.array(cells.shape[::-1]) - 1).astype(int)
            cells[row, column] = True
        reach = 2 * round(margin_cm * self._plan.px_per_cm / cell_px) + 1
        covered, count = cv2.dilate(cells.astype(np.uint8), np.ones((reach, reach), np.uint8)), -1
        while len(found := cv2.connectedComponentsWithStats(covered)[2][1:]) != count:
            count = len(found)
            for left, top, width, height, _ in found:
                covered[top : top + height, left : left + width] = 1
        corners = [np.array([(left, top), (left + width, top + height)]) * cell_px for left, top, width, height, _ in found]
        return [tuple(self._plan.table_cm_from_px(box - 0.5)) for box in corners]
