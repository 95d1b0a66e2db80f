"""What the benchmarks share: a rendered game, timing, and the yardstick."""

from __future__ import annotations

import argparse
import json
import multiprocessing
import statistics
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import cv2
from pupil_apriltags import Detector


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


@cache
def _detector() -> Detector:
    """Kept alive, since the library's destructor can crash."""
    return Detector(families="tag36h11", nthreads=1, quad_decimate=1.0)


def _tag_pass_s(photo: Path) -> float:
    grey, detector = cv2.imread(str(photo), cv2.IMREAD_GRAYSCALE), _detector()
    return seconds(lambda: detector.detect(grey), 5)


def yardstick_s(photo: Path) -> float:
    """One single-threaded, whole-frame pass of pupil-apriltags, in a process of its own so that its memory is not counted."""
    with multiprocessing.Pool(1) as pool:
        taken = pool.apply(_tag_pass_s, [photo])
    print(f"{'yardstick':44}{taken:7.3f} s")
    return taken


def show(what: str, taken_s: float, yardstick: float) -> None:
    print(f"{what:44}{taken_s:7.3f} s {taken_s / yardstick:7.3f} yardsticks", flush=True)
