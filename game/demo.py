"""The sample game, played as if by a camera."""

from __future__ import annotations

import json
import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from importlib.resources import files
from pathlib import Path

from game.commands import perform
from game.desk import Desk
from game.referee import new_game
from game.state import State
from rules.position import read_position
from vision.feeds import Loader
from vision.pictures import read_picture
from vision.sources import LiveSource

SAMPLES = Path(str(files("sample_images")))
PAUSE_S = 7.0
# What the players say after a group has moved.
_SAID: dict[str, dict[str, object]] = {
    "blue-armour": {"do": "act", "kind": "advance", "details": {"target": "red-tanks"}},
    "red-carriers": {"do": "note", "text": "The sample ends here. Tap two bases to measure, or review the game under More."},
}


def _sample_game() -> State:
    return new_game(read_position(SAMPLES / "setup.toml"), "Sample game (rendered)", playing=True)


def _sample_camera(pause_s: float) -> Callable[[], LiveSource]:
    """Each hand shows for a moment and each position for `pause_s`; the last position stays."""
    frames = json.loads((SAMPLES / "truth.json").read_text())

    def feed() -> Iterator[Loader]:
        for frame in frames:
            load, until_s = (
                cache(partial(read_picture, SAMPLES / frame["file"])),
                time.monotonic() + (1.5 if frame["kind"] == "hand" else pause_s),
            )
            while time.monotonic() < until_s or frame is frames[-1]:
                yield load
                time.sleep(0.2)

    return lambda: LiveSource("the sample game", feed)


def play_sample(desk: Desk, pause_s: float = PAUSE_S) -> None:
    desk.open_folder(desk.data / "games" / "sample", _sample_game)
    referee, unsaid = desk.playing("sample"), dict(_SAID)

    def speak(text: str) -> None:
        if command := unsaid.pop(text.partition(":")[0], None):
            perform(referee, command)

    desk.watch(_sample_camera(pause_s), speak)
