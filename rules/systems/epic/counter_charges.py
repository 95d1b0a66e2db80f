"""Counter-charges: who may make one, how far, and towards whom."""

from __future__ import annotations

import math
from collections.abc import Iterator

import shapely

from rules.findings import Answer, Distance, Finding, Row, Truth, Verdict, error_bar, forbid
from rules.mechanics.moves import has_moved
from rules.systems.epic.assaults import room_on
from rules.systems.epic.melee import assault_rule, parties
from rules.systems.epic.position import EpicPosition
from rules.systems.epic.units import counts_as
from rules.table.file import Model, Point
from rules.table.footprints import footprint

RULE = "counter-charge"


def _has_room(position: EpicPosition, enemy: Model, mover: Model) -> bool:
    return sum(other is not mover for other in position.touching(enemy)) < room_on(position, enemy)


def _is_obstructed(position: EpicPosition, mover: Model, start: Point, enemy: Model) -> bool:
    line = shapely.linestrings([start, enemy.centre])
    return any(position.hazard(mover, piece) and shape.core.intersects(line) for piece, _, shape in position.terrain) or any(
        other is not mover
        and other is not enemy
        and not position.is_aloft(other)
        and line.distance(position.shape(other).core) < position.shape(other).radius + mover.size.width_cm / 2
        for other in position.around(line, mover.size.reach_cm)
    )


def _judge(position: EpicPosition, mover: Model, start: Point, enemies: list[Model]) -> Iterator[Finding]:
    began, contact_cm = footprint(mover, start), position.rules.contact_cm
    before = {m.id: Distance(began.gap(position.shape(m)), error_bar(mover.sigma_cm, m.sigma_cm)) for m in enemies}
    enemies = sorted(enemies, key=lambda enemy: before[enemy.id].cm)
    # A war engine is held only by as many as its damage capacity.
    if (held := Truth.at_least(counts_as(mover), [gap.within(contact_cm) for gap in before.values()])) is not Truth.NO:
        text = (
            f"{mover.id} {'was' if held is Truth.YES else 'may have been'} in contact with {enemies[0].id}, and so had to stay."
        )
        yield Finding(RULE, forbid(held), (mover.id, enemies[0].id), text, before[enemies[0].id], contact_cm)
        return
    # It may go for the nearest, or pass over those that have no room for it.
    first = next((enemy for enemy in enemies if _has_room(position, enemy, mover)), enemies[-1])
    slack_cm, moved_cm = error_bar(mover.sigma_cm, mover.sigma_cm) + contact_cm, math.dist(start, mover.centre)
    allowed = [enemy for enemy in enemies if before[enemy.id].cm <= before[first.id].cm + slack_cm]
    if not any(
        position.touch(mover, m) or before[m.id].cm - position.gap(mover, m).cm >= moved_cm / 2 - slack_cm for m in allowed
    ):
        gap, verdict = position.gap(mover, first), Verdict.VIOLATION
        text = f"{mover.id} did not counter-charge towards {first.id}, the nearest enemy, and is now {position.say(gap)} from it"
        if gap.cm < before[first.id].cm + moved_cm / 2 and _is_obstructed(position, mover, start, first):
            verdict, text = Verdict.NOTICE, f"{text}; that is right only if it was the shortest way round"
        elif any(model.missing and position.are_enemies(model, mover) for model in position.table.models):
            verdict, text = Verdict.NOTICE, f"{text}; it may have gone for one that has since left the table"
        yield Finding(RULE, verdict, (mover.id, first.id), f"{text}.", gap, before[first.id].cm)


def check_counter_charges(position: EpicPosition) -> Iterator[Finding]:
    action = position.action
    if not (action and position.rules.assault and action.kind == "counter-charge"):
        return
    for mover in position.movers:
        start, enemies = action.start_of(mover.id), position.enemies_of(mover)
        if start and enemies and mover.id not in action.disembark and has_moved(position, mover) is Truth.YES:
            yield from _judge(position, mover, start, enemies)


def _row(position: EpicPosition, model: Model, enemies: list[Model]) -> Row:
    free = [enemy for enemy in enemies if _has_room(position, enemy, model)]
    _, enemy, gap = position.nearest([model], free or enemies)
    subjects, nearest = (model.id, enemy.id), position.nearest([model], enemies)[1]
    if (reach_cm := position.counter_charge_cm(model)) is None:
        return Row(RULE, Truth.TOO_CLOSE, subjects, "Those with no speed cannot be judged: give them one.")
    reachable = position.is_wholly_in(enemy, "impassable", model).opposite if free else Truth.NO
    truth = Truth.all([gap.within(reach_cm), reachable])
    result = {Truth.YES: "reaches it", Truth.NO: "falls short", Truth.TOO_CLOSE: "may just reach it"}[truth]
    text = (
        f"{model.id} may go {position.rules.say(reach_cm)} towards {enemy.id}, {position.say(gap, reach_cm)} away, "
        f"and {'cannot contact it' if reachable is Truth.NO else result}."
    )
    return Row(RULE, truth, subjects, text + f" {nearest.id} is nearer, but has no room for it." * (nearest is not enemy))


def ask_counter_charge(position: EpicPosition, attackers: list[Model], defenders: list[Model]) -> Answer:
    """Each defender that is not in contact goes for the nearest enemy of any formation that has room."""
    assault_rule(position)
    enemies = position.enemies_of(defenders[0]) or attackers
    loose = [m for m in parties(position, attackers, defenders)[1] if len(position.touching(m)) < counts_as(m)]
    rows = tuple(_row(position, model, enemies) for model in loose if position.counter_charge_cm(model) != 0)
    reach, unsure = (sum(row.truth is truth for row in rows) for truth in (Truth.YES, Truth.TOO_CLOSE))
    count = f"{reach} to {reach + unsure}" if unsure else reach
    text = f"{len(rows)} may counter-charge, and {count} can reach contact."
    return Answer(RULE, Truth.any(row.truth for row in rows), (), text, rows=rows)
