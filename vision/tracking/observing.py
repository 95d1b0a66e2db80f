"""Finds a table's models in one calibrated picture by itself."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rules.table.file import Point, Table
from vision.detection.candidates import Floors, find_candidates
from vision.detection.tagged import place_tagged
from vision.tracking.association import Matching
from vision.tracking.beliefs import SURE_SCORE, Sighting, believed_models, in_play, on_the_table, placed, strangers, weighed
from vision.tracking.splitting import with_pairs_split
from vision.view import View

ROUGH_CM = 2.0  # how far from its model a position typed into the table file may be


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


def observe(
    view: View, table: Table, *, empty: View | None = None, ignore: Sequence[Point] = (), adopt: bool = False
) -> Sighting:
    """One picture by itself. Positions in the table say roughly who is who; models without one are shared out by their bases.

    Bases that the table does not list become new models if it plainly lists only some, or with `adopt`.
    """
    table, tagged = _from_pixels(view, table), place_tagged(view, table)
    fixed = [
        placed(view, m, tagged[m.id]) if m.id in tagged else m
        for m in table.models
        if m.id in tagged or (m.state == "placed" and m.x_cm is not None)
    ]
    candidates = on_the_table(table, find_candidates(view, table), fixed, ignore)
    sought = [model for model in in_play(table) if model.id not in {m.id for m in fixed}]
    matching = Matching(table, with_pairs_split(weighed(view, candidates, table, empty), [model.size for model in sought]))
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

    believed = believed_models(view, matching, tagged, {})
    for model in sought:
        if model.id not in believed:
            believed[model.id] = model.but(missing=True) if model.x_cm is None else model.but(state="hidden", pixel=None)
    spare, groups = strangers(view, table, [c for c in matching.free if c in sure])
    table = table.but(models=[believed.get(model.id, model) for model in table.models])
    looks = {name: candidate.colours for name, candidate in matching.found.items()}
    if partial:
        return Sighting(table.but(models=table.models + spare, groups=table.groups + groups), looks)
    return Sighting(table, looks, spare)
