"""What any army list is read into."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any


@dataclass
class ListedRow:
    """One thing that a list names: a kind of model, or else an upgrade, a weapon or a setting."""

    name: str
    count: int = 1
    model: bool | None = True  # None for a group's heading that is the model itself unless a row below it is one
    line: int | None = None  # in a text
    doubt: str = ""  # a sentence, where the reading is a guess
    stated: dict[str, Any] = field(default_factory=dict)  # the list's own values, under the table file's keys
    gear: list[str] = field(default_factory=list)  # what a text says that it carries
    mended: bool = False


@dataclass
class ListedGroup:
    head: ListedRow
    rows: list[ListedRow] = field(default_factory=list)
    points: int | None = None

    @property
    def name(self) -> str:
        return self.head.name

    @property
    def models(self) -> list[ListedRow]:
        below = [row for row in self.rows if row.model]
        return [self.head, *below] if self.head.model or (self.head.model is None and not below) else below


@dataclass
class ArmyList:
    """`epic` is None where the layout does not tell the game. `notes` says what lost a value, or does not add up."""

    name: str
    layout: str
    epic: bool | None = None
    groups: list[ListedGroup] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    lines: dict[int, str] = field(default_factory=dict)  # a text's lines that are not blank, by their numbers

    @property
    def rows(self) -> list[tuple[ListedGroup, ListedRow]]:
        return [(group, row) for group in self.groups for row in (group.head, *group.rows)]
