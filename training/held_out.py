"""Patches that the network was not trained on, as views with their truth."""

from __future__ import annotations

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from calibration.camera import Camera
from vision.capture.pictures import read_picture
from vision.observation import Sighting
from vision.view import View

VISIBLE = 0.35  # the share of a base that must show for it to be wanted
_MATCH, _SIZE = 0.35, 0.3  # how far off a sighting may be, as a share of the base's width and in log size


@dataclass(frozen=True)
class TrueBases:
    """Each base as it would seem on the table's surface, since a patch's terrain is not traced."""

    view: View
    centres_cm: np.ndarray
    sides_cm: np.ndarray
    levels_cm: np.ndarray
    wanted: np.ndarray

    def near(self, sightings: Sequence[Sighting]) -> np.ndarray:
        """For each sighting and base, their distance in cm; infinite unless it is a sighting of that base."""
        outlines = np.array([sighting.outline for sighting in sightings]).reshape(-1, 5)
        apart = cdist(outlines[:, :2], self.centres_cm)
        sized = np.abs(np.log(outlines[:, 3:].prod(1)[:, None] / self.sides_cm.prod(1))) / 2 < _SIZE
        return np.where(sized & (apart < np.maximum(_MATCH * self.sides_cm[:, 1], 0.5)), apart, np.inf)

    def pairs(self, sightings: Sequence[Sighting]) -> dict[int, int]:
        """The base that each sighting is of, with no base taken twice."""
        near = self.near(sightings)
        rows, columns = linear_sum_assignment(np.minimum(near, 1e3))
        return {int(row): int(column) for row, column in zip(rows, columns, strict=True) if np.isfinite(near[row, column])}

    def is_inside(self, points_cm: np.ndarray) -> np.ndarray:
        """Clear of the patch's own edge, where models are cut off."""
        pixels = self.view.camera.px_from_table_cm(points_cm.reshape(-1, 2)) / self.view.picture.size_wh
        return np.asarray((np.abs(pixels - 0.5) < 0.44).all(1))


def truths(folder: Path) -> Iterator[TrueBases]:
    for path in sorted(folder.glob("*.npz")):
        with np.load(path) as patch:
            picture, bases = read_picture(io.BytesIO(patch["jpeg"].tobytes()), path.name), patch["bases"].astype(float)
            lens, axes = cv2.decomposeProjectionMatrix(patch["matrix"])[:2]
            camera = Camera.posed(picture.size_wh, axes, patch["eye"] / 10, lens[0, 0] / lens[2, 2])
        levels = bases[:, 2:3] / 10
        swelling = 1 / (1 - levels / camera.eye_cm[2])
        centres = camera.eye_cm[:2] + (bases[:, :2] / 10 - camera.eye_cm[:2]) * swelling
        yield TrueBases(View(picture, camera), centres, bases[:, 4:6] / 10 * swelling, levels[:, 0], bases[:, 8] > VISIBLE)
