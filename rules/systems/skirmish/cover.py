"""Soft, hard and fortified cover."""

from __future__ import annotations

from functools import partial

from rules.findings import Answer, Truth, listed
from rules.mechanics.cover import cover_answer, cover_of, solid_shelter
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


def ask_cover(position: SkirmishPosition, shooters: list[Model], targets: list[Model]) -> Answer:
    return cover_answer(position, shooters, targets, partial(solid_shelter, position), partial(_effect, position))
