"""How far each action of an activation took its group, as the page and the report both tell it."""

from __future__ import annotations

from dataclasses import dataclass

from game.state.judging import position_after
from game.state.state import State
from rules.findings import Distance, Verdict
from rules.geometry.shapes import route_length

_DISTANCE = "move-distance"


@dataclass(frozen=True)
class Went:
    """`verdict` is None if the action sets no limit, or nothing has moved."""

    furthest: Distance | None
    limit_cm: float | None
    verdict: Verdict | None
    unseen: int  # of the acting models


def went(state: State, number: int) -> Went:
    action, position = state.actions[number], position_after(state, number)
    spans = [
        position.distance(route_length(action.route(model.id) or [start, model.centre]), model.sigma_cm, model.sigma_cm)
        for model in position.table.models
        if model.x_cm is not None and (start := action.start_of(model.id))
    ]
    # A group's charge and its consolidation share one incident, so the milder of the two has none of its own.
    own = [incident.finding for incident in state.findings if (incident.action, incident.rule) == (number, _DISTANCE)]
    gravest = min(own or state.system.checks[_DISTANCE](position), key=lambda finding: finding.verdict.rank, default=None)
    furthest, unseen = max(spans, key=lambda span: span.cm, default=None), sum(m.state == "hidden" for m in position.movers)
    if not (gravest and furthest):
        return Went(furthest, None, None, unseen)
    return Went(
        furthest, gravest.limit_cm, Verdict.NOTICE if gravest.verdict is Verdict.OK and unseen else gravest.verdict, unseen
    )
