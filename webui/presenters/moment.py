"""The table at one moment, now or at a past snapshot, with the same picture, tape and questions for both."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Any

import cv2
import numpy as np
from pydantic import Field

from calibration.camera import Camera
from game.drawing import guides
from game.live.host import Host
from game.live.referee import Referee
from game.measuring.tape import tape
from game.state.state import State
from game.storage.record import Json, Record
from game.storage.timeline import Snapshot, snapshot_at, stored_view
from rules.errors import InputError, suggestion
from rules.system import ask
from rules.table.file import Id, Length, Point
from rules.table.schema import Strict, Word, validated
from vision.capture.pictures import Picture
from vision.view import View
from webui.presenters import scene as scenes
from webui.presenters.offers import offers_json

SHOWN_PX = 3840


class _Tape(Strict):
    between: tuple[Id | Point, Id | Point]


class _Guides(Strict):
    subject: Id
    layers: list[Word] = Field(default_factory=list, max_length=20)
    range_cm: Length | None = None


class _Question(Strict):
    question: Word
    subjects: Annotated[list[Id], Field(max_length=2)] = Field(default_factory=list)
    given: dict[str, Any] = Field(default_factory=dict)


def _jpeg(rgb: np.ndarray) -> bytes:
    if (zoom := SHOWN_PX / max(rgb.shape)) < 1:
        rgb = cv2.resize(rgb, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    return cv2.imencode(".jpg", cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, 82])[1].tobytes()


@dataclass
class Moment:
    """`picture` is None before the first one, and `view` while it cannot be calibrated. `stamp` changes with the picture."""

    state: State
    picture: Picture | None
    view: View | None
    stamp: str
    describe: Callable[[], Json]
    refusal: str = ""  # why no distance may be given
    trouble: str = ""  # why nothing may be ruled on

    @classmethod
    def live(cls, referee: Referee) -> Moment:
        with referee.lock:
            state, shown, record = referee.state, referee.shown, referee.record
            steps, fault = {"undo": record.to_undo, "redo": record.to_redo}, referee.unfit and referee.unfit[1]
            extra = {"version": referee.version} | {name: step and step.text for name, step in steps.items()}
        if shown:
            view, stamp = shown.view, f"{shown.time_s:.3f}"
        else:
            view, stamp = stored_view(record, state) if state.table.calibration else None, "blank"

        def describe() -> Json:
            calibration = scenes.calibration_json(state, shown) if shown else None
            return (
                scenes.scene_json(state, [*state.overdue, *state.findings])
                | extra
                | {"calibration": calibration, "offers": offers_json(state, fault)}
            )

        trouble = f"Measuring has stopped. {shown.trouble}" if shown and shown.trouble else ""
        refusal = "Pre-measuring is off. Declare the action first, or switch it on under More." * (not state.premeasuring)
        return cls(state, shown.picture if shown else view.picture if view else None, view, stamp, describe, refusal, trouble)

    @classmethod
    def past(cls, record: Record, snapshot: Snapshot) -> Moment:
        state = snapshot.state
        view = stored_view(record, state)

        def describe() -> Json:
            corrected = scenes.findings_json(state, state.findings) if snapshot.corrections else None
            late = {"amendments": snapshot.corrections, "notes": snapshot.notes, "corrected_findings": corrected}
            return scenes.scene_json(state, snapshot.shown, snapshot.loss_marks()) | late | {"premeasuring": True, "offers": []}

        return cls(state, view.picture, view, f"{snapshot.steps[0].time_s:.3f}-{state.picture}", describe)

    @property
    def camera(self) -> Camera | None:
        return self.view.camera if self.view else None

    @cached_property
    def scene(self) -> Json:
        picture = self.picture and {"stamp": self.stamp, "size": self.picture.size_wh}
        if not (view := self.view):
            return self.describe() | {"picture": picture, "camera": None, "map": None}
        size_cm = np.array(view.plan.rgb.shape[1::-1]) / view.plan.px_per_cm
        box = {"low": view.box[0].tolist(), "high": (view.box[0] + size_cm).tolist()}
        return self.describe() | {"picture": picture, "camera": scenes.camera_json(view.camera), "map": box}

    def jpeg(self, kind: str) -> bytes:
        """The camera's own picture, or the straightened `map` with the near edge at the bottom."""
        if kind == "map" and self.view:
            return _jpeg(self.view.plan.rgb[::-1])
        if kind == "camera" and self.picture:
            return _jpeg(self.picture.rgb)
        raise InputError(f"There is no {kind} picture yet; choose a camera or take a photo.")

    def _allow(self, *, measuring: bool) -> None:
        if reason := self.trouble or (measuring and self.refusal):
            raise InputError(reason)

    def measure(self, data: Any) -> Json:
        self._allow(measuring=True)
        ends = list(validated(_Tape, data, "The measurement").between)
        return scenes.answer_json(self.state, tape(self.state.position, ends, self.camera))

    def guides(self, data: Any) -> Json:
        wanted, position = validated(_Guides, data, "The drawing"), self.state.position
        self._allow(measuring=wanted.layers != ["seen"] or wanted.range_cm is not None)
        if unknown := [layer for layer in wanted.layers if layer not in guides.LAYERS]:
            raise InputError(f"'{unknown[0]}' cannot be drawn; {suggestion(unknown[0], guides.LAYERS)}")
        models = position.named(wanted.subject)
        drawn = {layer: list(guides.LAYERS[layer](position, models)) for layer in wanted.layers}
        ring = guides.ring_marks(position, models, wanted.range_cm) if wanted.range_cm else ()
        marks = scenes.marks_json(itertools.chain(*drawn.values(), ring))
        return {"marks": marks, "empty": [layer for layer, found in drawn.items() if not found]}

    def ask(self, data: Any) -> Json:
        asked = validated(_Question, data, "The question")
        position, acting = self.state.position, {action.group for action in self.state.actions}
        declared = any(model.group in acting for name in asked.subjects for model in position.named(name))
        by_eye = asked.question in ("sight", "cover")
        self._allow(measuring=asked.question == "distance" or (len(asked.subjects) == 2 and not declared and not by_eye))
        answer = ask(position, asked.question, asked.subjects, asked.given)
        if self.refusal and by_eye and not declared:
            text = answer.text if asked.question == "cover" else "The distance is not shown, since pre-measuring is off."
            answer = replace(answer, text=text, measured=None)
        return scenes.answer_json(self.state, answer)


class Moments:
    """Keeps the last live moment and the last past one, since every open tab asks for the same."""

    def __init__(self, host: Host) -> None:
        self._host, self._kept = host, dict[bool, tuple[object, Moment]]()

    def at(self, game: str, snapshot: int | None) -> Moment:
        if snapshot is None:
            referee = self._host.playing(game)
            return self._made(True, (referee, referee.version), lambda: Moment.live(referee))
        past = snapshot_at(record := self._host.record(game), snapshot)
        return self._made(False, (record, past.steps[-1].id, len(past.amendments)), lambda: Moment.past(record, past))

    def _made(self, live: bool, key: object, make: Callable[[], Moment]) -> Moment:
        if (kept := self._kept.get(live)) is None or kept[0] != key:
            kept = self._kept[live] = key, make()
        return kept[1]
