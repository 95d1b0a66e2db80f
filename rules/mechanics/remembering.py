"""Keeps what has been worked out about a position for as long as the position lives."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Generic, TypeVar
from weakref import WeakKeyDictionary

from rules.errors import InputError
from rules.table.file import Model
from rules.table.position import Position

T = TypeVar("T")


def per_position(make: Callable[[Position], T]) -> Callable[[Position], T]:
    """Makes one for each position. What is made must not refer to the position, or neither is ever freed."""
    made: WeakKeyDictionary[Position, T] = WeakKeyDictionary()

    def get(position: Position) -> T:
        if (found := made.get(position)) is None:
            found = made[position] = make(position)
        return found

    return get


class PairMemo(Generic[T]):
    """Answers about pairs of models, where many pairs together cost little more than one.

    Once a few pairs from two squads have been asked about, all of theirs are worked out. A squad is at most `size` members of
    one group. `work` answers for each of some models with each of some others, in that order.
    """

    def __init__(self, work: Callable[[Position, list[Model], list[Model]], Sequence[T]], *, size: int, singly: int) -> None:
        self._work, self._size, self._singly = work, size, singly
        self._kept = per_position(lambda _: (dict[tuple[str, str], T](), Counter[tuple[str, str]]()))

    def _squad(self, position: Position, model: Model) -> list[Model]:
        members = position.members[model.group]
        at = next((number for number, member in enumerate(members) if member.id == model.id), None)
        return [model] if at is None else members[at - at % self._size :][: self._size]

    def __call__(self, position: Position, one: Model, other: Model) -> T:
        known, asked = self._kept(position)
        if (one.id, other.id) not in known:
            squads = self._squad(position, one), self._squad(position, other)
            asked[key := (squads[0][0].id, squads[1][0].id)] += 1
            if asked[key] == self._singly + 1:
                with suppress(InputError):  # it may be about a model that nobody asked about
                    pairs = [(a.id, b.id) for a in squads[0] for b in squads[1]]
                    known.update(zip(pairs, self._work(position, *squads), strict=True))
        if (one.id, other.id) not in known:
            known[one.id, other.id] = self._work(position, [one], [other])[0]
        return known[one.id, other.id]
