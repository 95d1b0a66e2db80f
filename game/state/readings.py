"""The few explanations of one group's move, each with its cost: a negative log likelihood under the turn and the rules."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from game.state import turns
from game.state.judging import can_be_put_right
from game.state.state import State
from rules.findings import Finding, Verdict
from rules.mechanics.pairing import with_shortest_moves
from rules.system import check
from rules.table.file import Action
from rules.turn import Guess, Stir

CLOSE = 1.4  # readings whose costs differ by less are worth a question
JUST_OVER_CM = 1.5  # a move that is this little too long is as likely a slip as a longer action
NUDGE_CM, BACK_CM = 1.5, 2.5  # a shorter shift is no move, and a model this near its start has been put back

_KNOCK, _EACH_KNOCKED, _KNOCK_CM = 1.0, 0.9, 1.5  # the last is how far one is usually knocked
_SHORT, _SHORT_CM = 3.0, 6.0  # an activation that moves nobody at all, falling to nothing at this distance
_PARTIAL = 3.0  # one that moves none of its group
_OUT_OF_ORDER, _STRAGGLING, _PUT_BACK = 0.5, 1.5, -3.0  # to end just where it began is no accident
_AGAIN, _SAME_GROUP_OPENS = 4.0, 2.2  # acting twice in a turn; and ending one turn to open the next
_BREACH, _TOO_FAR, _OWN_WORD = 4.0, 5.0, 3.0  # the last is for a breach of the action that a player named
_UNPROVEN, _MAY_BE_TOO_FAR, _TOO_CLOSE = 2.5, 0.6, 0.3

Kind = Literal["knock", "late", "back", "more", "act", "again", "new-turn", "respond"]


@dataclass(frozen=True)
class Reading:
    """`late` is the rest of a move whose activation has closed, and `again` a second activation in one turn."""

    kind: Kind
    cost: float
    action: Action
    number: int | None = None  # of the action that it takes back, or goes on with
    recast: Action | None = None
    breaches: tuple[Finding, ...] = ()

    @property
    def over_cm(self) -> float | None:
        """How much too long it is, if that is all that is wrong with it."""
        if not self.breaches or any(finding.rule != "move-distance" for finding in self.breaches):
            return None
        return max(map(_excess_cm, self.breaches))


def _excess_cm(finding: Finding) -> float:
    return finding.measured.cm - finding.limit_cm if finding.measured and finding.limit_cm is not None else 0


def _faults(state: State, action: Action) -> tuple[float, tuple[Finding, ...]]:
    position, costs, breaches = state.position.with_table(state.table.but(action=action)), dict[str, float](), []
    unproven = state.system.turn.unproven if position.action_rule.zones == "charge" else frozenset()
    for finding in check(position):
        if finding.verdict is Verdict.OK or can_be_put_right(position, finding):
            continue
        if finding.verdict is Verdict.VIOLATION:
            breaches.append(finding)
            cost = _TOO_FAR + 3 * math.log1p(max(_excess_cm(finding), 0) / 3) if finding.rule == "move-distance" else _BREACH
        elif finding.verdict is Verdict.TOO_CLOSE:
            cost = _TOO_CLOSE
        else:
            cost = _UNPROVEN * (finding.rule in unproven) + _MAY_BE_TOO_FAR * (
                finding.rule == "move-distance" and _excess_cm(finding) > 0
            )
        costs[finding.rule] = max(costs.get(finding.rule, 0), cost)
    return sum(costs.values()), tuple(breaches)


def _slightness(stir: Stir) -> float:
    """An activation usually moves the whole group, and a fair way."""
    if stir.arrived or stir.draft.disembark:
        return 0.0
    short = _SHORT * min(max((_SHORT_CM - stir.longest_cm) / (_SHORT_CM - NUDGE_CM), 0), 1)
    return short + _PARTIAL * max(1 - len(stir.steps) / len(stir.members), 0)


def _joined(stir: Stir, action: Action) -> Action:
    """Models keep their first starts. One that is back where it began has not moved, and a drawn path no longer holds."""
    models, moved, got_out = stir.position.models, stir.draft.start, action.disembark | stir.draft.disembark
    start = {
        name: at
        for name, at in (moved | action.start).items()
        if name not in got_out
        and not action.portal
        and (models[name].x_cm is None or math.dist(at, models[name].centre) >= NUDGE_CM)
    }
    drawn = {key: {name: path for name, path in getattr(action, key).items() if name not in moved} for key in ("paths", "moves")}
    return action.model_copy(update={"start": start, "disembark": got_out, **drawn})


def _is_put_back(stir: Stir, action: Action) -> bool:
    places = [model.centre for model in stir.members]
    home = all(min(math.dist(start, place) for place in places) < BACK_CM for start in action.start.values())
    strays = stir.draft.start.keys() - action.start.keys() or any(
        stir.position.models[name].is_standing for name in action.disembark
    )
    return bool(action.start) and home and not strays and stir.longest_cm > BACK_CM


def _going_on(state: State, stir: Stir, number: int) -> Iterator[Reading]:
    action, turn = state.actions[number], state.system.turn
    cost, joined, role = turn.going_on(stir, action), _joined(stir, action), turns.role_of(state, action)
    if number < state.closed:
        if stir.draft.start.keys() & action.start.keys():
            return
        cost += _STRAGGLING
    elif _is_put_back(stir, action):
        yield Reading("back", _PUT_BACK + cost, action, number)
    if role == "arrival":
        yield Reading("more", 0 if stir.arrived else stir.longest_cm / _KNOCK_CM, joined.model_copy(update={"start": {}}), number)
    elif state.chosen or role == "response" or action.portal or number < state.closed:
        yield Reading("more", cost, with_shortest_moves(stir.position, joined), number)
    else:
        whole = replace(stir, draft=with_shortest_moves(stir.position, joined).model_copy(update={"target": None}))
        yield from (Reading("more", cost + guess.cost, guess.action, number) for guess in turn.activations(whole))


def _turn_is_over(state: State, stir: Stir) -> bool:
    """Every group that must act has, or two sides have gone on as if they had. Some actions move nothing, and are not seen."""
    waiting, groups = (
        [group for group in turns.yet_to_act(state) if not (stir.arrived and group == stir.group)],
        state.position.groups,
    )
    if state.rules.turns.order == "sides":
        return groups[stir.group].side == state.first_side and any(
            groups[group].side != state.first_side for group in state.acted
        )
    others_went_on = any(groups[group].side != groups[stir.group].side for group in state.again)
    return not waiting or (others_went_on and len(waiting) <= len(state.acted) and not stir.is_retreat)


def _own_accord(state: State, stir: Stir, guess: Guess, *, alone: bool) -> Reading:
    over, side = bool(state.acted) and _turn_is_over(state, stir), state.position.groups[stir.group].side
    if turns.role_of(state, guess.action) == "arrival":
        return Reading("new-turn" if over else "act", guess.cost, guess.action)
    cost = guess.cost + _slightness(stir) + state.system.turn.reluctance(stir)
    if not stir.has_acted and not (over and stir.group in state.withdrawn):
        return Reading("act", cost + _OUT_OF_ORDER * (alone and state.side not in (None, side)), guess.action)
    if over:
        return Reading("new-turn", cost + _SAME_GROUP_OPENS * any(a.group == stir.group for a in stir.actions), guess.action)
    by_phases = state.rules.turns.order == "sides"  # a unit moves, and later charges
    return Reading("act" if by_phases else "again", cost + (_SAME_GROUP_OPENS if by_phases else _AGAIN), guess.action)


def _unchecked(state: State, stir: Stir, *, alone: bool) -> Iterator[Reading]:
    turn, own = state.system.turn, [number for number, action in enumerate(stir.actions) if action.group == stir.group]
    if not (stir.arrived or stir.draft.disembark):
        yield Reading("knock", _KNOCK + _EACH_KNOCKED * (len(stir.steps) - 1) + stir.longest_cm / _KNOCK_CM, stir.draft)
    if own:
        yield from _going_on(state, stir, own[-1])
        if state.chosen and not stir.actions[own[-1]].start and turns.role_of(state, stir.actions[own[-1]]) == "activation":
            return  # it was declared, and this is it
    earlier = state.previous.actions if state.previous and state.previous.turn == state.turn else []
    if any(a.group == stir.group and a.start and not a.start.keys() & stir.draft.start.keys() for a in earlier):
        yield Reading("late", _STRAGGLING, stir.draft)
    dealt = replace(stir, draft=with_shortest_moves(stir.position, stir.draft))
    for guess in turn.entries(stir) if stir.arrived else turn.activations(dealt):
        yield _own_accord(state, stir, guess, alone=alone)
    for guess in () if stir.arrived else turn.reactions(dealt):
        unasked = _slightness(stir) if (state.rules.actions[guess.action.kind].moves or 2) > 1 else 0
        yield Reading("respond", guess.cost + unasked, with_shortest_moves(stir.position, guess.action), recast=guess.recast)


def _checked(before: State, state: State, reading: Reading) -> Reading:
    if reading.kind in ("knock", "late", "back"):
        return reading
    cost, breaches = _faults(state, reading.action)
    if reading.kind == "more" and state.chosen:
        cost = min(cost, _OWN_WORD)
    return replace(
        reading, cost=reading.cost + cost + (_faults(before, reading.recast)[0] if reading.recast else 0), breaches=breaches
    )


def _outdoes(state: State, reading: Reading, shorter: Reading) -> bool:
    """A passenger that is too far from its carrier is no reason to think that the action had more moves than it needed."""
    if reading.kind != shorter.kind or {finding.rule for finding in shorter.breaches} != {"disembark"}:
        return False
    longer_moves, moves = (state.rules.actions[one.action.kind].moves or 0 for one in (reading, shorter))
    return longer_moves > moves


def readings_of(before: State, state: State, stir: Stir, *, alone: bool = True) -> list[Reading]:
    """The likeliest first. `before` has the group where it began, and `alone` says that nothing else moved with it."""
    found: list[Reading] = []
    for reading in sorted(_unchecked(state, stir, alone=alone), key=lambda reading: reading.cost):
        if found and reading.cost > min(one.cost for one in found) + CLOSE:
            break
        if not any(_outdoes(state, reading, shorter) for shorter in found):
            found.append(_checked(before, state, reading))
    return sorted(found, key=lambda reading: reading.cost)


def mildest(state: State, action: Action) -> Action:
    """The likeliest kind of activation for these moves."""
    stir, found = Stir(state.position, action.model_copy(update={"target": None})), list[Reading]()
    for guess in state.system.turn.activations(stir):
        if not any(_outdoes(state, Reading("act", 0, guess.action), shorter) for shorter in found):
            found.append(_checked(state, state, Reading("act", guess.cost, guess.action)))
    return min(found, key=lambda reading: reading.cost).action if found else action
