"""From one photo to a position."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

import numpy as np

from calibration.calibrate import Calibration
from rules.errors import InputError
from rules.findings import listed
from rules.table.file import Table
from rules.table.position import Position
from vision.capture.pictures import Picture
from vision.detection.tagged import smallest_tag_cm
from vision.placing import markers as viewing
from vision.placing.markers import Markers
from vision.tracking.beliefs import Sighting
from vision.tracking.following import follow
from vision.tracking.observing import observe
from vision.view import View


@dataclass(frozen=True)
class Measurement:
    position: Position
    view: View
    advice: tuple[str, ...]


def _calibrated(picture: Picture, table: Table, markers: Markers, previous: Picture | None) -> tuple[Calibration, View | None]:
    if previous is None:
        return viewing.calibrated(picture, table, markers), None
    earlier = viewing.calibrated_earlier(previous, table, markers)
    before = viewing.view_of(previous, table, earlier)
    return viewing.calibrated_like(picture, table, markers, earlier, before), before


def locate(
    picture: Picture, pixels: np.ndarray, table: Table, markers: Markers, previous: Picture | None
) -> tuple[np.ndarray, Calibration]:
    """Where pixels lie on the table's surface."""
    calibration = _calibrated(picture, table, markers, previous)[0]
    points_cm = calibration.camera.table_cm_from_px(pixels)
    outside = np.abs(pixels).max(1, initial=0) > 2 * max(picture.size_wh)
    if (bad := outside | np.isnan(points_cm).any(1)).any():
        u, v = pixels[bad][0]
        raise InputError(
            f"The pixel [{u:g}, {v:g}] is not on the table's surface; give [u, v] within the picture, below the horizon."
        )
    return points_cm, calibration


def sighting_advice(sighting: Sighting) -> list[str]:
    """What a player should check, in as few sentences as will do."""
    models, advice = sighting.table.models, []
    if missing := Counter(model.group or model.id for model in models if model.missing):
        advice.append(f"Not found: {listed(f'{count} of {group}' for group, count in missing.items())}.")
    if hidden := [model.id for model in models if model.state == "hidden"]:
        advice.append(f"Not seen, and kept in place: {listed(hidden)}.")
    if doubtful := [model.id for model in models if model.doubtful]:
        advice.append(f"Please confirm: {listed(doubtful)}.")
    if sighting.spare:
        places = listed(f"({model.centre[0]:.0f}, {model.centre[1]:.0f})" for model in sighting.spare)
        advice.append(f"Left out, as the table file has no model for them: what look like bases at {places} cm.")
    return advice


def view_advice(view: View, table: Table) -> list[str]:
    grid, advice = view.grid_cm(), []
    if table.width_cm and len(grid) < 73:
        advice.append("Part of the table is outside the picture: move the camera back.")
    if len(grid) and np.median(view.camera.px_per_cm(grid)) < 5:
        advice.append("The picture is too coarse for small bases: move closer, or raise the camera's resolution.")
    if len(grid) and np.median(np.linalg.norm(view.camera.lean(grid), axis=1)) > 1.3:
        advice.append("The camera is low, so models hide each other's bases: raise it.")
    if len(grid) and any(model.tag for model in table.models):
        advice.append(f"This camera reads model tags of {smallest_tag_cm(view.camera, grid):g} cm or more anywhere on the table.")
    return advice


def measure(
    picture: Picture, position: Position, markers: Markers, *, empty: Picture | None = None, previous: Picture | None = None
) -> Measurement:
    calibration, before = _calibrated(picture, position.table, markers, previous)
    table = viewing.with_calibration(position.table, calibration)
    view, bare = viewing.view_of(picture, table, calibration), None
    if before:
        view = View(picture, calibration.camera, before.low_cm, before.high_cm)
    advice = list(calibration.advice)
    if empty:
        try:
            bare = View(
                empty, viewing.calibrated_like(empty, table, markers, calibration, view).camera, view.low_cm, view.high_cm
            )
        except InputError:
            advice.append("The empty picture does not match this table, and was not used.")
    searched = table.but(width_cm=None, depth_cm=None) if calibration.anchor == "none" else table
    if before and any(model.x_cm is not None for model in table.models):
        sighting = follow(view, before, searched, empty=bare)
    else:
        sighting = observe(view, searched, empty=bare)
    table = table.but(models=sighting.table.models, groups=sighting.table.groups)
    return Measurement(position.with_table(table), view, (*advice, *view_advice(view, table), *sighting_advice(sighting)))
