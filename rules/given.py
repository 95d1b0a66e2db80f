"""What players supply with a question: the dice that they rolled and the choices that they made."""

from __future__ import annotations

import re
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from rules.schema import Strict
from rules.table import Point


def _names(value: object) -> object:
    return [name.strip() for name in value.split(",") if name.strip()] if isinstance(value, str) else value


def _points(value: object) -> object:
    return (
        [re.split(r"\s*,\s*", pair) for pair in re.findall(r"[^\s,;]+\s*,\s*[^\s,;]+|\S+", value.replace(";", " "))]
        if isinstance(value, str)
        else value
    )


Names = Annotated[list[str], BeforeValidator(_names)]
Count = Annotated[int, Field(ge=0, le=500)]


class Given(Strict):
    hits: Names = Field(default_factory=list)
    first: Names = Field(default_factory=list)
    killed: Names = Field(default_factory=list)
    barrage_hits: Names = Field(default_factory=list)
    barrage_killed: Names = Field(default_factory=list)
    barrage: Literal["before", "after"] = "before"
    bp: Count | None = None
    at: Annotated[list[Point], BeforeValidator(_points)] = Field(default_factory=list, max_length=9)
    indirect: bool = False
    assault: bool = False
    bs: Annotated[int, Field(ge=0, le=10)] | None = None
    shot_at: Count = 0
    kills: Count = 0
    crossfire: bool = False
    flies_off: bool = False
    flak: bool = False
    other_edge: bool = False
