"""What any army list is read into."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any


@dataclass
class ListedModel:
    name: str
    count: int
    traits: set[str] = field(default_factory=set)
    speed_cm: float | None = None
    dc: int | None = None
    weapons: list[dict[str, Any]] = field(default_factory=list)


@dataclass
class Unit:
    name: str
    rows: list[ListedModel]
    points: int | None = None


@dataclass
class ArmyList:
    """`unread` says what in the list did not become a model, or lost a value."""

    name: str
    epic: bool
    units: list[Unit] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
