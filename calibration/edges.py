"""Finds how the table's straight edges bow in a picture, which is all that a picture without tags says of its lens."""

from __future__ import annotations

import itertools

import cv2
import numpy as np

_STATIONS = np.linspace(0.06, 0.94, 24)
_POWERS = np.vander(_STATIONS, 3)
_TRIPLES = np.array(list(itertools.combinations(range(0, len(_STATIONS), 2), 3)))


def bowed_edge(grey: np.ndarray, start_px: np.ndarray, end_px: np.ndarray) -> np.ndarray | None:
    """Three pixels on the edge between two corners: near each end, and in the middle. None if no one curve stands out."""
    step_px, chord = max(grey.shape) / 2000, end_px - start_px
    along = chord / np.linalg.norm(chord)
    across, offsets = np.array([-along[1], along[0]]) * step_px, np.arange(-60, 61)
    lines = start_px + _STATIONS[:, None, None] * chord + offsets[:, None] * across
    profiles = np.mean(
        [
            cv2.remap(
                grey, (lines + along * step_px * shift).astype(np.float32), None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE
            )
            for shift in range(-6, 7, 2)
        ],
        axis=0,
    )
    contrast = np.abs(profiles[:, 4:] + profiles[:, 3:-1] - profiles[:, 1:-3] - profiles[:, :-4])
    found = offsets[2:-2][contrast.argmax(1)]
    curves = np.linalg.solve(_POWERS[_TRIPLES], found[_TRIPLES, None])[..., 0]
    meets_corners = np.maximum(np.abs(curves[:, 2]), np.abs(curves.sum(1))) < 12
    agreeing = (np.abs(curves @ _POWERS.T - found) < 2) & (contrast.max(1) > 12) & meets_corners[:, None]
    if (best := agreeing[agreeing.sum(1).argmax()]).mean() < 0.55 or np.ptp(_STATIONS[best]) < 0.6:
        return None
    shares = np.array([0.1, 0.5, 0.9])
    return start_px + shares[:, None] * chord + np.polyval(np.polyfit(_STATIONS[best], found[best], 2), shares)[:, None] * across
