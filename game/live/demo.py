"""The sample game, played as if by a camera."""

from __future__ import annotations

import json
import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from importlib.resources import files
from pathlib import Path

from game.commands import perform
from game.live.host import Host
from game.live.referee import new_game
from game.state.state import State
from rules.reading import read_position
from vision.capture.feeds import Loader
from vision.capture.pictures import read_picture
from vision.capture.sources import LiveSource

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


def play_sample(host: Host, folder: Path, pause_s: float = PAUSE_S) -> None:
    host.open_folder(folder / "sample", _sample_game)
    referee, unsaid = host.playing("sample"), dict(_SAID)

    def speak(text: str) -> None:
        if command := unsaid.pop(text.partition(":")[0], None):
            perform(referee, command)

    host.watch([_sample_camera(pause_s)], speak)
