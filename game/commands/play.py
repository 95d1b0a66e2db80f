"""Commands for what players do and say: paths, declarations, waivers and notes."""

from __future__ import annotations

import itertools
import secrets
from typing import Annotated, ClassVar

from pydantic import Field

from game.commands.base import Command, Outcome, models_named
from game.measuring.tape import check_id, tape
from game.state.judging import judged
from game.state.state import Note, State
from rules.errors import InputError
from rules.findings import listed
from rules.table.file import Declared, Id, Length, Point
from vision.view import View

_QUOTED = 60  # letters of a note, where a step is named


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
    """Both players let a finding go, or bring it back. Without `waived`, it goes the other way each time."""

    event: ClassVar[str] = "note"
    key: str
    waived: bool | None = None

    def apply(self, state: State, view: View | None) -> Outcome:
        shown = [finding for finding in (*state.findings, *state.overdue) if finding.key == self.key]
        if not shown:
            raise InputError("That finding is no longer shown.")
        waive = not shown[0].waived if self.waived is None else self.waived
        marked = {
            key: [f.but(waived=waive) if f.key == self.key else f for f in getattr(state, key)] for key in ("findings", "overdue")
        }
        waived = {*state.waived, self.key} if waive else set(state.waived) - {self.key}
        text = f"The {shown[0].rule.replace('-', ' ')} finding was {'waived' if waive else 'restored'}"
        return state.but(waived=sorted(waived), **marked), text


class Remark(Command):
    """The same note on the same snapshot is kept once."""

    event: ClassVar[str] = "note"
    text: Annotated[str, Field(min_length=1, max_length=2000)]
    bookmark: bool = False

    def apply(self, state: State, view: View | None) -> Outcome:
        note, words = Note(text=self.text, bookmark=self.bookmark), " ".join(self.text.split())
        quoted = words if len(words) <= _QUOTED else f"{words[: _QUOTED - 1]}…"
        notes = state.notes if note in state.notes else [*state.notes, note]
        return state.but(notes=notes), f"{'Bookmarked' if self.bookmark else 'Noted'} “{quoted}”"


class TapeCheck(Command):
    """A real tape's figure, kept beside the camera's. What players declared does not come into it."""

    event: ClassVar[str] = "note"
    between: tuple[Id | Point, Id | Point]
    tape_cm: Length

    def apply(self, state: State, view: View | None) -> Outcome:
        position = state.position.with_table(state.table.but(declared=[]))
        ours = tape(position, list(self.between), view.camera if view else None).to_json()
        check = self.model_dump(mode="json") | {key: ours[key] for key in ("measured_cm", "error_cm", "line_cm")}
        repeated = any(old | check == old for old in state.tape_checks)
        checks = state.tape_checks if repeated else [*state.tape_checks, check | {"id": secrets.token_hex(4)}]
        off = state.rules.say(abs(ours["measured_cm"] - self.tape_cm), places=2)
        return state.but(tape_checks=checks), f"Tapeless is {off} from your tape"


class ForgetTapeCheck(Command):
    event: ClassVar[str] = "note"
    id: Id

    def apply(self, state: State, view: View | None) -> Outcome:
        kept = [check for check in state.tape_checks if check_id(check) != self.id]
        return state.but(tape_checks=kept), "A tape check was removed" if kept != state.tape_checks else "That check is gone"


COMMANDS: dict[str, type[Command]] = {
    "path": DrawPath,
    "declare": Declare,
    "waive": Waive,
    "note": Remark,
    "tape": TapeCheck,
    "forget-tape": ForgetTapeCheck,
}
