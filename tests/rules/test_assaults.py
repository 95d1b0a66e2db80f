import math

import pytest

import tapeless
from tests.support.tables import action, box, model, rows, table, verdict

CHARGE = action("engage", target="b")


def around(count, radius_cm, group="r"):
    return [
        model(f"{group}.{n}", radius_cm * math.cos(n * math.tau / count), radius_cm * math.sin(n * math.tau / count))
        for n in range(count)
    ]


@pytest.mark.parametrize(("chargers", "expected"), [(2, "silent"), (3, "violation")])
def test_two_chargers_to_a_defender(chargers, expected):
    assert verdict(table(*around(chargers, 2), model("b.1", 0), action=CHARGE), "contact-limit") == expected


@pytest.mark.parametrize(("chargers", "expected"), [(6, "silent"), (7, "violation")])
def test_a_war_engine_takes_twice_its_damage_capacity(chargers, expected):
    engine = model("b.1", 0, 0, "war-engine", base="60", dc=3)
    assert verdict(table(*around(chargers, 4), engine, action=CHARGE), "contact-limit") == expected


@pytest.mark.parametrize(("defenders", "expected"), [(2, "silent"), (3, "violation")])
def test_one_charger_may_touch_two(defenders, expected):
    assert verdict(table(model("r.1", 0), *around(defenders, 2, "b"), action=CHARGE), "contact-limit") == expected


@pytest.mark.parametrize(
    ("traits", "expected"), [(["war-engine"], "ok"), (["war-engine", "aircraft", "landed"], "violation"), ([], "violation")]
)
def test_only_a_ground_war_engine_barges(traits, expected):
    position = table(model("r.1", 0, 0, *traits, dc=2), model("b.1", 2), action=CHARGE | {"barged": {"b.1": "r.1"}})
    assert verdict(position, "barging") == expected


def test_an_aircraft_may_land_on_its_cargo():
    landing = action("land", barged={"rfoot.1": "r.1"}, embark={"rfoot.1": "r.1"})
    assert (
        verdict(table(model("r.1", 0, 0, "aircraft", "landed", "transport"), model("rfoot.1", 1), action=landing), "barging")
        == "ok"
    )


@pytest.mark.parametrize(("x_cm", "rule"), [(-4, "counter-charge"), (7, "move-distance")])
def test_a_counter_charge_goes_five_towards_the_nearest_enemy(x_cm, rule):
    def after(x_cm):
        return table(model("r.1", x_cm, speed_cm=15), model("b.1", 14), action=action("counter-charge", start={"r.1": [0, 0]}))

    assert (verdict(after(5), rule), verdict(after(x_cm), rule)) == ("silent" if rule == "counter-charge" else "ok", "violation")


def test_fast_units_counter_charge_ten():
    position = table(model("r.1", 0, speed_cm=30), model("r.2", 0, 3, speed_cm=25), model("b.1", 10))
    assert [row["answer"] for row in tapeless.ask(position, "counter-charge", "b", "r")["rows"]] == ["yes", "no"]


def test_a_unit_with_no_speed_is_not_counted_out_of_a_counter_charge():
    position = table(model("r.1", 0, speed_cm=30), model("r.2", 0, 3), model("b.1", 10))
    assert "1 to 2 can reach contact" in tapeless.ask(position, "counter-charge", "b", "r")["text"]


@pytest.mark.parametrize(("gap_cm", "expected"), [(15, "violation"), (15.1, "silent")])
def test_a_withdrawal_must_end_beyond_fifteen(gap_cm, expected):
    assert verdict(table(model("r.1", 0), model("b.1", gap_cm + 2), action=action("withdraw")), "withdrawal") == expected


@pytest.mark.parametrize(("gap_cm", "expected"), [(5, "violation"), (6, "ok")])
def test_an_attacking_aircraft_stays_five_off_even_from_scouts(gap_cm, expected):
    models = model("r.1", 0, 0, "aircraft"), model("b.1", gap_cm + 2, 0, "scout")
    assert verdict(table(*models, action=action("ground-attack", target="b")), "aircraft-standoff") == expected


@pytest.mark.parametrize(
    ("gap_cm", "declared", "expected"), [(5, [], "yes"), (5.1, [], "no"), (4.8, [{"between": ["b", "bb"], "gap_cm": 6}], "no")]
)
def test_intermingling(gap_cm, declared, expected):
    position = table(model("b.1", 0), model("bb.1", gap_cm + 2), declared=declared)
    assert tapeless.ask(position, "intermingled", "b", "bb")["answer"] == expected


def test_who_fights_who_supports_and_who_takes_a_blast_marker():
    attackers = model("r.1", 0), model("r.2", -10), model("r.3", -30)
    others = model("rnear.1", 2, 12), model("rbroken.1", 14, 0), model("rhidden.1", 2, -12), model("rfar.1", 2, 40)
    position = table(
        *attackers, model("b.1", 2), *others, groups={"rbroken": {"traits": ["broken"]}}, terrain=[box("building", -3, -8, 8, -4)]
    )
    answer = tapeless.ask(position, "assault", "r", "b")
    assert rows(answer, "close combat") == [["r.1"], ["b.1"]]
    assert rows(answer, "firefight") == [["r.2"]]
    assert rows(answer, "support") == [["rnear.1"]]
    assert rows(answer, "blast marker") == [["rnear.1"], ["rbroken.1"]]
