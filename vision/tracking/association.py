"""Decides which candidate is which model: those that stayed, those that moved, and those not yet placed."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from rules.table.file import Model, Table
from vision.detection.candidates import Candidate
from vision.tracking.grouping import share_out
from vision.tracking.sizes import size_costs

ROSTER_ODDS = 4.5  # how much likelier a candidate is to be a model when the roster lacks one of its size
STAY_CM = 0.6
_NEVER = 1e6


def _assign(costs: np.ndarray) -> list[tuple[int, int]]:
    """The cheapest pairs of row and column, of those with a negative cost."""
    rows, columns = linear_sum_assignment(np.minimum(costs, 0))
    return [(int(row), int(column)) for row, column in zip(rows, columns, strict=True) if costs[row, column] < 0]


def _places(things: Sequence[Candidate] | Sequence[Model]) -> np.ndarray:
    return np.array([thing.centre for thing in things]).reshape(-1, 2)


@dataclass
class Matching:
    """`free` holds the candidates that no model has yet. `looks` holds the colours that models were last seen in."""

    table: Table
    free: list[Candidate]
    looks: dict[str, np.ndarray] = field(default_factory=dict)
    found: dict[str, Candidate] = field(default_factory=dict)

    def _fit_costs(self, models: Sequence[Model]) -> np.ndarray:
        """Negative where a free candidate is more likely than not to be a model with this base."""
        bases = list(dict.fromkeys(model.size for model in models))
        costs = size_costs(self.free, bases)[:, [bases.index(model.size) for model in models]]
        hull = np.array([candidate.proposal.hull for candidate in self.free]).reshape(-1, 1)
        wrong_kind = np.abs(hull - np.array(["unbased" in model.traits for model in models]))
        odds = np.array([candidate.odds for candidate in self.free]).reshape(-1, 1)
        return costs + wrong_kind - np.minimum(odds, 4) - odds / 20 - ROSTER_ODDS

    def _unlikeness(self, models: Sequence[Model]) -> np.ndarray:
        """How unlike each model's group each free candidate looks; zero where the group's look is unknown."""
        colours, costs = np.array([c.colours for c in self.free]).reshape(-1, 9), np.zeros((len(self.free), len(models)))
        for kind in {(model.group, model.base) for model in models}:
            if known := [self.looks[m.id] for m in self.table.models if (m.group, m.base) == kind and m.id in self.looks]:
                nearest = cdist(colours, np.array(known), "sqeuclidean").min(1)
                costs[:, [(model.group, model.base) == kind for model in models]] = 1.5 * np.log1p(nearest / 200)[:, None]
        return costs

    def _take(self, models: Sequence[Model], pairs: list[tuple[int, int]]) -> None:
        self.found |= {models[column].id: self.free[row] for row, column in pairs}
        taken = {row for row, _ in pairs}
        self.free = [candidate for row, candidate in enumerate(self.free) if row not in taken]

    def stayers(self, models: Sequence[Model], reach_cm: float = STAY_CM, changed: Collection[str] = ()) -> None:
        """Models with a fitting candidate where they stood. Where the picture has `changed`, it must look right too."""
        apart = cdist(_places(self.free), _places(models))
        reach = reach_cm + np.array([2 * model.sigma_cm + 0.05 * model.size.length_cm for model in models])
        suspect = np.array([model.id in changed for model in models])
        costs = self._fit_costs(models) + 2 * apart / reach + np.where(suspect, 2 * self._unlikeness(models) - 2, -5)
        self._take(models, _assign(np.where(apart <= reach, costs, _NEVER)))

    def movers(self, models: Sequence[Model], reluctance: np.ndarray) -> None:
        """Models that left their places. A formation moves as one, so each is drawn to where its fellows went."""
        if not (models and self.free):
            return
        places, starts = _places(self.free), _places(models)
        fit = self._fit_costs(models) + self._unlikeness(models) + reluctance
        groups = np.array([model.group or model.id for model in models])
        expected = starts.copy()
        pairs = _assign(fit + np.log1p(cdist(places, starts) / 30))
        for _ in range(3):
            for group in set(groups):
                if own := [(row, column) for row, column in pairs if groups[column] == group]:
                    step = np.median([places[row] - starts[column] for row, column in own], axis=0)
                    expected[groups == group] = starts[groups == group] + step
            pairs = _assign(fit + 0.6 * np.log1p(cdist(places, expected, "sqeuclidean") / 64))
        # Stands of one group and base are interchangeable: pair them off so that none seems to go further than it must.
        kinds = [(group, model.base, model.name, tuple(model.traits)) for group, model in zip(groups, models, strict=True)]
        for kind in set(kinds):
            own = [pair for pair in pairs if kinds[pair[1]] == kind]
            rows, columns = [row for row, _ in own], [column for _, column in own]
            order = linear_sum_assignment(cdist(places[rows], starts[columns], "sqeuclidean"))[1]
            pairs = [pair for pair in pairs if pair not in own] + [(row, columns[i]) for row, i in zip(rows, order, strict=True)]
        self._take(models, pairs)

    def _away_from(self, models: Sequence[Model], fellows: dict[str | None, list[np.ndarray]]) -> np.ndarray:
        """How far each free candidate is from the rest of each model's group, as a cost; zero where that is not known."""
        costs = np.zeros((len(self.free), len(models)))
        for group in {model.group for model in models} & fellows.keys():
            squared = cdist(_places(self.free), np.array(fellows[group]), "sqeuclidean").min(1)
            costs[:, [model.group == group for model in models]] = np.log1p(squared / 100)[:, None]
        return costs

    def _shared_out(self, models: Sequence[Model], pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
        chosen = [self.free[row] for row, _ in pairs]
        sides = {group.id: group.side for group in self.table.groups}
        slots = share_out(
            _places(chosen), np.array([c.colours for c in chosen]), [models[column].base for _, column in pairs], models, sides
        )
        return [(row, slot) for (row, _), slot in zip(pairs, slots, strict=True)]

    def _from_own_side(self, models: Sequence[Model], pairs: list[tuple[int, int]]) -> np.ndarray:
        """How far each free candidate stands from each model's other groups, as a cost that is zero for the typical one."""
        sides, costs = {group.id: group.side for group in self.table.groups}, np.zeros((len(self.free), len(models)))
        places = _places(self.free)
        for group in sides.keys() & {model.group for model in models}:
            others = [row for row, c in pairs if models[c].group != group and sides.get(models[c].group or "") == sides[group]]
            if others:
                apart = np.log1p(cdist(places, places[others], "sqeuclidean") / 900).mean(1)
                costs[:, [model.group == group for model in models]] = (apart - np.median(apart[others]))[:, None]
        return costs

    def newcomers(self, models: Sequence[Model], reluctance: float = 0.0) -> None:
        """Models with no known place. Those with fellows on the table join them; the other groups are proposed."""
        fellows: dict[str | None, list[np.ndarray]] = {}
        for model in self.table.models:
            if model.group and (model.id in self.found or model.x_cm is not None):
                place = self.found[model.id].centre if model.id in self.found else np.array(model.centre)
                for group in {model.group, *(rider.group for rider in models if rider.aboard == model.id)}:
                    fellows.setdefault(group, []).append(place)
        joining, loose = [m for m in models if m.group in fellows], [m for m in models if m.group not in fellows]
        self._take(
            joining,
            _assign(self._fit_costs(joining) + reluctance + self._away_from(joining, fellows) + self._unlikeness(joining)),
        )

        fit = self._fit_costs(loose) + reluctance
        if sum(candidate.odds > 2 for candidate in self.free) > len(loose) + 2:  # an unlisted army may have the same bases
            fit += self._from_own_side(loose, _assign(fit))
        pairs = self._shared_out(loose, _assign(fit))
        # Now that the groups are roughly known, a candidate that stands with one and looks like it beats a stray.
        places, colours = _places(self.free), np.array([candidate.colours for candidate in self.free])
        for group in {model.group for model in loose} - {None}:
            if len(rows := [row for row, column in pairs if loose[column].group == group]) > 2:
                apart, unlike = (cdist(values, values[rows], "sqeuclidean") for values in (places, colours))
                apart[rows, range(len(rows))] = unlike[rows, range(len(rows))] = np.inf
                span = 5 + next(model.size.length_cm for model in loose if model.group == group)
                stray = 1.5 * np.log1p(np.sort(apart)[:, :2].mean(1) / (2 * span) ** 2) + np.log1p(
                    np.sort(unlike)[:, :2].mean(1) / 200
                )
                fit[:, [model.group == group for model in loose]] += stray[:, None] - 1
        self._take(loose, self._shared_out(loose, _assign(fit)))
