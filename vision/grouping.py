"""Proposes sides and groups from colour, base and nearness, so that a player confirms groups and never labels stands."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Sequence

import cv2
import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from rules.table import Model

_NEAR_CM = 5.0
_NAMED_COLOURS = {
    "red": (190, 30, 30),
    "blue": (30, 60, 190),
    "green": (40, 140, 50),
    "yellow": (220, 200, 40),
    "purple": (120, 40, 160),
    "orange": (230, 120, 20),
}


def k_means(points: np.ndarray, count: int) -> np.ndarray:
    """The cluster of each point: the best of several seeded starts."""
    if len(points) <= count:
        return np.arange(len(points))
    cv2.setRNGSeed(0)
    criteria = (cv2.TERM_CRITERIA_MAX_ITER, 20, 0)
    return cv2.kmeans(points.astype(np.float32), count, np.zeros(0), criteria, 10, cv2.KMEANS_PP_CENTERS)[1].ravel()


def _whitened(colours: np.ndarray, places: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    """Colours in units of how much neighbours with the same base differ, who are mostly of one group."""
    apart = cdist(places, places) + 1e6 * (kinds[:, None] != kinds) + 1e7 * np.eye(len(places))
    return colours / (np.median(np.abs(colours - colours[apart.argmin(1)]), axis=0) * 1.5 + 1.5)


def _softened(squared: np.ndarray, dimensions: int) -> np.ndarray:
    return dimensions * np.log1p(squared / dimensions / 2)


def _name_cost(side: str | None, paint: np.ndarray) -> float:
    """A side named after a colour is more likely to be painted in it."""
    if side not in _NAMED_COLOURS:
        return 0.0
    named = cv2.cvtColor(np.array([[_NAMED_COLOURS[side]]], np.uint8), cv2.COLOR_RGB2Lab)[0, 0, 1:] - 128.0
    return -float(named @ paint[4:6] / np.linalg.norm(named) / (np.linalg.norm(paint[4:6]) + 5))


def share_out(
    places: np.ndarray, colours: np.ndarray, bases: Sequence[str], slots: Sequence[Model], sides: dict[str | None, str | None]
) -> list[int]:
    """For each found base, a slot of the roster with that base, such that groups stand together and sides look alike."""
    if not len(places):
        return []
    kinds, groups = np.array(bases), list(dict.fromkeys(slot.group for slot in slots))
    side_names = list(dict.fromkeys(sides.get(group) for group in groups))
    side_of = np.array([side_names.index(sides.get(group)) for group in groups])
    group_of = np.array([groups.index(slot.group) for slot in slots])
    misfits = 1e5 * (kinds[:, None] != np.array([slot.base for slot in slots]))
    looks, room = _whitened(colours, places, kinds), Counter((slot.base, groups.index(slot.group)) for slot in slots)
    features = np.c_[places / _NEAR_CM, looks / 2]
    crowds = {}
    for base in dict.fromkeys(bases):
        rows, owners = np.flatnonzero(kinds == base), [group for kind, group in room if kind == base]
        labels = k_means(features[rows], len(owners))
        crowds[base] = owners, [rows[labels == label] for label in np.unique(labels)]

    def settle(side_looks: np.ndarray) -> tuple[float, np.ndarray]:
        by_side = _softened(cdist(looks, side_looks, "sqeuclidean"), 9)[:, side_of] / 2
        member = np.zeros((len(places), len(groups)))
        for base, (owners, clusters) in crowds.items():
            costs = np.array([[by_side[rows, g].sum() + 4 * abs(len(rows) - room[base, g]) for g in owners] for rows in clusters])
            for cluster, owner in zip(*linear_sum_assignment(costs), strict=True):
                member[clusters[cluster], owners[owner]] = 1
        for _ in range(5):
            sizes = member.sum(0)[:, None]
            spread = cdist(places, member.T @ places / np.maximum(sizes, 1), "sqeuclidean") / _NEAR_CM**2
            unlike = cdist(looks, member.T @ looks / np.maximum(sizes, 1), "sqeuclidean")
            costs = (by_side + np.where(sizes.T, _softened(spread, 3) + _softened(unlike, 9) / 2, 12))[:, group_of] + misfits
            rows, chosen = linear_sum_assignment(costs)
            member = np.eye(len(groups))[group_of[chosen]]
            on_side = np.eye(len(side_names))[side_of[group_of[chosen]]]
            side_looks = on_side.T @ looks / np.maximum(on_side.sum(0), 1)[:, None]
            by_side = _softened(cdist(looks, side_looks, "sqeuclidean"), 9)[:, side_of] / 2
        names = sum(
            _name_cost(side, on_side[:, index] @ colours / max(on_side[:, index].sum(), 1))
            for index, side in enumerate(side_names)
        )
        return float(costs[rows, chosen].sum()) + 2 * names, chosen

    armies = k_means(looks, len(side_names))
    means = np.array(
        [looks[armies == army].mean(0) if (armies == army).any() else looks.mean(0) for army in range(len(side_names))]
    )
    orders = itertools.islice(itertools.permutations(range(len(side_names))), 6)
    return min((settle(means[list(order)]) for order in orders), key=lambda result: result[0])[1].tolist()


def invent_groups(places: np.ndarray, colours: np.ndarray, sizes_cm: np.ndarray) -> list[tuple[int, int]]:
    """With no roster: each base's side (0 is nearer the origin's edge) and its group within that side."""
    if not len(places):
        return []
    looks = _whitened(colours, places, np.zeros(len(places)))
    apart = cdist(places, places) - sizes_cm[:, :1] / 2 - sizes_cm[:, 0] / 2
    alike = np.abs(np.log(sizes_cm[:, None] / sizes_cm)).max(2) < 0.2
    friends = (apart < _NEAR_CM) & alike & (cdist(looks, looks) < 7)
    sides = k_means(friends @ looks / friends.sum(1, keepdims=True), 2)
    if len(set(sides)) == 2 and places[sides == 0, 1].mean() > places[sides == 1, 1].mean():
        sides = 1 - sides
    linked, labels = (apart < _NEAR_CM) & alike & (sides[:, None] == sides), np.arange(len(places))
    while ((lowest := np.where(linked, labels, len(places)).min(1)) != labels).any():
        labels = lowest
    return [(int(side), sorted(set(labels[sides == side])).index(label)) for side, label in zip(sides, labels, strict=True)]
