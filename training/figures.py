"""Procedural miniatures. Figures are one unit tall and are scaled onto their bases."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from training.paint import Palette, colour, earth
from training.sculpts import Sculpt, Sculpts
from training.solids import BALL, BOX, DISC, ROD, SPIKE, Mesh, Piece, Random, Vector, ball, frustum, pick


@dataclass(frozen=True)
class Livery:
    """An army's paints. `detail` runs from toy-like (0) to ornate (1)."""

    main: int
    trim: int
    metal: int
    skin: int
    dark: int
    detail: float
    sculpts: Sculpts

    @classmethod
    def random(cls, palette: Palette, detail: float, main: np.ndarray | None = None) -> Livery:
        rng = palette.rng
        metal = pick(rng, [np.full(3, rng.uniform(0.3, 0.7)), np.array([0.7, 0.55, 0.25]) * rng.uniform(0.6, 1.2)])
        skin = pick(rng, [np.array([0.85, 0.65, 0.52]) * rng.uniform(0.5, 1.1), colour(rng)])
        colours = [colour(rng) if main is None else main, colour(rng), metal, skin, rng.uniform(0.06, 0.2, 3)]
        style = rng.random() if main is None and detail > 0.3 else 1
        if style < 0.08:  # bare plastic, or primer
            grey = np.array([0.95, 1, 1.07]) * pick(rng, [0.12, 0.85, *rng.uniform(0.3, 0.6, 4)])
            plastic = palette.mix(grey, gloss=rng.uniform(0.1, 0.7), grain=rng.uniform(0, 0.2))
            return cls(plastic, plastic, plastic, plastic, plastic, detail, palette.textures.sculpts)
        if style < 0.3:  # one colour all over
            colours = [colours[0] * rng.uniform(0.5, 1.1) for _ in colours]
        elif style < 0.6:  # muted by a wash
            colours = [rgb * rng.uniform(0.35, 0.8) + earth(rng) * 0.15 for rgb in colours]
        a, b, c, d, e = (palette.detailed(np.minimum(rgb, 1), detail) for rgb in colours)
        return cls(a, b, c, d, e, detail, palette.textures.sculpts)

    def any(self, rng: Random) -> int:
        return pick(rng, [self.main, self.main, self.trim, self.trim, self.metal, self.skin, self.dark])


def ornament(rng: Random, piece: Piece, livery: Livery, count: float, size: float) -> None:
    """Sticks small bits onto the parts that the piece already has."""
    hosts = rng.integers(len(piece.parts), size=int(count))
    for host, spot, shape in zip(hosts, rng.uniform(-0.5, 0.5, (len(hosts), 3)), rng.random((len(hosts), 5)), strict=True):
        at = piece.parts[host][1] @ (*spot, 1)
        mesh = pick(rng, [BOX, BOX, SPIKE, ROD, ball(6)])
        piece.add(mesh, livery.any(rng), at, size * (0.35 + shape[:3] * (1, 1, 2)), shape[3] * 7, shape[4] * 3)


def _wings(rng: Random, piece: Piece, paint: int, root: Vector, span: float) -> None:
    """Of feathers, or of skin stretched between bones."""
    lift, sweep, feathered = rng.uniform(0.1, 0.9), rng.uniform(-0.6, 0.2), rng.random() < 0.5
    for side in (-1, 1):
        tips = [
            np.add(root, span * (1 - 0.45 * f) * np.array([sweep - f * 0.7, side * (1 - f * 0.4), lift * (1 - f)]))
            for f in np.linspace(0, 1, pick(rng, [2, 4, 6, 6]))
        ]
        for tip in tips:
            piece.limb(BALL if feathered else ROD, paint, root, tip, span * (0.22 if feathered else 0.04), span * 0.04)
        if not feathered:
            fan = np.array([(0, k, k + 1) for k in range(1, len(tips))])
            piece.add(Mesh(np.array([root, *tips]), np.vstack([fan, fan[:, ::-1]])), paint)


def cast(rng: Random, sculpt: Sculpt, livery: Livery, size: Vector, trinket: float) -> Piece:
    """A painted copy of a sculpt, stretched by `size`, with bits about `trinket` across stuck over it."""
    piece = Piece()
    for part in sculpt.parts:
        piece.add(part, livery.main if rng.random() < 0.4 else livery.any(rng), size=size)
    for at in sculpt.points[rng.integers(len(sculpt.points), size=int(livery.detail * rng.uniform(0, 70)))] * size:
        shape = trinket * (0.35 + rng.random(3) * (1, 1, 2.5))
        piece.add(pick(rng, [BOX, SPIKE, ROD, ball(6)]), livery.any(rng), at, shape, rng.uniform(0, 7), rng.uniform(0, 3))
    return piece


def sculpted_trooper(rng: Random, livery: Livery) -> Piece:
    bulk = rng.uniform(0.95, 1.5)
    piece = cast(rng, pick(rng, livery.sculpts.people), livery, (bulk, bulk * rng.uniform(1, 1.3), 1), 0.07)
    if rng.random() < 0.35:  # a spear or a banner
        foot, tip = (0.2, 0.1, 0.2), (*rng.normal(0.2, 0.3, 2), rng.uniform(0.9, 1.6))
        piece.limb(ROD, livery.any(rng), foot, tip, 0.035)
        piece.add(BOX, livery.any(rng), tip, pick(rng, [(0.02, 0.4, 0.45), *[(0.03, 0.1, 0.2)] * 4]), rng.uniform(0, 3), 0.3)
    if rng.random() < 0.3:
        piece.add(pick(rng, [frustum(12), BOX]), livery.trim, (-0.2, 0.15, 0.5), (0.5, 0.35, 0.04), rng.normal(2, 0.5), 1.3)
    if rng.random() < 0.3:
        _cloak(rng, piece, livery.any(rng))
    return piece


def sculpted_beast(rng: Random, livery: Livery) -> Piece:
    sculpt = pick(rng, livery.sculpts.beasts)
    size = 1.2 / sculpt.extent[0] * np.array([1, rng.uniform(1, 1.4), rng.uniform(1, 1.5)])
    piece = cast(rng, sculpt, livery, size, 0.05)
    if rng.random() < 0.4:
        piece.mount(pick(rng, [trooper, sculpted_trooper])(rng, livery), (0, 0, size[2] * 0.55), 0.6)
    return piece


def monster(rng: Random, livery: Livery) -> Piece:
    """A giant or a dragon about 1.2 across, often winged, sometimes up on a rock."""
    sculptors = [trooper, beast, spirit] + [sculpted_trooper, sculpted_trooper, sculpted_beast] * bool(livery.sculpts.people)
    piece, perch = Piece(), pick(rng, [0, 0, rng.uniform(0.1, 0.4)])
    if perch:
        piece.add(ball(8, 3), livery.dark, (0, 0, perch / 2), (0.5, 0.45, perch * 1.4))
    piece.mount(pick(rng, sculptors)(rng, livery), (0, 0, perch), rng.uniform(0.9, 1.3))
    if rng.random() < 0.45:
        _wings(rng, piece, livery.any(rng), (0, 0, perch + rng.uniform(0.5, 0.9)), rng.uniform(0.5, 1.1))
    return piece


def _cloak(rng: Random, piece: Piece, paint: int) -> None:
    for fold in rng.uniform(-0.3, 0.3, 5):
        piece.limb(SPIKE, paint, (-rng.uniform(0.1, 0.4), fold, rng.uniform(0, 0.2)), (-0.05, fold / 3, 0.9), 0.26)


def trooper(rng: Random, livery: Livery) -> Piece:
    piece, bulk, stoop = Piece(), rng.uniform(0.8, 1.5), rng.uniform(-0.03, 0.14)
    for side in (-1, 1):
        foot = (rng.uniform(-0.14, 0.14), side * rng.uniform(0.07, 0.19), 0)
        piece.limb(pick(rng, [ROD, BOX]), livery.main, foot, (0, side * 0.06, 0.5), 0.12 * bulk)
        shoulder = (stoop, side * 0.16 * bulk, 0.76)
        piece.add(BALL, pick(rng, [livery.trim, livery.trim, livery.main]), shoulder, [0.17 * bulk] * 3)
        hand = np.add(shoulder, (rng.uniform(0.05, 0.28), side * rng.uniform(-0.15, 0.2), rng.uniform(-0.25, 0.15)))
        piece.limb(ROD, livery.main, shoulder, hand, 0.085 * bulk)
        held = rng.random() * (1 if side == 1 or livery.detail > 0.3 else 4) * (0.8 if livery.detail > 0.3 else 0.45)
        if held < 0.35:
            aim = np.array([rng.uniform(0.15, 0.55), rng.uniform(-0.3, 0.3), rng.uniform(-0.1, 0.35)])
            piece.limb(BOX, pick(rng, [livery.dark, livery.metal]), hand - aim * 0.3, hand + aim, 0.06, 0.08)
        elif held < 0.55 and livery.detail > 0.3:
            tip = hand + np.array([*rng.normal(0, 0.25, 2), rng.uniform(0.3, 0.9)])
            piece.limb(ROD, livery.any(rng), hand - (tip - hand) * 0.4, tip, 0.035)
            flag = rng.random() < 0.15
            piece.add(BOX, livery.any(rng), tip, (0.02, 0.4, 0.45) if flag else (0.03, 0.1, 0.18), rng.uniform(0, 3), 0.4)
        elif held < 0.72 and livery.detail > 0.3:
            piece.add(pick(rng, [frustum(12), BOX]), livery.trim, hand, (0.42, 0.33, 0.04), rng.normal(side * 0.6), 1.2)
    piece.add(pick(rng, [BALL, BALL, BOX]), livery.main, (stoop / 2, 0, 0.63), (0.25 * bulk, 0.31 * bulk, 0.42), 0, stoop)
    piece.add(BALL, pick(rng, [livery.skin, livery.main, livery.metal]), (stoop * 1.4, 0, 0.92), [0.18] * 3)
    if rng.random() < 0.6:
        piece.add(BOX, pick(rng, [livery.metal, livery.trim]), (stoop - 0.17 * bulk, 0, 0.7), (0.14, 0.25, 0.26))
    if rng.random() < 0.55 * livery.detail:
        _cloak(rng, piece, livery.any(rng))
    if rng.random() < 0.06:
        _wings(rng, piece, livery.trim, (-0.1, 0, 0.75), rng.uniform(0.5, 0.9))
    ornament(rng, piece, livery, livery.detail * 26, 0.085)
    return piece


def tiny_trooper(rng: Random, livery: Livery) -> Piece:
    """As much of a figure as shows at 6 mm."""
    piece = Piece()
    piece.add(frustum(5), livery.main, (0, 0, 0.22), (0.2, 0.3, 0.44))
    piece.add(ball(6), livery.main, (0, 0, 0.6), (0.32, 0.45, 0.5))
    piece.add(ball(6), pick(rng, [livery.skin, livery.main, livery.trim]), (0, 0, 0.92), [0.22] * 3)
    piece.add(BOX, livery.trim, (0, 0, 0.74), (0.16, 0.52, 0.13))
    piece.limb(BOX, pick(rng, [livery.dark, livery.metal]), (0, 0.1, 0.6), rng.normal((0.4, 0, 0.75), 0.15), 0.08)
    return piece


def beast(rng: Random, livery: Livery) -> Piece:
    """A horse, a monster or an insect, about 1.2 long, often ridden."""
    piece, hide = Piece(), livery.any(rng)
    height, girth, legs = rng.uniform(0.25, 0.5), rng.uniform(0.24, 0.5), pick(rng, [2, 2, 2, 3, 4])
    piece.add(ball(10), hide, (-0.05, 0, height), (0.85, girth, girth * 0.9))
    head = (0.55, rng.normal(0, 0.06), height + rng.uniform(-0.05, 0.3))
    piece.limb(ROD, hide, (0.25, 0, height), head, girth * 0.5)
    piece.add(BALL, livery.any(rng), head, (0.28, girth * 0.5, 0.16), 0, 0.5)
    piece.limb(SPIKE, livery.any(rng), (-0.4, 0, height), rng.normal((-0.7, 0, height), 0.1), 0.13)
    for along in np.linspace(-0.3, 0.25, legs):
        for side in (-1, 1):
            knee = (along + rng.normal(0, 0.07), side * girth * (0.45 if legs == 2 else 0.85), height * 0.7)
            piece.limb(ROD, hide, (along, side * 0.08, height), knee, 0.1)
            piece.limb(ROD, livery.any(rng), knee, (knee[0] + rng.normal(0, 0.07), knee[1], 0), 0.06)
    if rng.random() < 0.2:
        _wings(rng, piece, livery.any(rng), (0.1, 0, height + 0.1), rng.uniform(0.5, 1.0))
    ornament(rng, piece, livery, livery.detail * 40, 0.07)
    if rng.random() < 0.6:
        piece.mount(trooper(rng, livery), (0, 0, height - 0.15), 0.68)
    return piece


def spirit(rng: Random, livery: Livery) -> Piece:
    """Swirls of cloth, smoke or tentacles."""
    piece, paint, drift = Piece(), livery.any(rng), rng.normal(0, 0.18, 2)
    for _ in range(rng.integers(4, 10)):
        point, phase, swing = np.array([*rng.normal(0, 0.16, 2), rng.uniform(0, 0.3)]), rng.uniform(0, 7), rng.uniform(0.05, 0.3)
        for step in range(1, 5):
            after = np.array([*(drift * step / 4 + swing * np.array([math.cos(phase + step), math.sin(phase + step)])), step / 5])
            piece.limb(ROD, paint, point, after, 0.03 + step * 0.022)
            point = after
    piece.mount(trooper(rng, livery), (*drift, 0.3), 0.7)
    return piece


def vehicle(rng: Random, livery: Livery, length: float, width: float, height: float) -> Piece:
    """A hull that fills its length and width exactly; only barrels overhang."""
    alike = [s for s in livery.sculpts.vehicles if 0.75 < s.extent[0] / s.extent[1] * width / length < 1.5]
    if alike and rng.random() < 0.3:
        sculpt = pick(rng, alike)
        return cast(rng, sculpt, livery, np.array([length, width, height]) / sculpt.extent, 0.6 + width * 0.02)
    piece, deck, track = Piece(), height * rng.uniform(0.5, 0.7), width * rng.uniform(0.14, 0.26)
    running_gear, tall = pick(rng, [livery.dark, livery.dark, livery.main, livery.metal]), rng.uniform(0.45, 1.05)
    for side in (-1, 1):
        piece.add(BOX, running_gear, (0, side * (width - track) / 2, deck * tall / 2), (length, track, deck * tall))
    body = (length * rng.uniform(0.86, 1), width * rng.uniform(0.62, 0.98), deck * 0.8)
    piece.add(frustum(4, pick(rng, [1.0, 1.0, 0.9, 0.8])), livery.main, (0, 0, deck * 0.6), body)
    for _ in range(rng.integers(1, 4 + int(livery.detail * 16))):
        at = (rng.uniform(-0.36, 0.36) * length, rng.uniform(-0.22, 0.22) * width, deck)
        size = rng.uniform(0.06, 0.22) * length, rng.uniform(0.1, 0.45) * width, height * rng.uniform(0.03, 0.2)
        piece.add(pick(rng, [BOX, BOX, frustum(10)]), livery.any(rng), at, size)
    if rng.random() < 0.8:
        across, x, aim = width * rng.uniform(0.35, 0.62), rng.uniform(-0.15, 0.15) * length, rng.normal(0, 0.45)
        middle = (deck + height) / 2
        turret = pick(rng, [DISC, frustum(4, 0.8), frustum(8, 0.8)])
        piece.add(turret, livery.main, (x, 0, middle), (across * rng.uniform(1, 1.3), across, height - deck), aim)
        piece.add(frustum(10), livery.trim, (x, 0, height), (across * 0.35, across * 0.35, height * 0.1))
        reach = length * rng.uniform(0.3, 0.65)
        muzzle = (x + reach * math.cos(aim), reach * math.sin(aim), middle + rng.uniform(0, 0.1) * height)
        piece.limb(ROD, livery.any(rng), (x, 0, middle), muzzle, width * rng.uniform(0.05, 0.12))
    ornament(rng, piece, livery, livery.detail * length * 0.4, 1 + width * 0.02)
    return piece


def flier(rng: Random, livery: Livery) -> Piece:
    """An aircraft or a skimmer about 1.2 long, to go on a stem."""
    if livery.sculpts.vehicles and rng.random() < 0.5:
        sculpt = pick(rng, livery.sculpts.vehicles)
        return cast(rng, sculpt, livery, [1.2 / sculpt.extent[0]] * 3, 0.04)
    piece, sweep, span = Piece(), rng.uniform(-0.5, 0.1), rng.uniform(0.3, 0.7)
    piece.add(pick(rng, [ball(10), BOX]), livery.main, (0, 0, 0.1), (1.2, rng.uniform(0.15, 0.4), 0.2))
    for side in (-1, 1):
        piece.limb(BOX, livery.main, (0.1, 0, 0.1), (sweep, side * span, 0.1), rng.uniform(0.15, 0.4), 0.03)
    piece.add(BOX, livery.trim, (-0.45, 0, 0.25), (0.25, 0.03, 0.3))
    ornament(rng, piece, livery, livery.detail * 25, 0.05)
    return piece


Sculptor = Callable[[Random, Livery], Piece]
