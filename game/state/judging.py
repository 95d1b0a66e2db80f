"""The findings on an activation. Each of its actions is judged on the table as it stood when that action ended."""

from __future__ import annotations

from game.state.incidents import Incident
from game.state.state import State
from rules.findings import Finding, Verdict
from rules.system import check, system_of
from rules.table.file import Action, Model
from rules.table.position import Position


def position_after(state: State, number: int) -> Position:
    """What later actions, knocks and losses did to the table is no fault of this action."""
    models = {model.id: model for model in state.table.models}

    def put(name: str, **changes: object) -> None:
        if name in models:
            models[name] = models[name].but(**changes)

    for name, seen in state.fallen.items():
        if seen > number and (at := state.last_seen.get(name)):
            put(name, x_cm=at[0], y_cm=at[1], removed=False, missing=False)
    later = state.actions[:number:-1]
    for starts in (state.knocks, *(action.start for action in later)):
        for name, (x_cm, y_cm) in starts.items():
            if name in models and models[name].x_cm is not None:
                put(name, x_cm=x_cm, y_cm=y_cm)
    for action in later:
        for name, carrier in action.disembark.items():
            put(name, x_cm=None, y_cm=None, aboard=carrier)
    return state.position.with_table(state.table.but(models=list(models.values()), action=state.actions[number]))


def can_be_put_right(position: Position, finding: Finding) -> bool:
    """Half a formation is out of coherency, and the half that has not moved yet may be where it must not stay."""
    action = position.action
    assert action
    first = position.models.get(finding.subjects[0]) if finding.subjects else None
    has_moved = first is None or first.id in action.start | action.disembark | action.embark
    is_waiting = first is not None and first.group == action.group and position.action_rule.moves is not None and not has_moved
    return finding.rule == "coherency" or (is_waiting and not action.portal)


def _gravity(finding: Finding) -> tuple[int, float]:
    """Of the breaches in one incident, the furthest from its limit speaks for the rest."""
    if finding.verdict is Verdict.VIOLATION and finding.measured and finding.limit_cm:
        return finding.verdict.rank, -abs(finding.measured.cm - finding.limit_cm)
    return finding.verdict.rank, 0


def _is_partly_unseen(action: Action, models: list[Model], state: State) -> bool:
    """A hidden model may have moved with the rest, and a gap that losses open is no breach."""
    return any(
        m.group == action.group and (m.state == "hidden" or (m.id in state.fallen and not m.is_standing) or m.doubtful)
        for m in models
    )


def _incidents(state: State, number: int) -> list[Incident]:
    position, action = position_after(state, number), state.actions[number]
    incidents = []
    for finding in sorted(check(position), key=_gravity):
        incident = Incident.of(finding, system_of(position).incident(position, finding), number)
        if finding.verdict.rank < Verdict.NOTICE.rank:
            unseen = finding.rule == "coherency" and _is_partly_unseen(action, position.table.models, state)
            if finding.rule == "coherency" and action.group in state.guessed:
                incident = incident.but(verdict=Verdict.NOTICE, text=f"{finding.text} But who is in it is only a guess.")
            elif unseen or incident.key in state.excused:
                incident = incident.but(verdict=Verdict.NOTICE)
            elif state.open and number >= state.closed and can_be_put_right(position, finding):
                incident = incident.but(verdict=Verdict.NOTICE, waiting=finding.verdict)
        incidents.append(incident.but(waived=incident.key in state.waived))
    return incidents


def judged(state: State) -> State:
    state, found = state.with_table(action=next(iter(state.actions), None)), dict[str, Incident]()
    incidents = [incident for number in range(len(state.actions)) for incident in _incidents(state, number)]
    for incident in sorted(incidents, key=lambda one: (one.verdict.rank, one.waiting is None, -one.action)):
        first = found.setdefault(incident.key, incident)
        if first is not incident and (first.verdict, first.action) == (incident.verdict, incident.action):
            found[incident.key] = first.but(also=[*first.also, *incident.subjects[:1]])
    return state.but(findings=list(found.values()))
