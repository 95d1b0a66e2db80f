"""One game in progress. Pictures and players' commands change its state, and each change is recorded before it shows."""

from __future__ import annotations

import contextlib
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from calibration.tags import Tag, find_tags
from game.live.eyes import Eyes, Glimpse
from game.state import turns as activations
from game.state.state import Anchor, State
from game.storage.record import Record, patch_between
from rules.errors import InputError
from rules.findings import listed
from rules.reading import checked_position, ruleset_values
from rules.table.file import Table
from rules.table.position import Position
from vision.capture.pictures import Picture
from vision.placing import markers as viewing
from vision.tracking.beliefs import Sighting


@dataclass(frozen=True)
class Shown:
    """The newest settled picture. Without a `glimpse` it could not be calibrated, and `trouble` says why."""

    number: int
    time_s: float
    picture: Picture
    glimpse: Glimpse | None
    trouble: str = ""

    @cached_property
    def tags(self) -> tuple[Tag, ...]:
        calibration = self.glimpse and self.glimpse.calibration
        return calibration.tags if calibration else tuple(find_tags(self.picture.grey))


def new_game(position: Position, name: str = "", *, playing: bool = False) -> State:
    table = position.table.but(action=None)
    return State(name=name, table=table, ruleset=ruleset_values(table.ruleset), playing=playing)


def _without_guesses(state: State) -> Table:
    """In set-up, groups are proposed afresh from each picture until a player confirms one, and again when an army is added."""
    table = state.table
    unsought = any(m.x_cm is None and not (m.missing or m.aboard or m.removed) for m in table.models)
    if state.playing or not (unsought or len(state.guessed) == len(table.groups)):
        return table
    models = [model for model in table.models if model.group not in state.guessed]
    return table.but(models=models, groups=[group for group in table.groups if group.id not in state.guessed])


def _with_sides(state: State) -> State:
    """A proposed group joins the side that has no army yet, or else the side of its nearest neighbour."""
    position, groups = state.position, []
    sided = [model for model in position.standing if position.side(model)]
    sides = {group.side for group in state.table.groups if group.side}
    for group in state.table.groups:
        if not group.side and group.id in state.guessed and sided and position.members[group.id]:
            nearest = position.side(position.nearest(position.members[group.id][:1], sided)[1])
            group = group.model_copy(update={"side": nearest if len(sides) > 1 else "near" if "far" in sides else "far"})
        groups.append(group)
    return state.but(table=state.table.but(groups=groups))


def _believing(before: State, sighting: Sighting, known_groups: set[str]) -> State:
    table = sighting.table
    guessed = [g.id for g in table.groups if g.id not in known_groups or g.id in before.guessed]
    after = activations.without_parked(before, _with_sides(before.but(table=table, guessed=guessed)))
    earlier = {model.id: model.centre for model in before.position.standing}
    absent = {model.id for model in after.table.models if model.x_cm is None and not model.aboard}
    last_seen = {name: at for name, at in (before.last_seen | earlier).items() if name in absent}
    return after.but(last_seen=last_seen, spare=sighting.spare if sighting.spare or not before.playing else before.spare)


def _news(before: State, after: State) -> str:
    was, now = ({model.id for model in state.position.standing} for state in (before, after))
    parts = [f"{listed(sorted(names))} {verb}" for names, verb in ((was - now, "vanished"), (now - was, "appeared")) if names]
    if not parts and (activations.shifts(before, after) or after.spare != before.spare):
        return "the table changed"
    return "; ".join(parts)


def _checked(state: State) -> State:
    """The state as it would be read back, which must also make sense under its ruleset."""
    state = State.from_json(state.to_json())
    checked_position(state.table, state.rules, "The game")
    return state


class Referee:
    """Safe to call from several threads. Pictures are measured outside the lock, so a tap never waits for the camera."""

    def __init__(self, folder: Path, start: Callable[[], State]) -> None:
        self.record = Record(folder)
        self.lock, self._seeing, self._eyes = threading.RLock(), threading.Lock(), Eyes(self.record)
        self.version = 0
        self.shown: Shown | None = None
        try:
            if not self.record.done:
                self.record.append("started", "The game was set up", start().to_json())
            self.state = State.from_json(self.record.state)
        except InputError:
            self.record.close()
            raise
        self._rewind()

    def _rewind(self) -> None:
        self._eyes.reset(self.state)
        if view := self._eyes.latest:
            self._show(view.picture, Glimpse(view), time_s=self.record.done[-1].time_s)

    def _show(self, picture: Picture, glimpse: Glimpse | None, trouble: str = "", time_s: float | None = None) -> None:
        self.version += 1
        self.shown = Shown(self.version, time_s or time.time(), picture, glimpse, trouble)

    def _commit(self, kind: str, text: str, state: State) -> None:
        data = state.to_json()
        self.record.append(kind, text, patch_between(self.record.state, data))
        self.state, self.version = state, self.version + 1

    def change(self, kind: str, edit: Callable[[State], tuple[State, str]]) -> str:
        """Applies a player's command. It is checked as a stored game would be, so a bad one changes nothing."""
        with self.lock:
            state, text = edit(self.state)
            self._commit(kind, text, _checked(state))
            return text

    def undo(self, *, redo: bool = False) -> str:
        with self.lock:
            if not (self.record.undone if redo else self.record.done[1:]):
                raise InputError(f"There is nothing to {'redo' if redo else 'undo'}.")
            step = (self.record.undone if redo else self.record.done)[-1]
            self.record.append("redo" if redo else "undo", step.text, {})
            before, self.state, self.version = self.state, State.from_json(self.record.state), self.version + 1
            if before.picture != self.state.picture:
                self._rewind()
            return f"{'Redone' if redo else 'Undone'}: {step.text}"

    def _last_snapshot(self) -> State:
        steps = (step for step in reversed(self.record.done) if step.state["snapshot"] < self.state.snapshot)
        return State.from_json(next(steps).state)

    def see(
        self,
        picture: Picture,
        *,
        wait_for_hands: bool = False,
        recheck: bool = False,
        photo_name: str = "",
        dispensable: bool = False,
    ) -> str | None:
        """Takes in a settled picture. Returns what happened, which is usually nothing, or None if an arm is in the way.

        In play, a `dispensable` picture that cannot be calibrated leaves the last good one on show.
        """
        with self._seeing:
            try:
                glimpse = self._eyes.calibrate(picture, self.state)
                if wait_for_hands and self._eyes.is_reached_over(glimpse.view, self.state):
                    return None
                while (text := self._take_in(glimpse, recheck, photo_name)) is None:
                    pass  # a player changed the game meanwhile, and their word comes first
            except InputError as error:
                if not (dispensable and self.state.playing and self.shown):
                    with self.lock:
                        self._show(picture, None, str(error))
                raise
            return text

    def _take_in(self, glimpse: Glimpse, recheck: bool, photo_name: str) -> str | None:
        before, view, eyes = self.state, glimpse.view, self._eyes
        table = _without_guesses(before)
        if glimpse.calibration:
            table = viewing.with_calibration(table, glimpse.calibration)
        sighting = eyes.measure(view, before, table, [model.id for model in before.position.movers] if recheck else [])
        after = _believing(before, sighting, {group.id for group in table.groups})
        with self.lock:
            if self.state is not before:
                return None
            after, text = activations.after_moves(before, after, self._last_snapshot)
            if before.snapshot < 0 and after.position.standing:
                after, text = after.but(snapshot=0), f"{len(after.position.standing)} models found"
            newly_hidden = {m.id for m in after.table.models if m.state == "hidden"} - {
                m.id for m in before.table.models if m.state == "hidden"
            }
            after, text = (after.judged(), text) if text else (after, _news(before, after))
            if text or glimpse.calibration or eyes.before is None:
                name, camera = self.record.keep_picture(view.picture), view.camera.to_json()
                here = Anchor(picture=name, calibration=camera)
                after = after.but(
                    picture=name,
                    table=after.table.but(calibration=camera),
                    anchor=here if glimpse.calibration else after.anchor,
                    empty=here if after.snapshot < 0 else after.empty,
                    photos_taken=[*after.photos_taken, *[photo_name] * bool(photo_name)],
                )
                self._commit("observed", text or "The camera was calibrated", after)
                eyes.remember(after, name, view)
            else:
                self.state = after  # nudges and covered models go into the record with the next event
            if text or not newly_hidden or eyes.before is None:  # a picture with an arm in it is no yardstick for the next
                eyes.before = view
            eyes.latest, eyes.looks = view, sighting.looks
            self._show(
                view.picture,
                glimpse
                if glimpse.calibration or not self.shown or not self.shown.glimpse
                else replace(glimpse, advice=self.shown.glimpse.advice),
            )
            return text

    def look_again(self) -> None:
        """Measures the newest picture afresh, after a change to the set-up."""
        if shown := self.shown:
            with contextlib.suppress(InputError):  # `shown` carries the trouble
                self.see(shown.picture)

    def close(self) -> None:
        with self.lock:
            self.record.close()
