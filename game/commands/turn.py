"""Commands by which a player has the last word on who did what, and on the turn."""

from __future__ import annotations

from typing import Annotated, Any, ClassVar

from pydantic import Field

from game.commands.base import Command, Outcome, group_named, rejudged
from game.state import turns
from game.state.judging import judged
from game.state.readings import mildest
from game.state.state import State
from rules.errors import InputError, suggestion
from rules.mechanics.pairing import in_place_of, with_shortest_moves
from rules.table.file import Action, Id, Point, Side
from rules.table.schema import Word, validated
from rules.turn import nearest_enemy_group
from vision.view import View

TurnNumber = Annotated[int, Field(ge=1, le=1000)]


def _last_of(state: State, group: str) -> int | None:
    return max((number for number, action in enumerate(state.actions) if action.group == group), default=None)


def _answered(state: State, group: str) -> State:
    """With no question left about a group, nothing of its is excused."""
    own = {
        finding.key
        for finding in state.findings
        if state.actions[finding.action :] and state.actions[finding.action].group == group
    }
    doubt = None if state.doubt and state.doubt.group == group else state.doubt
    return state.but(doubt=doubt, excused=[key for key in state.excused if key not in own])


class Act(Command):
    """Names the current action. With another `group`, records an action that has moved nothing yet."""

    event: ClassVar[str] = "action"
    kind: Word
    group: Id | None = None
    current: bool = False  # it is the move on show, even if its activation is over or it was taken for a nudge
    number: Annotated[int, Field(ge=0)] | None = None  # which of the activation's actions, if the group has several
    further: bool = False  # it follows the group's action, and does not replace it
    new_turn: bool = False
    details: dict[str, Any] = Field(default_factory=dict)  # target, intermingled, combined, portal, barged, point

    def _replaced(self, state: State, group: str) -> int | None:
        if self.number is not None and state.actions[self.number :] and state.actions[self.number].group == group:
            return self.number
        number = None if self.further else _last_of(state, group)
        if number is None or self.current or not self.group:
            return number
        same_role = state.system.turn.role(state.rules, self.kind) == turns.role_of(state, state.actions[number])
        return number if state.open and same_role else None

    def _action(self, state: State, group: str, old: dict[str, Any]) -> Action:
        rules = state.rules.actions
        aims = rules[self.kind].zones == "charge" or self.kind in state.system.turn.aimed
        charged = "kind" in old and rules[old["kind"]].zones == "charge"
        kept = None if charged and not aims else old.get("target")
        given = {"target": kept or (nearest_enemy_group(state.position, group) if aims else None)}
        given |= {"turn": state.turn} if self.kind in state.system.turn.arrivals else {}
        return validated(Action, old | given | self.details | {"kind": self.kind, "group": group}, "The action")

    def apply(self, state: State, view: View | None) -> Outcome:
        if self.kind not in state.rules.actions:
            raise InputError(f"The ruleset has no action '{self.kind}'; {suggestion(self.kind, state.rules.actions)}")
        if (group := self.group or next((action.group for action in state.actions), None)) is None:
            raise InputError("Nothing has moved yet; choose the group that acts.")
        number, state = self._replaced(state, group_named(state, group).id), _answered(state, group)
        knocked = {name: at for name, at in state.knocks.items() if self.current and state.position.models[name].group == group}
        old = state.actions[number].model_dump(exclude_unset=True) if number is not None else {"start": knocked}
        action = self._action(state, group, old)
        State.from_json(state.with_table(action=action).to_json())  # it must name things that exist
        if "start" not in self.details:
            action = with_shortest_moves(state.position, action)
        role = turns.role_of(state, action)
        if number is not None and role == turns.role_of(state, state.actions[number]) and not self.new_turn:
            state = turns.with_actions(state, [action if index == number else other for index, other in enumerate(state.actions)])
            state = state.but(acted=list(dict.fromkeys([*state.acted, *action.combined])))
        else:
            state = turns.with_further(
                state if number is None else turns.without_action(state, number), action, new_turn=self.new_turn
            )
        return judged(state.but(chosen=True)), f"{group}: {self.kind}"


class Agree(Command):
    """The reading that was taken is right."""

    event: ClassVar[str] = "action"

    def apply(self, state: State, view: View | None) -> Outcome:
        if (doubt := state.doubt) is None:
            return state, "That was answered already"
        named = state.chosen or any(action.group == doubt.group for action in state.actions[state.closed :])
        return judged(
            _answered(state, doubt.group).but(chosen=named, again=[])
        ), f"{doubt.group}: {doubt.choices[0].label.lower()}"


class NotAMove(Command):
    """The group's models stay where they are, and it has not acted. With `start`, only that part of its move was a nudge."""

    event: ClassVar[str] = "action"
    group: Id
    start: dict[Id, Point] | None = None

    def apply(self, state: State, view: View | None) -> Outcome:
        if (number := _last_of(state, group_named(state, self.group).id)) is None:
            return _answered(state, self.group), f"{self.group} has not moved"
        action, state = state.actions[number], _answered(state, self.group)
        knocked = {name: at for name, at in (self.start or action.start).items() if name in state.position.models}
        if kept := {name: at for name, at in action.start.items() if knocked.get(name) != at}:
            shorter = action.model_copy(update={"start": kept})
            state = state.but(actions=[shorter if other is action else other for other in state.actions])
        else:
            state = turns.without_action(state, number)
        return judged(state.but(knocks=state.knocks | knocked)), f"{self.group} was only nudged"


class AMove(Command):
    """What was taken for a nudge was the group's activation, or more of the action that it is making."""

    event: ClassVar[str] = "action"
    group: Id

    def apply(self, state: State, view: View | None) -> Outcome:
        group = group_named(state, self.group).id
        start = {model.id: state.knocks[model.id] for model in state.position.members[group] if model.id in state.knocks}
        if not start:
            return state, f"{group} has not been nudged"
        state = _answered(state, group).but(knocks={name: at for name, at in state.knocks.items() if name not in start})
        if state.open and (number := _last_of(state, group)) is not None:
            action = state.actions[number]
            longer = action.model_copy(update={"start": start | action.start})
            return rejudged(state.but(actions=[longer if a is action else a for a in state.actions])), f"{group} moved on"
        action = mildest(state, Action(kind="move", group=group, start=start))
        return judged(turns.with_further(state, action)), f"{group}: {action.kind}"


class OtherGroup(Command):
    """The bases that moved belong to `really`, and those that were taken for its own are the other group's."""

    event: ClassVar[str] = "action"
    group: Id
    really: Id

    def apply(self, state: State, view: View | None) -> Outcome:
        first, second = (group_named(state, name).id for name in (self.group, self.really))
        if first == second or (number := _last_of(state, first)) is None:
            raise InputError(f"{first} has no move on show to give to another group.")
        action = state.actions[number]
        moved = sorted(state.position.members[first], key=lambda model: model.id not in action.start)
        others = [model for model in state.table.models if model.group == second and not (model.aboard or model.removed)]
        names, swapped = dict[str, str](), []
        for model in moved:
            if other := next((m for m in others if m.base == model.base and m.id not in names.values()), None):
                names[model.id] = other.id
                swapped += [in_place_of(model, other), in_place_of(other, model)]
        if unmatched := [name for name in action.start if name not in names and state.position.models[name].is_standing]:
            raise InputError(f"{second} has no model with the base of {unmatched[0]}; lasso the bases, and regroup them.")
        start = {names[name]: at for name, at in action.start.items() if name in names}
        given = Action(kind=action.kind, group=second, start=start, target=action.target if action.target != second else None)
        state = turns.without_action(_answered(state, first), number).with_models(*swapped)
        return rejudged(turns.with_further(state, given)), f"That was {second}, and not {first}"


class NextTurn(Command):
    """With the `turn` that is to end, a second tap does nothing."""

    event: ClassVar[str] = "action"
    turn: TurnNumber | None = None

    def apply(self, state: State, view: View | None) -> Outcome:
        if self.turn not in (None, state.turn):
            return state, f"It is turn {state.turn} already"
        return turns.next_turn(state), f"Turn {state.turn + 1} began"


class SetTurn(Command):
    """`acted` replaces the list of the groups that have acted in it."""

    event: ClassVar[str] = "action"
    number: TurnNumber
    acted: list[Id] | None = None

    def apply(self, state: State, view: View | None) -> Outcome:
        was_open, state = state.open, turns.with_turn(state, self.number)
        if self.acted is not None:
            acted = list(dict.fromkeys(group_named(state, name).id for name in self.acted))
            state = judged(state.but(acted=acted, open=was_open))
        return state, f"It is turn {self.number}"


class ToAct(Command):
    event: ClassVar[str] = "action"
    side: Side

    def apply(self, state: State, view: View | None) -> Outcome:
        if self.side not in state.position.sides:
            raise InputError(f"'{self.side}' is not a side; {suggestion(self.side, state.position.sides)}")
        return turns.closed(state).but(side=self.side), f"{self.side} acts next"


COMMANDS: dict[str, type[Command]] = {
    "act": Act,
    "agree": Agree,
    "not-a-move": NotAMove,
    "a-move": AMove,
    "other-group": OtherGroup,
    "next-turn": NextTurn,
    "turn": SetTurn,
    "to-act": ToAct,
}
