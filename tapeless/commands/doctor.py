from __future__ import annotations

import contextlib
from pathlib import Path
from typing import Annotated, Any

from typer import Argument

from tapeless.api import load_position
from tapeless.commands.options import JsonFlag, TableFile
from tapeless.commands.printing import print_json


def _print(found: dict[str, Any]) -> None:
    rate = f", {found['frames_per_s']:g} frames a second" if "frames_per_s" in found else ""
    print(f"{found['source']}: {found['size_px'][0]} x {found['size_px'][1]}{rate}")
    print("Strips:", ", ".join(f"{letter} {('missing', 'half seen', 'seen')[tags]}" for letter, tags in found["strips"].items()))
    if "error_cm" in found:
        print(f"Expect gaps to ± {found['error_cm']:g} cm, at {found['px_per_cm']:g} pixels per cm.")
        print(f"Tags on models should be at least {found['smallest_tag_cm']:g} cm.")
    for sentence in found["advice"]:
        print(sentence)


def run(
    source: Annotated[
        str | None, Argument(help="A camera's number, an address, a video or a photo. Without it, the first camera.")
    ] = None,
    table: TableFile = None,
    as_json: JsonFlag = False,
) -> None:
    """Report the cameras, the real frame rate, the strips seen and the accuracy to expect."""
    from game.measuring.doctor import examine, examine_picture
    from vision.capture.feeds import cameras
    from vision.capture.pictures import read_picture
    from vision.capture.sources import PHOTO_SUFFIXES, open_source

    known, setup, found = cameras(), load_position(table).table, {}
    if source and "://" not in source and Path(source).suffix.lower() in PHOTO_SUFFIXES:
        found = {"source": source} | examine_picture(read_picture(Path(source)), setup)
    elif source or known:
        with contextlib.closing(open_source(source or str(min(known)))) as frames:
            found = examine(frames, setup)
    if as_json:
        print_json({"cameras": known} | found)
        return
    print(
        "Cameras:",
        ", ".join(f"{number} ({name})" for number, name in known.items()) or "none found. Photos from a phone work too.",
    )
    if found:
        _print(found)
