"""Follows models from one calibrated picture to the next: who stayed, who is covered, and who moved."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
import shapely

from rules.table.file import Model, Point, Table
from vision.detection.candidates import Box, find_candidates
from vision.detection.changes import Change
from vision.detection.tagged import place_tagged
from vision.tracking.association import Matching
from vision.tracking.beliefs import (
    SURE_SCORE,
    Sighting,
    believed_models,
    in_play,
    on_the_table,
    outline_of,
    placed,
    spots_on,
    strangers,
    weighed,
)
from vision.view import View

_RING = np.array([(math.cos(a), math.sin(a)) for a in np.arange(32) * math.tau / 32])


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
    standing = [m for m in in_play(table) if m.x_cm is not None and m.id not in tagged]
    again = [view.camera.seeming(np.array(m.centre), m.z_cm) for m in standing if m.id in recheck or m.state == "hidden"]
    boxes = change.boxes(5 + widest_cm / 4, again) if looks is not None else [(view.low_cm, view.high_cm)]
    watched = [m for m in standing if _within(boxes, view.camera.seeming(np.array(m.centre), m.z_cm), 2.5, view)]
    altered = {m.id: change.share(spots_on(view, outline_of(m), m.z_cm)) for m in watched}
    changed = {name for name, share in altered.items() if share > 0.3}
    earlier = Matching(table, [])
    if looks is None:
        earlier.free = find_candidates(before, table, change.boxes(5 + widest_cm / 4))
        earlier.stayers(standing)
        looks = {name: candidate.colours for name, candidate in earlier.found.items()}

    fixed = [placed(view, m, tagged[m.id]) for m in table.models if m.id in tagged]
    fixed += [m for m in standing if m.id not in altered or (m.state == "placed" and m.id not in changed)]
    candidates = on_the_table(table, find_candidates(view, table, boxes), fixed, ignore)
    candidates = [c for c in candidates if _within(boxes, view.camera.seeming(c.centre, c.z_cm), 2, view)]
    matching = Matching(table, weighed(view, candidates, table, empty), looks)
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
    matching.free = [c for c in matching.free if change.share(spots_on(view, c.outline, c.z_cm)) > 0.2]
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

    believed = believed_models(view, matching, tagged, steady)
    believed |= {
        m.id: m.but(state="placed")
        for m in sought
        if m.state == "placed" and m.id in believed and believed[m.id].centre == m.centre
    }
    for model in gone:
        if model.id not in believed:
            believed[model.id] = model.off_table(missing=True) if model in vacated else model.but(state="hidden", pixel=None)
    spare, _ = strangers(view, table, [c for c in matching.free if c.proposal.score >= SURE_SCORE + 0.1 and c.odds > 0])
    models = [believed[m.id].but(aboard=None) if m.id in believed else m for m in table.models]
    looks = looks | {name: candidate.colours for name, candidate in matching.found.items()}
    return Sighting(table.but(models=models), looks, spare)


def _cover_around(view: View, change: Change, model: Model, movers: list[Model], matching: Matching) -> float:
    """The share of a place's surroundings that something now lies over, leaving aside where models came and went."""
    if not view.camera.sees(np.array(model.centre), z_cm=model.z_cm):
        return 1.0
    ring = spots_on(view, outline_of(model), model.z_cm, _RING, 1.0)
    others = [(outline_of(m), m.z_cm, m.height_cm or m.size.width_cm) for m in movers]
    others += [(c.outline, c.z_cm, c.outline[4]) for c in matching.free if c.proposal.score > SURE_SCORE]
    bodies = [
        shapely.multipoints(np.vstack([spots_on(view, outline, z_cm + up, _RING[::4], 0.6) for up in (0, height)])).convex_hull
        for outline, z_cm, height in others
        if math.dist(outline[:2], model.centre) < 12 + model.size.length_cm
    ]
    clear = ring[~shapely.contains_xy(np.array(bodies)[:, None], *ring.T).any(0)]
    return change.share(clear) if len(clear) > 2 else 0.0
