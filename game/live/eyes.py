"""Keeps a game's pictures calibrated, and measures each settled one against the last."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np

from calibration.calibrate import Calibration
from calibration.camera import Camera
from calibration.errors import CalibrationError
from game.measuring.photo import view_advice
from game.state.state import Anchor, State
from game.storage.record import Record
from rules.errors import InputError
from rules.table.file import Table
from vision.capture.pictures import Picture
from vision.detection.changes import Change
from vision.placing import markers as viewing
from vision.placing.board import Registration
from vision.placing.markers import Markers
from vision.tracking.beliefs import Sighting
from vision.tracking.following import follow
from vision.tracking.observing import observe
from vision.view import View


@dataclass(frozen=True)
class Glimpse:
    """A picture with its camera. `calibration` is set when it came from markers, and so starts a new anchor."""

    view: View
    calibration: Calibration | None = None
    advice: tuple[str, ...] = ()


def markers_of(state: State) -> Markers:
    return Markers(corners_px=np.array(state.corners_px) if state.corners_px else None, spacing_cm=state.spacing_cm)


@dataclass
class Eyes:
    """What is remembered between pictures. Anything here can be rebuilt from the record."""

    record: Record
    before: View | None = None
    latest: View | None = None
    looks: dict[str, np.ndarray] | None = None
    _stored: dict[str, View] = field(default_factory=dict)
    _registration: Registration | None = None

    def stored_view(self, state: State, anchor: Anchor | None) -> View | None:
        if anchor is None:
            return None
        calibration = Calibration(Camera.from_json(anchor.calibration), state.table.tags_cm or {})
        known = self._stored.get(anchor.picture)
        if known and np.array_equal(known.camera.values, calibration.camera.values):
            return known
        if (picture := self.record.picture(anchor.picture)) is None:
            return None
        return self.remember(state, anchor.picture, viewing.view_of(picture, state.table, calibration))

    def remember(self, state: State, name: str, view: View) -> View:
        wanted = {anchor.picture for anchor in (state.anchor, state.empty) if anchor}
        self._stored = {key: kept for key, kept in self._stored.items() if key in wanted} | {name: view}
        return view

    def reset(self, state: State) -> None:
        """Goes back to the state's own picture, after opening a game or an undo."""
        own = (
            Anchor(picture=state.picture, calibration=state.table.calibration)
            if state.picture and state.table.calibration
            else None
        )
        self.before = self.latest = self.stored_view(state, own)
        self.looks = None

    def _by_markers(self, picture: Picture, state: State) -> Glimpse:
        found = viewing.by_markers(picture, state.table, markers_of(state))
        if found.anchor != "both" and state.anchor and state.playing:
            raise CalibrationError("The camera has moved, and strips A and B cannot be read: lay them in their corners again.")
        view = viewing.view_of(picture, state.table, found)
        return Glimpse(view, found, (*found.advice, *view_advice(view, state.table)))

    def _by_mat(self, picture: Picture, state: State) -> Glimpse:
        anchor = self.stored_view(state, state.anchor) or self.before
        if anchor is None:
            raise CalibrationError("The game's pictures are missing: lay the strips down again.")
        if self._registration is None or self._registration.anchor is not anchor:
            self._registration = Registration(anchor)
        return Glimpse(self._registration.register(picture, self.latest.camera if self.latest else None))

    def calibrate(self, picture: Picture, state: State) -> Glimpse:
        """In play the mat comes first, so that a kicked strip moves nothing. In set-up the strips do. Raises `InputError`."""
        ways = [self._by_markers] if state.anchor is None else [self._by_mat, self._by_markers]
        if state.anchor and state.corners_px:
            ways = [self._by_mat]  # the corners were tapped on one picture only
        failures = []
        for way in ways if state.playing else ways[::-1]:
            try:
                return way(picture, state)
            except CalibrationError as error:
                failures.append(error)
        raise InputError(str(failures[0]))

    def is_reached_over(self, view: View, state: State) -> bool:
        tags_cm = (state.table.tags_cm or {}).values()
        return self.before is not None and Change(self.before.coarse, view.coarse).reaches_in(tags_cm)

    def measure(self, view: View, state: State, table: Table, recheck: list[str]) -> Sighting:
        empty = self.stored_view(state, state.empty)
        if empty:
            empty = replace(empty, low_cm=view.low_cm, high_cm=view.high_cm) if (empty.high_cm != view.high_cm).any() else empty
        if self.before is None or (self.before.high_cm != view.high_cm).any() or not (state.playing and table.models):
            return observe(
                view,
                table,
                empty=empty,
                ignore=state.ignored,
                adopt=not state.playing and bool(state.guessed or not table.models),
            )
        return follow(view, self.before, table, empty=empty, looks=self.looks, recheck=recheck, ignore=state.ignored)
