"""Beams: all the lines from one stretch of a rim to a stretch of another. Points are complex numbers, x + iy."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rules.geometry.shapes import Shape


def runs(firsts: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Spells out runs of consecutive numbers: for each number, the run that it is in, and the number."""
    owners = np.arange(len(counts)).repeat(counts)
    return owners, np.arange(len(owners)) + (firsts + counts - counts.cumsum())[owners]


def distinct(numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The different ones among some small numbers, in order, and each number's place among them. Quicker than sorting."""
    used = np.bincount(numbers) > 0
    return used.nonzero()[0], (used.cumsum() - 1)[numbers]


def unit(steps: np.ndarray) -> np.ndarray:
    """A step of no length points along x."""
    lengths = np.abs(steps)
    return np.where(lengths > 1e-12, steps, 1) * (1 / np.where(lengths > 1e-12, lengths, 1))


class Rings:
    """Many shapes in flat arrays."""

    def __init__(self, shapes: Sequence[Shape]) -> None:
        self.shapes = shapes
        self.counts = np.array([len(shape.vertices) for shape in shapes])
        self.firsts = self.counts.cumsum() - self.counts
        self.radii = np.array([shape.radius for shape in shapes], float)
        self.owners = np.arange(len(shapes)).repeat(self.counts)
        self.corners = np.concatenate([shape.vertices for shape in shapes], dtype=float).ravel().view(complex)
        self.following = np.arange(1, len(self.corners) + 1)
        self.following[self.firsts + self.counts - 1] = self.firsts
        self.edges = self.corners[self.following] - self.corners
        self.centres = np.add.reduceat(self.corners, self.firsts) / self.counts
        self.spokes = self.corners - self.centres[self.owners]
        self.reach = self.most(np.abs(self.spokes)) + self.radii

    def most(self, values: np.ndarray) -> np.ndarray:
        """Each shape's greatest, of values that belong to corners."""
        return np.maximum.reduceat(values, self.firsts)


class Beams(NamedTuple):
    """Each beam's middle line runs `length` from `start` in the direction `along`.

    The ends of its other lines are at most `wide` to a side of the middle line's, and `deep` before or behind them.
    These two have a row for the start and a row for the end.
    """

    start: np.ndarray
    along: np.ndarray
    length: np.ndarray
    wide: np.ndarray
    deep: np.ndarray

    @classmethod
    def of_lines(cls, lines: np.ndarray) -> Beams:
        """Single lines, from an (N, 2) array of their ends."""
        steps, nothing = lines[:, 1] - lines[:, 0], np.zeros((2, len(lines)))
        return cls(lines[:, 0], unit(steps), np.abs(steps), nothing, nothing)

    def only(self, chosen: np.ndarray) -> Beams:
        return Beams(*(values.take(chosen, -1) for values in self))

    def middles(self) -> np.ndarray:
        return np.stack([self.start, self.start + self.along * self.length], 1)

    def flare(self) -> tuple[np.ndarray, np.ndarray]:
        """At x along the middle line, no line is further from it than `width + slope * x`."""
        (first, last), (before, behind) = self.wide, self.deep
        apart = self.length > before + behind + 1e-6
        way = np.sign(last - first)
        slope = apart * (last - first) / np.where(apart, self.length + way * (before - behind), 1)
        return np.where(apart, first + np.abs(slope) * before, np.maximum(first, last)), slope


class Rims(Rings):
    """The rims of bases. A place on one is a share of the way round it, and a stretch is a place and a further share."""

    def __init__(self, shapes: Sequence[Shape]) -> None:
        super().__init__(shapes)
        self._lengths, self._tangents = np.abs(self.edges), unit(self.edges)
        self._run = self._lengths.cumsum() - self._lengths
        longest = self.most(np.arange(len(self.edges)) * (self._lengths == self.most(self._lengths)[self.owners]))
        self._axes = self._tangents[longest]
        turned = self.spokes * self._axes.conj()[self.owners]
        self._box = self.most(np.abs(turned.real)) + self.radii, self.most(np.abs(turned.imag)) + self.radii

    def whole(self, ends: np.ndarray) -> Beams:
        """The beams between whole bases, whose numbers are the two rows of `ends`."""
        start, end = self.centres[ends]
        along = unit(end - start)
        return Beams(start, along, np.abs(end - start), *self._extents(ends, along))

    def _extents(self, ends: np.ndarray, along: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        turn = self._axes[ends] * along.conj()
        cos, sin, long, short, reach = (
            np.abs(turn.real),
            np.abs(turn.imag),
            self._box[0][ends],
            self._box[1][ends],
            self.reach[ends],
        )
        return np.minimum(long * sin + short * cos, reach), np.minimum(long * cos + short * sin, reach)

    def _at(self, ends: np.ndarray, places: np.ndarray, *, arriving: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The point, the distance round the rim, and the rim's direction as it arrives there or else as it leaves."""
        steps, radii = places * self.counts[ends], self.radii[ends]
        whole = np.ceil(steps) - 1 if arriving else np.floor(steps)
        edge, part, spin = self.firsts[ends] + whole.astype(int), steps - whole, np.exp(1j * math.tau * places)
        return (
            self.corners[edge] + part * self.edges[edge] + radii * spin,
            self._run[edge] + part * self._lengths[edge] + math.tau * radii * places,
            np.where(radii > 0, 1j * spin, self._tangents[edge]),
        )

    def between(self, ends: np.ndarray, places: np.ndarray, shares: np.ndarray) -> tuple[Beams, np.ndarray]:
        """The beams between stretches; and for either end 1 if it is on the near rim for every line, -1 if on the far, or 0.

        A stretch lies in the ellipse whose foci are its two ends and whose long axis is its length. The middle line joins
        the centres of the ellipses, which are on the bases.
        """
        first, run_first, leaving = self._at(ends, places, arriving=False)
        last, run_last, arriving = self._at(ends, places + shares, arriving=True)
        entire, half = shares == 1, (last - first) * 0.5
        start, end = np.where(entire, self.centres[ends], first + half)
        along, length = unit(end - start), np.abs(end - start)
        half *= along.conj()
        across, onward = half.imag**2, half.real**2
        bulge = np.maximum((run_last - run_first) ** 2 / 4 - across - onward, 0)
        wide, deep = np.sqrt(across + bulge), np.sqrt(onward + bulge)
        if entire.any():
            wide, deep = np.where(entire, self._extents(ends, along), (wide, deep))
        way = np.stack([along, -along])
        inward = (way * leaving.conj()).imag, (way * arriving.conj()).imag
        stray = (wide[0] + wide[1] + 1e-9) / np.maximum(length - deep[0] - deep[1], 1e-12)
        sides = (np.maximum(*inward) < -stray).view(np.int8) - (np.minimum(*inward) > stray).view(np.int8)
        return Beams(start, along, length, wide, deep), sides * ~entire
