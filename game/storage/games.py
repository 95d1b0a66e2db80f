"""The list of games in the data folder."""

from __future__ import annotations

import re
import time
from pathlib import Path

from game.storage.record import EVENTS_FILE, Json, Record
from rules.errors import InputError, NotFoundError
from rules.table.file import unused_id


class GameList:
    """A game's id is its folder's name."""

    def __init__(self, data: Path) -> None:
        self._root, self._elsewhere = data / "games", dict[str, Path]()
        self._reading: tuple[Path, int, Record] | None = None

    def _folders(self) -> dict[str, Path]:
        return {path.parent.name: path.parent for path in self._root.glob(f"*/{EVENTS_FILE}")} | self._elsewhere

    def folder(self, game: str) -> Path:
        if (folder := self._folders().get(game)) is None:
            raise NotFoundError(f"There is no game '{game}'; choose one from the list.")
        return folder

    def include(self, folder: Path) -> None:
        """Lists a game that may lie outside the data folder."""
        self._elsewhere[folder.name] = folder

    def new_folder(self, name: str) -> Path:
        words = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:40] or "game"
        return self._root / unused_id(f"{time.strftime('%Y-%m-%d')}-{words}-", [path.name for path in self._root.glob("*")])

    def read(self, game: str) -> Record:
        """Without taking its lock. The last one read is kept."""
        folder = self.folder(game)
        stamp = (folder / EVENTS_FILE).stat().st_mtime_ns if (folder / EVENTS_FILE).exists() else 0
        if not (reading := self._reading) or reading[:2] != (folder, stamp):
            reading = self._reading = (folder, stamp, Record(folder, writing=False))
        return reading[2]

    def summaries(self) -> list[Json]:
        """The latest first."""
        rows = []
        for game, folder in self._folders().items():
            row: Json = {"id": game, "name": game, "time_s": folder.stat().st_mtime if folder.exists() else 0}
            try:
                state = (record := self.read(game)).state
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
