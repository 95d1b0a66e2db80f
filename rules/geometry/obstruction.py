"""The obstruction test: whether a beam's middle line is clear, and whether all of its lines are surely blocked."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rules.geometry.beams import Beams, Rings, distinct, runs, unit
from rules.geometry.shapes import Shape

GRAZE_CM = 1e-4  # blockers are this much larger than drawn, so that two which abut leave no slit
_NOTHING_CM = 1e-7
_ARC = 8  # a polygon's edges are looked up this many at a time


@dataclass(frozen=True)
class Blockers:
    """What may stand in the way of some pairs of bases: a row for each pair and shape, in order of `pair`.

    A row's shape blocks a line that runs more than `depth_cm` inside it, counting only the part between the shares `near`
    and `far` of the line's length. Elsewhere the line passes over it.
    """

    shapes: Sequence[Shape]
    names: Sequence[str]
    pair: np.ndarray
    shape: np.ndarray
    depth_cm: np.ndarray
    near: np.ndarray
    far: np.ndarray

    def only(self, rows: np.ndarray) -> Blockers:
        columns = (self.pair, self.shape, self.depth_cm, self.near, self.far)
        return Blockers(self.shapes, self.names, *(column[rows] for column in columns))

    def of(self, pairs: np.ndarray) -> Blockers:
        """For a new list of pairs, each with the blockers of one of the old."""
        firsts = self.pair.searchsorted(pairs)
        owners, rows = runs(firsts, self.pair.searchsorted(pairs, "right") - firsts)
        return replace(self.only(rows), pair=owners)

    @property
    def is_plain(self) -> np.ndarray:
        """For each row, whether it blocks every line that touches it."""
        return (self.depth_cm == 0) & (self.near == 0) & (self.far == 1)


def low_shares(eye_cm: np.ndarray, aim_cm: np.ndarray, top_cm: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The shares of a line, from one level to another, between which it is below a top. They are equal if it never is."""
    rise = aim_cm - eye_cm
    share = np.clip((top_cm - _NOTHING_CM - eye_cm) / np.where(np.abs(rise) > 1e-12, rise, 1e-12), 0, 1)
    falling, always = rise < -1e-12, (top_cm >= np.maximum(eye_cm, aim_cm)) & (top_cm > np.minimum(eye_cm, aim_cm))
    return np.where(falling & ~always, share, 0), np.where(falling | always, 1, share)


class _Lanes(NamedTuple):
    """Beams, each with one blocker. In a lane's frame, x runs along the middle line from its start."""

    start: np.ndarray
    turn: np.ndarray
    width: np.ndarray
    slope: np.ndarray
    widest: np.ndarray  # the beam's half width beside the blocker
    low: np.ndarray  # the blocker counts for the middle line from here to `high`
    high: np.ndarray
    low_slack: np.ndarray  # and for any other line, from and to somewhere within these of those
    high_slack: np.ndarray
    shape: np.ndarray
    centre: np.ndarray

    def only(self, chosen: np.ndarray) -> _Lanes:
        return _Lanes(*(values[chosen] for values in self))


class Obstacles(Rings):
    """The shapes of some blockers, ready to be tested against many beams."""

    def __init__(self, blockers: Blockers) -> None:
        kinds, self._shape = distinct(2 * blockers.shape + (blockers.depth_cm == 0))
        super().__init__([blockers.shapes[number] for number in (kinds // 2).tolist()])
        self.blockers, self._is_disc = blockers, self.counts == 1
        graze = GRAZE_CM * (kinds % 2)
        self.radii, self.reach = self.radii + graze * self._is_disc, self.reach + 15 * graze
        self.corners = self.corners + (graze * ~self._is_disc)[self.owners] * mitres(self)
        self._posts = self.corners[self.firsts + self.counts * np.arange(8)[:, None] // 8]
        self._arc_counts = -(-self.counts // _ARC)
        self.weights = self._arc_counts[self._shape] + 1  # for each row, the memory that testing it takes

    @cached_property
    def _arcs(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """The first arc of each shape; and each arc's corners, and the centre and radius of a circle round them."""
        owners, numbers = runs(0 * self._arc_counts, self._arc_counts)
        counts = self.counts[owners, None]
        corners = self.corners[
            self.firsts[owners, None] + np.minimum(numbers[:, None] * _ARC + np.arange(_ARC + 1), counts) % counts
        ]
        centres = corners.sum(1) / (_ARC + 1)
        return self._arc_counts.cumsum() - self._arc_counts, corners, centres, np.abs(corners - centres[:, None]).max(1)

    def may_meet(self, rows: np.ndarray, centres: np.ndarray, radii: np.ndarray) -> np.ndarray:
        """Whether each row's shape may meet a circle."""
        return np.abs(self.centres[self._shape[rows]] - centres) <= self.reach[self._shape[rows]] + radii

    def judge(self, beams: Beams, beam: np.ndarray, row: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Tests each `beam` against a `row` of the blockers.

        For each beam: whether its middle line is clear, and whether one blocker surely stops all of its lines.
        For each test, unless its beam is stopped: whether the blocker may touch any line.
        """
        count, touches = len(beams.start), np.zeros(len(beam), bool)
        clear, stopped = np.ones(count, bool), np.zeros(count, bool)
        tests, lanes = self._lanes(beams, beam, row)
        beam, depth_cm = beam[tests], self.blockers.depth_cm[row[tests]]
        stopped[beam[self._astride(lanes, depth_cm == 0)]] = True
        # The cheap kinds go first, since a beam that they stop needs no more tests.
        detailed = self.counts > 2 * _ARC
        simple = ~self._is_disc & ~detailed
        for kind, measure in (
            (self._is_disc, self._through_discs),
            (simple, self._through_polygons),
            (detailed, self._through_polygons),
        ):
            if len(chosen := (kind[lanes.shape] & ~stopped[beam]).nonzero()[0]):
                inside, least, crossed, touches[tests[chosen]] = measure(lanes.only(chosen))
                allowed = depth_cm[chosen]
                clear[beam[chosen[inside > allowed + _NOTHING_CM]]] = False
                stopped[beam[chosen[(least > allowed + _NOTHING_CM) | (crossed & (allowed == 0))]]] = True
        return clear & ~stopped, stopped, touches

    def _lanes(self, beams: Beams, beam: np.ndarray, row: np.ndarray) -> tuple[np.ndarray, _Lanes]:
        """The tests in which the circle round the blocker meets the beam."""
        shape, near, far = self._shape[row], self.blockers.near[row], self.blockers.far[row]
        start, turn, length = beams.start[beam], beams.along.conj()[beam], beams.length[beam]
        width, slope = (values[beam] for values in beams.flare())
        before, change = beams.deep[0][beam], (beams.deep[1] - beams.deep[0])[beam]
        centre, reach = (self.centres[shape] - start) * turn, self.reach[shape]
        widest = np.minimum(width + slope * centre.real + np.abs(slope) * reach, np.maximum(*beams.wide)[beam])
        lanes = _Lanes(
            start,
            turn,
            width,
            slope,
            widest,
            near * length,
            far * length,
            before + near * change,
            before + far * change,
            shape,
            centre,
        )
        met = (centre.real + reach >= lanes.low - lanes.low_slack) & (centre.real - reach <= lanes.high + lanes.high_slack)
        tests = (met & (np.abs(centre.imag) <= reach + widest)).nonzero()[0]
        return tests, lanes.only(tests)

    def _astride(self, lanes: _Lanes, among: np.ndarray) -> np.ndarray:
        """A quick proof: the lanes whose blocker is wholly between the ends, and has corners on both sides of the beam."""
        x, reach = lanes.centre.real, self.reach[lanes.shape]
        between = (x - reach > lanes.low + lanes.low_slack) & (x + reach < lanes.high - lanes.high_slack)
        lane = (among & between & (np.abs(lanes.centre.imag) + lanes.width + lanes.slope * x < reach)).nonzero()[0]
        posts = (self._posts.take(lanes.shape[lane], 1) - lanes.start[lane]) * lanes.turn[lane]
        half = lanes.width[lane] + lanes.slope[lane] * posts.real
        return lane[(posts.imag > half).any(0) & (posts.imag < -half).any(0)]

    def _through_discs(self, lanes: _Lanes) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        x, y, squared = lanes.centre.real, np.abs(lanes.centre.imag), self.radii[lanes.shape] ** 2
        half, sure = (np.sqrt(np.maximum(squared - side**2, 0)) for side in (y, y + lanes.widest))
        inside = np.minimum(x + half, lanes.high) - np.maximum(x - half, lanes.low)
        least = np.minimum(x + sure, lanes.high - lanes.high_slack) - np.maximum(x - sure, lanes.low + lanes.low_slack)
        return inside, least, np.zeros(len(x), bool), np.ones(len(x), bool)

    def _edges_beside(self, lanes: _Lanes) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The edges that come within the beam's width of its middle line: the lane, and both ends in its frame."""
        firsts, corners, centres, radii = self._arcs
        lane, arc = runs(firsts[lanes.shape], self._arc_counts[lanes.shape])
        start, turn, widest = lanes.start[lane], lanes.turn[lane], lanes.widest[lane]
        met = (np.abs(((centres[arc] - start) * turn).imag) <= radii[arc] + widest).nonzero()[0]
        points = (corners.take(arc[met], 0) - start[met, None]) * turn[met, None]
        left, right = points.imag > widest[met, None], points.imag < -widest[met, None]
        kept = np.flatnonzero(~((left[:, 1:] & left[:, :-1]) | (right[:, 1:] & right[:, :-1])))
        arc = kept // _ARC
        return lane[met[arc]], points.take(kept + arc), points.take(kept + arc + 1)

    def _through_polygons(self, lanes: _Lanes) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """How far the middle line runs inside, the least that any line does, whether all cross an edge, and whether any may."""
        count, (lane, a, b) = len(lanes.start), self._edges_beside(lanes)
        x0, y0, x1, y1 = a.real.copy(), a.imag.copy(), b.real.copy(), b.imag.copy()
        dx, dy = np.where(x1 == x0, 1e-15, x1 - x0), np.where(y1 == y0, 1e-15, y1 - y0)
        low, high = (lanes.low + lanes.low_slack)[lane], (lanes.high - lanes.high_slack)[lane]

        leaves = (y1 > 0).view(np.int8) - (y0 > 0).view(np.int8)
        at = x0 - y0 * dx / dy * np.abs(leaves)
        inside = np.bincount(lane, leaves * np.minimum(np.maximum(at, lanes.low[lane]), lanes.high[lane]), count)
        least = np.bincount(lane, leaves * np.minimum(np.maximum(at, low), high), count)

        # Another line can be outside where the middle one is inside only abreast of an edge that is in the beam.
        widest = lanes.widest[lane]
        sides = [x0 + dx * np.minimum(np.maximum((side - y0) / dy, 0), 1) for side in (-widest, widest)]
        first, last = np.minimum(*sides), np.maximum(*sides)
        least -= np.bincount(lane, np.maximum(np.minimum(last, high) - np.maximum(first, low), 0), count)
        met = (last >= (lanes.low - lanes.low_slack)[lane]) & (first <= (lanes.high + lanes.high_slack)[lane])
        touches = inside > _NOTHING_CM
        touches[lane[met]] = True

        # Every line crosses a chain of edges that stays between the ends and reaches both sides of the beam.
        between = (np.maximum(x0, x1) > low) & (np.minimum(x0, x1) < high) & (low < high)
        joined = np.zeros(len(lane), bool)
        joined[1:] = (a[1:] == b[:-1]) & (lane[1:] == lane[:-1]) & ((x0 > low) & (x0 < high))[1:]
        chain, width, slope = (~joined).cumsum(), lanes.width[lane], lanes.slope[lane]
        left, right = np.zeros((2, len(lane) + 1), bool)
        for x, y in ((x0, y0), (x1, y1)):
            cut = np.minimum(np.maximum(x, low), high)
            side, half = y + (cut - x) * dy / dx, width + slope * cut + _NOTHING_CM
            left[chain[between & (side > half)]] = right[chain[between & (side < -half)]] = True
        crossed = np.zeros(count, bool)
        crossed[lane[(left & right)[chain]]] = True
        return inside, least, crossed, touches


def mitres(rings: Rings) -> np.ndarray:
    """How each corner of some polygons moves when their edges move out a little. A corner given twice moves as one."""
    real = np.flatnonzero((np.abs(rings.edges) > 1e-9) | (rings.counts == 1)[rings.owners])
    firsts, lasts = (
        real.searchsorted(rings.firsts)[rings.owners],
        real.searchsorted(rings.firsts + rings.counts)[rings.owners] - 1,
    )
    onward = real.searchsorted(np.arange(len(rings.edges)))
    outward = -1j * unit(rings.edges[real])
    after, before = outward[np.where(onward > lasts, firsts, onward)], outward[np.where(onward > firsts, onward - 1, lasts)]
    return (after + before) / np.maximum(1 + (after * before.conj()).real, 0.01)
