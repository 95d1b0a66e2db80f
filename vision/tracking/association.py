"""Decides which sighting is which model: those that stayed, those that moved, and those not yet placed."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from rules.table.file import Model, Table
from vision.observation import Sighting
from vision.tracking import costs
from vision.tracking.grouping import share_out
from vision.tracking.sizes import size_costs

_NEVER = 1e6
Assignment = list[tuple[int, int]]  # of a free sighting's index and a model's


def _assign(prices: np.ndarray) -> Assignment:
    """The cheapest pairs of row and column, of those with a negative cost."""
    rows, columns = linear_sum_assignment(np.minimum(prices, 0))
    return [(int(row), int(column)) for row, column in zip(rows, columns, strict=True) if prices[row, column] < 0]


def _places(things: Sequence[Sighting] | Sequence[Model]) -> np.ndarray:
    return np.array([thing.centre for thing in things]).reshape(-1, 2)


def _colours(sightings: Sequence[Sighting]) -> np.ndarray:
    return np.array([sighting.colours for sighting in sightings]).reshape(-1, 9)


def _spread(squared: np.ndarray, spread: float) -> np.ndarray:
    return np.log1p(squared / spread**2)


@dataclass
class Matching:
    """`free` holds the sightings that no model has yet."""

    table: Table
    free: list[Sighting]
    found: dict[str, Sighting] = field(default_factory=dict)

    def _fit_costs(self, models: Sequence[Model], credit: np.ndarray | float = 0.0) -> np.ndarray:
        """Negative where a free sighting is more likely than not to be a model with this base. `credit` adds to its odds."""
        bases = list(dict.fromkeys(model.size for model in models))
        columns, guessed = [bases.index(model.size) for model in models], np.array([m.base_guessed for m in models], bool)
        hull, odds = np.array([(sighting.hull, sighting.odds) for sighting in self.free]).reshape(-1, 2).T[..., None]
        odds = odds + credit
        sizes = size_costs(self.free, bases)[:, columns] + np.abs(hull - np.array(["unbased" in m.traits for m in models]))
        if guessed.any():  # those whose base is known have the first choice
            sizes = np.where(
                guessed, size_costs(self.free, bases, costs.GUESSED_SIZE_NOISE)[:, columns] + costs.CLEAR_SIZE, sizes
            )
        prices = sizes - np.minimum(odds, costs.MOST_ODDS) - odds / 20 - costs.ROSTER_ODDS
        return np.where(odds > costs.LEAST_ODDS, prices, _NEVER)

    def unlikeness(self, sightings: Sequence[Sighting], models: Sequence[Model]) -> np.ndarray:
        """How unlike each model's group each sighting looks; NaN where the group's look is unknown."""
        known, prices = defaultdict(list), np.full((len(sightings), len(models)), np.nan)
        for model in self.table.models:
            if model.look and not model.doubtful:
                known[model.group, model.base].append(model.look)
        for kind in {(model.group, model.base) for model in models} & known.keys():
            nearest = cdist(_colours(sightings), np.array(known[kind]), "sqeuclidean").min(1)
            prices[:, [(m.group, m.base) == kind for m in models]] = costs.UNLIKE * _spread(nearest, costs.LOOK_SPREAD)[:, None]
        return prices

    def _look_costs(self, models: Sequence[Model]) -> np.ndarray:
        return np.nan_to_num(self.unlikeness(self.free, models))

    def _recognition(self, models: Sequence[Model]) -> np.ndarray:
        """What each free sighting's odds gain from having just the size and the paint of a model that is known."""
        is_alike = self.unlikeness(self.free, models) < costs.UNLIKE / 2
        return costs.RECOGNISED_ODDS * (is_alike & (size_costs(self.free, [model.size for model in models]) < costs.CLEAR_SIZE))

    def _take(self, models: Sequence[Model], pairs: Assignment) -> None:
        self.found |= {models[column].id: self.free[row] for row, column in pairs}
        taken = {row for row, _ in pairs}
        self.free = [sighting for row, sighting in enumerate(self.free) if row not in taken]

    def stayers(self, models: Sequence[Model], reach_cm: float = costs.STAY_CM, changed: Collection[str] = ()) -> None:
        """Models with a fitting sighting where they stood. Where the picture has `changed`, it must look right too."""
        apart = cdist(_places(self.free), _places(models))
        reach = reach_cm + np.array([2 * model.sigma_cm + costs.STAY_SHARE * model.size.length_cm for model in models])
        suspect = np.array([model.id in changed for model in models], bool)
        staying = np.where(suspect, costs.STAY_CHANGED + 2 * self._look_costs(models), costs.STAY_UNCHANGED)
        self._take(models, _assign(np.where(apart <= reach, self._fit_costs(models) + 2 * apart / reach + staying, _NEVER)))

    def movers(self, models: Sequence[Model], reluctance: Sequence[float]) -> None:
        """Models that left their places. A formation moves as one, so each is drawn to where its fellows went."""
        if not (models and self.free):
            return
        places, starts = _places(self.free), _places(models)
        credit = self._recognition(models) * (np.array(reluctance) <= costs.WITH_ITS_GROUP)  # they surely went somewhere
        left = Counter(m.group for m in models) - Counter(m.group for m in self.table.models if m.group and m.id in self.found)
        strays = costs.WITHOUT_ITS_GROUP * np.array([bool(left) and model.group not in left for model in models])
        fit = self._fit_costs(models, credit) + self._look_costs(models) + reluctance + strays
        groups, expected = np.array([model.group or model.id for model in models]), starts.copy()
        pairs = _assign(fit + np.log1p(cdist(places, starts) / costs.MOVE_CM))
        for _ in range(3):
            for group in set(groups):
                if own := [(row, column) for row, column in pairs if groups[column] == group]:
                    step = np.median([places[row] - starts[column] for row, column in own], axis=0)
                    expected[groups == group] = starts[groups == group] + step
            pairs = _assign(fit + costs.OUT_OF_STEP * _spread(cdist(places, expected, "sqeuclidean"), costs.STEP_SPREAD_CM))
        # Stands of one group and base are interchangeable: pair them off so that none seems to go further than it must.
        kinds = [model.kind for model in models]
        for kind in set(kinds):
            own = [pair for pair in pairs if kinds[pair[1]] == kind]
            rows, columns = [row for row, _ in own], [column for _, column in own]
            order = linear_sum_assignment(cdist(places[rows], starts[columns], "sqeuclidean"))[1]
            pairs = [pair for pair in pairs if pair not in own] + [(row, columns[i]) for row, i in zip(rows, order, strict=True)]
        for row, column in pairs:
            self.free[row] = replace(self.free[row], odds=self.free[row].odds + credit[row, column])
        self._take(models, self._supported(models, pairs))

    def _supported(self, models: Sequence[Model], pairs: Assignment) -> Assignment:
        """A count never makes a model of a weak sighting: that needs a likely one of the same group beside it."""
        likely = defaultdict(list)
        placed = [(m.group, self.found[m.id]) for m in self.table.models if m.id in self.found]
        for group, sighting in placed + [(models[column].group, self.free[row]) for row, column in pairs]:
            if sighting.odds >= costs.LIKELY_ODDS:
                likely[group].append(sighting)

        def is_supported(sighting: Sighting, model: Model) -> bool:
            gaps = cdist(_places([sighting]), _places(likely[model.group])) - model.size.length_cm
            return sighting.odds >= costs.LIKELY_ODDS or bool((gaps < costs.BESIDE_CM).any())

        return [(row, column) for row, column in pairs if is_supported(self.free[row], models[column])]

    def _company(self, model: Model) -> np.ndarray:
        """Where its transport is or, if it has none, the rest of its group."""
        placed = [m for m in self.table.models if m.id in self.found or m.is_standing]
        others = [m for m in placed if m.id == model.aboard] or [m for m in placed if model.group and m.group == model.group]
        return np.array([(self.found.get(m.id) or m).centre for m in others]).reshape(-1, 2)

    def newcomers(self, models: Sequence[Model], reluctance: float = 0.0) -> None:
        """Models with no known place. Those with a transport or fellows on the table appear there; other groups are proposed."""
        company = [self._company(model) for model in models]
        prices = self._fit_costs(models) + reluctance + self._look_costs(models)
        for column, points in enumerate(company):
            if len(points) and self.free:
                squared = cdist(_places(self.free), points, "sqeuclidean").min(1)
                prices[:, column] += costs.STRAY * (_spread(squared, costs.FELLOWS_CM) - np.log(2))  # nothing at that distance
        self._take(models, self._supported(models, [pair for pair in _assign(prices) if len(company[pair[1]])]))
        self._deploy([m for m, points in zip(models, company, strict=True) if not (len(points) or m.aboard)], reluctance)

    def _edge_costs(self, models: Sequence[Model]) -> np.ndarray:
        """How far each free sighting is from each model's own table edge, as a cost that is zero at the halfway line."""
        table, prices = self.table, np.zeros((len(self.free), len(models)))
        sides = {group.id: group.side or "" for group in table.groups}
        if table.width_cm and table.depth_cm:
            x, y = (_places(self.free) / (table.width_cm, table.depth_cm) - 0.5).T
            for column, model in enumerate(models):
                side = sides.get(model.group or "", "")
                ways = [
                    {"near": y, "far": -y, "left": x, "right": -x}.get(word, 0 * x)
                    for word in table.edges.get(side, side).split("-")
                ]
                prices[:, column] = costs.SIDE_NEAR_ITS_EDGE * np.mean(ways, axis=0)
        return prices

    def _from_own_side(self, models: Sequence[Model], pairs: Assignment) -> np.ndarray:
        """How far each free sighting stands from each model's other groups, as a cost that is zero for the typical one."""
        sides, prices = {group.id: group.side for group in self.table.groups}, np.zeros((len(self.free), len(models)))
        places = _places(self.free)
        for group in sides.keys() & {model.group for model in models}:
            others = [row for row, c in pairs if models[c].group != group and sides.get(models[c].group or "") == sides[group]]
            if others:
                apart = _spread(cdist(places, places[others], "sqeuclidean"), costs.SIDE_CM).mean(1)
                prices[:, [model.group == group for model in models]] = (apart - np.median(apart[others]))[:, None]
        return prices

    def _shared_out(self, models: Sequence[Model], pairs: Assignment, hints: np.ndarray) -> Assignment:
        rows, sides = [row for row, _ in pairs], {group.id: group.side for group in self.table.groups}
        chosen, bases = [self.free[row] for row in rows], [models[column].base for _, column in pairs]
        return list(zip(rows, share_out(_places(chosen), _colours(chosen), bases, models, sides, hints[rows]), strict=True))

    def _deploy(self, models: Sequence[Model], reluctance: float) -> None:
        """Whole groups, none of whose models has a place. `reluctance` is zero before the game, when sides are by their edges."""
        if not (models and self.free):
            return
        # An army's saved looks come from another day's light, so they only say which group is the likelier.
        looks = self.unlikeness(self.free, models)
        hints = np.nan_to_num(looks - np.fmin.reduce(looks, axis=1)[:, None]) + self._edge_costs(models) * (not reluctance)
        fit = self._fit_costs(models) + reluctance
        if (
            sum(sighting.odds > costs.SURE_ODDS for sighting in self.free) > len(models) + 2
        ):  # an unlisted army has the same bases
            fit += hints + self._from_own_side(models, _assign(fit + hints))
        pairs = self._shared_out(models, self._likely_first(fit), hints)
        # Now that the groups are roughly known, a sighting that stands with one and looks like it beats a stray.
        places, colours = _places(self.free), _colours(self.free)
        for group in {model.group for model in models} - {None}:
            if len(rows := [row for row, column in pairs if models[column].group == group]) > 2:
                apart, unlike = (cdist(values, values[rows], "sqeuclidean") for values in (places, colours))
                apart[rows, range(len(rows))] = unlike[rows, range(len(rows))] = np.inf
                span = 2 * (costs.GROUP_CM + next(model.size.length_cm for model in models if model.group == group))
                stray = costs.STRAY * _spread(np.sort(apart)[:, :2].mean(1), span) + _spread(
                    np.sort(unlike)[:, :2].mean(1), costs.LOOK_SPREAD
                )
                fit[:, [model.group == group for model in models]] += stray[:, None] - 1
        pairs = self._supported(models, self._shared_out(models, _assign(fit), hints))
        self._take(models, self._without_stray_reserves(models, pairs))

    def _likely_first(self, fit: np.ndarray) -> Assignment:
        return _assign(np.where(np.array([[sighting.odds >= costs.LIKELY_ODDS] for sighting in self.free]), fit, _NEVER))

    def _without_stray_reserves(self, models: Sequence[Model], pairs: Assignment) -> Assignment:
        """A group of which only a few, and those unsure, were found has not come yet."""
        wanted, sure = Counter(model.group for model in models), Counter[str | None]()
        for row, column in pairs:
            sure[models[column].group] += 2 if self.free[row].odds >= costs.SURE_ODDS else 1
        return [(row, column) for row, column in pairs if sure[models[column].group] > wanted[models[column].group] / 2]
