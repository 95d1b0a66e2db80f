import pytest

import tapeless
from rules.reading import position_from
from rules.system import system_of
from tests.support.tables import action, box, model, table, verdict

FIELD = {"width_cm": 180, "depth_cm": 120, "edges": {"r": "near", "b": "far"}}
SPOTS = [(90, 0), (40, 40), (140, 40), (40, 80), (140, 80), (90, 120)]
OBJECTIVES = [{"id": f"o{n}", "x_cm": x, "y_cm": y} for n, (x, y) in enumerate(SPOTS)]


@pytest.mark.parametrize(
    ("enemy_x", "traits", "label"),
    [(80, [], "held by r"), (56, [], "contested"), (56, ["broken"], "held by r"), (56, ["just-landed"], "contested")],
)
def test_objectives_are_held_or_contested_within_fifteen(enemy_x, traits, label):
    models = model("r.1", 40, 30), model("b.1", enemy_x, 40)
    position = table(*models, groups={"b": {"traits": traits}}, objectives=OBJECTIVES[1:2], ruleset="netea")
    assert tapeless.ask(position, "objectives")["rows"][0]["label"] == label


def test_the_five_tournament_goals():
    holders = [model(f"r.{n}", x, min(max(y, 2), 118)) for n, (x, y) in enumerate(SPOTS)]
    enemies = model("b.1", None, removed=True), model("bb.1", 170, 110)
    position = table(*holders, *enemies, groups={"b": {"points": 500}, "bb": {"points": 200}}, objectives=OBJECTIVES, **FIELD)
    goals = tapeless.ask(position | {"ruleset": "netea"}, "objectives")["goals"]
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


def after_activation(file):
    position = position_from(file)
    return system_of(position).after_activation(position).to_json()


def beacons(*models, **more):
    return table(*models, **{"objectives": OBJECTIVES} | FIELD | more)


def moved(file, name, x_cm, y_cm):
    return file | {"models": [one | {"x_cm": x_cm, "y_cm": y_cm} if one["id"] == name else one for one in file["models"]]}


def test_beacons_begin_with_the_owner_of_their_half():
    answer = tapeless.ask(beacons(model("r.1", 10, 10), model("b.1", 10, 110)), "objectives")
    assert [row["label"] for row in answer["rows"][:6]] == ["held by r"] * 3 + ["held by b"] * 3
    assert (answer["score"], answer["every_turn"], answer["turns"]) == ({"r": 2, "b": 2}, True, 3)


def test_a_beacon_stays_with_who_took_it_until_an_enemy_comes():
    taken = after_activation(beacons(model("r.1", 90, 110), model("b.1", 10, 110)))
    left = after_activation(moved(taken, "r.1", 10, 10))
    assert left["objectives"][5]["holder"] == "r"
    assert tapeless.ask(left, "objectives")["goals"]["r"]["Blitzkrieg"] == "yes"
    both = moved(moved(left, "r.1", 80, 115), "b.1", 100, 115)
    assert after_activation(both)["objectives"][5]["holder"] == "r"
    assert tapeless.ask(both, "objectives")["rows"][5]["label"] == "contested"
    assert after_activation(moved(left, "b.1", 100, 115))["objectives"][5]["holder"] == "b"


@pytest.mark.parametrize(
    ("traits", "states", "holder"),
    [([], ["rallied"], "r"), ([], ["broken"], "b"), (["aircraft"], ["just-landed"], "b"), ([], ["just-landed"], "r")],
)
def test_who_can_take_a_beacon(traits, states, holder):
    position = beacons(model("r.1", 90, 110, *traits), model("b.1", 10, 110), groups={"r": {"traits": states}})
    assert after_activation(position)["objectives"][5]["holder"] == holder


def test_a_capture_that_was_too_close_to_call_stays_so():
    doubted = after_activation(beacons(model("r.1", 90, 104, sigma_cm=0.2), model("b.1", 10, 110)))
    assert tapeless.ask(moved(doubted, "r.1", 10, 10), "objectives")["goals"]["r"]["Blitzkrieg"] == "too-close"


def test_the_tournament_remembers_nothing():
    position = beacons(model("r.1", 90, 110), model("b.1", 10, 110), ruleset="netea")
    assert "holder" not in after_activation(position)["objectives"][5]


@pytest.mark.parametrize(
    ("ship", "expected"),
    [({"points": 100}, "yes"), ({"points": 900}, "too-close"), ({"points": 900, "traits": ["off-board"]}, "yes")],
)
def test_break_their_spirit_is_worth_two_once(ship, expected):
    models = model("r.1", 10, 10), model("b.1", None, removed=True), model("bship.1", None)
    answer = tapeless.ask(beacons(*models, groups={"b": {"points": 500}, "bship": ship}), "objectives")
    assert answer["goals"]["r"]["Break Their Spirit"] == expected
    assert (answer["score"]["r"], answer["once"]) == (4 if expected == "yes" else 2, ["Break Their Spirit"])


CORNERS = FIELD | {"edges": {"r": "near-left", "b": "far-right"}}


@pytest.mark.parametrize(
    ("at", "expected"), [((85, 13), "ok"), ((13, 55), "ok"), ((100, 5), "ok"), ((110, 5), "violation"), ((20, 20), "violation")]
)
def test_a_corner_runs_half_way_along_both_edges(at, expected):
    assert verdict(table(model("r.1", *at), model("b.1", 170, 110), action=action("deploy"), **CORNERS), "deployment") == expected


@pytest.mark.parametrize(("at", "expected"), [((150, 10), "no"), ((30, 115), "yes")])
def test_corner_halves_meet_on_the_diagonal(at, expected):
    goals = tapeless.ask(table(model("r.1", 5, 5), model("b.1", *at), **CORNERS), "objectives")["goals"]
    assert goals["r"]["They Shall Not Pass"] == expected


def test_28mm_has_no_corner_deployment():
    position = table(model("r.1", 5, 5), model("b.1", 170, 110), action=action("deploy"), ruleset="homebrew-28mm", **CORNERS)
    assert verdict(position, "deployment") == "notice"


@pytest.mark.parametrize(
    ("spot", "terrain", "ruleset", "expected"),
    [
        ((40, 40), [], "epic-ragnarok", "yes"),
        pytest.param((40, 25), [], "netea", "no", id="near the side's edge"),
        pytest.param((125, 45), [], "netea", "no", id="near another"),
        pytest.param((10, 40), [], "netea", "yes", id="the tournament allows a flank"),
        pytest.param((10, 40), [], "epic-ragnarok", "no", id="the beacons do not"),
        pytest.param((40, 40), [box("building", 35, 35, 45, 45)], "epic-ragnarok", "no", id="in a building"),
    ],
)
def test_where_objectives_may_go(spot, terrain, ruleset, expected):
    objectives = [o | {"x_cm": spot[0], "y_cm": spot[1]} if o["id"] == "o1" else o for o in OBJECTIVES]
    position = beacons(model("r.1", 5, 5), model("b.1", 5, 115), objectives=objectives, terrain=terrain, ruleset=ruleset)
    assert tapeless.ask(position, "objective-placement")["answer"] == expected


def test_only_two_garrisons_begin_on_overwatch():
    models = [model(f"{group}.1", x, 45, speed_cm=15) for group, x in (("r", 40), ("rr", 45), ("rrr", 50))]
    watching = {one["group"]: {"traits": ["garrison", "overwatch"]} for one in models}
    assert verdict(beacons(*models, model("b.1", 5, 115), groups=watching, action=action("deploy")), "deployment") == "violation"
