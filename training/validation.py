"""Renders whole tables with their truth, on which constants are chosen. `python -m training.validation --help`."""

from __future__ import annotations

import argparse
import json
from collections import Counter
from pathlib import Path
from typing import Any

from training.armies import Army, random_kind
from training.paint import Textures
from training.scene import lamps
from training.tabletop import Tabletop, base_text, framing

FIRST_SEED = 1_000_000  # far from the training patches' seeds
CAMERAS = {"overhead-4k": ((3840, 2160), 86), "tripod-4k": ((3840, 2160), 56), "tripod-1080p": ((1920, 1080), 62)}


def as_toml(data: dict[str, Any]) -> str:
    """Enough TOML for a set-up: plain values, then lists of flat tables."""

    def lines(row: dict[str, Any]) -> str:
        return "".join(f"{key} = {json.dumps(value)}\n" for key, value in row.items())

    lists = {key: rows for key, rows in data.items() if isinstance(rows, list)}
    head = lines({key: value for key, value in data.items() if key not in lists})
    return head + "".join(f"\n[[{key}]]\n{lines(row)}" for key, rows in lists.items() for row in rows)


def render_table(number: int, textures: Textures, folder: Path) -> None:
    scale, camera = (6, 28)[number % 2], list(CAMERAS)[number % 3]
    table = Tabletop(FIRST_SEED + number, textures, (1800, 1200) if scale == 6 else (1524, 1118))
    table.layout.dress(35 if scale == 6 else 70, 9, 10)
    shot = framing(table.size, *CAMERAS[camera], (table.rng.uniform(-0.08, 0.03), 0.01))
    folder = folder / f"{number:02}-{scale}mm-{camera}"
    folder.mkdir(parents=True, exist_ok=True)
    frames: dict[str, Any] = {}

    def take(name: str, sensor_seed: int) -> None:
        jpeg, frames[name] = table.photograph(shot, sensor_seed)
        (folder / f"{name}.jpg").write_bytes(jpeg)

    take("empty", number)
    for side in ("one", "two"):
        army = Army(table.palette, table.mat_colour)
        for count in range(1, 8):
            table.deploy(f"{side}-{count}", army, random_kind(table.rng, scale))
    take("deployed", number)
    kinds = {name.split(".")[0]: model.kind for name, model in table.models.items()}
    counts, movers = Counter(name.split(".")[0] for name in table.models), list(kinds)[1::5]
    for group in movers:
        first = table.models[f"{group}.1"]
        table.move(
            group, *((table.size[axis] / 2 - at) * 0.2 + table.rng.normal(0, 70) for axis, at in enumerate((first.x, first.y)))
        )
    table.lights = (table.lights * 0.8 + lamps(table.rng) * 0.2).copy()
    take("moved", number + 100)
    for strip in table.strips:
        table.remove(strip)
    reached = table.models[f"{movers[0]}.1"]
    table.reach_over(reached.x, reached.y - 30)
    shot = shot.bumped((12, -8, 3), 0.015)
    take("reach", number + 100)

    setup = {
        "format": 1,
        "ruleset": "epic-ragnarok" if scale == 6 else "homebrew-28mm",
        "width_cm": table.size[0] / 10,
        "depth_cm": table.size[1] / 10,
        "terrain": table.terrain(),
        "groups": [{"id": group, "side": group.split("-")[0]} for group in kinds],
        "models": [
            {"group": group, "base": base_text(kind), "count": counts[group], "traits": ["unbased"] * (kind.build == "hull")}
            for group, kind in kinds.items()
        ],
    }
    (folder / "table.toml").write_text(as_toml(setup))
    (folder / "truth.json").write_text(json.dumps({"tags_cm": table.tags_cm, "movers": movers, "frames": frames}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=12)
    parser.add_argument("--textures", type=Path, help="a folder of more ground textures, as JPEG")
    parser.add_argument("--meshes", type=Path, help="a folder of sculpts, as for training.patches")
    args = parser.parse_args()
    textures = Textures(args.textures, args.meshes)
    for number in range(args.count):
        render_table(number, textures, args.folder)


if __name__ == "__main__":
    main()
