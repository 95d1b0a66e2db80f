"""Places a picture by the board itself, against pictures of it that were placed before."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from calibration.camera import CENTRE, DISTORTION, LOG_FOCAL, VALUE_COUNT, Camera, doubts_from, project, unproject
from calibration.errors import CalibrationError
from calibration.fitting import fit, softened
from vision.capture.pictures import Picture
from vision.placing.features import Features, Pairs, paired, rough_cameras
from vision.placing.reference import Reference
from vision.view import Box, View

STILL_CM = 0.03  # a smaller shift than this is noise, and the camera is kept as it was
_AGREED_CM = 0.3  # a match further off than this is on a hill or a model, or is wrong
_FLAT_CM = 0.05  # how well a patch of a flat board matches
_LEAST_AGREED, _LEAST_SHARE = 25, 0.12
_INDEPENDENT = 60  # neighbouring matches share their errors, so all of them together weigh as much as this many
_RELIEF_CM = 1.0  # a match that is off by less may be on moulded ground
_SAME_LENS = 0.07  # in log focal length; more is a zoom or another camera
# How the picture is straightened, and how large, at each attempt to recognise it: a tilt from straight down, pixels, features.
_ATTEMPTS = ((0.65, 900, 4000), (0.0, 1100, 5000), (0.9, 1600, 9000), (0.35, 1800, 12000))


class UnknownBoardError(CalibrationError):
    """The picture does not show the board that is known."""


@dataclass(frozen=True)
class Placement:
    view: View
    reference: Reference
    agreed: int  # of the matches
    slipped: float  # the share of the board that lies a little way from where it did


def _lens_like(known: Camera, size_wh: tuple[int, int]) -> np.ndarray:
    """The values of the same lens, perhaps turned or at another resolution."""
    values = known.values.copy()
    if known.size_wh != size_wh:
        values[LOG_FOCAL] += math.log(math.hypot(*size_wh) / math.hypot(*known.size_wh))
        values[CENTRE], values[DISTORTION][3:] = (np.array(size_wh) - 1) / 2, 0
    return values


def _fitted(guess: Camera, known: Camera, points_cm: np.ndarray, points_px: np.ndarray, sigma_cm: float) -> Camera:
    """The camera that puts table points at these pixels. It inherits the doubts of the `known` one, which placed the points."""
    size_wh, lens = guess.size_wh, _lens_like(known, guess.size_wh)
    weight = math.sqrt(min(_INDEPENDENT / len(points_cm), 1))
    sigmas_px, points = sigma_cm * np.median(guess.px_per_cm(points_cm)), np.c_[points_cm, np.zeros(len(points_cm))]

    def residuals(values: np.ndarray) -> np.ndarray:
        misses = softened((project(values, size_wh, points) - points_px) / sigmas_px, knee=2) * weight
        return np.c_[misses.reshape(len(values), -1), (values - lens)[:, LOG_FOCAL:] / lens_sigmas]

    lens_sigmas = np.array([0.4, *[0.004 * max(size_wh)] * 2, 0.05, 0.02, 0.004, 0.0004, 0.0004])
    found = fit(residuals, guess.values)
    if abs(found.values[LOG_FOCAL] - lens[LOG_FOCAL]) < _SAME_LENS:
        lens_sigmas = np.hypot(lens_sigmas / 100, np.linalg.norm(known.doubts[:, LOG_FOCAL:], axis=0))
        found = fit(residuals, found.values)
    # Each doubt about the known camera shifts the points, and this camera would follow them.
    step = 1e-3
    shifted = unproject(
        known.values + np.vstack([np.zeros(VALUE_COUNT), known.doubts]) * step, known.size_wh, known.px_from_table_cm(points_cm)
    )
    pixels = project(found.values[None], size_wh, np.pad(shifted, ((0, 0), (0, 0), (0, 1))))
    pulls = ((pixels[1:] - pixels[0]) / step / sigmas_px).reshape(len(known.doubts), points_px.size)
    nudges = 1e-6 * np.maximum(np.abs(found.values), 1)
    nudged = project(found.values + np.vstack([np.zeros(VALUE_COUNT), np.diag(nudges)]), size_wh, points)
    slopes = ((nudged[1:] - nudged[0]) / sigmas_px).reshape(VALUE_COUNT, -1).T / nudges
    inherited = -np.linalg.lstsq(
        np.vstack([slopes, found.jacobian[points_px.size :]]), np.pad(pulls, ((0, 0), (0, len(lens_sigmas)))).T
    )[0].T
    return Camera(size_wh, found.values, doubts_from(found.covariance + inherited.T @ inherited))


def _misses_cm(camera: Camera, points_cm: np.ndarray, points_px: np.ndarray) -> np.ndarray:
    return np.nan_to_num(np.linalg.norm(camera.table_cm_from_px(points_px) - points_cm, axis=1), nan=1e4)


def _misfit(true_cm: np.ndarray, seen_cm: np.ndarray) -> float:
    """One sigma of how the two pictures disagree about a span, as a share of it. Seams, hills and the lens all show here."""
    true, seen = (np.abs(np.subtract.outer(*[points[:: len(points) // 200 + 1] @ (1, 1j)] * 2)) for points in (true_cm, seen_cm))
    spans = (true > 8) & (true < 30)
    return float(np.quantile(np.abs(seen[spans] / true[spans] - 1), 0.8)) / 1.28 if spans.any() else 0.01


def _slipped(true_cm: np.ndarray, seen_cm: np.ndarray, camera: Camera, known: Camera) -> float:
    """The share of the matches that went the same way as their neighbours, other than as a hill would."""
    shifts = (seen_cm - true_cm) @ (1, 1j)
    parallax = (camera.viewpoint.lean(true_cm) - known.viewpoint.lean(true_cm)) @ (1, 1j)
    heights = np.clip((shifts / (parallax + 1e-9)).real, -3, 30)
    off = np.flatnonzero(np.abs(shifts - heights * parallax) > 2 * _AGREED_CM)
    near = np.abs(np.subtract.outer(*[true_cm[off] @ (1, 1j)] * 2)) < 12
    return float(((near & (np.abs(np.subtract.outer(shifts[off], shifts[off])) < 0.5)).sum(1) > 3).sum() / len(shifts))


def _settled(view: View, reference: Reference, pairs: Pairs | None = None) -> Placement | None:
    """Matches patches and fits the camera to them until it stops moving.

    With no `pairs` of features the view has the camera's last place, which is kept if it fits as it is.
    """
    for attempt in range(4):
        matches = reference.matches(view)
        if len(true_cm := matches.true_cm) < _LEAST_AGREED:
            return None
        pixels = view.camera.px_from_table_cm(matches.seen_cm)
        camera = _fitted(view.camera, reference.camera, true_cm, pixels, _FLAT_CM)
        misses = _misses_cm(camera, true_cm, pixels)
        if (agreed := int((misses < _AGREED_CM).sum())) < _LEAST_AGREED:
            return None
        drift = float(np.quantile(_misses_cm(camera, matches.seen_cm, pixels), 0.95))
        if still := pairs is None and attempt == 0 and drift < STILL_CM:
            break
        view = View(view.picture, camera, view.table)
        if drift < _AGREED_CM:
            break
    if agreed < _LEAST_SHARE * matches.tried:
        return None
    slipped = _slipped(true_cm, np.nan_to_num(camera.table_cm_from_px(pixels)), camera, reference.camera)
    if still:
        return Placement(view, reference, agreed, slipped)
    if (relief_cm := float(np.quantile(misses[misses < _RELIEF_CM], 0.75))) > _AGREED_CM:
        # On a moulded board the best plane runs through the relief. Patches fail on its slopes, and features do not.
        points_cm, points_px = pairs or paired(reference.features, Features.of_picture(view.picture, *_ATTEMPTS[0]))
        if (near := _misses_cm(camera, points_cm, points_px) < _RELIEF_CM).sum() > agreed:
            camera = _fitted(camera, reference.camera, points_cm[near], points_px[near], _RELIEF_CM / 3)
    ground = misses < min(max(_AGREED_CM, 2.5 * relief_cm), _RELIEF_CM)
    camera = camera.with_scale_doubt(_misfit(true_cm[ground], camera.table_cm_from_px(pixels[ground])))
    return Placement(View(view.picture, camera, view.table), reference, agreed, slipped)


def _recognised(picture: Picture, references: Sequence[Reference], table: Box | None) -> Iterator[list[Placement]]:
    """What each attempt finds against each reference."""
    for attempt in _ATTEMPTS:
        features = Features.of_picture(picture, *attempt)
        for reference in references:
            pairs = paired(reference.features, features)
            cameras = [_fitted(camera, reference.camera, *agreed, 0.25) for camera, agreed in rough_cameras(pairs, picture)]
            views = [View(picture, camera, table) for camera in cameras if camera.eye_cm[2] > 5]
            yield [found for view in views if (found := _settled(view, reference, pairs))]


def place(picture: Picture, references: Sequence[Reference], table: Box | None, last: Camera | None = None) -> Placement:
    """`last` is where the camera was most recently. Raises `UnknownBoardError` rather than guess.

    Every picture is matched to a reference and never to the picture before it, so that errors do not add up.
    """
    if last and last.size_wh == picture.size_wh:
        nearest = min(references, key=lambda reference: math.dist(reference.camera.eye_cm, last.eye_cm))
        if found := _settled(View(picture, last, table), nearest):
            return found
    for placements in _recognised(picture, references, table):
        if placements:
            return max(placements, key=lambda placement: placement.agreed)
    raise UnknownBoardError(
        "This picture does not show enough of the table that Tapeless knows: take it again from higher up, with more of the "
        "board in it, or lay the strips down."
    )
