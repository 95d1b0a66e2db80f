"""Units of based miniatures at the scales that people play."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from training import figures
from training.figures import Livery
from training.paint import Palette, colour, earth
from training.solids import ROD, SPIKE, Piece, Random, ball, level_ring, loft, pick, regular


@dataclass(frozen=True)
class Troop:
    """What a unit's models are. `build` is `figure`, `beast`, `stand`, `cavalry`, `monster`, `flier`, `vehicle` or `hull`."""

    build: str
    length: float
    width: float
    square: bool
    height: float
    count: int

    @property
    def outline(self) -> np.ndarray:
        return regular(4 if self.square else 40) * (self.length, self.width)


def random_kind(rng: Random, scale: int) -> Troop:
    """A unit for a 6, 10 or 28 mm game. Some sizes are odd, so that the network measures and does not recite."""
    choices: list[tuple[float, str, list[tuple[float, float]], bool, tuple[float, float], int]] = {
        6: [
            (4, "stand", [(40, 12), (40, 12), (40, 10), (20, 20), (20, 20), (30, 15), (25, 25), (40, 20)], True, (6, 10), 12),
            (2, "stand", [(25, 25), (25, 25), (20, 20), (32, 32), (30, 30), (40, 20)], False, (6, 10), 12),
            (1.5, "vehicle", [(40, 20), (40, 20), (30, 20), (40, 25), (50, 25)], True, (7, 14), 8),
            (0.3, "vehicle", [(32, 32), (40, 40), (45, 25)], False, (7, 14), 6),
            (2, "hull", [(26, 17), (22, 14), (30, 20), (34, 22), (48, 30)], True, (7, 14), 9),
            (1.8, "flier", [(25, 25), (25, 25), (32, 32), (32, 32), (40, 40)], False, (15, 40), 5),
            (1.2, "figure", [(60, 60), (60, 60), (40, 40), (50, 50), (80, 80), (25, 25)], False, (35, 80), 2),
        ],
        10: [
            (5, "stand", [(40, 20)], True, (10, 17), 14),
            (4, "cavalry", [(40, 20)], True, (15, 24), 10),
            (0.8, "monster", [(40, 20), (20, 20), (40, 40), (25, 25)], True, (22, 40), 4),
            (3, "stand", [(40, 20), (40, 20), (40, 20), (60, 20), (60, 30), (40, 40)], True, (18, 26), 12),
            (1.5, "beast", [(40, 20), (40, 20), (40, 25), (50, 25)], True, (22, 32), 9),
            (1, "beast", [(40, 20), (40, 40), (60, 40)], True, (22, 40), 3),
            (0.7, "figure", [(20, 20), (25, 25), (30, 30), (40, 40)], False, (16, 28), 2),
            (0.7, "figure", [(20, 20), (25, 25), (40, 20)], True, (16, 28), 3),
        ],
        28: [
            (7, "figure", [(25, 25), (25, 25), (28, 28), (32, 32), (32, 32), (40, 40)], False, (26, 44), 14),
            (1.5, "figure", [(20, 20), (25, 25), (25, 25), (30, 30), (40, 40)], True, (26, 38), 14),
            (2.6, "figure", [(40, 40), (50, 50), (60, 60), (60, 60), (80, 80), (60, 35), (60, 35)], False, (40, 80), 3),
            (1.6, "beast", [(60, 35), (60, 35), (75, 42), (90, 52), (50, 50), (40, 40)], False, (35, 65), 6),
            (0.5, "beast", [(50, 25), (60, 30), (75, 50), (100, 50)], True, (35, 55), 6),
            (1, "beast", [(105, 70), (120, 92), (100, 100), (90, 52), (170, 105)], False, (70, 130), 1),
            (2.4, "monster", [(105, 70), (120, 92), (100, 100), (130, 130), (160, 160), (170, 105)], False, (70, 130), 1),
            (2, "monster", [(40, 40), (50, 50), (60, 60), (60, 60), (80, 80), (90, 90)], False, (50, 100), 3),
            (0.6, "monster", [(50, 50), (75, 50), (100, 50), (100, 100), (150, 100)], True, (50, 100), 1),
            (0.6, "vehicle", [(100, 50), (90, 40), (120, 60), (150, 80)], True, (25, 50), 1),
            (1, "flier", [(32, 32), (32, 32), (60, 60), (60, 60), (105, 70), (120, 92)], False, (25, 80), 3),
            (2.4, "hull", [(115, 75), (115, 75), (100, 65), (130, 85), (150, 95), (80, 50)], True, (35, 60), 1),
            (0.4, "stand", [(60, 60), (50, 50), (40, 40)], False, (18, 28), 3),
        ],
    }[scale]  # type: ignore[assignment]
    weights = np.array([choice[0] for choice in choices])
    _, build, sizes, square, heights, most = choices[rng.choice(len(choices), p=weights / weights.sum())]
    length, width = pick(rng, sizes)
    if build == "hull" or rng.random() < 0.25:
        stretch = rng.uniform(0.87, 1.15, 2)
        length, width = length * stretch[0], width * stretch[0 if length == width else 1]
    length, width = round(max(length, width)), round(min(length, width))
    return Troop(build, length, width, square, rng.uniform(*heights), int(rng.integers(most // 3 + 1, most + 1)))


class Army:
    """One player's way of painting and basing."""

    def __init__(self, palette: Palette, mat_colour: np.ndarray, main: np.ndarray | None = None) -> None:
        self.rng = rng = palette.rng
        detail = rng.uniform(0, 0.2) if rng.random() < 0.35 else rng.uniform(0.5, 1)
        self.livery = Livery.random(palette, detail, main)
        dark = np.full(3, rng.uniform(0.07, 0.22))
        ground = pick(rng, [earth(rng), earth(rng), dark, *[mat_colour * rng.uniform(0.75, 1.1)] * 2])
        self.top, self.tuft = palette.ground(ground), palette.ground(pick(rng, [earth(rng), colour(rng)]))
        rim = pick(rng, [dark * 0.7, dark * 0.7, dark, ground * rng.uniform(0.4, 1), earth(rng) * 0.7, None])
        self.rim = self.top if rim is None else palette.plain(rim)
        palette.basing |= {self.top, self.tuft, self.rim}
        self.bevel = pick(rng, [0, rng.uniform(0.2, 1.4), rng.uniform(0.5, 1.4)])
        self.lip = pick(rng, [0, 0, rng.uniform(0.3, 2.5)])
        self.thickness, self.flock = rng.random(), pick(rng, [0, 0, 1])

    def base(self, kind: Troop, thickness: float) -> Piece:
        rng, piece, size = self.rng, Piece(), np.array([kind.length, kind.width])
        bevel = self.bevel * thickness / 3.5
        piece.prism(self.rim, kind.outline, thickness, kind.outline * (1 - 2 * bevel / size))
        top = kind.outline * (1 - 2 * (bevel + self.lip) / size)
        piece.add(loft([level_ring(top, thickness - 0.2), level_ring(top, thickness + 0.05)]), self.top)
        for _ in range(rng.poisson(self.livery.detail * size.prod() ** 0.5 / 7)):
            across = rng.uniform(1.5, 3 + kind.width / 6)
            at = (*(rng.uniform(-0.33, 0.33, 2) * size), thickness + across * 0.2)
            piece.add(
                pick(rng, [ball(6, 1), ball(8, 2), SPIKE]),
                pick(rng, [self.top, self.tuft]),
                at,
                (across, across, across * 0.6),
                rng.uniform(0, 7),
            )
        for _ in range(self.flock * int(size.prod() / 250 + 1) if size.prod() < 2600 else 0):
            blot = regular(9) * rng.uniform(0.6, 1, (9, 1)) * kind.width * rng.uniform(0.25, 0.55)
            piece.prism(
                self.tuft, blot + rng.uniform(-0.5, 0.5, 2) * (size - kind.width * 0.65), thickness + rng.uniform(0.1, 0.6)
            )
        return piece

    def unit(self, kind: Troop) -> list[Piece]:
        rng, livery = self.rng, self.livery
        if kind.build == "hull":
            return [figures.vehicle(rng, livery, kind.length, kind.width, kind.height)] * kind.count
        small = kind.height < 24
        thickness = (1 + 2 * self.thickness) if small else (2.4 + 2 * self.thickness)
        sculpted = bool(livery.sculpts.people) and livery.detail > 0.3 and kind.height > 14 and rng.random() < 0.55
        sculptor: figures.Sculptor = figures.sculpted_trooper if sculpted else figures.trooper
        if kind.build in ("beast", "cavalry"):
            sculptor = figures.sculpted_beast if sculpted else figures.beast if rng.random() < 0.85 else figures.spirit
        elif kind.build in ("monster", "flier"):
            sculptor = figures.monster if kind.build == "monster" else figures.flier
        elif kind.build == "stand" and kind.height < 12:
            sculptor = figures.tiny_trooper
        elif kind.build == "figure" and rng.random() < 0.3 * livery.detail:
            sculptor = pick(rng, [figures.spirit, figures.spirit, figures.beast])
        if kind.build == "vehicle":
            fill = rng.uniform(0.7, 0.93) * (1 if kind.square else 0.85)
            poses = [figures.vehicle(rng, livery, kind.length * fill, min(kind.width, kind.length * 0.6) * fill, kind.height)]
        else:
            poses = [sculptor(rng, livery) for _ in range(min(kind.count + 1, 3))]
        spots, scale = self._spots(kind), kind.height
        if sculptor in (figures.beast, figures.sculpted_beast, figures.monster) and kind.build != "cavalry":
            scale = kind.length * rng.uniform(0.6, 1.05)
        elif kind.build == "flier":
            scale = kind.length * rng.uniform(0.8, 1.5)
        elif kind.build == "figure":
            scale = min(scale, kind.width * 1.7)
        models, hover = [], scale * rng.uniform(0.4, 0.9) * (kind.build != "vehicle" and len(spots) < 4 and rng.random() < 0.08)
        hover = kind.height if kind.build == "flier" else hover
        for _ in range(kind.count):
            piece = self.base(kind, thickness)
            for spot in spots:
                if kind.build == "vehicle":
                    piece.mount(poses[0], (0, 0, thickness), 1, rng.normal(0, 0.02))
                    continue
                wander = rng.normal(0, kind.width * 0.045, 2)
                turn = math.pi / 2 if kind.build == "stand" else 0
                turn += rng.normal(0, 0.15 if kind.length > kind.width else 0.6)
                piece.mount(pick(rng, poses), (*(spot + wander), thickness + hover), scale * rng.uniform(0.93, 1.07), turn)
                if hover:
                    piece.limb(ROD, self.rim, (*spot, thickness), (*(spot + wander), thickness + hover + scale / 8), 1.4)
            models.append(piece)
        return models

    def _spots(self, kind: Troop) -> np.ndarray:
        """Where figures stand on one base."""
        rng, size = self.rng, np.array([kind.length, kind.width])
        if kind.build == "cavalry":
            columns, rows = pick(rng, [(2, 2), (1, 2), (2, 2), (2, 2), (1, 3)])
        elif kind.build != "stand":
            return np.zeros((1, 2))
        elif kind.length < kind.width * 1.4:
            count = rng.integers(3, 7) if kind.height < 18 else rng.integers(2, 4)
            angles = np.arange(count) * math.tau / count + rng.uniform(0, 7)
            ring = np.c_[np.cos(angles), np.sin(angles)] * size * rng.uniform(0.22, 0.34)
            return np.vstack([ring, [0, 0]]) if rng.random() < 0.4 else ring
        elif kind.height >= 18:
            columns, rows = pick(rng, [2, 2, 2, 3, 4]), 1
        else:
            columns, rows = int(rng.integers(3, 7 if kind.height < 10 else 11)), 1 if kind.width < 16 else int(rng.integers(1, 3))
        grid = (np.mgrid[:columns, :rows].reshape(2, -1).T + 0.5) / (columns, rows) - 0.5
        return grid * size * (0.92 if kind.square else 0.7)
