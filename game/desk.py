"""The laptop at the table: its saved games, the one that is open, and that game's camera."""

from __future__ import annotations

import contextlib
import re
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, Any

from game import review
from game.commands import parse, perform
from game.commands.base import unused_id
from game.exports import Exports
from game.library import Library
from game.looks import Look
from game.record import EVENTS_FILE, Record
from game.referee import Referee, new_game
from game.scenes import namer
from game.state import State
from game.watching import Watcher
from rules.errors import InputError, NotFoundError, suggestion
from rules.position import position_from
from rules.ruleset import BUILT_IN, ruleset_from, ruleset_values
from vision.pictures import read_picture
from vision.sources import FolderSource, Source, open_camera


class Desk:
    """A game's id is its folder's name. A source given on the command line stays with whichever game is open."""

    def __init__(self, data: Path, open_source: Callable[[], Source] | None = None) -> None:
        self.data, self.library, self._open_source = data, Library(data), open_source
        self._lock, self._elsewhere = threading.RLock(), dict[str, Path]()
        self._reading: tuple[Path, int, Record] | None = None
        self._looks: dict[bool, tuple[object, Look]] = {}
        self.exports = Exports()
        self.referee: Referee | None = None
        self.watcher: Watcher | None = None
        self._thread: threading.Thread | None = None

    def _folders(self) -> dict[str, Path]:
        return {path.parent.name: path.parent for path in (self.data / "games").glob(f"*/{EVENTS_FILE}")} | self._elsewhere

    def _folder(self, game: str) -> Path:
        if (folder := self._folders().get(game)) is None:
            raise NotFoundError(f"There is no game '{game}'; choose one from the list.")
        return folder

    @property
    def current(self) -> str | None:
        return self.referee.record.folder.name if self.referee else None

    def rulesets(self) -> dict[str, str]:
        """The built-in ones, and the club's own from the data folder. A page never names a path."""
        return {name: name for name in BUILT_IN} | {
            path.name: str(path.resolve()) for path in sorted(self.data.glob("rulesets/*.toml"))
        }

    def ruleset_names(self) -> list[dict[str, str]]:
        rows = []
        for key, source in self.rulesets().items():
            try:
                rules = ruleset_from(ruleset_values(source), key)
                rows.append({"id": key, "name": rules.name if key in BUILT_IN else f"{rules.name} ({key})", "unit": rules.unit})
            except InputError:  # starting a game with it says what is wrong
                rows.append({"id": key, "name": key, "unit": "cm"})
        return rows

    def games(self) -> list[dict[str, Any]]:
        rows = []
        for game, folder in self._folders().items():
            row: dict[str, Any] = {"id": game, "name": game, "time_s": folder.stat().st_mtime if folder.exists() else 0}
            try:
                record = self.record(game)
                state = record.state
                row |= {
                    "name": state["name"] or game,
                    "turn": state["turn"],
                    "snapshots": state["snapshot"] + 1,
                    "playing": state["playing"],
                    "ruleset": state["ruleset"].get("name"),
                    "time_s": record.done[-1].time_s,
                }
            except (InputError, LookupError) as error:
                row["trouble"] = str(error) if isinstance(error, InputError) else "It was never set up."
            rows.append(row)
        return sorted(rows, key=lambda row: -row["time_s"])

    def create(self, name: str, table: dict[str, Any]) -> str:
        rulesets, wanted = self.rulesets(), str(table.get("ruleset", BUILT_IN[0]))
        if (ruleset := rulesets.get(wanted, wanted)) not in rulesets.values():
            raise InputError(f"There is no ruleset '{wanted}'; {suggestion(wanted, rulesets)}")
        position = position_from(table | {"ruleset": ruleset})
        if (
            not (position.table.width_cm and position.table.depth_cm)
            or max(position.table.width_cm, position.table.depth_cm) > 400
        ):
            raise InputError("Give the table's width and depth, each at most 400 cm.")
        with self._lock:
            words = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:40] or "game"
            game = unused_id(f"{time.strftime('%Y-%m-%d')}-{words}-", [path.name for path in self.data.glob("games/*")])
            self.open_folder(self.data / "games" / game, lambda: new_game(position, name))
        return game

    def open_folder(self, folder: Path, start: Callable[[], State]) -> None:
        with self._lock:
            referee = Referee(folder.resolve(), start)
            self.close()
            self._elsewhere[referee.record.folder.name], self.referee = referee.record.folder, referee
            if self._open_source:
                self.watch(self._open_source)

    def open(self, game: str) -> Referee:
        def never() -> State:
            raise InputError(f"The game '{game}' was never set up; start a new one.")

        with self._lock:
            if game != self.current:
                self.open_folder(self._folder(game), never)
            assert self.referee
            return self.referee

    def playing(self, game: str) -> Referee:
        if not (referee := self.referee) or referee.record.folder.name != game:
            self._folder(game)
            raise InputError("Another game is open now; go back to the list and resume this one.")
        return referee

    def record(self, game: str) -> Record:
        """For review, which leaves the open game alone."""
        if (referee := self.referee) and referee.record.folder.name == game:
            return referee.record
        folder = self._folder(game)
        stamp = (folder / EVENTS_FILE).stat().st_mtime_ns if (folder / EVENTS_FILE).exists() else 0
        if not (reading := self._reading) or reading[:2] != (folder, stamp):
            reading = self._reading = (folder, stamp, Record(folder, writing=False))
        return reading[2]

    @contextlib.contextmanager
    def _writing(self, game: str) -> Iterator[Record]:
        with self._lock:
            if self.referee and game == self.current:
                with self.referee.lock:
                    yield self.referee.record
            else:
                with contextlib.closing(Record(self._folder(game))) as record:
                    yield record

    def look(self, game: str, snapshot: int | None) -> Look:
        """The last live look and the last past one are kept, since every open tab asks for the same."""
        if snapshot is None:
            referee = self.playing(game)
            key, make = (referee, referee.version), partial(Look.live, referee)
        else:
            past = review.snapshot_at(record := self.record(game), snapshot)
            key, make = (record, past.steps[-1].id, len(past.amendments)), partial(Look.past, record, past)  # type: ignore[assignment]
        if (kept := self._looks.get(snapshot is None)) is None or kept[0] != key:
            kept = self._looks[snapshot is None] = key, make()
        return kept[1]

    def command(self, game: str, data: Any, snapshot: int | None) -> str:
        """With a `snapshot`, it is a late correction to that one."""
        if snapshot is None:
            referee = self.playing(game)
            text = perform(referee, data)
            return namer(referee.state)(text)
        with self._writing(game) as record:
            return review.amend(record, snapshot, parse(data))

    def take_photo(self, game: str, file: IO[bytes]) -> str:
        referee = self.playing(game)
        text = referee.see(read_picture(file, "That file"), dispensable=True)
        return namer(referee.state)(text or "Nothing has moved")

    def choose_camera(self, game: str, number: int | None) -> None:
        self.playing(game)
        self.watch(None if number is None else partial(open_camera, number))

    def watch(self, open_source: Callable[[], Source] | None, tell: Callable[[str], None] = lambda text: None) -> None:
        """Follows the open game through a source, or through uploaded photos only."""
        with self._lock:
            self._stop_watching()
            if open_source and self.referee:
                source = open_source()
                if isinstance(source, FolderSource):
                    source.skip(self.referee.state.photos_taken)
                self.watcher = Watcher(self.referee, source, tell)
                self._thread = threading.Thread(target=self.watcher.run, daemon=True, name="watcher")
                self._thread.start()

    def _stop_watching(self) -> None:
        if self.watcher and self._thread:
            self.watcher.source.close()
            self._thread.join(10)
        self.watcher = self._thread = None

    def status(self) -> dict[str, Any]:
        referee, watcher = self.referee, self.watcher
        shown = referee.shown if referee else None
        status = watcher.status if watcher else "photos"
        if status in ("photos", "ended") and shown and shown.trouble:
            status = "uncalibrated"
        # On a still table each live frame confirms the picture, so its age is that of the last such frame.
        confirmed_s = max(shown.time_s, watcher.confirmed_s if watcher else 0) if shown else None
        return {
            "game": self.current,
            "version": referee.version if referee else 0,
            "status": status,
            "source": watcher and watcher.source.name,
            "trouble": shown.trouble if shown else "",
            "age_s": confirmed_s and round(time.time() - confirmed_s, 1),
        }

    def close(self) -> None:
        with self._lock:
            self._stop_watching()
            if self.referee:
                self.referee.close()
            self.referee = None
