"""What players supply with a question: the dice that they rolled and the choices that they made."""

from __future__ import annotations

import re
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator

from rules.forms import asked
from rules.table.file import Point
from rules.table.schema import Strict


def _names(value: object) -> object:
    return [name.strip() for name in value.split(",") if name.strip()] if isinstance(value, str) else value


def _points(value: object) -> object:
    return (
        [re.split(r"\s*,\s*", pair) for pair in re.findall(r"[^\s,;]+\s*,\s*[^\s,;]+|\S+", value.replace(";", " "))]
        if isinstance(value, str)
        else value
    )


Names = Annotated[list[str], BeforeValidator(_names)]


def _count(title: str) -> Any:
    return asked(title, "number", default=0, ge=0, le=500)


class Given(Strict):
    hits: Names = asked("The hits that you rolled", "text", default_factory=list, examples=["4 ap, 1 at lance, 1 macro"])
    first: Names = asked("Put first among equals", "targets", default_factory=list)
    killed: Names = asked("Killed by the normal hits", "targets", default_factory=list)
    barrage_hits: Names = asked("Hit by a barrage", "targets", default_factory=list)
    barrage_killed: Names = asked("Killed by the barrage", "targets", default_factory=list)
    barrage: Literal["before", "after"] = asked("A barrage is fired before or after the rest", "choice", default="before")
    bp: int | None = asked("Barrage points", "number", default=None, ge=0, le=500)
    at: Annotated[list[Point], BeforeValidator(_points)] = asked(
        "I place the templates", "points", default_factory=list, max_length=9
    )
    indirect: bool = asked("Indirect fire", "flag", default=False)
    assault: bool = asked("In an assault", "flag", default=False)
    shot_at: int = _count("Times shot at")
    kills: int = _count("Casualties and damage")
    crossfire: bool = asked("Caught in a crossfire", "flag", default=False)
    flies_off: bool = asked("It flies off", "flag", default=False)
    flak: bool = asked("Shot at by flak", "flag", default=False)
    other_edge: bool = asked("It leaves by another edge", "flag", default=False)
