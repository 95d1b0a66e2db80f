"""Renders an untidy evening of Epic for `benchmarks.evening`: two turns, photographed by hand from both sides."""

from __future__ import annotations

import argparse
import json
import math
from dataclasses import replace
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from training import scenery
from training.armies import Troop
from training.games import Game
from training.matches import RIDERS, Match, Muster, Site
from training.tabletop import base_text, framing
from training.validation import as_toml

_ROWS: list[Muster] = [
    ("red-guard", Troop("stand", 40, 12, True, 8, 12), 15, ["infantry"], (330, 250)),
    ("red-militia", Troop("stand", 25, 25, False, 8, 9), 15, ["infantry"], (520, 170)),
    ("red-tanks", Troop("vehicle", 40, 20, True, 11, 6), 20, ["vehicle"], (720, 200)),
    ("red-carriers", Troop("hull", 36, 23, True, 12, 2), 30, ["vehicle", "transport", "unbased"], (920, 170)),
    ("red-titan", Troop("figure", 60, 60, False, 60, 1), 20, ["war-engine"], (200, 170)),
    ("blue-raiders", Troop("stand", 25, 25, False, 8, 9), 15, ["infantry"], (330, 600)),
    ("blue-levy", Troop("stand", 40, 12, True, 8, 12), 15, ["infantry"], (540, 690)),
    ("blue-armour", Troop("vehicle", 40, 20, True, 11, 6), 25, ["vehicle"], (740, 680)),
    ("blue-scouts", Troop("stand", 20, 20, True, 8, 6), 15, ["infantry", "scout"], (960, 690)),
    ("blue-titan", Troop("figure", 60, 60, False, 60, 1), 20, ["war-engine"], (240, 770)),
]
_SITES: list[Site] = [("building", 620, 460), ("ruins", 1110, 470), ("woods", 90, 450)]
_MATCH = Match("epic-ragnarok", (1200, 900), (3200, 2400), 35, _SITES, _ROWS)
_RESERVE, _VETERANS = "red-veterans", Troop("stand", 32, 32, False, 9, 4)
_GAP_MM, _ELEVATION_DEG = 3, 52


class UntidyGame(Game):
    """Each frame says whose turn it is and who has acted in it. Distances are millimetres."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder, _MATCH, hands=False)
        self.turn, self.acted = 1, list[str]()
        self.near = framing(_MATCH.size, _MATCH.picture_wh, _ELEVATION_DEG, (-0.02, 0.005))
        pieces = {name: self.table.lift(name) for name in list(self.table.models)}
        for group, kind, _, _, (x, y) in _ROWS:
            for number in range(kind.count):
                (row, column), name = divmod(number, 3), f"{group}.{number + 1}"
                at = x + (column - 1) * (kind.length + _GAP_MM), y + row * (kind.width + _GAP_MM)
                self.table.set_down(name, kind, pieces[name], *at, self.table.rng.normal(0, 0.03))

    def snap(self, side: str, kind: str, **expected: Any) -> None:
        """From wherever that side's player happens to hold the phone."""
        camera, rng = self.near.camera, self.table.rng
        if side == "blue":
            about = np.diag([-1.0, -1, 1])
            camera = replace(camera, eye=about @ camera.eye + (*_MATCH.size, 0), axes=camera.axes @ about)
        x, y, z = rng.normal(0, 25, 3)
        self.shot = replace(self.near, camera=camera).bumped((x, y, z), rng.normal(0, 0.02))
        self.take(kind, turn=self.turn, acted=sorted(self.acted), **expected)

    def go(self, group: str, dx: float, dy: float, action: str = "advance", **expected: Any) -> None:
        self.table.move(group, dx, dy, 0.8)
        self.told(group, action, **expected)

    def told(self, group: str, action: str, **expected: Any) -> None:
        if action not in ("counter-charge", "withdraw", "consolidate", "teleport") and group not in self.acted:
            self.acted.append(group)
        self.snap(group.split("-")[0], "move", group=group, action=action, **expected)

    def shaken(self, side: str) -> None:
        self.snap(side, "bad")
        path = str(self.folder / self.frames[-1]["file"])
        cv2.imwrite(path, cv2.blur(np.asarray(cv2.imread(path)), (25, 7)))

    def first_turn(self) -> None:
        self.snap("red", "opening")
        self.go("red-guard", 0, 110)
        for strip in self.table.strips:
            self.table.remove(strip)
        self.go("blue-raiders", 0, -60)
        self.shift("blue-titan.1", 8, 5)
        self.go("red-tanks", 40, 90, slip="March")
        for number in (1, 2, 3):
            self.shift(f"blue-armour.{number}", 0, -90)
        self.told("blue-armour", "advance")
        for number in (4, 5, 6):
            self.shift(f"blue-armour.{number}", 0, -90)
        self.told("blue-armour", "advance")
        self.table.move("red-titan", 30, 90)
        self.shaken("red")
        self.told("red-titan", "advance")
        self.go("blue-levy", 0, -70)
        self.table.move("red-carriers", 0, 110, 0.8)
        for number, piece in enumerate(self.armies["red"].unit(RIDERS)):
            carrier = self.table.models[f"red-carriers.{1 if number == 0 else 2}"]
            self.table.set_down(f"red-carriers.{number + 3}", RIDERS, piece, carrier.x + 28 * (number == 2), carrier.y + 35, 0)
        self.told("red-carriers", "advance")
        self.go("blue-scouts", -20, -70)
        self.shift("red-guard.4", -7, 0)
        self.go("red-militia", -20, 170, "double")
        self.go("blue-titan", 0, -90)

    def assault(self) -> None:
        self.go("red-guard", 0, 57, "engage")  # a firefight: it stops outside the zones
        self.go("blue-raiders", 0, -43, "counter-charge")
        for name in ("red-guard.11", "blue-raiders.1", "blue-raiders.2"):
            self.table.lift(name)
        self.table.layout.add(scenery.dice(self.table.palette, 0), (800, 480, 0.4))
        self.snap("red", "losses", dice={"attacker": 4, "defender": 4})
        self.table.lift("blue-raiders.3")
        self.go("blue-raiders", 30, 240, "withdraw")
        self.go("red-guard", 0, 40, "consolidate")

    def second_turn(self) -> None:
        self.turn, self.acted = 2, []
        for number, piece in enumerate(self.armies["red"].unit(_VETERANS)):
            self.table.set_down(f"{_RESERVE}.{number + 1}", _VETERANS, piece, 900 + 36 * number, 400, 0)
        self.told(_RESERVE, "teleport")
        self.assault()
        self.go("blue-armour", 0, 70, slip="Just a nudge")
        self.table.move("red-tanks", -20, -70, 0.8)
        self.shift("red-tanks.1", -95, -20)
        self.told("red-tanks", "advance", violations=["coherency"])
        self.go("blue-levy", 0, 60)
        self.go(_RESERVE, 0, 70)
        self.shift("red-titan.1", -6, 6)
        self.go("blue-scouts", 30, 60)
        self.go("red-militia", 0, -80)
        self.go("blue-titan", -40, -60)
        self.go("red-carriers", 60, -40)
        self.go("red-titan", 0, 90)

    def setup(self) -> dict[str, Any]:
        table, height_cm = super().setup(), math.ceil(_VETERANS.height) / 10
        table["groups"].append({"id": _RESERVE, "side": "red"})
        row = {"group": _RESERVE, "base": base_text(_VETERANS), "count": _VETERANS.count, "height_cm": height_cm}
        table["models"].append(row | {"speed_cm": 15, "traits": ["infantry"]})
        return table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    evening = UntidyGame(folder)
    (folder / "setup.toml").write_text(as_toml(evening.setup()))
    evening.first_turn()
    evening.second_turn()
    (folder / "truth.json").write_text(json.dumps(evening.frames))


if __name__ == "__main__":
    main()
