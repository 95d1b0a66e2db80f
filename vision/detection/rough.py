"""Finds bases in a picture that has no calibration, only a rough scale."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import cv2
import numpy as np

from rules.errors import InputError
from vision.capture.pictures import Picture
from vision.detection.network import Maps, Proposal

# Scales in pixels per centimetre, and whether the picture is mirrored. What is not a base seldom passes for one in all three.
_LOOKS = ((14.5, False), (11.5, True), (18.0, True))
LEAST_ODDS = 0.5
MAX_SPAN_CM = 500
_AVERAGED = ("centre", "length", "width", "figure", "footprint")


def _look(picture: Picture, zoom: float, mirrored: bool) -> list[Proposal]:
    rgb = cv2.resize(picture.rgb, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_LINEAR)
    way, start = ((-1, 1), (rgb.shape[1], 0)) if mirrored else ((1, 1), (0, 0))
    return [
        replace(
            found, centre=(start + (found.centre + 0.5) * way) / zoom - 0.5, length=found.length / zoom, width=found.width / zoom
        )
        for found in Maps(cv2.flip(rgb, 1) if mirrored else rgb).proposals(0.1)
    ]


def _agreed(looks: list[list[Proposal]]) -> Iterator[Proposal]:
    """One proposal for each that some look made. A look that missed it lowers its score."""
    for best in sorted((found for look in looks for found in look), key=lambda found: -found.score):
        if not any(best is found for look in looks for found in look):
            continue
        near = [[found for found in look if math.dist(found.centre, best.centre) < 0.35 * best.width] for look in looks]
        looks = [[found for found in look if found not in taken] for look, taken in zip(looks, near, strict=True)]
        same = [taken[0] for taken in near if taken]
        weights = [found.score**2 for found in same]
        means: dict[str, Any] = {key: np.average([getattr(found, key) for found in same], 0, weights) for key in _AVERAGED}
        yield replace(best, score=sum(found.score for found in same) / len(looks), **means)


def detect_bases(picture: Picture, px_per_cm: float) -> list[Proposal]:
    """Proposals with their centres and sizes in the picture's own pixels, the likeliest first."""
    longer_px = max(picture.size_wh)
    if not longer_px / MAX_SPAN_CM <= px_per_cm <= min(picture.size_wh):
        raise InputError(
            f"At {px_per_cm:g} pixels per centimetre this picture is not a table; count the pixels across a base "
            "and divide by its size in centimetres."
        )
    agreed = _agreed([_look(picture, scale / px_per_cm, mirrored) for scale, mirrored in _LOOKS])
    kept: list[Proposal] = []
    for found in sorted((found for found in agreed if found.odds(px_per_cm) >= LEAST_ODDS), key=lambda found: -found.score):
        if all(math.dist(found.centre, other.centre) > 0.55 * max(found.width, other.width) for other in kept):
            kept.append(found)
    return kept
