"""Finds tag36h11 tags: a search on a reduced picture, then exact corners from full-size crops."""

from __future__ import annotations

import threading
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from pupil_apriltags import Detector

# Bottom left, bottom right, top right and top left of an upright tag, with y up.
UNIT_CORNERS = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])
SMALLEST_TAG_PX = 24  # the black square's shorter side, below which reading becomes unreliable
_one_at_a_time = threading.Lock()  # two threads in one detector crash the process


@dataclass(frozen=True, eq=False)
class Tag:
    id: int
    corners_px: np.ndarray

    @property
    def area_px(self) -> float:
        return cv2.contourArea(self.corners_px.astype(np.float32))

    @property
    def side_px(self) -> float:
        return self.area_px**0.5

    @property
    def centre_px(self) -> np.ndarray:
        return self.corners_px.mean(0)


class _LastingDetector(Detector):
    def __del__(self) -> None:
        """The library's destructor touches freed memory; this one detector lives as long as the process."""


@cache
def _detector() -> Detector:
    detector = _LastingDetector(families="tag36h11", quad_decimate=1.0, nthreads=2)
    detector.tag_detector_ptr.contents.decode_sharpening = 0.25  # the constructor rounds it down to 0
    return detector


def _read(grey: np.ndarray) -> list[Tag]:
    if min(grey.shape) < 16:  # a sliver crashes the library
        return []
    with _one_at_a_time:
        found = _detector().detect(grey)
    return [Tag(int(tag.tag_id), tag.corners - 0.5) for tag in found if tag.hamming <= 1 or tag.decision_margin > 30]


def _refined(grey: np.ndarray, rough: Tag) -> Tag:
    margin = rough.side_px * 0.3
    left, top = np.maximum(rough.corners_px.min(0) - margin, 0).astype(int)
    right, bottom = (rough.corners_px.max(0) + margin).astype(int)
    again = [Tag(tag.id, tag.corners_px + np.array([left, top])) for tag in _read(grey[top:bottom, left:right])]
    same = (tag for tag in again if tag.id == rough.id and np.abs(tag.corners_px - rough.corners_px).max() < margin)
    return next(same, rough)


def find_tags(grey: np.ndarray, *, search_px: int = 2048) -> list[Tag]:
    """Every tag that can be read when the picture's longer side is at most `search_px`."""
    factor = -(-max(grey.shape) // search_px)
    if factor == 1 or min(grey.shape) < factor:
        return _read(grey)
    small = cv2.resize(grey, None, fx=1 / factor, fy=1 / factor, interpolation=cv2.INTER_AREA)
    return [_refined(grey, Tag(tag.id, (tag.corners_px + 0.5) * factor - 0.5)) for tag in _read(small)]


def tag_cells(tag_id: int) -> np.ndarray:
    """The 8 x 8 cells of an upright tag, top row first; True is black."""
    dictionary = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_APRILTAG_36h11)
    cells = cv2.aruco.generateImageMarker(dictionary, tag_id, 8)
    # Some OpenCV releases draw the tag upside down, so ask the reader which way up this one is.
    enlarged = np.pad(cells, 2, constant_values=255).repeat(8, 0).repeat(8, 1)
    bottom_left, _, top_right, _ = _read(enlarged)[0].corners_px
    return (cells if bottom_left[0] < top_right[0] else cells[::-1, ::-1]) == 0
