"""The packaged sample game and the truth about it."""

from __future__ import annotations

import json
import math
import tomllib
from collections.abc import Iterable
from typing import Any

from game.live.demo import SAMPLES

FRAMES: list[dict[str, Any]] = json.loads((SAMPLES / "truth.json").read_text())
SETUP: dict[str, Any] = tomllib.loads((SAMPLES / "setup.toml").read_text())
OPENING, RAIDERS_MOVED, HAND, IN_ZONE, ARMOUR_MOVED, DISEMBARKED = 0, 2, 3, 4, 6, 8


def photo(frame: int) -> Any:
    return SAMPLES / FRAMES[frame]["file"]


def place(frame: int, name: str) -> list[float]:
    return FRAMES[frame]["models"][name][:2]


def nearest(models: Iterable[dict[str, Any]], point: list[float]) -> dict[str, Any]:
    return min((model for model in models if "x_cm" in model), key=lambda model: miss_cm(model, point))


def miss_cm(model: dict[str, Any], point: list[float]) -> float:
    return math.dist((model["x_cm"], model["y_cm"]), point)
