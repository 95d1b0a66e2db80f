"""Contacts in an assault, intermingled formations, and aircraft that attack from too near."""

from __future__ import annotations

from collections.abc import Iterator

from rules.errors import InputError
from rules.findings import Answer, Finding, Truth, Verdict, forbid, listed
from rules.position import Position
from rules.table import Model
from rules.zones import touching


def _count(position: Position, model: Model, others: list[Model], most: int) -> Finding | None:
    """The gap of the first contact beyond the limit is the measurement."""
    others = sorted(others, key=lambda other: position.gap(model, other).cm)
    if len(others) <= most:
        return None
    gap, contact_cm = position.gap(model, others[most]), position.rules.contact_cm
    verdict = forbid(gap.within(contact_cm))
    text = (
        f"{model.id} {'touches' if verdict is Verdict.VIOLATION else 'may touch'} {len(others)} enemies "
        f"({listed(other.id for other in others)}), and the limit is {most}."
    )
    return Finding("contact-limit", verdict, (model.id, *(other.id for other in others)), text, gap, contact_cm)


def check_contacts(position: Position) -> Iterator[Finding]:
    action, rule = position.action, position.rules.assault
    if not (action and rule and (position.action_rule.zones == "charge" or action.kind == "counter-charge")):
        return
    chargers_on: dict[str, list[Model]] = {}
    for charger in position.movers:
        touched = touching(position, charger)
        for defender in touched:
            chargers_on.setdefault(defender.id, []).append(charger)
        # A war engine may barge, and so touch, as many as may charge it.
        most = rule.per_defender * charger.counts_as if "war-engine" in charger.traits else rule.per_charger
        if most and (finding := _count(position, charger, touched, most)):
            yield finding
    for name, chargers in chargers_on.items():
        defender = position.models[name]
        if finding := _count(position, defender, chargers, rule.per_defender * defender.counts_as):
            yield finding


def check_standoff(position: Position) -> Iterator[Finding]:
    """An attacking aircraft may not stop within the limit of its target, scouts or not."""
    action, limit_cm = position.action, position.rules.shooting.aircraft_standoff
    if not (action and limit_cm and action.kind == "ground-attack"):
        return
    for aircraft in position.movers:
        enemies = (
            position.members[action.target]
            if action.target
            else [m for m in position.standing if position.are_enemies(m, aircraft)]
        )
        if not enemies:
            continue
        _, enemy, gap = position.nearest([aircraft], enemies)
        verdict = forbid(gap.within(limit_cm))
        text = f"{aircraft.id} is {position.say(gap, limit_cm)} from {enemy.id}, and must stay over {position.rules.say(limit_cm)} from its target"
        if verdict is not Verdict.OK and not action.target:
            verdict, text = Verdict.NOTICE, f"{text}; name the action's target"
        yield Finding("aircraft-standoff", verdict, (aircraft.id, enemy.id), f"{text}.", gap, limit_cm)


def ask_intermingled(position: Position, first: list[Model], second: list[Model]) -> Answer:
    if position.rules.assault is None:
        raise InputError(f"Formations do not intermingle in the ruleset '{position.rules.name}'; ask for a distance instead.")
    limit_cm = position.rules.assault.intermingled
    order = [Truth.YES, Truth.TOO_CLOSE, Truth.NO]
    gaps = [(a, b, position.gap(a, b)) for a in first for b in second]
    a, b, gap = min(gaps, key=lambda row: (order.index(row[2].within(limit_cm)), row[2].cm))
    truth = gap.within(limit_cm)
    state = {Truth.YES: "are intermingled", Truth.NO: "are not intermingled", Truth.TOO_CLOSE: "are too close to call"}[truth]
    text = (
        f"{a.group or a.id} and {b.group or b.id} {state}: {a.id} is {position.say(gap, limit_cm)} from {b.id}, and the limit "
        f"is {position.rules.say(limit_cm)}."
    )
    return Answer("intermingled", truth, (a.id, b.id), text, gap, limit_cm, position.shape(a).shortest_line(position.shape(b)))
