"""What leaves the laptop: a snapshot's picture, an animation, and one self-contained page about the game.

Every picture is straightened and cropped to the table, and none has EXIF, so the room and the place stay private.
"""

from __future__ import annotations

import base64
import itertools
import json
import time
from collections.abc import Callable
from importlib.resources import files
from typing import Any

import numpy as np
from jinja2 import Environment
from PIL import Image

from game.drawing import marks
from game.drawing.annotate import TONES, annotate, encoded
from game.drawing.rulings import sight_rulings
from game.state.names import namer
from game.storage.record import Record
from game.storage.timeline import Snapshot, snapshot_at, stored_view, timeline
from rules.errors import InputError
from rules.system import ask
from vision.view import MARGIN_CM, straighten

Progress = Callable[[int, int], None]
MAX_DISPUTE_PICTURES = 60


def _title(snapshot: Snapshot) -> str:
    actions = "; ".join(f"{action['name']}: {action['kind']}" for action in snapshot.summary()["actions"])
    return f"Turn {snapshot.state.turn}, {actions}" if snapshot.number else "Deployment"


def snapshot_picture(record: Record, snapshot: Snapshot, width_px: int, *, captioned: bool = True) -> Image.Image:
    state, view, named = snapshot.state, stored_view(record, snapshot.state), namer(snapshot.state)
    low, high = view.box[0] + MARGIN_CM, view.box[1] - MARGIN_CM
    plan = straighten(view.picture, view.camera, (low, high), width_px / (high - low)[0])
    width, height = ((high - low) * plan.px_per_cm).astype(int)
    raised = [f for f in snapshot.shown if f.is_raised and not f.fixed]
    findings = [incident.finding for incident in raised]
    drawn = [
        *marks.position_marks(
            state.position, findings, sight_rulings(state.position), zones=any(f.rule == "zone-of-control" for f in findings)
        ),
        *snapshot.loss_marks(),
    ]

    def project(points_cm: np.ndarray, z_cm: float) -> np.ndarray:
        return plan.px_from_table_cm(view.camera.viewpoint.seeming(points_cm, z_cm)) * (1, -1) + (0, height - 1)

    legend = [
        ("", _title(snapshot)),
        *((f.verdict.value, f"{n}: {named(f.text)}{' Waived.' * f.waived}") for n, f in enumerate(raised, 1)),
    ]
    return annotate(plan.rgb[:height, :width][::-1], project, drawn, legend * captioned, shown_px=1100 if captioned else 750)


def _snapshots(record: Record) -> list[Snapshot]:
    if not (snapshots := timeline(record)):
        raise InputError(f"The game in {record.folder} has no snapshots yet; play first.")
    return snapshots


def animation(record: Record, progress: Progress) -> bytes:
    """A GIF with one frame for each snapshot."""
    snapshots, frames = _snapshots(record), []
    for snapshot in snapshots:
        frames.append(snapshot_picture(record, snapshot, 900).quantize(method=Image.Quantize.FASTOCTREE))
        progress(len(frames), len(snapshots))
    return encoded(frames[0], "GIF", save_all=True, append_images=frames[1:], duration=1300, loop=0)


def _map(snapshots: list[Snapshot]) -> dict[str, Any]:
    """The position at the end of some snapshots, with all their moves and losses, as SVG paths."""
    position = snapshots[-1].state.position
    drawn = [
        *marks.terrain_marks(position),
        *(m for s in snapshots for m in (*marks.move_marks(s.state.position), *s.loss_marks())),
        *marks.base_marks(position),
        *marks.group_labels(position),
    ]
    width, depth = position.table.width_cm or 180, position.table.depth_cm or 120
    shapes = []
    for mark in drawn:
        rings = [ring * (1, -1) + (0, depth) for ring in mark.rings_cm]
        path = "".join("M" + "L".join(f"{x:.2f} {y:.2f}" for x, y in ring) for ring in rings)
        colour = "#{:02x}{:02x}{:02x}".format(*(int(channel * 0.68) for channel in TONES[mark.tone]))
        shapes.append(
            {
                "kind": mark.kind,
                "path": path,
                "colour": colour,
                "label": mark.label,
                "at": rings[0].mean(0).round(1),
                "tone": mark.tone,
            }
        )
    return {"width": width, "depth": depth, "shapes": shapes}


def html_report(record: Record, progress: Progress) -> bytes:
    snapshots = _snapshots(record)
    final, summaries = snapshots[-1].state, [snapshot.summary() for snapshot in snapshots]
    named = namer(final)
    turns = [
        list(group) for _, group in itertools.groupby(snapshots, lambda snapshot: snapshot.data["turn"] if snapshot.number else 0)
    ]
    disputed = [
        s
        for s, row in zip(snapshots, summaries, strict=True)
        if row["findings"] or row["amendments"] or any(note["bookmark"] for note in row["notes"])
    ]
    pictures, wanted = {}, {s.number: s for s in [*(turn[-1] for turn in turns), *disputed[:MAX_DISPUTE_PICTURES]]}
    for number, snapshot in wanted.items():
        jpeg = encoded(
            snapshot_picture(record, snapshot, 1300 if len(wanted) < 50 else 1000, captioned=False), "JPEG", quality=68
        )
        pictures[number] = base64.b64encode(jpeg).decode()
        progress(len(pictures), len(wanted))

    def objectives(snapshot: Snapshot) -> list[str]:
        position = snapshot.state.position
        return (
            [named(row.text) for row in ask(position, "objectives", []).rows]
            if position.table.objectives and position.rules.scenario
            else []
        )

    armies: dict[str, list[dict[str, Any]]] = {}
    for group in final.table.groups:
        models = [model for model in final.table.models if model.group == group.id]
        armies.setdefault(group.side or "no side", []).append(
            {"name": group.name or group.id, "models": len(models), "lost": sum(m.removed for m in models)}
        )
    template = Environment(autoescape=True).from_string((files("game.reports") / "report.html").read_text(encoding="utf-8"))
    return template.render(
        name=final.name or "A game",
        rules=final.rules,
        named=named,
        armies=armies,
        summaries=summaries,
        pictures=pictures,
        date=time.strftime("%d %B %Y", time.localtime(snapshots[0].steps[0].time_s)),
        disputed=[s.number for s in disputed],
        turns=[
            {
                "number": turn[0].data["turn"] if turn[0].number else 0,
                "snapshots": [s.number for s in turn],
                "map": _map(turn),
                "objectives": objectives(turn[-1]) if turn[0].number else [],
            }
            for turn in turns
        ],
    ).encode()


EXPORTS = {"html": "text/html", "gif": "image/gif", "png": "image/png", "json": "application/json"}


def export(record: Record, kind: str, number: int | None, progress: Progress) -> bytes:
    """The whole game as `html` or `gif`; one snapshot, or else the last, as `png` or as a table file in `json`."""
    if kind in ("html", "gif"):
        return (html_report if kind == "html" else animation)(record, progress)
    snapshot = _snapshots(record)[-1] if number is None else snapshot_at(record, number)
    if kind == "png":
        return encoded(snapshot_picture(record, snapshot, 2000), "PNG", compress_level=3)
    return json.dumps(snapshot.state.table.to_json(), indent=1, ensure_ascii=False).encode()
