"""The questions that a player can ask about a position."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rules.assaults import ask_intermingled
from rules.barrages import ask_barrage
from rules.cover import ask_cover
from rules.crossfire import ask_crossfire
from rules.errors import InputError, suggestion
from rules.findings import Answer, Truth
from rules.given import Given
from rules.hits import ask_hits
from rules.melee import ask_assault, ask_counter_charge
from rules.morale import ask_blast_markers
from rules.position import Position
from rules.ruleset import Ruleset
from rules.scenario import ask_objectives
from rules.schema import as_word, validated
from rules.shooting import ask_shoot
from rules.sight import ask_sight
from rules.table import Model


def ask_distance(position: Position, first: list[Model], second: list[Model]) -> Answer:
    a, b, gap = position.nearest(first, second)
    line = position.shape(a).shortest_line(position.shape(b))
    return Answer("distance", Truth.YES, (a.id, b.id), f"{a.id} is {position.say(gap)} from {b.id}.", gap, None, line)


def _ask_orbital(position: Position, targets: list[Model], given: Given) -> Answer:
    return ask_barrage(position, [], targets, given, orbital=True)


@dataclass(frozen=True)
class Question:
    """`asker` takes the position, `subjects` lists of models and, if the question `takes` any values, a `Given`."""

    asker: Callable[..., Answer]
    subjects: int = 2
    takes: tuple[str, ...] = ()
    epic_only: bool = False


QUESTIONS = {
    "distance": Question(ask_distance),
    "sight": Question(ask_sight),
    "cover": Question(ask_cover),
    "shoot": Question(ask_shoot, takes=("indirect", "bs")),
    "crossfire": Question(ask_crossfire, epic_only=True),
    "barrage": Question(ask_barrage, takes=("bp", "at", "indirect"), epic_only=True),
    "hits": Question(ask_hits, 2, ("hits", "assault", "first", "killed", "barrage_hits", "barrage_killed", "barrage"), True),
    "intermingled": Question(ask_intermingled, epic_only=True),
    "assault": Question(ask_assault, epic_only=True),
    "counter-charge": Question(ask_counter_charge, epic_only=True),
    "orbital": Question(_ask_orbital, 1, ("bp", "at"), True),
    "blast-markers": Question(ask_blast_markers, 1, ("shot_at", "kills", "crossfire", "flies_off", "flak", "other_edge"), True),
    "objectives": Question(ask_objectives, 0),
}


def questions_for(rules: Ruleset) -> dict[str, Question]:
    return {name: question for name, question in QUESTIONS.items() if rules.assault or not question.epic_only}


def ask(position: Position, name: str, subjects: Sequence[str], given: Mapping[str, Any] | None = None) -> Answer:
    if (question := QUESTIONS.get(str(as_word(name)))) is None:
        raise InputError(f"'{name}' is not a question; {suggestion(name, QUESTIONS)}")
    if len(subjects) != question.subjects:
        raise InputError(
            f"The question '{name}' is about {('no model or group', 'one group', 'two models or groups')[question.subjects]}; "
            "name that many."
        )
    values = validated(Given, dict(given or {}), f"The question '{name}'")
    if unused := sorted(values.model_fields_set - set(question.takes)):
        raise InputError(f"The question '{name}' does not take '{unused[0]}'; leave it out.")
    sets = [position.named(subject) for subject in subjects]
    if len(sets) == 2 and {model.id for model in sets[0]} & {model.id for model in sets[1]}:
        raise InputError(f"'{subjects[0]}' and '{subjects[1]}' share a model; name two different models or groups.")
    return question.asker(position, *sets, *[values] * bool(question.takes))
