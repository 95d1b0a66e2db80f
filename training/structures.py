"""Scenery that passes for a model: houses like hulls, statues on plinths, hedges, paving and objective markers."""

from __future__ import annotations

import math

import numpy as np
import shapely

from training import figures
from training.figures import Livery
from training.paint import Palette, colour, earth
from training.scenery import Feature, blob, masonry
from training.solids import BALL, BOX, DISC, ROD, SPIKE, Piece, ball, frustum, pick, regular


def _maybe_based(palette: Palette, piece: Piece, outline: np.ndarray) -> np.ndarray:
    """Some pieces stand on a ragged patch of ground. Returns the outline of the whole."""
    if palette.rng.random() < 0.75:
        return outline
    patch = blob(palette.rng, 1) * np.ptp(outline, axis=0) * 1.5
    piece.prism(palette.ground(earth(palette.rng)), patch, 3, patch * 0.95)
    return patch


def sculpted(palette: Palette, size: float) -> Feature:
    """A building, a tree, a rock or a machine from the meshes, in stone or in colours."""
    rng, sculpt = palette.rng, pick(palette.rng, palette.textures.sculpts.scenery)
    scale = size * rng.uniform(0.6, 2.3) / max(sculpt.extent[0] * 0.8, 1)
    stone = masonry(palette)
    piece = figures.cast(rng, sculpt, stone, [scale] * 3, rng.uniform(1.5, 5))
    if rng.random() < 0.5:  # a roof of its own colour
        roof = palette.coursed(pick(rng, [colour(rng), earth(rng)]) * 0.7)
        piece.parts[:] = [(mesh, at, roof if mesh in sculpt.parts[-4:] else paint) for mesh, at, paint in piece.parts]
    low = sculpt.points[sculpt.points[:, 2] < 0.4, :2] * scale
    outline = shapely.get_coordinates(shapely.multipoints(low).convex_hull.buffer(1, 1))[:-1]
    return Feature("building", piece, _maybe_based(palette, piece, outline), scale)


def house(palette: Palette, size: float) -> Feature:
    """Timbered walls under a steep tiled roof, or a tower with battlements."""
    rng, piece, stone = palette.rng, Piece(), masonry(palette)
    length, width = size * rng.uniform(0.8, 1.8), size * rng.uniform(0.7, 1.1)
    tower = rng.random() < 0.35
    length, height = (width, size * rng.uniform(1.2, 2.4)) if tower else (length, size * rng.uniform(0.4, 1))
    sides = pick(rng, [4, 4, 12]) if tower else 4
    piece.add(frustum(sides), stone.main, (0, 0, height / 2), (length, width, height))
    outline = regular(sides) * (length, width)
    rim = shapely.get_coordinates(shapely.LinearRing(outline).segmentize(size / 5))
    for x, y in rim:
        piece.add(BOX, stone.trim, (x, y, height * (1 if tower else 0.5)), (size / 12, size / 12, size / 4 if tower else height))
        if rng.random() < 0.4:
            piece.add(BOX, stone.dark, (x, y, height * rng.uniform(0.3, 0.7)), (size / 7, size / 7, size / 4))
    if not tower:
        tiles, pitch = palette.coursed(pick(rng, [colour(rng), earth(rng)]) * 0.7), rng.uniform(0.3, 0.9) * width
        for step in np.linspace(0, 1, 9, endpoint=False):
            piece.add(BOX, tiles, (0, 0, height + pitch * step), (length * 1.1, width * 1.15 * (1 - step), pitch / 7))
        piece.add(BOX, stone.main, (length * rng.uniform(-0.4, 0.4), 0, height + pitch), (size / 7, size / 7, size / 2))
    for step in range(pick(rng, [0, 0, 4])):
        piece.add(BOX, stone.main, (length / 2, 0, step * 3), (size / 2 * (1 - step / 5), width / 2, 3))
    figures.ornament(rng, piece, stone, stone.detail * 120, rng.uniform(2, 5))
    return Feature("building", piece, _maybe_based(palette, piece, outline), height)


def statue(palette: Palette, size: float) -> Feature:
    """A figure or an obelisk on a tall or stepped plinth, all of one stone."""
    rng, piece = palette.rng, Piece()
    paint = palette.detailed(pick(rng, [earth(rng), np.full(3, rng.uniform(0.15, 0.75))]), rng.uniform(0.1, 0.5))
    stone = Livery(paint, paint, paint, paint, paint, 1, palette.textures.sculpts)
    across, sides, top = size * rng.uniform(0.45, 1.2), pick(rng, [4, 4, 4, 8, 20]), 0.0
    steps = int(rng.integers(2, 5))
    for step in range(steps):
        tall = size * (rng.uniform(0.2, 0.45) if step == steps - 1 else rng.uniform(0.04, 0.1))
        piece.add(frustum(sides), paint, (0, 0, top + tall / 2), (*[across * (1 - 0.15 * step)] * 2, tall))
        top += tall
    figures.ornament(rng, piece, stone, rng.uniform(0, 50), 2.5)
    if rng.random() < 0.3:
        piece.add(frustum(4, 0.4), paint, (0, 0, top + size / 2), (across / 3, across / 3, size))
    else:
        sculptor = figures.sculpted_trooper if stone.sculpts.people else figures.trooper
        piece.mount(sculptor(rng, stone), (0, 0, top), min(across, size) * rng.uniform(0.9, 1.4), rng.uniform(0, 7))
    return Feature("building", piece, regular(sides) * across, top + size)


def hedge(palette: Palette, size: float) -> Feature:
    """A hedge or a rendered wall on a strip of base."""
    rng, piece = palette.rng, Piece()
    extent, tall = np.array([rng.uniform(70, 200), rng.uniform(14, 30)]), size * rng.uniform(0.2, 0.45)
    piece.prism(palette.ground(earth(rng)), regular(4) * extent, 2)
    paint = palette.ground(earth(rng))
    if rng.random() < 0.5:
        piece.add(BOX, pick(rng, [paint, palette.coursed(earth(rng))]), (0, 0, tall / 2), (extent[0] * 0.95, 6, tall))
    else:
        for spot in rng.uniform(-0.45, 0.45, (int(extent[0] * 1.5), 3)):
            at = (*spot[:2] * extent * (1, 0.7), (spot[2] + 0.5) * tall)
            piece.add(ball(6, 1), paint, at, [rng.uniform(3, 11)] * 3, rng.uniform(0, 7))
    return Feature("wall", piece, regular(4) * extent, tall)


def paving(palette: Palette, size: float) -> Feature:
    """Moulded slabs or a crater, on which models stand."""
    rng, piece, paint = palette.rng, Piece(), palette.ground(earth(palette.rng))
    across, step = rng.uniform(70, 220), rng.uniform(14, 40)
    if rng.random() < 0.3:
        for turn in np.linspace(0, math.tau, 40):
            at = (across / 3 * math.cos(turn), across / 3 * math.sin(turn), 0)
            piece.add(ball(8, 2), paint, at, (across / 5, across / 5, rng.uniform(4, 9)), rng.uniform(0, 7))
    else:
        piece.prism(palette.ground(earth(rng) * 0.6), blob(rng, across), 0.3)
        sides = pick(rng, [4, 4, 6, 12])
        for cell in np.mgrid[-across / 2 : across / 2 : step, -across / 2 : across / 2 : step].reshape(2, -1).T:
            if math.hypot(*cell) < across * rng.uniform(0.3, 0.45):
                slab = regular(sides) * step * rng.uniform(0.8, 0.97, 2) + rng.normal(0, step / 25, (sides, 2))
                piece.prism(paint, slab + cell, rng.uniform(0.8, 2), slab * 0.93 + cell)
    return Feature("ruins", piece, blob(rng, across), 1, 1.5)


def objective(palette: Palette, size: float) -> Feature:
    """A marker: crates, drums or crystals on a base with no figure, or a wide printed disc."""
    rng, piece = palette.rng, Piece()
    if rng.random() < 0.2:
        across = rng.uniform(70, 190)
        for ring in (1, 0.95, 0.25):
            piece.add(
                DISC, palette.detailed(colour(rng), rng.random() * 0.5), (0, 0, 0.2), (across * ring, across * ring, 1.4 - ring)
            )
        return Feature("clutter", piece, regular(12) * across, 0.5, 0.6)
    across = rng.uniform(22, 45)
    piece.add(DISC, palette.ground(earth(rng)), (0, 0, 1.25), (across, across, 2.5))
    for _ in range(rng.integers(1, 4)):
        shape = rng.uniform(0.18, 0.45, 3) * across
        at = (*rng.normal(0, across / 9, 2), 2.5 + shape[2] / 2)
        mesh = pick(rng, [BOX, BOX, BOX, ROD, DISC, SPIKE, BALL])
        piece.add(mesh, palette.detailed(colour(rng), rng.random() ** 3), at, shape, rng.uniform(0, 7))
    return Feature("clutter", piece, regular(8) * across, across / 2)
