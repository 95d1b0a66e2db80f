from __future__ import annotations

from typing import Annotated

from typer import Argument

from rules.position import read_position
from rules.questions import QUESTIONS, ask
from tapeless.commands.options import File, Json
from tapeless.commands.printing import print_json

Question = Annotated[str, Argument(help=f"One of: {', '.join(QUESTIONS)}.")]
Subject = Annotated[str, Argument(help="A model's or a group's id.")]


def run(file: File, question: Question, a: Subject, b: Subject, as_json: Json = False) -> None:
    """Ask about two models or groups: sight, cover, distance and more."""
    answer = ask(read_position(file), question, a, b)
    if as_json:
        print_json(answer.to_json())
    else:
        print(f"{answer.answer}: {answer.text}")
