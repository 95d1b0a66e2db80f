"""Works out from two positions who did what, and brings the turn up to date."""

from __future__ import annotations

import math
from collections import defaultdict
from dataclasses import dataclass, replace

from game.state import casualties, turns
from game.state.doubts import Decision, decide
from game.state.judging import judged, position_after
from game.state.readings import NUDGE_CM, readings_of
from game.state.state import State
from rules.findings import Verdict
from rules.mechanics.pairing import nearest_passengers
from rules.system import check
from rules.table.file import Action, Model, Point
from rules.turn import Stir

_TORN_APART = 4.0  # the cost of a group's moving to two places at once
_MOST_ORDERED = 4  # groups in one picture, for which the other order is tried


@dataclass(frozen=True)
class _Move:
    """What changed of one group, with those models as they are now."""

    draft: Action
    arrived: bool
    models: list[Model]


@dataclass(frozen=True)
class _Telling:
    """A picture's moves, as far as they have been read."""

    state: State
    cost: float = 0.0
    sentences: tuple[str, ...] = ()
    touched: tuple[int, ...] = ()  # of the activation's actions
    has_snapshot: bool = False


def shifts(before: State, after: State) -> dict[str, Point]:
    """Where each model that is not where it was began."""
    earlier = {name: at for name, at in before.last_seen.items() if name not in before.bailing}
    earlier |= {model.id: model.centre for model in before.position.standing}
    return {
        m.id: earlier[m.id] for m in after.position.standing if m.id in earlier and math.dist(earlier[m.id], m.centre) >= NUDGE_CM
    }


def _moves(before: State, after: State) -> list[_Move]:
    starts, was, changed = shifts(before, after), before.position.models, defaultdict(list)
    acting = {action.group for action in before.actions if before.open}
    for model in (model for model in after.position.standing if model.group and model.id in was):
        old = was[model.id]
        if old.aboard and (carrier := after.position.models[old.aboard]).is_standing:
            carried = carrier.id in starts or carrier.group in acting or not was[carrier.id].is_standing
            changed[carrier.group if carried and carrier.group else model.group].append(model)
        elif model.id in starts or (
            _is_reserve(before, old) and (model.group in acting or not before.position.members[model.group])
        ):
            changed[model.group].append(model)
    moves = []
    for group, models in changed.items():
        start = {model.id: starts[model.id] for model in models if model.id in starts}
        draft = Action(kind="move", group=group, start=start, disembark={m.id: on for m in models if (on := was[m.id].aboard)})
        moves.append(_Move(draft, any(_is_reserve(before, was[model.id]) for model in models), models))
    return moves


def _is_reserve(state: State, model: Model) -> bool:
    return model.x_cm is None and not model.aboard and model.id not in (*state.last_seen, *state.bailing)


def _is_deploying(state: State, move: _Move) -> bool:
    """Until something has acted, armies are still being put out."""
    if not move.arrived or state.snapshot > 0 or any(map(state.system.turn.comes_and_goes, move.models)):
        return False
    if "deploy" not in state.rules.actions:
        return True
    position = state.position.with_table(state.table.but(action=Action(kind="deploy", group=move.draft.group)))
    return not any(f.rule in ("deployment", "zone-of-control") and f.verdict is Verdict.VIOLATION for f in check(position))


def _stir(state: State, move: _Move, losses: frozenset[str | None]) -> Stir:
    actions = state.actions if state.open else []
    return Stir(
        state.position, move.draft, move.arrived, actions, state.chosen, move.draft.group in state.acted, losses, state.turn
    )


def _carried_out(telling: _Telling, before: State, decision: Decision) -> _Telling:
    """`before` is the game with this group where it began, since that is the table on which the last activation ended."""
    state, reading, action = telling.state, decision.reading, decision.reading.action
    group, number, has_snapshot = action.group, reading.number, telling.has_snapshot
    if reading.kind == "knock":
        state, text = state.but(knocks=action.start | state.knocks), f"{group} was nudged"
    elif reading.kind == "late":
        state, text = state.but(knocks=action.start | state.knocks), f"{group} caught up"
    elif reading.kind == "back" and number is not None:
        riders = [state.position.models[name].but(aboard=carrier, missing=False) for name, carrier in action.disembark.items()]
        state, text, number = turns.without_action(state.with_models(*riders), number), f"{group} took its move back", None
    elif number is not None:
        actions = [action if index == number else other for index, other in enumerate(state.actions)]
        state, text = turns.with_actions(state, actions).but(knocks={}), f"{group} moved on"
    else:
        if reading.recast:
            state = turns.with_actions(state, [*state.actions[:-1], reading.recast])
        if (reading.kind != "respond" or not state.actions) and not has_snapshot:
            begun = turns.new_snapshot(before, new_turn=reading.kind == "new-turn")
            moved = [state.position.models[m.id] for m in state.table.models if m is not before.position.models[m.id]]
            state, has_snapshot = begun.with_models(*moved).but(last_seen=state.last_seen), True
        elif reading.kind == "new-turn":
            state = turns.next_turn(state)
        if reading.kind == "new-turn":
            state = state.but(acted=before.again)
        state = turns.with_action(state.but(again=[*state.again, group]) if reading.kind == "again" else state, action)
        text, number = f"{group}: {action.kind}", len(state.actions) - 1
    if decision.excused and number is not None:
        position = position_after(state, number)
        keys = {state.system.incident(position, finding) for finding in reading.breaches if finding.rule in decision.excused}
        state = state.but(excused=sorted({*state.excused, *keys}))
    touched = (*(telling.touched if has_snapshot == telling.has_snapshot else ()), *([] if number is None else [number]))
    state = state.but(doubt=decision.doubt or state.doubt)
    return _Telling(state, telling.cost + reading.cost, (*telling.sentences, text), touched, has_snapshot)


def _told(telling: _Telling, move: _Move, losses: frozenset[str | None], *, alone: bool, may_park: bool) -> _Telling:
    before, state = telling.state, telling.state.with_models(*move.models)
    if _is_deploying(state, move):
        return replace(telling, state=state, sentences=(*telling.sentences, f"{move.draft.group} was deployed"))
    stir = _stir(state, move, losses)
    readings = readings_of(before, state, stir, alone=alone)
    parked, cost = casualties.maybe_set_aside(state, stir) if may_park else ([], math.inf)
    if parked:
        starts = {model.id: move.draft.start[model.id] for model in parked}
        aside, text = casualties.set_aside(before.with_models(*parked), starts), f"{len(parked)} of {stir.group} set aside"
        left = replace(telling, state=aside, cost=telling.cost + cost, sentences=(*telling.sentences, text))
        draft = move.draft.model_copy(update={"start": {n: at for n, at in move.draft.start.items() if n not in starts}})
        if rest := [model for model in move.models if model.id not in starts]:
            left = _told(left, _Move(draft, move.arrived, rest), losses | {stir.group}, alone=alone, may_park=False)
        if not readings or left.cost < telling.cost + readings[0].cost + _TORN_APART * casualties.is_torn_apart(stir):
            return left
    if not readings:
        return replace(telling, state=state)
    return _carried_out(replace(telling, state=state), before, decide(state, stir, readings))


def _in_likely_order(before: State, moves: list[_Move]) -> list[_Move]:
    acting, sides = [action.group for action in before.actions if before.open], before.position.groups

    def rank(move: _Move) -> tuple[bool, bool, bool, int]:
        group = move.draft.group
        return group not in acting, group in before.acted, sides[group].side != before.side, -len(move.models)

    return sorted(moves, key=lambda move: (rank(move), move.draft.group))


def _at_its_start(before: State, after: State, move: _Move) -> list[Model]:
    was = before.position.models
    back = {name: after.position.models[name].but(x_cm=x, y_cm=y) for name, (x, y) in move.draft.start.items()}
    return [was[model.id] if was[model.id].is_standing else back.get(model.id, was[model.id]) for model in move.models]


def _with_fallen(before: State, state: State, touched: tuple[int, ...]) -> State:
    """A casualty saw every action so far, unless it was lifted while its own group moved."""
    own = {state.actions[number].group: number for number in touched}
    new = [state.position.models[name] for name in state.last_seen.keys() - before.last_seen.keys()]
    return state.but(fallen=state.fallen | {m.id: own.get(m.group or "", len(state.actions)) for m in new})


def after_moves(before: State, after: State, *, may_park: bool = True) -> tuple[State, str]:
    """The game once a new position has been seen, and a sentence if anybody moved."""
    if before.playing:
        after = casualties.rejoined(before, after.with_models(*nearest_passengers(before.position, after.position)))
    moves = _moves(before, after) if before.playing else []
    after = casualties.with_losses_noted(before, after)
    stirred = {name for move in moves for model in move.models for name in (model.id, model.group)}
    after = after.with_table(declared=[declared for declared in after.table.declared if not stirred & set(declared.between)])
    lost = {*after.fallen, *(after.last_seen.keys() - before.last_seen.keys())}
    losses = frozenset(after.position.models[name].group for name in lost)
    if not moves:
        return _with_fallen(before, after, ()), ""
    opening = after.with_models(*(model for move in moves for model in _at_its_start(before, after, move))).but(
        doubt=None, overdue=[]
    )
    opening = _with_fallen(before, opening, ())
    order, tellings = _in_likely_order(before, moves), list[_Telling]()
    for ordered in (order, order[::-1])[: 1 + (1 < len(order) <= _MOST_ORDERED)]:
        telling = _Telling(opening, cost=0.5 * len(tellings))
        for move in ordered:
            telling = _told(telling, move, losses, alone=len(moves) == 1, may_park=may_park)
        tellings.append(telling)
    best = min(tellings, key=lambda telling: telling.cost)
    state = casualties.with_losses_noted(best.state, best.state)
    state = _with_fallen(before, state.but(closed=min(best.touched, default=state.closed)), best.touched)
    return judged(state), "; ".join(best.sentences)
