"""The marker strips: their dimensions, and which tags in a picture belong to one strip."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.tags import UNIT_CORNERS, Tag

LETTERS = "ABCDEF"
LENGTH_CM, WIDTH_CM, TAG_CM, SPACING_CM = 25.0, 9.0, 7.0, 16.0
FIRST_MODEL_TAG = 100


@dataclass(frozen=True)
class Strip:
    """One sheet of paper as seen: both of its tags, or the one that could be read."""

    tags: tuple[Tag, ...]

    @property
    def letter(self) -> str:
        return LETTERS[self.tags[0].id // 2]


def offset_cm(tag_id: int) -> np.ndarray:
    """A tag's centre, from the centre of its strip."""
    return np.array([(tag_id % 2 - 0.5) * SPACING_CM, 0.0])


def _misfit(left: Tag, right: Tag) -> float:
    """How far two tags are from sharing a strip, in tag sides."""
    corners_cm = np.vstack([offset_cm(tag.id) + UNIT_CORNERS * TAG_CM for tag in (left, right)])
    corners_px = np.vstack([left.corners_px, right.corners_px])
    homography = cv2.findHomography(corners_cm, corners_px)[0]
    if homography is None:
        return np.inf
    fitted = cv2.perspectiveTransform(corners_cm[None], homography)[0]
    return float(np.abs(fitted - corners_px).max() / min(left.side_px, right.side_px))


def strips_among(tags: list[Tag]) -> list[Strip]:
    """Pairs tags by where they lie, so that a spare copy of a strip is a strip of its own and a stray tag joins none."""
    strips: list[Strip] = []
    for first in range(0, 2 * len(LETTERS), 2):
        lefts, rights = ([tag for tag in tags if tag.id == wanted] for wanted in (first, first + 1))
        pairs = [Strip((left, right)) for left in lefts for right in rights if _misfit(left, right) < 0.1]
        strips += pairs or [Strip((tag,)) for tag in lefts + rights]
    return strips
