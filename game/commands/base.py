"""What all commands share."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import Any, ClassVar

from game.state import turns
from game.state.judging import judged
from game.state.readings import mildest
from game.state.state import Ledger, State
from rules.errors import InputError, suggestion
from rules.table.file import Action, Group, Model
from rules.table.schema import Strict, validated
from vision.view import View

Outcome = tuple[State, str]


class Command(Strict):
    event: ClassVar[str] = "corrected"  # its kind in the record
    looks_again: ClassVar[bool] = False  # in set-up, the newest picture is measured afresh afterwards

    def apply(self, state: State, view: View | None) -> Outcome:
        raise NotImplementedError


def models_named(state: State, names: Iterable[str]) -> list[Model]:
    models = state.position.models
    if unknown := [name for name in names if name not in models]:
        raise InputError(f"'{unknown[0]}' is not a model; {suggestion(unknown[0], models)}")
    return [models[name] for name in names]


def group_named(state: State, name: str) -> Group:
    if name not in state.position.groups:
        raise InputError(f"'{name}' is not a group; {suggestion(name, state.position.groups)}")
    return state.position.groups[name]


def edited(thing: Any, changes: dict[str, Any]) -> Any:
    """A model or group with some keys changed, validated as the table file would be. A null clears a key."""
    return validated(type(thing), thing.model_dump(exclude_unset=True) | changes, thing.id)


def with_groups(state: State, *groups: Group) -> State:
    """A group that a player has touched is no longer a guess."""
    changed = {group.id: group for group in groups}
    guessed = [name for name in state.guessed if name not in changed]
    kept = [changed.pop(group.id, group) for group in state.table.groups]
    return state.but(table=state.table.but(groups=[*kept, *changed.values()]), guessed=guessed)


def without(state: State, names: Collection[str]) -> State:
    """Forgets models, every mention of them, and the groups that they leave empty."""
    models = [m.but(aboard=None) if m.aboard in names else m for m in state.table.models if m.id not in names]
    groups = [group for group in state.table.groups if any(model.group == group.id for model in models)]
    known = state.table.but(models=models, groups=groups).ids

    def purged(action: Action) -> Action:
        keyed = {key: {n: v for n, v in getattr(action, key).items() if n in known} for key in ("start", "paths", "moves")}
        loads = {
            key: {n: v for n, v in getattr(action, key).items() if {n, v} <= known} for key in ("embark", "disembark", "barged")
        }
        others = {
            "target": action.target if action.target in known else None,
            "intermingled": [g for g in action.intermingled if g in known],
            "combined": [g for g in action.combined if g in known],
        }
        return action.model_copy(update=keyed | loads | others)

    def own(ledger: Ledger) -> dict[str, Any]:
        lists = {key: [name for name in getattr(ledger, key) if name in known] for key in ("acted", "again", "withdrawn")}
        actions = [purged(action) for action in ledger.actions if action.group in known]
        return lists | {"actions": actions, "fallen": {name: seen for name, seen in ledger.fallen.items() if name in known}}

    sides = {*state.table.sides, *(group.side for group in groups)}
    table = state.table.but(
        models=models,
        groups=groups,
        action=None,
        declared=[d for d in state.table.declared if set(d.between) <= known],
        edges={side: edge for side, edge in state.table.edges.items() if side in sides},
    )
    return state.but(
        table=table,
        **own(state),
        **{key: {name: at for name, at in getattr(state, key).items() if name in known} for key in ("last_seen", "knocks")},
        **{key: [name for name in getattr(state, key) if name in known] for key in ("guessed", "bailing")},
        previous=state.previous and state.previous.model_copy(update=own(state.previous)),
        doubt=None if names else state.doubt,
        overdue=[incident for incident in state.overdue if not set(incident.subjects) & set(names)],
    )


def rejudged(state: State) -> State:
    """After a correction, the action is inferred again unless a player named it or is being asked about it."""
    if len(state.actions) == 1 and not (state.chosen or state.excused):
        (action,) = state.actions
        if state.rules.actions[action.kind].guess == "activation" and (action.start or action.disembark):
            state = turns.with_actions(state, [mildest(state, action)]) if state.position.members[action.group] else state
    return judged(state)
