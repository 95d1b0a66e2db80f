"""Barrage and orbital templates: who is under them, and the placement that covers most."""

from __future__ import annotations

import itertools
import math

import numpy as np
import shapely

from rules.errors import InputError
from rules.findings import Answer, Distance, Row, Truth, error_bar, listed
from rules.geometry.shapes import Shape
from rules.systems.epic.given import Given
from rules.systems.epic.position import EpicPosition
from rules.systems.epic.shooting import EpicFire
from rules.systems.epic.units import counts_as, is_flying
from rules.table.file import Model

_SLACK_CM = 0.3  # how far from touching two templates may be put by hand


def _gaps(position: EpicPosition, centres: np.ndarray, models: list[Model]) -> np.ndarray:
    shapes = [position.shape(model) for model in models]
    return shapely.distance(shapely.points(centres)[:, None], [shape.core for shape in shapes]) - [
        shape.radius for shape in shapes
    ]


def _best(
    position: EpicPosition,
    targets: list[Model],
    aims: list[Model],
    radius: float,
    extras: int,
    first: np.ndarray | None,
    touch: bool,
) -> np.ndarray:
    """The deepest overlap of the targets' surroundings has a corner where two of them cross, so those are the places to try."""
    reach = np.array([radius - error_bar(model.sigma_cm) for model in targets])
    rims = np.array([position.shape(m).outline(max(r - 0.01, 0.01)).exterior for m, r in zip(targets, reach, strict=True)])
    a, b = np.triu_indices(len(rims), 1)
    spots = np.vstack([[model.centre for model in targets], shapely.get_coordinates(shapely.intersection(rims[a], rims[b]))])
    worth, under = np.array([counts_as(model) for model in targets]), _gaps(position, spots, targets) <= reach
    firsts = first
    if firsts is None:
        covered = under @ worth * under[:, [model in aims for model in targets]].any(1)
        tied = np.flatnonzero(covered == covered.max())[:24]
        # The middle of a region is easier to lay a template on than its corner.
        firsts = np.vstack([*(spots[(under == under[i]).all(1)].mean(0) for i in tied), spots[tied]])
    angles, placings = np.arange(180) * math.tau / 180, []
    for centre in firsts:
        around = centre + 2 * radius * np.c_[np.cos(angles), np.sin(angles)] if touch else spots
        covers, chosen = (_gaps(position, points, targets) <= reach for points in (around, centre[None])), [centre]
        options, hit = next(covers), next(covers)[0]
        opening = hit @ worth
        for _ in range(extras):
            clear = (np.linalg.norm(around[:, None] - np.array(chosen), axis=2) >= 2 * radius - 1e-6).all(1)
            if clear.any():
                best = np.where(clear, (options & ~hit) @ worth, -1).argmax()
                chosen, hit = [*chosen, around[best]], hit | options[best]
        placings.append(((opening, hit @ worth), np.array(chosen)))
    return max(placings, key=lambda placing: placing[0])[1]


def _misplaced(position: EpicPosition, centres: np.ndarray, radius: float, extras: int, touch: bool) -> list[str]:
    faults = [f"Only {extras + 1} templates are allowed."] * (len(centres) > extras + 1)
    for (i, a), (j, b) in itertools.combinations(enumerate(centres, 1), 2):
        if (gap := math.dist(a, b) - 2 * radius) < -_SLACK_CM:
            faults.append(f"Templates {i} and {j} overlap by {position.rules.say(-gap)}.")
        elif touch and i == 1 and gap > _SLACK_CM:
            faults.append(f"Template {j} is {position.rules.say(gap)} from the first, and must touch it.")
    return faults


def ask_barrage(
    position: EpicPosition, shooters: list[Model], targets: list[Model], given: Given, *, orbital: bool = False
) -> Answer:
    """With `at`, judges the templates as laid, and adds the best extras if only the first is given."""
    rule, fire = position.rules.shooting, EpicFire(position, given)
    across = rule.orbital_template if orbital else rule.barrage_template
    if across is None:
        raise InputError(f"The ruleset '{position.rules.name}' has no templates; ask about shooting instead.")
    guns = [(m, w) for m in shooters for w in m.weapons if w.bp]
    aims = (
        targets
        if orbital
        else [
            t
            for t in targets
            if (Truth.any(fire.hits(m, w, t) for m, w in guns) if guns else fire.reaches(shooters, t)) is not Truth.NO
        ]
    )
    name = "orbital" if orbital else "barrage"
    if not aims:
        return Answer(name, Truth.NO, (), "No target is in range and sight of the barrage.")
    bp = given.bp if given.bp is not None else sum(w.bp for m, w in guns if fire.bears(m, w, aims) is not Truth.NO) or 1
    extras, markers = (sum(bp >= step for step in steps) for steps in (rule.extra_templates_at, rule.extra_blast_markers_at))
    radius, touch, laid = across / 2, rule.orbital_extras_touch or not orbital, np.array(given.at).reshape(-1, 2)
    centres = laid if len(laid) > 1 else _best(position, targets, aims, radius, extras, laid if len(laid) else None, touch)
    rows = [Row("placement", Truth.NO, (), fault) for fault in _misplaced(position, centres, radius, extras, touch)]

    near = {m.id: m for centre in centres for m in position.around(shapely.points(centre), radius) if not is_flying(m)}
    under = {}
    for model in near.values():
        gap = Distance(min(position.shape(model).gap(Shape(centre[None])) for centre in centres), error_bar(model.sigma_cm))
        under[model.id] = gap.within(radius)
        if "war-engine" in model.traits and gap.cm == 0:
            rows.append(
                Row(
                    "direct hit",
                    Truth.YES,
                    (model.id,),
                    f"{model.id} is under a centre, and takes {math.ceil(counts_as(model) / 2)} attacks.",
                )
            )
    for group, truth in itertools.product(dict.fromkeys(model.group for model in near.values()), (Truth.YES, Truth.TOO_CLOSE)):
        if names := tuple(name for name in under if under[name] is truth and near[name].group == group):
            rows.append(
                Row(
                    "under",
                    truth,
                    names,
                    f"{'Under' if truth is Truth.YES else 'Too close to call'}, of {group}: {listed(names, 12)}.",
                )
            )
    if len(laid) and not orbital:
        worth = np.array([counts_as(model) for model in targets])
        got, most = (
            (_gaps(position, points[:1], targets) <= radius)[0] @ worth
            for points in (laid, _best(position, targets, aims, radius, 0, None, touch))
        )
        if got < most:
            rows.append(
                Row(
                    "placement",
                    Truth.NO,
                    (),
                    f"The first template covers {got} of the target, and must cover the {most} that it can.",
                )
            )
    hit = tuple(name for name in under if under[name] is Truth.YES)
    text = (
        f"{bp} BP: {len(centres)} template{'s' * (len(centres) > 1)} over {len(hit)} units"
        + f", and {markers} extra blast markers" * bool(markers)
        + "."
    )
    truth = Truth.NO if any(row.label == "placement" for row in rows) else Truth.any(under.values())
    return Answer(
        name,
        truth,
        hit,
        text,
        rows=tuple(rows),
        discs_cm=tuple((float(x), float(y), radius) for x, y in centres),
        details={"templates_cm": centres.round(2).tolist()},
    )


def ask_orbital(position: EpicPosition, targets: list[Model], given: Given) -> Answer:
    return ask_barrage(position, [], targets, given, orbital=True)
