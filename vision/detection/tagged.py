"""Models that carry a tag, which fixes their identity and position."""

from __future__ import annotations

import cmath
import math

import numpy as np

from calibration.camera import Camera
from calibration.solve import as_complex
from calibration.tags import SMALLEST_TAG_PX, UNIT_CORNERS, find_tags
from rules.table.file import Model, Table
from vision.detection.candidates import Floors, Placing
from vision.view import View

MOUNTING_SIGMA_CM, HEIGHT_SIGMA_CM = 0.05, 0.1


def smallest_tag_cm(camera: Camera, points_cm: np.ndarray) -> float:
    """The smallest black square that this camera reads at all of these points."""
    return math.ceil(2 * SMALLEST_TAG_PX / camera.px_per_cm(points_cm).min()) / 2


def place_tagged(view: View, table: Table) -> dict[str, Placing]:
    """A tag that is in the picture twice names nobody."""
    carriers: list[Model] = [model for model in table.models if model.tag and not model.aboard]
    tags = find_tags(view.picture.grey, search_px=4200) if carriers else []
    camera, floors, placings = view.camera, Floors(table.terrain), {}
    for model in carriers:
        assert model.tag
        if len(seen := [tag for tag in tags if tag.id == model.tag.id]) != 1:
            continue
        z_cm = 0.0
        for _ in range(2):  # the level depends on the place, and the place on the level
            corners = as_complex(camera.table_cm_from_px(seen[0].corners_px, z_cm=z_cm + model.tag.height_cm))
            turn = cmath.phase(corners @ as_complex(UNIT_CORNERS).conj()) - math.radians(model.tag.turn_deg)
            centre = corners.mean() - complex(*model.tag.offset_cm) * cmath.rect(1, turn)
            point, level = np.array([centre.real, centre.imag]), z_cm
            z_cm = floors.under(camera, camera.seeming(point, z_cm))[0]
        from_camera = camera.span_sigma_cm(point[None], z_cm=level + model.tag.height_cm)[0]
        sigma_cm = math.hypot(MOUNTING_SIGMA_CM, HEIGHT_SIGMA_CM * np.linalg.norm(camera.lean(point)), from_camera)
        heading = round(math.degrees(turn) % 180, 1)
        placings[model.id] = Placing(round(centre.real, 3), round(centre.imag, 3), level, heading, round(sigma_cm, 3))
    return placings
