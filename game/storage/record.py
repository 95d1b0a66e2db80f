"""A game's folder: an append-only list of events in SQLite, and the settled pictures.

Each event holds a JSON merge patch (RFC 7386) on the state before it, so undo, recovery and review all replay the one list.
"""

from __future__ import annotations

import json
import sqlite3
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2

from game.storage.files import StorageError, write_file
from rules.errors import InputError
from vision.capture.pictures import Picture, read_picture

FORMAT = 2
QUIET = "seen"  # the kind of an event that only the camera noticed; undo passes over it
EVENTS_FILE = "game.sqlite"
PICTURE_BYTES = 1_200_000
Json = dict[str, Any]


def patch_between(old: Json, new: Json) -> Json:
    patch: Json = dict.fromkeys(old.keys() - new.keys())
    for key, value in new.items():
        if key not in old or old[key] != value:
            patch[key] = patch_between(old[key], value) if isinstance(value, dict) and isinstance(old.get(key), dict) else value
    return patch


def patched(old: Json, patch: Json) -> Json:
    new = dict(old)
    for key, value in patch.items():
        if value is None:
            new.pop(key, None)
        else:
            new[key] = patched(old[key], value) if isinstance(value, dict) and isinstance(old.get(key), dict) else value
    return new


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


class Record:
    """`done` holds the steps in force. An `amended` event changes how one past snapshot is reviewed, and no later state."""

    def __init__(self, folder: Path, *, writing: bool = True) -> None:
        self.folder, self._lock = folder, None
        self.done: list[Step] = []
        self.undone: list[Step] = []
        self.amendments: list[tuple[int, str, Json]] = []
        self._count = 0
        if not writing and not (folder / EVENTS_FILE).is_file():
            raise InputError(f"{folder} holds no game; name the folder that has {EVENTS_FILE} in it.")
        try:
            if writing:
                folder.mkdir(parents=True, exist_ok=True)
                self._lock = self._take_lock()
            with closing(self._connect()) as database:
                self._load(database, writing)
        except (sqlite3.Error, OSError, ValueError, LookupError) as error:
            self.close()
            cause = f"The game in {folder} cannot be opened ({error}); check the disk, or restore a copy of the folder."
            raise (error if isinstance(error, InputError) else InputError(cause)) from None

    def _connect(self) -> sqlite3.Connection:
        return sqlite3.connect(self.folder / EVENTS_FILE, timeout=5)

    def _take_lock(self) -> sqlite3.Connection:
        """The system frees this lock when the process ends, however it ends."""
        lock = sqlite3.connect(self.folder / "lock", timeout=0, check_same_thread=False)
        try:
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            lock.close()
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise InputError(f"The game in {self.folder} is open in another Tapeless; close that one first.") from None
        return lock

    def _load(self, database: sqlite3.Connection, writing: bool) -> None:
        version = database.execute("PRAGMA user_version").fetchone()[0]
        if version > FORMAT:
            raise InputError(
                f"The game in {self.folder} has format {version}, and this Tapeless reads {FORMAT}; update Tapeless."
            )
        if version == 0 and writing:
            database.executescript(f"""BEGIN; PRAGMA user_version = {FORMAT};
                CREATE TABLE events (id INTEGER PRIMARY KEY, time_s REAL NOT NULL, kind TEXT NOT NULL, text TEXT NOT NULL,
                                     data TEXT NOT NULL); COMMIT""")
        elif version:
            for time_s, kind, text, data in database.execute("SELECT time_s, kind, text, data FROM events ORDER BY id"):
                self._apply(kind, time_s, text, json.loads(data))

    def _apply(self, kind: str, time_s: float, text: str, data: Json) -> None:
        self._count += 1
        if kind == "undo":
            while self.done[-1].kind == QUIET:
                self.done.pop()
            self.undone.append(self.done.pop())
        elif kind == "redo":
            self.done.append(self.undone.pop())
        elif kind == "amended":
            self.amendments.append((data["step"], text, data["patch"]))
        else:
            self.done.append(Step(self._count, kind, time_s, text, patched(self.state, data)))
            if kind != QUIET:
                self.undone.clear()

    @property
    def state(self) -> Json:
        return self.done[-1].state if self.done else {}

    @property
    def to_undo(self) -> Step | None:
        return next((step for step in self.done[:0:-1] if step.kind != QUIET), None)

    @property
    def to_redo(self) -> Step | None:
        return self.undone[-1] if self.undone else None

    def append(self, kind: str, text: str, data: Json) -> None:
        """The event is on the disk before it takes effect."""
        row = (time.time(), kind, text, json.dumps(data, separators=(",", ":")))
        try:
            with closing(self._connect()) as database, database:
                database.execute("INSERT INTO events (time_s, kind, text, data) VALUES (?, ?, ?, ?)", row)
                database.execute(f"PRAGMA user_version = {FORMAT}")  # an older game has now outgrown its format
        except sqlite3.Error as error:
            raise StorageError(
                f"The game cannot be saved ({error}); free some disk space. All that came before is safe."
            ) from None
        self._apply(kind, row[0], text, json.loads(row[3]))

    def picture_name(self) -> str:
        """One that no event has used."""
        return f"{self._count + 1:06}.jpg"

    def keep_picture(self, name: str, jpeg: bytes) -> None:
        write_file(self.folder / name, jpeg)

    def picture(self, name: str | None) -> Picture | None:
        """None if the file is gone or damaged: the events stand without it."""
        try:
            return read_picture(self.folder / Path(name).name) if name else None
        except InputError:
            return None

    def close(self) -> None:
        if self._lock:
            self._lock.close()
            self._lock = None
