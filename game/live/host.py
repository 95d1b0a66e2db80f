"""The one game that is open, and its camera."""

from __future__ import annotations

import contextlib
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from game.live.referee import Referee
from game.live.watcher import Watcher
from game.state.state import State
from game.storage.games import GameList
from game.storage.record import Record
from rules.errors import InputError
from vision.capture.sources import FolderSource, Source


class Host:
    """A source given on the command line stays with whichever game is open."""

    def __init__(self, games: GameList, open_source: Callable[[], Source] | None = None) -> None:
        self.games, self._open_source, self._lock = games, open_source, threading.RLock()
        self.referee: Referee | None = None
        self.watcher: Watcher | None = None
        self._thread: threading.Thread | None = None

    @property
    def current(self) -> str | None:
        return self.referee.record.folder.name if self.referee else None

    def create(self, start: State) -> str:
        with self._lock:
            self.open_folder(folder := self.games.new_folder(start.name), lambda: start)
        return folder.name

    def open_folder(self, folder: Path, start: Callable[[], State]) -> None:
        with self._lock:
            referee = Referee(folder.resolve(), start)
            self.close()
            self.games.include(referee.record.folder)
            self.referee = referee
            if self._open_source:
                self.watch(self._open_source)

    def open(self, game: str) -> Referee:
        def never() -> State:
            raise InputError(f"The game '{game}' was never set up; start a new one.")

        with self._lock:
            if game != self.current:
                self.open_folder(self.games.folder(game), never)
            assert self.referee
            return self.referee

    def playing(self, game: str) -> Referee:
        if not (referee := self.referee) or referee.record.folder.name != game:
            self.games.folder(game)
            raise InputError("Another game is open now; go back to the list and resume this one.")
        return referee

    def record(self, game: str) -> Record:
        """For review, which leaves the open game alone."""
        if (referee := self.referee) and referee.record.folder.name == game:
            return referee.record
        return self.games.read(game)

    @contextlib.contextmanager
    def writing(self, game: str) -> Iterator[Record]:
        with self._lock:
            if self.referee and game == self.current:
                with self.referee.lock:
                    yield self.referee.record
            else:
                with contextlib.closing(Record(self.games.folder(game))) as record:
                    yield record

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
