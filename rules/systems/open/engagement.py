"""Engagement range: only a charge ends inside it."""

from __future__ import annotations

from collections.abc import Iterator

from rules.errors import InputError
from rules.findings import HOW, Answer, Distance, Finding, Truth, Verdict, forbid
from rules.systems.open.position import OpenPosition
from rules.table.file import Model, Point
from rules.table.footprints import footprint

RULE = "engagement"
Encounter = tuple[Truth, Distance, Model, Model]
_NEAREST_FIRST = (Truth.YES, Truth.TOO_CLOSE, Truth.NO)


def _limit_cm(position: OpenPosition) -> float:
    """A range of nothing is contact."""
    return max(position.rules.engagement or 0, position.rules.contact_cm)


def _closest(position: OpenPosition, models: list[Model], enemies: list[Model], start: Point | None = None) -> Encounter:
    found = []
    for a in models:
        for b in enemies:
            gap, truth = position.reach(
                a, b, _limit_cm(position), position.rules.engagement_vertical, start and footprint(a, start)
            )
            found.append((truth, gap, a, b))
    return min(found, key=lambda row: (_NEAREST_FIRST.index(row[0]), row[1].cm))


def _sentence(position: OpenPosition, pairing: Encounter) -> str:
    (truth, gap, a, b), limit_cm = pairing, _limit_cm(position)
    how = "on a level too far off for" if truth is Truth.NO and gap.within(limit_cm) is not Truth.NO else HOW[truth]
    return f"{a.id} is {position.say(gap, limit_cm)} from {b.id}, {how} the engagement range of {position.rules.say(limit_cm)}"


def _finding(position: OpenPosition, verdict: Verdict, pairing: Encounter, ending: str) -> Finding:
    _, gap, a, b = pairing
    return Finding(RULE, verdict, (a.id, b.id), f"{_sentence(position, pairing)}{ending}.", gap, _limit_cm(position))


def check_engagement(position: OpenPosition) -> Iterator[Finding]:
    """A unit that began the action engaged is left to the game's own rules for fighting on and for leaving."""
    action, movers = position.action, position.movers
    if not (action and movers) or position.rules.engagement is None:
        return
    manner, enemies = position.action_rule.zones, [model for model in position.standing if position.are_enemies(model, movers[0])]
    if not enemies or manner == "ignore" or (manner != "charge" and not position.action_rule.moves and action.kind != "deploy"):
        return
    pairing = _closest(position, movers, enemies)
    if manner == "charge":
        short = pairing[0] is Truth.NO
        yield _finding(position, Verdict.NOTICE if short else Verdict.OK, pairing, ", so the charge fell short" * short)
    elif pairing[0] is not Truth.NO:
        starts = {model.id: action.start_of(model.id) for model in movers}
        if action.kind != "deploy" and not any(starts.values()):
            yield _finding(position, Verdict.NOTICE, pairing, "; that takes a charge, unless it began there")
        elif action.kind == "deploy" or all(_closest(position, [m], enemies, starts[m.id])[0] is Truth.NO for m in movers):
            yield _finding(position, forbid(pairing[0]), pairing, "; only a charge may end there")


def ask_engaged(position: OpenPosition, first: list[Model], second: list[Model]) -> Answer:
    if position.rules.engagement is None:
        raise InputError(f"The ruleset '{position.rules.name}' gives no engagement range; add one, or ask for a distance.")
    truth, gap, a, b = pairing = _closest(position, first, second)
    line = position.shape(a).shortest_line(position.shape(b))
    return Answer("engaged", truth, (a.id, b.id), f"{_sentence(position, pairing)}.", gap, _limit_cm(position), line)
