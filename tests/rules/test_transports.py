import pytest

from tests.support.tables import action, box, model, table, verdict

DROP = {"r.2": "r.1"}


def carrier(x_cm, y_cm=0, *traits, **more):
    return model("r.1", x_cm, y_cm, "vehicle", "transport", *traits, speed_cm=30, **more)


def stand(name, x_cm, y_cm=0, **more):
    return model(name, x_cm, y_cm, "infantry", speed_cm=15, **more)


@pytest.mark.parametrize(
    ("kind", "y_cm", "expected"),
    [("advance", 6, "ok"), ("advance", 12, "violation"), ("double", 12, "notice"), ("double", 60, "violation")],
)
def test_a_passenger_may_have_got_out_after_an_earlier_move(kind, y_cm, expected):
    move = action(kind, start={"r.1": [0, 0]}, disembark=DROP)
    assert verdict(table(carrier(25), stand("r.2", 25, y_cm), action=move), "disembark") == expected


@pytest.mark.parametrize(
    ("drop_y", "end_x", "drop", "walk"), [(4, 40, "ok", "ok"), (9, 40, "violation", "ok"), (4, 50, "ok", "violation")]
)
def test_a_drawn_drop_is_judged_where_the_transport_stopped(drop_y, end_x, drop, walk):
    moves = {"r.1": [[[0, 0], [30, 0]], [[30, 0], [55, 0]]], "r.2": [[[30, drop_y], [end_x, drop_y]]]}
    position = table(carrier(55), stand("r.2", end_x, drop_y), action=action("double", moves=moves, disembark=DROP))
    assert (verdict(position, "disembark"), verdict(position, "move-distance")) == (drop, walk)


@pytest.mark.parametrize(
    ("kind", "began", "expected"),
    [
        pytest.param("advance", [3, 0], "violation", id="picked up and dropped in one move"),
        pytest.param("double", [3, 0], "ok", id="in two"),
        pytest.param("advance", [0, 0], "ok", id="it began aboard"),
        pytest.param("advance", [28, 0], "ok", id="it was set down, and shifted"),
    ],
)
def test_a_pick_up_and_a_drop_take_two_moves(kind, began, expected):
    move = action(kind, start={"r.1": [0, 0], "r.2": began}, disembark=DROP)
    assert verdict(table(carrier(25), stand("r.2", 25, 4), action=move), "disembark") == expected


@pytest.mark.parametrize(("kind", "expected"), [("advance", "violation"), ("double", "notice")])
def test_infantry_that_went_too_far_may_have_ridden(kind, expected):
    distance_cm = {"advance": 28, "double": 55}[kind]
    move = action(kind, start={"r.1": [0, 0], "r.2": [0, 3]})
    assert verdict(table(carrier(distance_cm), stand("r.2", distance_cm, 3), action=move), "move-distance") == expected


@pytest.mark.parametrize(("y_cm", "expected"), [(8, "notice"), (40, "violation")])
def test_a_passenger_must_be_within_the_transport_s_move(y_cm, expected):
    move = action("advance", start={"r.1": [0, 0]}, embark=DROP)
    assert verdict(table(carrier(20), stand("r.2", 10, y_cm), action=move), "embark") == expected


@pytest.mark.parametrize(
    ("traits", "others", "expected"),
    [
        ([], [], "violation"),
        (["war-engine"], [], "ok"),
        pytest.param(["war-engine"], [stand("rr.2", 5)], "violation", id="one left"),
    ],
)
def test_only_a_war_engine_carries_another_formation_and_then_all_of_it(traits, others, expected):
    boarding = action("advance", "rr", embark={"rr.1": "r.1"})
    assert verdict(table(carrier(0, 0, *traits), stand("rr.1", 2), *others, action=boarding), "embark") == expected


def test_a_passenger_does_not_move_as_it_is_picked_up():
    assert (
        verdict(table(carrier(0), stand("r.2", 2), action=action("advance", start={"r.2": [12, 0]}, embark=DROP)), "embark")
        == "violation"
    )


@pytest.mark.parametrize(("kind", "expected"), [("building", "violation"), ("woods", "notice"), ("field", "ok")])
def test_picking_up_from_terrain(kind, expected):
    position = table(carrier(0), stand("r.2", 2), terrain=[box(kind, 0.5, -5, 9, 5)], action=action("advance", embark=DROP))
    assert verdict(position, "embark") == expected


@pytest.mark.parametrize(("enemies", "expected"), [(1, "ok"), (2, "violation")])
def test_two_enemies_trap_the_passengers(enemies, expected):
    chargers = [stand("b.1", 2), stand("b.2", -2)][:enemies]
    assert (
        verdict(table(carrier(0), stand("r.2", 0, 3), *chargers, action=action("counter-charge", disembark=DROP)), "disembark")
        == expected
    )


def test_broken_passengers_stay_aboard_in_an_assault():
    charge = action("engage", disembark={"rr.1": "r.1"})
    position = table(carrier(0, 0, "war-engine"), stand("rr.1", 3), groups={"rr": {"traits": ["broken"]}}, action=charge)
    assert verdict(position, "disembark") == "violation"


@pytest.mark.parametrize(("traits", "expected"), [(["popped-up"], "violation"), (["support-craft", "popped-up"], "ok")])
def test_only_support_craft_unload_while_raised(traits, expected):
    assert (
        verdict(table(carrier(0, 0, *traits), stand("r.2", 3), action=action("advance", disembark=DROP)), "disembark") == expected
    )
