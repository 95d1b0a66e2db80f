"""Cover in Epic."""

from __future__ import annotations

from functools import partial

from rules.findings import Answer, Truth
from rules.mechanics.cover import cover_answer, cover_of, partly_hiding, solid_shelter
from rules.mechanics.sight import is_in
from rules.systems.epic.position import EpicPosition
from rules.systems.epic.units import is_flying
from rules.table.file import Model


def _shelter(position: EpicPosition, shooter: Model, target: Model, lean: int) -> list[str]:
    """In terrain that gives cover, partly hidden by terrain, or infantry touching a friendly vehicle."""
    if position.rules.sight.method == "solid":
        return solid_shelter(position, shooter, target, lean)
    if is_flying(target):
        return []
    exposed = "popped-up" in target.traits
    shelter = [
        piece.id for piece, rule, shape in position.terrain if rule.cover and not exposed and is_in(target, piece, shape, lean)
    ]
    if "infantry" in target.traits:
        beside = [other for other in position.near(target, position.rules.contact_cm) if position.touch(target, other)]
        shelter += [m.id for m in beside if {"vehicle", "war-engine"} & set(m.traits) and not position.are_enemies(m, target)]
    return shelter + partly_hiding(position, shooter, target, lean)


def has_cover(position: EpicPosition, shooters: list[Model], target: Model) -> Truth:
    return cover_of(position, shooters, target, partial(_shelter, position))[0]


def ask_cover(position: EpicPosition, shooters: list[Model], targets: list[Model]) -> Answer:
    effect = f"{position.rules.shooting.cover_to_hit:+} to hit"
    return cover_answer(position, shooters, targets, partial(_shelter, position), lambda _: effect)
