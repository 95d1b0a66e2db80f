"""Times `check` and sight on seeded, crowded tables. Each run starts from a validated table file, with nothing cached."""

from __future__ import annotations

import math
import statistics
from typing import Any

import numpy as np

from benchmarks.common import seconds
from rules.reading import position_from
from rules.system import ask, check
from rules.table.position import Position
from tests.support import tables

BASES = ("40x12", "25", "40x20", "oval 60x35", "20x20")


def crowded_table(seed: int, scale: int = 1) -> dict[str, Any]:
    """For each unit of `scale`: 25 formations of 12 and 30 terrain pieces on 180 x 120 cm. Formation `r0` has just doubled."""
    rng, size = np.random.default_rng(seed), np.array([180, 120]) * math.sqrt(scale)
    models, terrain, angles = [], [], np.arange(12) * math.tau / 12
    for number in range(25 * scale):
        corner = rng.uniform(5, size - 28)
        common: dict[str, Any] = {"base": BASES[number % 5], "speed_cm": 20, "sigma_cm": 0.08}
        for index in range(12):
            x, y = corner + np.array(divmod(index, 3)) * (6.5, 5) + rng.normal(0, 0.2, 2)
            models.append(tables.model(f"{'rb'[number % 2]}{number}.{index}", x, y, heading_deg=rng.normal(0, 10), **common))
    for number in range(30 * scale):
        outline = rng.uniform(8, size - 8) + np.c_[np.cos(angles), np.sin(angles)] * rng.uniform(4, 7, (12, 1))
        kind = ("woods", "ruins", "building", "hill", "marsh")[number % 5]
        terrain.append({"id": f"{kind}-{number}", "kind": kind, "outline_cm": outline.tolist(), "sigma_cm": 0.25})
    start = {model["id"]: [model["x_cm"] - 20, model["y_cm"] - 10] for model in models[:12]}
    action = tables.action("double", "r0", start=start)
    return tables.table(*models, terrain=terrain, action=action, width_cm=size[0], depth_cm=size[1])


def _check_ms(position: Position) -> float:
    return 1000 * seconds(lambda: check(Position(position.table, position.rules)), 5)


def _sight_ms(position: Position, target: str) -> float:
    return 1000 * seconds(lambda: ask(Position(position.table, position.rules), "sight", ["r0", target]), 3)


def main() -> None:
    medians = {}
    for acting in (True, False):
        for scale in (1, 10):
            files = [crowded_table(seed, scale) | ({} if acting else {"action": None}) for seed in range(7)]
            medians[scale] = statistics.median(_check_ms(position_from(file)) for file in files)
        what = "an action" if acting else "no action"
        print(f"check, {what}: {medians[1]:.1f} ms for 300 models; {medians[10] / medians[1]:.1f} times that for 3,000")
    positions = [position_from(crowded_table(seed)) for seed in range(7)]
    times = [_sight_ms(position, f"b{number}") for position in positions for number in range(1, 25, 2)]
    p95 = statistics.quantiles(times, n=20)[-1]
    print(f"sight, 12 to 12: median {statistics.median(times):.1f} ms, p95 {p95:.1f}, worst of {len(times)} {max(times):.1f}")


if __name__ == "__main__":
    main()
