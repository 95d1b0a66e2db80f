"""Zones of control: the ground around a model that its enemies keep out of."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import shapely

from rules.findings import Distance, Finding, Truth, Verdict, error_bar, forbid, gravest, listed
from rules.table.file import Model
from rules.table.footprints import footprint, route_gap
from rules.table.position import Position

RULE = "zone-of-control"
# The verdict on a charger that is in an enemy's zone, given the groups under assault, and the end of a sentence that says why.
ChargeJudge = Callable[[Model, Model, set[str | None]], tuple[Verdict, str]]


def _any_charge(mover: Model, enemy: Model, attacked: set[str | None]) -> tuple[Verdict, str]:
    return Verdict.OK, ", which a charge may enter"


def targets(position: Position) -> set[str | None]:
    """The groups under assault: those named, or else those that a charger touches."""
    action = position.action
    assert action
    if action.target:
        return {action.target, *action.intermingled}
    return {enemy.group for mover in position.movers for enemy in position.touching(mover)}


def _on_the_ground(position: Position, models: list[Model]) -> list[Model]:
    return [model for model in models if position.zone_cm(model)]


def _finding(
    position: Position, verdict: Verdict, mover: Model, enemy: Model, gap: Distance, ending: str, verb: str = "is"
) -> Finding:
    limit = position.zone_cm(enemy)
    where = {Truth.YES: "inside", Truth.NO: "outside", Truth.TOO_CLOSE: "too close to call against"}[gap.within(limit)]
    text = (
        f"{mover.id} {verb} {position.say(gap, limit)} from {enemy.id}, {where} its {position.rules.say(limit)} "
        f"zone of control{ending}."
    )
    return Finding(RULE, verdict, (mover.id, enemy.id), text, gap, limit)


def started_in(position: Position, mover: Model, enemy: Model) -> Truth | None:
    """None if its start is not known. A passenger began in no zone."""
    assert position.action
    if mover.id in position.action.disembark:
        return Truth.NO
    if (start := position.action.start_of(mover.id)) is None:
        return None
    gap = Distance(footprint(mover, start).gap(position.shape(enemy)), error_bar(mover.sigma_cm, enemy.sigma_cm))
    return gap.within(position.zone_cm(enemy))


def _judge(position: Position, mover: Model, enemy: Model, attacked: set[str | None], judge_charge: ChargeJudge) -> Finding:
    action, manner = position.action, position.action_rule.zones
    assert action
    gap, limit, verb = position.gap(mover, enemy), position.zone_cm(enemy), "is"
    route, began_in = position.ground_route(mover), started_in(position, mover, enemy)
    # One that starts in a group's zones may leave them by any route. A route is judged with the base turned its narrowest way.
    fellows = _on_the_ground(position, position.members[enemy.group]) if route and manner != "charge" else []
    leaving = any(started_in(position, mover, fellow) is not Truth.NO for fellow in fellows)
    if route and not leaving and gap.within(limit) is not Truth.YES and not gap.declared and (fellows or began_in is Truth.NO):
        passed = Distance(route_gap(mover, route, position.shape(enemy))[1], gap.error_cm)
        if passed.cm < gap.cm and passed.within(limit) is not Truth.NO:
            gap, verb = passed, "passed"
    inside = gap.within(limit)
    if inside is Truth.NO:
        verdict, ending = Verdict.OK, ""
    elif manner == "ignore":
        verdict, ending = Verdict.OK, f", which the action '{action.kind}' ignores"
    elif manner == "charge":
        verdict, ending = judge_charge(mover, enemy, attacked)
    elif manner == "no-entry" and began_in is None:
        verdict, ending = Verdict.NOTICE, ", which is allowed only if it began there"
    elif manner == "no-entry" and began_in is not Truth.NO:
        verdict, ending = Verdict.OK, ", where it began and may stay"
    else:
        verdict, ending = (
            Verdict.VIOLATION,
            "; only a charge may be there" if position.action_rule.moves else "; it must keep out",
        )
    return _finding(position, forbid(inside) if verdict is Verdict.VIOLATION else verdict, mover, enemy, gap, ending, verb)


def _without_action(position: Position, reach_cm: float) -> Iterator[Finding]:
    """Being in a zone is often legal, so each pair of groups gets one notice."""
    nearest: dict[frozenset[str | None], tuple[Model, Model, Distance]] = {}
    for at_least_cm, model, enemy in position.enemies_near(_on_the_ground(position, position.standing), reach_cm):
        best = nearest.get(groups := frozenset((model.group, enemy.group)))
        if best and best[2].cm <= max(at_least_cm, 0):
            continue
        gap = position.gap(model, enemy)
        if gap.within(position.zone_cm(enemy)) is not Truth.NO and not (best and best[2].cm <= gap.cm):
            nearest[groups] = model, enemy, gap
    for row in nearest.values():
        yield _finding(position, Verdict.NOTICE, *row, "; say which action was taken to have it judged")


def check_zones(position: Position, judge_charge: ChargeJudge = _any_charge) -> Iterator[Finding]:
    """One finding for each mover that is or may be in a zone; if none is, one for the nearest miss."""
    action, zones = position.action, position.rules.zones
    if zones is None:
        return
    reach_cm = position.widest_zone_cm
    if action is None:
        yield from _without_action(position, reach_cm)
        return
    attacked, findings = targets(position), []
    for mover in _on_the_ground(position, position.movers):
        near = position.near(mover, reach_cm)
        if route := position.ground_route(mover):
            near += position.around(shapely.linestrings(route), reach_cm + mover.size.reach_cm + 2 * mover.sigma_cm)
        enemies = [other for other in _on_the_ground(position, near) if position.are_enemies(mover, other)]
        if finding := gravest(_judge(position, mover, enemy, attacked, judge_charge) for enemy in enemies):
            findings.append(finding)
    yield from [finding for finding in findings if finding.verdict is not Verdict.OK] or filter(None, [gravest(findings)])


def check_sides(position: Position) -> Iterator[Finding]:
    """Silence about zones would otherwise look like approval."""
    if position.rules.zones and position.action and (unknown := [m.id for m in position.standing if position.side(m) is None]):
        text = f"Zones of control were not checked for {listed(unknown)}; give each a group with a side."
        yield Finding("sides", Verdict.NOTICE, tuple(unknown), text)
