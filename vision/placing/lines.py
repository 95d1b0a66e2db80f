"""The straight edges of a table that lie square to each other: its rim, its seams, a mat's grid, the corners of buildings."""

from __future__ import annotations

import itertools
import math
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.camera import Camera
from calibration.shapes import Lines, askew
from vision.capture.pictures import Picture

_SIDE_PX = 1600  # the lengths below are in a picture of this size
_PIECE_PX, _LEAST_PX, _GAP_PX, _OFF_PX, _BUNCH_PX = 14, 45, 120, 1.6, 110
_MOST_LINES, _LEADING = 90, 18
LEAST_EVIDENCE = 5.0  # in log odds, that the lines are square and not at random


def _joined(pieces: np.ndarray) -> np.ndarray:
    """Rows of two ends and the length that was really seen, with pieces of one interrupted line made one."""
    ends = pieces @ (1, 1j)
    lengths, free, lines = np.abs(ends[:, 1] - ends[:, 0]), np.ones(len(ends), bool), []
    for seed in np.argsort(-lengths)[: 4 * _MOST_LINES]:
        if not free[seed]:
            continue
        own = np.arange(len(ends)) == seed
        for _ in range(8):
            weights, points = np.repeat(lengths[own], 2), ends[own].ravel()
            middle = np.average(points, weights=weights)
            way = np.exp(0.5j * np.angle(weights @ (points - middle) ** 2))
            local = (ends - middle) / way
            low, high = local[own].real.min(), local[own].real.max()
            gaps = np.maximum(local.real.min(1) - high, low - local.real.max(1))
            joining = (
                free
                & ~own
                & (gaps < min(_GAP_PX, high - low))
                & (np.abs(local.imag).max(1) < _OFF_PX * (1 + np.maximum(gaps, 0) / (high - low)))
            )
            if not joining.any():
                break
            own |= joining
        free &= ~own
        lines.append((middle + low * way, middle + high * way, min(lengths[own].sum(), high - low)))
    return np.array(lines).reshape(-1, 3)


@dataclass(frozen=True)
class Edges:
    """The (N, 2, 2) ends of a picture's long straight edges, one sigma of their angles, and how likely each is to be square."""

    ends_px: np.ndarray
    sigmas: np.ndarray
    shares: np.ndarray
    weights: np.ndarray  # print and wood grain make many edges that say one thing

    @classmethod
    def of(cls, picture: Picture) -> Edges:
        zoom = _SIDE_PX / max(picture.size_wh)
        grey = cv2.resize(picture.grey, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
        found = cv2.createLineSegmentDetector(cv2.LSD_REFINE_STD, quant=1.2).detect(grey)[0]
        pieces = np.zeros((0, 2, 2)) if found is None else found.reshape(-1, 2, 2).astype(float)
        lines = _joined(pieces[np.linalg.norm(pieces[:, 0] - pieces[:, 1], axis=1) > _PIECE_PX])
        lines = lines[np.argsort(-lines[:, 2].real)[:_MOST_LINES]]
        lines = lines[lines[:, 2].real > _LEAST_PX]
        ends_px = (np.stack([lines[:, :2].real, lines[:, :2].imag], -1) + 0.5) / zoom - 0.5
        steps, middles, seen = lines[:, 1] - lines[:, 0], lines[:, :2].mean(1), lines[:, 2].real
        parallel = np.abs(np.angle((steps[:, None] / steps) ** 2)) < 0.25
        beside = np.abs(middles[:, None] - middles) < _BUNCH_PX + np.minimum(*np.meshgrid(seen, seen)) / 2
        weights = seen**2 / ((parallel & beside) @ seen**2)
        return cls(ends_px, 1.2 / np.abs(steps), np.interp(seen, (_LEAST_PX, 400), (0.15, 0.85)), weights)

    def evidence(self, misses: np.ndarray, slack: float) -> np.ndarray:
        """From (..., N, 3) angles off the three directions, each edge's odds of lying along each, against at random."""
        sigmas = np.hypot(self.sigmas[:, None], slack * np.array([1, 1, 1.5]))
        return (
            np.exp(-0.5 * (misses / sigmas) ** 2)
            / sigmas
            * (math.pi / 3 / math.sqrt(math.tau))
            * self.shares[:, None]
            / (1 - self.shares[:, None])
        )

    def _log_odds(self, misses: np.ndarray, slack: float) -> np.ndarray:
        return np.log((1 - self.shares) * (1 + self.evidence(misses, slack).sum(2))) @ self.weights

    def _rays(self, camera: Camera) -> np.ndarray:
        rays = camera.rays_from_px(self.ends_px) @ camera.axes.T
        return rays / np.linalg.norm(rays, axis=-1, keepdims=True)

    def frames(self, lens: Camera) -> tuple[np.ndarray, np.ndarray]:
        """(K, 3, 3) sets of square directions in the camera's frame that the longest edges suggest, and their log odds."""
        rays = self._rays(lens)
        normals = np.cross(rays[:, 0], rays[:, 1])
        triples = np.array(
            [
                (a, b, c)
                for a, b in itertools.combinations(range(min(len(rays), _LEADING)), 2)
                for c in range(min(len(rays), _LEADING))
                if c not in (a, b)
            ],
            int,
        ).reshape(-1, 3)
        first = np.cross(normals[triples[:, 0]], normals[triples[:, 1]])
        second = np.cross(first, normals[triples[:, 2]])
        frames = np.stack([first, second, np.cross(first, second)], 1)
        frames /= np.linalg.norm(frames, axis=2, keepdims=True) + 1e-300
        return frames, self._log_odds(askew(rays, frames), 0.012)

    def square(self, camera: Camera, slack: float) -> Lines:
        """Those that run along the table's likeliest direction, across it, or upright. None, if too few agree on one."""
        turns = np.arange(0, math.pi / 2, slack / 2)
        cos, sin, zero = np.cos(turns), np.sin(turns), np.zeros(len(turns))
        frames = np.array([(cos, sin, zero), (-sin, cos, zero), (zero, zero, zero + 1)]).transpose(2, 0, 1) @ camera.axes.T
        misses = askew(self._rays(camera), frames)
        if (log_odds := self._log_odds(misses, slack))[best := int(log_odds.argmax())] < LEAST_EVIDENCE / 2:
            return Lines()
        odds = self.evidence(misses[best], slack)
        kept = odds.max(1) > 1
        return Lines(self.ends_px[kept], self.sigmas[kept], odds.argmax(1)[kept], self.weights[kept], float(turns[best]))
