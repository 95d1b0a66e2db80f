"""What all commands share."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import Any, ClassVar

from game.state import turns as activations
from game.state.state import State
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
        }
        return action.model_copy(update=keyed | loads | others)

    sides = {group.side for group in groups}
    table = state.table.but(
        models=models,
        groups=groups,
        action=None,
        declared=[d for d in state.table.declared if set(d.between) <= known],
        edges={side: edge for side, edge in state.table.edges.items() if side in sides},
    )
    return state.but(
        table=table,
        actions=[purged(action) for action in state.actions if action.group in known],
        last_seen={name: at for name, at in state.last_seen.items() if name in known},
        guessed=[name for name in state.guessed if name in known],
        acted=[name for name in state.acted if name in known],
    )


def rejudged(state: State) -> State:
    """After a correction, the action is inferred again unless a player named it."""
    if not state.chosen and len(state.actions) == 1 and state.position.members[state.actions[0].group]:
        state = activations.with_actions(state, [activations.mildest_action(state, state.actions[0], after_assault=False)[0]])
    return state.judged()
