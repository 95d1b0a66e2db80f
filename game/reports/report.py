"""What leaves the laptop: the battle report, an animation, a snapshot's picture, or its position."""

from __future__ import annotations

import json

from PIL import Image, ImageOps

from game.drawing.annotate import encoded
from game.reports.battle import Progress, html_report
from game.reports.pictures import drawing_of, picture
from game.storage.record import Record
from game.storage.timeline import Snapshot, snapshot_at, timeline
from rules.errors import InputError
from rules.table.ruleset import Unit

EXPORTS = {"html": "text/html", "gif": "image/gif", "png": "image/png", "json": "application/json"}


def _animation(record: Record, snapshots: list[Snapshot], unit: Unit | None, progress: Progress) -> bytes:
    """A GIF with one frame for each snapshot. Photos that show different parts of the table are fitted to the first."""
    frames: list[Image.Image] = []
    for snapshot in snapshots:
        frame = picture(record, drawing_of(snapshot, unit), 900)
        frames.append(ImageOps.pad(frame, frames[0].size if frames else frame.size).quantize(method=Image.Quantize.FASTOCTREE))
        progress(len(frames), len(snapshots))
    return encoded(frames[0], "GIF", save_all=True, append_images=frames[1:], duration=1300, loop=0)


def export(
    record: Record, kind: str, number: int | None, progress: Progress, *, unit: Unit | None = None, corrected: bool = True
) -> bytes:
    """The whole game as `html` or `gif`; one snapshot, or else the last, as `png` or as a table file in `json`."""
    if not (snapshots := timeline(record)):
        raise InputError(f"The game in {record.folder} has no snapshots yet; play first.")
    if kind in ("html", "gif"):
        return (html_report if kind == "html" else _animation)(record, snapshots, unit, progress)
    snapshot = snapshots[-1] if number is None else snapshot_at(record, number)
    if kind == "png":
        return encoded(picture(record, drawing_of(snapshot, unit, corrected=corrected), 2000), "PNG", compress_level=3)
    return json.dumps((snapshot.state if corrected else snapshot.played).table.to_json(), indent=1, ensure_ascii=False).encode()
