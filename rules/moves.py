"""How far a model may move, from where it began or out of a portal."""

from __future__ import annotations

import math
from collections.abc import Iterator

import shapely

from rules.findings import Distance, Finding, Truth, Verdict, forbid, gravest, require
from rules.geometry import error_bar, route_length
from rules.position import Position
from rules.table import Model, Point
from rules.zones import full_zone_cm

_HOW = {Truth.YES: "within", Truth.NO: "beyond", Truth.TOO_CLOSE: "too close to call against"}


def one_move_cm(position: Position, model: Model, route: list[Point] | None = None) -> float | None:
    """The length of one move of the action. Slow terrain counts if the route enters it, and a road if it never leaves it."""
    rule = position.action_rule
    if rule.distance is not None:
        return rule.distance
    if (speed := position.speed(model)) is None:
        return None
    speed *= 2 if rule.zones == "charge" and "infiltrator" in model.traits else 1
    if not route or {"jump-packs", "skimmer"} & set(model.traits):
        return speed
    line = shapely.linestrings(route)
    slowest = min((kind.speed_factor for _, kind, shape in position.terrain if shape.core.intersects(line)), default=1)
    under = [kind for _, kind, shape in position.terrain if shape.core.covers(line)]
    fastest = max((kind.speed_factor for kind in under), default=1)
    return speed * (slowest if slowest < 1 else fastest) + max((kind.speed_bonus for kind in under), default=0)


def _judge_move(position: Position, model: Model, route: list[Point], moves: int, *, drawn: bool) -> Finding:
    assert position.action
    moved = Distance(route_length(route), error_bar(model.sigma_cm, model.sigma_cm))
    if moves == 0:
        limit_cm = position.rules.contact_cm
    elif (one := one_move_cm(position, model, route)) is None:
        text = f"{model.id} moved {position.say(moved)}; give its speed_cm to have that judged."
        return Finding("move-distance", Verdict.NOTICE, (model.id,), text, moved)
    else:
        limit_cm = one * moves + position.action_rule.extra
    truth = moved.within(limit_cm)
    text = (
        f"{model.id} moved {position.say(moved, limit_cm)}{' in a straight line' * (not drawn)}, {_HOW[truth]} the "
        f"{position.rules.say(limit_cm)} that '{position.action.kind}' allows"
    )
    if truth is not Truth.YES and moves and not drawn:
        # It may have gone round the terrain on the straight line, but not round that in which it began or ended.
        at_best = min(one_move_cm(position, model, [end, end]) or 0 for end in route) * moves + position.action_rule.extra
        if moved.within(at_best) is Truth.YES:
            return Finding(
                "move-distance", Verdict.NOTICE, (model.id,), f"{text} through that terrain; draw its path.", moved, limit_cm
            )
    return Finding("move-distance", require(truth), (model.id,), f"{text}.", moved, limit_cm)


def check_moves(position: Position) -> Iterator[Finding]:
    """Each model that went too far, or else the one that went furthest. Separate moves are never pooled."""
    action = position.action
    if action is None or (moves := position.action_rule.moves) is None:
        return
    findings = []
    for model in position.movers:
        if model.is_flying or model.id in action.disembark:
            continue
        if legs := action.moves.get(model.id):
            findings += [_judge_move(position, model, leg, int(number < moves), drawn=True) for number, leg in enumerate(legs)]
        elif start := action.start_of(model.id):
            route = action.paths.get(model.id)
            findings.append(_judge_move(position, model, route or [start, model.centre], moves, drawn=bool(route)))
    findings.sort(key=lambda finding: -(finding.measured.cm if finding.measured else 0))
    faults = [finding for finding in findings if finding.verdict.rank < Verdict.NOTICE.rank]
    notices = [finding for finding in findings if finding.verdict is Verdict.NOTICE]
    yield from faults + notices[:1] or findings[:1]


def check_portal(position: Position) -> Iterator[Finding]:
    """All of each base must end within the move of the portal, and a portal in an enemy's zone takes an engage."""
    action = position.action
    if not (action and action.portal and position.movers):
        return
    piece, _, portal = next(row for row in position.terrain if row[0].id == action.portal)
    findings = []
    for model in position.movers:
        if model.id in action.disembark:
            continue
        out = Distance(position.shape(model).furthest_from(portal), error_bar(model.sigma_cm, piece.sigma_cm))
        if (one := one_move_cm(position, model)) is None:
            text = f"{model.id} reaches {position.say(out)} from {piece.id}; give its speed_cm to have that judged."
            findings.append(Finding("portal-entry", Verdict.NOTICE, (model.id, piece.id), text, out))
            continue
        limit_cm = one * (1 if position.action_rule.moves is None else position.action_rule.moves)
        text = (
            f"The far end of {model.id} is {position.say(out, limit_cm)} from {piece.id}, {_HOW[out.within(limit_cm)]} its move "
            f"of {position.rules.say(limit_cm)}."
        )
        findings.append(Finding("portal-entry", require(out.within(limit_cm)), (model.id, piece.id), text, out, limit_cm))
    faults = [finding for finding in findings if finding.verdict is not Verdict.OK]
    yield from faults or sorted(findings, key=lambda finding: -(finding.measured.cm if finding.measured else math.inf))[:1]

    blocked = []
    engaged = {action.target, *action.intermingled}
    for enemy in position.standing:
        if (zone := full_zone_cm(position, enemy)) and position.are_enemies(enemy, position.movers[0]):
            gap = Distance(position.shape(enemy).gap(portal), error_bar(enemy.sigma_cm, piece.sigma_cm))
            charged = position.action_rule.zones == "charge" and (enemy.group in engaged or action.target is None)
            if not charged and gap.within(zone) is not Truth.NO:
                text = (
                    f"{piece.id} is {position.say(gap, zone)} from {enemy.id}, whose zone of control is {position.rules.say(zone)}; "
                    f"a formation that comes out of a portal in a zone must engage {enemy.group}."
                )
                blocked.append(Finding("portal-entry", forbid(gap.within(zone)), (enemy.id, piece.id), text, gap, zone))
    yield from filter(None, [gravest(blocked)])
