"""Soft, hard and fortified cover."""

from __future__ import annotations

from collections import Counter
from functools import partial

from rules.findings import Answer, Truth, listed
from rules.mechanics.cover import cover_answer, cover_of, solid_shelter
from rules.mechanics.sight import GENEROUS, STRICT
from rules.systems.skirmish.position import SkirmishPosition
from rules.systems.skirmish.ruleset import CoverRule
from rules.table.file import Model


def _best(position: SkirmishPosition, shelter: list[str]) -> tuple[str, CoverRule]:
    kinds = [rule.cover for piece, rule, _ in position.terrain if piece.id in shelter and rule.cover]
    graded = [(kind, position.rules.cover.get(kind, CoverRule())) for kind in kinds]
    return max(graded, key=lambda row: (row[1].toughness, -row[1].bs), default=("", CoverRule()))


def _effect(position: SkirmishPosition, shelter: list[str]) -> str:
    kind, rule = _best(position, shelter)
    steps = [f"{step:+} {what}" for what, step in (("BS", rule.bs), ("Toughness", rule.toughness)) if step]
    return f"{kind} cover, {listed(steps)}" if steps else kind


def cover_against(position: SkirmishPosition, shooter: Model, target: Model) -> tuple[Truth, CoverRule]:
    truth, shelter = cover_of(position, [shooter], target, partial(solid_shelter, position))
    return truth, _best(position, shelter)[1]


def cover_summary(position: SkirmishPosition, shooters: list[Model], targets: list[Model]) -> str:
    """In a few words, with each target seen from the shooter nearest to it."""
    counts = Counter[tuple[str, Truth]]()
    for target in targets:
        shooter = position.nearest(shooters, [target])[0]
        if possibly := solid_shelter(position, shooter, target, GENEROUS):
            surely = solid_shelter(position, shooter, target, STRICT)
            counts[_best(position, surely or possibly)[0], Truth.YES if surely else Truth.TOO_CLOSE] += 1
    return "; ".join(
        f"{count} of {len(targets)} {'have' if truth is Truth.YES else 'may have'} {kind} cover"
        for (kind, truth), count in counts.items()
    )


def ask_cover(position: SkirmishPosition, shooters: list[Model], targets: list[Model]) -> Answer:
    return cover_answer(position, shooters, targets, partial(solid_shelter, position), partial(_effect, position))
