"""Commands that put right what the camera got wrong, and say what became of a model."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import asdict
from typing import Any

import numpy as np
import shapely
from pydantic import Field

from game.commands.base import Command, Outcome, edited, group_named, models_named, rejudged, with_groups, without
from game.measuring.tape import TAP_SIGMA_CM
from game.state.state import State
from rules.errors import InputError
from rules.findings import listed
from rules.table.file import PROFILE_KEYS, BaseText, Group, Id, Model, Point, unused_id
from vision.detection.candidates import Candidate, Floors, find_candidates, place_bases
from vision.tracking.sizes import likely_bases, size_costs
from vision.view import View

SNAP_CM = 1.5
_EDITABLE = PROFILE_KEYS | {"heading_deg", "facing_deg", "z_cm", "group", "tag", "doubtful"}


def _by_hand(state: State, view: View | None, at: Point) -> dict[str, Any]:
    """`at` is where a tap fell on the table's surface; the model stands on whatever floor lies under it."""
    z_cm = Floors(state.table.terrain).under(view.camera, np.array(at))[0] if view else 0.0
    x_cm, y_cm = view.camera.raised(np.array(at), z_cm).round(2).tolist() if view else at
    return {"x_cm": x_cm, "y_cm": y_cm, "z_cm": z_cm, "sigma_cm": TAP_SIGMA_CM}


def _base_under(state: State, view: View | None, at: Point) -> Candidate | None:
    if view is None:
        return None
    taken = np.array([state.position.shape(model).outline() for model in state.position.around(shapely.Point(at), 10)], object)
    nearby = find_candidates(view, state.table, [(np.subtract(at, 9), np.add(at, 9))])
    place = _by_hand(state, view, at)
    gaps = {
        c: math.dist(c.centre, (place["x_cm"], place["y_cm"])) for c in nearby if not shapely.contains_xy(taken, *c.centre).any()
    }
    return min((c for c in gaps if gaps[c] < max(SNAP_CM, c.outline[4] / 2)), key=gaps.__getitem__, default=None)


class Add(Command):
    """A model that was missed, snapped to its base if one can be found. It joins the nearest group unless one is named."""

    at: Point
    group: Id | None = None
    base: BaseText | None = None

    def apply(self, state: State, view: View | None) -> Outcome:
        position, found = state.position, _base_under(state, view, self.at)
        nearest = min((m for m in position.standing if m.group), key=lambda model: math.dist(model.centre, self.at), default=None)
        name = self.group or (nearest.group if nearest and math.dist(nearest.centre, self.at) < 15 else None)
        group = (
            group_named(state, name)
            if name
            else Group(id=unused_id("group-", position.groups), side=nearest and position.side(nearest))
        )
        fellows = [model for model in state.table.models if model.group == group.id]
        if self.base:
            base = self.base
        elif fellows and found:
            base = fellows[int(size_costs([found], [model.size for model in fellows]).argmin())].base
        else:
            base = (
                str(likely_bases([found])[0][0]) if found else Counter([m.base for m in fellows] or ["25"]).most_common(1)[0][0]
            )
        # One that was looked for and not found is the likeliest to be this one.
        alike = sorted((m for m in fellows if m.base == base), key=lambda m: (not m.missing, m.x_cm is not None or m.removed))
        if alike and alike[0].x_cm is None and not alike[0].removed:
            model = alike[0].but(aboard=None)
        else:
            profile = alike[0].model_dump(include=PROFILE_KEYS, exclude_unset=True) if alike else {}
            model = Model(**profile | {"id": unused_id(f"{group.id}.", position.models), "group": group.id, "base": base})
        place = asdict(place_bases(view.camera, [found], [model.size])[0]) if found and view else _by_hand(state, view, self.at)
        model = model.but(**{key: float(value) for key, value in place.items()}, state="placed", missing=False)
        state = state.but(
            spare=[spare for spare in state.spare if math.dist(spare.centre, model.centre) > SNAP_CM],
            ignored=[spot for spot in state.ignored if math.dist(spot, model.centre) > SNAP_CM],
            snapshot=max(state.snapshot, 0),
            last_seen={key: at for key, at in state.last_seen.items() if key != model.id},
        )
        return rejudged(with_groups(state, group).with_models(model)), f"{model.id} was added"


class Drag(Command):
    model: Id
    to: Point

    def apply(self, state: State, view: View | None) -> Outcome:
        (model,) = models_named(state, [self.model])
        moved = model.but(**_by_hand(state, view, self.to), state="placed", pixel=None, doubtful=False, missing=False)
        return rejudged(_confirming(state, [model]).with_models(moved)), f"{model.id} was put right"


def _confirming(state: State, models: list[Model]) -> State:
    return with_groups(state, *(state.position.groups[model.group] for model in models if model.group))


class Edit(Command):
    """Turns, regroups, confirms or sets the level or profile of models."""

    models: list[Id] = Field(min_length=1)
    set: dict[str, Any]

    def apply(self, state: State, view: View | None) -> Outcome:
        if unknown := self.set.keys() - _EDITABLE:
            raise InputError(f"'{min(unknown)}' cannot be set this way.")
        before, models = models_named(state, self.models), []
        for old in before:
            new = edited(
                old,
                self.set | ({"state": "placed"} if self.set.keys() & {"heading_deg", "z_cm"} and old.x_cm is not None else {}),
            )
            if view and new.z_cm != old.z_cm and old.x_cm is not None:  # it stays where it is in the picture
                pixel = view.camera.px_from_table_cm(np.array(old.centre), z_cm=old.z_cm)
                if new.z_cm >= view.camera.eye_cm[2] / 2:
                    raise InputError(f"A level of {state.rules.say(new.z_cm)} is too near the camera; check the number.")
                x_cm, y_cm = view.camera.table_cm_from_px(pixel, z_cm=new.z_cm).round(3).tolist()
                new = new.but(x_cm=x_cm, y_cm=y_cm)
            models.append(new)
        for model in models:
            if model.group:
                group_named(state, model.group)
        return rejudged(without(_confirming(state, before + models).with_models(*models), ())), f"{listed(self.models)} changed"


class Remove(Command):
    """These are not models, and the camera must not find them again. `spare` dismisses the bases that belong to no model."""

    models: list[Id] = Field(default_factory=list)
    spare: bool = False

    def apply(self, state: State, view: View | None) -> Outcome:
        models = models_named(state, self.models)
        spots = [model.centre for model in models + state.spare * self.spare if model.x_cm is not None]
        state = state.but(ignored=[*state.ignored, *spots], spare=state.spare * (not self.spare))
        return rejudged(without(state, self.models)), f"{listed(self.models) or 'The stray bases'} removed"


class Kill(Command):
    """Casualties. The findings stand as they were, since a gap that losses open is no breach."""

    models: list[Id] = Field(min_length=1)

    def apply(self, state: State, view: View | None) -> Outcome:
        models = models_named(state, self.models)
        last_seen = state.last_seen | {model.id: model.centre for model in models if model.x_cm is not None}
        dead = [model.off_table(removed=True, missing=False, aboard=None) for model in models]
        bailing = [model.but(aboard=None, missing=True) for model in state.table.models if model.aboard in self.models]
        return state.but(last_seen=last_seen).with_models(*bailing, *dead), f"{listed(self.models)} destroyed"


class Embark(Command):
    """Models got into a transport: the nearest of their side, unless one is named."""

    models: list[Id] = Field(min_length=1)
    transport: Id | None = None

    def apply(self, state: State, view: View | None) -> Outcome:
        position, riders, loads = state.position, [], dict[str, str]()
        for model in models_named(state, self.models):
            at = model.centre if model.x_cm is not None else state.last_seen.get(model.id)
            carriers = [
                m
                for m in position.standing
                if "transport" in m.traits and m.id != model.id and not position.are_enemies(m, model)
            ]
            if not (carriers := models_named(state, [self.transport]) if self.transport else carriers):
                raise InputError(f"{model.id} has no transport on the table; give a friend the trait 'transport'.")
            carrier = min(carriers, key=lambda m: math.dist(m.centre, at) if at and m.x_cm is not None else 0)
            judged = at and state.open and state.actions and state.actions[0].group in (model.group, carrier.group)
            loads |= {model.id: carrier.id} if judged else {}
            # While the action is judged, its position is where it was picked up.
            place = {"x_cm": at[0], "y_cm": at[1]} if judged and at else {"x_cm": None, "y_cm": None}
            riders.append(model.but(**place, aboard=carrier.id, missing=False, state=None, pixel=None))
        actions = [action.model_copy(update={"embark": action.embark | loads}) for action in state.actions[:1]] + state.actions[
            1:
        ]
        last_seen = {name: at for name, at in state.last_seen.items() if name not in self.models}
        state = state.but(actions=actions, last_seen=last_seen).with_models(*riders)
        return state.judged() if loads else state, f"{listed(self.models)} embarked"


COMMANDS: dict[str, type[Command]] = {"add": Add, "drag": Drag, "edit": Edit, "remove": Remove, "kill": Kill, "embark": Embark}
