"""Which of the models that were found a player should confirm. That the roster wants one more is no evidence."""

from __future__ import annotations

from collections.abc import Collection, Sequence

import numpy as np
from scipy.spatial.distance import cdist

from rules.table.file import Model
from vision.tracking import costs
from vision.tracking.association import Matching
from vision.tracking.sizes import size_costs


def doubtful_ones(matching: Matching, models: Sequence[Model], new: Collection[str], vouched: Collection[str]) -> list[bool]:
    """For models that `matching` has found. Those that are `new` were not there a picture ago, as scenery would have been.

    Those `vouched` for stand where somebody said, so only their size can be in doubt.
    """
    if not models:
        return []
    sightings, bases = [matching.found[model.id] for model in models], list(dict.fromkeys(m.size for m in matching.table.models))
    bases += [model.size for model in models if model.size not in bases]
    odds, sizes = np.array([sighting.odds for sighting in sightings]), size_costs(sightings, bases)
    own_size = sizes[range(len(models)), [bases.index(model.size) for model in models]]
    colours, groups = np.array([sighting.colours for sighting in sightings]), np.array([m.group or m.id for m in models])
    fellows = (groups[:, None] == groups) & ~np.eye(len(models), dtype=bool) & (odds > costs.SURE_ODDS - costs.FAMILIAR_ODDS)
    familiar = (fellows & (cdist(colours, colours) < costs.LOOK_SPREAD)).any(1)
    familiar |= np.diag(matching.unlikeness(sightings, models)) < costs.UNLIKE / 2
    is_new = np.array([model.id in new for model in models])
    evidence = costs.FAMILIAR_ODDS * familiar + costs.NEW_ODDS * is_new + costs.TRUE_SIZE_ODDS * (own_size < costs.TRUE_SIZE)
    odd_size = own_size > np.minimum(costs.ODD_SIZE, sizes.min(1) + costs.FITTING_SIZE)
    weak = ((odds < costs.LIKELY_ODDS) | (odds + evidence < costs.SURE_ODDS)) & [model.id not in vouched for model in models]
    return list(map(bool, weak | odd_size))
