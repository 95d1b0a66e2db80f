"""Commands that say what became of a model or a formation: it died, got into a transport, is still there, broke or rallied."""

from __future__ import annotations

import math
from typing import Annotated, ClassVar

import shapely
from pydantic import Field

from game.commands.base import Command, Outcome, edited, group_named, models_named, rejudged, with_groups
from game.state import casualties, turns
from game.state.following import after_moves
from game.state.judging import judged
from game.state.names import namer
from game.state.readings import mildest
from game.state.state import Note, State
from rules.errors import InputError
from rules.findings import listed
from rules.system import ask
from rules.table.file import Action, Group, Id, Model, Point
from vision.view import View

_ON_ITS_WAY_CM = 5.0  # a carrier that passed this near picked the model up where it stood
_MOST_MOVES, _USUAL_SPEED_CM = 3, 15.0
# What the dice decided is kept among the activation's notes, where a review shows it and an undo takes it back.
_SETTLED, _LONGEST_NOTE = "The assault was settled. ", 2000


def _parked(state: State, dead: list[Model]) -> State:
    """If they are all that moved of a group whose others stood still, that was no activation."""
    names = {model.id for model in dead}
    for number, action in list(enumerate(state.actions))[state.closed :][::-1]:
        survivors = {model.id for model in state.position.members[action.group]} - names
        if state.open and not state.chosen and survivors and action.start and action.start.keys() <= names:
            starts = {name: at for name, at in action.start.items() if state.position.models[name].is_standing}
            return casualties.set_aside(turns.without_action(state, number), starts)
    return state


class Kill(Command):
    """Casualties. What the actions so far did is judged as it was, since a gap that losses open is no breach."""

    models: list[Id] = Field(min_length=1)

    def apply(self, state: State, view: View | None) -> Outcome:
        state = _parked(state, models_named(state, self.models))
        models = models_named(state, self.models)
        standing = {model.id: model.centre for model in models if model.is_standing}
        last_seen = state.last_seen | standing
        riders = [model for model in state.table.models if model.aboard in self.models and model.id not in self.models]
        state = state.but(
            last_seen=last_seen | {m.id: last_seen[m.aboard] for m in riders if m.aboard in last_seen},
            bailing=[name for name in (*state.bailing, *(model.id for model in riders)) if name not in self.models],
            fallen=dict.fromkeys(standing, len(state.actions)) | state.fallen,
        )
        dead = [model.off_table(removed=True, missing=False, aboard=None) for model in models]
        return judged(
            state.with_models(*(m.off_table(aboard=None, missing=True) for m in riders), *dead)
        ), f"{listed(self.models)} destroyed"


class Restore(Command):
    """Models that the camera lost. Each stands where it was last seen or, if it `moved`, where it seemed to be set aside."""

    models: list[Id] = Field(min_length=1)
    moved: bool = False

    def apply(self, state: State, view: View | None) -> Outcome:
        lost = [model for model in models_named(state, self.models) if model.x_cm is None and model.id in state.last_seen]
        if self.moved:
            after, text = after_moves(state, casualties.brought_back(state, [model.id for model in lost]), may_park=False)
            return after, text or "Nothing has moved"
        back = [
            m.but(x_cm=x, y_cm=y, state="placed", missing=False, removed=False) for m in lost for x, y in [state.last_seen[m.id]]
        ]
        state = state.with_models(*back)
        return rejudged(casualties.with_losses_noted(state, state)), f"{listed(self.models)} still there"


class BailOut(Command):
    """A destroyed carrier's passengers live, and are looked for on the table."""

    models: list[Id] = Field(min_length=1)

    def apply(self, state: State, view: View | None) -> Outcome:
        names = {model.id for model in models_named(state, self.models)} & set(state.bailing)
        return state.but(
            last_seen={n: at for n, at in state.last_seen.items() if n not in names}
        ), f"{listed(self.models)} got out"


def _way_of(state: State, carrier: Model) -> shapely.Geometry:
    actions = [*(state.previous.actions if state.previous else []), *state.actions]
    route = [point for action in actions for point in action.route(carrier.id) or filter(None, [action.start.get(carrier.id)])]
    return shapely.linestrings([*route, carrier.centre]) if route else shapely.points(carrier.centre)


def _gap_cm(state: State, model: Model, at: Point, carrier: Model) -> float:
    return max(float(_way_of(state, carrier).distance(shapely.points(at))) - carrier.size.reach_cm - model.size.reach_cm, 0)


def _within_reach(state: State, model: Model, at: Point, carriers: list[Model]) -> list[Model]:
    gaps = {carrier.id: _gap_cm(state, model, at, carrier) for carrier in carriers}
    reach_cm = _MOST_MOVES * (state.position.speed(model) or _USUAL_SPEED_CM) if state.playing else math.inf
    return sorted((m for m in carriers if gaps[m.id] <= reach_cm), key=lambda m: (m.group != model.group, gaps[m.id]))


def carriers_for(state: State, model: Model, at: Point | None) -> list[Model]:
    """The friendly transports that it could have reached from where it stood: its own group's first, and then the nearest."""
    position = state.position
    friends = [
        m for m in position.standing if "transport" in m.traits and m.id != model.id and not position.are_enemies(m, model)
    ]
    return friends if at is None else _within_reach(state, model, at, friends)


class Embark(Command):
    """Models got into a transport: each the nearest of its own, unless one is named."""

    models: list[Id] = Field(min_length=1)
    transport: Id | None = None

    def _carrier(self, state: State, model: Model, at: Point | None) -> Model:
        if not (friends := models_named(state, [self.transport]) if self.transport else carriers_for(state, model, None)):
            raise InputError(f"{model.id} has no transport on the table; give a friend the trait 'transport'.")
        if at is None or not friends[0].is_standing:
            return friends[0]
        if within_reach := _within_reach(state, model, at, friends):
            return within_reach[0]
        gap_cm, name = min((_gap_cm(state, model, at, friend), friend.id) for friend in friends)
        away = state.rules.say(gap_cm)
        raise InputError(f"{model.id} was {away} from {name}, too far to have got in; drag it there first if it did.")

    def _boarded(self, state: State, model: Model) -> tuple[State, str]:
        """While the action is judged, a passenger's position is where it was picked up."""
        at = model.centre if model.x_cm is not None else state.last_seen.get(model.id)
        carrier, rider = self._carrier(state, model, at), model.off_table(missing=False)
        own = [a for a in state.actions[state.closed :] if state.open and a.group in (model.group, carrier.group)]
        if at and carrier.is_standing and state.playing and not own and model.group and model.group not in state.acted:
            state = turns.with_further(state, mildest(state, Action(kind="move", group=model.group)))
            own = state.actions[-1:]
        if at and own and carrier.is_standing:
            action, start = own[-1], dict[str, Point]()
            if action.group == model.group and _gap_cm(state, model, at, carrier) > _ON_ITS_WAY_CM * (carrier.id in action.start):
                rim = shapely.shortest_line(state.position.shape(carrier).outline(model.size.width_cm / 2), shapely.points(at))
                start, at = {model.id: at}, rim.coords[0]
            loaded = action.model_copy(update={"embark": action.embark | {model.id: carrier.id}, "start": start | action.start})
            state = state.but(actions=[loaded if other is action else other for other in state.actions])
            rider = rider.but(x_cm=round(at[0], 3), y_cm=round(at[1], 3))
        return state.with_models(rider.but(aboard=carrier.id)), carrier.id

    def apply(self, state: State, view: View | None) -> Outcome:
        carriers = []
        for model in models_named(state, self.models):
            state, carrier = self._boarded(state, model)
            carriers.append(carrier)
        return rejudged(
            casualties.with_losses_noted(state, state)
        ), f"{listed(self.models)} embarked in {listed(dict.fromkeys(carriers))}"


def _noted(state: State, text: str) -> State:
    return state.but(notes=[*state.notes, Note(text=text[:_LONGEST_NOTE])])


def _broken(group: Group) -> Group:
    return group.model_copy(update={"traits": list(dict.fromkeys([*group.traits, "broken"])), "blast_markers": 0})


def settlement(state: State) -> str | None:
    """How the assault on show ended, once players have applied its result."""
    return next((note.text.removeprefix(_SETTLED) for note in state.notes if note.text.startswith(_SETTLED)), None)


class Settle(Command):
    """Applies what `assault-result` answered. A formation that its new `blast_markers` break is marked so too."""

    text: Annotated[str, Field(max_length=1000)] = ""
    broken: list[Id] = Field(default_factory=list)
    destroyed: list[Id] = Field(default_factory=list)
    blast_markers: dict[Id, Annotated[int, Field(ge=0, le=500)]] = Field(default_factory=dict)

    def _marked(self, state: State, name: str, count: int) -> tuple[State, str]:
        group, told = group_named(state, name), ask(state.position, "blast-markers", [name], {"kills": count})
        if "broken" in group.traits:
            return state, told.text
        marked = _broken(group) if told.details["broken"] else edited(group, {"blast_markers": told.details["blast_markers"]})
        return with_groups(state, marked), told.text

    def apply(self, state: State, view: View | None) -> Outcome:
        if "assault-result" not in state.system.questions:
            raise InputError(f"'{state.rules.name}' has no rules for settling an assault; write a note instead.")
        if settlement(state) is not None:
            return state, "That assault was settled already"
        sentences = []
        for name, count in self.blast_markers.items():
            if count and state.position.members[group_named(state, name).id]:
                state, sentence = self._marked(state, name, count)
                sentences.append(sentence)
        state = with_groups(state, *(_broken(group_named(state, name)) for name in self.broken))
        doomed = [group_named(state, name).id for name in self.destroyed]
        if dead := [m.id for m in state.table.models if m.group in doomed and (m.is_standing or m.aboard or m.missing)]:
            state = Kill(models=dead).apply(state, view)[0]
        sentences += [f"{name} is broken." for name in self.broken] + [f"{name} is destroyed." for name in doomed]
        told = [self.text, *map(namer(state), sentences)]  # `text` is as the player read it, and a name may look like an id
        return _noted(state, _SETTLED + " ".join(filter(None, told))), "The assault was settled"


def _rally_note(state: State, group: str, passed: bool) -> str:
    return f"{group} {'rallied' if passed else 'failed to rally'} in turn {state.turn}."


def rally_results(state: State) -> dict[str, bool]:
    """Whether each formation that has tested in this turn passed."""
    written, named = {note.text for note in state.notes}, namer(state)
    groups = state.position.groups if written else ()
    return {group: passed for group in groups for passed in (True, False) if named(_rally_note(state, group, passed)) in written}


def _scored_before_rallying(state: State) -> State:
    """A scenario that scores every turn does so first."""
    state = turns.closed(state)
    if not (state.table.objectives and state.rules.scenario) or any(score["turn"] == state.turn for score in state.scores):
        return state
    details = ask(state.position, "objectives", []).details
    return state.but(scores=[*state.scores, {"turn": state.turn} | details]) if details["every_turn"] else state


class Rally(Command):
    """A formation's test in the end phase."""

    event: ClassVar[str] = "action"
    group: Id
    passed: bool

    def apply(self, state: State, view: View | None) -> Outcome:
        group, text = group_named(state, self.group), _rally_note(state, self.group, self.passed)
        if rally_results(state).get(group.id) in (True, self.passed):
            return state, f"{group.id} has tested in this turn already"
        tests = {test["group"]: test for test in ask(state.position, "rally", []).details["rally"]}
        if group.id not in tests:
            raise InputError(f"{group.id} is not broken and has no blast markers, so it need not rally.")
        failed = namer(state)(_rally_note(state, group.id, False))
        state = _scored_before_rallying(state).but(notes=[note for note in state.notes if note.text != failed])
        if self.passed:
            traits = ["rallied" if trait == "broken" else trait for trait in group.traits]
            changes = {"traits": list(dict.fromkeys(traits)), "blast_markers": tests[group.id]["blast_markers_if_passed"]}
            state = with_groups(state, edited(group, changes))
        return _noted(state, namer(state)(text)), text.removesuffix(".")


COMMANDS: dict[str, type[Command]] = {
    "kill": Kill,
    "restore": Restore,
    "bail-out": BailOut,
    "embark": Embark,
    "settle": Settle,
    "rally": Rally,
}
