"""A snapshot as a picture, and a turn as a map.

Every picture is straightened and, where its edges are known, cropped to the table. None has EXIF, so the place stays private.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from PIL import Image

from game.drawing import marks
from game.drawing.activation import all_move_marks, loss_marks, shots
from game.drawing.annotate import TONES, annotate
from game.drawing.labels import placed_labels
from game.drawing.marks import Mark
from game.drawing.wording import Wording
from game.state.incidents import Incident
from game.state.state import State
from game.storage.record import Record
from game.storage.timeline import Snapshot, stored_view
from rules.table.ruleset import Unit
from vision.view import MARGIN_CM, Box, straighten

_CLOSE_UP_CM = np.array([60.0, 40.0])  # the least that a dispute's picture shows
_MAP_WIDTH, _MAP_LETTERS = 1000, 25


@dataclass(frozen=True)
class Drawing:
    """One snapshot, as played or as corrected, with what is drawn over it."""

    state: State
    table: list[Mark]
    moves: list[Mark]
    rulings: list[Mark]
    legend: list[tuple[str, str]]


def standing_rulings(findings: Sequence[Incident]) -> list[Incident]:
    """Those that a picture numbers."""
    return [finding for finding in findings if finding.is_raised and not finding.fixed]


def drawing_of(snapshot: Snapshot, unit: Unit | None = None, *, corrected: bool = True) -> Drawing:
    state = snapshot.state if corrected else snapshot.played
    wording, rulings = Wording(state, unit), list[Mark]()
    position, judged = wording.position, snapshot.rulings(corrected=corrected)
    names = {group.id: group.name or group.id for group in state.table.groups}
    acts = "; ".join(f"{names[action.group]}: {action.kind}" for action in state.actions)
    legend = [("", f"Turn {state.turn}, {acts or 'no action'}" if snapshot.number else "Deployment")]
    if snapshot.corrections:
        legend[0] = ("", f"{legend[0][1]} ({'corrected later' if corrected else 'as played'})")
    raised = standing_rulings([finding for finding, _ in judged])
    for finding, then in judged:
        if finding in raised:
            number = raised.index(finding) + 1
            rulings += marks.ruling_marks(wording.in_unit(then), finding.finding, finding.also, number)
            legend.append((finding.verdict.value, f"{number}: {wording.finding(finding)}{' Waived.' * finding.waived}"))
    for then, answer in shots(wording):
        rulings += marks.answer_marks(then, answer)
        legend.append(("", wording.named(answer.text)))
    moves = [*all_move_marks(state), *loss_marks(state, snapshot.corrected_losses if corrected else snapshot.losses)]
    table = [*marks.terrain_marks(position), *marks.base_marks(position), *marks.group_labels(position)]
    return Drawing(state, table, moves, rulings, legend)


def _around(shown: Sequence[Mark], table: Box) -> Box:
    points = np.vstack([ring for mark in shown for ring in mark.rings_cm])
    size = _CLOSE_UP_CM * max(*(np.ptp(points, axis=0) + 16) / _CLOSE_UP_CM, 1)
    size = np.minimum(size, table[1] - table[0])
    low = np.clip((points.min(0) + points.max(0) - size) / 2, table[0], table[1] - size)
    return low, low + size


def picture(
    record: Record,
    drawing: Drawing,
    width_px: int,
    *,
    shown_px: int = 1100,
    bare: bool = False,
    captioned: bool = True,
    focus: Sequence[Mark] = (),
) -> Image.Image:
    """A `bare` one has no moves or rulings, and one with a `focus` is a close-up.

    Its words are sized to be read when it is `shown_px` wide.
    """
    view = stored_view(record, drawing.state)
    low, high = view.box[0] + MARGIN_CM, view.box[1] - MARGIN_CM
    if focus:
        low, high = _around(focus, (low, high))
    plan = straighten(view.picture, view.camera, (low, high), width_px / max((high - low)[0], (high - low)[1] / 2))
    width, height = ((high - low) * plan.px_per_cm + 1e-6).astype(int)

    def project(points_cm: np.ndarray, z_cm: float) -> np.ndarray:
        return plan.px_from_table_cm(view.camera.viewpoint.seeming(points_cm, z_cm)) * (1, -1) + (0, height - 1)

    drawn = drawing.table if bare else [*drawing.moves, *drawing.table, *drawing.rulings]
    return annotate(plan.rgb[:height, :width][::-1], project, drawn, drawing.legend * captioned, shown_px=shown_px)


def _ink(tone: str) -> str:
    return "#{:02x}{:02x}{:02x}".format(*(int(channel * 0.62) for channel in TONES[tone]))


def turn_map(drawings: Sequence[Drawing]) -> dict[str, Any]:
    """The position after the last of some snapshots, with all their moves and losses, as SVG paths and labels."""
    table, moves = drawings[-1].state.table, [mark for one in drawings for mark in one.moves]
    drawn = [*drawings[-1].table, *moves]
    if table.width_cm and table.depth_cm:
        low, high = np.zeros(2), np.array([table.width_cm, table.depth_cm])
    else:
        points = np.vstack([ring for mark in drawn for ring in mark.rings_cm] or [np.zeros((1, 2))])
        low, high = points.min(0) - 10, points.max(0) + 10
    scale = _MAP_WIDTH / (high - low)[0]
    extent = (_MAP_WIDTH, round(float((high - low)[1] * scale)))

    def project(points_cm: np.ndarray, z_cm: float = 0.0) -> np.ndarray:
        return (points_cm - (low[0], high[1])) * (scale, -scale)

    def path(mark: Mark) -> str:
        return "".join("M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in project(ring)) for ring in mark.rings_cm)

    shapes = [{"kind": m.kind, "tone": m.tone, "path": path(m), "colour": _ink(m.tone)} for m in drawn if m.kind != "label"]
    labels = [
        {
            "text": label.text,
            "at": label.centre.round(1).tolist(),
            "to": label.anchor.round(1).tolist() if label.is_away else None,
            "size": round(label.size, 1),
            "width": round(float(label.box[2] - label.box[0] - 0.6 * label.size), 1),
            "colour": "#6d6955" if label.mark.kind == "terrain" else _ink(label.mark.tone),
        }
        for label in placed_labels(drawn, project, _MAP_LETTERS, extent)
    ]
    return {"extent": extent, "shapes": shapes, "labels": labels}
