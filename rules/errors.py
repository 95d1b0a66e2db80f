"""The one error for input that cannot be used."""

from __future__ import annotations

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Input that Tapeless cannot use. The message is one sentence with the cause and the cure."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of a sentence about an unknown word: its likely spelling, or the choices."""
    choices = sorted(known)
    if close := get_close_matches(word.lower(), choices, 1):
        return f"did you mean '{close[0]}'?"
    if not choices:
        return "there are none, so add it or remove the mention."
    return f"use one of {', '.join(choices[:24])}{', ...' * (len(choices) > 24)}."


class NotFoundError(InputError):
    """A game or an export that does not exist."""
