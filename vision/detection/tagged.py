"""Tags on models."""

from __future__ import annotations

import math

import numpy as np

from calibration.camera import Camera
from calibration.strips import FIRST_MODEL_TAG
from calibration.tags import SMALLEST_TAG_PX, find_tags
from vision.view import View


def smallest_tag_cm(camera: Camera, points_cm: np.ndarray) -> float:
    """The smallest black square that this camera reads at all of these points."""
    return math.ceil(2 * SMALLEST_TAG_PX / camera.px_per_cm(points_cm).min()) / 2


def model_tags_cm(view: View) -> dict[int, np.ndarray]:
    """A tag that is in the picture twice names nobody."""
    tags = [tag for tag in find_tags(view.picture.grey, search_px=4200) if tag.id >= FIRST_MODEL_TAG]
    ids = [tag.id for tag in tags]
    return {tag.id: view.camera.table_cm_from_px(tag.corners_px) for tag in tags if ids.count(tag.id) == 1}
