"""Commands for what players do and say: paths, declarations, waivers and notes."""

from __future__ import annotations

import itertools
from typing import Annotated, ClassVar

from pydantic import Field

from game.commands.base import Command, Outcome, models_named
from game.measuring.tape import tape
from game.state.judging import judged
from game.state.state import Note, State
from rules.errors import InputError
from rules.findings import listed
from rules.table.file import Declared, Id, Length, Point
from vision.view import View


class DrawPath(Command):
    """The way that a model went, through `via`. Further `stops` split it into the action's separate moves."""

    event: ClassVar[str] = "action"
    model: Id
    via: list[Point] = Field(max_length=200)
    stops: list[Annotated[int, Field(ge=0)]] = Field(default_factory=list)

    def apply(self, state: State, view: View | None) -> Outcome:
        (model,) = models_named(state, [self.model])
        action = next((action for action in reversed(state.actions) if model.id in action.start), None)
        if action is None or model.x_cm is None:
            raise InputError(f"{model.id} did not move in this activation, so it has no path.")
        route = [action.start[model.id], *self.via, model.centre]
        cuts = [0, *sorted({stop + 1 for stop in self.stops if stop < len(self.via)}), len(route) - 1]
        legs = [route[start : end + 1] for start, end in itertools.pairwise(cuts)]
        moves = {name: old for name, old in action.moves.items() if name != model.id} | (
            {model.id: legs} if len(legs) > 1 else {}
        )
        drawn = action.model_copy(update={"paths": action.paths | {model.id: route}, "moves": moves})
        actions = [drawn if other is action else other for other in state.actions]
        return judged(state.but(actions=actions)), f"The path of {model.id} was drawn"


class Declare(Command):
    event: ClassVar[str] = "declared"
    between: tuple[Id, Id]
    gap_cm: Length

    def apply(self, state: State, view: View | None) -> Outcome:
        for name in self.between:
            state.position.named(name)
        kept = [declared for declared in state.table.declared if set(declared.between) != set(self.between)]
        table = state.table.but(declared=[*kept, Declared(between=self.between, gap_cm=self.gap_cm)])
        return judged(state.but(table=table)), f"{listed(self.between)} are {state.rules.say(self.gap_cm)} apart, as declared"


class Waive(Command):
    """Both players let a finding go; a second time brings it back."""

    event: ClassVar[str] = "note"
    key: str

    def apply(self, state: State, view: View | None) -> Outcome:
        if not any(finding.key == self.key for finding in (*state.findings, *state.overdue)):
            raise InputError("That finding is no longer shown.")
        waived = sorted(set(state.waived) ^ {self.key})
        marked = {key: [f.but(waived=f.key in waived) for f in getattr(state, key)] for key in ("findings", "overdue")}
        return state.but(waived=waived, **marked), "A finding was " + ("waived" if self.key in waived else "restored")


class Remark(Command):
    event: ClassVar[str] = "note"
    text: Annotated[str, Field(min_length=1, max_length=2000)]
    bookmark: bool = False

    def apply(self, state: State, view: View | None) -> Outcome:
        return state.but(
            notes=[*state.notes, Note(text=self.text, bookmark=self.bookmark)]
        ), "Bookmarked" if self.bookmark else "Noted"


class TapeCheck(Command):
    """A real tape's figure, kept beside ours."""

    event: ClassVar[str] = "note"
    between: tuple[Id | Point, Id | Point]
    tape_cm: Length

    def apply(self, state: State, view: View | None) -> Outcome:
        ours = tape(state.position, list(self.between), view.camera if view else None).to_json()
        check = {"between": self.between, "tape_cm": self.tape_cm} | {
            key: ours[key] for key in ("measured_cm", "error_cm", "line_cm")
        }
        off = state.rules.say(abs(ours["measured_cm"] - self.tape_cm), places=2)
        return state.but(tape_checks=[*state.tape_checks, check]), f"Tapeless is {off} from your tape"


COMMANDS: dict[str, type[Command]] = {
    "path": DrawPath,
    "declare": Declare,
    "waive": Waive,
    "note": Remark,
    "tape": TapeCheck,
}
