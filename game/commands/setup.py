"""Commands that describe the table and start the game."""

from __future__ import annotations

import math
from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field

from game.commands.base import Command, Outcome, edited, without
from game.measuring.tape import TAP_SIGMA_CM
from game.state.state import Anchor, State
from rules.errors import InputError
from rules.table.file import Id, Length, Objective, Point, Terrain, unused_id
from rules.table.schema import Number, validated
from vision.detection.candidates import Floors
from vision.view import View

_TRACE_SIGMA_CM = 0.25


def _only_in_setup(state: State) -> None:
    if state.playing:
        raise InputError("The game has begun, so its calibration stays as it is; start a new game to change it.")


class Corners(Command):
    """Calibrates by the table's corners. An empty list goes back to the strips."""

    looks_again: ClassVar[bool] = True
    pixels: list[tuple[Number, Number]] = Field(max_length=4)

    def apply(self, state: State, view: View | None) -> Outcome:
        _only_in_setup(state)
        if len(self.pixels) not in (0, 4):
            raise InputError("A table has four corners; tap near left, near right, far right and far left.")
        return state.but(
            corners_px=self.pixels or None, anchor=None, empty=None
        ), "The corners were marked" if self.pixels else "The strips are used"


class KnownDistance(Command):
    """Checks the scale against a tape, and corrects it for strips that were printed too small or too large."""

    looks_again: ClassVar[bool] = True
    between: tuple[Point, Point]
    true_cm: Annotated[Number, Field(ge=10, le=1000)]

    def apply(self, state: State, view: View | None) -> Outcome:
        _only_in_setup(state)
        measured, say = math.dist(*self.between), state.rules.say
        if abs(measured - self.true_cm) <= 3 * TAP_SIGMA_CM + 0.002 * measured:
            return state, f"The scale is right: {say(measured)} against your {say(self.true_cm)}"
        if state.corners_px or not 0.85 < (factor := self.true_cm / max(measured, 1e-6)) < 1.15:
            raise InputError(
                f"That measures {say(measured)}, not {say(self.true_cm)}; check the two taps, the unit and the table's size."
            )

        def scaled(x: float, y: float) -> Point:
            return round(x * factor, 3), round(y * factor, 3)

        terrain = [
            piece.model_copy(update={"outline_cm": [scaled(*at) for at in piece.outline_cm]}) for piece in state.table.terrain
        ]
        models = [m.but(**dict(zip(("x_cm", "y_cm"), scaled(*m.centre), strict=True))) for m in state.position.standing]
        state = state.but(table=state.table.but(terrain=terrain), spacing_cm=state.spacing_cm * factor).with_models(*models)
        return state, f"The strips were printed at {state.spacing_cm / 16:.1%}, and the scale is now corrected"


class Trace(Command):
    """Adds terrain. The outline is where the taps fell on the table's surface; they are taken to be on the piece's floor."""

    kind: Id
    outline_cm: list[Point] = Field(min_length=2, max_length=200)
    height_cm: Length | None = None
    floor_cm: Length = 0

    def apply(self, state: State, view: View | None) -> Outcome:
        outline = np.array(self.outline_cm)
        if view:
            outline = view.camera.raised(outline, self.floor_cm)
        if len(outline) == 2:  # two taps across a round piece
            angles = np.arange(20) * math.tau / 20
            outline = outline.mean(0) + math.dist(*outline) / 2 * np.c_[np.cos(angles), np.sin(angles)]
        name = unused_id(f"{self.kind}-", [piece.id for piece in state.table.terrain])
        piece = validated(
            Terrain,
            {
                "id": name,
                "kind": self.kind,
                "outline_cm": outline.round(2).tolist(),
                "height_cm": self.height_cm,
                "floor_cm": self.floor_cm,
                "sigma_cm": _TRACE_SIGMA_CM,
            },
            name,
        )
        return _relevelled(
            state.but(table=state.table.but(terrain=[*state.table.terrain, piece])), view
        ).judged(), f"{name} was traced"


class Resize(Command):
    """Gives traced terrain its height and its floor. Its outline stays where it is in the picture."""

    id: Id
    height_cm: Length | None = None
    floor_cm: Annotated[Length, Field(le=40)] = 0

    def apply(self, state: State, view: View | None) -> Outcome:
        if (old := next((piece for piece in state.table.terrain if piece.id == self.id), None)) is None:
            raise InputError(f"There is no terrain '{self.id}'.")
        outline = np.array(old.outline_cm)
        if view:
            outline = view.camera.raised(view.camera.seeming(outline, old.floor_cm), self.floor_cm)
        new = edited(old, {"outline_cm": outline.round(2).tolist(), "height_cm": self.height_cm, "floor_cm": self.floor_cm})
        table = state.table.but(terrain=[new if piece is old else piece for piece in state.table.terrain])
        return _relevelled(state.but(table=table), view).judged(), f"{self.id} was changed"


class EmptyTable(Command):
    """The picture shows the terrain and no models, so whatever was found in it is scenery."""

    def apply(self, state: State, view: View | None) -> Outcome:
        _only_in_setup(state)
        if not (state.picture and state.table.calibration):
            raise InputError("The camera is not calibrated yet; lay the strips or tap the corners first.")
        state = without(state, [model.id for model in state.table.models if model.group in state.guessed])
        state = state.with_models(*(model.off_table() for model in state.position.standing))
        empty = Anchor(picture=state.picture, calibration=state.table.calibration)
        return state.but(empty=empty, spare=[]), "The empty table was remembered"


def _relevelled(state: State, view: View | None) -> State:
    """Models keep their places in the picture, and take the floors that are now under them."""
    if view is None:
        return state
    floors, models = Floors(state.table.terrain), []
    for model in state.position.standing:
        apparent = view.camera.seeming(np.array(model.centre), model.z_cm)
        if model.state != "placed" and (z_cm := floors.under(view.camera, apparent)[0]) != model.z_cm:
            x_cm, y_cm = view.camera.raised(apparent, z_cm).round(3).tolist()
            models.append(model.but(x_cm=x_cm, y_cm=y_cm, z_cm=z_cm))
    return state.with_models(*models)


class PlaceObjective(Command):
    at: Point

    def apply(self, state: State, view: View | None) -> Outcome:
        name = unused_id("objective-", [objective.id for objective in state.table.objectives])
        placed = Objective(id=name, x_cm=self.at[0], y_cm=self.at[1], sigma_cm=TAP_SIGMA_CM)
        return state.but(table=state.table.but(objectives=[*state.table.objectives, placed])), f"{name} was placed"


class Erase(Command):
    """Removes a piece of terrain or an objective."""

    id: Id

    def apply(self, state: State, view: View | None) -> Outcome:
        table = state.table
        if self.id not in [piece.id for piece in table.terrain] + [objective.id for objective in table.objectives]:
            raise InputError(f"There is no terrain or objective '{self.id}'.")
        table = table.but(
            terrain=[t for t in table.terrain if t.id != self.id],
            objectives=[o for o in table.objectives if o.id != self.id],
            action=None,
        )
        actions = [action.model_copy(update={"portal": None}) if action.portal == self.id else action for action in state.actions]
        return _relevelled(state.but(table=table, actions=actions), view).judged(), f"{self.id} was removed"


class Begin(Command):
    """Ends the set-up. The proposed groups stand, and each side gets the edge that it deployed nearest to."""

    event: ClassVar[str] = "action"

    def apply(self, state: State, view: View | None) -> Outcome:
        if state.anchor is None:
            raise InputError("The camera is not calibrated yet; lay the strips or tap the corners first.")
        position, table = state.position, state.table
        sides = {
            side: np.mean([m.centre for m in position.standing if position.side(m) == side], axis=0)
            for side in dict.fromkeys(filter(None, map(position.side, position.standing)))
        }
        if len(sides) == 2 and not table.edges and table.width_cm and table.depth_cm:
            apart = np.abs(np.subtract(*sides.values())) / (table.width_cm, table.depth_cm)
            axis = int(apart.argmax())
            table = table.but(
                edges=dict(
                    zip(
                        sorted(sides, key=lambda side: sides[side][axis]), (("left", "right"), ("near", "far"))[axis], strict=True
                    )
                )
            )
        return state.but(table=table, playing=True, guessed=[], snapshot=max(state.snapshot, 0)), "The game began"


class Options(Command):
    event: ClassVar[str] = "note"
    premeasuring: bool | None = None
    name: Annotated[str, Field(max_length=200)] | None = None
    edges: dict[str, str] | None = None

    def apply(self, state: State, view: View | None) -> Outcome:
        changes = self.model_dump(exclude_none=True)
        if "edges" in changes:
            changes["table"] = state.table.but(edges=changes.pop("edges"))
        return state.but(
            **changes
        ), "The options were changed" if self.premeasuring is None else f"Pre-measuring is {'on' if self.premeasuring else 'off'}"


COMMANDS: dict[str, type[Command]] = {
    "corners": Corners,
    "known-distance": KnownDistance,
    "trace": Trace,
    "resize": Resize,
    "empty-table": EmptyTable,
    "objective": PlaceObjective,
    "erase": Erase,
    "begin": Begin,
    "options": Options,
}
