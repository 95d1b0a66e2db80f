"""Getting out of transports, and getting in."""

from __future__ import annotations

from collections.abc import Iterator

from rules.findings import EPSILON_CM, Distance, Finding, Truth, Verdict, listed, require
from rules.geometry import footprint, route_gap
from rules.position import Position
from rules.table import Model


def disembark_range_cm(position: Position, passenger: Model, transport: Model) -> float | None:
    rule = position.rules.transport
    if rule is None:
        return None
    if "aircraft" not in transport.traits:
        return rule.disembark
    return rule.long_air_drop if set(rule.long_air_drop_traits) & set(passenger.traits) else rule.air_drop


def _unmeasurable(position: Position, rule: str, passenger: Model, transport: Model) -> Finding | None:
    subjects = (passenger.id, transport.id)
    if lacking := [model.id for model in (passenger, transport) if model.x_cm is None]:
        return Finding(
            rule, Verdict.NOTICE, subjects, f"Give a position for {listed(lacking)} to check how {passenger.id} {rule}ed."
        )
    if position.rules.transport is None:
        gap = position.gap(passenger, transport)
        text = f"{passenger.id} is {position.say(gap)} from {transport.id}; add [transport] to the ruleset to have that judged."
        return Finding(rule, Verdict.NOTICE, subjects, text, gap)
    return None


def _in_range(position: Position, rule: str, passenger: Model, transport: Model, limit_cm: float) -> Finding:
    gap = position.gap(passenger, transport)
    truth = gap.within(limit_cm)
    how = {Truth.YES: "within", Truth.NO: "beyond", Truth.TOO_CLOSE: "too close to call against"}[truth]
    text = (
        f"{passenger.id} {'got out' if rule == 'disembark' else 'was picked up'} {position.say(gap, limit_cm)} from "
        f"{transport.id}, {how} the {position.rules.say(limit_cm)} allowed."
    )
    return Finding(rule, require(truth), (passenger.id, transport.id), text, gap, limit_cm)


def _disembark(position: Position, passenger: Model, transport: Model) -> Finding:
    """Any part of the passenger within range is enough."""
    return _in_range(position, "disembark", passenger, transport, disembark_range_cm(position, passenger, transport) or 0)


def _embark(position: Position, passenger: Model, transport: Model) -> Finding:
    """An aircraft collects from a distance. Otherwise the two must touch, which a transport may do anywhere on its way."""
    action, rule, contact_cm = position.action, position.rules.transport, position.rules.contact_cm
    assert action and rule
    fetched = transport.group == action.group
    if fetched and "aircraft" in transport.traits:
        return _in_range(position, "embark", passenger, transport, rule.air_pickup)
    gap, route, start = position.gap(passenger, transport), action.route(transport.id), action.start_of(transport.id)
    closest = turned = gap.cm
    if fetched and start and not gap.declared:
        closest = turned = min(closest, footprint(transport, start).gap(position.shape(passenger)))
    if fetched and route and not gap.declared:
        turned, narrow = (min(closest, value) for value in route_gap(transport, route, position.shape(passenger)))
        closest = narrow
    gap = gap if closest == gap.cm else Distance(closest, gap.error_cm)
    allowed_cm = contact_cm + gap.error_cm + EPSILON_CM
    if gap.cm <= allowed_cm:
        verdict, text = Verdict.OK, f"{passenger.id} touched {transport.id} and got in."
    elif fetched and not route:
        verdict = Verdict.NOTICE
        text = (
            f"{transport.id} is {position.say(gap)} from where {passenger.id} got in; draw its path to check that they touched."
        )
    elif turned <= allowed_cm:
        verdict = Verdict.NOTICE
        text = f"{transport.id} passed {position.say(gap)} from {passenger.id}, and touched it only if it turned as it passed."
    else:
        verdict, text = (
            Verdict.VIOLATION,
            f"{transport.id} came no nearer than {position.say(gap)} to {passenger.id}, and they must touch.",
        )
    return Finding("embark", verdict, (passenger.id, transport.id), text, gap, contact_cm)


def check_transports(position: Position) -> Iterator[Finding]:
    if not (action := position.action):
        return
    for rule, loads, judge in (("disembark", action.disembark, _disembark), ("embark", action.embark, _embark)):
        for names in loads.items():
            passenger, transport = (position.models[name] for name in names)
            if "popped-up" in transport.traits:
                yield Finding(rule, Verdict.VIOLATION, names, f"{passenger.id} cannot {rule} while {transport.id} is popped up.")
            else:
                yield _unmeasurable(position, rule, passenger, transport) or judge(position, passenger, transport)
