"""Zones of control, and the scout screens that go with Ragnarök's smaller scout zones."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator

import shapely

from rules.findings import Distance, Finding, Truth, Verdict, forbid, gravest
from rules.geometry import error_bar, footprint, route_gap, route_length
from rules.position import Position
from rules.table import Model

RULE = "zone-of-control"


def full_zone_cm(position: Position, model: Model) -> float:
    """Zero for a model with no zone."""
    zones = position.rules.zones
    if zones is None or model.is_flying:
        return 0.0
    return zones.scout if "scout" in model.traits else zones.radius


def zone_cm(position: Position, model: Model) -> float:
    """The zone that this model has against the acting group."""
    full, action, zones = full_zone_cm(position, model), position.action, position.rules.zones
    if full and zones and action and "scout" in model.traits and position.action_rule.zones == "charge":
        return full if position.action_rule.full_scout_zones or action.portal else zones.scout_when_engaged
    return full


def targets(position: Position) -> set[str | None]:
    """The groups under assault: those named, or else those that a charger touches."""
    action = position.action
    assert action
    if action.target:
        return {action.target, *action.intermingled}
    return {enemy.group for mover in position.movers for enemy in touching(position, mover)}


def touching(position: Position, model: Model) -> list[Model]:
    near = position.near(model, position.rules.contact_cm)
    return [
        other for other in near if position.are_enemies(model, other) and not other.is_flying and position.touch(model, other)
    ]


def _on_the_ground(position: Position, models: list[Model]) -> list[Model]:
    return [model for model in models if full_zone_cm(position, model)]


def _finding(
    position: Position, verdict: Verdict, mover: Model, enemy: Model, gap: Distance, ending: str, verb: str = "is"
) -> Finding:
    limit = zone_cm(position, enemy)
    where = {Truth.YES: "inside", Truth.NO: "outside", Truth.TOO_CLOSE: "too close to call against"}[gap.within(limit)]
    text = (
        f"{mover.id} {verb} {position.say(gap, limit)} from {enemy.id}, {where} its {position.rules.say(limit)} "
        f"zone of control{ending}."
    )
    return Finding(RULE, verdict, (mover.id, enemy.id), text, gap, limit)


def _started_in(position: Position, mover: Model, enemy: Model) -> Truth | None:
    assert position.action
    if (start := position.action.start_of(mover.id)) is None:
        return None
    gap = Distance(footprint(mover, start).gap(position.shape(enemy)), error_bar(mover.sigma_cm, enemy.sigma_cm))
    return gap.within(zone_cm(position, enemy))


def _charging(position: Position, mover: Model, enemy: Model, attacked: set[str | None]) -> tuple[Verdict, str]:
    """A charger in its target's zone must make contact, unless it cannot or a friend already has."""
    action, zones = position.action, position.rules.zones
    assert action and zones
    if any(other.group in attacked for other in touching(position, mover)):
        return Verdict.OK, ", and has charged into contact"
    if sum(friend.group in {m.group for m in position.movers} for friend in touching(position, enemy)) >= enemy.counts_as:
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


def _charging_past(position: Position, mover: Model, enemy: Model, attacked: set[str | None]) -> tuple[Verdict, str]:
    """A charger stays out of the zones of formations that it is not assaulting."""
    assault, defenders = position.rules.assault, [model for group in attacked for model in position.members[group]]
    if not defenders:
        return Verdict.NOTICE, "; name the action's target to check the charge"
    if assault and position.nearest(position.members[enemy.group], defenders)[2].within(assault.intermingled) is not Truth.NO:
        return Verdict.NOTICE, f", which is allowed only if {enemy.group} is added to the assault as intermingled"
    _, target, gap = position.nearest([mover], defenders)
    if position.shape(target).furthest_from(position.shape(enemy)) <= zone_cm(position, enemy) + gap.error_cm:
        if "scout" in enemy.traits and gap.low < position.gap(mover, enemy).high:
            return Verdict.OK, f", which is allowed since its target {target.id} is nearer and wholly inside that zone"
        if position.action_rule.full_scout_zones:
            return Verdict.NOTICE, f"; the zone covers all of {target.id}, and the rules leave that to the players"
    return Verdict.VIOLATION, f", and {enemy.group} is not the target of the charge"


def _judge(position: Position, mover: Model, enemy: Model, attacked: set[str | None]) -> Finding:
    action, manner = position.action, position.action_rule.zones
    assert action
    gap, limit, verb = position.gap(mover, enemy), zone_cm(position, enemy), "is"
    route, started_in = action.route(mover.id), _started_in(position, mover, enemy)
    # One that starts inside may leave by any route. A route is judged with the base turned its narrowest way.
    if route and started_in is Truth.NO and gap.within(limit) is not Truth.YES and not gap.declared:
        passed = Distance(route_gap(mover, route, position.shape(enemy))[1], gap.error_cm)
        if passed.cm < gap.cm and passed.within(limit) is not Truth.NO:
            gap, verb = passed, "passed"
    inside = gap.within(limit)
    if inside is Truth.NO:
        verdict, ending = Verdict.OK, ""
    elif manner == "ignore":
        verdict, ending = Verdict.OK, f", which the action '{action.kind}' ignores"
    elif manner == "charge":
        verdict, ending = (_charging if enemy.group in attacked else _charging_past)(position, mover, enemy, attacked)
    elif manner == "no-entry" and started_in is None:
        verdict, ending = Verdict.NOTICE, ", which is allowed only if it began there"
    elif manner == "no-entry" and started_in is not Truth.NO:
        verdict, ending = Verdict.OK, ", where it began and may stay"
    else:
        verdict, ending = Verdict.VIOLATION, "; only a charge may be there"
    return _finding(position, forbid(inside) if verdict is Verdict.VIOLATION else verdict, mover, enemy, gap, ending, verb)


def _without_action(position: Position, reach_cm: float) -> Iterator[Finding]:
    """Being in a zone is often legal, so each pair of groups gets one notice."""
    nearest: dict[frozenset[str | None], tuple[Model, Model, Distance]] = {}
    for at_least_cm, model, enemy in position.enemies_near(_on_the_ground(position, position.standing), reach_cm):
        best = nearest.get(groups := frozenset((model.group, enemy.group)))
        if best and best[2].cm <= max(at_least_cm, 0):
            continue
        gap = position.gap(model, enemy)
        if gap.within(full_zone_cm(position, enemy)) is not Truth.NO and not (best and best[2].cm <= gap.cm):
            nearest[groups] = model, enemy, gap
    for row in nearest.values():
        yield _finding(position, Verdict.NOTICE, *row, "; say which action was taken to have it judged")


def check_zones(position: Position) -> Iterator[Finding]:
    """One finding for each mover that is or may be in a zone; if none is, one for the nearest miss."""
    action, zones = position.action, position.rules.zones
    if zones is None:
        return
    reach_cm = max(zones.radius, zones.scout, zones.scout_when_engaged)
    if action is None:
        yield from _without_action(position, reach_cm)
        return
    attacked, findings = targets(position), []
    for mover in _on_the_ground(position, position.movers):
        near = position.near(mover, reach_cm)
        if route := action.route(mover.id):
            near += position.around(shapely.linestrings(route), reach_cm + mover.size.reach_cm + 2 * mover.sigma_cm)
        enemies = [other for other in _on_the_ground(position, near) if position.are_enemies(mover, other)]
        if finding := gravest(_judge(position, mover, enemy, attacked) for enemy in enemies):
            findings.append(finding)
    yield from [finding for finding in findings if finding.verdict is not Verdict.OK] or filter(None, [gravest(findings)])


def _screens(position: Position, attacked: set[str | None]) -> Iterator[tuple[Model, Model]]:
    """Pairs of coherent enemy scouts of a formation that is not being assaulted."""
    link_cm = position.rules.coherency.scout or position.rules.coherency.link
    for group, members in list(position.members.items()):
        if group not in attacked and members and position.are_enemies(position.movers[0], members[0]):
            scouts = [model for model in members if "scout" in model.traits and not model.is_flying]
            yield from (pair for pair in itertools.combinations(scouts, 2) if position.gap(*pair).within(link_cm) is not Truth.NO)


def check_scout_screens(position: Position) -> Iterator[Finding]:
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
                sure = margin.cm >= margin.error_cm and position.gap(left, right).high <= (
                    position.rules.coherency.scout or math.inf
                )
                text = f"{what}, by {position.say(margin)}; a screen of scouts must be dealt with first."
                findings.append(
                    Finding("scout-screen", Verdict.VIOLATION if sure else Verdict.TOO_CLOSE, subjects, text, margin, 0)
                )
    yield from filter(None, [gravest(findings)])
