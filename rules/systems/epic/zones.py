"""What a charge may do in Epic's zones of control, and the scout screens that go with Ragnarök's smaller scout zones."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from functools import partial

import shapely

from rules.findings import Distance, Finding, Truth, Verdict, error_bar, forbid, gravest
from rules.geometry.shapes import route_length
from rules.mechanics import zones as shared
from rules.mechanics.zones import targets
from rules.systems.epic.position import EpicPosition
from rules.systems.epic.units import counts_as, is_flying
from rules.table.file import Model
from rules.table.footprints import footprint


def _charging(position: EpicPosition, mover: Model, enemy: Model, attacked: set[str | None]) -> tuple[Verdict, str]:
    """A charger in its target's zone must make contact, unless it cannot or a friend already has."""
    action, zones = position.action, position.rules.zones
    assert action and zones
    if any(other.group in attacked for other in position.touching(mover)):
        return Verdict.OK, ", and has charged into contact"
    if sum(friend.group in {m.group for m in position.movers} for friend in position.touching(enemy)) >= counts_as(enemy):
        return Verdict.OK, ", which it lost when another charger made contact"
    if "infiltrator" in mover.traits:
        return Verdict.OK, ", which a charging infiltrator ignores"
    if mover.id in action.disembark:
        return Verdict.OK, ", where it may get out during an assault"
    start, speed = action.start_of(mover.id), position.speed(mover)
    if start is None or speed is None:
        return Verdict.NOTICE, f", without contact; give its {'speed_cm' if start else 'start'} to check that it spent its move"
    left = speed - route_length(action.route(mover.id) or [start, mover.centre])
    closing = footprint(mover, start).gap(position.shape(enemy)) > position.gap(mover, enemy).cm
    spent = Distance(max(left, 0), error_bar(mover.sigma_cm, mover.sigma_cm)).within(zones.move_slack)
    if closing and spent is not Truth.NO:
        return Verdict.OK, ", and spent its move closing in"
    return Verdict.VIOLATION, f", and had to close to contact{f' with the {position.rules.say(left)} it had left' * closing}"


def _charging_past(position: EpicPosition, mover: Model, enemy: Model, attacked: set[str | None]) -> tuple[Verdict, str]:
    """A charger stays out of the zones of formations that it is not assaulting."""
    assault, defenders = position.rules.assault, [model for group in attacked for model in position.members[group]]
    if not defenders:
        return Verdict.NOTICE, "; name the action's target to check the charge"
    if assault and position.nearest(position.members[enemy.group], defenders)[2].within(assault.intermingled) is not Truth.NO:
        return Verdict.NOTICE, f", which is allowed only if {enemy.group} is added to the assault as intermingled"
    _, target, gap = position.nearest([mover], defenders)
    if position.shape(target).furthest_from(position.shape(enemy)) <= position.zone_cm(enemy) + gap.error_cm:
        if "scout" in enemy.traits and gap.low < position.gap(mover, enemy).high:
            return Verdict.OK, f", which is allowed since its target {target.id} is nearer and wholly inside that zone"
        if position.action_rule.full_scout_zones:
            return Verdict.NOTICE, f"; the zone covers all of {target.id}, and the rules leave that to the players"
    return Verdict.VIOLATION, f", and {enemy.group} is not the target of the charge"


def _judge_charge(position: EpicPosition, mover: Model, enemy: Model, attacked: set[str | None]) -> tuple[Verdict, str]:
    return (_charging if enemy.group in attacked else _charging_past)(position, mover, enemy, attacked)


def check_zones(position: EpicPosition) -> Iterator[Finding]:
    return shared.check_zones(position, partial(_judge_charge, position))


def _screens(position: EpicPosition, attacked: set[str | None]) -> Iterator[tuple[Model, Model]]:
    """Pairs of coherent enemy scouts of a formation that is not being assaulted."""
    link_cm = position.rules.coherency.scout or position.rules.coherency.link
    for group, members in list(position.members.items()):
        if group not in attacked and members and position.are_enemies(position.movers[0], members[0]):
            scouts = [model for model in members if "scout" in model.traits and not is_flying(model)]
            yield from (pair for pair in itertools.combinations(scouts, 2) if position.gap(*pair).within(link_cm) is not Truth.NO)


def check_scout_screens(position: EpicPosition) -> Iterator[Finding]:
    """A charger may not pass between scouts, nor pick a target that lies behind them."""
    action, zones = position.action, position.rules.zones
    if not (action and zones and zones.scout_screens and position.movers and position.action_rule.zones == "charge"):
        return
    if position.action_rule.full_scout_zones:  # an air assault flies over the screen
        return
    attacked = targets(position)
    defenders = [model for group in attacked for model in position.members[group]]
    screens, findings = list(_screens(position, attacked)), []
    for mover, (left, right) in itertools.product(position.movers, screens):
        if mover.id in action.disembark:
            continue
        screen, start = shapely.linestrings([left.centre, right.centre]), action.start_of(mover.id)
        subjects, scouts = (mover.id, left.id, right.id), f"the scouts {left.id} and {right.id}"
        if start is None:
            if screen.distance(shapely.points(mover.centre)) <= (position.speed(mover) or math.inf):
                text = f"{mover.id} may have charged between {scouts}; give its start to check."
                findings.append(Finding("scout-screen", Verdict.NOTICE, subjects, text))
            continue
        lines = {f"{mover.id} charged between {scouts}": action.route(mover.id)}
        if defenders:
            target = min(defenders, key=lambda model: math.dist(start, model.centre))
            lines[f"{target.id} lies behind {scouts}, seen from where {mover.id} began"] = [start, target.centre]
        for what, points in lines.items():
            if points and screen.intersects(line := shapely.linestrings(points)):
                # How far something must shift for the two lines not to cross.
                margin = Distance(
                    min(screen.boundary.distance(line), screen.distance(shapely.multipoints([points[0], points[-1]]))),
                    error_bar(mover.sigma_cm, max(left.sigma_cm, right.sigma_cm)),
                )
                linked = position.gap(left, right).within(position.link_cm(left))
                crossed = Truth.all([Distance.signed(-margin.cm, margin.error_cm).within(0), linked])
                text = f"{what}, by {position.say(margin)}; a screen of scouts must be dealt with first."
                findings.append(Finding("scout-screen", forbid(crossed), subjects, text, margin, 0))
    yield from filter(None, [gravest(findings)])
