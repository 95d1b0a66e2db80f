"""Proposes sides and groups from colour, base and nearness, so that a player confirms groups and never labels stands."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from rules.table.file import Model
from vision.tracking.costs import ALIKE_SIZES, GROUP_CM, SIDE_CM

# The hue of each, as a and b in Lab.
_NAMED_COLOURS = {
    "red": (60, 42),
    "blue": (32, -68),
    "green": (-48, 38),
    "yellow": (-8, 74),
    "purple": (53, -50),
    "orange": (37, 66),
}


def k_means(points: np.ndarray, count: int) -> np.ndarray:
    """The cluster of each point: the best of ten seeded starts, which run side by side."""
    if len(points) <= count:
        return np.arange(len(points))
    rng, apart = np.random.default_rng(0), cdist(points, points, "sqeuclidean")
    seeds = rng.integers(len(points), size=(10, 1))
    for _ in range(count - 1):  # each further seed is likely to be far from those before
        odds = (apart[seeds].min(1) + 1e-9).cumsum(1)
        seeds = np.c_[seeds, (odds < rng.random((10, 1)) * odds[:, -1:]).sum(1)]
    means = points[seeds]
    for _ in range(12):
        squared = (means**2).sum(2)[:, None] - 2 * points @ means.transpose(0, 2, 1)
        members = np.eye(count)[squared.argmin(2)].transpose(0, 2, 1)
        means = members @ points / np.maximum(members.sum(2, keepdims=True), 1)
    return squared.argmin(2)[squared.min(2).sum(1).argmin()]


def _whitened(colours: np.ndarray, places: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    """Colours in units of how much neighbours with the same base differ, who are mostly of one group."""
    apart = cdist(places, places) + 1e6 * (kinds[:, None] != kinds) + 1e7 * np.eye(len(places))
    return colours / (np.median(np.abs(colours - colours[apart.argmin(1)]), axis=0) * 1.5 + 1.5)


def _softened(squared: np.ndarray, dimensions: int) -> np.ndarray:
    return dimensions * np.log1p(squared / dimensions / 2)


def _name_costs(side: str | None, colours: np.ndarray) -> np.ndarray:
    """A side named after a colour is a little more likely to be the one painted in it."""
    if side not in _NAMED_COLOURS:
        return np.zeros(len(colours))
    named = np.array(_NAMED_COLOURS[side])
    paint = colours[:, 1:3]
    return -2 * np.maximum(paint @ named / np.linalg.norm(named) / (np.linalg.norm(paint, axis=1) + 12), 0) ** 2


def share_out(
    places: np.ndarray,
    colours: np.ndarray,
    bases: Sequence[str],
    slots: Sequence[Model],
    sides: dict[str, str | None],
    hints: np.ndarray,
) -> list[int]:
    """For each found base, a slot of the roster with that base, such that groups stand together and sides look alike.

    `hints` is what else each base costs in each slot.
    """
    if not len(places):
        return []
    kinds, groups = np.array(bases), list(dict.fromkeys(slot.group for slot in slots))
    side_names = list(dict.fromkeys(sides.get(group or "") for group in groups))
    side_of = np.array([side_names.index(sides.get(group or "")) for group in groups])
    group_of = np.array([groups.index(slot.group) for slot in slots])
    misfits = 1e5 * (kinds[:, None] != np.array([slot.base for slot in slots]))
    looks, room = _whitened(colours, places, kinds), Counter((slot.base, groups.index(slot.group)) for slot in slots)
    features = np.c_[places / GROUP_CM, looks / 2]
    crowds = {}
    for base in dict.fromkeys(bases):
        rows, owners = np.flatnonzero(kinds == base), [group for kind, group in room if kind == base]
        labels = k_means(features[rows], len(owners))
        crowds[base] = owners, [rows[labels == label] for label in np.unique(labels)]

    by_name = np.array([_name_costs(side, colours) for side in side_names]).T

    by_hint = np.array([np.where(misfits, np.inf, hints)[:, group_of == group].min(1) for group in range(len(groups))]).T
    by_hint[np.isinf(by_hint)] = 0
    traits = np.c_[looks, places / SIDE_CM]

    def side_costs(means: np.ndarray) -> np.ndarray:
        unlike, apart = (cdist(traits[:, part], means[:, part], "sqeuclidean") for part in (np.s_[:-2], np.s_[-2:]))
        return (_softened(unlike, 6) / 2 + _softened(apart, 2) + by_name)[:, side_of] + by_hint

    def settle(side_looks: np.ndarray) -> tuple[float, np.ndarray]:
        by_side = side_costs(side_looks)
        member = np.zeros((len(places), len(groups)))
        for base, (owners, clusters) in crowds.items():
            costs = np.array([[by_side[rows, g].sum() + 4 * abs(len(rows) - room[base, g]) for g in owners] for rows in clusters])
            for cluster, owner in zip(*linear_sum_assignment(costs), strict=True):
                member[clusters[cluster], owners[owner]] = 1
        for _ in range(3):
            sizes = member.sum(0)[:, None]
            spread = cdist(places, member.T @ places / np.maximum(sizes, 1), "sqeuclidean") / GROUP_CM**2
            unlike = cdist(looks, member.T @ looks / np.maximum(sizes, 1), "sqeuclidean")
            costs = (by_side + np.where(sizes.T, _softened(spread, 3) + _softened(unlike, 9) / 2, 12))[:, group_of] + misfits
            rows, chosen = linear_sum_assignment(costs)
            member = np.eye(len(groups))[group_of[chosen]]
            on_side = np.eye(len(side_names))[side_of[group_of[chosen]]]
            side_looks = on_side.T @ traits / np.maximum(on_side.sum(0), 1)[:, None]
            by_side = side_costs(side_looks)
        return float(costs[rows, chosen].sum()), chosen

    # Sides may part by their paint, their basing, or the edge that they deployed on.
    splits = [k_means(values, len(side_names)) for values in (looks, looks[:, 6:], places[:, :1], places[:, 1:])]
    starts = [
        np.array([traits[armies == army].mean(0) if (armies == army).any() else traits.mean(0) for army in order])
        for armies in splits
        for order in itertools.islice(itertools.permutations(range(len(side_names))), 6)
    ]
    return min(map(settle, starts), key=lambda result: result[0])[1].tolist()


def _deployed_apart(places: np.ndarray) -> np.ndarray | None:
    """The two armies, if they still stand along opposite edges. Models spread evenly would part by 3.5 of their spreads."""
    for along, least in ((places[:, 1:], 5.5), (places[:, :1], 8.0)):
        halves = k_means(along, 2)
        if min(np.bincount(halves, minlength=2)) >= max(0.15 * len(halves), 3):
            means = np.array([along[halves == half].mean() for half in (0, 1)])
            if np.ptp(means) > max(least * np.std(along[:, 0] - means[halves]), SIDE_CM):
                return halves
    return None


def invent_groups(places: np.ndarray, colours: np.ndarray, sizes_cm: np.ndarray) -> list[tuple[int, int]]:
    """With no roster: each base's side (0 is nearer the origin's edge) and its group within that side."""
    if not len(places):
        return []
    looks = _whitened(colours, places, np.zeros(len(places)))
    apart = cdist(places, places) - sizes_cm[:, :1] / 2 - sizes_cm[:, 0] / 2
    alike = np.abs(np.log(sizes_cm[:, None] / sizes_cm)).max(2) < ALIKE_SIZES
    friends = (apart < GROUP_CM) & alike & (cdist(looks, looks) < 7)
    if (sides := _deployed_apart(places)) is None:
        sides = k_means(friends @ looks / friends.sum(1, keepdims=True), 2)
    if len(set(sides)) == 2 and places[sides == 0, 1].mean() > places[sides == 1, 1].mean():
        sides = 1 - sides
    labels = connected_components((apart < GROUP_CM) & alike & (sides[:, None] == sides), directed=False)[1]
    return [(int(side), sorted(set(labels[sides == side])).index(label)) for side, label in zip(sides, labels, strict=True)]
