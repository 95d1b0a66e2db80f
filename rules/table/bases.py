"""Base sizes, as players type them."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

_MM_PER_UNIT = {"mm": 1.0, "cm": 10.0, "inches": 25.4, "inch": 25.4, "in": 25.4, '"': 25.4}
_LENGTH = rf"(\d+(?:[.,]\d{{1,2}}|\.\d+)?)\s*({'|'.join(_MM_PER_UNIT)})?"
_SIZE = re.compile(rf"{_LENGTH}(?:\s*(?:[x×*]|by)\s*{_LENGTH})?")
_SHAPE = re.compile(r"oval|round|circle|square|rectangular|rectangle|rect|ø|⌀")
SMALLEST_MM, LARGEST_MM = 5, 600


@dataclass(frozen=True)
class Base:
    shape: Literal["round", "oval", "rectangle"]
    length_cm: float
    width_cm: float

    def __str__(self) -> str:
        length, width = f"{self.length_cm * 10:g}", f"{self.width_cm * 10:g}"
        return {"round": length, "oval": f"oval {length}x{width}", "rectangle": f"{length}x{width}"}[self.shape]

    @property
    def reach_cm(self) -> float:
        """From the centre to the furthest point."""
        return (self.length_cm**2 + self.width_cm**2) ** 0.5 / 2 if self.shape == "rectangle" else self.length_cm / 2


@lru_cache(maxsize=1024)
def parse_base(text: str) -> Base:
    """Reads `25`, `25mm`, `40 x 12`, `40×12`, `oval 60x35`, `20mm square` and the like. The long side comes first."""
    words = _SHAPE.findall(text.lower())
    size = _SIZE.fullmatch(_SHAPE.sub("", text.lower()).replace("base", "").strip())
    if not size or len(words) > 1:
        raise ValueError(f"'{text}' is not a base; write millimetres as 25, 40x12 or oval 60x35")
    first, first_unit, second, second_unit = size.groups()
    sides = [float(first.replace(",", ".")) * _MM_PER_UNIT[first_unit or second_unit or "mm"]]
    sides.append(float(second.replace(",", ".")) * _MM_PER_UNIT[second_unit or first_unit or "mm"] if second else sides[0])
    if not SMALLEST_MM <= min(sides) <= max(sides) <= LARGEST_MM:
        raise ValueError(f"'{text}' is not between {SMALLEST_MM} and {LARGEST_MM} mm; bases are given in millimetres")
    word = words[0] if words else "rectangle" if second else "round"
    if not second and word.startswith(("oval", "rect")):
        raise ValueError(f"'{text}' needs both its length and its width, as in 60x35")
    length_cm, width_cm = round(max(sides) / 10, 4), round(min(sides) / 10, 4)
    if word.startswith(("square", "rect")):
        return Base("rectangle", length_cm, width_cm)
    return Base("round" if length_cm == width_cm else "oval", length_cm, width_cm)
