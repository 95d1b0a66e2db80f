"""A move is a breach only when no way of making it was legal."""

import pytest

import tapeless
from tests.support.tables import INCH, action, box, model, table, verdict

FIELD = {"width_cm": 180, "depth_cm": 120}
SKIRMISH = {"ruleset": "homebrew-28mm"}


def breaches(position):
    return [finding["rule"] for finding in tapeless.check(position) if finding["verdict"] == "violation"]


def across(kind, *others, traits=("vehicle",), speed_cm=30, **more):
    mover = model("r.1", 0, 13, *traits, speed_cm=speed_cm)
    return table(mover, *others, action=action(kind, start={"r.1": [0, -13]}), **more)


def line(group, half_cm, step_cm, *traits):
    return [model(f"{group}.{n}", x, 0, *traits) for n, x in enumerate(range(-half_cm, half_cm + 1, step_cm))]


@pytest.mark.parametrize(
    ("kind", "others", "expected"),
    [
        pytest.param("advance", line("b", 0, 1), [], id="round one zone"),
        pytest.param("advance", line("b", 12, 6), ["zone-of-control"], id="no way round a line"),
        pytest.param("double", line("b", 12, 6), [], id="two moves go round it"),
        pytest.param("advance", line("rr", 20, 2, "vehicle"), [], id="friends never make a breach"),
    ],
)
def test_an_undrawn_move_may_have_gone_round(kind, others, expected):
    assert breaches(across(kind, *others)) == expected


@pytest.mark.parametrize(("step_cm", "expected"), [(6, False), (2, True)])
def test_a_withdrawal_slips_between_enemies_but_not_through_them(step_cm, expected):
    assert ("crossing" in breaches(across("withdraw", *line("b", 18, step_cm), speed_cm=15))) is expected


@pytest.mark.parametrize(
    ("traits", "more", "expected"),
    [(["vehicle"], [], ["terrain"]), (["vehicle", "skimmer"], [], []), (["vehicle"], [box("road", -2, -5, 2, 5)], [])],
    ids=["too far round", "over it", "by a bridge"],
)
def test_impassable_terrain_needs_a_way_round(traits, more, expected):
    assert breaches(across("advance", traits=traits, terrain=[box("lake", -20, -3, 20, 3), *more])) == expected


@pytest.mark.parametrize(
    ("mover", "other", "expected"),
    [
        ([], model("rr.1", 0, 0, "infantry"), "silent"),
        ([], model("rr.1", 0, 0, "vehicle"), "violation"),
        (["jump-packs"], model("rr.1", 0, 0, "vehicle"), "silent"),
        (["skimmer"], model("b.1", 0), "violation"),
        (["skimmer"], model("rr.1", 0, 12.5), "violation"),
        pytest.param([], model("r.2", 0, 0, "vehicle"), "notice", id="a fellow may have come after"),
    ],
)
def test_whom_a_drawn_path_may_cross(mover, other, expected):
    move = action("withdraw", paths={"r.1": [[0, -13], [0, 13]]})
    assert verdict(table(model("r.1", 0, 13, *mover), other, action=move), "crossing") == expected


def test_one_that_begins_in_a_zone_leaves_by_any_route():
    move = action("advance", paths={"r.1": [[0, 4], [20, 4]]})
    assert breaches(table(model("r.1", 20, 4, speed_cm=30), model("b.1", 0), model("b.2", 7), action=move)) == []


@pytest.mark.parametrize(
    ("road_end", "x_cm", "drawn", "expected"),
    [
        (60, 40, False, "ok"),
        (22, 35, False, "notice"),
        (22, 36, False, "violation"),
        (10, 34, False, "violation"),
        (22, 35, True, "ok"),
        (22, 36, True, "violation"),
    ],
)
def test_a_road_adds_to_each_move_that_stays_on_it(road_end, x_cm, drawn, expected):
    move = action("double", paths={"r.1": [[0, 0], [x_cm, 0]]}) if drawn else action("double", start={"r.1": [0, 0]})
    roads = [box("road", -5, -2, 8, 2), box("road", 8, -2, road_end, 2, id="more")]
    assert verdict(table(model("r.1", x_cm, speed_cm=15), terrain=roads, action=move), "move-distance") == expected


@pytest.mark.parametrize(
    ("traits", "kind", "most_cm"),
    [
        (["jet-packs"], "double", 40),
        (["jet-packs"], "engage", 15),
        (["hit-and-run"], "consolidate", 15),
        (["aircraft", "landed"], "advance", 0),
    ],
)
def test_traits_that_change_a_move(traits, kind, most_cm):
    def after(x_cm):
        return verdict(
            table(model("r.1", x_cm, 0, *traits, speed_cm=15), action=action(kind, start={"r.1": [0, 0]})), "move-distance"
        )

    assert (after(most_cm), after(most_cm + 0.5)) == ("ok", "violation")


@pytest.mark.parametrize(("ruleset", "expected"), [("netea", "notice"), ("epic-ragnarok", "silent")])
def test_a_skimmer_tests_between_moves_only_in_netea(ruleset, expected):
    move = action("double", moves={"r.1": [[[0, 0], [20, 0]], [[20, 0], [40, 0]]]})
    position = table(
        model("r.1", 40, 0, "vehicle", "skimmer"), terrain=[box("woods", 15, -5, 25, 5)], action=move, ruleset=ruleset
    )
    assert verdict(position, "terrain") == expected


@pytest.mark.parametrize(("stop_y", "expected"), [(4, "ok"), (12, "violation")])
def test_coherency_holds_after_each_move(stop_y, expected):
    moves = {"r.1": [[[0, 0], [10, 0]], [[10, 0], [20, 0]]], "r.2": [[[0, 4], [10, stop_y]], [[10, stop_y], [20, 4]]]}
    assert verdict(table(model("r.1", 20), model("r.2", 20, 4), action=action("double", moves=moves)), "coherency") == expected


def test_a_war_engine_with_no_damage_capacity_is_asked_for_it():
    engines = model("r.1", 0, 0, "war-engine"), model("r.2", 12, 0, "war-engine")
    assert verdict(table(*engines, action=action("advance")), "coherency") == "notice"


@pytest.mark.parametrize(
    ("x_cm", "others", "expected"),
    [(0.5, [], "silent"), (-2, [], "violation"), pytest.param(-2, [model("b.1", -30, 9)], "notice", id="the frame is off")],
)
def test_leaving_the_table(x_cm, others, expected):
    position = table(model("r.1", x_cm, 50), *others, action=action("advance", start={"r.1": [9, 50]}), **FIELD)
    assert verdict(position, "table-edge") == expected


@pytest.mark.parametrize(("kind", "expected"), [("advance", "notice"), ("withdraw", "silent")])
def test_a_broken_formation_only_withdraws(kind, expected):
    assert verdict(table(model("r.1", 0), groups={"r": {"traits": ["broken"]}}, action=action(kind)), "broken") == expected


def test_nothing_pops_up_on_sustained_fire():
    assert verdict(table(model("r.1", 0, 0, "skimmer", "popped-up"), action=action("sustained-fire")), "pop-up") == "notice"


def test_28mm_a_run_may_be_drawn_as_a_second_move():
    legs = [[[0, 0], [6 * INCH, 0]], [[6 * INCH, 0], [11 * INCH, 0]]]
    assert (
        breaches(table(model("r.1", 11 * INCH, 0, "infantry"), action=action("move-and-run", moves={"r.1": legs}), **SKIRMISH))
        == []
    )


def test_28mm_a_fleeing_unit_is_not_slowed():
    flight = action("fall-back", start={"r.1": [0, 0]})
    position = table(model("r.1", 12 * INCH, 0, "infantry"), terrain=[box("ruins", -5, -5, 50, 5)], action=flight, **SKIRMISH)
    assert verdict(position, "move-distance") == "notice"


def test_28mm_a_path_may_run_under_an_enemy_upstairs():
    move = action("move", paths={"r.1": [[0, 0], [12, 0]]})
    assert breaches(table(model("r.1", 12, 0, "infantry"), model("b.1", 6, z_cm=8), action=move, **SKIRMISH)) == []


@pytest.mark.parametrize(("height_cm", "expected"), [(1, "ok"), (9, "violation")])
def test_28mm_suppression_needs_sight(height_cm, expected):
    wall = box("wall", 9, -9, 10, 9, height_cm=height_cm)
    position = table(model("r.1", 0), model("b.1", 20), terrain=[wall], action=action("suppress", target="b"), **SKIRMISH)
    assert verdict(position, "suppress") == expected


def test_28mm_findings_name_no_keys_and_no_centimetres():
    models = model("r.1", 30, sigma_cm=0.1), model("r.2", 0, 0, "infantry"), model("b.1", 50)
    position = table(*models, action=action("move", start={"r.1": [0, 9], "r.2": [0, 40]}), **SKIRMISH)
    texts = [finding["text"] for finding in tapeless.check(position)]
    assert len(texts) == 3
    assert "cm" not in " ".join(texts)
