"""How far a model may move, from where it began."""

from __future__ import annotations

from collections.abc import Iterator

import shapely

from rules.findings import HOW, Finding, Truth, Verdict, require
from rules.geometry.shapes import route_length
from rules.table.file import Model, Point
from rules.table.position import Position


def one_move_cm(position: Position, model: Model, route: list[Point] | None = None) -> float | None:
    """The length of one move of the action. Slow terrain counts if the route enters it, and a road if it never leaves it."""
    rule = position.action_rule
    if rule.distance is not None:
        return rule.distance
    if (speed := position.move_cm(model)) is None or not route or position.passes_over(model) or position.ignores_ground:
        return speed
    line = shapely.linestrings(route)
    slowest = min((kind.speed_factor for _, kind, shape in position.terrain if shape.core.intersects(line)), default=1)
    under = [kind for _, kind, shape in position.terrain if shape.core.covers(line)]
    fastest = max((kind.speed_factor for kind in under), default=1)
    return speed * (slowest if slowest < 1 else fastest) + max((kind.speed_bonus for kind in under), default=0)


def _judge_move(position: Position, model: Model, route: list[Point], moves: int, *, drawn: bool) -> Finding:
    assert position.action
    moved = position.distance(route_length(route), model.sigma_cm, model.sigma_cm)
    if moves == 0:
        limit_cm = position.rules.contact_cm
    elif (one := one_move_cm(position, model, route)) is None:
        text = f"{model.id} moved {position.say(moved)}; give its speed_cm to have that judged."
        return Finding("move-distance", Verdict.NOTICE, (model.id,), text, moved)
    else:
        limit_cm = one * moves + position.action_rule.extra
    truth = moved.within(limit_cm)
    text = (
        f"{model.id} moved {position.say(moved, limit_cm)}{' in a straight line' * (not drawn)}, {HOW[truth]} the "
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
        if position.is_aloft(model) or model.id in action.disembark:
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
