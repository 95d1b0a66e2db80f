"""Finds clear lines from any part of one base to any part of another, for many pairs at once.

All the lines of a pair make one beam. A beam's middle line is tried; failing that, and failing a proof that all of its lines
are blocked, it is cut into narrower beams. The rare pair that this does not settle has its grazing lines tried as well.
A line is two complex numbers, x + iy, and is NaN if there is none.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely

from rules.geometry.beams import Beams, Rims, runs, unit
from rules.geometry.grazing import bitangents, grazed_discs, rim_to_rim
from rules.geometry.obstruction import GRAZE_CM, Blockers, Obstacles
from rules.geometry.shapes import XY, Shape, as_complex

FINEST_CM = 0.001  # a line is found if it stays clear when its ends move this far
_MOST_BEAMS, _MOST_PLAIN_BEAMS = 100_000, 1000  # for one pair; plain blockers leave the rest to the grazing lines
_MOST_GRAZED = 400
_MOST_WEIGHT = 120_000  # tested at a time, which bounds the memory
_NEAR_RIM, _FAR_RIM, _NEITHER_RIM = 1, -1, 2
_FEW_BEAMS = 16  # so few that a pass costs no more if they are cut finer


class _Cells(NamedTuple):
    """Beams that are yet to be tested. Each has a pair, a stretch of either rim, and a run of rows of the blockers."""

    pair: np.ndarray
    places: np.ndarray
    shares: np.ndarray
    first: np.ndarray
    number: np.ndarray

    def only(self, chosen: np.ndarray) -> _Cells:
        return _Cells(*(values.take(chosen, -1) for values in self))

    def cut(self, sizes: np.ndarray) -> _Cells:
        """Cuts both stretches, unless one is far shorter than the other."""
        few = len(self.pair) <= _FEW_BEAMS
        parts = np.where(3 * sizes >= np.maximum(*sizes), np.where(self.shares == 1, 4, 2) * (1 + few), 1)
        parent, child = runs(0 * self.pair, parts[0] * parts[1])
        cells, parts = self.only(parent), parts.take(parent, 1)
        shares = cells.shares / parts
        return cells._replace(places=cells.places + shares * np.divmod(child, parts[1]), shares=shares)


def _are_clear(lines: np.ndarray, obstacles: Obstacles, rows: np.ndarray) -> np.ndarray:
    clear, step = np.zeros(len(lines), bool), max(_MOST_WEIGHT // int(obstacles.weights[rows].sum()), 1)
    for begin in range(0, len(lines), step):
        beams = Beams.of_lines(lines[begin : begin + step])
        beam = np.arange(len(beams.start))
        clear[begin : begin + step] = obstacles.judge(beams, beam.repeat(len(rows)), np.tile(rows, len(beam)))[0]
    return clear


def _shortest(viewer: Shape, target: Shape) -> np.ndarray:
    return as_complex(np.array([viewer.shortest_line(target)]))


class _Search:
    def __init__(self, rims: Rims, ends: np.ndarray, blockers: Blockers, teams: np.ndarray, finest_cm: float) -> None:
        self.rims, self.ends, self.blockers, self.teams, self.finest_cm = rims, ends, blockers, teams, finest_cm
        self.obstacles, count = Obstacles(blockers), ends.shape[1]
        self.lines = np.full((count, 2), np.nan, complex)
        self.leaders = np.full(teams.max() + 1, count)  # each team's first pair that has a line
        self.spent, self.unsettled, self.was_cut = np.zeros(count, int), np.zeros(count, bool), np.zeros(count, bool)
        self.is_plain = np.bincount(blockers.pair, ~blockers.is_plain, count) == 0
        self.budget = np.where(self.is_plain, _MOST_PLAIN_BEAMS, _MOST_BEAMS)
        # A base's far rim is needless, as a line from it is only longer. But on the lower base it gives the higher line, so
        # there the near rim is needless instead, unless a blocker covers part of that base.
        self.is_lower = np.array([np.bincount(blockers.pair, low, count) > 0 for low in (blockers.far < 1, blockers.near > 0)])
        rows = np.flatnonzero((self.is_lower[0] | self.is_lower[1])[blockers.pair])
        lower = ends[self.is_lower[1, blockers.pair[rows]].astype(int), blockers.pair[rows]]
        near = self.obstacles.may_meet(rows, rims.centres[lower], rims.reach[lower])
        self.covering = rows[near], lower[near]
        is_covered = np.bincount(blockers.pair[rows[near]], minlength=count) > 0
        self.needless = np.where(self.is_lower, np.where(is_covered, _NEITHER_RIM, _NEAR_RIM), _FAR_RIM)

    def is_wanted(self, pairs: np.ndarray | int) -> np.ndarray:
        return pairs < self.leaders[self.teams[pairs]]

    def found(self, pairs: np.ndarray, lines: np.ndarray) -> None:
        self.lines[pairs] = lines
        np.minimum.at(self.leaders, self.teams[pairs], pairs)

    def bases(self, pair: int) -> tuple[Shape, Shape]:
        return self.rims.shapes[self.ends[0, pair]], self.rims.shapes[self.ends[1, pair]]

    def note_contacts(self) -> None:
        """Bases that touch see each other."""
        (start, end), reach = self.rims.centres[self.ends], self.rims.reach[self.ends].sum(0)
        for pair in np.flatnonzero(np.abs(end - start) < reach + GRAZE_CM).tolist():
            viewer, target = self.bases(pair)
            if viewer.gap(target) < GRAZE_CM:
                self.found(np.array([pair]), _shortest(viewer, target))

    def narrow(self) -> None:
        pairs = np.arange(self.ends.shape[1])
        counts, nothing = np.bincount(self.blockers.pair, minlength=len(pairs)), np.zeros(self.ends.shape)
        work = [(_Cells(pairs, nothing, nothing + 1, counts.cumsum() - counts, counts), np.arange(len(self.blockers.pair)))]
        while work:
            cells, rows = work.pop()
            cells = cells.only((self.is_wanted(cells.pair) & (self.spent[cells.pair] <= self.budget[cells.pair])).nonzero()[0])
            before = np.concatenate([[0], self.obstacles.weights[rows].cumsum()])
            weights = (before[cells.first + cells.number] - before[cells.first] + 2).cumsum()
            if (fit := max(int(weights.searchsorted(_MOST_WEIGHT)), 1)) < len(weights):
                work.append((cells.only(np.arange(fit, len(weights))), rows))
                cells = cells.only(np.arange(fit))
            if len(cells.pair):
                work += self._test(cells, rows)

    def _test(self, cells: _Cells, rows: np.ndarray) -> list[tuple[_Cells, np.ndarray]]:
        """Notes the clear lines, and returns the narrower beams that are needed."""
        ends = self.ends.take(cells.pair, 1)
        if cells.shares.min() == 1:
            beams = self.rims.whole(ends)
        else:
            beams, sides = self.rims.between(ends, cells.places, cells.shares)
            useful = (sides != self.needless.take(cells.pair, 1)).all(0).nonzero()[0]
            cells, beams = cells.only(useful), beams.only(useful)
        beam, at = runs(cells.first, cells.number)
        clear, stopped, touches = self.obstacles.judge(beams, beam, rows[at])
        self.found(cells.pair[clear], beams.middles()[clear])
        sizes, left = np.hypot(beams.wide, beams.deep), ~stopped & self.is_wanted(cells.pair)
        finest = np.maximum(*sizes) <= self.finest_cm
        self.unsettled[cells.pair[left & finest]] = True
        if not len(chosen := (left & ~finest).nonzero()[0]):
            return []
        counts = np.bincount(beam[touches], minlength=len(left))
        cells = cells._replace(first=counts.cumsum() - counts, number=counts).only(chosen).cut(sizes.take(chosen, 1))
        self.spent += np.bincount(cells.pair, minlength=len(self.spent))
        return [(cells, rows[at[touches]])]

    def graze(self, pair: int, *, hopeful: bool) -> None:
        (viewer, target), rows = self.bases(pair), np.flatnonzero(self.blockers.pair == pair)
        shortest, plain = _shortest(viewer, target), self.is_plain[pair]
        if _are_clear(shortest, self.obstacles, rows)[0]:
            return self.found(np.array([pair]), shortest)
        centres, radii = grazed_discs(viewer, target, [self.blockers.shapes[number] for number in self.blockers.shape[rows]])
        thorough = len(centres) <= _MOST_GRAZED
        for points, along in bitangents(centres, radii) if thorough else ():
            lines = rim_to_rim(points, along, viewer, target, far_rims=not plain)
            if (clear := _are_clear(lines, self.obstacles, rows)).any():
                return self.found(np.array([pair]), lines[clear][:1])
        if hopeful and self.spent[pair] > self.budget[pair] and not (plain and thorough):
            self.found(np.array([pair]), shortest)

    def inner_rims(self) -> tuple[list[int], list[Shape]]:
        """Where a blocker covers part of the lower base, the best line may end at its edge: the pairs, and those edges."""
        blockers, pair = self.blockers, self.blockers.pair
        rows, lower = self.covering
        needed = (self.spent[pair[rows]] > 0) & self.is_wanted(pair[rows])
        pairs, edges, known = [], [], dict[tuple[int, int], np.ndarray]()
        for row, end in zip(rows[needed].tolist(), lower[needed].tolist(), strict=True):
            if (key := (end, int(blockers.shape[row]))) not in known:
                base, shape = self.rims.shapes[end], blockers.shapes[key[1]]
                inner = shape.grown(FINEST_CM * 4)[0].outline().boundary & base.outline() if base.gap(shape) == 0 else None
                known[key] = shapely.get_coordinates(inner)
            if len(known[key]) > 1:
                pairs.append(int(pair[row]))
                edges.append(Shape(known[key]))
        return pairs, edges


def clear_lines(
    rims: Rims,
    ends: np.ndarray,
    blockers: Blockers,
    *,
    hopeful: bool,
    teams: np.ndarray | None = None,
    finest_cm: float = FINEST_CM,
) -> np.ndarray:
    """A clear line for each pair. The two rows of `ends` hold the viewers' and the targets' numbers in `rims`.

    Of the pairs that share a number in `teams`, only the first that has a line is sure to be given one.
    A pair that is too intricate to settle gets its shortest line if the search is `hopeful`, and otherwise none.
    """
    if not len(blockers.pair):
        return rims.centres[ends.T]
    search = _Search(rims, ends, blockers, np.arange(ends.shape[1]) if teams is None else teams, finest_cm)
    search.note_contacts()
    search.narrow()
    pairs, edges = search.inner_rims()
    if pairs:
        inner_ends = ends[:, pairs]
        inner_ends[search.is_lower[1, pairs].astype(int), np.arange(len(pairs))] = len(rims.shapes) + np.arange(len(pairs))
        inner = _Search(Rims([*rims.shapes, *edges]), inner_ends, blockers.of(np.array(pairs)), np.array(pairs), finest_cm)
        inner.narrow()
        seen = ~np.isnan(inner.lines[:, 0])
        search.found(np.array(pairs)[seen], inner.lines[seen])
        search.spent[np.array(pairs)[inner.spent > inner.budget]] += _MOST_BEAMS  # giving up on an edge is giving up on its pair
    for pair in np.flatnonzero((search.unsettled & (finest_cm <= FINEST_CM)) | (search.spent > search.budget)).tolist():
        if search.is_wanted(pair):
            search.graze(pair, hopeful=hopeful)
    return search.lines


def culprits(rims: Rims, ends: np.ndarray, blockers: Blockers, *, hopeful: bool, fewest: bool = False) -> list[list[str]]:
    """For pairs that have no line: the blockers that hide the target alone.

    Failing that, all that stand between the bases or, for the `fewest`, those that stop the line between their centres.
    """
    names: list[list[str]] = [[] for _ in range(ends.shape[1])]
    if len(blockers.pair):
        each, rows = ends.take(blockers.pair, 1), np.arange(len(blockers.pair))
        alone = np.isnan(clear_lines(rims, each, replace(blockers, pair=rows), hopeful=hopeful)[:, 0])
        shared = np.bincount(blockers.pair, alone)[blockers.pair] == 0
        if shared.any():
            clear, stopped, touches = Obstacles(blockers).judge(rims.whole(each), rows, rows)
            alone |= shared & (~clear if fewest else stopped | touches)
        for pair, shape in zip(blockers.pair[alone].tolist(), blockers.shape[alone].tolist(), strict=True):
            names[pair].append(blockers.names[shape])
    return [list(dict.fromkeys(found)) for found in names]


def line_to_show(viewer: Shape, target: Shape, blockers: Blockers, clear: np.ndarray) -> tuple[XY, XY]:
    """The shortest of a known clear line and the clear ones of an even fan, which are easier to check by eye."""
    lines = _shortest(viewer, target)
    if len(blockers.pair) and abs(lines[0, 1] - lines[0, 0]) >= GRAZE_CM:
        start, end = complex(*viewer.centre), complex(*target.centre)
        across = 1j * unit(np.array([end - start])) * np.linspace(-1, 1, 5)
        starts, ends = (
            np.r_[(start + across * viewer.reach).repeat(5), clear[0]],
            np.r_[np.tile(end + across * target.reach, 5), clear[1]],
        )
        lines = np.vstack([lines, rim_to_rim(starts, unit(ends - starts), viewer, target)])
        lines = np.vstack([lines[_are_clear(lines, Obstacles(blockers), np.arange(len(blockers.pair)))], clear])
    return line_ends(lines[np.abs(lines[:, 1] - lines[:, 0]).argmin()])


def line_ends(line: Sequence[complex] | np.ndarray) -> tuple[XY, XY]:
    start, end = map(complex, line)
    return (start.real, start.imag), (end.real, end.imag)
