"""Line of sight: what stands between two models, and whether the error bars change the answer."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import shapely

from rules.errors import InputError
from rules.findings import EPSILON_CM, Answer, Truth, error_bar, listed
from rules.geometry.shapes import Shape
from rules.geometry.sightlines import Blocker, Lines, clear_line, corridor_between
from rules.table.file import Model, Point, Terrain
from rules.table.position import Position

# Which way each error bar is pushed.
GENEROUS, AS_MEASURED, STRICT = 1, 0, -1


def is_in(model: Model, piece: Terrain, shape: Shape, lean: int = AS_MEASURED) -> bool:
    """A model is in terrain when the centre of its base is."""
    margin = lean * error_bar(model.sigma_cm, piece.sigma_cm) + EPSILON_CM
    return math.dist(model.centre, shape.centre) <= shape.reach + abs(margin) and shape.depth_of(model.centre) >= -margin


def top_cm(position: Position, model: Model, share: float = 1.0) -> float:
    """The level of the model's top, or of a share of its height."""
    assumed = position.rules.sight.assumed_heights
    by_class = max((assumed[trait] for trait in model.traits if trait in assumed), default=assumed.get("medium"))
    if (height := model.height_cm or by_class) is None:
        raise InputError(f"Sight needs the height of '{model.id}'; give it a height_cm.")
    hills = (piece.floor_cm for piece, rule, shape in position.terrain if rule.sight == "hill" and is_in(model, piece, shape))
    return max([model.z_cm, *hills]) + height * share


@dataclass(frozen=True)
class Outlook:
    """One viewer and one target, with every error bar pushed one way."""

    position: Position
    viewer: Model
    target: Model
    lean: int

    def _nearby(self) -> tuple[list[tuple[Terrain, str, Shape]], list[Model]]:
        position, slack = self.position, 4 * max(self.viewer.sigma_cm, self.target.sigma_cm) + 0.01
        corridor = corridor_between(position.shape(self.viewer), position.shape(self.target))
        terrain: list[tuple[Terrain, str, Shape]] = [
            (piece, rule.sight, shape)
            for piece, rule, shape in position.terrain
            if rule.sight != "open" and corridor.distance(shape.core) <= slack + 4 * piece.sigma_cm
        ]
        ends = (self.viewer.id, self.target.id)
        return terrain, [
            model for model in position.around(corridor, slack) if model.id not in ends and not position.is_aloft(model)
        ]

    def _blockers(self, name: str, shape: Shape, sigma_cm: float, depth_cm: float = 0, top: float = math.inf) -> list[Blocker]:
        return [Blocker(name, part, depth_cm, top) for part in shape.grown(-self.lean * 2 * sigma_cm)]

    def is_raised(self, model: Model) -> bool:
        hills = ((piece, shape) for piece, rule, shape in self.position.terrain if rule.sight == "hill")
        return self.position.is_raised(model) or any(is_in(model, piece, shape, self.lean) for piece, shape in hills)

    def _in_plan(self) -> Iterator[Blocker]:
        """Terrain and some models are infinitely high, except to one that is raised and nearer to them."""
        position, pair, rule = self.position, (self.viewer, self.target), self.position.rules.sight
        raised = [self.is_raised(model) for model in pair]
        if all(raised) or any(position.is_aloft(model) for model in pair):
            return

        def is_seen_over(shape: Shape, sigma_cm: float) -> bool:
            if not any(raised):
                return False
            high, low = (position.shape(model).gap(shape) for model in (pair if raised[0] else pair[::-1]))
            margin = low - high + self.lean * error_bar(self.viewer.sigma_cm, self.target.sigma_cm, sigma_cm, sigma_cm)
            return low > 0 and margin > (-EPSILON_CM if rule.pop_up_tie_sees else EPSILON_CM)

        terrain, models = self._nearby()
        for piece, sight, shape in terrain:
            inside = any(is_in(model, piece, shape, self.lean) for model in pair)
            if not (inside and sight == "hill") and not is_seen_over(shape, piece.sigma_cm):
                yield from self._blockers(piece.id, shape, piece.sigma_cm, rule.into_terrain if inside else 0)
        for model in models:
            if position.blocks_plan_sight(model) and not is_seen_over(position.shape(model), model.sigma_cm):
                yield from self._blockers(model.id, position.shape(model), model.sigma_cm)

    def _in_solid(self) -> Iterator[Blocker]:
        """Upright prisms. What is not known of a piece, its walls or its height, blocks only the strict view."""
        position, pair = self.position, (self.viewer, self.target)
        terrain, models = self._nearby()
        walls = [shape.core for piece, _, shape in position.terrain if piece.kind == "wall"]
        for piece, sight, shape in terrain:
            if sight == "unknown-walls" and any(shape.core.intersection(wall).area > wall.area / 2 for wall in walls):
                continue
            height = piece.height_cm if piece.height_cm is not None else piece.floor_cm if sight == "hill" else None
            indoors = sight != "hill" and any(is_in(m, piece, shape) and m.z_cm < (height or 0) - 0.5 for m in pair)
            if self.lean == STRICT or not (sight == "unknown-walls" or height is None or indoors):
                yield from self._blockers(piece.id, shape, piece.sigma_cm, top=math.inf if height is None else height)
        for model in models if position.rules.sight.models_block else ():
            if model.group is None or model.group not in (self.viewer.group, self.target.group):
                yield from self._blockers(model.id, position.shape(model), model.sigma_cm, top=top_cm(position, model))

    def blockers(self) -> list[Blocker]:
        return list(self._in_plan() if self.position.rules.sight.method == "plan" else self._in_solid())

    def heights(self) -> tuple[float, float]:
        if self.position.rules.sight.method == "plan":
            return 0.0, 0.0
        return top_cm(self.position, self.viewer, self.position.rules.sight.eye_level), top_cm(self.position, self.target)

    def line(self) -> tuple[Point, Point] | None:
        viewer, target = (self.position.shape(m).grown(self.lean * 2 * m.sigma_cm)[0] for m in (self.viewer, self.target))
        return clear_line(viewer, target, self.blockers(), self.heights())

    def in_the_way(self) -> tuple[str, ...]:
        """The blockers that hide the target by themselves; failing that, all that stand in the corridor."""
        viewer, target, heights = self.position.shape(self.viewer), self.position.shape(self.target), self.heights()
        blockers = [blocker for blocker in self.blockers() if blocker.top_cm > min(heights)]
        alone = [blocker for blocker in blockers if not clear_line(viewer, target, [blocker], heights)]
        return tuple(dict.fromkeys(blocker.id for blocker in alone or blockers))


def sees(position: Position, viewer: Model, target: Model) -> tuple[Truth, tuple[Point, Point] | None]:
    """Whether any part of one model sees any part of the other, and along which line."""
    hopeful = Outlook(position, viewer, target, GENEROUS).line()
    if hopeful is None:
        return Truth.NO, None
    certain = Outlook(position, viewer, target, STRICT).line()
    return (Truth.YES, certain) if certain else (Truth.TOO_CLOSE, hopeful)


class _Sieve:
    """A quick test of many pairs at once, which spares most hidden ones the exact search."""

    def __init__(self, position: Position, viewers: list[Model], targets: list[Model]) -> None:
        self.position, self.models = position, viewers + targets
        self.shapes = [position.shape(model) for model in self.models]
        self.sigmas = np.array([model.sigma_cm for model in self.models])
        self.pairs = np.mgrid[: len(viewers), len(viewers) : len(self.models)].reshape(2, -1).T
        centres = np.array([model.centre for model in self.models])[self.pairs]
        order = np.linalg.norm(centres[:, 1] - centres[:, 0], axis=1).argsort(kind="stable")
        self.pairs, self.centres = self.pairs[order], centres[order]
        spread = shapely.convex_hull(shapely.multipoints(np.vstack([model.centre for model in self.models])))
        self.terrain = [row for row in position.terrain if row[1].sight != "open" and spread.distance(row[2].core) < 1]

    def _rails(self, lean: int) -> np.ndarray:
        """For each pair, two parallel lines with all of its lines of sight between them."""
        normals = Lines.through(self.centres[:, 0], self.centres[:, 1]).normals
        widths = np.array([np.abs((shape.vertices - shape.centre) @ normals.T).max(0) + shape.radius for shape in self.shapes])
        half = (widths + 3 * max(lean, 0) * self.sigmas[:, None])[self.pairs.T, np.arange(len(normals))].max(0)
        return shapely.linestrings([self.centres + side * (normals * half[:, None])[:, None] for side in (-1, 1)])

    def _too_high(self, piece: Terrain, sight: str, gaps: np.ndarray, slack: float, raised: np.ndarray) -> np.ndarray:
        """The pairs that surely do not see over a piece, given each model's gap to it."""
        if self.position.rules.sight.method != "plan":
            tops = np.array([top_cm(self.position, model) for model in self.models])[self.pairs]
            return (tops.max(1) < (piece.height_cm or 0)) & (sight != "unknown-walls")
        up, flying = raised[self.pairs], np.array([self.position.is_aloft(model) for model in self.models])[self.pairs]
        nearer = gaps[self.pairs] < gaps[self.pairs[:, ::-1]] + slack
        return ~(flying.any(1) | up.all(1) | (up & nearer).any(1))

    def hopeful(self, lean: int) -> Iterator[tuple[Model, Model]]:
        """The pairs, nearest first, except those whose rails are both cut by one piece of terrain that neither touches."""
        hidden, rails = np.zeros(len(self.pairs), bool), self._rails(lean)
        raised = np.array([Outlook(self.position, model, model, lean).is_raised(model) for model in self.models])
        cores, radii = [shape.core for shape in self.shapes], np.array([shape.radius for shape in self.shapes])
        for piece, rule, shape in self.terrain:
            slack = error_bar(self.sigmas.max(), self.sigmas.max(), piece.sigma_cm, piece.sigma_cm) + EPSILON_CM
            gaps = shapely.distance(cores, shape.core) - radii
            blocks = self._too_high(piece, rule.sight, gaps, slack, raised)
            for part in shape.grown(-lean * 2 * piece.sigma_cm):
                shapely.prepare(part.core)
                outside = (shapely.distance(cores, part.core.convex_hull) - radii > 3 * max(lean, 0) * self.sigmas) & (
                    gaps > slack * lean
                )
                tried = blocks & ~hidden & outside[self.pairs].all(1)
                hidden[tried] = shapely.intersects(part.core, rails[:, tried]).all(0)
        return ((self.models[viewer], self.models[target]) for viewer, target in self.pairs[~hidden])


def ask_sight(position: Position, viewers: list[Model], targets: list[Model]) -> Answer:
    """Yes if any viewer sees any target. The nearest pair that settles the question is the one reported."""
    sieve = _Sieve(position, viewers, targets)
    settling = (
        (pair, truth, line)
        for truth, lean in ((Truth.YES, STRICT), (Truth.TOO_CLOSE, GENEROUS))
        for pair in sieve.hopeful(lean)
        if (line := Outlook(position, *pair, lean).line())
    )
    (viewer, target), truth, line = next(settling, (tuple(sieve.models[index] for index in sieve.pairs[0]), Truth.NO, None))
    gap, blockers = position.gap(viewer, target), tuple[str, ...]()
    if truth is Truth.YES:
        text = f"{viewer.id} can see {target.id}, {position.say(gap)} away."
    elif truth is Truth.NO:
        blockers = Outlook(position, viewer, target, GENEROUS).in_the_way()
        others = ", nor can any other pair see each other" * (len(sieve.pairs) > 1)
        text = f"{viewer.id} cannot see {target.id}, {position.say(gap)} away, past {listed(blockers)}{others}."
    else:
        blockers = Outlook(position, viewer, target, STRICT).in_the_way()
        text = (
            f"Whether {viewer.id} can see {target.id}, {position.say(gap)} away, past {listed(blockers) or 'the terrain'} "
            "is too close to call; look along the table."
        )
    line = line or position.shape(viewer).shortest_line(position.shape(target))
    return Answer("sight", truth, (viewer.id, target.id), text, gap, None, line, blockers)
