"""Places a picture by things of known size in it: straightens it, finds the bases, solves, and does so again until it settles."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from calibration.camera import Camera
from calibration.errors import CalibrationError
from calibration.lens import Hints, ideal_camera
from calibration.shapes import Lines, Rectangle, Rim, solve_shapes
from rules.table.bases import Base
from vision.capture.pictures import Picture
from vision.detection.detect import detect
from vision.observation import Sighting
from vision.outlines import AXIS_ENDS, Outline
from vision.placing.lines import Edges
from vision.placing.perspective import base_at, rough_camera
from vision.placing.rims import measured_rim
from vision.tracking.sizes import fellowship, likely_bases
from vision.view import View

_LOOKS, _SETTLED = 3, 0.04  # the network looks again if the bases changed size by this share
_SLACKS = (0.02, 0.012, 0.008)  # radians, by which a line may be off square at each solve
_NETWORK_SIGMA = 0.02
_LEAST_ODDS = 1.0
_SHARED_ERROR = 0.35  # the share of a base's error that the rest of its unit has too
_TAP_SIGMA = 0.001  # of the picture's longer side


@dataclass(frozen=True)
class KnownBase:
    pixel: tuple[float, float]
    base: Base


@dataclass(frozen=True)
class KnownRectangle:
    """Something flat, such as a bank card or a board's tile. Its corners may be in any order."""

    corners_px: np.ndarray
    sides_cm: tuple[float, float]


@dataclass(frozen=True)
class _Start:
    camera: Camera
    turn: float | None  # of the table's edges, if they show it
    edges: Edges


@dataclass(frozen=True)
class _Found:
    """A sighting, with the pixels of its axes' ends so that it can be measured again under a better camera."""

    sighting: Sighting
    ends_px: np.ndarray
    given: Base | None

    def under(self, camera: Camera) -> Sighting:
        ends = np.nan_to_num(camera.table_cm_from_px(self.ends_px)) @ (1, 1j)
        length, width, centre = ends[0] - ends[1], ends[2] - ends[3], ends.mean()
        outline = Outline(centre.real, centre.imag, float(np.angle(length)), max(abs(length), 0.1), max(abs(width), 0.1))
        return replace(self.sighting, outline=outline)


def _found(view: View, known: Sequence[KnownBase]) -> list[_Found]:
    sightings, tapped = detect(view).sightings, dict[Sighting, Base]()
    for one in known:
        spot = view.camera.table_cm_from_px(np.array(one.pixel))
        if near := [sighting for sighting in sightings if math.dist(sighting.centre, spot) < one.base.length_cm / 2]:
            tapped[max(near, key=lambda sighting: sighting.odds)] = one.base
    return [
        _Found(sighting, view.camera.px_from_table_cm(sighting.outline.spots(AXIS_ENDS)), tapped.get(sighting))
        for sighting in sightings
        if sighting in tapped or (sighting.odds > _LEAST_ODDS and sighting.hull < 0.5)
    ]


def _rims(picture: Picture, camera: Camera, found: list[_Found], *, sized: bool) -> list[Rim]:
    """Unless `sized`, the scale is too rough for the common sizes, and only the known bases have one."""
    sightings, rims = [one.under(camera) for one in found], []
    for one, sighting, guess, fellows in zip(found, sightings, likely_bases(sightings), fellowship(sightings), strict=True):
        base = one.given or (guess.base if sized and guess.is_clear else None)
        is_round = base.shape == "round" if base else sighting.squareness < -1 and sighting.ovalness < -1
        rim = (
            measured_rim(picture, camera, sighting.centre, math.sqrt(sighting.outline.sides_cm.prod()) / 2) if is_round else None
        )
        if rim is None:  # the network draws sizes and shapes towards those that it knows, so it is trusted less
            sigma = _NETWORK_SIGMA + sighting.size_doubt
            rim = Rim(one.ends_px, np.diag([sigma, 1 if is_round else 3 * sigma, 1]) ** 2, is_round)
        shared = 1 + _SHARED_ERROR * (fellows.sum() - 1)
        sides_cm = (base.length_cm, base.width_cm) if base else None
        rims.append(replace(rim, covariance=rim.covariance * shared, sides_cm=sides_cm, is_given=bool(one.given)))
    return rims


def _settled(picture: Picture, start: _Start, known: Sequence[KnownBase], rectangle: Rectangle | None = None) -> Camera:
    """With nothing of known size, the scale is that of the common sizes nearest to what the first camera makes of the bases."""
    camera, hints, turn = start.camera, Hints(picture.focal_px), start.turn
    for look in range(_LOOKS):
        found, before = _found(View(picture, camera), known), camera
        if known and not rectangle and not any(one.given for one in found):
            raise CalibrationError("That base cannot be made out: tap one that stands clear, with its whole rim in view.")
        if not found and not rectangle:
            return camera
        for number, slack in enumerate(_SLACKS):
            rims = _rims(picture, camera, found, sized=bool(look or number) or not known) if found else []
            lines = Lines() if turn is None else start.edges.square(camera, turn, slack)
            camera, solved_turn = solve_shapes(camera, hints, rims, lines, rectangle)
            turn = turn if turn is None else solved_turn
        ratios = [one.under(camera).outline.sides_cm / one.under(before).outline.sides_cm for one in found]
        if not found or np.quantile(np.abs(np.log(ratios)), 0.9) < _SETTLED:
            break
    return camera


def _start(picture: Picture, pixel: np.ndarray, px_per_cm: float) -> _Start:
    edges = Edges.of(picture)
    return _Start(*rough_camera(picture, edges, pixel, px_per_cm), edges)


def _first_guess(picture: Picture, known: Sequence[KnownBase]) -> tuple[_Start, list[KnownBase]]:
    """A rough camera, and the known bases with their pixels moved to their centres."""
    found = []
    for one in known:
        if not (0 <= one.pixel[0] < picture.size_wh[0] and 0 <= one.pixel[1] < picture.size_wh[1]):
            raise CalibrationError(
                f"The pixel {one.pixel[0]:g},{one.pixel[1]:g} is outside the picture; give one on a model's base."
            )
        if proposal := base_at(picture, np.array(one.pixel), one.base.length_cm):
            found.append((proposal, one.base))
    if not found:
        raise CalibrationError("No base can be made out there: tap the base of a model that stands clear of the others.")
    # Foreshortening takes area from a base and leaves its longest way alone.
    scales = [math.sqrt(p.length * p.width * math.exp(abs(p.tilt)) / base.length_cm / base.width_cm) for p, base in found]
    surest = max(range(len(found)), key=lambda index: found[index][0].score)
    return _start(picture, found[surest][0].centre, scales[surest]), [
        KnownBase((proposal.centre[0], proposal.centre[1]), base) for proposal, base in found
    ]


def _in_order(picture: Picture, given: KnownRectangle) -> tuple[Camera, Rectangle]:
    """Which side is the long one is told by which way round an ordinary camera fits."""
    middle, size_wh = given.corners_px.mean(0), picture.size_wh
    corners = given.corners_px[np.argsort(-np.angle((given.corners_px - middle) @ (1, 1j)))]
    if not cv2.isContourConvex(corners.astype(np.float32)) or cv2.contourArea(corners.astype(np.float32)) < 400:
        raise CalibrationError("Those four points do not go round a rectangle: zoom in, and tap its four corners.")
    tries = []
    for sides_cm in itertools.permutations(given.sides_cm):
        points_cm = np.array([(0, 0), (1, 0), (1, 1), (0, 1.0)]) * sides_cm
        camera = ideal_camera(points_cm, corners, size_wh, Hints(picture.focal_px).focal_for(size_wh))
        miss = np.abs(camera.px_from_table_cm(points_cm) - corners).max() / (_TAP_SIGMA * max(size_wh))
        # A small rectangle fits either way round, but one way needs a camera on its side.
        tries.append((miss + 10 * abs(camera.axes[0, 2]) + 10 * max(camera.axes[1, 2], 0), camera, sides_cm))
    _, camera, sides_cm = min(tries, key=lambda row: row[0])
    upright = camera.reframed(camera.eye_cm[:2], float(camera.values[2]))
    return upright, Rectangle(corners, (sides_cm[0], sides_cm[1]), _TAP_SIGMA * max(size_wh))


def by_known_sizes(picture: Picture, known: Sequence[KnownBase], rectangle: KnownRectangle | None = None) -> Camera:
    """The origin is under the camera, and +y runs up the picture. Raises `CalibrationError`."""
    if rectangle:
        camera, ordered = _in_order(picture, rectangle)
        middle = ordered.corners_px.mean(0)
        start = _start(picture, middle, camera.focal_px / np.linalg.norm(camera.eye_cm - (*camera.table_cm_from_px(middle), 0)))
        camera, _ = solve_shapes(start.camera, Hints(picture.focal_px), [], Lines(), ordered)
        return _settled(picture, replace(start, camera=camera), known, ordered)
    return _settled(picture, *_first_guess(picture, known))


def by_rough_scale(picture: Picture, px_per_cm: float) -> Camera:
    """Good enough to find the bases by, and not to measure between them."""
    return _settled(picture, _start(picture, np.array(picture.size_wh) / 2, px_per_cm), [])
