"""Who may ride in what in Epic, and when in an action's moves they get in and out."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import shapely

from rules.findings import Finding, Truth, Verdict, forbid, listed
from rules.geometry.shapes import Shape
from rules.mechanics import transports as shared
from rules.mechanics.moves import furthest_cm, has_moved
from rules.systems.epic.assaults import room_on
from rules.systems.epic.position import EpicPosition
from rules.table.file import Model, Point
from rules.table.footprints import footprint


def _takes_any_formation(transport: Model) -> bool:
    return bool({"war-engine", "aircraft"} & set(transport.traits))


def _bar(position: EpicPosition, passenger: Model, transport: Model) -> str:
    """Why the one may not ride in the other; empty if it may."""
    if position.are_enemies(passenger, transport):
        return "it is an enemy's"
    if passenger.group and transport.group and passenger.group != transport.group and not _takes_any_formation(transport):
        return "only a war engine carries another formation; if they are one, put them in one group"
    return ""


def _at(position: EpicPosition, *places: tuple[Model, Point]) -> tuple[EpicPosition, list[Model]]:
    """Some models as they stood earlier in the action."""
    models = [model.but(x_cm=x, y_cm=y) for model, (x, y) in places]
    return position.with_table(position.table.but(models=models, declared=[])), models


def _drawn_drop(position: EpicPosition, passenger: Model, transport: Model, drop: Point, moves: int) -> Finding | None:
    """The passenger's own path begins where it got out, and the transport's drawn moves say where it stopped."""
    assert position.action
    legs = position.action.moves.get(transport.id, [])
    stops = [leg[-1] for leg in legs[: moves - 1]] + [leg[0] for leg in legs[:1] if len(legs) < moves]
    tries = [_at(position, (passenger, drop), (transport, stop)) for stop in stops]
    findings = [shared.judge_disembark(then, *models) for then, models in tries]
    return min(findings, key=lambda finding: finding.measured.cm if finding.measured else 0, default=None)


def _could_drop_earlier(position: EpicPosition, passenger: Model, transport: Model, moves: int) -> bool:
    """Whether the transport could have stopped, after some move but the last, within the passenger's walk of where it is."""
    action = position.action
    assert action
    start, legs, drop = action.start_of(transport.id), action.moves.get(transport.id, []), action.route(passenger.id)
    drive_cm, walk_cm = (furthest_cm(position, model, 1) for model in (transport, passenger))
    if drive_cm is None or walk_cm is None:
        return True
    reach_cm = (position.disembark_cm(passenger, transport) or 0) + passenger.size.reach_cm + transport.size.reach_cm
    slack_cm = position.gap(passenger, transport).error_cm + position.rules.contact_cm
    for done in range(1, moves):
        stops = shapely.Point(transport.centre).buffer((moves - done) * drive_cm + slack_cm)
        if len(legs) == moves:
            stops = shapely.Point(legs[done - 1][-1])
        elif start:
            stops &= shapely.Point(start).buffer(done * drive_cm + slack_cm)
        spot, left_cm = (drop[0], 0.0) if drop else (passenger.centre, (moves - done) * walk_cm + position.extra_cm(passenger))
        if stops.distance(shapely.Point(spot)) <= reach_cm + left_cm + slack_cm:
            return True
    return False


def _was_picked_up(position: EpicPosition, passenger: Model, transport: Model) -> bool:
    """Whether the action shows it outside the transport before it got out."""
    action = position.action
    assert action
    if passenger.id in action.embark:
        return True
    start, began = action.start.get(passenger.id), action.start_of(transport.id)
    if not (start and began and has_moved(position, passenger) is Truth.YES):
        return False
    # A start may also be where it sat in the transport, or where it was first set down.
    was_aboard = footprint(transport, began).gap(Shape(np.array([start]))) == 0
    drop_cm = position.disembark_cm(passenger, transport) or 0
    return not was_aboard and footprint(passenger, start).gap(position.shape(transport)) > drop_cm


def _drop_fault(position: EpicPosition, passenger: Model, transport: Model) -> str:
    if position.action_rule.moves == 1 and _was_picked_up(position, passenger, transport):
        return "it was picked up in the same move"
    if position.is_charging and passenger.group != transport.group and "broken" in position.states(passenger):
        return "its formation is broken, and may not get out to fight"
    return _bar(position, passenger, transport)


def _disembark(position: EpicPosition, passenger: Model, transport: Model) -> Finding:
    action, moves = position.action, position.action_rule.moves or 0
    assert action
    finding, opening = shared.judge_disembark(position, passenger, transport), f"{passenger.id} cannot get out of {transport.id}"
    if fault := _drop_fault(position, passenger, transport):
        return replace(finding, verdict=Verdict.VIOLATION, text=f"{opening}: {fault}.")
    if position.is_doing("counter-charge") and position.rules.assault:
        # Those that the transport has only now driven into do not hold its doors.
        then = footprint(transport, action.start_of(transport.id))
        gaps = [replace(position.gap(transport, m), cm=then.gap(position.shape(m))) for m in position.touching(transport)]
        trapped = Truth.at_least(room_on(position, transport), [gap.within(position.rules.contact_cm) for gap in gaps])
        if trapped is not Truth.NO:
            text = f"{opening} while {room_on(position, transport)} enemies touch it."
            return replace(finding, verdict=forbid(trapped), text=text)
    if moves < 2 or "aircraft" in transport.traits:
        return finding
    route = action.route(passenger.id)
    if route and (drawn := _drawn_drop(position, passenger, transport, route[0], moves)):
        return drawn
    if finding.verdict is Verdict.VIOLATION and _could_drop_earlier(position, passenger, transport, moves):
        text = (
            f"{passenger.id} is {position.say(position.gap(passenger, transport))} from {transport.id}, "
            "which is right only if it got out after an earlier move."
        )
        return replace(finding, verdict=Verdict.NOTICE, text=text)
    return finding


def _left_behind(position: EpicPosition, passenger: Model, transport: Model) -> list[str]:
    """Another formation rides whole in one war engine."""
    assert position.action
    if passenger.group in (None, transport.group):
        return []
    rides = {m.id: position.action.embark.get(m.id, m.aboard) for m in position.table.models if m.group == passenger.group}
    outside = [m.id for m in position.members[passenger.group] if m.state != "hidden" and not m.doubtful]
    # Infantry in their own formation's vehicles go where those go, and one formation's aircraft may share a load.
    sharing = {passenger.group, transport.group} if "aircraft" in transport.traits else {passenger.group}
    elsewhere = [
        name for name, ride in rides.items() if ride and ride != transport.id and position.models[ride].group not in sharing
    ]
    return outside + elsewhere


def _embark(position: EpicPosition, passenger: Model, transport: Model) -> Finding:
    finding, opening = shared.judge_embark(position, passenger, transport), f"{passenger.id} cannot get into {transport.id}"
    fault, by_air = _bar(position, passenger, transport), "aircraft" in transport.traits
    own = passenger.group == transport.group and not _takes_any_formation(transport)
    if own and position.action_rule.moves == 1 and has_moved(position, passenger) is Truth.YES:
        assert position.action
        walked_cm = math.dist(position.action.start_of(passenger.id) or passenger.centre, passenger.centre)
        fault = fault or "it may not move in the move in which it is picked up" * (walked_cm > position.rules.nudge)
    if not by_air and position.is_wholly_in(passenger, "impassable", transport, margin_cm=position.rules.contact_cm) is Truth.YES:
        fault = fault or "it is wholly in terrain that the transport cannot enter"
    if not _takes_any_formation(transport) and any(model.aboard == passenger.id for model in position.table.models):
        fault = fault or "it has passengers of its own"
    if not fault and (left := _left_behind(position, passenger, transport)):
        fault = f"a formation boards whole, and this leaves out {listed(left)}"
    if fault:
        return replace(finding, verdict=Verdict.VIOLATION, text=f"{opening}: {fault}.")
    if finding.verdict is Verdict.OK and not by_air and position.is_wholly_in(passenger, "dangerous", transport) is Truth.YES:
        return replace(finding, verdict=Verdict.NOTICE, text=f"{finding.text} {transport.id} must test for dangerous terrain.")
    return finding


def check_disembarking(position: EpicPosition) -> Iterator[Finding]:
    return shared.check_disembarking(position, _disembark)


def check_embarking(position: EpicPosition) -> Iterator[Finding]:
    return shared.check_embarking(position, _embark)
