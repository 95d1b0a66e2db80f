"""The plainest question."""

from __future__ import annotations

from rules.findings import Answer, Truth
from rules.table.file import Model
from rules.table.position import Position


def ask_distance(position: Position, first: list[Model], second: list[Model]) -> Answer:
    a, b, gap = position.nearest(first, second)
    line = position.shape(a).shortest_line(position.shape(b))
    return Answer("distance", Truth.YES, (a.id, b.id), f"{a.id} is {position.say(gap)} from {b.id}.", gap, None, line)
