"""Sculpted figures, vehicles and scenery from a folder of PLY meshes, cut into parts that take different paints."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from training.solids import Mesh

_PARTS = 12


@dataclass(frozen=True, eq=False)
class Sculpt:
    """One unit tall, centred on the origin, with its longer side along x. `parts` run from the bottom up."""

    parts: list[Mesh]
    points: np.ndarray
    extent: np.ndarray

    @classmethod
    def read(cls, path: Path) -> Sculpt:
        """Reads binary PLY triangles with bare x, y, z vertices. Both sides of each face are kept."""
        head, _, body = path.read_bytes().partition(b"end_header\n")
        count = int(head.split(b"element vertex")[1].split()[0])
        points = np.frombuffer(body, "<f4", 3 * count).reshape(-1, 3).astype(float)
        triangles = np.frombuffer(body, "u1, 3<i4", offset=12 * count)["f1"].astype(np.int64)
        points -= (*(points[:, :2].min(0) + points[:, :2].max(0)) / 2, points[:, 2].min())
        if np.ptp(points[:, 1]) > np.ptp(points[:, 0]):
            points = points[:, [1, 0, 2]] * (1, -1, 1)
        middles = points[triangles].mean(1)
        mirrored = np.abs(middles * (0.7, 0.7, 1)).astype(np.float32)  # left and right are painted alike
        cv2.setRNGSeed(0)
        criteria = (cv2.TERM_CRITERIA_MAX_ITER, 10, 0)
        labels = cv2.kmeans(mirrored, min(_PARTS, len(middles)), np.zeros(0), criteria, 1, cv2.KMEANS_PP_CENTERS)[1].ravel()
        parts = []
        for label in sorted(set(labels), key=lambda label: middles[labels == label, 2].mean()):
            used, faces = np.unique(triangles[labels == label], return_inverse=True)
            faces = faces.reshape(-1, 3)
            parts.append(Mesh(points[used], np.vstack([faces, faces[:, ::-1]])))
        return cls(parts, points, np.ptp(points, axis=0))


class Sculpts:
    """The meshes of a folder's `figures`, `vehicles` and `scenery`. With no folder, every list is empty."""

    def __init__(self, folder: Path | None = None) -> None:
        figures, self.vehicles, self.scenery = (
            [Sculpt.read(path) for path in sorted(folder.glob(f"{name}/*.ply"))] if folder else []
            for name in ("figures", "vehicles", "scenery")
        )
        self.people = [sculpt for sculpt in figures if sculpt.extent[0] < 1.15]
        self.beasts = [sculpt for sculpt in figures if sculpt.extent[0] >= 1.15]
