import pytest

import tapeless
from tests.support.tables import action, box, model, table, verdict

ZONE = "zone-of-control"


@pytest.mark.parametrize(
    ("gap_cm", "sigma_cm", "expected"),
    [(5.01, 0, "silent"), (5, 0, "violation"), (5.1, 0.1, "too-close"), (4.9, 0.1, "too-close"), (4.5, 0.1, "violation")],
)
def test_a_zone_runs_edge_to_edge_and_includes_its_limit(gap_cm, sigma_cm, expected):
    models = model("r.1", 0.1, sigma_cm=sigma_cm), model("b.1", 2.1 + gap_cm, sigma_cm=sigma_cm)
    assert verdict(table(*models, action=action("advance")), ZONE) == expected


def test_a_finding_gives_its_figures_and_a_sentence():
    position = table(model("r.1", 0, sigma_cm=0.03), model("b.1", 6, sigma_cm=0.04), action=action("advance"))
    finding = tapeless.check(position)[0]
    assert (finding["measured_cm"], finding["limit_cm"], finding["error_cm"]) == (4, 5, 0.1)
    assert finding["subjects"] == ["r.1", "b.1"]
    assert "4 cm (± 0.1 cm) from b.1" in finding["text"]


def test_being_in_a_zone_is_only_a_notice_without_an_action():
    assert verdict(table(model("r.1", 0), model("b.1", 4)), ZONE) == "notice"


@pytest.mark.parametrize(
    ("enemy", "expected"),
    [
        pytest.param(model("b.1", 9, 0, "scout"), "violation", id="a scout's reaches 10"),
        pytest.param(model("b.1", 4, 0, "aircraft"), "silent", id="a flying aircraft has none"),
        pytest.param(model("b.1", 4, 0, "aircraft", "landed"), "violation", id="a landed one has"),
        pytest.param(model("rfriend.1", 4), "silent", id="a friend has none"),
    ],
)
def test_who_has_a_zone(enemy, expected):
    assert verdict(table(model("r.1", 0), enemy, action=action("advance")), ZONE) == expected


@pytest.mark.parametrize(
    ("ruleset", "kind", "expected"),
    [("epic-ragnarok", "engage", "ok"), ("netea", "engage", "violation"), ("epic-ragnarok", "air-assault", "violation")],
)
def test_scouts_zones_shrink_only_against_a_ground_charge_in_ragnarok(ruleset, kind, expected):
    models = model("r.1", 0, speed_cm=15), model("b.1", 2), model("bscouts.1", -9, 3, "scout")
    charge = action(kind, target="b", start={"r.1": [0, -14]})
    assert verdict(table(*models, ruleset=ruleset, action=charge), ZONE) == expected


@pytest.mark.parametrize(("start_x", "expected"), [(-15, "ok"), (-13, "notice"), (-5, "violation")])
def test_a_charger_in_a_zone_makes_contact_or_spends_its_move(start_x, expected):
    charge = action("engage", target="b", start={"r.1": [start_x, 0]})
    assert verdict(table(model("r.1", 0, speed_cm=15), model("b.1", 5), action=charge), ZONE) == expected


def test_a_drawn_path_through_a_zone_is_a_breach():
    move = action("double", paths={"r.1": [[-12, 0], [12, 0]]})
    assert verdict(table(model("r.1", 12), model("b.1", 0, 5), action=move), ZONE) == "violation"


def test_a_declared_distance_stands_against_a_nudge():
    position = table(
        model("r.1", 0), model("b.1", 6.5), action=action("advance"), declared=[{"between": ["r", "b"], "gap_cm": 6}]
    )
    assert verdict(position, ZONE) == "ok"


@pytest.mark.parametrize(("target_y", "expected"), [(0, "violation"), (40, "silent")])
def test_a_target_behind_a_scout_screen_cannot_be_charged(target_y, expected):
    scouts = model("bscouts.1", 10, -9, "scout"), model("bscouts.2", 10, 9, "scout")
    charge = action("engage", target="b", start={"r.1": [0, 0]})
    position = table(model("r.1", 1, speed_cm=30), model("b.1", 20, target_y), *scouts, action=charge)
    assert verdict(position, "scout-screen") == expected


@pytest.mark.parametrize(
    ("x_cm", "enemy_y", "kind", "expected"),
    [
        pytest.param(14, 40, "advance", "ok", id="all of the base within the move"),
        pytest.param(14.5, 40, "advance", "violation", id="its far end beyond"),
        pytest.param(10, 6, "advance", "violation", id="a covered portal takes an engage"),
    ],
)
def test_portal_entry(x_cm, enemy_y, kind, expected):
    models, portal = (model("r.1", x_cm, speed_cm=15), model("b.1", -2, enemy_y)), box("portal", -4, -2, 0, 2)
    assert verdict(table(*models, terrain=[portal], action=action(kind, portal="portal")), "portal-entry") == expected


def test_scouts_within_ten_of_a_portal_must_be_engaged():
    models = model("r.1", 10, speed_cm=15), model("b.1", 12), model("bscouts.1", -2, 11, "scout")
    position = table(*models, terrain=[box("portal", -4, -2, 0, 2)], action=action("engage", target="b", portal="portal"))
    assert "must be against bscouts" in next(f["text"] for f in tapeless.check(position) if f["rule"] == "portal-entry")
