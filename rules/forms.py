"""What a system tells the page to offer: its words, and the fields of its forms."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

from pydantic import Field


@dataclass(frozen=True)
class Vocabulary:
    model_traits: tuple[str, ...] = ()
    group_traits: tuple[str, ...] = ()
    weapon_rules: tuple[str, ...] = ()


@dataclass(frozen=True)
class UnitKind:
    """A profile that one tap gives to a proposed group."""

    label: str
    traits: tuple[str, ...]
    speed_cm: float | None = None


@dataclass(frozen=True)
class Forms:
    group_word: str = "group"
    unit_kinds: tuple[UnitKind, ...] = ()
    usual_actions: tuple[str, ...] = ()  # shown without unfolding
    extra_keys: tuple[str, ...] = ()  # those of `dc`, `bp`, `arc` and `blast_markers` that the game uses


def asked(title: str, control: Literal["flag", "number", "text", "targets", "choice", "points"], **more: Any) -> Any:
    """A field of what players supply with a question, and how the page asks for it. `more` goes to pydantic's `Field`."""
    return Field(title=title, json_schema_extra={"control": control}, **more)
