"""Commands for what players do and say: actions, declarations, waivers, notes and turns."""

from __future__ import annotations

import itertools
from typing import Annotated, Any, ClassVar

from pydantic import Field

from game.commands.base import Command, Outcome, group_named, models_named
from game.measuring.tape import tape
from game.state import turns as activations
from game.state.state import Note, State
from rules.errors import InputError, suggestion
from rules.findings import listed
from rules.table.file import Action, Declared, Id, Length, Point, Side
from rules.table.schema import Word, validated
from vision.view import View


class Act(Command):
    """Names the current action. With another `group`, records an action that moved nothing as a new activation."""

    event: ClassVar[str] = "action"
    kind: Word
    group: Id | None = None
    current: bool = False  # it is the action on show, even if its activation is over
    details: dict[str, Any] = Field(default_factory=dict)  # target, intermingled, portal, barged

    def apply(self, state: State, view: View | None) -> Outcome:
        rules, groups = state.rules.actions, [action.group for action in state.actions]
        if self.kind not in rules:
            raise InputError(f"The ruleset has no action '{self.kind}'; {suggestion(self.kind, rules)}")
        if (group := self.group or next(iter(groups), None)) is None:
            raise InputError("Nothing has moved yet; choose the group that acts.")
        current = groups.index(group) if group in groups and (state.open or self.current or not self.group) else None
        old = (
            state.actions[current].model_dump(exclude_unset=True)
            if current is not None
            else {"group": group_named(state, group).id}
        )
        aims = rules[self.kind].zones == "charge" or self.kind == "ground-attack"
        charged = "kind" in old and rules[old["kind"]].zones == "charge"
        kept = None if charged and not aims else old.get("target")
        target = {"target": kept or (activations.nearest_enemy_group(state.position, group) if aims else None)}
        action = validated(Action, old | target | self.details | {"kind": self.kind, "group": group}, "The action")
        if current is None:
            state = activations.begin_activation(state, [action])
        else:
            state = activations.with_actions(
                state, [action if index == current else other for index, other in enumerate(state.actions)]
            )
        return State.from_json(
            state.but(chosen=True, table=state.table.but(action=action)).to_json()
        ).judged(), f"{group}: {self.kind}"


class DrawPath(Command):
    """The way that a model went, through `via`. Further `stops` split it into the action's separate moves."""

    event: ClassVar[str] = "action"
    model: Id
    via: list[Point] = Field(max_length=200)
    stops: list[Annotated[int, Field(ge=0)]] = Field(default_factory=list)

    def apply(self, state: State, view: View | None) -> Outcome:
        (model,) = models_named(state, [self.model])
        action = next((action for action in state.actions if model.id in action.start), None)
        if action is None or model.x_cm is None:
            raise InputError(f"{model.id} did not move in this activation, so it has no path.")
        route = [action.start[model.id], *self.via, model.centre]
        cuts = [0, *sorted({stop + 1 for stop in self.stops if stop < len(self.via)}), len(route) - 1]
        legs = [route[start : end + 1] for start, end in itertools.pairwise(cuts)]
        moves = {name: old for name, old in action.moves.items() if name != model.id} | (
            {model.id: legs} if len(legs) > 1 else {}
        )
        drawn = action.model_copy(update={"paths": action.paths | {model.id: route}, "moves": moves})
        return state.but(
            actions=[drawn if other is action else other for other in state.actions]
        ).judged(), f"The path of {model.id} was drawn"


class Declare(Command):
    event: ClassVar[str] = "declared"
    between: tuple[Id, Id]
    gap_cm: Length

    def apply(self, state: State, view: View | None) -> Outcome:
        for name in self.between:
            state.position.named(name)
        kept = [declared for declared in state.table.declared if set(declared.between) != set(self.between)]
        table = state.table.but(declared=[*kept, Declared(between=self.between, gap_cm=self.gap_cm)])
        return state.but(table=table).judged(), f"{listed(self.between)} are {state.rules.say(self.gap_cm)} apart, as declared"


class Waive(Command):
    """Both players let a finding go; a second time brings it back."""

    event: ClassVar[str] = "note"
    key: str

    def apply(self, state: State, view: View | None) -> Outcome:
        if not any(finding["key"] == self.key for finding in state.findings):
            raise InputError("That finding is no longer shown.")
        waived = sorted(set(state.waived) ^ {self.key})
        findings = [finding | {"waived": finding["key"] in waived} for finding in state.findings]
        return state.but(waived=waived, findings=findings), "A finding was " + ("waived" if self.key in waived else "restored")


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


class NextTurn(Command):
    event: ClassVar[str] = "action"

    def apply(self, state: State, view: View | None) -> Outcome:
        return activations.next_turn(state), f"Turn {state.turn + 1} began"


class ToAct(Command):
    event: ClassVar[str] = "action"
    side: Side

    def apply(self, state: State, view: View | None) -> Outcome:
        if self.side not in (sides := {group.side for group in state.table.groups if group.side}):
            raise InputError(f"'{self.side}' is not a side; {suggestion(self.side, sides)}")
        return state.but(side=self.side, open=False), f"{self.side} acts next"


COMMANDS: dict[str, type[Command]] = {
    "act": Act,
    "path": DrawPath,
    "declare": Declare,
    "waive": Waive,
    "note": Remark,
    "next-turn": NextTurn,
    "to-act": ToAct,
    "tape": TapeCheck,
}
