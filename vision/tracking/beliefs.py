"""Turns candidates into what is believed of models: their places, error bars and doubts."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace

import numpy as np
import shapely

from calibration.strips import FIRST_MODEL_TAG, TAG_CM
from rules.table.file import Group, Model, Point, Table
from rules.table.footprints import footprint
from vision.detection.candidates import Candidate, Placing, place_bases
from vision.detection.changes import Change
from vision.tracking.association import Matching
from vision.tracking.grouping import invent_groups
from vision.tracking.sizes import likely_bases
from vision.view import View

SURE_SCORE, DOUBTFUL_SCORE = 0.5, 0.35
_DISC = np.array([(r * math.cos(a), r * math.sin(a)) for r in (0.2, 0.5, 0.8) for a in np.arange(12) * math.tau / 12 + r])


@dataclass(frozen=True)
class Sighting:
    """The table as now believed. `looks` are models' colours, and `spare` the confident bases that belong to no model."""

    table: Table
    looks: dict[str, np.ndarray] = field(default_factory=dict)
    spare: list[Model] = field(default_factory=list)


def spots_on(view: View, outline: np.ndarray, z_cm: float, pattern: np.ndarray = _DISC, margin_cm: float = 0.0) -> np.ndarray:
    x, y, turn, length, width = outline
    axes = np.array([(math.cos(turn), math.sin(turn)), (-math.sin(turn), math.cos(turn))])
    return view.camera.seeming((pattern * (length / 2 + margin_cm, width / 2 + margin_cm)) @ axes + (x, y), z_cm + 0.2)


def outline_of(model: Model) -> np.ndarray:
    return np.array([*model.centre, math.radians(model.heading_deg), model.size.length_cm, model.size.width_cm])


def placed(view: View, model: Model, placing: Placing, *, doubtful: bool = False) -> Model:
    pixel = view.camera.px_from_table_cm(np.array([placing.x_cm, placing.y_cm]), z_cm=placing.z_cm)
    changes = {key: float(value) for key, value in asdict(placing).items()}
    flags = {key: value for key, value in (("doubtful", doubtful), ("missing", False)) if value != getattr(model, key)}
    return model.but(**changes, **flags, state="seen", pixel=tuple(pixel.round(1).tolist()))


def _steadied(old: Model, new: Placing, *, untouched: bool) -> Placing:
    """A model that has not moved keeps its place, so that it never jitters. Agreement narrows its error bar a little."""
    moved = replace(new, x_cm=old.centre[0], y_cm=old.centre[1], z_cm=old.z_cm, heading_deg=old.heading_deg)
    period = 90 if old.size.length_cm == old.size.width_cm else 180
    turned = 0 if old.size.shape == "round" else abs((new.heading_deg - old.heading_deg + period / 2) % period - period / 2)
    shift = math.dist(old.centre, (new.x_cm, new.y_cm)) + math.radians(turned) * old.size.reach_cm / 2
    differs = shift > 2.5 * math.hypot(old.sigma_cm, new.sigma_cm) + 0.05
    if (differs and not untouched) or (new.sigma_cm < old.sigma_cm / 2 and (differs or old.state == "hidden")):
        return new
    # Most of a base's error is the same in every frame, so the bar never falls below 85% of one frame's.
    sigma_cm = min(old.sigma_cm, max(0.95 * old.sigma_cm, 0.85 * new.sigma_cm, shift)) if old.sigma_cm else new.sigma_cm
    return replace(moved, sigma_cm=round(sigma_cm, 3))


def on_the_table(table: Table, candidates: list[Candidate], fixed: list[Model], ignore: Sequence[Point]) -> list[Candidate]:
    """Not parked beyond the edge, and not a model whose place is already settled."""
    taken = [footprint(model).outline() for model in fixed] + [shapely.Point(point).buffer(0.5) for point in ignore]
    size = np.array([table.width_cm or np.inf, table.depth_cm or np.inf])
    low = np.where(np.isfinite(size), 0, -np.inf)
    return [
        c
        for c in candidates
        if (c.centre >= low).all() and (c.centre <= size).all() and not shapely.contains_xy(taken, *c.centre).any()
    ]


def weighed(view: View, candidates: list[Candidate], table: Table, empty: View | None) -> list[Candidate]:
    """What looks just as it did on the empty table is scenery, and what lies on a printed tag is probably the tag."""
    tags = np.array([centre for tag_id, centre in (table.tags_cm or {}).items() if tag_id < FIRST_MODEL_TAG]).reshape(-1, 2)
    weighed, against_empty = [], Change(empty.coarse, view.coarse) if empty else None
    for candidate in candidates:
        odds = candidate.odds
        if candidate.outline[4] > TAG_CM * 0.7 and (np.linalg.norm(tags - candidate.centre, axis=1) < 2).any():
            odds -= 3
        if against_empty:
            odds += float(
                np.interp(
                    against_empty.share(spots_on(view, candidate.outline, candidate.z_cm)), (0.04, 0.2, 0.45), (-12, -1, 1.5)
                )
            )
        weighed.append(replace(candidate, odds=odds))
    return [candidate for candidate in weighed if candidate.odds > -8]


def strangers(view: View, table: Table, candidates: list[Candidate]) -> tuple[list[Model], list[Group]]:
    """Models, and groups for them, made up for bases that the table does not list."""
    bases = likely_bases(candidates) if candidates else []
    placings = place_bases(view.camera, candidates, [base for base, _ in bases])
    labels = invent_groups(
        np.array([c.centre for c in candidates]),
        np.array([c.colours for c in candidates]),
        np.array([c.outline[3:] for c in candidates]),
    )
    taken, models, groups = table.ids, [], {}

    def unused(stem: str) -> str:
        name = next(name for number in range(1, len(taken) + 2) if (name := f"{stem}{number}") not in taken)
        taken.add(name)
        return name

    for label, candidate, (base, hull), placing in sorted(
        zip(labels, candidates, bases, placings, strict=True), key=lambda row: row[0]
    ):
        if label not in groups:
            side = None if table.groups else ("near", "far")[label[0]]  # a guessed side must not meet the players' own
            groups[label] = Group(id=unused(f"{side or 'other'}-"), side=side)
        model = Model(id=unused(f"{groups[label].id}."), group=groups[label].id, base=str(base), traits=["unbased"] * hull)
        measured = replace(
            placing, sigma_cm=round(math.hypot(placing.sigma_cm, candidate.proposal.size_doubt * base.width_cm / 3), 3)
        )
        models.append(placed(view, model, measured, doubtful=candidate.proposal.score < SURE_SCORE + 0.05))
    return models, list(groups.values())


def believed_models(view: View, matching: Matching, tagged: dict[str, Placing], steady: dict[str, bool]) -> dict[str, Model]:
    """`steady` holds the models found where they stood, and whether the pictures show that nobody touched them."""
    models = {model.id: model for model in matching.table.models}
    names = list(matching.found)
    placings = dict(
        zip(names, place_bases(view.camera, list(matching.found.values()), [models[n].size for n in names]), strict=True)
    )
    believed = {}
    for name, placing in (placings | tagged).items():
        weak = name in matching.found and matching.found[name].proposal.score < DOUBTFUL_SCORE and matching.found[name].odds < 0.5
        if name in steady:
            placing, weak = _steadied(models[name], placing, untouched=steady[name]), weak and models[name].doubtful
        believed[name] = placed(view, models[name], placing, doubtful=weak)
    return believed


def in_play(table: Table) -> list[Model]:
    """Those to look for: not carried, not out of the game, and not picked up in this action."""
    got_in, got_out = (table.action.embark, table.action.disembark) if table.action else ({}, {})
    return [m for m in table.models if m.id in got_out or not (m.aboard or m.removed or m.id in got_in)]
