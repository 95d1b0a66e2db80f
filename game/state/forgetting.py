"""Takes models out of a game as if they had never been in it."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

from game.state.state import Ledger, State
from rules.table.file import Action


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
        setup=state.setup.among(known),
        previous=state.previous and state.previous.model_copy(update=own(state.previous)),
        doubt=None if names else state.doubt,
        overdue=[incident for incident in state.overdue if not set(incident.subjects) & set(names)],
    )
