"""A game's record as a timeline of snapshots."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from calibration.camera import Camera
from game.commands.base import Command
from game.drawing.marks import Mark, area_marks, side_tone
from game.state.incidents import Incident
from game.state.state import State
from game.storage.record import Json, Record, Step, patch_between, patched
from rules.errors import InputError
from rules.findings import Verdict
from rules.table.footprints import footprint
from vision.capture.pictures import Picture
from vision.placing.markers import table_box
from vision.view import View


@dataclass
class Snapshot:
    """The opening position or one activation, with every step that belongs to it."""

    number: int
    steps: list[Step]
    earlier: Snapshot | None = None
    amendments: list[tuple[str, Json]] = field(default_factory=list)
    overdue: list[Json] = field(default_factory=list)

    @property
    def data(self) -> Json:
        """As it was left at the table. A new turn belongs to the next snapshot."""
        return self.steps[-1].state | {"turn": self.steps[0].state["turn"]}

    @cached_property
    def state(self) -> State:
        """With any late corrections."""
        data = self.data
        for _, patch in self.amendments:
            data = patched(data, patch)
        return State.from_json(data)

    @property
    def corrections(self) -> list[str]:
        """What was changed after the game, other than by a note."""
        return [text for text, patch in self.amendments if patch.keys() != {"notes"}]

    @property
    def notes(self) -> list[Json]:
        """Those that were added in review are marked `late`."""
        at_the_table = self.data["notes"]
        notes = next((patch["notes"] for _, patch in reversed(self.amendments) if "notes" in patch), at_the_table)
        return [note if note in at_the_table else note | {"late": True} for note in notes]

    @property
    def shown(self) -> list[Incident]:
        """The findings as players last saw them, those that came due as it closed, and those that were put right."""
        last = {finding["key"]: finding for finding in (*self.data["findings"], *self.overdue)}
        raised = {f["key"]: f for step in self.steps for f in step.state["findings"] if f["verdict"] == "violation"}
        fixed = [f | {"fixed": True} for key, f in raised.items() if last.get(key, {}).get("verdict") != "violation"]
        return [Incident(**finding) for finding in (*last.values(), *fixed)]

    @property
    def losses(self) -> list[str]:
        def gone(data: Json) -> set[str]:
            return {name for name, model in data["table"]["models"].items() if model.get("removed")}

        return sorted(gone(self.data) - (gone(self.earlier.data) if self.earlier else set()))

    def summary(self) -> Json:
        data = self.data
        models, groups = data["table"]["models"], {group["id"]: group for group in data["table"].get("groups", [])}
        actions = []
        for action in data["actions"]:
            ends = [
                (start, (models[n]["x_cm"], models[n]["y_cm"])) for n, start in action["start"].items() if "x_cm" in models[n]
            ]
            actions.append(
                {
                    "group": action["group"],
                    "name": groups[action["group"]].get("name") or action["group"],
                    "kind": action["kind"],
                    "side": groups[action["group"]].get("side"),
                    "moved_cm": round(max((math.dist(*e) for e in ends), default=0), 1),
                }
            )
        subjects = [name for finding in self.shown if finding.verdict is not Verdict.OK for name in finding.subjects]
        involved = {models[name].get("group") for name in (*subjects, *self.losses) if name in models}
        involved |= {action.get(key) for action in data["actions"] for key in ("group", "target")}
        return {
            "number": self.number,
            "turn": data["turn"],
            "time_s": self.steps[0].time_s,
            "actions": actions,
            "losses": self.losses,
            "groups": sorted(involved - {None}),
            "findings": [finding.to_json() for finding in self.shown if finding.is_raised],
            "notes": self.notes,
            "declared": [step.text for step in self.steps if step.kind == "declared"],
            "amendments": self.corrections,
        }

    def loss_marks(self) -> Iterator[Mark]:
        state = self.state
        for model in (
            state.position.models[name] for name in self.losses if name in state.last_seen and name in state.position.models
        ):
            at = state.last_seen[model.id]
            yield from area_marks("base-unsure", footprint(model, at).outline(), tone=side_tone(state.position, model))
            yield Mark("label", (np.array([at]),), False, tone="violation", label="lost")


def timeline(record: Record) -> list[Snapshot]:
    """An activation that was taken back is left out."""
    snapshots: list[Snapshot] = []
    for step in list(record.done):
        if (number := step.state["snapshot"]) < 0:
            continue
        if snapshots[number + 1 :]:
            del snapshots[number + 1 :]
            snapshots[number].overdue = []
        if number < len(snapshots):
            snapshots[number].steps.append(step)
        else:
            snapshots.append(Snapshot(number, [step], snapshots[-1] if snapshots else None))
        if number and snapshots[number - 1 :] and (overdue := step.state.get("overdue")):
            snapshots[number - 1].overdue = overdue
    for snapshot in snapshots:
        snapshot.amendments = [(text, patch) for step, text, patch in record.amendments if step == snapshot.steps[0].id]
    return snapshots


def snapshot_at(record: Record, number: int) -> Snapshot:
    if not 0 <= number < len(snapshots := timeline(record)):
        raise InputError(
            f"There is no snapshot {number}; this game has {f'0 to {len(snapshots) - 1}' if snapshots else 'none yet'}."
        )
    return snapshots[number]


def stored_view(record: Record, state: State) -> View:
    """If its picture is missing, the view is of a blank table, on which everything can still be measured."""
    if not state.table.calibration:
        raise InputError("That snapshot has no calibrated picture.")
    camera = Camera.from_json(state.table.calibration)
    picture = record.picture(state.picture) or Picture(np.full((*camera.size_wh[::-1], 3), 70, np.uint8))
    return View(picture, camera, table_box(state.table, state.table.tags_cm or {}))


def amend(record: Record, number: int, command: Command) -> str:
    """Adds a late correction to one snapshot. What was shown at the time, and every later snapshot, stay as they were."""
    snapshot = snapshot_at(record, number)
    state, text = command.apply(snapshot.state, stored_view(record, snapshot.state))
    data: dict[str, Any] = State.from_json(state.to_json()).to_json()
    if data["snapshot"] != number:
        raise InputError("A late correction cannot add an activation; write a note instead.")
    record.append("amended", text, {"step": snapshot.steps[0].id, "patch": patch_between(snapshot.state.to_json(), data)})
    return text
