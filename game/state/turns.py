"""Works out from two positions who acted and how, and keeps the turn."""

from __future__ import annotations

import math
from collections.abc import Callable

from game.state.state import State
from rules.findings import Verdict
from rules.system import check
from rules.table.file import Action, Group, Model, Point
from rules.table.position import Position

_FOR_ONE_TURN = ("marched", "just-landed", "rallied", "moved")
NUDGE_CM = 1.5  # a shorter shift is an accident, and no move
EDGE_CM = 10.0  # how near the table's edge casualties are parked


def shifts(before: State, after: State) -> dict[str, Point]:
    """Where each model that moved on purpose began."""
    earlier = {model.id: model.centre for model in before.position.standing}
    return {
        m.id: earlier[m.id] for m in after.position.standing if m.id in earlier and math.dist(earlier[m.id], m.centre) >= NUDGE_CM
    }


def without_parked(before: State, after: State) -> State:
    """A model set down by the table's edge, far from its fellows or beyond any move, has been taken off."""
    table, position, starts, parked = after.table, after.position, shifts(before, after), []
    if not (table.width_cm and table.depth_cm and before.playing):
        return after
    for model in position.standing:
        if model.id not in starts and model.id not in before.last_seen:
            continue
        x, y = model.centre
        stayed = [m for m in position.members[model.group] if m.id not in starts and m.id not in before.last_seen]
        apart = bool(stayed) and position.nearest([model], stayed)[2].cm > 22
        too_far = model.id in starts and math.dist(starts[model.id], model.centre) > 3 * (position.speed(model) or math.inf) + 5
        if min(x, y, table.width_cm - x, table.depth_cm - y) < EDGE_CM and (apart or too_far) and "aircraft" not in model.traits:
            parked.append(model.off_table(missing=True))
    return after.with_models(*parked)


def nearest_enemy_group(position: Position, group: str) -> str | None:
    members = position.members[group]
    near = [
        other
        for model in members
        for other in position.near(model, 15)
        if position.are_enemies(model, other) and not position.is_aloft(other)
    ]
    return position.nearest(members, near)[1].group if near else None


def _faults(position: Position) -> int:
    """A charge that might have been legal is no reason to assume one."""
    unproven = ("zone-of-control",) if position.action_rule.zones == "charge" else ()
    return sum(
        (100 if finding.rule == "move-distance" else 1)
        for finding in check(position)
        if (finding.verdict is Verdict.VIOLATION and finding.rule != "withdrawal")
        or (finding.verdict is Verdict.NOTICE and finding.rule in unproven)
    )


def mildest_action(state: State, action: Action, *, after_assault: bool) -> tuple[Action, int]:
    """The first of the ruleset's actions that fits the move best, and how badly it fits."""
    position, tried = state.position, []
    target = nearest_enemy_group(position, action.group)
    for kind, rule in position.rules.actions.items():
        if rule.guess == ("after-assault" if after_assault else "activation") and (target or rule.zones != "charge"):
            if kind == "counter-charge" and not _closes_in(position, action, target):
                continue
            guess = action.model_copy(update={"kind": kind, "target": target if rule.zones == "charge" else None})
            tried.append((guess, _faults(position.with_table(state.table.but(action=guess)))))
            if tried[-1][1] == 0:
                break
    if not tried:
        return action.model_copy(update={"kind": next(iter(position.rules.actions))}), 0
    # When nothing reaches that far, the longest move comes nearest.
    return tried[-1] if all(faults >= 100 for _, faults in tried) else min(tried, key=lambda row: row[1])


def _closes_in(position: Position, action: Action, target: str | None) -> bool:
    def distance(point: Point) -> float:
        return min(math.dist(point, enemy.centre) for enemy in position.members[target])

    return (
        bool(target) and sum(distance(position.models[name].centre) - distance(start) for name, start in action.start.items()) > 0
    )


def _draft(after: State, group: str, moved: dict[str, Point], got_out: dict[str, str]) -> Action:
    models = after.position.models
    return Action(
        kind="move",
        group=group,
        start={name: at for name, at in moved.items() if models[name].group == group},
        disembark={name: carrier for name, carrier in got_out.items() if models[carrier].group == group},
    )


def _assaulting(state: State) -> set[str]:
    """The groups in an assault that is still being fought out."""
    rules = state.rules.actions
    return {
        group
        for action in state.actions
        if rules[action.kind].zones == "charge"
        for group in (action.group, action.target)
        if group
    }


def next_turn(state: State) -> State:
    sides = list(dict.fromkeys(group.side for group in state.table.groups if group.side))
    # Where the first player alternates, the other side opens. Otherwise it is rolled for, and the first move shows who won.
    first = (
        next((side for side in sides if side != state.first_side), None)
        if state.rules.turns.first_alternates and state.first_side
        else None
    )
    groups = [
        g.model_copy(update={"traits": [trait for trait in g.traits if trait not in _FOR_ONE_TURN]}) for g in state.table.groups
    ]
    return state.but(
        turn=state.turn + 1, acted=[], side=first, first_side=first, open=False, table=state.table.but(groups=groups)
    )


def with_actions(state: State, actions: list[Action]) -> State:
    """Each acting group loses the states that last until it acts, and gains the one that its action gives."""
    rules = state.rules.actions
    acting = {
        action.group: rules[action.kind]
        for action in actions
        if rules[action.kind].guess != "after-assault" and action.kind != "fall-back"
    }
    passing, groups = {rule.state for rule in rules.values()}, []
    for group in state.table.groups:
        if rule := acting.get(group.id):
            group = group.model_copy(
                update={"traits": [t for t in group.traits if t not in passing] + [rule.state] * bool(rule.state)}
            )
        groups.append(group)
    return state.but(actions=actions, table=state.table.but(groups=groups))


def begin_activation(state: State, actions: list[Action]) -> State:
    """A new snapshot. A group that has acted already starts a new turn."""
    if any(action.group in state.acted for action in actions):
        state = next_turn(state)
    acted, position = [*state.acted, *(action.group for action in actions)], state.position
    side = position.groups[actions[0].group].side
    waiting = [g.side for g in state.table.groups if g.id not in acted and position.members[g.id] and g.side]
    to_act = next((other for other in waiting if other != side), side if waiting else None)
    return with_actions(state, actions).but(
        snapshot=state.snapshot + 1,
        acted=acted,
        side=to_act,
        first_side=state.first_side if state.acted else side,
        chosen=False,
        open=True,
        waived=[],
        notes=[],
    )


def _continued(state: State, action: Action, more: Action) -> Action:
    """Models keep their first starts. One that is back where it began has not moved, and a drawn path no longer holds."""
    models, got_out = state.position.models, action.disembark | more.disembark
    start = {
        name: at
        for name, at in (more.start | action.start).items()
        if name not in got_out and (models[name].x_cm is None or math.dist(at, models[name].centre) >= NUDGE_CM)
    }
    paths = {name: path for name, path in action.paths.items() if name not in more.start}
    return action.model_copy(update={"start": start, "disembark": got_out, "paths": paths})


def _traits_as(state: State, earlier: State) -> list[Group]:
    traits = {group.id: group.traits for group in earlier.table.groups}
    acted = {action.group for action in state.actions}
    return [g.model_copy(update={"traits": traits.get(g.id, [])}) if g.id in acted else g for g in state.table.groups]


def after_moves(before: State, after: State, earlier: Callable[[], State]) -> tuple[State, str]:
    """The game once a new position has been seen, and a sentence if anything happened. `earlier` gives the last snapshot."""
    moved, models = shifts(before, after), after.position.models
    got_out = {m.id: m.aboard for m in before.table.models if m.aboard and m.id in models and not models[m.id].aboard}
    ends: list[Model] = [models[name] for name in (*moved, *got_out.values())]
    stirred = {name for model in ends for name in (model.id, model.group)}
    after = after.but(table=after.table.but(declared=[d for d in after.table.declared if not stirred & set(d.between)]))
    groups = sorted({m.group for m in ends if m.group}, key=lambda group: (-sum(m.group == group for m in ends), group))
    if not groups or not before.playing:
        return after, ""
    drafts = [_draft(after, group, moved, got_out) for group in groups]

    if before.open and set(groups) <= _assaulting(before) and (len(before.actions) > 1 or groups != [before.actions[0].group]):
        replies = [mildest_action(after, draft, after_assault=True) for draft in drafts]
        if all(faults < 100 for _, faults in replies):
            # The charge was judged where it ended, and is not judged again on what the fight did to it.
            return after.but(
                actions=[*before.actions[:1], *(reply for reply, _ in replies)]
            ), f"{', '.join(groups)}: {replies[0][0].kind}"

    current = {action.group: action for action in before.actions} if before.open else {}
    if set(groups) <= current.keys():
        joined = {draft.group: _continued(after, current[draft.group], draft) for draft in drafts}
        if not any(action.start or action.disembark for action in (current | joined).values()):
            last = earlier()
            kept = {
                key: getattr(last, key)
                for key in ("snapshot", "turn", "first_side", "side", "acted", "actions", "chosen", "open", "waived", "notes")
            }
            return after.but(
                **kept, table=after.table.but(groups=_traits_as(after, last))
            ), f"{', '.join(groups)} took its move back"
        guesses = {
            group: (action, 0) if before.chosen else mildest_action(after, action, after_assault=False)
            for group, action in joined.items()
        }
        if all(faults < 100 for _, faults in guesses.values()):
            actions = list((current | {group: action for group, (action, _) in guesses.items()}).values())
            return with_actions(after, actions), f"{', '.join(groups)} moved on"

    actions = [mildest_action(after, draft, after_assault=False)[0] for draft in drafts]
    return begin_activation(after, actions), "; ".join(f"{action.group}: {action.kind}" for action in actions)
