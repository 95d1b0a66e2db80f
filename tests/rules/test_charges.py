"""An assault, from the charge to the rally."""

import pytest

import tapeless
from tests.support.tables import action, box, model, rows, table, verdict

ZONE = "zone-of-control"


@pytest.mark.parametrize(
    ("speed_cm", "drawn", "others", "expected"),
    [
        pytest.param(20, True, [], "violation", id="drawn past the nearest"),
        pytest.param(18, False, [], "violation", id="no move left to come round"),
        pytest.param(35, False, [], "notice", id="it may have come round"),
        pytest.param(20, True, [model("r.2", 12, 4.5)], "ok", id="a friend took the nearest"),
    ],
)
def test_a_charger_goes_for_the_first_enemy_whose_zone_it_enters(speed_cm, drawn, others, expected):
    route = {"paths": {"r.1": [[-2, 0], [16, 0]]}} if drawn else {"start": {"r.1": [-2, 0]}}
    models = model("r.1", 16, speed_cm=speed_cm), model("b.1", 12, 2.5), model("b.2", 18), *others
    position = table(*models, action=action("engage", target="b", **route))
    assert verdict(position, ZONE) == expected


def test_a_charge_into_a_line_ends_in_its_neighbours_zones():
    models = model("r.1", 0, 0, speed_cm=15), *(model(f"b.{n}", 2, 3 * n) for n in (-1, 0, 1))
    assert verdict(table(*models, action=action("engage", target="b", start={"r.1": [-12, 0]})), ZONE) == "ok"


@pytest.mark.parametrize(
    ("terrain", "expected"),
    [
        ([], "violation"),
        ([box("building", 2, -5, 9, 5)], "ok"),
        pytest.param([box("lake", -7, -3, -4, 3)], "notice", id="it went round"),
    ],
)
def test_a_charger_that_could_not_make_contact(terrain, expected):
    models = model("r.1", 0, 0, "vehicle", speed_cm=20), model("b.1", 5)
    assert (
        verdict(table(*models, terrain=terrain, action=action("engage", target="b", start={"r.1": [-10, 0]})), ZONE) == expected
    )


def test_a_charge_that_ends_out_of_range_is_no_assault():
    def at(x_cm):
        return verdict(table(model("r.1", 0), model("b.1", x_cm), action=action("engage", target="b")), "assault-range")

    assert (at(17), at(18)) == ("silent", "notice")


@pytest.mark.parametrize(("y_cm", "expected"), [(7, "silent"), (8, "violation")])
def test_only_a_near_formation_is_added_as_intermingled(y_cm, expected):
    charge = action("engage", target="b", intermingled=["bb"])
    assert verdict(table(model("r.1", 0), model("b.1", 9), model("bb.1", 9, y_cm), action=charge), "intermingling") == expected


@pytest.mark.parametrize(
    ("trait", "y_cm", "expected"), [("commander", 7, "ok"), ("commander", 9, "violation"), ("extended-command", 16, "ok")]
)
def test_a_commander_brings_formations_that_began_near(trait, y_cm, expected):
    charge = action("engage", combined=["rr"], start={"r.1": [0, 0], "rr.1": [0, y_cm]})
    assert verdict(table(model("r.1", 9, 0, trait), model("rr.1", 9, 3), action=charge), "combined-assault") == expected


@pytest.mark.parametrize(("traits", "expected"), [([], "violation"), (["war-engine"], "silent")])
def test_a_unit_in_contact_does_not_counter_charge(traits, expected):
    models = model("r.1", 2, 2, *traits, dc=2, speed_cm=15), model("b.1", 2)
    assert verdict(table(*models, action=action("counter-charge", start={"r.1": [0, 0]})), "counter-charge") == expected


FULL = model("b.1", 0, 6), model("r.2", -2, 6), model("r.3", 2, 6), model("b.2", 0, -7)


@pytest.mark.parametrize("y_cm", [3.5, -4.5], ids=["towards the full one", "towards the next"])
def test_a_counter_charger_may_pass_over_an_enemy_with_no_room(y_cm):
    position = table(model("r.1", 0, y_cm, speed_cm=15), *FULL, action=action("counter-charge", start={"r.1": [0, 0]}))
    assert verdict(position, "counter-charge") == "silent"


def test_the_next_nearest_is_offered():
    assert rows(tapeless.ask(table(model("r.1", 0, speed_cm=15), *FULL), "counter-charge", "b", "r"), "counter-charge") == [
        ["r.1", "b.2"]
    ]


def test_the_fearless_may_stay_put():
    position = table(model("r.1", 0, 0, "fearless"), model("b.1", 4), action=action("withdraw", start={"r.1": [0, 0]}))
    assert verdict(position, "withdrawal") == "silent"


def test_passengers_and_those_contacted_fight_in_the_assault():
    models = model("r.1", -9, 0, "war-engine"), model("rin.1", 0), model("b.1", 2), model("b.2", 2, 6), model("rnear.1", 4, 6)
    answer = tapeless.ask(table(*models, action=action("engage", target="b", disembark={"rin.1": "r.1"})), "assault", "r", "b")
    assert (rows(answer, "close combat")[0], rows(answer, "support")) == (["rin.1", "rnear.1"], [])


def test_an_assault_s_hits_fall_on_the_intermingled_too():
    position = table(model("r.1", 0), model("bb.1", 2), model("b.1", 7), action=action("engage", target="b", intermingled=["bb"]))
    assert tapeless.ask(position, "hits", "r", "b", hits="2", assault=True)["subjects"] == ["bb.1", "b.1"]


def result(attackers=3, defenders=3, *others, traits=(), groups=None, **given):
    own = [model(f"r.{n}", -3 * n, 0) for n in range(attackers)]
    enemy = [model(f"b.{n}", 2 + 3 * n, 0, *traits) for n in range(defenders)] or [model("b.0", None, removed=True)]
    return tapeless.ask(table(*own, *enemy, *others, groups=groups), "assault-result", "r", "b", **given)


@pytest.mark.parametrize(
    ("attackers", "groups", "expected"),
    [
        pytest.param(3, {}, (1, 1), id="neither has a marker"),
        pytest.param(6, {}, (2, 1), id="twice as many"),
        pytest.param(7, {}, (3, 1), id="over twice"),
        pytest.param(3, {"b": {"blast_markers": 1}}, (2, 0), id="none, and fewer"),
        pytest.param(3, {"r": {"blast_markers": 2}, "b": {"traits": ["broken"]}}, (1, 0), id="broken is one each"),
        pytest.param(3, {"r": {"blast_markers": 3, "traits": ["know-no-fear"]}, "b": {"blast_markers": 2}}, (1, 0), id="halved"),
    ],
)
def test_the_modifiers_come_before_the_dice(attackers, groups, expected):
    answer = result(attackers, groups=groups)
    assert tuple(sum(steps.values()) for steps in answer["modifiers"].values()) == expected
    assert (answer["answer"], answer["winner"]) == ("too-close", None)


def test_the_loser_takes_the_difference_and_withdraws():
    answer = result(3, 3, model("bb.1", 0, 9), attacker_kills=2, defender_kills=1, attacker_dice="2 5", defender_dice="4,1")
    assert (answer["answer"], answer["totals"], answer["extra_hits"]) == ("yes", {"attacker": 8, "defender": 6}, 2)
    assert (rows(answer, "extra hits"), answer["withdraws"], answer["support_blast_markers"]) == ([["b.0", "b.1"]], ["b"], ["bb"])
    assert (answer["consolidates"], answer["winner_blast_markers"]) == (["r"], 1)


@pytest.mark.parametrize(
    ("more", "key", "expected"),
    [
        ({"defender_dice": 6}, "tied", True),
        ({"defender_dice": 6, "traits": ["inspiring"]}, "withdraws", ["r"]),
        ({"defender_dice": 1, "traits": ["fearless"]}, "extra_hits", 0),
        ({"defender_dice": 1, "traits": ["know-no-fear"]}, "extra_hits", 2),
        ({"defender_dice": 1, "groups": {"b": {"traits": ["broken"]}}}, "destroyed", ["b"]),
        ({"defender_dice": 1, "traits": ["aircraft", "landed"]}, "destroyed", ["b"]),
        ({"stalled": True}, "winner", "defender"),
        ({"defenders": 0}, "winner", "attacker"),
    ],
)
def test_other_ends_to_an_assault(more, key, expected):
    assert result(attacker_dice=[6, 1], **more)[key] == expected


def test_a_die_has_six_faces():
    with pytest.raises(tapeless.InputError, match="attacker_dice"):
        result(attacker_dice="35")


@pytest.mark.parametrize(
    ("group", "enemy_x", "expected"),
    [
        ({}, 20, []),
        ({"blast_markers": 3}, 33, [(0, 1)]),
        ({"blast_markers": 1}, 32, [(-1, 0)]),
        ({"traits": ["broken"]}, 20, [(-3, 2)]),
    ],
)
def test_who_rallies_with_what(group, enemy_x, expected):
    models = [*(model(f"r.{n}", -3 * n) for n in range(4)), model("b.1", enemy_x), model("bjet.1", 9, 0, "aircraft")]
    answer = tapeless.ask(table(*models, model("bship.1", 90, 0, "aircraft", "landed"), groups={"r": group}), "rally")
    assert [(entry["modifier"], entry["blast_markers_if_passed"]) for entry in answer["rally"]] == expected
    assert (answer["must_leave"], answer["may_leave"]) == (["bjet"], ["bship"])
