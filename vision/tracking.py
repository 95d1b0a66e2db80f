"""Updates what is believed about a table's models from one calibrated picture."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace

import numpy as np
import shapely

from calibration.strips import FIRST_MODEL_TAG, TAG_CM
from rules.geometry import footprint
from rules.table import Group, Model, Point, Table
from vision.candidates import Box, Candidate, Floors, Placing, find_candidates, place_bases
from vision.changes import Change
from vision.grouping import invent_groups
from vision.identify import Matching
from vision.plan import View
from vision.sizes import likely_bases
from vision.tagged import place_tagged

SURE_SCORE, DOUBTFUL_SCORE = 0.5, 0.35
ROUGH_CM = 2.0  # how far from its model a position typed into the table file may be
_DISC = np.array([(r * math.cos(a), r * math.sin(a)) for r in (0.2, 0.5, 0.8) for a in np.arange(12) * math.tau / 12 + r])
_RING = np.array([(math.cos(a), math.sin(a)) for a in np.arange(32) * math.tau / 32])


@dataclass(frozen=True)
class Sighting:
    """The table as now believed. `looks` are models' colours, and `spare` the confident bases that belong to no model."""

    table: Table
    looks: dict[str, np.ndarray] = field(default_factory=dict)
    spare: list[Model] = field(default_factory=list)


def _spots(view: View, outline: np.ndarray, z_cm: float, pattern: np.ndarray = _DISC, margin_cm: float = 0.0) -> np.ndarray:
    x, y, turn, length, width = outline
    axes = np.array([(math.cos(turn), math.sin(turn)), (-math.sin(turn), math.cos(turn))])
    return view.camera.seeming((pattern * (length / 2 + margin_cm, width / 2 + margin_cm)) @ axes + (x, y), z_cm + 0.2)


def _outline(model: Model) -> np.ndarray:
    return np.array([*model.centre, math.radians(model.heading_deg), model.size.length_cm, model.size.width_cm])


def _placed(view: View, model: Model, placing: Placing, *, doubtful: bool = False) -> Model:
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


def _on_the_table(table: Table, candidates: list[Candidate], fixed: list[Model], ignore: Sequence[Point]) -> list[Candidate]:
    """Not parked beyond the edge, and not a model whose place is already settled."""
    taken = [footprint(model).outline() for model in fixed] + [shapely.Point(point).buffer(0.5) for point in ignore]
    size = np.array([table.width_cm or np.inf, table.depth_cm or np.inf])
    low = np.where(np.isfinite(size), 0, -np.inf)
    return [
        c
        for c in candidates
        if (c.centre >= low).all() and (c.centre <= size).all() and not shapely.contains_xy(taken, *c.centre).any()
    ]


def _weighed(view: View, candidates: list[Candidate], table: Table, empty: View | None) -> list[Candidate]:
    """What looks just as it did on the empty table is scenery, and what lies on a printed tag is probably the tag."""
    tags = np.array([centre for tag_id, centre in (table.tags_cm or {}).items() if tag_id < FIRST_MODEL_TAG]).reshape(-1, 2)
    weighed, against_empty = [], Change(empty.coarse, view.coarse) if empty else None
    for candidate in candidates:
        odds = candidate.odds
        if candidate.outline[4] > TAG_CM * 0.7 and (np.linalg.norm(tags - candidate.centre, axis=1) < 2).any():
            odds -= 3
        if against_empty:
            odds += float(
                np.interp(against_empty.share(_spots(view, candidate.outline, candidate.z_cm)), (0.04, 0.2, 0.45), (-12, -1, 1.5))
            )
        weighed.append(replace(candidate, odds=odds))
    return [candidate for candidate in weighed if candidate.odds > -8]


def _strangers(view: View, table: Table, candidates: list[Candidate]) -> tuple[list[Model], list[Group]]:
    """Models, and groups for them, made up for bases that the table does not list."""
    bases = likely_bases(candidates) if candidates else []
    placings = place_bases(view.camera, candidates, [base for base, _ in bases])
    labels = invent_groups(
        np.array([c.centre for c in candidates]),
        np.array([c.colours for c in candidates]),
        np.array([(base.length_cm, base.width_cm) for base, _ in bases]),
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
        models.append(_placed(view, model, measured, doubtful=candidate.proposal.score < SURE_SCORE + 0.05))
    return models, list(groups.values())


def _believed(view: View, matching: Matching, tagged: dict[str, Placing], steady: dict[str, bool]) -> dict[str, Model]:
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
        believed[name] = _placed(view, models[name], placing, doubtful=weak)
    return believed


def _from_pixels(view: View, table: Table) -> Table:
    """A model may be pointed out by its `pixel` alone."""
    floors, models = Floors(table.terrain), []
    for model in table.models:
        if model.x_cm is None and model.pixel and np.isfinite(point := view.camera.table_cm_from_px(np.array(model.pixel))).all():
            z_cm = floors.under(view.camera, point)[0]
            x_cm, y_cm = view.camera.table_cm_from_px(np.array(model.pixel), z_cm=z_cm).round(3).tolist()
            model = model.but(x_cm=x_cm, y_cm=y_cm, z_cm=z_cm)
        models.append(model)
    return table.but(models=models)


def _in_play(table: Table) -> list[Model]:
    """Those to look for: not carried, not out of the game, and not picked up in this action."""
    got_in, got_out = (table.action.embark, table.action.disembark) if table.action else ({}, {})
    return [m for m in table.models if m.id in got_out or not (m.aboard or m.removed or m.id in got_in)]


def observe(
    view: View, table: Table, *, empty: View | None = None, ignore: Sequence[Point] = (), adopt: bool = False
) -> Sighting:
    """One picture by itself. Positions in the table say roughly who is who; models without one are shared out by their bases.

    Bases that the table does not list become new models if it plainly lists only some, or with `adopt`.
    """
    table, tagged = _from_pixels(view, table), place_tagged(view, table)
    fixed = [
        _placed(view, m, tagged[m.id]) if m.id in tagged else m
        for m in table.models
        if m.id in tagged or (m.state == "placed" and m.x_cm is not None)
    ]
    candidates = _on_the_table(table, find_candidates(view, table), fixed, ignore)
    matching = Matching(table, _weighed(view, candidates, table, empty))
    sought = [model for model in _in_play(table) if model.id not in {m.id for m in fixed}]
    for reach_cm in (0.4, ROUGH_CM):
        matching.stayers([m for m in sought if m.x_cm is not None and m.id not in matching.found], reach_cm)
    matching.looks = {name: candidate.colours for name, candidate in matching.found.items()}
    sure = [c for c in matching.free if c.proposal.score >= SURE_SCORE and c.odds > 0]
    lost = [m for m in sought if m.x_cm is not None and m.id not in matching.found]
    unplaced = [m for m in sought if m.x_cm is None]
    partial = adopt or len(sure) > 1.1 * (len(lost) + len(unplaced)) + 3 or not table.models
    if not partial:  # otherwise any of the unlisted bases might be taken for a lost model
        matching.movers(lost, np.array([0.0 if table.action and m.group == table.action.group else 3.0 for m in lost]))
    matching.newcomers(unplaced)

    believed = _believed(view, matching, tagged, {})
    for model in sought:
        if model.id not in believed:
            believed[model.id] = model.but(missing=True) if model.x_cm is None else model.but(state="hidden", pixel=None)
    spare, groups = _strangers(view, table, [c for c in matching.free if c in sure])
    table = table.but(models=[believed.get(model.id, model) for model in table.models])
    looks = {name: candidate.colours for name, candidate in matching.found.items()}
    if partial:
        return Sighting(table.but(models=table.models + spare, groups=table.groups + groups), looks)
    return Sighting(table, looks, spare)


def _within(boxes: list[Box], point: np.ndarray, margin_cm: float, view: View) -> bool:
    """Well inside a box, except where the box ends at the view's own edge."""
    return any(
        (
            ((point >= low + margin_cm) | (low <= view.low_cm + 1)) & ((point <= high - margin_cm) | (high >= view.high_cm - 1))
        ).all()
        for low, high in boxes
    )


def follow(
    view: View,
    before: View,
    table: Table,
    *,
    empty: View | None = None,
    looks: dict[str, np.ndarray] | None = None,
    recheck: Sequence[str] = (),
    ignore: Sequence[Point] = (),
) -> Sighting:
    """A later picture. Given the last call's `looks`, only what changed, and the models to `recheck`, are searched."""
    change, tagged = Change(before.coarse, view.coarse), place_tagged(view, table)
    widest_cm = max((model.size.length_cm for model in table.models), default=0)
    standing = [m for m in _in_play(table) if m.x_cm is not None and m.id not in tagged]
    again = [view.camera.seeming(np.array(m.centre), m.z_cm) for m in standing if m.id in recheck or m.state == "hidden"]
    boxes = change.boxes(5 + widest_cm / 4, again) if looks is not None else [(view.low_cm, view.high_cm)]
    watched = [m for m in standing if _within(boxes, view.camera.seeming(np.array(m.centre), m.z_cm), 2.5, view)]
    altered = {m.id: change.share(_spots(view, _outline(m), m.z_cm)) for m in watched}
    changed = {name for name, share in altered.items() if share > 0.3}
    earlier = Matching(table, [])
    if looks is None:
        earlier.free = find_candidates(before, table, change.boxes(5 + widest_cm / 4))
        earlier.stayers(standing)
        looks = {name: candidate.colours for name, candidate in earlier.found.items()}

    fixed = [_placed(view, m, tagged[m.id]) for m in table.models if m.id in tagged]
    fixed += [m for m in standing if m.id not in altered or (m.state == "placed" and m.id not in changed)]
    candidates = _on_the_table(table, find_candidates(view, table, boxes), fixed, ignore)
    candidates = [c for c in candidates if _within(boxes, view.camera.seeming(c.centre, c.z_cm), 2, view)]
    matching = Matching(table, _weighed(view, candidates, table, empty), looks)
    sought = [m for m in watched if m.state != "placed" or m.id in changed]
    matching.stayers(sought, changed=changed)
    steady = {m.id: False for m in table.models if m.id in tagged and m.x_cm is not None}
    for model in (m for m in sought if m.id in matching.found):
        then, now = earlier.found.get(model.id), matching.found[model.id]
        steady[model.id] = (
            altered[model.id] < 0.1
            or bool(then and math.dist(then.centre, now.centre) < 1.5 * now.doubt_cm)
            or _cover_around(view, change, model, sought, matching) > 0.2  # a base that is partly covered only seems to shift
        )

    # Only what is new in the picture can be a model that moved.
    matching.free = [c for c in matching.free if change.share(_spots(view, c.outline, c.z_cm)) > 0.2]
    gone = [m for m in sought if m.id not in matching.found]
    covered = {m.id for m in gone if _cover_around(view, change, m, gone, matching) > 0.35}
    vacated = [m for m in gone if m.id in changed and m.id not in covered]
    on_the_move = {m.group for m in vacated}
    matching.movers(
        gone,
        np.array([0.0 if m in vacated else 2.0 if m.group in on_the_move else 5.0 if m.id in changed else 6.5 for m in gone]),
    )
    absent = [m for m in table.models if m.id not in tagged and not m.removed and (m.aboard or m.x_cm is None)]
    matching.newcomers(absent, 2.0)

    believed = _believed(view, matching, tagged, steady)
    believed |= {
        m.id: m.but(state="placed")
        for m in sought
        if m.state == "placed" and m.id in believed and believed[m.id].centre == m.centre
    }
    for model in gone:
        if model.id not in believed:
            believed[model.id] = model.off_table(missing=True) if model in vacated else model.but(state="hidden", pixel=None)
    spare, _ = _strangers(view, table, [c for c in matching.free if c.proposal.score >= SURE_SCORE + 0.1 and c.odds > 0])
    models = [believed[m.id].but(aboard=None) if m.id in believed else m for m in table.models]
    looks = looks | {name: candidate.colours for name, candidate in matching.found.items()}
    return Sighting(table.but(models=models), looks, spare)


def _cover_around(view: View, change: Change, model: Model, movers: list[Model], matching: Matching) -> float:
    """The share of a place's surroundings that something now lies over, leaving aside where models came and went."""
    if not view.camera.sees(np.array(model.centre), z_cm=model.z_cm):
        return 1.0
    ring = _spots(view, _outline(model), model.z_cm, _RING, 1.0)
    others = [(_outline(m), m.z_cm, m.height_cm or m.size.width_cm) for m in movers]
    others += [(c.outline, c.z_cm, c.outline[4]) for c in matching.free if c.proposal.score > SURE_SCORE]
    bodies = [
        shapely.multipoints(np.vstack([_spots(view, outline, z_cm + up, _RING[::4], 0.6) for up in (0, height)])).convex_hull
        for outline, z_cm, height in others
        if math.dist(outline[:2], model.centre) < 12 + model.size.length_cm
    ]
    clear = ring[~shapely.contains_xy(np.array(bodies)[:, None], *ring.T).any(0)]
    return change.share(clear) if len(clear) > 2 else 0.0
