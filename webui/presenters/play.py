"""The part of a scene that says how the picture was calibrated, and where the turn stands."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator

from game.commands.fates import rally_results, settlement
from game.state import turns
from game.state.distances import went
from game.state.state import State
from game.storage.record import Json
from rules.table.file import Action, Model


def _calibration_json(state: State) -> Json:
    way = "rectangle" if state.rectangle else "bases" if state.known else "corners" if state.corners_px else "strips"
    taps = state.model_dump(mode="json", include={"known", "rectangle", "corners_px"})
    return taps | {"calibrated_by": way, "by_corners": bool(state.corners_px)}


def _move_json(state: State, number: int) -> Json:
    move = went(state, number)
    return {
        "role": turns.role_of(state, state.actions[number]),
        "distance_cm": move.furthest and round(move.furthest.cm, 3),
        "error_cm": move.furthest and round(move.furthest.error_cm, 3),
        "limit_cm": move.limit_cm,
        "verdict": move.verdict,
        "unseen": move.unseen,
    }


def _sides_of(state: State, charge: Action) -> dict[str, list[str]]:
    """Passengers, a commander's formations, the intermingled, and any that were drawn into contact."""
    position = state.position
    carried = [position.models[name].group for name in charge.disembark]
    named = [*filter(None, [charge.group, *charge.combined, *carried])], [*filter(None, [charge.target, *charge.intermingled])]

    def with_touched(own: list[str], enemy: list[str]) -> list[str]:
        touched = [other.group for group in enemy for model in position.members[group] for other in position.touching(model)]
        return list(dict.fromkeys([*own, *filter(None, touched)]))

    return {"attacker": with_touched(*named), "defender": with_touched(*named[::-1])}


def _assault_json(state: State) -> Json | None:
    """The one that is being fought, in a game that can rule on one. `losses` are those that Tapeless knows of."""
    charges = [n for n, action in enumerate(state.actions) if state.rules.actions[action.kind].zones == "charge"]
    if not (state.open and charges and state.actions[charges[-1]].target and "assault" in state.system.questions):
        return None
    position = state.position
    weight: Callable[[Model], int] = getattr(position, "weight", lambda model: 1)

    def side(groups: list[str]) -> Json:
        standing = [model for group in groups for model in position.members[group]]
        riders = [model for model in state.table.models if any(model.aboard == carrier.id for carrier in standing)]
        fallen = [position.models[name] for name in state.fallen]
        losses = {group: sum(weight(model) for model in fallen if model.group == group) for group in groups}
        return {"groups": groups, "units": sum(map(weight, standing + riders)), "losses": losses}

    sides = {role: side(groups) for role, groups in _sides_of(state, state.actions[charges[-1]]).items()}
    return sides | {"action": charges[-1], "settled": settlement(state)}


def _knocks_json(state: State, assault: Json | None) -> Iterator[Json]:
    """Each group that was taken to have been nudged, with the commands that make a move of that."""
    for group, members in state.position.members.items():
        if group and (spans := [math.dist(state.knocks[m.id], m.centre) for m in members if m.id in state.knocks]):
            answers = [{"label": "It was a move", "command": {"do": "a-move", "group": group}}]
            if assault and group in (*assault["attacker"]["groups"], *assault["defender"]["groups"]):
                act = {"do": "act", "group": group, "further": True, "current": True}
                kinds = [kind for kind, rule in state.rules.actions.items() if rule.guess == "after-assault" and rule.moves == 1]
                answers[:0] = [{"label": kind.capitalize(), "command": act | {"kind": kind}} for kind in kinds]
            yield {"group": group, "distance_cm": round(max(spans), 3), "answers": answers}


def play_json(state: State) -> Json:
    rules, system, assault = state.rules, state.system, _assault_json(state)
    return {
        **state.model_dump(mode="json", include={"snapshot", "turn", "side", "acted", "actions", "chosen", "open", "scores"}),
        **_calibration_json(state),
        "moves": [_move_json(state, number) for number in range(len(state.actions))],
        "knocks": list(_knocks_json(state, assault)),
        "assault": assault,
        "rallied": rally_results(state),
        "yet_to_act": turns.yet_to_act(state),
        "turn_is_new": state.turn > 1 and (not state.acted or bool(state.previous and state.previous.turn < state.turn)),
        "overdue": [incident.key for incident in state.overdue],
        "usual_actions": [kind for kind in system.forms(rules).usual_actions if kind in rules.actions],
        "action_roles": {kind: system.turn.role(rules, kind) for kind in rules.actions},
    }
