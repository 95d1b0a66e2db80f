"""Times `measure` on a photo, stage by stage and as a whole process with its memory, and a later photo's upload to a game."""

from __future__ import annotations

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import cv2

from benchmarks.common import seconds, show, yardstick_s
from game.live.referee import Referee, new_game
from game.measuring.photo import calibrated
from rules.reading import read_position
from rules.system import check
from tests.support.servers import COMMAND
from vision.capture.pictures import read_picture
from vision.detection.detect import detect
from vision.placing import markers as viewing
from vision.tracking.tracker import Tracker
from vision.view import straighten

_MOVING_S = 2.0  # between two photos, in which a game prepares for the next
# A child's peak counts its parent's memory at the fork, so a small process stands between.
_PEAK = (
    "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], check=True); print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
)


def whole_process(what: str, photo: Path, setup: Path, yardstick: float, *more: str) -> None:
    command = [*COMMAND, "measure", str(photo), "--table", str(setup), "--json", *more]
    show(what, seconds(lambda: subprocess.run(command, check=True, capture_output=True), 5), yardstick)
    peak_kb = subprocess.run([sys.executable, "-c", _PEAK, *command], check=True, capture_output=True).stdout.split()[-1]
    print(f"{'  its peak memory':44}{int(peak_kb) * 1024 / 1e6:7.0f} MB")


def upload_s(photo: Path, setup: Path, later: Path) -> float:
    """From the later photo's file to its ruling, in a game that has seen the first."""
    with (
        tempfile.TemporaryDirectory() as scratch,
        closing(Referee(Path(scratch), lambda: new_game(read_position(setup), playing=True))) as referee,
    ):
        referee.see(read_picture(photo))
        time.sleep(_MOVING_S)
        return seconds(lambda: referee.see(read_picture(later)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photo", type=Path)
    parser.add_argument("table", type=Path, help="its table file")
    parser.add_argument("--empty", type=Path, help="the table before deployment")
    parser.add_argument("--later", type=Path, help="the table after a move")
    given = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # a player's Python keeps its bytecode between runs
    photo, setup = given.photo, given.table
    yardstick, position, picture = yardstick_s(photo), read_position(setup), read_picture(photo)
    table = position.table
    view = viewing.view_of(picture, table, calibrated(picture, table, viewing.Markers()))
    observation = detect(view, table)
    found = Tracker(table).survey([observation]).table
    stages = {
        "decoding": lambda: read_picture(photo),
        "tags and calibration": lambda: calibrated(replace(picture), table, viewing.Markers()),  # a picture keeps its tags
        "straightening": lambda: straighten(picture, view.camera, view.box),
        "network and free outlines": lambda: detect(view, table),
        "labels and true outlines": lambda: Tracker(table).survey([observation]),
        "rules": lambda: check(position.with_table(found)),
    }
    for name, stage in stages.items():
        show(name, seconds(stage, 3), yardstick)
    whole_process("the whole process", photo, setup, yardstick)
    if given.empty:
        whole_process("the whole process, with --empty", photo, setup, yardstick, "--empty", str(given.empty))
    if given.later:
        show(
            "from a later photo to its ruling",
            statistics.median(upload_s(photo, setup, given.later) for _ in range(3)),
            yardstick,
        )
    with tempfile.TemporaryDirectory() as scratch:
        zoom, large = (48e6 / picture.grey.size) ** 0.5, Path(scratch, "large.jpg")
        cv2.imwrite(str(large), cv2.resize(picture.rgb[..., ::-1], None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC))
        whole_process("the whole process, enlarged to 48 MP", large, setup, yardstick)


if __name__ == "__main__":
    main()
