"""Finds bases in a picture that has no calibration, only a rough scale."""

from __future__ import annotations

from dataclasses import replace

import cv2

from rules.errors import InputError
from vision.network import Maps, Proposal
from vision.pictures import Picture

PX_PER_CM = 14.5
LEAST_SCORE = 0.4
MAX_SPAN_CM = 500


def detect_bases(picture: Picture, px_per_cm: float) -> list[Proposal]:
    """Proposals in the picture's own pixels."""
    longer_px = max(picture.size_wh)
    if not longer_px / MAX_SPAN_CM <= px_per_cm <= min(picture.size_wh):
        raise InputError(
            f"At {px_per_cm:g} pixels per centimetre this picture is not a table; count the pixels across a base "
            "and divide by its size in centimetres."
        )
    zoom = PX_PER_CM / px_per_cm
    rgb = cv2.resize(picture.rgb, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_LINEAR)
    return [
        replace(
            found,
            centre=(found.centre + 0.5) / zoom - 0.5,
            length=found.length / zoom,
            width=found.width / zoom,
            doubt=found.doubt / zoom,
        )
        for found in Maps(rgb).proposals(LEAST_SCORE)
    ]
