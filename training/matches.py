"""The armies and tables of the scripted games. Lengths are millimetres."""

from __future__ import annotations

from dataclasses import dataclass

from training.armies import Troop

Muster = tuple[str, Troop, int, list[str], tuple[float, float]]  # group, kind, speed, traits, and where it deploys
Site = tuple[str, float, float]  # a kind of terrain and its place


@dataclass(frozen=True)
class Match:
    ruleset: str
    size: tuple[int, int]
    picture_wh: tuple[int, int]
    terrain_height: float
    sites: list[Site]
    rows: list[Muster]


_SMALL_TABLE: list[Site] = [("building", 650, 405), ("ruins", 1100, 370), ("woods", 130, 410)]
_SAMPLE: list[Muster] = [
    ("red-guard", Troop("stand", 40, 12, True, 8, 6), 15, ["infantry"], (370, 190)),
    ("red-tanks", Troop("vehicle", 40, 20, True, 11, 4), 20, ["vehicle"], (680, 200)),
    ("red-carriers", Troop("hull", 36, 23, True, 12, 2), 30, ["vehicle", "transport", "unbased"], (900, 170)),
    ("red-titan", Troop("figure", 60, 60, False, 60, 1), 20, ["war-engine"], (200, 200)),
    ("blue-raiders", Troop("stand", 25, 25, False, 8, 6), 15, ["infantry"], (330, 640)),
    ("blue-scouts", Troop("stand", 20, 20, True, 8, 4), 15, ["infantry", "scout"], (940, 690)),
    ("blue-armour", Troop("vehicle", 40, 20, True, 11, 4), 25, ["vehicle"], (700, 620)),
]
RIDERS = Troop("stand", 25, 25, False, 8, 3)
_SKIRMISH: list[Muster] = [
    ("red-squad", Troop("figure", 25, 25, False, 30, 6), 15, ["infantry"], (330, 190)),
    ("blue-squad", Troop("figure", 32, 32, False, 34, 6), 15, ["infantry"], (330, 620)),
    ("red-heavies", Troop("figure", 40, 40, False, 42, 3), 15, ["infantry"], (850, 190)),
    ("blue-riders", Troop("beast", 60, 35, False, 45, 2), 30, ["bike"], (850, 620)),
]
_FORMATIONS = [
    (Troop("stand", 40, 12, True, 8, 12), 15, ["infantry"]),
    (Troop("vehicle", 40, 20, True, 11, 6), 20, ["vehicle"]),
    (Troop("stand", 25, 25, False, 8, 9), 15, ["infantry"]),
    (Troop("hull", 36, 23, True, 12, 6), 30, ["vehicle", "unbased"]),
    (Troop("stand", 20, 20, True, 8, 9), 15, ["infantry"]),
    (Troop("figure", 60, 60, False, 60, 1), 15, ["war-engine"]),
    (Troop("stand", 25, 25, False, 8, 8), 15, ["infantry"]),
    (Troop("vehicle", 40, 20, True, 11, 6), 25, ["vehicle"]),
    (Troop("stand", 40, 12, True, 8, 12), 15, ["infantry"]),
    (Troop("vehicle", 40, 20, True, 11, 6), 20, ["vehicle"]),
]
_TOURNAMENT: list[Muster] = [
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
