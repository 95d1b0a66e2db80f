"""The armies and tables of the scripted games. Lengths are millimetres."""

from __future__ import annotations

from dataclasses import dataclass

from training.armies import Kind

Row = tuple[str, Kind, int, list[str], tuple[float, float]]  # group, kind, speed, traits, and where it deploys
Site = tuple[str, float, float]  # a kind of terrain and its place


@dataclass(frozen=True)
class Match:
    ruleset: str
    size: tuple[int, int]
    picture_wh: tuple[int, int]
    terrain_height: float
    sites: list[Site]
    rows: list[Row]


_SMALL_TABLE: list[Site] = [("building", 650, 405), ("ruins", 1100, 370), ("woods", 130, 410)]
_SAMPLE: list[Row] = [
    ("red-guard", Kind("stand", 40, 12, True, 8, 6), 15, ["infantry"], (370, 190)),
    ("red-tanks", Kind("vehicle", 40, 20, True, 11, 4), 20, ["vehicle"], (680, 200)),
    ("red-carriers", Kind("hull", 36, 23, True, 12, 2), 30, ["vehicle", "transport", "unbased"], (900, 170)),
    ("red-titan", Kind("figure", 60, 60, False, 60, 1), 20, ["war-engine"], (200, 200)),
    ("blue-raiders", Kind("stand", 25, 25, False, 8, 6), 15, ["infantry"], (330, 640)),
    ("blue-scouts", Kind("stand", 20, 20, True, 8, 4), 15, ["infantry", "scout"], (940, 690)),
    ("blue-armour", Kind("vehicle", 40, 20, True, 11, 4), 25, ["vehicle"], (700, 620)),
]
RIDERS = Kind("stand", 25, 25, False, 8, 3)
_SKIRMISH: list[Row] = [
    ("red-squad", Kind("figure", 25, 25, False, 30, 6), 15, ["infantry"], (330, 190)),
    ("blue-squad", Kind("figure", 32, 32, False, 34, 6), 15, ["infantry"], (330, 620)),
    ("red-heavies", Kind("figure", 40, 40, False, 42, 3), 15, ["infantry"], (850, 190)),
    ("blue-riders", Kind("beast", 60, 35, False, 45, 2), 30, ["bike"], (850, 620)),
]
_FORMATIONS = [
    (Kind("stand", 40, 12, True, 8, 12), 15, ["infantry"]),
    (Kind("vehicle", 40, 20, True, 11, 6), 20, ["vehicle"]),
    (Kind("stand", 25, 25, False, 8, 9), 15, ["infantry"]),
    (Kind("hull", 36, 23, True, 12, 6), 30, ["vehicle", "unbased"]),
    (Kind("stand", 20, 20, True, 8, 9), 15, ["infantry"]),
    (Kind("figure", 60, 60, False, 60, 1), 15, ["war-engine"]),
    (Kind("stand", 25, 25, False, 8, 8), 15, ["infantry"]),
    (Kind("vehicle", 40, 20, True, 11, 6), 25, ["vehicle"]),
    (Kind("stand", 40, 12, True, 8, 12), 15, ["infantry"]),
    (Kind("vehicle", 40, 20, True, 11, 6), 20, ["vehicle"]),
]
_TOURNAMENT: list[Row] = [
    (f"{side}-{number + 1}", *_FORMATIONS[(number + skip) % 10], (290 + 300 * (number % 5), ranks[number // 5]))
    for number in range(10)
    for side, skip, ranks in (("red", 0, (150, 330)), ("blue", 3, (960, 780)))
]
_MIDFIELD = ("woods", "building", "hill", "ruins", "woods", "building", "ruins", "woods")

MATCHES = {
    "sample": Match("epic-ragnarok", (1200, 800), (1920, 1080), 35, _SMALL_TABLE, _SAMPLE),
    "skirmish": Match("homebrew-28mm", (1200, 800), (1920, 1080), 65, _SMALL_TABLE, _SKIRMISH),
    "tournament": Match(
        "epic-ragnarok",
        (1800, 1200),
        (3840, 2160),
        35,
        [(kind, 165 + 210 * n, 600) for n, kind in enumerate(_MIDFIELD)],
        _TOURNAMENT,
    ),
}
