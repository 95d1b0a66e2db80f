"""Which of the matches that nobody has confirmed deserve a question of their own, and why."""

from __future__ import annotations

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from game.state.sides import towards
from game.state.state import State
from rules.table.file import Model
from vision.tracking import costs

_FOUND_SHARE = 0.7


def _is_scattered(models: list[Model]) -> bool:
    places, reach = np.array([model.centre for model in models]), np.array([model.size.reach_cm for model in models])
    return bool(connected_components(cdist(places, places) - reach - reach[:, None] < costs.FELLOWS_CM, directed=False)[0] > 1)


def _is_astray(state: State, members: list[Model]) -> bool:
    """In the far half of the table, where an army that nobody has listed may have a unit just like it."""
    position, table = state.position, state.table
    side, listed = position.side(members[0]), state.setup.listed
    if not (side and table.width_cm and table.depth_cm) or len({position.side(m) for m in table.models if m.id in listed}) > 1:
        return False
    return bool((np.mean([m.centre for m in members], axis=0) / (table.width_cm, table.depth_cm) - 0.5) @ towards(table, side) < 0)


def doubts_on_matches(state: State) -> dict[str, str]:
    """For each unconfirmed group that is on the table, a sentence, or nothing if the match is a clear one."""
    position, setup, doubts = state.position, state.setup, {}
    for name in setup.unconfirmed:
        if not (members := position.members[name]):
            continue
        wanted, rival = sum(m.group == name and not (m.aboard or m.removed) for m in state.table.models), setup.rivals.get(name)
        if rival in setup.unconfirmed:
            doubts[name] = f"It could also be {position.groups[rival].name or rival}."
        elif len(members) < _FOUND_SHARE * wanted:
            doubts[name] = f"Only {len(members)} of its {wanted} models were found."
        elif _is_astray(state, members):
            doubts[name] = "It stands in the other side's half."
        elif _is_scattered(members):
            doubts[name] = "Its models are far apart."
        else:
            doubts[name] = "It could also be somewhere else." if rival == "" else ""
    return doubts
