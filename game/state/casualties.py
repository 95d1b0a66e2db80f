"""Models that leave the game, whether lifted off the table or set down at its side."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from game.state.state import State
from rules.mechanics.edges import has_size, inset_cm
from rules.table.file import Lookalike, Model, Point
from rules.turn import Stir

APART_CM = 15.0  # models further than this from their fellows are not with them
_EDGE_CM, _FURTHEST_CM = 15.0, 25.0  # how far from an edge casualties are usually set down, and at most
_ASIDE, _UNPROVOKED, _ALONG_THE_EDGE, _ALL_OF_IT = 1.6, 2.0, 1.5, 4.0  # costs, like those of a reading


def _clusters(models: Sequence[Model]) -> list[list[Model]]:
    centres, reach = np.array([m.centre for m in models]), np.array([m.size.reach_cm for m in models])
    count, labels = connected_components(cdist(centres, centres) - reach - reach[:, None] < APART_CM)
    return [[model for model, label in zip(models, labels, strict=True) if label == number] for number in range(count)]


def maybe_set_aside(state: State, stir: Stir) -> tuple[list[Model], float]:
    """Those of a group's movers that look most like casualties, and the cost of that reading."""
    position, start, best = stir.position, stir.draft.start, (list[Model](), math.inf)
    if not start or any(map(state.system.turn.comes_and_goes, stir.members)):
        return best

    def edge_cm(point: Point) -> float:
        return inset_cm(position, point) if has_size(position) else _EDGE_CM

    side, clusters = position.groups[stir.group].side, _clusters(stir.members)
    provoked = any(position.groups[action.group].side != side or action.target for action in stir.actions)
    for cluster in clusters:
        if not all(model.id in start for model in cluster) or (now := max(edge_cm(m.centre) for m in cluster)) > _FURTHEST_CM:
            continue
        stayed_as_near = now > min(edge_cm(start[model.id]) for model in cluster) - 5
        cost = _ASIDE + now / _EDGE_CM + _UNPROVOKED * (not provoked) + _ALONG_THE_EDGE * stayed_as_near
        best = min(best, (cluster, cost + _ALL_OF_IT * (len(clusters) == 1)), key=lambda row: row[1])
    return best


def is_torn_apart(stir: Stir) -> bool:
    """All of it has moved, and to places far from each other."""
    return len(stir.steps) == len(stir.members) and len(_clusters(stir.members)) > 1


def set_aside(state: State, starts: dict[str, Point]) -> State:
    """They left the game where they began. Where they lie now, the camera passes over them."""
    models = [state.position.models[name] for name in starts]
    litter = [Lookalike.like(m, of=m.id) for m in models]
    state = state.with_models(*(model.off_table(missing=True) for model in models))
    return state.but(last_seen=state.last_seen | starts).with_table(scenery=[*state.table.scenery, *litter])


def brought_back(state: State, names: Sequence[str]) -> State:
    """Models that were taken to have been set aside stand where they lie."""
    litter = [piece for piece in state.table.scenery if piece.of in names]
    models = [state.position.models[p.of].but(x_cm=p.x_cm, y_cm=p.y_cm, state="seen", missing=False) for p in litter if p.of]
    return state.with_models(*models).with_table(scenery=[piece for piece in state.table.scenery if piece not in litter])


def rejoined(before: State, after: State) -> State:
    """When the rest of a group follows those that seemed to be set aside, they had only gone first."""
    stood = {model.centre for model in before.position.standing}
    movers, models = [model for model in after.position.standing if model.centre not in stood], after.position.models
    followed = [
        model.id
        for piece in after.table.scenery
        if (model := models.get(piece.of or "")) and model.missing
        if any(m.group == model.group and math.dist(m.centre, (piece.x_cm, piece.y_cm)) < APART_CM * 0.7 for m in movers)
    ]
    return brought_back(after, followed) if followed else after


def with_losses_noted(before: State, after: State) -> State:
    """Remembers where those that have vanished stood. An aircraft that has flown off is simply in reserve again."""
    gone = [after.position.models[m.id] for m in before.position.standing if m.id in after.position.models]
    gone = [model for model in gone if model.x_cm is None and not model.aboard]
    after = after.with_models(*(model.but(missing=False) for model in gone if after.system.turn.comes_and_goes(model)))
    earlier = {m.id: before.position.models[m.id].centre for m in gone if not after.system.turn.comes_and_goes(m)}
    absent = {model.id for model in after.table.models if model.x_cm is None and not model.aboard}
    return after.but(
        last_seen={name: at for name, at in (before.last_seen | earlier | after.last_seen).items() if name in absent},
        bailing=[name for name in after.bailing if name in absent],
        fallen={name: seen for name, seen in after.fallen.items() if name in absent},
    )
