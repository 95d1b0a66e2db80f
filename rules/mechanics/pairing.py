"""Identical models are interchangeable, so if any pairing of their old and new places is legal, that is what happened."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from rules.mechanics.moves import one_move_cm
from rules.table.file import Action, Model
from rules.table.position import Position

_PLACE = ("x_cm", "y_cm", "z_cm", "heading_deg", "sigma_cm", "state", "pixel", "look", "doubtful", "missing")


def _by_kind(models: Iterable[Model]) -> Iterable[list[Model]]:
    kinds = defaultdict(list)
    for model in models:
        kinds[model.kind].append(model)
    return kinds.values()


def _least_worst(distances: np.ndarray) -> np.ndarray:
    """For each row a column, such that the longest of their distances is least, and then the rest are short."""
    limits = np.unique(distances)
    low, high = 0, len(limits) - 1
    while low < high:
        too_far = distances > limits[middle := (low + high) // 2]
        low, high = (middle + 1, high) if too_far[linear_sum_assignment(too_far)].any() else (low, middle)
    return linear_sum_assignment(np.where(distances > limits[low], np.inf, distances**2))[1]


def in_place_of(model: Model, other: Model) -> Model:
    return model.but(**{key: getattr(other, key) for key in _PLACE})


def with_shortest_moves(position: Position, action: Action) -> Action:
    """Where somebody seems to have outrun a move, the starts are dealt again. One may have stepped into another's place."""
    start, is_named = dict(action.start), action.kind in position.rules.actions
    acting = position.with_table(position.table.but(action=action)) if is_named else position
    walking = (m for m in position.members[action.group] if m.id not in action.disembark and not action.route(m.id))
    for models in _by_kind(walking):
        starts = [start.get(model.id, model.centre) for model in models]
        distances = cdist([model.centre for model in models], starts)
        allowed_cm = one_move_cm(acting, models[0]) if is_named else position.speed(models[0])
        if (longest := distances.diagonal().max()) > (allowed_cm or 0):
            dealt = list(enumerate(_least_worst(distances)))
            if max(distances[pair] for pair in dealt) < longest:
                start = {name: at for name, at in start.items() if name not in {model.id for model in models}}
                start |= {models[row].id: starts[column] for row, column in dealt if distances[row, column] > 0}
    return action.model_copy(update={"start": start})


def nearest_passengers(before: Position, after: Position) -> list[Model]:
    """Those who were aboard, with the places of those who got out dealt so that each is as near its own carrier as can be."""
    riders = (m for m in before.table.models if m.aboard and m.id in after.models and after.models[m.aboard].x_cm is not None)
    changed = []
    for models in _by_kind(riders):
        if out := [after.models[model.id] for model in models if after.models[model.id].is_standing]:
            gaps = np.array([[after.measured_gap(one, after.models[m.aboard or ""]).cm for m in models] for one in out])
            places = dict(zip(_least_worst(gaps).tolist(), out, strict=True))
            changed += [in_place_of(m, places[k]).but(aboard=None) if k in places else m for k, m in enumerate(models)]
    return changed
