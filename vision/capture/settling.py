"""Tells a table that has come to rest from one that is being moved, on small copies of the frames."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from vision.capture.pictures import Picture

QUIET_S = 0.5
RECHECK_S = (2.0, 4.0)  # a table that stays still is measured again at these ages
PATIENCE_S = 8.0  # how long a blurred picture is given to sharpen
_THUMB_PX = 640
_LEAST_STEP, _MOST_STEP = 14, 32  # in grey levels; the noise sets the threshold between these
Phase = Literal["moving", "settled", "again", "still"]


@dataclass(frozen=True)
class _Glance:
    time_s: float
    thumb: np.ndarray
    sharpness: float

    @classmethod
    def at(cls, picture: Picture, time_s: float) -> _Glance:
        step = max(max(picture.size_wh) // (2 * _THUMB_PX), 1)
        half = cv2.resize(picture.rgb, None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_NEAREST)
        green = half[..., 1].copy()
        # Fine detail as a share of coarse detail, which the light does not change.
        soft = cv2.blur(green, (2, 2))
        fine, coarse = (cv2.norm(soft[:, gap:], soft[:, :-gap], cv2.NORM_L2) for gap in (1, 6))
        return cls(
            time_s, cv2.blur(cv2.resize(half, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), (2, 2)), fine / (coarse + 1)
        )

    def differs(self, other: _Glance) -> bool:
        """Automatic exposure, and a lamp that flickers in rolling bands, brighten each row of the frame alike."""
        if self.thumb.shape != other.thumb.shape or abs(self.sharpness - other.sharpness) > 0.07 * other.sharpness:
            return True
        now, then = (np.add(glance.thumb, 4, dtype=np.float32) for glance in (self, other))
        step = np.abs(now - then * np.median(now[:, ::8] / then[:, ::8], axis=1, keepdims=True))
        return int(np.count_nonzero(step > min(_LEAST_STEP + 6 * np.median(step[::4, ::8]), _MOST_STEP))) > 10


class Settler:
    def __init__(self) -> None:
        self._quiet_since: _Glance | None = None
        self._judged: _Glance | None = None
        self._rechecks: list[float] = []

    def watch(self, picture: Picture, time_s: float) -> Phase:
        """`settled` once for each new arrangement, `again` when it is worth a second measurement, and otherwise `still`."""
        glance = _Glance.at(picture, time_s)
        if self._quiet_since is None or glance.differs(self._quiet_since):
            self._quiet_since = glance
        if (quiet_s := time_s - self._quiet_since.time_s) < QUIET_S - 1e-6:
            return "moving"
        judged = self._judged
        if judged is None or (judged.time_s < self._quiet_since.time_s and glance.differs(judged)):
            if judged and glance.sharpness < 0.85 * judged.sharpness and quiet_s < PATIENCE_S:
                return "moving"
            self._judged, self._rechecks = glance, [time_s + wait_s for wait_s in RECHECK_S]
            return "settled"
        if self._rechecks and time_s >= self._rechecks[0]:
            self._rechecks.pop(0)
            return "again"
        self._judged = _Glance(time_s, judged.thumb, judged.sharpness)
        return "still"
