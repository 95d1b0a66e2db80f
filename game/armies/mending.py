"""What a player says of a list's rows, remembered for each later list that has the same row in a group of the same name."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from game.armies.lists import ArmyList, ListedGroup, ListedRow
from game.storage.library import Library, Mending, folded
from rules.errors import InputError
from rules.table.file import MAX_MODELS


def _keys(group: ListedGroup) -> list[str]:
    """The heading's and then each row's."""
    keys, seen = [folded(group.name)], Counter[str]()
    for name in (folded(row.name) for row in group.rows):
        seen[name] += 1
        keys.append(f"{keys[0]} / {name}" + f" / {seen[name]}" * (seen[name] > 1))
    return keys


def _listing(group: ListedGroup) -> str:
    """Three trucks for six squads say nothing about the trucks for eight, so a count is tied to the whole group."""
    rows = [(folded(row.name), row.count) for row in (group.head, *group.rows)]
    return hashlib.sha256(repr(rows).encode()).hexdigest()[:16]


def _require_row(army: ArmyList, number: int) -> None:
    if not 0 <= number < len(army.rows):
        raise InputError(f"The list has no row {number}; read it again.")


def mend_base(army: ArmyList, number: int, library: Library, base: str) -> None:
    """Remembers it for every model with this row's name."""
    _require_row(army, number)
    group, row = army.rows[number]
    library.keep_base(row.name, base, group.name)


def mend(army: ArmyList, number: int, library: Library, *, model: bool | None = None, count: int | None = None) -> None:
    """Remembers what a row of the list, as it was read, really is. With neither value, what was said of it is forgotten."""
    _require_row(army, number)
    places = [(group, key) for group in army.groups for key in _keys(group)]
    if count is not None and not 0 <= count <= MAX_MODELS:
        raise InputError(f"A count is from 0 to {MAX_MODELS}, not {count}.")
    group, key = places[number]

    def change(old: Mending | None) -> Mending | None:
        counts = (old.counts if old else {}) | ({_listing(group): count} if count else {})
        return None if model is None and count is None else Mending(model=model is not False and count != 0, counts=counts)

    library.mend(key, change)


def _mended_row(row: ListedRow, mending: Mending | None, listing: str) -> ListedRow:
    if not mending:
        return row
    count = mending.counts.get(listing, row.count)
    said = f"{count} model{'s' * (count > 1)}" if mending.model else "no model"
    doubt = f"{row.name} is {said}, as you corrected it."
    if mending.model and mending.counts and listing not in mending.counts:
        doubt = f"you corrected the number of {row.name} when this group was listed differently; check that {count} is right."
    return replace(row, model=mending.model, count=count, doubt=doubt, mended=True)


def mended(army: ArmyList, mendings: Mapping[str, Mending]) -> ArmyList:
    groups = []
    for group in army.groups:
        listing, rows = _listing(group), zip((group.head, *group.rows), _keys(group), strict=True)
        head, *below = (_mended_row(row, mendings.get(key), listing) for row, key in rows)
        groups.append(ListedGroup(head, below, group.points))
    return replace(army, groups=groups)
