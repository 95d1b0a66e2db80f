"""A game's folder: an append-only list of events, and the settled pictures.

Each event holds a JSON merge patch on the state before it, so undo, recovery and review all replay the one list.
"""

from __future__ import annotations

import json
import sqlite3
import time
from collections import deque
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2

from game.state.state import Note, State
from game.storage.events import EVENTS_FILE, Author, Event, read_events, take_lock, write_event
from game.storage.files import is_read_only, write_file
from game.storage.patches import Json, patch_between, patched
from rules.errors import InputError
from vision.capture.pictures import Picture, read_picture

__all__ = ["EVENTS_FILE", "QUIET", "Amendment", "Json", "Record", "Step", "jpeg_of", "patch_between"]

QUIET = "seen"  # the kind of an event that only the camera noticed; undo passes over it
LATE = ("amended", "unamended", "reamended")  # a late correction, its undo and its redo
PICTURE_BYTES = 1_200_000
DAMAGE = (ValueError, LookupError, TypeError, AttributeError, RecursionError)  # what reading a damaged event raises
_READ_RAW = {"snapshot": int, "turn": int, "name": str, "playing": bool, "findings": list, "notes": list, "tape_checks": list}


def _check(state: Json) -> None:
    State.from_json(state)
    if not all(isinstance(state[key], kind) for key, kind in _READ_RAW.items()):
        raise TypeError("a key that is read without parsing has the wrong type")


def jpeg_of(picture: Picture) -> bytes:
    """Without EXIF."""
    bgr = cv2.cvtColor(picture.rgb, cv2.COLOR_RGB2BGR)
    for quality in (85, 70, 55):
        if len(jpeg := cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, quality])[1]) <= PICTURE_BYTES:
            break
    return jpeg.tobytes()


@dataclass(frozen=True)
class Step:
    """An event that has not been undone, and the state that it led to."""

    id: int
    kind: str
    time_s: float
    text: str
    state: Json
    by: Author | None = None

    @cached_property
    def game(self) -> State:
        return State.from_json(self.state)


@dataclass(frozen=True)
class Amendment:
    """What was added to one snapshot in review."""

    id: int
    step: int  # the first of that snapshot
    text: str
    base: Json  # the snapshot as played, when this was made
    patch: Json
    notes: list[Json]
    checks: list[Json]  # tape checks
    dropped: list[str]  # the ids of tape checks
    by: Author | None


@dataclass(frozen=True)
class News:
    event: int
    kind: str
    text: str
    by: Author | None
    command: object = None  # known only to the process that took it


class Record:
    """`done` holds the steps in force. An amendment changes how one snapshot is reviewed, and no later state.

    A damaged event changes nothing, and nor does a later one that makes no sense without it; `damaged` counts them.
    Without `thorough`, only events that cannot be read at all are noticed, which is quicker for a game without checksums.
    """

    def __init__(self, folder: Path, *, writing: bool = True, thorough: bool = True) -> None:
        self.folder, self._lock = folder, None
        self.done: list[Step] = []
        self.undone: list[Step] = []
        self.amendments: list[Amendment] = []
        self.unamended: list[Amendment] = []
        self.news: deque[News] = deque(maxlen=30)
        self.last_event = self.damaged = 0
        if not writing and not (folder / EVENTS_FILE).is_file():
            raise InputError(f"{folder} holds no game; name the folder that has {EVENTS_FILE} in it.")
        try:
            if writing:
                folder.mkdir(parents=True, exist_ok=True)
                self._lock = take_lock(folder)
            for event in read_events(folder, create=writing):
                self._replay(event, thorough)
        except (sqlite3.Error, OSError, *DAMAGE) as error:
            self.close()
            if isinstance(error, InputError):
                raise
            if writing and is_read_only(error):
                raise InputError(f"{folder} is read-only; allow writing there, or copy the game to another folder.") from None
            cure = "check the disk, or restore a copy of the folder"
            raise InputError(f"The game in {folder} cannot be opened ({error}); {cure}.") from None

    def _replay(self, event: Event, thorough: bool) -> None:
        in_doubt = self.damaged > 0 or not event.vouched or event.id != self.last_event + 1
        self.damaged += event.id != self.last_event + 1
        try:
            self._apply(event, check=thorough and in_doubt)
        except DAMAGE:
            if not self.done:
                raise ValueError("its first event is damaged") from None
            self.damaged += 1
            if event.kind not in ("undo", "redo", *LATE):  # it keeps its place, so that a later undo takes back the right step
                self.done.append(Step(event.id, event.kind, event.time_s, event.text, self.state, event.by))

    def _apply(self, event: Event, *, check: bool = False, command: object = None) -> None:
        self.last_event = event.id
        if event.kind == "undo":
            place = max(place for place, step in enumerate(self.done) if place and step.kind != QUIET)
            self.undone.append(self.done[place])
            del self.done[place:]
        elif event.kind == "redo":
            self.done.append(self.undone.pop())
        elif event.kind in LATE:
            self._amend(event, json.loads(event.data))
        else:
            state = patched(self.state, json.loads(event.data))
            if check:
                _check(state)
            self.done.append(Step(event.id, event.kind, event.time_s, event.text, state, event.by))
            if event.kind != QUIET:
                self.undone.clear()
        if event.kind != QUIET:
            self.news.append(News(event.id, event.kind, event.text, event.by, command))

    def _amend(self, event: Event, data: Json) -> None:
        if event.kind != "amended":
            source, target = (self.amendments, self.unamended)[:: 1 if event.kind == "unamended" else -1]
            (moved,) = [one for one in source if one.id == data["amendment"]]
            source.remove(moved)
            target.append(moved)
            return
        (number,) = [step.state["snapshot"] for step in self.done if step.id == data["step"]]
        base = [step.state for step in self.done if step.state["snapshot"] == number][-1]
        # Format 1 kept whole lists in the patch, with the new item last.
        patch = {key: value for key, value in data["patch"].items() if key not in ("notes", "tape_checks")}
        notes = [Note(**note).model_dump() for note in data.get("notes", data["patch"].get("notes", [])[-1:])]
        checks = [dict(check) for check in data.get("checks", data["patch"].get("tape_checks", [])[-1:])]
        dropped = [str(name) for name in data.get("dropped", [])]
        self.amendments.append(Amendment(event.id, data["step"], event.text, base, patch, notes, checks, dropped, event.by))
        self.unamended = [one for one in self.unamended if one.step != data["step"]]

    @property
    def state(self) -> Json:
        return self.done[-1].state if self.done else {}

    @property
    def to_undo(self) -> Step | None:
        return next((step for step in self.done[:0:-1] if step.kind != QUIET), None)

    @property
    def to_redo(self) -> Step | None:
        return self.undone[-1] if self.undone else None

    @property
    def trouble(self) -> str:
        if not self.damaged:
            return ""
        return f"The record is damaged, and {self.damaged} of its events had to be left out. Check the models against the table."

    def append(self, kind: str, text: str, data: Json, by: Author | None = None, command: object = None) -> None:
        """The event is on the disk before it takes effect."""
        event = Event(self.last_event + 1, time.time(), kind, text, json.dumps(data, separators=(",", ":")), by)
        write_event(self.folder, event)
        self._apply(event, command=command)

    def picture_name(self) -> str:
        """One that no event has used."""
        return f"{self.last_event + 1:06}.jpg"

    def keep_picture(self, name: str, jpeg: bytes) -> None:
        write_file(self.folder / name, jpeg)

    def picture(self, name: str | None) -> Picture | None:
        """None if the file is gone or damaged: the events stand without it."""
        try:
            return read_picture(self.folder / Path(name).name) if name else None
        except InputError:
            return None

    def picture_file(self, name: str | None) -> bytes | None:
        try:
            return (self.folder / Path(name).name).read_bytes() if name else None
        except OSError:
            return None

    def close(self) -> None:
        if self._lock:
            self._lock.close()
            self._lock = None
