"""Assaults, arrivals and transports as Epic players make them. No pictures."""

import pytest

from rules.errors import InputError
from tests.support.club import Club, rank
from tests.support.tables import box, model


@pytest.fixture
def club():
    """r1 and b1 face each other across 18 cm."""
    return Club(rank("r1", 30, 35), rank("r2", 90, 10, base="25"), rank("b1", 30, 55), rank("b2", 90, 80, base="25"))


def engage(club, dy=10):
    return club.tap("act", kind="engage", group="r1", details={"target": "b1"}).move("r1", 0, dy)


def test_a_whole_assault_is_one_activation_with_no_foul(club):
    engage(club).move("b1", 0, -4.5).lose("b1.4").move("b1", 0, 25).move("r1", 0, 4.5)
    assert club.kinds == ["r1 engage", "b1 counter-charge", "b1 withdraw", "r1 consolidate"]
    assert (club.summary, club.state.snapshot, club.is_true_to_the_table) == ((1, ["r1"], [], []), 1, True)


def test_a_counter_charge_shows_that_an_advance_was_an_engage(club):
    club.move("r1", 0, 10).move("b1", 0, -4.5)
    assert (club.kinds, club.summary[:3]) == (["r1 engage", "b1 counter-charge"], (1, ["r1"], []))


def test_a_charge_and_its_counter_charge_may_come_in_one_picture(club):
    club.shift("r1", 0, 12).move("b1", 0, -4.5)
    assert (club.kinds, club.summary[:3]) == (["r1 engage", "b1 counter-charge"], (1, ["r1"], []))


def test_a_counter_charge_may_be_made_a_few_stands_at_a_time(club):
    engage(club).move("b1.1", 0, -4.5).move("b1.2 b1.3 b1.4", 0, -4.5)
    assert (club.kinds, club.summary) == (["r1 engage", "b1 counter-charge"], (1, ["r1"], [], []))


def test_a_counter_charge_that_is_too_long_does_not_pass(club):
    engage(club, 8).move("b1", 0, -7)
    assert club.fouls or club.questions


def test_contact_is_an_engage_without_a_tap():
    club = Club(rank("r", 30, 35), rank("b", 30, 49)).move("r", 0, 12)
    assert (club.kinds, club.summary) == (["r engage"], (1, ["r"], [], []))


def test_a_winning_defender_consolidates_and_later_acts(club):
    engage(club).lose("r1.1").move("r1", 0, -22).move("b1", 0, -4)
    assert (club.kinds[1:], club.summary) == (["r1 withdraw", "b1 consolidate"], (1, ["r1"], [], []))
    assert club.move("b1", 22, 0).summary == (1, ["b1", "r1"], [], [])


def test_a_line_that_consolidates_onto_its_own_places_has_not_leapt(club):
    engage(club).lose("r1.1").move("r1", 0, -22).move("b1", 3.5, 0)
    assert (club.kinds[-1], club.summary) == ("b1 consolidate", (1, ["r1"], [], []))


def test_a_withdrawal_that_ends_too_near_is_flagged(club):
    assert engage(club, 12.4).lose("r1.1").move("r1", 0, -7).fouls == ["withdrawal"]


def test_losses_open_no_gap_in_the_charge(club):
    assert engage(club).lose("r1.2 r1.3").move("b2", 0, -9).fouls == []


def test_a_broken_formation_withdraws_without_acting(club):
    club.move("r2", 0, 9).tap("group", id="b1", group={"traits": ["broken"]}).move("b1", 0, 22)
    assert (club.kinds[-1], club.summary) == ("b1 withdraw", (1, ["r2"], [], []))


def test_a_formation_that_has_acted_withdraws_from_fire_with_no_tap(club):
    club.move("b1", 8, 0).move("r1", 4, -6).lose("b1.1").move("b1", 0, 22)
    assert (club.kinds[-1], club.summary[:3]) == ("b1 withdraw", (1, ["b1", "r1"], []))


def test_the_turn_does_not_wait_for_a_beaten_formation(club):
    engage(club).move("b1", 0, 25).move("b2", 0, -9).move("r2", 0, 9)
    assert club.move("r1", 9, 0).summary == (2, ["r1"], [], [])


def reserves(*traits, **more):
    club = Club(rank("r1", 15, 12), rank("rx", None, 0, 4, *traits, base="32"), rank("b1", 60, 70), rank("b2", 15, 78), **more)
    return club.move("r1", 0, 9)


def test_a_teleport_is_judged_and_is_no_activation():
    club = reserves().put("rx", 60, 55)
    assert (club.kinds, club.summary) == (["rx teleport"], (1, ["r1"], [], []))
    assert club.move("rx", 12, 0).summary == (1, ["r1", "rx"], [], [])
    assert reserves().put("rx", 60, 65).fouls == ["zone-of-control"]


def test_those_that_come_out_of_a_portal_have_acted():
    club = reserves(terrain=[box("portal", 80, 30, 84, 34)]).put("rx", 76, 40)
    assert (club.kinds, club.state.actions[0].portal, club.summary) == (["rx advance"], "portal", (1, ["r1", "rx"], [], []))


def test_an_army_that_is_put_out_late_has_not_arrived():
    club = Club(rank("r", 15, 12), rank("b", None, 0, base="32")).put("b", 40, 82)
    assert (club.state.snapshot, club.summary) == (0, (1, [], [], []))


def test_aircraft_attack_and_leave_with_no_question():
    club = reserves("aircraft").put("rx", 60, 58)
    assert (club.kinds, club.state.actions[0].target) == (["rx ground-attack"], "b1")
    assert club.move("b2", 0, -9).move("rx", 0, -52).kinds == ["b2 advance", "rx disengage"]
    assert club.lift("rx").summary == (1, ["b2", "r1", "rx"], [], [])
    assert club.tap("next-turn").put("rx", 15, 55).summary == (2, ["rx"], [], [])


def mechanised(*, aboard):
    carriers = [model(f"r.{n}", 20 * n, 15, "vehicle", "transport", base="32", speed_cm=30) for n in (1, 2)]
    riders = [
        model(
            f"r.{n}",
            None if aboard else 20 * on + 3 * side,
            15,
            "infantry",
            speed_cm=15,
            **({"aboard": f"r.{on}"} if aboard else {}),
        )
        for n, on, side in ((3, 1, -1), (4, 1, 1), (5, 2, -1), (6, 2, 1))
    ]
    return Club(carriers + riders, rank("b", 60, 80))


def test_each_passenger_is_paired_with_the_carrier_that_it_is_near():
    club = mechanised(aboard=True).shift("r", 0, 20)
    club.places |= {"r.5": (26, 35), "r.3": (34, 35)}
    assert (sorted(club.look().state.actions[0].disembark.values()), club.fouls) == (["r.1", "r.2"], [])


def test_embarking_names_the_carrier_and_forgets_the_place():
    club = mechanised(aboard=False).lift("r.3 r.4", look=False).move("r.1", 8, 20).answer("Embarked in r.1")
    assert (club.state.actions[0].embark, club.fouls) == ({"r.3": "r.1", "r.4": "r.1"}, [])
    assert club.move("b", 0, -9).state.position.models["r.3"].x_cm is None


def test_a_stand_cannot_embark_from_across_the_table():
    club = Club([model("r.1", 10, 15, "transport", base="32", speed_cm=30), model("r.2", 72, 15, speed_cm=15)], rank("b", 60, 80))
    with pytest.raises(InputError, match=r"59\.4 cm from r\.1"):
        club.tap("embark", models=["r.2"])


def test_walking_to_a_carrier_is_a_move():
    club = Club([model("r.1", 10, 15, "transport", base="32", speed_cm=30), model("r.2", 35, 15, speed_cm=15)], rank("b", 60, 80))
    assert (club.lift("r.2").answer("Embarked in r.1").kinds, club.fouls) == (["r double"], [])


def test_a_dead_carriers_passengers_are_asked_about():
    club = mechanised(aboard=True).move("b", 0, -9).lose("r.1")
    assert club.questions == ["2 of r were aboard a transport that was destroyed."]
    assert (club.put("r", 18, 19, (3, 4)).summary, club.is_true_to_the_table) == ((1, ["b"], [], []), True)
