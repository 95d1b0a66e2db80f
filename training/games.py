"""Renders a scripted game, frame by frame, with what a referee should make of it. `python -m training.games --help`."""

from __future__ import annotations

import argparse
import itertools
import json
import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from training import scenery
from training.armies import Army
from training.matches import MATCHES, RIDERS, Match
from training.paint import Palette, Textures, noise
from training.scene import lamps
from training.solids import BOX, Piece
from training.tabletop import MAT_PX_PER_MM, Tabletop, base_text, framing
from training.validation import as_toml


def _grass(side_px: int) -> np.ndarray:
    rng = np.random.default_rng(1)
    patches = np.clip(noise(rng, side_px, 4, 256, 0.7) * 0.3 + 0.4, 0, 1)[..., None]
    colours = np.array([122, 140, 84]) * (1 - patches) + np.array([160, 146, 104]) * patches
    return np.clip(colours * (1 + 0.05 * noise(rng, side_px, 2, 16)[..., None]), 0, 255).astype(np.uint8)


def _stonework(palette: Palette, kind: str, height: float) -> scenery.Feature:
    """A plain grey building or ruin of a set size."""
    maker, extent, extra = (scenery.building, (150, 70), 60) if kind == "building" else (scenery.ruins, (110, 110), 0)
    first_paint, features = len(palette.rows), (maker(palette, height + extra) for _ in range(9999))
    feature = next(
        f
        for f in features
        if np.abs(np.ptp(f.outline, axis=0) - extent).max() < 12 and 30 < len(f.piece.parts) < 190 and f.piece.parts[0][0] is BOX
    )
    for paint in palette.rows[first_paint:]:
        paint[:6] = np.outer(palette.rng.uniform(0.4, 0.7, 2), (1, 0.97, 0.92)).ravel()
        paint[6] = 3  # a tile of plain noise
    squash = np.diag([1, 1, height / feature.height, 1])
    return replace(
        feature, piece=Piece([(mesh, squash @ matrix, paint) for mesh, matrix, paint in feature.piece.parts]), height=height
    )


def _landscape(palette: Palette, kind: str, height: float) -> scenery.Feature:
    """A small hill, or a small leafy wood with no base."""
    features = ((scenery.hill if kind == "hill" else scenery.woods)(palette, height) for _ in range(9999))
    small = (f for f in features if np.ptp(f.outline, axis=0).max() < 140)
    return next(f for f in small if kind == "hill" or (f.floor == 0.1 and len(f.piece.parts) > 200))


class Game:
    def __init__(self, folder: Path, match: Match, hands: bool) -> None:
        self.folder, self.match, self.hands, self.frames = folder, match, hands, list[dict[str, Any]]()
        self.table = table = Tabletop(2_000_003, Textures(None), match.size, _grass(round(match.size[0] * MAT_PX_PER_MM)))
        self.shot = framing(table.size, match.picture_wh, 66, (-0.04, 0.01))
        for terrain, x, y in match.sites:
            maker = _landscape if terrain in ("hill", "woods") else _stonework
            table.layout.add(maker(table.palette, terrain, match.terrain_height), (x, y, 0.03))
        self.armies = {
            side: Army(table.palette, table.mat_colour, np.array(rgb))
            for side, rgb in (("red", (0.8, 0.13, 0.1)), ("blue", (0.15, 0.3, 0.85)))
        }
        for group, kind, _, _, (x, y) in match.rows:
            for number, piece in enumerate(self.armies[group.split("-")[0]].unit(kind)):
                row, column = divmod(number, 2 if kind.count == 4 else 3)
                place = (x + (column - 1) * (kind.length + 17), y + row * (kind.width + 20))
                table.set_down(f"{group}.{number + 1}", kind, piece, *place, table.rng.normal(0, 0.2))

    def take(self, kind: str, **expected: Any) -> None:
        jpeg, truth = self.table.photograph(self.shot, 5)
        name, picture = f"{len(self.frames):02}.jpg", cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
        assert picture is not None
        cv2.imwrite(str(self.folder / name), picture, [cv2.IMWRITE_JPEG_QUALITY, 84])
        models = {m["id"]: [m["x_cm"], m["y_cm"], m["heading_deg"]] for m in truth["models"]}
        self.frames.append({"file": name, "kind": kind, **expected, "models": models})

    def activate(
        self,
        group: str,
        dx: float,
        dy: float,
        action: str,
        violations: tuple[str, ...] = (),
        then: Callable[[], None] = lambda: None,
    ) -> str:
        if self.hands:
            first = next(model for name, model in self.table.models.items() if name.startswith(group))
            arm = self.table.reach_over(first.x + dx / 2, first.y + dy / 2)
            self.take("hand")
            self.table.remove(arm)
        self.table.move(group, dx, dy, 1.5)
        then()
        self.take("activation", group=group, action=action, violations=list(violations))
        return group

    def shift(self, name: str, dx: float, dy: float) -> None:
        model = self.table.models[name]
        self.table.set_down(name, model.kind, self.table.lift(name), model.x + dx, model.y + dy, model.turn)

    def _disembark(self) -> None:
        pieces: list[Piece] = self.armies["red"].unit(RIDERS)
        for number, (carrier, dx, dy) in enumerate(((1, -5, 50), (2, -15, 48), (2, 25, 92))):
            at = self.table.models[f"red-carriers.{carrier}"]
            self.table.set_down(f"red-carriers.{number + 3}", RIDERS, pieces[number], at.x + dx, at.y + dy, 0)

    def _roll_dice(self, x: float, y: float) -> None:
        self.table.layout.add(scenery.dice(self.table.palette, 0), (x, y, 0.4))
        self.take("dice")

    def sample(self) -> Iterator[str]:
        """Yields each group that has been activated. Distances are millimetres."""
        table, act = self.table, self.activate
        yield act("blue-raiders", 20, -80, "advance")
        yield act("red-guard", -20, 280, "double", ("zone-of-control",))
        yield act("blue-armour", -20, -125, "advance")
        yield act("red-carriers", 20, 140, "advance", ("disembark",), self._disembark)
        self._roll_dice(480, 330)
        yield act("blue-scouts", -60, 20, "advance")
        table.lights = table.lights * np.array([1, 1, 1, 0.55]) * 0.85 + lamps(table.rng) * 0.15
        self.take("light")
        yield act("red-tanks", -110, 40, "advance")
        for strip in table.strips:
            table.remove(strip)
        self.take("strips lifted")
        yield act("red-titan", 60, 80, "advance")
        self.shot = self.shot.bumped((15, -10, 4), 0.012)
        self.take("bump")
        yield act("blue-raiders", 0, 100, "advance", ("coherency",), lambda: self.shift("blue-raiders.3", 85, -10))
        table.lift("red-guard.6")
        self._roll_dice(800, 150)
        yield act("red-guard", 0, -100, "advance")
        yield act("blue-armour", 20, 70, "advance")
        yield act("red-tanks", 100, -60, "advance")
        yield act("blue-scouts", 40, 0, "advance")
        yield act("red-carriers", 30, -40, "advance")
        yield act("red-titan", -40, -50, "advance")
        yield act("blue-raiders", 0, 30, "advance", then=lambda: self.shift("blue-raiders.3", -85, 10))
        yield from self.marches(45, 0, "advance")

    def marches(self, dx: float, dy: float, action: str) -> Iterator[str]:
        """Legal moves to and fro, without end."""
        for turn in itertools.count():
            for group, *_ in self.match.rows:
                way = (-1 if turn % 2 else 1) * (1 if group.startswith("red") else -1)
                yield self.activate(group, -dx * way, dy * way, action)

    def skirmish(self) -> Iterator[str]:
        return self.marches(30, 70, "move")

    def tournament(self) -> Iterator[str]:
        """Moves to and fro. Every fifth follows dice and a casualty; in the first turn every seventh leaves a straggler."""
        for number, (group, kind, *_) in enumerate(itertools.cycle(self.match.rows)):
            way = -1 if number // len(self.match.rows) % 2 else 1
            forward = 1 if group.startswith("red") else -1
            if number % 5 == 4 and kind.count > 1:
                self.table.lift(max(name for name in self.table.models if name.startswith(f"{group}.")))
                self._roll_dice(self.table.rng.uniform(300, 1500), 60 if way > 0 else 1140)
            turn, place = divmod(number, len(self.match.rows))
            straggle = {0: -120, 1: 120}.get(turn, 0) * (place % 7 == 6 and kind.count > 1)
            sidestep = partial(self.shift, f"{group}.1", straggle, 0)
            yield self.activate(group, 100 * way, 25 * way * forward, "advance", ("coherency",) * (straggle < 0), sidestep)

    def setup(self) -> dict[str, Any]:
        models: list[dict[str, Any]] = []
        for group, kind, speed, traits, _ in self.match.rows:
            models.append(
                {
                    "group": group,
                    "base": base_text(kind),
                    "count": kind.count,
                    "height_cm": math.ceil(kind.height) / 10,
                    "speed_cm": speed,
                    "traits": traits,
                }
                | ({"dc": 3} if "war-engine" in traits else {})
            )
            for carrier in (1, 2, 2) if "transport" in traits else ():
                models.append(
                    {"group": group, "base": "25", "speed_cm": 15, "traits": ["infantry"], "aboard": f"{group}.{carrier}"}
                )
        return {
            "format": 1,
            "ruleset": self.match.ruleset,
            "width_cm": self.match.size[0] / 10,
            "depth_cm": self.match.size[1] / 10,
            "terrain": self.table.terrain(),
            "groups": [{"id": row[0], "side": row[0].split("-")[0]} for row in self.match.rows],
            "models": models,
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--activations", type=int, default=12)
    parser.add_argument("--match", choices=MATCHES, default="sample")
    parser.add_argument("--hands", action="store_true", help="add a frame with an arm before each activation")
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    game = Game(args.folder, MATCHES[args.match], args.hands)
    game.take("opening")
    script = getattr(game, args.match)()
    for _ in range(args.activations):
        next(script)
    (args.folder / "setup.toml").write_text(as_toml(game.setup()))
    (args.folder / "truth.json").write_text(json.dumps(game.frames))


if __name__ == "__main__":
    main()
