"""Teleports, planetfalls, tunnels, portals and aircraft."""

import math

import pytest

import tapeless
from tests.support.tables import action, box, model, rows, table, verdict

FIELD = {"width_cm": 180, "depth_cm": 120, "edges": {"r": "near", "b": "far"}}
FAR_ENEMY = model("b.9", 170, 110)
FLAK = {"name": "flak", "range_cm": 30, "rules": ["aa"]}


@pytest.mark.parametrize("kind", ["teleport", "planetfall", "tunnel"])
@pytest.mark.parametrize(("x_cm", "expected"), [(11, "violation"), (13, "silent")])
def test_an_arrival_keeps_out_of_a_scout_s_full_zone(kind, x_cm, expected):
    assert verdict(table(model("r.1", x_cm), model("b.1", 0, 0, "scout"), action=action(kind)), "zone-of-control") == expected


@pytest.mark.parametrize(("kind", "expected"), [("advance", "ok"), ("teleport", "violation"), ("tunnel", "violation")])
def test_scouts_arrive_close_together(kind, expected):
    assert verdict(table(model("r.1", 0, 0, "scout"), model("r.2", 12, 0, "scout"), action=action(kind)), "coherency") == expected


def test_a_planetfall_may_scatter_a_formation():
    assert verdict(table(model("r.1", 0), model("r.2", 12), action=action("planetfall")), "coherency") == "notice"


@pytest.mark.parametrize(
    ("x_cm", "terrain", "expected"),
    [
        (28, [], "ok"),
        (29, [], "violation"),
        pytest.param(29, [box("woods", 15, -5, 27, 5)], "notice", id="moved clear"),
        pytest.param(20, [box("woods", 15, -5, 27, 5)], "violation", id="not moved clear"),
    ],
)
def test_planetfall_lands_near_its_point_on_clear_ground(x_cm, terrain, expected):
    position = table(model("r.1", x_cm, 0, "vehicle"), terrain=terrain, action=action("planetfall", point=[0, 0]))
    assert verdict(position, "arrival") == expected


@pytest.mark.parametrize(
    ("y_cm", "more", "expected"),
    [
        (45, {"point": [50, 50], "turn": 2}, "ok"),
        (30, {"point": [50, 50]}, "violation"),
        pytest.param(62, {"point": [50, 55]}, "violation", id="over the halfway line"),
        (80, {"point": [50, 80], "turn": 2}, "violation"),
        (80, {"point": [50, 80], "turn": 3}, "ok"),
        (80, {}, "silent"),
    ],
)
def test_tunnellers_come_up_by_their_point_in_its_half(y_cm, more, expected):
    assert verdict(table(model("r.1", 50, y_cm), FAR_ENEMY, action=action("tunnel", **more), **FIELD), "arrival") == expected


def test_tunnellers_fit_round_some_point():
    assert verdict(table(*(model(f"r.{n}", 6 * n) for n in range(7)), action=action("tunnel")), "arrival") == "violation"


@pytest.mark.parametrize(
    ("traits", "expected"), [(["vehicle"], "violation"), (["vehicle", "walker"], "ok"), (["light-vehicle"], "ok")]
)
def test_a_wraithgate_admits_no_tanks(traits, expected):
    position = table(
        model("r.1", 5, 0, *traits, speed_cm=20),
        terrain=[box("wraithgate", -4, -2, 0, 2)],
        action=action("advance", portal="wraithgate"),
    )
    assert verdict(position, "portal-entry") == expected


def flight(traits, straight_cm, degrees, kind="ground-attack", start=(90, 0)):
    bend = [start[0], start[1] + straight_cm]
    end = [bend[0] + 20 * math.sin(math.radians(degrees)), bend[1] + 20 * math.cos(math.radians(degrees))]
    path = action(kind, paths={"r.1": [list(start), bend, end]})
    return verdict(table(model("r.1", *end, "aircraft", *traits), FAR_ENEMY, action=path, **FIELD), "flight-path")


@pytest.mark.parametrize(
    ("traits", "straight_cm", "degrees", "kind", "expected"),
    [
        (["fighter"], 30, 90, "ground-attack", "ok"),
        (["fighter"], 30, 93, "ground-attack", "too-close"),
        (["fighter"], 30, 110, "ground-attack", "violation"),
        (["fighter"], 25, 40, "ground-attack", "violation"),
        pytest.param(["fighter"], 10, 2, "ground-attack", "ok", id="a wobble is no turn"),
        (["bomber"], 40, 60, "ground-attack", "violation"),
        (["fighter-bomber"], 40, 60, "ground-attack", "violation"),
        (["fighter-bomber"], 40, 60, "intercept", "ok"),
        ([], 40, 60, "ground-attack", "notice"),
    ],
)
def test_an_aircraft_flies_straight_and_then_turns(traits, straight_cm, degrees, kind, expected):
    assert flight(traits, straight_cm, degrees, kind) == expected


def test_an_aircraft_enters_by_its_own_edge():
    assert (flight([], 30, 0, start=(0, 40)), flight([], 30, 0, start=(50, 40))) == ("violation", "notice")


@pytest.mark.parametrize(("end", "expected"), [([90, 0], "ok"), ([180, 60], "notice")])
def test_leaving_by_another_edge_is_a_blast_marker(end, expected):
    leaving = action("disengage", paths={"r.1": [[90, 60], end]})
    assert verdict(table(model("r.1", None, None, "aircraft"), FAR_ENEMY, action=leaving, **FIELD), "flight-path") == expected


def test_an_aircraft_flies_over_zones_and_lands_outside_them():
    def landing(y_cm):
        path = action("land", paths={"r.1": [[0, 0], [0, y_cm]]})
        return verdict(table(model("r.1", 0, y_cm, "aircraft", "transport"), model("b.1", 0, 30), action=path), "zone-of-control")

    assert (landing(60), landing(35)) == ("silent", "violation")


def test_only_transports_land():
    assert verdict(table(model("r.1", 0, 0, "aircraft"), action=action("land")), "landing") == "notice"


def under_flak(*guns, drawn=True, **more):
    path = action("ground-attack", paths={"r.1": [[0, 0], [0, 100]]} if drawn else {})
    return tapeless.ask(table(model("r.1", 0, 100, "aircraft"), *guns, action=path, **more), "flak", "r")


@pytest.mark.parametrize(
    ("gun", "group", "expected"),
    [
        (model("b.1", 32, 30, weapons=[FLAK]), {}, "yes"),
        (model("b.1", 33, 30, weapons=[FLAK]), {}, "no"),
        (model("b.1", 20, 30, weapons=[FLAK | {"rules": []}]), {}, "no"),
        (model("b.1", 20, 30, weapons=[FLAK]), {"traits": ["marched"]}, "no"),
        (model("b.1", 20, 30, weapons=[FLAK]), {"blast_markers": 1}, "no"),
        (model("b.1", 20, 30, weapons=[FLAK | {"arc": "fixed-forward"}], facing_deg=180), {}, "yes"),
        (model("b.1", 20, 30, weapons=[FLAK | {"arc": "fixed-forward"}], facing_deg=0), {}, "no"),
    ],
)
def test_flak_reaches_any_point_of_the_path(gun, group, expected):
    assert under_flak(gun, groups={"b": group}, terrain=[box("building", 5, 0, 9, 90)])["answer"] == expected


def test_flak_needs_the_path_to_be_ruled_out():
    assert under_flak(model("b.1", 20, 30, weapons=[FLAK]), drawn=False)["answer"] == "too-close"


def test_an_aircraft_fires_only_at_where_another_stopped():
    answer = under_flak(model("b.1", 10, 30, "aircraft", weapons=[FLAK]), model("bb.1", 10, 90, "aircraft", weapons=[FLAK]))
    assert rows(answer, "flak") == [["bb.1"]]


def test_flak_follows_an_aircraft_that_has_left_the_table():
    guns = model("b.1", 20, 30, weapons=[FLAK]), model("bb.1", 9), model("bb.2", 12, 0, "aircraft", weapons=[FLAK])
    leaving = action("disengage", paths={"r.1": [[0, 100], [0, 0]]})
    answer = tapeless.ask(table(model("r.1", None, None, "aircraft"), *guns, action=leaving), "flak", "r")
    assert rows(answer, "flak") == [["b.1"]]
