"""What stands on a table, and what looks or is looked at, as arrays. Points are complex numbers, x + iy."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rules.errors import InputError
from rules.findings import EPSILON_CM, error_bar
from rules.geometry.beams import Beams, Rings, distinct, runs
from rules.geometry.obstruction import GRAZE_CM, Blockers, low_shares
from rules.geometry.shapes import MOST_GROWTH, Shape, as_points
from rules.mechanics.remembering import per_position
from rules.table.file import Model, Terrain
from rules.table.position import Position

GENEROUS, AS_MEASURED, STRICT = 1, 0, -1  # which way each error bar is pushed
MAX_CORNERS = 60_000  # of all the terrain that blocks sight or gives cover


def is_in(model: Model, piece: Terrain, shape: Shape, lean: int = AS_MEASURED) -> bool:
    """A model is in terrain when the centre of its base is."""
    margin = lean * error_bar(model.sigma_cm, piece.sigma_cm) + EPSILON_CM
    return math.dist(model.centre, shape.centre) <= shape.reach + abs(margin) and shape.depth_of(model.centre) >= -margin


def height_cm(position: Position, model: Model) -> float:
    assumed = position.rules.sight.assumed_heights
    by_class = max((assumed[trait] for trait in model.traits if trait in assumed), default=assumed.get("medium"))
    if (height := model.height_cm or by_class) is None:
        raise InputError(f"Sight needs the height of '{model.id}'; give the model a height.")
    return height


class Scenery:
    """The things that may block sight or give cover, numbered: the terrain, and then the models that block."""

    def __init__(self, position: Position) -> None:
        rule = position.rules.sight
        kinds = {name for name, kind in position.rules.terrain.items() if kind.sight != "open" or kind.cover}
        self.pieces = [piece for piece in position.table.terrain if piece.kind in kinds]
        if (corners := sum(len(piece.outline_cm) for piece in self.pieces)) > MAX_CORNERS:
            worst = max(self.pieces, key=lambda piece: len(piece.outline_cm))
            raise InputError(
                f"The terrain has {corners:,} corners, and sight can be judged among at most {MAX_CORNERS:,}; "
                f"trace it with fewer, starting with '{worst.id}', which has {len(worst.outline_cm):,}."
            )
        self.terrain = [row for row in position.terrain if row[0].kind in kinds]
        blocks = position.blocks_plan_sight if rule.method == "plan" else lambda _: rule.models_block
        self.models = [model for model in position.standing if blocks(model) and not position.is_aloft(model)]
        self.numbers = {model.id: number for number, model in enumerate(self.models, len(self.pieces))}
        self.group_numbers: dict[str | None, int] = {name: number for number, name in enumerate(position.groups)}
        things: list[Terrain | Model] = [*self.pieces, *self.models]
        self.names = [thing.id for thing in things]
        self.sigmas = np.array([thing.sigma_cm for thing in things], float)
        self.groups = np.array([-1] * len(self.pieces) + [self.group_numbers.get(model.group, -1) for model in self.models], int)
        self.sight = np.array([rule.sight for _, rule, _ in self.terrain] + ["model"] * len(self.models), str)
        self.centres = np.array([0] * len(self.pieces) + [complex(*model.centre) for model in self.models], complex)
        self.reach = np.array([0] * len(self.pieces) + [model.size.reach_cm for model in self.models], float)
        if self.terrain:
            rings = Rings([shape for _, _, shape in self.terrain])
            self.centres[: len(self.pieces)], self.reach[: len(self.pieces)] = rings.centres, rings.reach
        self.reach += 2 * MOST_GROWTH * self.sigmas + 15 * GRAZE_CM

    def shape(self, position: Position, thing: int) -> Shape:
        return self.terrain[thing][2] if thing < len(self.pieces) else position.shape(self.models[thing - len(self.pieces)])

    def beside(self, beams: Beams, among: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Which of some things may touch which beam, however the error bars are pushed: the beams, and the things."""
        wide, deep, ends = np.maximum(*beams.wide), np.maximum(*beams.deep), as_points(beams.middles()).reshape(-1, 2)
        things = np.flatnonzero(among)
        centres, reach = as_points(self.centres[things]), (self.reach[things] + np.hypot(wide, deep).max())[:, None]
        things = things[((centres + reach >= ends.min(0)) & (centres - reach <= ends.max(0))).all(1)]
        centres, reach, turn = self.centres[things], self.reach[things], beams.along.conj()
        aside = np.stack([turn.imag, turn.real, -(beams.start * turn).imag], 1) @ [
            centres.real,
            centres.imag,
            np.ones(len(things)),
        ]
        beam, thing = np.divmod(
            np.flatnonzero(np.subtract(np.abs(aside, out=aside), reach, out=aside) <= wide[:, None]), len(things)
        )
        half = beams.length[beam] / 2
        kept = np.abs(((centres[thing] - beams.start[beam]) * turn[beam]).real - half) <= half + deep[beam] + reach[thing]
        return beam[kept], things[thing[kept]]

    def blockers(
        self,
        position: Position,
        pair: np.ndarray,
        thing: np.ndarray,
        lean: int,
        *,
        depth_cm: np.ndarray | None = None,
        levels_cm: tuple[np.ndarray, np.ndarray, np.ndarray] | None = None,
    ) -> Blockers:
        """Things in the way of pairs, shrunk for a generous view and grown for a strict one.

        They are infinitely high, unless `levels_cm` has those of the eye, of what it looks at, and of the thing's top.
        """
        near, far = low_shares(*levels_cm) if levels_cm else (np.zeros(len(pair)), np.ones(len(pair)))
        rows = np.flatnonzero(near < far)
        things, numbers = distinct(thing[rows])
        parts = [self.shape(position, n).grown(-lean * 2 * float(self.sigmas[n])) for n in things.tolist()]
        counts = np.array([len(some) for some in parts], int)
        owners, shape = runs((counts.cumsum() - counts)[numbers], counts[numbers])
        rows, names = rows[owners], [self.names[n] for n in things.repeat(counts).tolist()]
        depth_cm = np.zeros(len(rows)) if depth_cm is None else depth_cm[rows]
        return Blockers([part for some in parts for part in some], names, pair[rows], shape, depth_cm, near[rows], far[rows])


scenery_of: Callable[[Position], Scenery] = per_position(Scenery)


@dataclass(frozen=True)
class Figures:
    """What looks or is looked at. `things` and `groups` hold the scenery's numbers, or -1 for none."""

    scenery: Scenery
    shapes: list[Shape]
    centres: np.ndarray
    sigmas: np.ndarray
    z_cm: np.ndarray
    heights_cm: np.ndarray
    things: np.ndarray
    groups: np.ndarray
    aloft: np.ndarray
    raised: np.ndarray

    @classmethod
    def of(cls, position: Position, models: Sequence[Model]) -> Figures:
        scenery, solid = scenery_of(position), position.rules.sight.method == "solid"
        return cls(
            scenery,
            [position.shape(model) for model in models],
            np.array([complex(*model.centre) for model in models]),
            np.array([model.sigma_cm for model in models], float),
            np.array([model.z_cm for model in models], float),
            np.array([height_cm(position, model) if solid else 0 for model in models], float),
            np.array([scenery.numbers.get(model.id, -1) for model in models]),
            np.array([scenery.group_numbers.get(model.group, -1) for model in models]),
            np.array([position.is_aloft(model) for model in models]),
            np.array([position.is_raised(model) for model in models]),
        )

    @cached_property
    def depths_cm(self) -> np.ndarray:
        """For each figure and piece of terrain, how far inside its centre is; -inf if no error bar would bring it in."""
        scenery, count = self.scenery, len(self.scenery.pieces)
        depths = np.full((len(self.centres), count), -np.inf)
        near = np.abs(self.centres[:, None] - scenery.centres[:count]) <= scenery.reach[:count] + 5 * self.sigmas[:, None]
        for piece in np.flatnonzero(near.any(0)).tolist():
            depths[near[:, piece], piece] = scenery.terrain[piece][2].depths_of(as_points(self.centres[near[:, piece]]))
        return depths

    def inside(self, lean: int) -> np.ndarray:
        """`is_in`, for each figure and piece of terrain."""
        bars = 2 * np.hypot(self.sigmas[:, None], self.scenery.sigmas[: len(self.scenery.pieces)])
        return self.depths_cm >= -lean * bars - EPSILON_CM

    @cached_property
    def floors_cm(self) -> np.ndarray:
        hills = np.array([piece.floor_cm * (rule.sight == "hill") for piece, rule, _ in self.scenery.terrain], float)
        return np.maximum(self.z_cm, (self.inside(AS_MEASURED) * hills).max(1, initial=0))

    def grown(self, lean: int) -> list[Shape]:
        margins = (lean * 2 * self.sigmas).tolist()
        return [shape.grown(margin)[0] if margin else shape for shape, margin in zip(self.shapes, margins, strict=True)]
