"""Builds table files for tests. A model is named `group.number`, and a group's side is its first letter."""

from __future__ import annotations

from typing import Any

import tapeless
from rules.reading import position_from
from rules.system import system_of

Json = dict[str, Any]
INCH = 2.54


def model(name: str, x_cm: float | None, y_cm: float | None = 0, *traits: str, base: str = "20", **more: Any) -> Json:
    place = {} if x_cm is None else {"x_cm": x_cm, "y_cm": y_cm}
    return {"id": name, "group": name.split(".")[0], "base": base, "traits": list(traits)} | place | more


def box(kind: str, left: float, bottom: float, right: float, top: float, **more: Any) -> Json:
    return {"id": kind, "kind": kind, "outline_cm": [[left, bottom], [right, bottom], [right, top], [left, top]]} | more


def table(*models: Json, groups: Json | None = None, **more: Any) -> Json:
    """`groups` gives further keys for some groups, by id."""
    names = dict.fromkeys(one["group"] for one in models)
    rows = [{"id": name, "side": name[0]} | (groups or {}).get(name, {}) for name in names]
    return {"groups": rows, "models": list(models)} | more


def action(kind: str, group: str = "r", **more: Any) -> Json:
    return {"kind": kind, "group": group} | more


def verdict(position: Json, rule: str) -> str:
    """The gravest verdict under one of the game's rules, or `silent` if it has nothing to say."""
    assert rule in system_of(position_from(position)).checks, f"the game has no rule '{rule}'"
    return next((finding["verdict"] for finding in tapeless.check(position) if finding["rule"] == rule), "silent")


def rows(answer: Json, label: str) -> list[list[str]]:
    return [row["subjects"] for row in answer["rows"] if row["label"] == label]
