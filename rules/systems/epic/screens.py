"""The scout screens that go with Ragnarök's smaller scout zones."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator

import shapely

from rules.findings import Distance, Finding, Truth, Verdict, error_bar, forbid, gravest
from rules.mechanics.zones import targets
from rules.systems.epic.position import EpicPosition
from rules.table.file import Model


def _screens(position: EpicPosition, attacked: set[str | None]) -> Iterator[tuple[Model, Model]]:
    """Pairs of coherent enemy scouts of a formation that is not being assaulted."""
    link_cm = position.rules.coherency.scout or position.rules.coherency.link
    for group, members in list(position.members.items()):
        if group not in attacked and members and position.are_enemies(position.movers[0], members[0]):
            scouts = [model for model in members if "scout" in model.traits and not position.is_aloft(model)]
            yield from (pair for pair in itertools.combinations(scouts, 2) if position.gap(*pair).within(link_cm) is not Truth.NO)


def check_scout_screens(position: EpicPosition) -> Iterator[Finding]:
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
                linked = position.gap(left, right).within(position.link_cm(left))
                crossed = Truth.all([Distance.signed(-margin.cm, margin.error_cm).within(0), linked])
                text = f"{what}, by {position.say(margin)}; a screen of scouts must be dealt with first."
                findings.append(Finding("scout-screen", forbid(crossed), subjects, text, margin, 0))
    yield from filter(None, [gravest(findings)])
