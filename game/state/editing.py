"""Changes some keys of a model, a group or a piece of terrain."""

from __future__ import annotations

from typing import Any

from pydantic import Field

from rules.table.schema import Strict, validated


class _ListChange(Strict):
    add: list[Any] = Field(default_factory=list)
    drop: list[str] = Field(default_factory=list)


class _CountChange(Strict):
    add: int


def _changed_list(old: list[Any], change: _ListChange) -> list[Any]:
    """Traits and weapons go by their names. One that is added takes the place of its namesakes."""

    def name(item: Any) -> str:
        return str(item.get("name") if isinstance(item, dict) else item)

    places = {name(item): place for place, item in reversed(list(enumerate(old)))}
    gone = {*change.drop, *map(name, change.add)}
    return sorted([*(item for item in old if name(item) not in gone), *change.add], key=lambda i: places.get(name(i), len(old)))


def edited(thing: Any, changes: dict[str, Any], source: str = "") -> Any:
    """A model or group with some keys changed, validated as the table file would be. A null clears a key.

    A list or a count may be given as a change, `{"add": ..., "drop": ...}`, so that two players' edits both hold.
    """
    values, changes = thing.model_dump(exclude_unset=True), dict(changes)
    for key, change in changes.items():
        if isinstance(change, dict) and key in ("traits", "weapons"):
            changes[key] = _changed_list(values.get(key, []), validated(_ListChange, change, thing.id))
        elif isinstance(change, dict) and key == "blast_markers":
            changes[key] = max(values.get(key, 0) + validated(_CountChange, change, thing.id).add, 0)
    if "base" in changes and values.get("base_guessed"):
        changes["base_guessed"] = False
    return validated(type(thing), values | changes, source or thing.id)
