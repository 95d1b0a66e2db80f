"""What a player keeps from game to game: unit profiles, armies and tables."""

from __future__ import annotations

import json
import threading
from pathlib import Path
from typing import Any, Literal

from platformdirs import user_data_path
from pydantic import Field

from game.storage.files import write_file
from rules.errors import InputError, suggestion
from rules.table.file import PROFILE_KEYS, Model, Table
from rules.table.schema import Strict, read_data, validated

_KEPT = {"armies": ("groups", "models"), "tables": ("ruleset", "width_cm", "depth_cm", "terrain", "objectives")}
_ONE_WRITER = threading.Lock()


def default_data_folder() -> Path:
    return user_data_path("tapeless", appauthor=False)


class Shelves(Strict):
    format: Literal[1] = 1
    profiles: dict[str, dict[str, Any]] = Field(default_factory=dict)
    armies: dict[str, dict[str, Any]] = Field(default_factory=dict)
    tables: dict[str, dict[str, Any]] = Field(default_factory=dict)


def _army_of(table: Table, side: str) -> dict[str, Any]:
    """One side's groups and models, as they were before the game."""
    groups = [group for group in table.groups if group.side == side]
    models = [model for model in table.models if model.group in {group.id for group in groups}]
    kept = PROFILE_KEYS | {"id", "group", "tag"}
    return {
        "groups": [group.model_dump(mode="json", include={"id", "name", "points"}, exclude_none=True) for group in groups],
        "models": [
            m.model_dump(
                mode="json", include=kept | ({"aboard"} if m.aboard in {o.id for o in models} else set()), exclude_defaults=True
            )
            for m in models
        ],
    }


class Library:
    def __init__(self, folder: Path) -> None:
        self._path = folder / "library.json"

    def read(self) -> Shelves:
        return validated(Shelves, read_data(self._path), str(self._path)) if self._path.exists() else Shelves()

    def keep(self, shelf: str, name: str, value: Any) -> None:
        """Stores a value under a name, or removes the name if the value is None."""
        if shelf not in ("profiles", *_KEPT):
            raise InputError(f"'{shelf}' is not kept; {suggestion(shelf, ['profiles', *_KEPT])}")
        if not 0 < len(name := name.strip()) <= 200:
            raise InputError("It needs a name of at most 200 letters.")
        if value is not None and shelf == "profiles":
            value = validated(Model, value, name).model_dump(mode="json", include=PROFILE_KEYS, exclude_defaults=True) | {
                "name": name
            }
        elif value is not None:
            value = {key: part for key, part in validated(Table, value, name).to_json().items() if key in _KEPT[shelf]}
        with _ONE_WRITER:
            data = self.read().model_dump()
            data[shelf] = {key: kept for key, kept in (data[shelf] | {name: value}).items() if kept is not None}
            try:
                self._path.parent.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise InputError(f"{self._path.parent} cannot be made ({error.strerror}); choose another with --data.") from None
            write_file(self._path, json.dumps(data, indent=1, ensure_ascii=False).encode())

    def keep_from(self, table: Table, name: str, side: str | None) -> None:
        """One side's army, or with no side the table and its terrain."""
        self.keep("armies" if side else "tables", name, _army_of(table, side) if side else table.to_json())

    def keep_base(self, name: str, base: str) -> None:
        self.keep("profiles", name, self.read().profiles.get(name, {}) | {"base": base})
