"""The part of a scene that says how the picture was calibrated, and where the turn stands."""

from __future__ import annotations

from game.state.state import State
from game.storage.record import Json


def play_json(state: State) -> Json:
    turn = state.model_dump(mode="json", include={"snapshot", "turn", "side", "acted", "actions", "chosen"})
    return turn | {"by_corners": bool(state.corners_px)}
