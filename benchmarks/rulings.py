"""Times `check`, the questions that need sight, and the shading of hidden ground, on seeded, crowded tables.

Each run starts from a validated table file, with nothing cached. Each case has a process of its own, whose peak memory is shown.
"""

from __future__ import annotations

import argparse
import math
import multiprocessing
import resource
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from game.drawing.guides import LAYERS
from rules.errors import InputError
from rules.reading import position_from
from rules.system import ask, check
from rules.table.file import MAX_POINTS, MAX_TERRAIN
from rules.table.position import Position
from tests.support import tables

EPIC, SKIRMISH = "epic-ragnarok", "homebrew-28mm"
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


def armed_table(seed: int, ruleset: str, squad: int, scale: int = 1, corners: int = 200, pieces: int = 30) -> dict[str, Any]:
    """A crowded table whose terrain is traced in detail, and on which `red` faces `blue`, each of `squad` armed models."""
    rng, file = np.random.default_rng([seed, 1]), crowded_table(seed, scale)
    size, angles = np.array([file["width_cm"], file["depth_cm"]]), np.arange(corners) * math.tau / corners
    models, terrain, ranks = file["models"][2 * squad :], [], math.ceil(math.sqrt(squad / 2))
    weapons = [{"name": "rifle", "range_cm": 60}, {"name": "cannon", "range_cm": 120, "arc": "forward"}]
    for group, way in (("red", -1), ("blue", 1)):
        common: dict[str, Any] = {"sigma_cm": 0.08, "weapons": weapons, "facing_deg": 90 + 90 * way}
        for index in range(squad):
            row, rank = divmod(index, ranks)
            x, y = size / 2 + (way * (25 + 6.5 * rank), 4.5 * (row - squad / ranks / 2)) + rng.normal(0, 0.2, 2)
            models.append(tables.model(f"{group}.{index}", x, y, base=BASES[index % 5], heading_deg=rng.normal(0, 10), **common))
    for number in range(pieces * scale):
        radii = 5.5 + np.sin(angles * rng.integers(2, 6) + rng.uniform(0, math.tau)) + rng.uniform(-0.2, 0.2, corners)
        outline = rng.uniform(8, size - 8) + np.c_[np.cos(angles), np.sin(angles)] * radii[:, None]
        kind, height_cm = ("woods", "ruins", "building", "hill", "wall")[number % 5], rng.uniform(1, 8)
        piece = {"id": f"{kind}-{number}", "kind": kind, "outline_cm": outline.tolist(), "height_cm": height_cm}
        terrain.append(piece | {"floor_cm": height_cm * (kind == "hill"), "sigma_cm": 0.25})
    return tables.table(*models, terrain=terrain, ruleset=ruleset, width_cm=size[0], depth_cm=size[1])


def screened_table(seed: int, ruleset: str) -> dict[str, Any]:
    """Two groups of 300, and two staggered rows of buildings that hide every pair, but mostly not by one building alone."""
    file = armed_table(seed, ruleset, 300, scale=2, pieces=0)
    x, y = file["width_cm"] / 2, file["depth_cm"] / 2
    corners = [(x - 1 + 3 * (number % 2), y - 80 + 5 * number) for number in range(32)]
    boxes = [tables.box("building", x, y, x + 2, y + 9.8, id=f"house-{y:.0f}", height_cm=9, sigma_cm=0.25) for x, y in corners]
    return file | {"terrain": boxes}


def _ms(position: Position, work: Callable[[Position], object], runs: int = 1) -> float:
    """The median of the processor's time over some runs, each on a fresh position."""
    times = []
    for _ in range(runs):
        started = time.process_time()
        work(position.with_table(position.table))
        times.append(time.process_time() - started)
    return 1000 * statistics.median(times)


def _asking(question: str, *subjects: str) -> Callable[[Position], object]:
    return lambda position: ask(position, question, subjects)


def _spread(times: list[float]) -> str:
    p95 = f", p95 {statistics.quantiles(times, n=20)[-1]:.1f}" if len(times) >= 40 else ""
    return f"median {statistics.median(times):.1f} ms{p95}, worst of {len(times)} {max(times):.1f}"


def _checks(action: bool) -> str:
    medians = []
    for scale in (1, 10):
        files = [crowded_table(seed, scale) | ({} if action else {"action": None}) for seed in range(7)]
        medians.append(statistics.median(_ms(position_from(file), check, 5) for file in files))
    return f"{medians[0]:.1f} ms for 300 models; {medians[1] / medians[0]:.1f} times that for 3,000"


def _formations(question: str, ruleset: str = EPIC) -> str:
    """On the crowded table, of formation `r0` and each enemy."""
    files: list[dict[str, Any]] = [crowded_table(seed) | {"action": None, "ruleset": ruleset} for seed in range(7)]
    for piece in (piece for file in files for piece in file["terrain"]):
        piece["height_cm"] = 5
    works = [_asking(question, "r0", f"b{number}") for number in range(1, 25, 2)]
    return _spread(
        [_ms(position, work, 3 if question == "sight" else 1) for position in map(position_from, files) for work in works]
    )


def _armies(question: str, build: Callable[..., dict[str, Any]], *sizes: Any, **more: int) -> str:
    return _spread([_ms(position_from(build(seed, *sizes, **more)), _asking(question, "red", "blue")) for seed in range(5)])


def _refusal() -> str:
    position, started = position_from(armed_table(0, EPIC, 10, corners=MAX_POINTS, pieces=MAX_TERRAIN)), time.process_time()
    try:
        outcome = ask(position, "shoot", ["red", "blue"]).text
    except InputError as error:
        outcome = str(error)
    return f"{1000 * (time.process_time() - started):.0f} ms: {outcome}"


def _shading(ruleset: str, subject: str) -> str:
    """On a table of 10 pieces and 8 formations."""
    times = []
    for seed in range(7):
        file: dict[str, Any] = crowded_table(seed) | {"action": None, "ruleset": ruleset}
        terrain = [piece | {"height_cm": 5} for piece in file["terrain"] if piece["kind"] != "marsh"][:10]
        position = position_from(file | {"terrain": terrain, "models": file["models"][:96]})
        times.append(_ms(position, lambda fresh: list(LAYERS["seen"](fresh, fresh.named(subject))), 3))
    return _spread(times)


def _cases() -> Iterator[tuple[str, Callable[[], str]]]:
    yield "check, an action", partial(_checks, True)
    yield "check, no action", partial(_checks, False)
    for question in ("crossfire", "assault"):
        yield f"{question}, Epic, 12 to 12", partial(_formations, question)
    for game, ruleset in (("Epic", EPIC), ("28mm", SKIRMISH)):
        for question in ("sight", "cover"):
            yield f"{question}, {game}, 12 to 12", partial(_formations, question, ruleset)
        yield f"sight, {game}, 300 to 300", partial(_armies, "sight", armed_table, ruleset, 300, scale=2)
        yield f"sight, {game}, 300 to 300, all hidden", partial(_armies, "sight", screened_table, ruleset)
        shoot = partial(_armies, "shoot", armed_table, ruleset)
        yield f"shoot, {game}, 10 to 10, 30 pieces of 200 corners", partial(shoot, 10)
        yield f"shoot, {game}, ten times the models, pieces and area", partial(shoot, 10, scale=10)
        yield f"shoot, {game}, 100 to 100", partial(shoot, 100)
        yield f"shoot, {game}, 100 to 100, on ten times the table", partial(shoot, 100, scale=10)
        yield f"shoot, {game}, 60 pieces of 1,000 corners", partial(shoot, 10, corners=MAX_POINTS, pieces=60)
        yield f"hidden ground, {game}, a model", partial(_shading, ruleset, "r0.0")
        yield f"hidden ground, {game}, a formation of 12", partial(_shading, ruleset, "r0")
    yield "shoot, past the limit on corners", _refusal


def _with_memory(case: Callable[[], str]) -> str:
    return f"{case()} (peak {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6:.0f} MB)"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="part of the names of the cases to run")
    only = parser.parse_args().only
    for name, case in _cases():
        if only in name:
            with multiprocessing.Pool(1) as pool:
                print(f"{name}: {pool.apply(_with_memory, [case])}", flush=True)


if __name__ == "__main__":
    main()
