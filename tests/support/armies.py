"""What a table file says of an army, in brief."""

from __future__ import annotations

from typing import Any


def counts(table: dict[str, Any]) -> list[list[int]]:
    return [[row["count"] for row in table["models"] if row["group"] == group["id"]] for group in table["groups"]]


def summary(table: dict[str, Any]) -> str:
    """`Guard: 6 Riflemen, 3 Trucks; Guns: 3 Howitzer`"""
    return "; ".join(
        f"{group['name']}: "
        + ", ".join(f"{row['count']} {row['name']}" for row in table["models"] if row["group"] == group["id"])
        for group in table["groups"]
    )
