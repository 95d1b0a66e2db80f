"""Renders a scripted game, frame by frame, with what a referee should make of it. `python -m training.games --help`."""

from __future__ import annotations

import argparse
import json
import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from training import scenery
from training.armies import Army, Kind
from training.paint import Textures, noise
from training.scene import lamps
from training.solids import BOX, Piece
from training.tabletop import Tabletop, base_text, framing
from training.validation import as_toml

Row = tuple[str, Kind, int, list[str], tuple[float, float]]  # group, kind, speed, traits, and where it deploys
EPIC: list[Row] = [
    ("red-guard", Kind("stand", 40, 12, True, 8, 6), 15, ["infantry"], (370, 190)),
    ("red-tanks", Kind("vehicle", 40, 20, True, 11, 4), 20, ["vehicle"], (680, 200)),
    ("red-carriers", Kind("hull", 36, 23, True, 12, 2), 30, ["vehicle", "transport", "unbased"], (900, 170)),
    ("red-titan", Kind("figure", 60, 60, False, 60, 1), 20, ["war-engine"], (200, 200)),
    ("blue-raiders", Kind("stand", 25, 25, False, 8, 6), 15, ["infantry"], (330, 640)),
    ("blue-scouts", Kind("stand", 20, 20, True, 8, 4), 15, ["infantry", "scout"], (940, 690)),
    ("blue-armour", Kind("vehicle", 40, 20, True, 11, 4), 25, ["vehicle"], (700, 620)),
]
RIDERS = Kind("stand", 25, 25, False, 8, 3)
SKIRMISH: list[Row] = [
    ("red-squad", Kind("figure", 25, 25, False, 30, 6), 15, ["infantry"], (330, 190)),
    ("red-heavies", Kind("figure", 40, 40, False, 42, 3), 15, ["infantry"], (850, 190)),
    ("blue-squad", Kind("figure", 32, 32, False, 34, 6), 15, ["infantry"], (330, 620)),
    ("blue-riders", Kind("beast", 60, 35, False, 45, 2), 30, ["bike"], (850, 620)),
]


class Game:
    def __init__(self, folder: Path, rows: list[Row], size_wh: tuple[int, int], hands: bool) -> None:
        self.folder, self.rows, self.hands, self.frames = folder, rows, hands, list[dict[str, Any]]()
        self.table = table = Tabletop(2_000_003, Textures(None), (1200, 800), self._grass())
        self.shot = framing(table.size, size_wh, 66, (-0.04, 0.01))
        first_paint, size = len(table.palette.rows), 35 if rows is EPIC else 65
        for maker, at, extent in ((scenery.building, (650, 405), (150, 70)), (scenery.ruins, (1100, 370), (110, 110))):
            features = (maker(table.palette, size + 60 * (maker is scenery.building)) for _ in range(999))
            feature = next(
                f
                for f in features
                if np.abs(np.ptp(f.outline, axis=0) - extent).max() < 12
                and 30 < len(f.piece.parts) < 190
                and f.piece.parts[0][0] is BOX
            )
            squat = Piece(
                [(mesh, np.diag([1, 1, size / feature.height, 1]) @ matrix, paint) for mesh, matrix, paint in feature.piece.parts]
            )
            table.layout.add(replace(feature, piece=squat, height=size), (*at, 0.03))
        for paint in table.palette.rows[first_paint:]:
            paint[:6] = np.outer(table.rng.uniform(0.4, 0.7, 2), (1, 0.97, 0.92)).ravel()
            paint[6] = 3  # a tile of plain noise
        woods = (scenery.woods(table.palette, size) for _ in range(999))
        table.layout.add(
            next(f for f in woods if np.ptp(f.outline, axis=0).max() < 140 and f.floor == 0.1 and len(f.piece.parts) > 200),
            (130, 410, 0),
        )
        self.armies = {
            side: Army(table.palette, table.mat_colour, np.array(rgb))
            for side, rgb in (("red", (0.8, 0.13, 0.1)), ("blue", (0.15, 0.3, 0.85)))
        }
        for group, kind, _, _, (x, y) in rows:
            for number, piece in enumerate(self.armies[group.split("-")[0]].unit(kind)):
                row, column = divmod(number, 2 if kind.count == 4 else 3)
                place = (x + (column - 1) * (kind.length + 17), y + row * (kind.width + 20))
                table.set_down(f"{group}.{number + 1}", kind, piece, *place, table.rng.normal(0, 0.2))

    @staticmethod
    def _grass() -> np.ndarray:
        rng = np.random.default_rng(1)
        patches = np.clip(noise(rng, 1920, 4, 256, 0.7) * 0.3 + 0.4, 0, 1)[..., None]
        colours = np.array([122, 140, 84]) * (1 - patches) + np.array([160, 146, 104]) * patches
        return np.clip(colours * (1 + 0.05 * noise(rng, 1920, 2, 16)[..., None]), 0, 255).astype(np.uint8)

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

    def epic(self) -> Iterator[str]:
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
        yield act("blue-raiders", 0, 30, "advance", then=lambda: self.shift("blue-raiders.3", -85, 10))
        yield from self.marches([row[0] for row in self.rows])

    def marches(self, groups: list[str]) -> Iterator[str]:
        """Legal moves to and fro, without end."""
        for turn in range(1000):
            for group in groups:
                way = (1 if turn % 2 else -1) * (1 if group.startswith("red") else -1)
                step = (45 * way, 0) if self.rows is EPIC else (30 * way, -70 * way)
                yield self.activate(group, *step, "advance" if self.rows is EPIC else "move")

    def setup(self) -> dict[str, Any]:
        models: list[dict[str, Any]] = []
        for group, kind, speed, traits, _ in self.rows:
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
            "ruleset": "epic-ragnarok" if self.rows is EPIC else "homebrew-28mm",
            "width_cm": 120,
            "depth_cm": 80,
            "terrain": self.table.terrain(),
            "groups": [{"id": row[0], "side": row[0].split("-")[0]} for row in self.rows],
            "models": models,
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--activations", type=int, default=12)
    parser.add_argument("--skirmish", action="store_true", help="28mm, in place of Epic")
    parser.add_argument("--hands", action="store_true", help="add a frame with an arm before each activation")
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    game = Game(args.folder, SKIRMISH if args.skirmish else EPIC, (1920, 1080), args.hands)
    game.take("opening")
    script = game.marches(["red-squad", "blue-squad", "red-heavies", "blue-riders"]) if args.skirmish else game.epic()
    for _ in range(args.activations):
        next(script)
    (args.folder / "setup.toml").write_text(as_toml(game.setup()))
    (args.folder / "truth.json").write_text(json.dumps(game.frames))


if __name__ == "__main__":
    main()
