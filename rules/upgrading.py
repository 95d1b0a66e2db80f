"""Reads a ruleset of format 1, which named no system and left some numbers to the code."""

from __future__ import annotations

import tomllib
from importlib.resources import files
from typing import Any

from rules.table.schema import as_word


def _tidy(values: Any) -> Any:
    return {as_word(key): _tidy(value) for key, value in values.items()} if isinstance(values, dict) else values


def _without(values: Any, path: list[str]) -> Any:
    if not isinstance(values, dict):
        return values
    head, *rest = path
    return {key: _without(value, rest) if head in (key, "*") else value for key, value in values.items() if rest or key != head}


def _filled(values: Any, defaults: Any) -> Any:
    if not (isinstance(values, dict) and isinstance(defaults, dict)):
        return values
    return defaults | {key: _filled(value, defaults.get(key)) for key, value in values.items()}


def upgraded(values: dict[str, Any]) -> dict[str, Any]:
    """Its system is inferred here and nowhere else. That system's `format-1.toml` says what to add and what to drop."""
    values = _tidy(values)
    sight = values.get("sight")
    solid = isinstance(sight, dict) and as_word(sight.get("method")) == "solid"
    system = "skirmish" if solid and "assault" not in values else "epic"
    change = _tidy(tomllib.loads((files("rules.systems") / system / "format-1.toml").read_text(encoding="utf-8")))
    for path in change["drop"]:
        values = _without(values, str(as_word(path)).split("."))
    present = {section: added for section, added in change["add-if-present"].items() if section in values}
    return _filled(_filled(values, change["add"]), present) | {"format": 2, "system": system}
