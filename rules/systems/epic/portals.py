"""Entering play through a portal."""

from __future__ import annotations

from collections.abc import Iterator

from rules.findings import HOW, Distance, Finding, Truth, Verdict, error_bar, forbid, gravest, listed, require
from rules.geometry.shapes import Shape
from rules.mechanics.moves import one_move_cm
from rules.systems.epic.position import EpicPosition
from rules.systems.epic.units import is_armoured
from rules.table.file import Model, Terrain

RULE = "portal-entry"


def _reach(position: EpicPosition, model: Model, piece: Terrain, portal: Shape) -> Finding:
    """All of the base must end within the move of the portal."""
    out = Distance(position.shape(model).furthest_from(portal), error_bar(model.sigma_cm, piece.sigma_cm))
    if (one := one_move_cm(position, model)) is None:
        text = f"{model.id} reaches {position.say(out)} from {piece.id}; give it a speed to have that judged."
        return Finding(RULE, Verdict.NOTICE, (model.id, piece.id), text, out)
    limit_cm = one * (1 if position.action_rule.moves is None else position.action_rule.moves) + position.extra_cm(model)
    text = (
        f"The far end of {model.id} is {position.say(out, limit_cm)} from {piece.id}, {HOW[out.within(limit_cm)]} its move "
        f"of {position.rules.say(limit_cm)}."
    )
    return Finding(RULE, require(out.within(limit_cm)), (model.id, piece.id), text, out, limit_cm)


def _blocked(position: EpicPosition, enemy: Model, piece: Terrain, portal: Shape) -> Finding | None:
    """An enemy whose zone covers the portal must be engaged, and contacted before any charger goes elsewhere."""
    action, zone = position.action, position.full_zone_cm(enemy)
    assert action
    gap = Distance(position.shape(enemy).gap(portal), error_bar(enemy.sigma_cm, piece.sigma_cm))
    if not zone or gap.within(zone) is Truth.NO:
        return None
    if position.action_rule.zones != "charge":
        cure = f"it takes an engage against {enemy.group}, and a formation that fails that test stays off the table and regroups"
    elif action.target and enemy.group not in (action.target, *action.intermingled):
        cure = f"the engage must be against {enemy.group}"
    elif not position.touching(enemy) and (loose := [m.id for m in position.movers if not position.touching(m)]):
        cure = f"{listed(loose)} may go elsewhere only once {enemy.id} has been contacted"
    else:
        return None
    text = (
        f"{piece.id} is {position.say(gap, zone)} from {enemy.id}, "
        f"whose zone of control is {position.rules.say(zone)}, so {cure}."
    )
    return Finding(RULE, forbid(gap.within(zone)), (enemy.id, piece.id), text, gap, zone)


def check_portal(position: EpicPosition) -> Iterator[Finding]:
    action = position.action
    if not (action and action.portal and position.movers):
        return
    piece, _, portal = next(row for row in position.terrain if row[0].id == action.portal)
    too_big = [m.id for m in position.movers if is_armoured(m) and ("walker" not in m.traits or "war-engine" in m.traits)]
    if too_big and position.rules.terrain[piece.kind].narrow_portal:
        text = f"{listed(too_big)} cannot use {piece.id}, which admits only infantry, light vehicles and walkers."
        yield Finding(RULE, Verdict.VIOLATION, (*too_big, piece.id), text)
    reaches = [_reach(position, model, piece, portal) for model in position.movers if model.id not in action.disembark]
    reaches.sort(key=lambda finding: -(finding.measured.cm if finding.measured else 0))
    yield from [finding for finding in reaches if finding.verdict is not Verdict.OK] or reaches[:1]
    enemies = [model for model in position.standing if position.are_enemies(model, position.movers[0])]
    yield from filter(None, [gravest(filter(None, (_blocked(position, enemy, piece, portal) for enemy in enemies)))])
