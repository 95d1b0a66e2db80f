"""Colours, texture tiles and the paints mixed from them."""

from __future__ import annotations

import colorsys
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np
import skimage

from training.sculpts import Sculpts
from training.solids import Random, Vector, pick

TILE = 256
GROUND_SAMPLES = ("grass.png", "gravel.png", "brick.png", "moon.png", "ihc.png")
OTHER_SAMPLES = (
    "astronaut.png",
    "coffee.png",
    "chelsea.png",
    "motorcycle_left.png",
    "rocket.jpg",
    "page.png",
    "text.png",
    "coins.png",
    "hubble_deep_field.jpg",
    "camera.png",
)


def noise(rng: Random, side: int, finest: int = 1, coarsest: int = 64, roughness: float = 1.0) -> np.ndarray:
    """Fractal noise with unit spread. `roughness` above 1 favours fine detail."""
    total, cell, weight = np.zeros((2, 2), np.float32), coarsest, 1.0
    while cell >= finest:
        size = max(side // cell, 2)
        total = np.asarray(cv2.resize(total, (size, size), interpolation=cv2.INTER_CUBIC), np.float32)
        total += rng.standard_normal((size, size), np.float32) * weight
        cell, weight = cell // 2, weight * roughness
    return cv2.resize(total / total.std(), (side, side), interpolation=cv2.INTER_CUBIC)


def colour(rng: Random) -> np.ndarray:
    """Any paint from the pot."""
    saturation = pick(rng, [rng.uniform(0, 0.25), rng.uniform(0.3, 1), rng.uniform(0.6, 1)])
    return np.array(colorsys.hsv_to_rgb(rng.random(), saturation, rng.uniform(0.12, 0.95)))


def earth(rng: Random) -> np.ndarray:
    """Grass, soil, sand, stone or snow, and now and then anything."""
    hue, saturation, value = pick(
        rng,
        [
            ((0.15, 0.33), (0.35, 0.85), (0.25, 0.75)),
            ((0.04, 0.11), (0.3, 0.7), (0.2, 0.7)),
            ((0.07, 0.14), (0.2, 0.6), (0.6, 0.92)),
            ((0, 1), (0, 0.15), (0.15, 0.7)),
            ((0.04, 0.25), (0.15, 0.6), (0.35, 0.8)),
            ((0, 1), (0, 0.15), (0.6, 0.95)),
            ((0, 1), (0.1, 0.7), (0.15, 0.8)),
        ],
    )
    return np.array(colorsys.hsv_to_rgb(rng.uniform(*hue), rng.uniform(*saturation), rng.uniform(*value)))


class Textures:
    """Photographs to print on mats, a column of square tiles for paints, and the sculpts to paint."""

    def __init__(self, folder: Path | None, meshes: Path | None = None) -> None:
        def read(path: Path) -> np.ndarray:
            return np.asarray(cv2.imread(str(path), cv2.IMREAD_COLOR_RGB))

        samples = Path(skimage.__file__).parent / "data"
        extra = sorted(folder.glob("*.jpg")) if folder else []
        self.grounds = [read(path) for path in [*(samples / name for name in GROUND_SAMPLES), *extra]]
        self.photos = [read(samples / name) for name in OTHER_SAMPLES]
        self.sculpts = Sculpts(meshes)
        rng = np.random.default_rng(0)
        self.tiles = np.vstack([self._tile(rng, number % 6) for number in range(120)])

    def _tile(self, rng: Random, kind: int) -> np.ndarray:
        if kind < 3:
            source = pick(rng, self.photos if kind == 0 else self.grounds)
            side = rng.integers(min(source.shape[:2]) // 3, min(source.shape[:2]))
            top, left = (rng.integers(extent - side) for extent in source.shape[:2])
            crop = source[top : top + side, left : left + side]
            tile = cv2.resize(crop, (TILE, TILE), interpolation=cv2.INTER_AREA).astype(np.float32)
            tile -= cv2.blur(tile, (41, 41)) * 0.85
        else:
            grey = noise(rng, TILE, 2, pick(rng, [4, 8, 32]), rng.uniform(0.6, 1.2))
            if kind == 5:  # masonry, planks and panels
                course, length = rng.integers(6, 24), rng.integers(10, 50)
                v, u = np.mgrid[:TILE, :TILE]
                grey = grey * 0.5 - 3 * ((v % course < 2) | ((u + v // course * length // 2) % length < 2))
            tile = np.dstack([grey + 0.3 * noise(rng, TILE, 2, 8) for _ in range(3)])
        return np.clip((tile - tile.mean((0, 1))) / tile.std() * 55 + 128, 0, 255).astype(np.uint8)


@dataclass
class Palette:
    """The paints of one scene. A paint is an index into `rows`."""

    rng: Random
    textures: Textures
    rows: list[list[float]] = field(default_factory=list)
    basing: set[int] = field(default_factory=set)

    def mix(
        self, first: Vector, second: Vector | None = None, *, grain: float = 0.0, gloss: float = 0.0, px_per_mm: float = 2.0
    ) -> int:
        """`second` shows through in patches; `grain` is how strongly the tile's own light and dark show."""
        rng = self.rng
        tile = rng.integers(len(self.textures.tiles) // TILE)
        patches = [rng.uniform(0.45, 0.75), rng.uniform(2, 12)]
        self.rows.append([*first, *(first if second is None else second), int(tile), px_per_mm, *patches, grain, gloss])
        return len(self.rows) - 1

    def plain(self, rgb: Vector) -> int:
        return self.mix(rgb, gloss=self.rng.random() ** 2 * 0.5)

    def detailed(self, rgb: np.ndarray, detail: float) -> int:
        """Flat at `detail` 0; shaded, highlighted and picked out in other colours at 1."""
        rng = self.rng
        second = pick(rng, [rgb * 0.3, rgb * 0.5 + 0.4, np.minimum(rgb * 1.6, 1), colour(rng)])
        return self.mix(
            rgb,
            rgb + (second - rgb) * detail,
            grain=detail * rng.uniform(0.1, 0.7),
            gloss=rng.random() ** 3 * 1.2 * detail,
            px_per_mm=rng.uniform(0.8, 3),
        )

    def coursed(self, rgb: np.ndarray) -> int:
        """Masonry, planks or roof tiles, with pale or dark joints."""
        paint = self.mix(
            rgb, rgb * self.rng.uniform(0.7, 1.3), grain=self.rng.uniform(0.2, 0.8), px_per_mm=self.rng.uniform(1.2, 4)
        )
        self.rows[paint][6] = self.rows[paint][6] // 6 * 6 + 5
        return paint

    def ground(self, rgb: np.ndarray) -> int:
        rng = self.rng
        second = pick(rng, [rgb * 0.6, rgb * 0.8 + 0.15, rgb, earth(rng)])
        return self.mix(rgb, second, grain=rng.uniform(0.08, 0.55), px_per_mm=rng.uniform(0.5, 3))
