"""The moves of an assault: contacts, counter-charges, barging and withdrawal; also intermingling, and aircraft stand-off."""

from __future__ import annotations

import math
from collections.abc import Iterator

from rules.errors import InputError
from rules.findings import Answer, Finding, Truth, Verdict, error_bar, forbid, listed
from rules.mechanics.zones import targets
from rules.systems.epic.position import EpicPosition
from rules.systems.epic.units import counts_as, is_flying
from rules.table.file import Model
from rules.table.footprints import footprint


def _count(position: EpicPosition, model: Model, others: list[Model], most: int) -> Finding | None:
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


def check_contacts(position: EpicPosition) -> Iterator[Finding]:
    action, rule = position.action, position.rules.assault
    if not (action and rule and (position.action_rule.zones == "charge" or action.kind == "counter-charge")):
        return
    chargers_on: dict[str, list[Model]] = {}
    for charger in position.movers:
        touched = position.touching(charger)
        for defender in touched:
            chargers_on.setdefault(defender.id, []).append(charger)
        # A war engine may barge, and so touch, as many as may charge it.
        most = rule.per_defender * counts_as(charger) if "war-engine" in charger.traits else rule.per_charger
        if most and (finding := _count(position, charger, touched, most)):
            yield finding
    for name, chargers in chargers_on.items():
        defender = position.models[name]
        if finding := _count(position, defender, chargers, rule.per_defender * counts_as(defender)):
            yield finding


def check_counter_charges(position: EpicPosition) -> Iterator[Finding]:
    """A counter-charge goes towards the nearest enemy that still has room for a contact."""
    action, rule = position.action, position.rules.assault
    if not (action and rule and action.kind == "counter-charge"):
        return
    for mover in position.movers:
        enemies = [m for m in position.standing if position.are_enemies(m, mover) and not is_flying(m)]
        free = [m for m in enemies if sum(f is not mover for f in position.touching(m)) < rule.per_defender * counts_as(m)]
        if not (free and (start := action.start_of(mover.id))):
            continue
        began, moved = footprint(mover, start), math.dist(start, mover.centre)
        before = {enemy.id: began.gap(position.shape(enemy)) for enemy in free}
        slack = error_bar(mover.sigma_cm, mover.sigma_cm) + position.rules.contact_cm
        nearest = [enemy for enemy in free if before[enemy.id] <= min(before.values()) + slack]
        if not any(position.touch(mover, e) or before[e.id] - position.gap(mover, e).cm >= moved / 2 - slack for e in nearest):
            gap = position.gap(mover, nearest[0])
            text = (
                f"{mover.id} did not counter-charge towards {nearest[0].id}, the nearest enemy, "
                f"and is now {position.say(gap)} from it."
            )
            yield Finding("counter-charge", Verdict.VIOLATION, (mover.id, nearest[0].id), text, gap, before[nearest[0].id])


def _barge_fault(position: EpicPosition, unit: Model, engine: Model, pushed: int) -> str:
    action, rule = position.action, position.rules.assault
    assert action and rule
    if "aircraft" in engine.traits and not rule.aircraft_barge:
        return "" if unit.id in action.embark else "an aircraft may land only on the units that it collects"
    if "war-engine" not in engine.traits or "war-engine" in unit.traits:
        return "only a war engine barges, and never another war engine"
    if action.kind != "counter-charge" and (position.action_rule.zones != "charge" or unit.group not in targets(position)):
        return "only the target of a charge can be barged"
    if pushed > rule.per_defender * counts_as(engine):
        return f"it may push at most {rule.per_defender * counts_as(engine)} units"
    return (
        ""
        if unit.x_cm is None or engine.x_cm is None or position.touch(unit, engine)
        else "a barged unit is put back touching its base"
    )


def check_barging(position: EpicPosition) -> Iterator[Finding]:
    if position.action and position.rules.assault:
        barged = position.action.barged
        for unit, engine in barged.items():
            fault = _barge_fault(position, position.models[unit], position.models[engine], list(barged.values()).count(engine))
            text = f"{engine} barged {unit}{f', but {fault}' * bool(fault)}."
            yield Finding("barging", Verdict.VIOLATION if fault else Verdict.OK, (unit, engine), text)


def check_withdrawal(position: EpicPosition) -> Iterator[Finding]:
    """A unit that ends a withdrawal too near the enemy cannot stay on the table as it is."""
    action, rule = position.action, position.rules.assault
    if not (action and rule and action.kind == "withdraw"):
        return
    for mover in position.movers:
        if "fearless" in mover.traits and action.start_of(mover.id) is None:
            continue
        limit_cm = rule.fearless_withdraw if "fearless" in mover.traits else rule.withdraw
        near = [m for m in position.near(mover, limit_cm) if position.are_enemies(m, mover) and not is_flying(m)]
        if near := [enemy for enemy in near if position.gap(mover, enemy).within(limit_cm) is not Truth.NO]:
            _, enemy, gap = position.nearest([mover], near)
            fate = f"takes {len(near)} damage" if "war-engine" in mover.traits else "is destroyed"
            text = (
                f"{mover.id} withdrew to {position.say(gap, limit_cm)} from {enemy.id}; "
                f"within {position.rules.say(limit_cm)} it {fate}."
            )
            yield Finding("withdrawal", forbid(gap.within(limit_cm)), (mover.id, enemy.id), text, gap, limit_cm)


def check_standoff(position: EpicPosition) -> Iterator[Finding]:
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
        text = (
            f"{aircraft.id} is {position.say(gap, limit_cm)} from {enemy.id}, "
            f"and must stay over {position.rules.say(limit_cm)} from its target"
        )
        if verdict is not Verdict.OK and not action.target:
            verdict, text = Verdict.NOTICE, f"{text}; name the action's target"
        yield Finding("aircraft-standoff", verdict, (aircraft.id, enemy.id), f"{text}.", gap, limit_cm)


def ask_intermingled(position: EpicPosition, first: list[Model], second: list[Model]) -> Answer:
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
