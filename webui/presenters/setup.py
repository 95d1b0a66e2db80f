"""The part of a scene that the set-up and the armies' pages need."""

from __future__ import annotations

from dataclasses import asdict

from game.state.matches import Matches
from game.state.sides import disputed_edges, sides_of
from game.state.state import State
from game.storage.record import Json


def _matches(state: State) -> list[Json]:
    """The groups on the table that wait for a player: first the armies' units, and then those that are only proposed."""
    matches, members = Matches(state), state.position.members
    return [
        {"group": name, "doubt": matches.doubt(name) if name in matches.units else None, "others": matches.candidates(name)}
        for name in dict.fromkeys([*matches.units, *state.guessed])
        if members[name]
    ]


def _rosters(state: State) -> list[Json]:
    position, rosters = state.position, []
    for roster in state.setup.rosters:
        models = [position.models[name] for name in roster.models if name in position.models]
        if groups := list(dict.fromkeys(model.group for model in models if model.group)):
            rosters.append({"name": roster.name, "side": position.groups[groups[0]].side, "groups": groups})
    return rosters


def setup_json(state: State) -> Json:
    setup, system = state.setup, state.system
    return {
        "guessed": state.guessed,
        "sides": state.position.sides,
        "setup": {
            "sides": sides_of(state),
            "rosters": _rosters(state),
            "matches": [] if state.playing else _matches(state),
            "absent": [name for name in setup.unconfirmed if not state.position.members[name]],
            "reserves": setup.reserves,
            "deployed_edges": None if state.playing or setup.edges_checked else disputed_edges(state),
            "doubted_empty": setup.doubted_empty,
            "forms": asdict(system.forms(state.rules)),
            "vocabulary": asdict(system.vocabulary(state.rules)),
        },
    }
