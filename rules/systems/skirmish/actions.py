"""The actions that have conditions of their own: falling back, and suppressing."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from rules.findings import Distance, Finding, Truth, Verdict, error_bar, listed, require
from rules.mechanics.edges import check_table_edge, depth_from_edge, has_edge
from rules.mechanics.sight import ask_sight
from rules.systems.skirmish.position import SkirmishPosition


def check_fall_back(position: SkirmishPosition) -> Iterator[Finding]:
    """Falling back is straight towards the unit's own edge, and not for one that has given up its move."""
    action = position.action
    if not (action and action.kind == "fall-back"):
        return
    if held := {"overwatch", "suppressing", "gone-to-ground"} & set(position.groups[action.group].traits):
        text = f"{action.group} has the state {listed(sorted(held))}, and may not choose to move until its next activation."
        yield Finding("fall-back", Verdict.NOTICE, tuple(model.id for model in position.movers), text)
    for model in position.movers:
        side, start = position.side(model), action.start_of(model.id)
        if start and side and has_edge(position, side):
            gained = float(
                depth_from_edge(position, side, np.array([start]))[0]
                - depth_from_edge(position, side, np.array([model.centre]))[0]
            )
            moved = Distance(math.dist(start, model.centre), error_bar(model.sigma_cm, model.sigma_cm))
            needed = moved.cm * math.cos(math.radians(position.rules.movement.fall_back_degrees))
            if Distance.signed(needed - gained, moved.error_cm).beyond(0) is Truth.YES:
                text = f"{model.id} fell back {position.say(moved)}, but not towards its own edge."
                yield Finding("fall-back", Verdict.VIOLATION, (model.id,), text, moved)


def check_leaving(position: SkirmishPosition) -> Iterator[Finding]:
    """A unit that falls back may run off the table."""
    if position.action and position.action.kind != "fall-back":
        yield from check_table_edge(position)


def check_suppressing(position: SkirmishPosition) -> Iterator[Finding]:
    """The unit that is suppressed must be in sight."""
    action = position.action
    if action and action.kind == "suppress" and action.target and position.movers and position.members[action.target]:
        sight = ask_sight(position, position.movers, position.members[action.target])
        text = sight.text + " A unit suppresses only what it can see." * (sight.answer is not Truth.YES)
        yield Finding("suppress", require(sight.answer), sight.subjects, text, sight.measured)
