"""Unit meshes, and pieces assembled from stretched copies of them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import TypeVar

import numpy as np

Vector = Sequence[float] | np.ndarray
Random = np.random.Generator
T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Mesh:
    vertices: np.ndarray
    triangles: np.ndarray


def loft(rings: Sequence[np.ndarray]) -> Mesh:
    """A closed solid through (N, 3) rings, each star-shaped about its mean."""
    count, last = len(rings[0]), len(rings) - 1
    here = np.arange(count)
    after = (here + 1) % count
    faces = []
    for low in range(0, last * count, count):
        high = low + count
        faces += [np.c_[low + here, low + after, high + after], np.c_[low + here, high + after, high + here]]
    cap = np.full(count, len(rings) * count)
    faces += [np.c_[cap, after, here], np.c_[cap + 1, last * count + here, last * count + after]]
    return Mesh(np.vstack([*rings, rings[0].mean(0), rings[-1].mean(0)]), np.vstack(faces))


def level_ring(outline: np.ndarray, z: float) -> np.ndarray:
    return np.c_[outline, np.full(len(outline), z)]


def regular(sides: int) -> np.ndarray:
    """A polygon one unit across; four sides give the axis-aligned square."""
    angles = (np.arange(sides) + 0.5) * math.tau / sides
    return np.c_[np.cos(angles), np.sin(angles)] * (math.sqrt(0.5) if sides == 4 else 0.5)


@cache
def frustum(sides: int, taper: float = 1.0) -> Mesh:
    return loft([level_ring(regular(sides), -0.5), level_ring(regular(sides) * taper, 0.5)])


@cache
def ball(sides: int = 8, lumps: int = 0) -> Mesh:
    """A sphere; a non-zero `lumps` seeds a rough one."""
    latitudes = np.linspace(-1.3, 1.3, sides // 2 + 1)
    mesh = loft([level_ring(regular(sides) * math.cos(a), math.sin(a) / 2) for a in latitudes])
    roughness = np.random.default_rng(lumps).uniform(0.78, 1.18, (len(mesh.vertices), 1)) if lumps else 1
    return Mesh(mesh.vertices * roughness, mesh.triangles)


BOX, ROD, SPIKE, DISC, BALL = frustum(4), frustum(7), frustum(6, 0.1), frustum(28), ball()


def placement(at: Vector, size: Vector = (1, 1, 1), turn: float = 0.0, tilt: float = 0.0) -> np.ndarray:
    """The 4x4 matrix that stretches, tilts about y, turns about z and then shifts."""
    c, s, p, q = math.cos(turn), math.sin(turn), math.cos(tilt), math.sin(tilt)
    x, y, z = size
    return np.array(
        [
            [c * p * x, -s * y, c * q * z, at[0]],
            [s * p * x, c * y, s * q * z, at[1]],
            [-q * x, 0, p * z, at[2]],
            [0, 0, 0, 1],
        ]
    )


@dataclass
class Piece:
    """One object, in its own frame: x forward, z up, standing on z = 0."""

    parts: list[tuple[Mesh, np.ndarray, int]] = field(default_factory=list)

    def add(
        self, mesh: Mesh, paint: int, at: Vector = (0, 0, 0), size: Vector = (1, 1, 1), turn: float = 0.0, tilt: float = 0.0
    ) -> None:
        self.parts.append((mesh, placement(at, size, turn, tilt), paint))

    def limb(self, mesh: Mesh, paint: int, start: Vector, end: Vector, width: float, depth: float = 0.0) -> None:
        dx, dy, dz = end[0] - start[0], end[1] - start[1], end[2] - start[2]
        middle = (start[0] + dx / 2, start[1] + dy / 2, start[2] + dz / 2)
        size = (depth or width, width, math.hypot(dx, dy, dz))
        self.add(mesh, paint, middle, size, math.atan2(dy, dx), math.atan2(math.hypot(dx, dy), dz))

    def prism(self, paint: int, outline: np.ndarray, height: float, top: np.ndarray | None = None) -> None:
        self.add(loft([level_ring(outline, 0), level_ring(outline if top is None else top, height)]), paint)

    def mount(self, other: Piece, at: Vector = (0, 0, 0), scale: float = 1.0, turn: float = 0.0) -> None:
        move = placement(at, (scale, scale, scale), turn)
        self.parts += [(mesh, move @ matrix, paint) for mesh, matrix, paint in other.parts]


def pick(rng: Random, options: Sequence[T]) -> T:
    return options[int(rng.integers(len(options)))]
