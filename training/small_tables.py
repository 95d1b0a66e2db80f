"""Renders the two small tables on which the tests hold the detector's accuracy. `python -m training.small_tables DIR`."""

from __future__ import annotations

import argparse
import json
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from training import scenery
from training.armies import Army, Troop
from training.paint import Textures
from training.solids import Piece, regular
from training.tabletop import Framing, Tabletop, base_text, framing

FIRST_SEED, SIZE, PICTURE_WH, HILL = 3_000_000, (900, 620), (1600, 1200), (300, 330)
# The first unit of each stands on the hill.
TABLES = {
    "28mm": [Troop("figure", 25, 25, False, 30, 5), Troop("figure", 32, 32, False, 34, 8), Troop("beast", 60, 35, False, 45, 3)],
    "6mm": [Troop("stand", 25, 25, False, 8, 5), Troop("stand", 40, 12, True, 8, 10), Troop("vehicle", 40, 20, True, 11, 5)],
}


def _opposite(shot: Framing) -> Framing:
    half_turn, camera = np.array([-1, -1, 1]), shot.camera
    return replace(shot, camera=replace(camera, eye=camera.eye * half_turn + (*SIZE, 0), axes=camera.axes * half_turn))


def render(name: str, seed: int, textures: Textures, folder: Path) -> None:
    table, kinds = Tabletop(seed, textures, SIZE), TABLES[name]
    top, hill = regular(14) * (190, 150), Piece()
    hill.prism(table.palette.ground(scenery.earth(table.rng)), top, 25)
    table.layout.add(scenery.Feature("hill", hill, top, 25, 25), (*HILL, 0))
    table.layout.dress(kinds[0].height + 30, 3, 4)
    shot, frames = framing(SIZE, PICTURE_WH, 55, (-0.03, 0.01)), {}
    frames["empty"] = table.photograph(shot)[0]
    armies = {side: Army(table.palette, table.mat_colour) for side in ("one", "two")}
    for number, piece in enumerate(armies["one"].unit(kinds[0])):
        table.set_down(f"one-0.{number + 1}", kinds[0], piece, HILL[0] + 28 * (number - 2), HILL[1] + 30 * (number % 2) - 15, 0)
    for side, army in armies.items():
        for number, kind in enumerate(kinds[1:], 1):
            table.deploy(f"{side}-{number}", army, kind)
    frames["deployed"], truth = table.photograph(shot, 1)
    frames["opposite"] = table.photograph(_opposite(shot), 2)[0]
    for model in truth["models"]:
        model["pixel"] = shot.pixels(np.array([[model["x_cm"], model["y_cm"], model["z_cm"]]]) * 10)[0].round(1).tolist()
    truth["table"] = {
        "ruleset": "homebrew-28mm" if name == "28mm" else "epic-ragnarok",
        "width_cm": SIZE[0] / 10,
        "depth_cm": SIZE[1] / 10,
        "terrain": table.terrain(),
        "groups": [{"id": group, "side": group[:3]} for group in dict.fromkeys(model["group"] for model in truth["models"])],
        "models": [{"group": model_id.split(".")[0], "base": base_text(model.kind)} for model_id, model in table.models.items()],
    }
    (folder / f"{name}.json").write_text(json.dumps(truth))
    for frame, jpeg in frames.items():
        picture = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
        assert picture is not None
        cv2.imwrite(str(folder / f"{name}-{frame}.jpg"), picture, [cv2.IMWRITE_JPEG_QUALITY, 80])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder, textures = parser.parse_args().folder, Textures(None)
    folder.mkdir(parents=True, exist_ok=True)
    for number, name in enumerate(TABLES):
        render(name, FIRST_SEED + number, textures, folder)


if __name__ == "__main__":
    main()
