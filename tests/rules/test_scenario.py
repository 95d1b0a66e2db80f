import pytest

import tapeless
from tests.support.tables import action, model, table, verdict

FIELD = {"width_cm": 180, "depth_cm": 120, "edges": {"r": "near", "b": "far"}}
SPOTS = [(90, 0), (40, 40), (140, 40), (40, 80), (140, 80), (90, 120)]
OBJECTIVES = [{"id": f"o{n}", "x_cm": x, "y_cm": y} for n, (x, y) in enumerate(SPOTS)]


@pytest.mark.parametrize(
    ("enemy_x", "traits", "label"),
    [(80, [], "held by r"), (56, [], "contested"), (56, ["broken"], "held by r"), (56, ["just-landed"], "contested")],
)
def test_objectives_are_held_or_contested_within_fifteen(enemy_x, traits, label):
    position = table(
        model("r.1", 40, 30), model("b.1", enemy_x, 40), groups={"b": {"traits": traits}}, objectives=OBJECTIVES[1:2]
    )
    assert tapeless.ask(position, "objectives")["rows"][0]["label"] == label


def test_the_five_tournament_goals():
    holders = [model(f"r.{n}", x, min(max(y, 2), 118)) for n, (x, y) in enumerate(SPOTS)]
    enemies = model("b.1", None, removed=True), model("bb.1", 170, 110)
    position = table(*holders, *enemies, groups={"b": {"points": 500}, "bb": {"points": 200}}, objectives=OBJECTIVES, **FIELD)
    goals = tapeless.ask(position, "objectives")["goals"]
    assert (list(goals["r"].values()), list(goals["b"].values())) == (["yes"] * 5, ["no"] * 5)


@pytest.mark.parametrize(("y_cm", "expected"), [(14, "ok"), (14.1, "violation")])
def test_all_of_a_base_deploys_within_fifteen(y_cm, expected):
    assert (
        verdict(table(model("r.1", 20, y_cm), model("b.1", 20, 110), action=action("deploy"), **FIELD), "deployment") == expected
    )


@pytest.mark.parametrize(("x_cm", "speed_cm", "expected"), [(45, 15, "ok"), (45, 30, "violation"), (90, 15, "violation")])
def test_a_garrison_is_slow_and_near_its_objective(x_cm, speed_cm, expected):
    models = model("r.1", x_cm, 45, speed_cm=speed_cm), model("r.2", x_cm + 3, 45, speed_cm=speed_cm), model("b.1", 20, 110)
    position = table(*models, groups={"r": {"traits": ["garrison"]}}, objectives=OBJECTIVES, action=action("deploy"), **FIELD)
    assert verdict(position, "deployment") == expected


def test_line_breaker():
    position = table(model("r.1", 20, 100), model("b.1", 20, 60), ruleset="homebrew-28mm", **FIELD)
    assert tapeless.ask(position, "objectives")["goals"] == {"r": {"Line Breaker": "yes"}, "b": {"Line Breaker": "no"}}
