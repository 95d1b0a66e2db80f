"""The part of a scene that the set-up and the armies' pages need."""

from __future__ import annotations

from game.state.state import State
from game.storage.record import Json


def setup_json(state: State) -> Json:
    return {"guessed": state.guessed}
