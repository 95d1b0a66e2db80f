"""Terrain, and the clutter of a game in progress: everything on a table that is not a model."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from training.figures import Livery, ornament, trooper
from training.paint import Palette, colour, earth
from training.solids import BALL, BOX, DISC, ROD, SPIKE, Piece, Random, ball, frustum, pick, regular


@dataclass(frozen=True)
class Feature:
    """A piece with its outline. Models may stand in it at `floor`, away from the (x, y, radius) `obstacles`."""

    kind: str
    piece: Piece
    outline: np.ndarray
    height: float
    floor: float | None = None
    obstacles: tuple[tuple[float, float, float], ...] = ()


def blob(rng: Random, across: float) -> np.ndarray:
    angles = np.arange(24) * math.tau / 24
    wobble = sum(rng.uniform(0, 0.3 / k) * np.cos(k * angles + rng.uniform(0, 7)) for k in (2, 3, 4))
    return np.c_[np.cos(angles), np.sin(angles)] * np.c_[across / 2 * (1 + wobble)]


def masonry(palette: Palette) -> Livery:
    rng = palette.rng
    stone = pick(rng, [earth(rng), np.full(3, rng.uniform(0.1, 0.7))])
    detail = pick(rng, [0, rng.uniform(0.4, 1), 1])
    main, trim = palette.ground(stone), palette.detailed(pick(rng, [stone * 0.7, stone, colour(rng)]), 0.8)
    if detail and rng.random() < 0.4:
        main = palette.coursed(stone)
    if detail and rng.random() < 0.3:  # painted as richly as any model
        return Livery.random(palette, 1)
    return Livery(main, trim, palette.detailed(stone, 1), main, palette.plain(stone * 0.4), detail, palette.textures.sculpts)


def hill(palette: Palette, size: float) -> Feature:
    rng, piece = palette.rng, Piece()
    top, height = blob(rng, rng.uniform(120, 260)), rng.uniform(10, 30)
    piece.prism(palette.ground(earth(rng) * 0.8), top * pick(rng, [1, 1.05, 1.25]), height - 0.1, top)
    piece.prism(palette.ground(earth(rng)), top, height)
    return Feature("hill", piece, top, height, height)


def woods(palette: Palette, size: float) -> Feature:
    rng, piece = palette.rng, Piece()
    outline, floor = blob(rng, rng.uniform(90, 230)), pick(rng, [0.1, 2, 2, 3])
    ground = palette.ground(earth(rng))
    if floor > 1:
        piece.prism(ground, outline, floor)
    green = pick(rng, [np.array([rng.uniform(0.08, 0.4), rng.uniform(0.28, 0.55), rng.uniform(0.06, 0.2)])] * 4 + [colour(rng)])
    bushy = rng.random() < 0.6
    leaves, bark = palette.detailed(green, 1 if bushy else 0.1), palette.plain((0.25, 0.17, 0.1))
    trees, conifer, potted = [], rng.random() < 0.2, rng.random() < 0.15
    for x, y in outline[rng.choice(24, rng.integers(4, 10), replace=False)] * rng.uniform(0.5, 0.9):
        crown, height = size * rng.uniform(0.45, 0.9), size * rng.uniform(0.7, 1.1)
        if potted:
            piece.add(DISC, ground, (x, y, 1.5), (crown * 0.9, crown * 0.9, 3))
        piece.limb(ROD, bark, (x, y, 0), (x, y, height * 0.7), size * 0.08)
        body = SPIKE if conifer else ball(pick(rng, [8, 12]), int(rng.integers(1, 6)))
        piece.add(body, leaves, (x, y, height * 0.68), (crown, crown, height * 0.7), rng.uniform(0, 7))
        for clump in rng.normal(0, crown * 0.22, (30 * bushy, 3)):
            piece.add(ball(6, 1), leaves, np.add(clump, (x, y, height * 0.7)), [crown * rng.uniform(0.1, 0.35)] * 3)
        trees.append((x, y, crown * 0.35))
    return Feature("woods", piece, outline, size, floor, tuple(trees))


def _wall(rng: Random, piece: Piece, stone: Livery, start: np.ndarray, end: np.ndarray, height: float) -> None:
    turn, length, thick = math.atan2(*(end - start)[::-1]), math.dist(start, end), rng.uniform(3, 9)
    steps = 1 if stone.detail == 0 else max(int(length / rng.uniform(5, 16)), 2)
    for step in range(steps):
        at, tall = start + (end - start) * (step + 0.5) / steps, height * rng.uniform(0.5, 1) * (1 - 0.6 * step / steps)
        if steps > 1 and step % 3 == 1:  # a window
            piece.add(BOX, stone.trim, (*at, tall * 0.85), (length / steps, thick, tall * 0.15), turn)
            tall *= 0.3
        piece.add(BOX, stone.main, (*at, tall / 2), (length / steps, thick, tall), turn)
        if steps > 1 and step % 3 == 0:
            piece.add(pick(rng, [ROD, BOX, SPIKE]), stone.trim, (*at, tall * 0.6), (thick * 1.5, thick * 1.7, tall * 1.2), turn)


def ruins(palette: Palette, size: float) -> Feature:
    rng, piece, stone = palette.rng, Piece(), masonry(palette)
    outline, floor = regular(4) * rng.uniform(70, 180, 2), pick(rng, [0.1, 2, 2])
    for corner in range(pick(rng, [1, 2, 2, 3])):
        start, end = outline[corner] * 0.9, outline[corner + 1] * 0.9
        _wall(rng, piece, stone, start, start + (end - start) * rng.uniform(0.6, 1), size)
    ornament(rng, piece, stone, stone.detail * 110, rng.uniform(2, 6))
    for spot in rng.normal(outline[1] * 0.7, 12, (int(stone.detail * 25), 2)):
        piece.add(BOX, stone.any(rng), (*spot, 2), rng.uniform(2, 9, 3), rng.uniform(0, 7), rng.uniform(0, 1))
    if floor > 1:
        piece.prism(stone.main, outline, floor)
    walls = np.vstack([np.linspace(outline[k], outline[k + 1], 10) * 0.9 for k in range(3)])
    return Feature("ruins", piece, outline, size, floor, tuple((x, y, 6.0) for x, y in walls))


def building(palette: Palette, size: float) -> Feature:
    rng, piece, stone = palette.rng, Piece(), masonry(palette)
    extent, height = rng.uniform(45, 70 + size, 2), size * rng.uniform(0.7, 1.5)
    shape = pick(rng, [4, 4, 4, 8, 16])
    piece.add(frustum(shape), stone.main, (0, 0, height / 2), (*extent, height))
    if shape == 4 and rng.random() < 0.4:
        for side in (-1, 1):
            piece.add(
                BOX,
                stone.trim,
                (side * extent[0] / 4, 0, height + extent[0] / 6),
                (extent[0] * 0.7, extent[1] * 1.1, 3),
                0,
                side * 0.65,
            )
    for _ in range(rng.integers(0, 5)):
        at = (*(rng.uniform(-0.3, 0.3, 2) * extent), height)
        piece.add(pick(rng, [BOX, BOX, DISC, SPIKE]), pick(rng, [stone.dark, stone.trim]), at, rng.uniform(8, 28, 3))
    if stone.detail:
        outline = regular(shape) * extent
        for corner in range(0, shape, 1 + shape // 16):
            _wall(rng, piece, stone, outline[corner - 1], outline[corner], height * 1.3)
        ornament(rng, piece, stone, stone.detail * 150, rng.uniform(3, 7))
    return Feature("building", piece, regular(4) * extent, height)


def monument(palette: Palette, size: float) -> Feature:
    """Rocks, a barricade, a scrap heap or a statue: as ornate as a model, with no base."""
    rng, piece, stone, kind = palette.rng, Piece(), masonry(palette), palette.rng.integers(5)
    extent = np.full(2, rng.uniform(30, 130))
    if kind <= 1:
        extent = np.array([rng.uniform(60, 170), 16])
        for x in np.arange(-0.5, 0.5, rng.uniform(3, 9) / extent[0]) * extent[0]:
            top = (x + rng.normal(0, 3), rng.normal(0, 4), size * rng.uniform(0.25, 0.55))
            piece.limb(pick(rng, [BOX, ROD, SPIKE]), stone.any(rng), (x, 0, 0), top, rng.uniform(3, 8))
        piece.add(BOX, stone.main, (0, 0, 5), (extent[0], rng.uniform(4, 14), rng.uniform(8, size * 0.7)))
    else:
        for _ in range(rng.integers(1, 8)):
            mesh = ball(pick(rng, [6, 10, 16]), int(rng.integers(1, 6))) if kind < 4 else pick(rng, [BOX, ROD, DISC])
            piece.add(mesh, stone.main, (*rng.normal(0, extent / 7), 4), rng.uniform(0.3, 0.8, 3) * extent[0], rng.uniform(0, 7))
        if kind == 4 and rng.random() < 0.3:
            piece.mount(trooper(rng, stone), (0, 0, extent[0] * 0.3), extent[0] * 0.7)
    ornament(rng, piece, stone, stone.detail * (0 if kind == 2 else 90), rng.uniform(2, 6))
    return Feature("wall", piece, regular(4) * extent, size * 0.5)


def dice(palette: Palette, size: float, most: int = 20) -> Feature:
    rng, piece = palette.rng, Piece()
    rgb, side = pick(rng, [colour(rng), np.full(3, 0.92), np.full(3, 0.1), np.array([0.8, 0.1, 0.1])]), rng.uniform(10, 17)
    body, pip = palette.detailed(rgb, pick(rng, [0, 0, 0.5])), palette.plain(np.full(3, 0.05 if rgb.mean() > 0.55 else 0.95))
    faces = [[0], [-4, 4], [-4, 0, 4], [-4, -2, 2, 4], [-4, -2, 0, 2, 4], [-4, -3, -2, 2, 3, 4]]
    spots: list[np.ndarray] = []
    count = min(pick(rng, [1, 1, 2, 3, 8, 20]), most)
    for spot in rng.normal(0, side * 0.55 * math.sqrt(count - 1), (count, 2)):
        if all(math.dist(spot, other) > side * 1.1 for other in spots):
            spots.append(spot)
            die = Piece()
            die.add(BOX, body, (0, 0, 0.5))
            for axis, sign in ((2, 1), (0, 1), (0, -1), (1, 1), (1, -1)):
                for cell in pick(rng, faces):
                    at = np.insert((np.array(divmod(cell + 4, 3)) - 1) * 0.26, axis, sign * 0.46)
                    die.add(ball(6), pip, np.add(at, (0, 0, 0.5)), np.insert([0.22, 0.22], axis, 0.13))
            piece.mount(die, (*spot, 0), side, rng.uniform(0, 7))
    return Feature("clutter", piece, regular(8) * (2 * np.abs(spots).max() + side), side)


def token(palette: Palette, size: float) -> Feature:
    """A counter, a coin, an objective disc or a blast marker."""
    rng, piece = palette.rng, Piece()
    across, thick = rng.uniform(14, 42), rng.uniform(0.5, 3)
    paint = palette.detailed(
        pick(rng, [colour(rng), colour(rng), np.full(3, 0.85), np.array([0.8, 0.6, 0.2])]), pick(rng, [0, 0.3, 1])
    )
    if rng.random() < 0.2:
        points = 2 * int(rng.integers(5, 10))
        flame = palette.plain((0.95, rng.uniform(0.2, 0.7), 0.1))
        piece.prism(pick(rng, [flame, paint]), regular(points) * across * np.resize([1, 0.55], points)[:, None], thick)
    else:
        shape = pick(rng, [DISC, DISC, BOX, frustum(6), frustum(3)])
        piece.add(shape, paint, (0, 0, thick / 2), (across, across, thick))
        for layer in range(rng.integers(0, 4)):
            motif = pick(rng, [shape, shape, frustum(3), BOX])
            inner = across * (0.85 - 0.22 * layer) * (1 if motif is shape else 0.6)
            piece.add(motif, palette.detailed(colour(rng), rng.random()), (0, 0, thick), (inner, inner, 0.1 + layer * 0.1))
        emblem = palette.plain(pick(rng, [colour(rng), np.full(3, 0.1), np.full(3, 0.9)]))
        for _ in range(pick(rng, [0, 3, 8])):
            stroke = (across * rng.uniform(0.2, 0.6), across * rng.uniform(0.04, 0.15), 0.7)
            piece.add(BOX, emblem, (*rng.normal(0, across * 0.07, 2), thick), stroke, rng.uniform(0, 7))
        if rng.random() < 0.4:  # a star, struck or printed
            points = 2 * int(rng.integers(4, 10))
            star = regular(points) * across * rng.uniform(0.4, 0.75) * np.resize([1, rng.uniform(0.25, 0.6)], points)[:, None]
            piece.prism(pick(rng, [emblem, paint]), star, thick + rng.uniform(0.3, 1.2), star * pick(rng, [1, 0.6]))
        if rng.random() < 0.2:  # a die that counts wounds or points
            piece.mount(dice(palette, size, 1).piece, (0, 0, thick))
    return Feature("clutter", piece, regular(8) * across, thick)


def tokens(palette: Palette, size: float) -> Feature:
    """Counters that were tipped out in a heap."""
    rng, piece = palette.rng, Piece()
    kinds, count = [token(palette, size) for _ in range(3)], int(rng.integers(3, 14))
    spots = rng.normal(0, 7 * math.sqrt(count), (count, 2))
    for number, spot in enumerate(spots):
        piece.mount(pick(rng, kinds).piece, (*spot, number * 0.3), 1, rng.uniform(0, 7))
    return Feature("clutter", piece, regular(8) * (2 * np.abs(spots).max() + 25), 5)


def gear(palette: Palette, size: float) -> Feature:
    """A card, a book, a box, a tape measure, a ruler, a mug or a pen."""
    rng, piece, kind = palette.rng, Piece(), palette.rng.integers(6)
    paint = palette.detailed(colour(rng), pick(rng, [0, 0, 0.2, 1]))
    extent = [
        (rng.uniform(60, 200), rng.uniform(50, 140), rng.uniform(0.4, 12)),
        (*rng.uniform(35, 95, 2), rng.uniform(15, 45)),
        (65, 65, 32),
        (rng.uniform(120, 400), rng.uniform(10, 28), 1.5),
        (75, 75, rng.uniform(20, 90)),
        (140, 9, 9),
    ][kind]
    piece.add(DISC if kind in (2, 4) else BOX, paint, (0, 0, extent[2] / 2), extent)
    ink = palette.mix(np.full(3, 0.9), colour(rng) * 0.5, px_per_mm=rng.uniform(0.6, 3))
    if kind in (0, 3):
        piece.add(BOX, ink, (0, 0, extent[2]), (extent[0] * 0.9, extent[1] * 0.85, 0.1))
    if kind in (2, 4):
        piece.add(DISC, pick(rng, [ink, palette.plain(colour(rng))]), (0, 0, extent[2]), (45, 45, 0.4))
    if kind in (1, 2) and rng.random() < 0.4:
        piece.add(BOX, palette.mix((0.9, 0.8, 0.15), (0.1, 0.1, 0.1)), (90, 0, 1), (150, 16, 0.5))
    return Feature("clutter", piece, regular(4) * extent[:2], extent[2])


def arm(palette: Palette, size: float) -> Feature:
    """A hand at the origin, reaching in from -x above the models."""
    rng, piece = palette.rng, Piece()
    skin = palette.mix(np.array([0.88, 0.68, 0.57]) * rng.uniform(0.4, 1.05), grain=0.05, px_per_mm=0.5)
    height = rng.uniform(45, 110)
    piece.add(ball(16), skin, (0, 0, height), (100, 85, 34))
    piece.limb(frustum(16), skin, (-30, 0, height), (-200, 0, height + 35), 58)
    piece.limb(frustum(16), palette.detailed(colour(rng), 0.2), (-150, 0, height + 28), (-700, 0, height + 150), 85)
    for finger in range(5):
        spread = (finger - 2) * rng.uniform(14, 26)
        piece.limb(BALL, skin, (10, (finger - 2) * 16, height), (rng.uniform(80, 125), spread, height - 25), 21)
    return Feature("arm", piece, regular(4), height)
