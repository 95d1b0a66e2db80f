"""What the benchmarks share: a rendered game, timing, and the yardstick."""

from __future__ import annotations

import argparse
import json
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cv2
from pupil_apriltags import Detector

_TAGS = Detector(families="tag36h11", nthreads=1, quad_decimate=1.0)


def game_from_arguments(description: str | None) -> tuple[Path, list[dict[str, Any]]]:
    """The folder that `training.games` wrote, and the truth about its frames."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("game", type=Path, help="a folder written by training.games")
    folder = parser.parse_args().game
    return folder, json.loads((folder / "truth.json").read_text())


def seconds(work: Callable[[], object], runs: int = 1) -> float:
    """The median of some runs."""
    times = []
    for _ in range(runs):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def yardstick_s(photo: Path) -> float:
    """One single-threaded, whole-frame pass of pupil-apriltags."""
    grey = cv2.imread(str(photo), cv2.IMREAD_GRAYSCALE)
    print(f"{'yardstick':44}{(taken := seconds(lambda: _TAGS.detect(grey), 5)):7.3f} s")
    return taken


def show(what: str, taken_s: float, yardstick: float) -> None:
    print(f"{what:44}{taken_s:7.3f} s {taken_s / yardstick:7.3f} yardsticks", flush=True)
