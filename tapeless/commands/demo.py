from __future__ import annotations

from importlib.resources import as_file, files
from pathlib import Path

from tapeless.commands import measure


def run() -> None:
    """Referee a sample photo, with no camera."""
    with as_file(files("sample_images") / "table.toml") as table:
        measure.run(table.with_name("03.jpg"), table, picture=Path("tapeless-demo.jpg"))
