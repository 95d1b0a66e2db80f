"""Lets the owner of a real table check Tapeless: the camera's health, and tape measurements beside ours."""

from __future__ import annotations

import io
import json
import time
import zipfile
from importlib.metadata import version
from typing import Any

import numpy as np
from PIL import Image

from calibration.camera import Camera
from calibration.strips import LETTERS
from calibration.tags import Tag
from game.drawing.annotate import encoded
from game.measuring.advice import view_advice
from game.measuring.photo import calibrated
from game.state.state import State
from game.storage.checks import state_of_check, tape_checks
from game.storage.record import Record
from rules.errors import InputError
from rules.table.file import Table
from vision.capture.pictures import Picture
from vision.capture.sources import LiveSource, Source
from vision.detection.tagged import smallest_tag_cm
from vision.placing import markers as viewing
from vision.placing.markers import Markers
from vision.view import View

SAMPLE_S, START_S = 3.0, 15.0


def strips_seen(tags: tuple[Tag, ...]) -> dict[str, int]:
    """How many of each strip's two tags can be read."""
    return {letter: len({tag.id for tag in tags if tag.id // 2 == number}) for number, letter in enumerate(LETTERS)}


def expected_accuracy(view: View) -> dict[str, float]:
    """The error bar to expect of a gap. It is a little wider than the median on our renders, which flatter a real table."""
    if not len(grid := view.grid_cm()):
        return {}
    px_per_cm = float(np.median(view.camera.px_per_cm(grid)))
    sigma_cm = np.hypot(max(0.6 / px_per_cm, 0.06), np.median(view.camera.span_sigma_cm(grid)) / np.sqrt(2))
    return {
        "px_per_cm": round(px_per_cm, 1),
        "error_cm": round(float(2 * np.sqrt(2) * sigma_cm), 2),
        "smallest_tag_cm": smallest_tag_cm(view.camera, grid),
    }


def examine_picture(picture: Picture, table: Table) -> dict[str, Any]:
    found: dict[str, Any] = {"size_px": picture.size_wh}
    try:
        calibration = calibrated(picture, table, Markers())
    except InputError as error:
        return found | {"strips": strips_seen(tuple(picture.tags)), "advice": [str(error)]}
    view = viewing.view_of(picture, table, calibration)
    return (
        found
        | {"strips": strips_seen(calibration.tags), "advice": [*calibration.advice, *view_advice(view, table)]}
        | expected_accuracy(view)
    )


def examine(source: Source, table: Table) -> dict[str, Any]:
    """Counts the frames that really arrive, since drivers report the rate that was asked for."""
    started_s, first, last = time.monotonic(), None, None
    for frame in source.frames():
        now = (time.monotonic(), source.count if isinstance(source, LiveSource) else 0)
        first, last = (first or now, frame) if frame else (first, last)
        if (last and not source.live) or now[0] > (first[0] + SAMPLE_S if first else started_s + START_S):
            break
    if last is None or first is None:
        raise InputError(
            source.trouble
            or f"No picture came from {source.name}; check the cable or address, and that no other program has the camera."
        )
    rate = {"frames_per_s": round((now[1] - first[1]) / (now[0] - first[0]), 1)} if source.live else {}
    return {"source": source.name} | rate | examine_picture(last.load(), table)


def _table_text(state: State) -> str:
    table = state.table.to_json()
    return json.dumps(table | {"ruleset": table["ruleset"].replace("\\", "/").rpartition("/")[2]}, indent=1)


def bug_report(record: Record, state: State, picture: Picture | None, camera: Camera | None) -> bytes:
    """One ZIP with the tape's figures beside ours, and the whole photo and the position that each check was made on.

    With no checks it holds the picture and the position that are given. No photo has EXIF.
    """
    checks, files = [], dict[str, str | bytes]()
    names: dict[tuple[str, str | None], str] = {}

    def name(stem: str, suffix: str, identity: str | None) -> str:
        number = sum(kind == stem for kind, _ in names) + 1
        return names.setdefault((stem, identity), f"{stem}{f'-{number}' * (number > 1)}.{suffix}")

    for check in tape_checks(record):
        then = state_of_check(record, check)
        photo, table = name("photo", "jpg", then.picture), name("table", "json", text := _table_text(then))
        if photo not in files and (stored := record.picture_file(then.picture)):
            files[photo] = stored
        files[table] = text
        checks.append(check | {"photo": photo if photo in files else None, "table": table})
    if not checks:
        if picture is None:
            raise InputError("There is no picture to report on yet; choose a camera or take a photo.")
        files["photo.jpg"] = encoded(Image.fromarray(picture.rgb), "JPEG", quality=95)
        files["table.json"] = _table_text(state.with_table(calibration=camera and camera.to_json()))
    files["tape.json"] = json.dumps({"tapeless": version("tapeless"), "checks": checks}, indent=1)
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return file.getvalue()
