"""Turns rendered patches into training crops with their targets.

A crop is either straightened, as `measure` sees a calibrated table, or left in perspective at a rough scale, as `detect` does.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from training import network as net
from training.scene import project
from training.solids import Random, pick

STRAIGHT_PX_PER_MM = 1.2
HIDDEN = 0.22  # a base with less than this showing is neither a target nor background


@dataclass(frozen=True)
class Patch:
    picture: np.ndarray  # RGB and the figure mask
    bases: np.ndarray  # rows of x, y, z, turn, length, width, square, hull, visible share
    matrix: np.ndarray
    eye: np.ndarray

    @classmethod
    def load(cls, path: Path) -> Patch:
        with np.load(path) as file:
            layers = [cv2.imdecode(file["jpeg"], cv2.IMREAD_COLOR_RGB), cv2.imdecode(file["figure"], cv2.IMREAD_GRAYSCALE)]
            return cls(np.dstack(layers), file["bases"], file["matrix"], file["eye"])  # type: ignore[arg-type]


def _view(rng: Random, patch: Patch, side: int) -> tuple[np.ndarray, np.ndarray]:
    """A homography from the patch to a crop, and the crop's lean."""
    height, width = patch.picture.shape[:2]
    ground = np.linalg.inv(patch.matrix[:, [0, 1, 3]])
    px_per_mm = 1 / np.ptp(project(ground, np.array([(width / 2, height / 2), (width / 2 + 1, height / 2)]))[:, 0])
    straight = rng.random() < (0.55 if px_per_mm > 1.05 else 0.95)
    scale = STRAIGHT_PX_PER_MM * rng.uniform(0.97, 1.05) if straight else 1.45 * math.exp(rng.uniform(-0.33, 0.33))
    reach = side / scale * px_per_mm
    centre = rng.uniform(0, (width, height))
    if len(patch.bases) and rng.random() < 0.55:
        odds = patch.bases[:, 4].astype(float) ** 1.5
        chosen = patch.bases[rng.choice(len(odds), p=odds / odds.sum())]
        centre = project(patch.matrix, chosen[:3]) + rng.uniform(-0.3, 0.3, 2) * reach
    margin = np.minimum(0.4 * reach * np.array([1, height / width if straight else 1]), (width / 2, height / 2))
    centre = np.clip(centre, margin, (width, height) - margin)
    turn = rng.uniform(0, math.tau) if straight or rng.random() < 0.12 else rng.normal(0, 0.2)
    axes = np.array([[math.cos(turn), -math.sin(turn)], [math.sin(turn), math.cos(turn)]]) @ np.diag([pick(rng, [-1, 1]), 1])
    first, lean = np.eye(3), np.zeros(3)
    if straight:
        first, centre = ground, project(ground, centre)
        lean = np.append(axes @ (centre - patch.eye[:2]) / patch.eye[2] + rng.normal(0, 0.02, 2), 1)
    linear = axes * (scale if straight else scale / px_per_mm)
    return np.vstack([np.c_[linear, side / 2 - linear @ centre], (0, 0, 1)]) @ first, lean


def _recolour(rng: Random, rgb: np.ndarray) -> np.ndarray:
    mixing = np.eye(3)[rng.permutation(3)] if rng.random() < 0.15 else np.eye(3)
    saturation = 0.0 if rng.random() < 0.04 else rng.uniform(0.6, 1.25)
    mixing = (mixing * saturation + (1 - saturation) / 3) * np.exp(rng.normal(0, 0.05, (3, 1)) + rng.normal(0, 0.15))
    curve = (np.linspace(0, 1, 256) ** math.exp(rng.normal(0, 0.2)) * 255).astype(np.uint8)
    return cv2.LUT(cv2.transform(rgb, np.c_[mixing, np.full(3, rng.normal(0, 9))]), curve)


def _mottled(rng: Random, rgb: np.ndarray, on_models: np.ndarray) -> np.ndarray:
    """Blotches of any size over the ground, such as sponged paint, which the eye too can take for bases."""
    cells = np.maximum(len(rgb) / np.exp(rng.uniform(1.2, 2.9) + rng.normal(0, 0.15, 2)), 2).astype(int)
    blots = cv2.resize(rng.uniform(-1, 1, cells).astype(np.float32), rgb.shape[:2], interpolation=cv2.INTER_CUBIC)
    blots = np.tanh(blots * pick(rng, [1, 1, 4])) * (1 - on_models)
    return np.clip(rgb * (1 + blots[..., None] * rng.uniform(0.1, 0.4) * rng.normal(1, 0.15, 3)), 0, 255).astype(np.uint8)


def _depth_px(offsets: np.ndarray, sides: np.ndarray, square: bool) -> np.ndarray:
    """How far inside a footprint points lie. The columns of `sides` are its full length and width, as vectors."""
    inverse = np.linalg.inv(sides)
    local = offsets @ inverse.T
    if square:
        beyond = (np.abs(local) - 0.5) / np.linalg.norm(inverse, axis=1)
        return -np.linalg.norm(np.maximum(beyond, 0), axis=2) - np.minimum(beyond.max(2), 0)
    radius = np.linalg.norm(local, axis=2) + 1e-9
    return (0.5 - radius) * radius / (np.linalg.norm(local @ inverse, axis=2) + 1e-9)


def _targets(patch: Patch, to_crop: np.ndarray, side: int, straight: bool) -> tuple[np.ndarray, np.ndarray]:
    """The wanted output, and weights for the heat map, the regressions, the corner angle and the depth."""
    cells = side // net.STRIDE
    target, weights = np.zeros((net.CHANNELS, cells, cells), np.float32), np.zeros((4, cells, cells), np.float32)
    weights[0], target[net.DEPTH] = 1, -2
    grid = np.dstack(np.meshgrid(*[np.arange(cells, dtype=np.float32) * net.STRIDE] * 2))
    matrix, bases = to_crop @ patch.matrix, patch.bases
    centres = project(matrix, bases[:, :3])
    for index in np.flatnonzero((np.abs(centres - side / 2) < side / 2 + bases[:, 4:5] * 0.7).all(1)):
        centre, (_, _, _, turn, length, width, square, hull, visible) = centres[index], bases[index]
        steps = np.array([(math.cos(turn), math.sin(turn), 0), (-math.sin(turn), math.cos(turn), 0)])
        sides = (project(matrix, bases[index, :3] + steps) - centre).T * (length, width)
        directions, extents, _ = np.linalg.svd(sides)
        low = np.clip((centre - extents[0] * 0.75 - 6) // net.STRIDE, 0, cells).astype(int)
        high = np.clip((centre + extents[0] * 0.75 + 6) // net.STRIDE + 2, 0, cells).astype(int)
        window = np.s_[..., low[1] : high[1], low[0] : high[0]]
        wanted, weight, offsets = target[window], weights[window], centre - grid[low[1] : high[1], low[0] : high[0]]
        if not offsets.size:
            continue
        depth = _depth_px(offsets, sides, bool(square))
        wanted[net.FOOTPRINT] = np.maximum(wanted[net.FOOTPRINT], np.clip(depth / 4 + 0.2, 0, 1))
        nearest = depth / net.DEPTH_PX > wanted[net.DEPTH]
        wanted[net.DEPTH, nearest] = depth[nearest] / net.DEPTH_PX
        weight[3][nearest] = (
            (np.abs(depth[nearest] - 1) < 6) * (visible >= HIDDEN) * (1 if straight else 0.3) * 30 / extents.sum()
        )
        heat = np.exp(-0.5 * ((offsets @ directions / np.clip(extents * 0.15, 2.8, 11)) ** 2).sum(2))
        if visible < HIDDEN or np.abs(centre - side / 2).max() > side / 2 - 3:
            weight[0][heat > 0.05] = 0
            continue
        heat /= heat.max()
        own = (heat > 0.3) & (heat > wanted[net.HEAT])
        wanted[net.HEAT] = np.maximum(wanted[net.HEAT], heat)
        angle, corner = math.atan2(directions[1, 0], directions[0, 0]), math.atan2(sides[1, 0], sides[0, 0])
        stretch = math.log(extents[0] / extents[1])
        wanted[net.OFFSET, own] = offsets[own].T / net.OFFSET_PX
        wanted[net.SIZE : net.DOUBT, own] = np.array(
            [
                math.log(math.sqrt(extents.prod()) / net.TYPICAL_PX),
                stretch * math.cos(2 * angle),
                stretch * math.sin(2 * angle),
                math.cos(4 * corner),
                math.sin(4 * corner),
                square,
                hull,
            ]
        )[:, None]
        weight[1][own] = heat[own] / heat[own].sum() * (1 if straight else 0.4)
        weight[2][own] = weight[1][own] * (square and straight)
    return target, weights


def batch(rng: Random, patches: list[Patch], count: int, side: int) -> list[np.ndarray]:
    """Pictures (channels last), leans, targets and weights."""
    rows = []
    for _ in range(count):
        patch = pick(rng, patches)
        to_crop, lean = _view(rng, patch, side)
        crop = cv2.warpPerspective(patch.picture, to_crop, (side, side), borderValue=(*rng.uniform(0, 200, 3), 0))
        target, weights = _targets(patch, to_crop, side, bool(lean[2]))
        target[net.FIGURE] = cv2.blur(crop[..., 3], (3, 3))[:: net.STRIDE, :: net.STRIDE] / 255
        rgb = crop[..., :3].copy()
        if rng.random() < 0.15:
            bases = cv2.warpAffine(target[net.FOOTPRINT], np.eye(2, 3) * net.STRIDE, (side, side))
            rgb = _mottled(rng, rgb, np.maximum(bases, crop[..., 3] / 255) * rng.random())
        rows.append((_recolour(rng, rgb), lean.astype(np.float32), target, weights))
    return [np.stack(column) for column in zip(*rows, strict=True)]
