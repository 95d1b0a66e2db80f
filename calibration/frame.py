"""Where the table's origin and +x direction lie, given the solved strips."""

from __future__ import annotations

import cmath
import itertools
from dataclasses import dataclass
from typing import Literal

import numpy as np

from calibration.errors import CalibrationError
from calibration.strips import LENGTH_CM, WIDTH_CM

# How the frame is tied to the table: by strips A and B, by one of them alone (to a centimetre or so), or not at all.
Tie = Literal["both", "one", "none"]
_CORNER_TO_CENTRE = complex(LENGTH_CM, WIDTH_CM) / 2


@dataclass(frozen=True)
class Lying:
    """A strip on the table. Points and directions are complex numbers."""

    letter: str
    centre: complex
    along: complex


@dataclass(frozen=True)
class TableFrame:
    origin: complex
    x_axis: complex
    tie: Tie

    def of(self, point: complex) -> complex:
        return (point - self.origin) / self.x_axis


def _between(a: Lying, b: Lying) -> TableFrame:
    x_axis = (b.centre - a.centre) / abs(b.centre - a.centre)
    return TableFrame(a.centre - _CORNER_TO_CENTRE * x_axis, x_axis, "both")


def _flush(a: Lying, b: Lying) -> bool:
    return all(abs((strip.along / _between(a, b).x_axis).imag) < 0.1 for strip in (a, b))


def table_frame(strips: list[Lying], *, rightwards: complex, width_cm: float | None) -> TableFrame:
    """`rightwards` is the picture's own x direction, which serves when neither A nor B does."""
    corner_a, corner_b = ([strip for strip in strips if strip.letter == letter] for letter in "AB")
    pairs = list(itertools.product(corner_a, corner_b))
    if len(pairs) > 1:
        pairs = [pair for pair in pairs if _flush(*pair)]
        if len(pairs) != 1:
            raise CalibrationError(f"Strip {'A' if len(corner_a) > 1 else 'B'} is in the picture twice: take the spare away.")
    if pairs:
        frame = _between(*pairs[0])
        if all(frame.of(strip.centre).imag < -WIDTH_CM for strip in strips if strip.letter not in "AB"):
            raise CalibrationError("Strips A and B are the wrong way round: seen from their edge, put A left and B right.")
        return frame
    if len(corner_a + corner_b) == 1 and (corner_a or width_cm):
        (strip,) = corner_a + corner_b
        inwards = sum(other.centre - strip.centre for other in strips)
        x_axis = strip.along if (inwards / strip.along).imag > 0 else -strip.along
        place = _CORNER_TO_CENTRE if corner_a else (width_cm or 0) - _CORNER_TO_CENTRE.conjugate()
        return TableFrame(strip.centre - place * x_axis, x_axis, "one")
    x_axis = cmath.rect(1, cmath.phase(rightwards))
    centres = np.array([strip.centre for strip in strips]) / x_axis
    return TableFrame((complex(centres.real.min(), centres.imag.min()) - _CORNER_TO_CENTRE) * x_axis, x_axis, "none")
