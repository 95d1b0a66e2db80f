"""Aircraft: the path that a player drew, and who may land."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator

import numpy as np
import shapely

from rules.findings import Distance, Finding, Truth, Verdict, listed, require
from rules.mechanics.edges import depth_from_edge, has_edge, has_size, inset_cm
from rules.systems.epic.position import EpicPosition
from rules.table.file import Model, Point

RULE = "flight-path"


def _turns(position: EpicPosition, route: list[Point]) -> Iterator[tuple[float, float]]:
    """Each turn's angle, and the straight flight before it. A finger's wobble is smoothed away first."""
    rule = position.rules.flight
    points = shapely.get_coordinates(shapely.simplify(shapely.linestrings(route), rule.slack / 2, preserve_topology=False))
    legs = [leg for leg in np.diff(points[:, 0] + 1j * points[:, 1]) if leg]
    straight = 0j
    for before, after in itertools.pairwise(legs):
        straight += before
        if abs(math.degrees(np.angle(after / straight))) > rule.turn_slack:
            yield abs(math.degrees(np.angle(after / before))), abs(straight)
            straight = 0j


def _turn_limits(position: EpicPosition, aircraft: Model) -> tuple[float, float]:
    """The least and the most that it may be allowed; they differ when its type is not given."""
    rule, traits = position.rules.flight, aircraft.traits
    if "bomber" in traits or ("fighter-bomber" in traits and position.is_doing("ground-attack", "air-assault", "land")):
        return rule.bomber_turn, rule.bomber_turn
    return rule.fighter_turn if "fighter" in traits or "fighter-bomber" in traits else rule.bomber_turn, rule.fighter_turn


def _judge_turns(position: EpicPosition, aircraft: Model, route: list[Point]) -> Iterator[Finding]:
    rule, subjects, (least, most) = position.rules.flight, (aircraft.id,), _turn_limits(position, aircraft)
    for degrees, straight_cm in _turns(position, route):
        # Falling short of a minimum is a length beyond a limit of nothing.
        if (
            enough := Distance.signed(rule.straight - straight_cm, rule.slack * (straight_cm < rule.straight)).within(0)
        ) is not Truth.YES:
            text = (
                f"{aircraft.id} turned after {position.rules.say(straight_cm)}, "
                f"and must fly {position.rules.say(rule.straight)} straight first."
            )
            yield Finding(RULE, require(enough), subjects, text, Distance(straight_cm, rule.slack), rule.straight)
        angle = Distance(degrees, rule.turn_slack * (round(degrees, 3) > most))
        if (gentle := angle.within(most + 1e-3)) is not Truth.YES:
            yield Finding(RULE, require(gentle), subjects, f"{aircraft.id} turned {degrees:.0f}°, and may turn {most:g}°.")
        elif least < most and degrees > least + rule.turn_slack:
            text = f"{aircraft.id} turned {degrees:.0f}°, and a bomber may turn {least:g}°; say whether it is a fighter."
            yield Finding(RULE, Verdict.NOTICE, subjects, text)


def _judge_edges(position: EpicPosition, aircraft: Model, route: list[Point]) -> Iterator[Finding]:
    side, leaving, subjects = position.side(aircraft), position.is_doing("disengage"), (aircraft.id,)
    end, touch_cm = route[-1 if leaving else 0], aircraft.size.reach_cm + position.rules.flight.slack
    if not has_size(position):
        return
    if inset_cm(position, end) > touch_cm:
        text = f"Draw the path of {aircraft.id} {'to the edge that it left by' if leaving else 'from its own edge'}."
        yield Finding(RULE, Verdict.NOTICE, subjects, text)
    elif side and has_edge(position, side) and (off := float(depth_from_edge(position, side, np.array([end]))[0])) > touch_cm:
        if leaving:
            yield Finding(RULE, Verdict.NOTICE, subjects, f"{aircraft.id} left by another edge, which is a blast marker.")
        else:
            text = f"{aircraft.id} came on {position.rules.say(off)} from its own edge, and must enter touching it."
            yield Finding(RULE, Verdict.VIOLATION, subjects, text, Distance(off, position.rules.flight.slack), touch_cm)


def check_flight_paths(position: EpicPosition) -> Iterator[Finding]:
    """An aircraft that has left the table is judged too, by the path that took it off."""
    action = position.action
    if action is None or position.action_rule.moves is not None or position.is_doing("deploy", "planetfall", "teleport"):
        return
    for aircraft in position.table.models:
        if "aircraft" in aircraft.traits and (route := action.route(aircraft.id)):
            faults = [*_judge_edges(position, aircraft, route), *_judge_turns(position, aircraft, route)]
            yield from faults or [Finding(RULE, Verdict.OK, (aircraft.id,), f"{aircraft.id} flew a legal path.")]


def check_landing(position: EpicPosition) -> Iterator[Finding]:
    """A profile may simply lack the trait, so this is a notice."""
    action = position.action
    if action and position.action_rule.state == "just-landed":
        carriers = {*action.embark.values(), *action.disembark.values(), *(model.aboard for model in position.table.models)}
        if names := [
            m.id for m in position.movers if "aircraft" in m.traits and "transport" not in m.traits and m.id not in carriers
        ]:
            text = f"Only transport aircraft may land; mark {listed(names)} as a transport if it is one."
            yield Finding("landing", Verdict.NOTICE, tuple(names), text)
