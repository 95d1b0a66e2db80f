"""Barrages and orbital bombardments: their strength, and who is under the templates."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator

import numpy as np
import shapely

from rules.errors import InputError
from rules.findings import Answer, Distance, Row, Truth, counted, error_bar, listed
from rules.geometry.shapes import Shape
from rules.systems.epic.given import Given
from rules.systems.epic.position import EpicPosition
from rules.systems.epic.shooting import bar_to_shooting, free_to_fire, weapon_rows
from rules.systems.epic.templates import Templates
from rules.systems.epic.units import counts_as
from rules.systems.epic.weapons import EpicFire
from rules.table.file import Model


def _radius(position: EpicPosition, across_cm: float | None) -> float:
    if across_cm is None:
        raise InputError(f"The ruleset '{position.rules.name}' has no templates; ask about shooting instead.")
    return across_cm / 2


def _extras(position: EpicPosition, bp: int) -> int:
    return sum(bp >= step for step in position.rules.shooting.extra_templates_at)


def _under_rows(position: EpicPosition, centres: np.ndarray, radius: float) -> Iterator[Row]:
    near = {m.id: m for centre in centres for m in position.around(shapely.points(centre), radius) if not position.is_aloft(m)}
    under = {}
    for model in near.values():
        gap = Distance(min(position.shape(model).gap(Shape(centre[None])) for centre in centres), error_bar(model.sigma_cm))
        under[model.id] = gap.within(radius)
        if "war-engine" in model.traits and gap.cm == 0:
            text = f"{model.id} is under a centre, and takes {math.ceil(counts_as(model) / 2)} attacks."
            yield Row("direct hit", Truth.YES, (model.id,), text)
    for group, truth in itertools.product(dict.fromkeys(model.group for model in near.values()), (Truth.YES, Truth.TOO_CLOSE)):
        if names := tuple(name for name in under if under[name] is truth and near[name].group == group):
            opening = "Under" if truth is Truth.YES else "Too close to call"
            yield Row("under", truth, names, f"{opening}, of {group}: {listed(names, 12)}.")


def _shortfalls(templates: Templates, laid: np.ndarray) -> Iterator[str]:
    """Templates that a player laid get the benefit of the error bars, and the best placing does not."""
    if not templates.under(laid[:1], templates.aims, 1).any():
        yield "The first template covers no target that is in range and sight."
    elif (got := templates.covered(laid[:1], 1)) < (most := templates.covered(templates.best(0), -1)):
        yield f"The first template covers {got} of the target, and must cover the {most} that it can."
    elif (got := templates.covered(laid, 1)) < (most := templates.covered(templates.best(len(laid) - 1, laid[:1]), -1)):
        yield f"The templates cover {got} of the target, and must cover the {most} that they can."


def _answer(name: str, templates: Templates, bp: int, centres: np.ndarray, faults: list[str], notes: list[Row]) -> Answer:
    position, rule = templates.position, templates.position.rules.shooting
    rows = [Row("placement", Truth.NO, (), fault) for fault in [*templates.faults(centres, _extras(position, bp)), *faults]]
    under = list(_under_rows(position, centres, templates.radius))
    hit = tuple(unit for row in under if row.label == "under" and row.truth is Truth.YES for unit in row.subjects)
    markers, touched = (
        sum(bp >= step for step in rule.extra_blast_markers_at),
        dict.fromkeys(position.models[u].group for u in hit),
    )
    text = f"{bp} BP: {counted(len(centres), 'template')} over {counted(len(hit), 'unit')}"
    text += f", and {counted(markers, 'extra blast marker')}" * bool(markers) + "."
    text += "".join(f" It hits on {roll}." for roll in rule.barrage_to_hit[:bp][-1:])
    if len(touched) > 1:
        text += f" {listed(map(str, touched))} each take a blast marker."
    truth = Truth.NO if rows else Truth.any(row.truth for row in under)
    truth = Truth.all([truth, *(row.truth for row in notes)])
    discs, details = (
        tuple((float(x), float(y), templates.radius) for x, y in centres),
        {"templates_cm": centres.round(2).tolist()},
    )
    return Answer(name, truth, hit, text, rows=(*rows, *under, *notes), discs_cm=discs, details=details | {"bp": bp})


def ask_barrage(position: EpicPosition, shooters: list[Model], targets: list[Model], given: Given) -> Answer:
    """With `at`, judges the templates as laid, and adds the best extras if only the first is given."""
    radius, fire = _radius(position, position.rules.shooting.barrage_template), EpicFire(position, given)
    if bar := bar_to_shooting(position, shooters[0], indirect=given.indirect):
        return Answer("barrage", Truth.NO, (), f"There is no barrage: {bar}.")
    free, targets = free_to_fire(fire, shooters[0], targets), [target for target in targets if not position.is_aloft(target)]
    battery, firing = [(m, w) for m in shooters for w in m.weapons if w.bp], [m for m in shooters if free[m.id] is not Truth.NO]
    if not (guns := [(m, w) for m, w in battery if m in firing]) and (battery or not firing):
        return Answer("barrage", Truth.NO, (), "There is no barrage: every unit that could fire one is suppressed.")
    reach = {t.id: Truth.any(fire.hits(m, w, t) for m, w in guns) if guns else fire.reaches(firing, t) for t in targets}
    if not (aims := [target for target in targets if reach[target.id] is not Truth.NO]):
        return Answer("barrage", Truth.NO, (), "No target is in range and sight of the barrage.")
    templates, laid = Templates(position, targets, aims, radius, touch=True), np.array(given.at).reshape(-1, 2)
    hoped_bp = sum(w.bp for m, w in guns if fire.bears(m, w, aims) is not Truth.NO) if given.bp is None else given.bp
    centres = laid if len(laid) > 1 else templates.best(_extras(position, hoped_bp), laid if len(laid) else None)
    # A weapon adds its points only if it reaches a unit under the first template.
    marked = list(itertools.compress(aims, templates.under(centres[:1], aims, 1)[0])) or aims
    joining = [(m, w, truth) for m, w in guns if (truth := Truth.all([free[m.id], fire.bears(m, w, marked)])) is not Truth.NO]
    bp = given.bp if given.bp is not None else sum(weapon.bp for _, weapon, _ in joining) or 1
    notes = list(weapon_rows([(model, weapon.name, weapon.rules) for model, weapon, _ in joining]))
    if given.bp is None and (unsure := tuple(dict.fromkeys(m.id for m, _, truth in joining if truth is Truth.TOO_CLOSE))):
        text = f"This counts {listed(unsure)}, whose range, sight or suppression is too close to call."
        notes.append(Row("barrage points", Truth.TOO_CLOSE, unsure, text))
    if pinned := tuple(dict.fromkeys(model.id for model, _ in battery if model not in firing)):
        notes.append(Row("suppressed", Truth.YES, pinned, f"Suppressed, and adding nothing: {listed(pinned)}."))
    centres = centres if len(laid) > 1 else centres[: _extras(position, bp) + 1]
    return _answer("barrage", templates, bp, centres, list(_shortfalls(templates, laid)) if len(laid) else [], notes)


def ask_orbital(position: EpicPosition, targets: list[Model], given: Given) -> Answer:
    """Its first template falls where it was plotted, whatever that covers."""
    rule, laid, bp = position.rules.shooting, np.array(given.at).reshape(-1, 2), 1 if given.bp is None else given.bp
    radius = _radius(position, rule.orbital_template)
    if not (targets := [target for target in targets if not position.is_aloft(target)]):
        return Answer("orbital", Truth.NO, (), "A bombardment does not touch aircraft in flight.")
    templates = Templates(position, targets, targets, radius, rule.orbital_extras_touch)
    centres = laid if len(laid) > 1 else templates.best(_extras(position, bp), laid if len(laid) else None)
    return _answer("orbital", templates, bp, centres, [], [])
