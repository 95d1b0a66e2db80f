"""The table's surface seen from straight above, at the scale that the network was trained on."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from calibration.camera import Camera
from vision.capture.pictures import Picture

PX_PER_CM = 12.0
MARGIN_CM = 3.0  # a view reaches this far beyond the table
_GRID_PX = 8


@dataclass(frozen=True, eq=False)
class Plan:
    """Columns run along +x and rows along +y from `origin_cm`, so the picture is the table's mirror image."""

    rgb: np.ndarray
    origin_cm: np.ndarray
    px_per_cm: float

    def table_cm_from_px(self, points_px: np.ndarray) -> np.ndarray:
        return self.origin_cm + points_px / self.px_per_cm

    def px_from_table_cm(self, points_cm: np.ndarray) -> np.ndarray:
        return (points_cm - self.origin_cm) * self.px_per_cm

    def zoomed(self, zoom: float) -> Plan:
        rgb = cv2.resize(self.rgb, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
        return Plan(rgb, self.origin_cm + (1 / zoom - 1) / 2 / self.px_per_cm, self.px_per_cm * zoom)


def straighten(rgb: np.ndarray, camera: Camera, low_cm: np.ndarray, high_cm: np.ndarray, px_per_cm: float = PX_PER_CM) -> Plan:
    """Resamples the box between two corners. What the camera does not see is grey."""
    columns, rows = np.maximum(np.ceil((high_cm - low_cm) * px_per_cm / _GRID_PX).astype(int), 1)
    # The lens is smooth, so project a coarse grid, one cell wider all round, and let `resize` fill it in.
    grid = np.dstack(np.meshgrid(np.arange(-1, columns + 1), np.arange(-1, rows + 1))) * _GRID_PX + (_GRID_PX - 1) / 2
    source_px = np.clip(camera.px_from_table_cm(low_cm + grid / px_per_cm), -30_000, 30_000)
    shrink = max(int(camera.px_per_cm((low_cm + high_cm)[None] / 2)[0] / px_per_cm / 0.9), 1)
    if shrink > 1:
        rgb = cv2.resize(rgb, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
    coarse = ((source_px + 0.5) / shrink - 0.5).astype(np.float32)
    fine = cv2.resize(coarse, None, fx=_GRID_PX, fy=_GRID_PX)[_GRID_PX:-_GRID_PX, _GRID_PX:-_GRID_PX]
    return Plan(cv2.remap(rgb, fine, None, cv2.INTER_LINEAR, borderValue=(115, 115, 115)), low_cm, px_per_cm)


@dataclass(frozen=True, eq=False)
class View:
    """A picture with its camera, and the box of table that matters in it."""

    picture: Picture
    camera: Camera
    low_cm: np.ndarray
    high_cm: np.ndarray

    def grid_cm(self) -> np.ndarray:
        """Those of 81 points spread over the table that the camera sees."""
        grid = np.dstack(np.meshgrid(*np.linspace(self.low_cm + MARGIN_CM, self.high_cm - MARGIN_CM, 9).T)).reshape(-1, 2)
        return grid[self.camera.sees(grid)]

    @cached_property
    def plan(self) -> Plan:
        return straighten(self.picture.rgb, self.camera, self.low_cm, self.high_cm)

    @cached_property
    def coarse(self) -> Plan:
        """At half the scale, for comparing pictures."""
        return self.plan.zoomed(0.5)
