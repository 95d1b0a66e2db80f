"""Laying round templates so that they cover most."""

from __future__ import annotations

import itertools
import math
from dataclasses import dataclass

import numpy as np
import shapely

from rules.findings import error_bar
from rules.systems.epic.position import EpicPosition
from rules.systems.epic.units import counts_as
from rules.table.file import Model

_SLACK_CM = 0.3  # how far from touching two templates may be put by hand


@dataclass(frozen=True)
class Templates:
    """The first must cover one of `aims`, and if `touch` the rest must touch it."""

    position: EpicPosition
    targets: list[Model]
    aims: list[Model]
    radius: float
    touch: bool

    def under(self, centres: np.ndarray, models: list[Model], lean: int) -> np.ndarray:
        """For each centre and model. `lean` 1 counts those that may be covered, and -1 those that surely are."""
        shapes = [self.position.shape(model) for model in models]
        reach = [self.radius + shape.radius + lean * error_bar(m.sigma_cm) for m, shape in zip(models, shapes, strict=True)]
        return shapely.distance(shapely.points(centres)[:, None], np.array([shape.core for shape in shapes], object)) <= reach

    @property
    def _worth(self) -> np.ndarray:
        return np.array([counts_as(model) for model in self.targets])

    def covered(self, centres: np.ndarray, lean: int) -> int:
        return int(self.under(centres, self.targets, lean).any(0) @ self._worth)

    def _spots(self) -> np.ndarray:
        """The deepest overlap of the targets' surroundings has a corner where two of them cross, so those are tried."""
        reaches = [max(self.radius - error_bar(model.sigma_cm) - 0.01, 0.01) for model in self.targets]
        rims = np.array([self.position.shape(m).outline(reach).exterior for m, reach in zip(self.targets, reaches, strict=True)])
        a, b = np.triu_indices(len(rims), 1)
        return np.vstack([[m.centre for m in self.targets], shapely.get_coordinates(shapely.intersection(rims[a], rims[b]))])

    def _ring(self, centre: np.ndarray, radius: float, count: int) -> np.ndarray:
        angles = np.arange(count) * math.tau / count
        return centre + radius * np.c_[np.cos(angles), np.sin(angles)]

    def _friends(self) -> list[Model]:
        """The shooter's side, near enough to be caught."""
        position = self.position
        near = position.around(shapely.multipoints([model.centre for model in self.targets]), 5 * self.radius)
        return [model for model in near if position.are_enemies(model, self.targets[0]) and not position.is_aloft(model)]

    def best(self, extras: int, first: np.ndarray | None = None) -> np.ndarray:
        """Of the placings that cover as many targets, one that catches fewest friends."""
        spots, worth, friends = self._spots(), self._worth, self._friends()
        firsts = first
        if firsts is None:
            under = self.under(spots, self.targets, -1)
            covered = under @ worth * under[:, [model in self.aims for model in self.targets]].any(1)
            tied = np.flatnonzero(covered == covered.max())[:24]
            # The middle of a region is easier to lay a template on than its corner.
            firsts = np.vstack([*(spots[(under == under[i]).all(1)].mean(0) for i in tied), spots[tied]])
        placings = []
        for centre in firsts:
            chosen, hit, hurt = [centre], self.under(centre[None], self.targets, -1)[0], self.under(centre[None], friends, 1)[0]
            opening, ring = hit @ worth, self._ring(centre, 2 * self.radius, 180 if extras else 1)
            around = ring if self.touch else np.vstack([spots, ring])
            options, harms = self.under(around, self.targets, -1), self.under(around, friends, 1)
            for _ in range(extras):
                clear = (np.linalg.norm(around[:, None] - np.array(chosen), axis=2) >= 2 * self.radius - 1e-6).all(1)
                if clear.any():
                    merit = (options & ~hit) @ worth - (harms & ~hurt).sum(1) / (len(friends) + 1)
                    best = np.where(clear, merit, -2).argmax()
                    chosen, hit, hurt = [*chosen, around[best]], hit | options[best], hurt | harms[best]
            placings.append(((opening, hit @ worth, -hurt.sum()), np.array(chosen)))
        return max(placings, key=lambda placing: placing[0])[1]

    def faults(self, centres: np.ndarray, extras: int) -> list[str]:
        say, faults = self.position.rules.say, [f"Only {extras + 1} templates are allowed."] * (len(centres) > extras + 1)
        for (i, a), (j, b) in itertools.combinations(enumerate(centres, 1), 2):
            if (gap := math.dist(a, b) - 2 * self.radius) < -_SLACK_CM:
                faults.append(f"Templates {i} and {j} overlap by {say(-gap)}.")
            elif self.touch and i == 1 and gap > _SLACK_CM:
                faults.append(f"Template {j} is {say(gap)} from the first, and must touch it.")
        return faults
