"""A game's record as a timeline of snapshots, each as it was played and as it was corrected later."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial

import numpy as np

from calibration.camera import Camera
from game.state.incidents import Incident
from game.state.judging import judged, position_after
from game.state.state import State
from game.storage.patches import Json, carried_over, patched
from game.storage.record import DAMAGE, Amendment, Record, Step
from rules.errors import InputError
from rules.findings import Verdict
from rules.reading import checked_position
from rules.table.position import Position
from vision.capture.pictures import Picture
from vision.placing.markers import table_box
from vision.view import View

_JUDGEMENT = {"findings", "overdue"}


def with_places(state: State, incidents: Iterable[Incident]) -> list[tuple[Incident, Position]]:
    """Each of a state's findings with the table on which it was judged."""
    after = cache(partial(position_after, state))
    actions = {one.key: one.action for one in state.findings if one.action < len(state.actions)}
    return [
        (one, after(actions[one.key]) if one.key in actions and one not in state.overdue else state.position) for one in incidents
    ]


def _removed(data: Json) -> set[str]:
    return {name for name, model in data["table"]["models"].items() if model.get("removed")}


@dataclass
class Snapshot:
    """The opening position or one activation, with every step that belongs to it."""

    number: int
    steps: list[Step]
    earlier: Snapshot | None = None
    amendments: list[Amendment] = field(default_factory=list)
    overdue: list[Json] = field(default_factory=list)
    adopted: list[Amendment] = field(default_factory=list)  # of activations after it that were taken back

    @property
    def data(self) -> Json:
        """As it was left at the table. A new turn belongs to the next snapshot."""
        return self.steps[-1].state | {"turn": self.steps[0].state["turn"]}

    @cached_property
    def played(self) -> State:
        return self.steps[-1].game.but(turn=self.data["turn"])

    @cached_property
    def _amended(self) -> tuple[State, list[Amendment]]:
        """Play may go on in a snapshot after it was corrected. What was said at the table later has the last word."""
        data, state, applied, now = self.data, self.played, [], self.steps[-1].state
        for amendment in self.amendments:
            patch = carried_over(amendment.patch, amendment.base, now)
            if patch.keys() <= _JUDGEMENT and not (patch and amendment.base is now):
                continue
            with contextlib.suppress(*DAMAGE):
                changed = State.from_json(patched(data, patch))
                checked_position(changed.table, changed.rules, "The game")
                state = changed if amendment.base is now else judged(changed)
                data = state.to_json()
                applied.append(amendment)
        return state, applied

    @property
    def state(self) -> State:
        """With any late corrections."""
        return self._amended[0]

    @property
    def corrections(self) -> list[str]:
        """What was changed in review, other than by a note or a tape check, and still holds."""
        return [amendment.text for amendment in self._amended[1]] if self.amendments else []

    @property
    def notes(self) -> list[Json]:
        """Those that were added in review are marked `late`."""
        late = [note | {"late": True} for amendment in (*self.amendments, *self.adopted) for note in amendment.notes]
        return [*self.data["notes"], *late]

    @cached_property
    def _raised(self) -> dict[str, tuple[Json, Step]]:
        return {f["key"]: (f, step) for step in self.steps for f in step.state["findings"] if f["verdict"] == "violation"}

    @cached_property
    def shown(self) -> list[Incident]:
        """The findings as players last saw them, those that came due as it closed, and those that were put right."""
        last = {finding["key"]: finding for finding in (*self.data["findings"], *self.overdue)}
        fixed = [f | {"fixed": True} for key, (f, _) in self._raised.items() if last.get(key, {}).get("verdict") != "violation"]
        return [Incident(**finding) for finding in (*last.values(), *fixed)]

    @cached_property
    def corrected(self) -> list[Incident]:
        """The findings after any late corrections. Once the activation has closed, nothing waits to be put right."""
        if not self.corrections:
            return self.shown
        due = {finding["key"] for finding in self.overdue if finding["verdict"] != "notice"}
        waived = {finding["key"] for finding in self.overdue if finding.get("waived")}
        return [
            f.but(verdict=f.waiting, waiting=None, waived=f.waived or f.key in waived) if f.waiting and f.key in due else f
            for f in self.state.findings
        ]

    def rulings(self, *, corrected: bool) -> list[tuple[Incident, Position]]:
        """Each finding with the table on which it was measured, so that its figure fits the line that is drawn."""
        if corrected and self.corrections:
            return with_places(self.state, self.corrected)
        fixed = [pair for f in self.shown if f.fixed for pair in with_places(self._raised[f.key][1].game, [f])]
        return with_places(self.played, (f for f in self.shown if not f.fixed)) + fixed

    @property
    def losses(self) -> list[str]:
        """As played."""
        return sorted(_removed(self.data) - (_removed(self.earlier.data) if self.earlier else set()))

    @property
    def corrected_losses(self) -> list[str]:
        if not self.corrections:
            return self.losses
        gone = {model.id for model in self.state.table.models if model.removed}
        return sorted(gone - (_removed(self.earlier.data) if self.earlier else set()))

    def summary(self) -> Json:
        data = self.data
        models, groups = data["table"]["models"], {group["id"]: group for group in data["table"].get("groups", [])}
        subjects = [name for finding in self.shown if finding.verdict is not Verdict.OK for name in finding.subjects]
        involved = {models[name].get("group") for name in (*subjects, *self.losses, *self.corrected_losses) if name in models}
        involved |= {action.get(key) for action in data["actions"] for key in ("group", "target")}
        return {
            "number": self.number,
            "turn": data["turn"],
            "time_s": self.steps[0].time_s,
            "actions": action_rows(data["actions"], models, groups),
            "losses": self.losses,
            "late_losses": [name for name in self.corrected_losses if name not in self.losses],
            "groups": sorted(involved - {None}),
            "findings": [finding.to_json() for finding in self.shown if finding.is_raised],
            "notes": self.notes,
            "declared": [step.text for step in self.steps if step.kind == "declared"],
            "amendments": self.corrections,
        }


def action_rows(actions: list[Json], models: Json, groups: Json) -> list[Json]:
    """Who did what, and the furthest that it took any model."""
    ends, rows = {name: (model["x_cm"], model["y_cm"]) for name, model in models.items() if "x_cm" in model}, list[Json]()
    for action in reversed(actions):
        group, starts = groups.get(action["group"], {}), action.get("start", {})
        moved_cm = max((math.dist(start, ends[name]) for name, start in starts.items() if name in ends), default=0)
        name = group.get("name") or action["group"]
        head = {"group": action["group"], "name": name, "kind": action["kind"], "side": group.get("side")}
        rows.insert(0, head | {"moved_cm": round(moved_cm, 1)})
        ends |= starts
    return rows


def _place(snapshots: list[Snapshot], step: Step) -> None:
    number = step.state["snapshot"]
    if snapshots[number + 1 :]:
        del snapshots[number + 1 :]
        snapshots[number].overdue = []
    while len(snapshots) < min(number, step.id):  # a damaged event began this one
        last = snapshots[-1].steps[-1] if snapshots else step
        blank = last.state | {"snapshot": len(snapshots), "actions": [], "findings": [], "notes": []}
        snapshots.append(Snapshot(len(snapshots), [replace(last, kind="damaged", state=blank)], next(reversed(snapshots), None)))
    if number < len(snapshots):
        snapshots[number].steps.append(step)
    else:
        snapshots.append(Snapshot(len(snapshots), [step], next(reversed(snapshots), None)))
    if snapshots[1:] and (overdue := step.state.get("overdue")):
        snapshots[-2].overdue = overdue


def timeline(record: Record) -> list[Snapshot]:
    """An activation that was taken back is left out, and what was noted on it goes to the one before."""
    snapshots: list[Snapshot] = []
    for step in list(record.done):
        if step.state["snapshot"] >= 0:
            _place(snapshots, step)
    for amendment in list(record.amendments) if snapshots else ():
        home = next((one for one in reversed(snapshots) if one.steps[0].id <= amendment.step), snapshots[0])
        (home.amendments if home.steps[0].id == amendment.step else home.adopted).append(amendment)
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
