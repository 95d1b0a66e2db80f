"""The photo that is being measured with no game. It leaves the open game alone, and can become one."""

from __future__ import annotations

import shutil
import threading
from pathlib import Path

from game.live.referee import Referee
from game.state.state import State
from game.storage.files import StorageError
from rules.errors import InputError
from rules.reading import ruleset_values

SCRATCH = "photo"  # its id, wherever a game's is wanted


class Scratch:
    """Each new photo replaces the last."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._lock = folder, threading.Lock()
        self._referee: Referee | None = None

    @property
    def referee(self) -> Referee:
        if (referee := self._referee) is None:
            raise InputError("No photo is being measured; choose one under Measure a photo.")
        return referee

    def start(self, state: State) -> Referee:
        with self._lock:
            self.close()
            shutil.rmtree(self._folder, ignore_errors=True)
            self._referee = Referee(self._folder, lambda: state)
            return self._referee

    def play_by(self, ruleset: str) -> str:
        values = ruleset_values(ruleset)
        return self.referee.change(
            "corrected", lambda state: (state.but(ruleset=values).with_table(ruleset=ruleset), "The rules were changed")
        )

    def move_to(self, folder: Path) -> None:
        with self._lock:
            if self.referee.state.anchor is None:
                raise InputError("The photo has no scale yet; tap a model, and give its base's size.")
            self.close()
            try:
                folder.parent.mkdir(parents=True, exist_ok=True)
                self._folder.rename(folder)
            except OSError as error:
                raise StorageError(f"The game cannot be saved ({error.strerror}); check the data folder.") from None

    def close(self) -> None:
        if self._referee:
            self._referee.close()
        self._referee = None
