"""A first guess at a camera from the bases and straight edges in a picture that has not been straightened."""

from __future__ import annotations

import math
from dataclasses import replace

import cv2
import numpy as np

from calibration.camera import Camera, unproject
from calibration.lens import Hints
from calibration.solve import as_complex
from vision.capture.pictures import Picture
from vision.detection.network import Maps, Proposal
from vision.placing.lines import LEAST_EVIDENCE, Edges

_PX_PER_CM = 13.5  # the scale at which the network reads a picture in perspective best
_CROP_PX, _MOST_PX = 224, 1_500_000
_USUAL_TILT, _TILT_SIGMA, _ROLL_SIGMA = 0.6, 0.4, 0.25  # radians, from straight down
_TILTS = np.mgrid[-1.2:0.3:0.03, -0.3:0.31:0.06].reshape(2, -1).T
_FOCAL_FACTORS = (0.65, 0.8, 1, 1.25, 1.6, 2.2)  # of the usual lens, for a picture that does not say
_SQUASH_SIGMA, _INDEPENDENT = 0.08, 12  # the bases share their errors, so all of them weigh as much as this many


def _proposals(rgb: np.ndarray, zoom: float, corner_px: np.ndarray, least_score: float) -> list[Proposal]:
    """In the picture's own pixels, for a part of it whose top left is at `corner_px`."""
    small = cv2.resize(rgb, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_LINEAR)
    return [
        replace(found, centre=(found.centre + 0.5) / zoom - 0.5 + corner_px, length=found.length / zoom, width=found.width / zoom)
        for found in Maps(small).proposals(least_score)
    ]


def base_at(picture: Picture, pixel: np.ndarray, length_cm: float) -> Proposal | None:
    """The base of the model at a pixel, whose scale is unknown. A look counts for more if it assumed the right size."""
    best, most, across_px = None, 0.08, min(max(length_cm * _PX_PER_CM, 30), 90)
    for seen_px in max(picture.size_wh) * length_cm / np.geomspace(20, 400, 10):
        reach = _CROP_PX / 2 * seen_px / across_px
        low, high = np.maximum(pixel - reach, 0).astype(int), (pixel + reach).astype(int)
        for found in _proposals(picture.rgb[low[1] : high[1], low[0] : high[0]], across_px / seen_px, low, 0.1):
            # A finger lands on the figure, which stands up from its base, as often as on the base.
            across, down = (pixel - found.centre) / found.length
            off = math.hypot(across, down if down > 0 else down / 2)
            worth = found.score * math.exp(-((off / 0.5) ** 2) - (math.log(found.length / seen_px) / 0.6) ** 2)
            if worth > most:
                best, most = found, worth
    return best


def _turned(lens: Camera, ups: np.ndarray) -> np.ndarray:
    """The values of cameras with this lens, in whose own frames the table's (K, 3) upward directions are these."""
    values = np.tile(lens.values, (len(ups), 1))
    values[:, :2] = ups[:, 1::-1] * (1, -1) / np.sinc(np.arccos(np.clip(-ups[:, 2:], -1, 1)) / np.pi)
    return values


def _pixel_steps(values: np.ndarray, size_wh: tuple[int, int], pixels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How far one pixel right and one down go on the table, as complex numbers."""
    spots = as_complex(unproject(values, size_wh, (pixels[:, None] + [(0, 0), (1, 0), (0, 1)]).reshape(-1, 2)))
    return spots[:, 1::3] - spots[:, ::3], spots[:, 2::3] - spots[:, ::3]


def _squash(found: Proposal) -> complex:
    return complex(np.log(found.length / found.width) * np.exp(2j * found.angle)) if found.ovalness < 0 else found.tilt


def _tilt_costs(values: np.ndarray, size_wh: tuple[int, int], found: list[Proposal]) -> np.ndarray:
    """How badly each camera explains the foreshortening of the bases, and how unusual it is."""
    right, down = _pixel_steps(values, size_wh, np.array([proposal.centre for proposal in found]).reshape(-1, 2))
    # The picture's unshortened direction is that in which a pixel covers least ground.
    stretch = (abs(down) ** 2 - abs(right) ** 2 - 2j * (right * down.conj()).real) / (abs(right) ** 2 + abs(down) ** 2)
    misses = np.abs(stretch / (abs(stretch) + 1e-9) * np.arctanh(np.minimum(abs(stretch), 0.999)) - [_squash(p) for p in found])
    of_bases = 2 * np.log1p((misses / _SQUASH_SIGMA) ** 2 / 4).sum(1) * min(_INDEPENDENT / max(len(found), 1), 1)
    return of_bases + (((values[:, :2] - (-_USUAL_TILT, 0)) / (_TILT_SIGMA, _ROLL_SIGMA)) ** 2).sum(1) / 2


def rough_camera(picture: Picture, edges: Edges, pixel: np.ndarray, px_per_cm: float) -> tuple[Camera, float | None]:
    """A camera whose scale at `pixel` is `px_per_cm`, and the direction of the table's edges if enough of them lie square."""
    size_wh = picture.size_wh
    zoom = min(_PX_PER_CM / px_per_cm, math.sqrt(_MOST_PX / math.prod(size_wh)))
    found = [proposal for proposal in _proposals(picture.rgb, zoom, np.zeros(2), 0.4) if proposal.hull < 0.5][:40]
    tries: list[tuple[float, np.ndarray, np.ndarray | None]] = []
    for factor in [1] if picture.focal_px else _FOCAL_FACTORS:
        focal_px, odd = Hints(picture.focal_px).focal_for(size_wh) * factor, (math.log(factor) / 0.25) ** 2 / 2
        lens = Camera.posed(size_wh, np.diag([1.0, -1, -1]), np.array([0, 0, 100.0]), focal_px)
        plain = np.tile(lens.values, (len(_TILTS), 1))
        plain[:, :2] = _TILTS
        costs = _tilt_costs(plain, size_wh, found) + odd
        tries.append((costs.min(), plain[costs.argmin()], None))
        frames, odds = edges.frames(lens)
        best = np.argsort(-odds)[:60]
        for up in range(3) if len(best) else ():
            ups = frames[best, up] * -np.sign(frames[best, up, 2:])
            costs = _tilt_costs(values := _turned(lens, ups), size_wh, found) + odd - odds[best] + LEAST_EVIDENCE
            tries.append((costs.min(), values[costs.argmin()], frames[best[costs.argmin()], up - 1]))
    _, values, along = min(tries, key=lambda row: row[0])
    right, down = (step[0, 0] for step in _pixel_steps(values[None], size_wh, pixel[None]))
    values[5] /= px_per_cm * np.linalg.svd([[right.real, down.real], [right.imag, down.imag]], compute_uv=False)[1]
    camera = Camera(size_wh, values)
    return camera, None if along is None else math.atan2(*(along @ camera.axes)[1::-1])
