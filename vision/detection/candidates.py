"""Turns the network's proposals into candidate bases on the table: their level, measured outline and colours."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
import shapely

from calibration.camera import Camera
from rules.table.bases import Base
from rules.table.file import Table, Terrain
from vision.detection.network import STRIDE, Maps, Proposal
from vision.outlines import SAMPLES, Evidence, depth_inside, fit_outlines
from vision.view import PX_PER_CM, Plan, View

LEAST_SCORE = 0.15
LARGE_CM, FAR_ZOOM = 7.5, 1 / 3  # the network cannot see all of a longer model at once, so it also looks from further off
TALL_WIDTH_CM, TALLEST, BODY_ODDS = 3.6, 1.5, 4.0  # the height is in base widths
Box = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True, eq=False)
class Candidate:
    """Something that may be a base. Lengths are centimetres at its own level."""

    proposal: Proposal
    outline: np.ndarray  # x, y, turn, length, width
    z_cm: float
    level_doubt_cm: float  # how far it would shift if it stood on the other level that fits
    doubt_cm: float
    samples: np.ndarray  # rows of x, y, depth and doubt, for `Evidence`
    colours: np.ndarray
    odds: float  # the log odds that it is a model

    @property
    def centre(self) -> np.ndarray:
        return self.outline[:2]


class Floors:
    """The levels at which models stand."""

    def __init__(self, terrain: Sequence[Terrain]) -> None:
        self._floors = [(piece.floor_cm, piece.polygon) for piece in sorted(terrain, key=lambda p: -p.floor_cm) if piece.floor_cm]

    def at(self, point_cm: np.ndarray) -> float:
        return next((z_cm for z_cm, polygon in self._floors if shapely.contains_xy(polygon, *point_cm)), 0.0)

    def under(self, camera: Camera, seeming_cm: np.ndarray, radius_cm: float = 0.0) -> tuple[float, float]:
        """The first floor that a ray meets, and the doubt in position when it may have passed that floor's far edge."""
        for z_cm, polygon in self._floors:
            if z_cm >= camera.eye_cm[2]:
                continue
            point, shift = camera.raised(seeming_cm, z_cm), float(np.linalg.norm(camera.lean(seeming_cm))) * z_cm
            below = shapely.contains_xy(polygon, *seeming_cm)
            if shapely.contains_xy(polygon, *point):
                overhangs = polygon.exterior.distance(shapely.points(point)) < 0.6 * radius_cm
                return z_cm, shift / 2 if overhangs and not below else 0.0
            if below:  # the ray meets the piece's side, so the outline is a little out or the model is on a slope
                return (
                    z_cm
                    if polygon.distance(shapely.points(point)) < polygon.exterior.distance(shapely.points(seeming_cm))
                    else 0.0
                ), shift / 2
        return 0.0, 0.0


def _turn(proposal: Proposal, square: bool, long: bool) -> float:
    """A rectangle's sides give its turn more sharply than its elongation does, which only picks the long one."""
    if not square:
        return proposal.angle
    quarter_turns = round((proposal.angle - proposal.corner_angle) / (math.pi / 2))
    by_corners = proposal.corner_angle + quarter_turns * math.pi / 2
    return proposal.angle if long and abs(by_corners - proposal.angle) > 0.35 else by_corners


def _colours(lab: np.ndarray, figure: np.ndarray, base: np.ndarray) -> np.ndarray:
    """The figure's mean colour, its most vivid paint, and the base's mean colour, in Lab with lightness played down."""
    chroma = np.linalg.norm(lab[:, 1:], axis=1)
    weights = np.array([figure**2, figure**2 * chroma**2, base * (1 - figure) ** 2]) + 1e-6
    return ((weights @ lab) / weights.sum(1, keepdims=True) * (0.25, 1, 1)).ravel()


def _in_box(view: View, plan: Plan, floors: Floors) -> list[Candidate]:
    camera, scale = view.camera, plan.px_per_cm
    maps = Maps(plan.rgb, (camera.lean(plan.origin_cm), 1 / scale / camera.eye_cm[2]))
    proposals = maps.proposals(LEAST_SCORE)
    if not proposals:
        return []
    square = np.array([proposal.squareness > 0 for proposal in proposals])
    outlines = np.array(
        [(*p.centre, _turn(p, s, p.length > 1.5 * p.width), p.length, p.width) for p, s in zip(proposals, square, strict=True)]
    )
    lab = cv2.cvtColor(cv2.blur(plan.rgb, (3, 3))[::STRIDE, ::STRIDE], cv2.COLOR_RGB2Lab) - np.array([0, 128, 128.0])
    sure = np.array([proposal.score > 0.35 for proposal in proposals])
    candidates = []
    for index, proposal in enumerate(proposals):
        reach = math.hypot(proposal.length, proposal.width) / 2 + 6
        low = np.maximum((proposal.centre - reach) // STRIDE, 0).astype(int)
        high = np.minimum((proposal.centre + reach) // STRIDE + 1, maps.heat.shape[::-1]).astype(int)
        if (high <= low).any():
            continue
        rows, columns = np.mgrid[low[1] : high[1], low[0] : high[0]].reshape(2, -1)
        points = np.c_[columns, rows] * float(STRIDE)
        # Touching bases share out the cells between them: each cell speaks for the base that it is furthest inside.
        near = sure & (np.linalg.norm(outlines[:, :2] - proposal.centre, axis=1) < reach + outlines[:, 3] * 0.7)
        near[index] = False
        depths = depth_inside(points, outlines[[index, *np.flatnonzero(near)]], square[[index, *np.flatnonzero(near)]])
        own = depths[0] > depths[1:].max(0, initial=-np.inf) + 1
        doubts = maps.depth_doubt[rows, columns]
        usable = np.flatnonzero(own & (depths[0] > -4) & (depths[0] < min(6.5, proposal.width / 2 - 1)))
        usable = usable[np.linspace(0, len(usable) - 1, min(len(usable), SAMPLES)).astype(int)]

        centre_cm = plan.table_cm_from_px(proposal.centre)
        z_cm, level_doubt_cm = floors.under(camera, centre_cm, proposal.width / scale / 2)
        cm_per_px = (1 - z_cm / camera.eye_cm[2]) / scale
        samples = np.tile([0.0, 0, 0, np.inf], (SAMPLES, 1))
        samples[: len(usable), :2] = camera.raised(plan.table_cm_from_px(points[usable]), z_cm)
        samples[: len(usable), 2:] = np.c_[maps.depth[rows, columns], doubts][usable] * cm_per_px
        outline = np.r_[camera.raised(centre_cm, z_cm), outlines[index, 2], outlines[index, 3:] * cm_per_px]
        colours = _colours(lab[rows, columns], maps.figure[rows, columns] * (depths[0] > -2), depths[0] > 1)
        odds = proposal.odds(PX_PER_CM)
        candidates.append(Candidate(proposal, outline, z_cm, level_doubt_cm, proposal.doubt * cm_per_px, samples, colours, odds))
    return candidates


def _fit(
    candidates: list[Candidate], starts: np.ndarray, size_sigmas: np.ndarray, square: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    samples = np.array([candidate.samples for candidate in candidates])
    place = np.array([candidate.doubt_cm for candidate in candidates])
    sigmas = np.c_[place, place, np.full(len(place), 0.12), size_sigmas]
    return fit_outlines(Evidence(samples[..., :2], samples[..., 2], samples[..., 3]), starts, sigmas, square)


def _with_large_ones(view: View, plan: Plan, floors: Floors, close: list[Candidate]) -> list[Candidate]:
    """A large hull is best seen from afar, and a large base's rim from close by."""
    if min(plan.rgb.shape[:2]) < LARGE_CM * plan.px_per_cm:
        return close
    for far in _in_box(view, plan.zoomed(FAR_ZOOM), floors):
        if far.outline[3] < LARGE_CM or far.odds < 0:
            continue
        places = np.array([candidate.centre for candidate in close]).reshape(-1, 2)
        inside = depth_inside(places, far.outline[None], np.array([far.proposal.squareness > 0]))[0] > 0
        parts = [candidate for candidate, within in zip(close, inside, strict=True) if within]
        if sum(part.odds > 1.5 and part.outline[3] < LARGE_CM * 0.7 for part in parts) > 1:
            continue  # a rank of small ones
        if far.proposal.hull > 0.5 or not any(part.outline[3] > 0.75 * far.outline[3] for part in parts):
            close = [candidate for candidate in close if candidate not in parts] + [far]
    return close


def _allowing_for_tall_ones(camera: Camera, found: list[Candidate]) -> list[Candidate]:
    """Seen at a slant, the body of a big model lies behind its base, where it can pass for a smaller one."""
    places, widths = np.array([complex(*c.centre) for c in found]), np.array([c.outline[4] for c in found])
    odds = np.array([candidate.odds for candidate in found])
    bodies = np.zeros(len(found), bool)
    for index in np.flatnonzero((widths > TALL_WIDTH_CM) & (odds > 1)):
        top = complex(*camera.lean(found[index].centre)) * TALLEST * widths[index] + 1e-9
        along = np.clip(((places - places[index]) / top).real, 0, 1)
        bodies |= (np.abs(places - places[index] - along * top) < 0.45 * widths[index]) & (odds < odds[index])
    return [replace(c, odds=c.odds - BODY_ODDS) if body else c for c, body in zip(found, bodies, strict=True)]


def find_candidates(view: View, table: Table, boxes: Sequence[Box] | None = None) -> list[Candidate]:
    """Everything that may be a base, in the whole view or in some boxes of it, each with its outline fitted freely."""
    floors, whole, found = Floors(table.terrain), view.plan, []
    any_large = not table.models or any(model.size.length_cm >= LARGE_CM for model in table.models)
    for box in [(view.low_cm, view.high_cm)] if boxes is None else boxes:
        low, high = np.maximum(whole.px_from_table_cm(np.array(box)).round().astype(int), 0)
        if (rgb := whole.rgb[low[1] : high[1], low[0] : high[0]]).size:
            plan = Plan(rgb, whole.table_cm_from_px(low), whole.px_per_cm)
            close = _in_box(view, plan, floors)
            found += _with_large_ones(view, plan, floors, close) if any_large else close
    found = [candidate for candidate in found if view.camera.sees(candidate.centre, z_cm=candidate.z_cm)]
    if not found:
        return []
    found = _allowing_for_tall_ones(view.camera, found)
    starts = np.array([candidate.outline for candidate in found])
    size_sigmas = starts[:, 3:] * np.array([[2 * candidate.proposal.size_doubt] for candidate in found])
    outlines, _ = _fit(found, starts, size_sigmas, np.array([candidate.proposal.squareness > 0 for candidate in found]))
    crosswise = outlines[:, 4] > outlines[:, 3]
    outlines[crosswise] = outlines[crosswise][:, [0, 1, 2, 4, 3]] + (0, 0, math.pi / 2, 0, 0)
    return [replace(candidate, outline=outline) for candidate, outline in zip(found, outlines, strict=True)]


@dataclass(frozen=True)
class Placing:
    """A candidate taken to be a given base."""

    x_cm: float
    y_cm: float
    z_cm: float
    heading_deg: float
    sigma_cm: float


def place_bases(camera: Camera, candidates: list[Candidate], bases: list[Base]) -> list[Placing]:
    """Fits each candidate with its base's true outline."""
    if not candidates:
        return []
    square = np.array([base.shape == "rectangle" for base in bases])
    starts = np.array(
        [
            (
                *c.centre,
                c.outline[2] if (c.proposal.squareness > 0) == s else _turn(c.proposal, s, False),
                base.length_cm,
                base.width_cm,
            )
            for c, base, s in zip(candidates, bases, square, strict=True)
        ]
    )
    outlines, misfits = _fit(candidates, starts, np.full((len(bases), 2), 1e-4), square)
    levels = np.array([candidate.z_cm for candidate in candidates])
    from_camera = camera.span_sigma_cm(outlines[:, :2], z_cm=levels) / math.sqrt(2)  # a span's error is shared by its two ends
    placings = []
    for candidate, base, outline, misfit, camera_sigma in zip(candidates, bases, outlines, misfits, from_camera, strict=True):
        wrong_size_cm = max(np.abs(candidate.outline[3:] - outline[3:]).max() - 0.15, 0) / 4  # its base may not be this one
        sigma_cm = math.hypot(_fit_sigma_cm(candidate, misfit), wrong_size_cm, camera_sigma, candidate.level_doubt_cm)
        heading = 0 if base.shape == "round" else math.degrees(outline[2]) % (90 if base.length_cm == base.width_cm else 180)
        placings.append(
            Placing(round(outline[0], 3), round(outline[1], 3), candidate.z_cm, round(heading, 1), round(sigma_cm, 3))
        )
    return placings


def _fit_sigma_cm(candidate: Candidate, misfit: float) -> float:
    """From the network's doubt about the edges, which grows for a hull or a half-hidden base, and how well they fit the base.

    The powers are a fit to the true errors on our validation renders. The floor is for real bases, which are not cut exactly.
    """
    doubts_cm = candidate.samples[np.isfinite(candidate.samples[:, 3]), 3]
    if len(doubts_cm) < 4:
        return candidate.doubt_cm
    return math.hypot(0.026, 1.8 * float(np.median(doubts_cm)) ** 1.25 * misfit**0.4)
