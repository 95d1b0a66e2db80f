"""Keeps the turn: whose it is, who has acted, and which actions make up the activation on show."""

from __future__ import annotations

from game.state.judging import judged
from game.state.state import Ledger, Previous, State
from rules.system import ask
from rules.table.file import Action
from rules.turn import Role


def role_of(state: State, action: Action) -> Role:
    return state.system.turn.role(state.rules, action.kind)


def yet_to_act(state: State) -> list[str]:
    position, done = state.position, {*state.acted, *state.withdrawn}
    return [group for group in position.groups if group not in done and state.system.turn.must_act(position, group)]


def _with_traits(state: State, traits: dict[str, list[str]]) -> State:
    return state.with_table(
        groups=[g.model_copy(update={"traits": traits[g.id]}) if g.id in traits else g for g in state.table.groups]
    )


def closed(state: State) -> State:
    """Once the activation is over: what waited comes due, and the game remembers what it must."""
    if not state.open:
        return state
    state = judged(state.but(open=False, doubt=None))
    return state.with_table(objectives=state.system.after_activation(state.position).objectives)


def next_turn(state: State) -> State:
    state = closed(state)
    # Where the first player alternates, the other side opens. Otherwise it is rolled for, and the first move shows who won.
    alternates = state.rules.turns.first_alternates and state.first_side
    first = next((side for side in state.position.sides if side != state.first_side), None) if alternates else None
    scores = [score for score in state.scores if score["turn"] < state.turn]
    if state.table.objectives and state.rules.scenario and "objectives" in state.system.questions:
        scores.append({"turn": state.turn} | ask(state.position, "objectives", []).details)
    lasting = {g.id: [trait for trait in g.traits if trait not in state.system.turn.fleeting] for g in state.table.groups}
    return _with_traits(state, lasting).but(
        turn=state.turn + 1, acted=[], again=[], withdrawn=[], side=first, first_side=first, scores=scores
    )


def with_actions(state: State, actions: list[Action]) -> State:
    """Each acting group loses the states that last until it acts, and gains the one that its action gives."""
    rules, groups = state.rules.actions, state.position.groups
    passing = {rule.state for rule in rules.values()}
    traits = {
        action.group: [trait for trait in groups[action.group].traits if trait not in passing] + [given] * bool(given)
        for action in actions
        if role_of(state, action) == "activation" and action not in state.actions
        for given in [rules[action.kind].state or ""]
    }
    return _with_traits(state, traits).but(actions=actions).with_table(action=next(iter(actions), None))


def new_snapshot(state: State, *, new_turn: bool = False) -> State:
    """For an activation that has not begun yet."""
    ledger = {key: getattr(state, key) for key in Ledger.model_fields}
    traits = {group.id: group.traits for group in state.table.groups}
    previous = Previous.model_construct(**ledger, traits=traits, objectives=state.table.objectives)
    waiting = {incident.key for incident in state.findings if incident.waiting}
    state = next_turn(state) if new_turn else closed(state)
    overdue = [incident for incident in state.findings if incident.key in waiting]
    boarded = [model.off_table() for model in state.table.models if model.aboard and model.x_cm is not None]
    fresh = Ledger(snapshot=state.snapshot + 1, open=True)
    own = ("snapshot", "actions", "closed", "chosen", "open", "fallen", "findings", "excused", "waived", "notes")
    state = state.but(**{key: getattr(fresh, key) for key in own}, previous=previous, overdue=overdue, knocks={}, doubt=None)
    return state.with_models(*boarded).with_table(action=None)


def _side_to_act(state: State, side: str | None) -> str | None:
    waiting = [state.position.groups[group].side for group in yet_to_act(state)]
    if state.rules.turns.order == "sides" and side in waiting:
        return side
    return next((other for other in waiting if other and other != side), side if waiting else None)


def with_action(state: State, action: Action) -> State:
    """Adds it to the activation on show, which closes those before it."""
    state = with_actions(state, [*state.actions, action]).but(closed=len(state.actions), open=True, knocks={})
    if (role := role_of(state, action)) == "activation":
        side = state.position.groups[action.group].side
        acted = list(dict.fromkeys([*state.acted, action.group, *action.combined]))
        state = state.but(acted=acted, first_side=state.first_side if state.acted else side)
        return state.but(side=_side_to_act(state, side))
    gave_ground = role == "response" and (state.rules.actions[action.kind].moves or 0) > 1
    return state.but(withdrawn=[*state.withdrawn, action.group]) if gave_ground else state


def without_action(state: State, number: int) -> State:
    """As if it had never been. What players wrote is kept."""
    action, rest, previous = state.actions[number], state.actions[:number] + state.actions[number + 1 :], state.previous
    if previous and action.group in previous.traits and role_of(state, action) == "activation":
        passing = {rule.state for rule in state.rules.actions.values()}
        own = [trait for trait in state.position.groups[action.group].traits if trait not in passing]
        state = _with_traits(state, {action.group: own + [trait for trait in previous.traits[action.group] if trait in passing]})
    state = state.but(doubt=None, overdue=[])
    if previous and not rest:
        if previous.turn != state.turn:
            state = _with_traits(state, previous.traits)
        held = {objective.id: objective for objective in previous.objectives}
        ledger = {key: getattr(previous, key) for key in Ledger.model_fields} | {"notes": previous.notes + state.notes}
        state = state.but(**ledger, previous=None).with_table(objectives=[held.get(o.id, o) for o in state.table.objectives])
        return state.with_table(action=next(iter(state.actions), None))
    keys = ("acted", "again") if role_of(state, action) == "activation" else ("withdrawn",)
    earlier: dict[str, list[str]] = {
        key: getattr(previous, key) if previous and previous.turn == state.turn else [] for key in keys
    }
    kept = {key: [g for g in getattr(state, key) if g != action.group or g in earlier[key]] for key in keys}
    return state.but(**kept, actions=rest, closed=min(state.closed, max(len(rest) - 1, 0))).with_table(
        action=next(iter(rest), None)
    )


def with_turn(state: State, number: int) -> State:
    """Going back to the turn before, those who acted in it have acted again."""
    if number > state.turn:
        return next_turn(state).but(turn=number)
    earlier = state.previous.acted if state.previous and state.previous.turn == number else []
    scores = [score for score in state.scores if score["turn"] < number]
    return state.but(turn=number, acted=list(dict.fromkeys([*earlier, *state.acted])), again=[], scores=scores, doubt=None)


def with_further(state: State, action: Action, *, new_turn: bool = False) -> State:
    """A response joins the activation on show, and anything else begins one."""
    if new_turn or role_of(state, action) != "response" or not state.actions:
        begun = new_snapshot(state.but(knocks=action.start | state.knocks), new_turn=new_turn)
        return with_action(begun, action)
    return with_action(state, action)
