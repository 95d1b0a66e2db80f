"""Gives a picture its camera: from strips, surveyed tags, the table's corners, or an earlier picture of the game."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import ConfigDict, Field, RootModel, ValidationError

from calibration.calibrate import Calibration, Survey, calibrate
from calibration.camera import Camera
from calibration.corners import from_corners
from calibration.errors import CalibrationError, MirroredError, NoMarkersError
from calibration.solve import Hints, as_complex
from calibration.strips import SPACING_CM
from rules.errors import InputError
from rules.table.file import Point, Table
from rules.table.schema import Number, Strict, read_data, validated
from vision.capture.pictures import Picture
from vision.placing.board import Registration
from vision.view import MARGIN_CM, View

MAX_SIDE_CM = 400.0
LOOSE_FRAME_SIGMA_CM = 1.0


class _SurveyFile(Strict):
    tag_cm: Annotated[Number, Field(gt=0, le=100)]
    tags_cm: dict[Annotated[int, Field(ge=0, le=586)], Point]


class _PixelsFile(RootModel[list[tuple[Number, Number]]]):
    model_config = ConfigDict(allow_inf_nan=False, defer_build=True)


def pixels_from(data: object, source: str) -> np.ndarray:
    """A list of [u, v]."""
    return np.array(validated(_PixelsFile, data, source).root).reshape(-1, 2)


def read_survey(path: Path) -> Survey:
    file = validated(_SurveyFile, read_data(path), str(path))
    return Survey(file.tag_cm, file.tags_cm)


@dataclass(frozen=True)
class Markers:
    """What calibrates a picture, where that is not simply the strips at their proper size."""

    survey: Survey | None = None
    corners_px: np.ndarray | None = None
    height_cm: float | None = None
    spacing_cm: float = SPACING_CM


def stored_camera(table: Table) -> Camera | None:
    try:
        return Camera.from_json(table.calibration) if table.calibration else None
    except ValidationError:
        raise InputError(
            "The table file's calibration is damaged or from a newer Tapeless; remove it and use the strips."
        ) from None


def _tied_to_remembered_tags(found: Calibration, table: Table) -> Calibration:
    """Without A or B, strips that lie where the table file remembers them give the frame."""
    shared = sorted(found.tags_cm.keys() & (table.tags_cm or {}).keys())
    if found.anchor == "both" or len(shared) < 4 or not table.tags_cm:
        return found
    now, then = (as_complex(np.array([tags[tag_id] for tag_id in shared])) for tags in (found.tags_cm, table.tags_cm))
    turn = np.exp(1j * np.angle(np.vdot(then - then.mean(), now - now.mean())))
    origin = now.mean() - then.mean() * turn
    if np.abs((now - origin) / turn - then).max() > 0.5:
        return found
    camera = found.camera.reframed(np.array([origin.real, origin.imag]), float(np.angle(turn)))
    return replace(
        found, camera=camera, tags_cm=table.tags_cm, anchor="both", advice=tuple(a for a in found.advice if "origin" not in a)
    )


def by_markers(picture: Picture, table: Table, markers: Markers) -> Calibration:
    hints = Hints(picture.focal_px, markers.height_cm)
    if markers.corners_px is not None:
        if not (table.width_cm and table.depth_cm):
            raise InputError("Corners need the table's size; give width_cm and depth_cm in the table file.")
        return from_corners(markers.corners_px, (table.width_cm, table.depth_cm), picture.grey, hints)
    found = calibrate(picture.grey, hints, survey=markers.survey, width_cm=table.width_cm)
    return found if markers.survey else _tied_to_remembered_tags(found.rescaled(markers.spacing_cm / SPACING_CM), table)


def table_box(table: Table, calibration: Calibration) -> tuple[np.ndarray, np.ndarray]:
    """The part of the surface to search: the table, or what the markers span when its size or place is not known."""
    if table.width_cm and table.depth_cm and calibration.anchor != "none":
        low, high = np.zeros(2), np.array([table.width_cm, table.depth_cm])
    else:
        tags = np.array(list(calibration.tags_cm.values()) or [(0, 0), (180, 120)])
        low, high = np.floor(tags.min(0) - 12.5), np.ceil(tags.max(0) + 12.5)
    if (high - low).max() > MAX_SIDE_CM:
        raise InputError(
            f"The table is over {MAX_SIDE_CM:g} cm long, which one camera cannot measure; check its size in centimetres."
        )
    return low - MARGIN_CM, high + MARGIN_CM


def view_of(picture: Picture, table: Table, calibration: Calibration) -> View:
    return View(picture, calibration.camera, *table_box(table, calibration))


def calibrated(picture: Picture, table: Table, markers: Markers) -> Calibration:
    """By the picture's own markers. Raises `InputError`."""
    try:
        return by_markers(picture, table, markers)
    except CalibrationError as error:
        lifted = isinstance(error, NoMarkersError) and table.calibration
        cure = "The strips cannot be read; if they were lifted, give the picture that the table file came from as --previous."
        raise InputError(cure if lifted else str(error)) from None


def calibrated_earlier(previous: Picture, table: Table, markers: Markers) -> Calibration:
    """By its own markers, or else by the calibration that the table file holds for it."""
    stored = stored_camera(table)
    try:
        return by_markers(previous, table, markers)
    except CalibrationError as error:
        if stored is None or stored.size_wh != previous.size_wh:
            raise InputError(f"The previous picture cannot be calibrated. {error}") from None
        return Calibration(stored, table.tags_cm or {})


def calibrated_like(picture: Picture, table: Table, markers: Markers, earlier: Calibration, earlier_view: View) -> Calibration:
    """In the same frame as an earlier picture: by markers that have not been moved, or else by the mat."""
    if markers.corners_px is None:
        try:
            found = by_markers(picture, table.but(tags_cm=earlier.tags_cm), markers)
            shared = found.tags_cm.keys() & earlier.tags_cm.keys()
            if (
                found.anchor == "both"
                and len(shared) > 4
                and all(math.dist(found.tags_cm[i], earlier.tags_cm[i]) < 0.5 for i in shared)
            ):
                return found
        except MirroredError as error:
            raise InputError(str(error)) from None
        except CalibrationError:
            pass  # lifted, or lying in a heap
    try:
        return replace(earlier, camera=Registration(earlier_view).register(picture).camera, advice=(), tags=())
    except CalibrationError as error:
        raise InputError(str(error)) from None


def with_calibration(table: Table, calibration: Calibration) -> Table:
    """The table, remembering the camera and the tags. Terrain is only as well placed as the frame is."""
    terrain = table.terrain
    if calibration.anchor == "none" and (terrain or any(model.x_cm is not None for model in table.models)):
        raise InputError("The table file's positions are measured from strip A, and neither A nor B can be read; uncover them.")
    if calibration.anchor == "one":
        terrain = [piece.model_copy(update={"sigma_cm": max(piece.sigma_cm, LOOSE_FRAME_SIGMA_CM)}) for piece in terrain]
    tags_cm = {tag_id: (round(x, 3), round(y, 3)) for tag_id, (x, y) in calibration.tags_cm.items()}
    return table.but(terrain=terrain, tags_cm=tags_cm, calibration=calibration.camera.to_json())
