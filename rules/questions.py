"""The questions that a player can ask about two models or groups."""

from __future__ import annotations

from collections.abc import Callable

from rules.assaults import ask_intermingled
from rules.cover import ask_cover
from rules.crossfire import ask_crossfire
from rules.errors import InputError, suggestion
from rules.findings import Answer, Truth
from rules.position import Position
from rules.schema import as_word
from rules.sight import ask_sight
from rules.table import Model


def ask_distance(position: Position, first: list[Model], second: list[Model]) -> Answer:
    a, b, gap = position.nearest(first, second)
    line = position.shape(a).shortest_line(position.shape(b))
    return Answer("distance", Truth.YES, (a.id, b.id), f"{a.id} is {position.say(gap)} from {b.id}.", gap, None, line)


QUESTIONS: dict[str, Callable[[Position, list[Model], list[Model]], Answer]] = {
    "sight": ask_sight,
    "cover": ask_cover,
    "intermingled": ask_intermingled,
    "crossfire": ask_crossfire,
    "distance": ask_distance,
}


def ask(position: Position, question: str, first: str, second: str) -> Answer:
    if (asker := QUESTIONS.get(str(as_word(question)))) is None:
        raise InputError(f"'{question}' is not a question; {suggestion(question, QUESTIONS)}")
    some, others = position.named(first), position.named(second)
    if {model.id for model in some} & {model.id for model in others}:
        raise InputError(f"'{first}' and '{second}' share a model; name two different models or groups.")
    return asker(position, some, others)
