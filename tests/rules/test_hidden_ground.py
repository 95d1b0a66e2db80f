"""The shading of hidden ground says what the ruling says."""

import numpy as np
import pytest
import shapely

from game.drawing.guides import LAYERS
from rules.findings import Truth
from rules.mechanics.sight import ask_sight
from rules.reading import position_from
from tests.support.tables import box, model, table

SIZE = {"width_cm": 120, "depth_cm": 80}
YARD = [[70, 8], [90, 8], [90, 26], [70, 26], [70, 23], [87, 23], [87, 11], [70, 11]]
TERRAIN = [
    box("woods", 10, 45, 45, 70, sigma_cm=0.2),
    box("hill", 95, 50, 112, 70, floor_cm=4),
    box("building", 52, 34, 62, 48, height_cm=9, sigma_cm=0.2),
    box("wall", 30, 8, 31, 28, height_cm=3.5),
    box("ruins", 72, 55, 84, 66, height_cm=8),
    {"id": "yard", "kind": "wall", "outline_cm": YARD, "height_cm": 5},
]


def shading(position, subject):
    marks = LAYERS["seen"](position, position.named(subject))
    return shapely.union_all([shapely.Polygon(mark.rings_cm[0], mark.rings_cm[1:]) for mark in marks])


@pytest.mark.parametrize(
    ("ruleset", "viewers"),
    [
        pytest.param("epic-ragnarok", [model("r.1", 15, 20, base="40x12", sigma_cm=0.1)], id="in the open"),
        pytest.param("epic-ragnarok", [model("r.1", 38, 52)], id="in a wood"),
        pytest.param("epic-ragnarok", [model("r.1", 100, 56, base="oval 60x35")], id="on a hill"),
        pytest.param("netea", [model("r.1", 44, 30, "skimmer", "popped-up")], id="popped up"),
        pytest.param("epic-ragnarok", [model(f"r.{n}", 8 + 3 * n, 8 + 4 * n) for n in range(6)], id="a formation"),
        pytest.param("homebrew-28mm", [model("r.1", 15, 20, base="32", sigma_cm=0.1)], id="28mm"),
        pytest.param("homebrew-28mm", [model("r.1", 100, 56, "very-large", base="60")], id="28mm, from above"),
    ],
)
def test_the_shading_agrees_with_the_ruling_away_from_its_border(ruleset, viewers):
    others = [model("bb.1", 46, 14, "war-engine", "very-large", base="100")]
    hidden = shading(position_from(table(*viewers, *others, terrain=TERRAIN, ruleset=ruleset, **SIZE)), "r")
    # A rule may turn on which side of a piece's edge a base is, and a spot has no width.
    borders = shapely.union_all([hidden.boundary, *(shapely.LinearRing(piece["outline_cm"]) for piece in TERRAIN)])
    spots = np.random.default_rng(0).uniform((2, 2), (118, 78), (70, 2))
    spots = spots[(shapely.distance(borders, shapely.points(spots)) > 2) & (np.hypot(*(spots - (46, 14)).T) > 8)]
    targets = [model(f"b.{n}", *spot, base="5") for n, spot in enumerate(spots)]
    position = position_from(table(*viewers, *others, *targets, terrain=TERRAIN, ruleset=ruleset, **SIZE))

    ruled = [ask_sight(position, position.members["r"], [target]).answer is Truth.NO for target in position.members["b"]]

    assert ruled == shapely.contains_xy(hidden, *spots.T).tolist()
    assert 0 < sum(ruled) < len(ruled)


def test_nothing_is_hidden_from_an_aircraft_or_on_a_bare_table():
    assert shading(position_from(table(model("r.1", 15, 20, "aircraft"), terrain=TERRAIN, **SIZE)), "r").is_empty
    assert shading(position_from(table(model("r.1", 15, 20))), "r").is_empty


def test_a_unit_in_plain_view_does_not_stand_in_its_own_shade():
    unit = [model(f"b.{n}", 50 + 4 * n, 40, base="40") for n in range(4)]
    hidden = shading(position_from(table(model("r.1", 10, 40), *unit, ruleset="homebrew-28mm", **SIZE)), "r")
    assert [shapely.contains_xy(hidden, x_cm, 40) for x_cm in (50, 62, 80)] == [False, False, True]
