import math

import pytest

import tapeless
from tests.support.tables import INCH, action, box, model, rows, table

GUN = {"name": "gun", "range_cm": 30}


def test_range_sight_and_arc_decide_who_shoots():
    shooters = [
        model("r.1", 0, weapons=[GUN]),
        model("r.2", -5, weapons=[GUN]),
        model("r.3", 30, 20, weapons=[GUN]),
        model("r.4", 30, -20, weapons=[GUN | {"arc": "fixed-forward"}], facing_deg=0),
        model("r.5", 33, -20, weapons=[GUN | {"arc": "left"}], facing_deg=0),
    ]
    answer = tapeless.ask(table(*shooters, model("b.1", 30), terrain=[box("building", 25, 8, 35, 12)]), "shoot", "r", "b")
    assert [row["answer"] for row in answer["rows"]] == ["yes", "no", "no", "no", "yes"]


def test_suppression_starts_with_the_rearmost_that_could_shoot():
    shooters = [model(f"r.{n}", x, weapons=[GUN]) for n, x in enumerate((10, 5, 0, -20))]
    answer = tapeless.ask(table(*shooters, model("b.1", 30), groups={"r": {"blast_markers": 2}}), "shoot", "r", "b")
    assert [subjects[0] for subjects in rows(answer, "suppressed")] == ["r.1", "r.2"]


@pytest.mark.parametrize(
    ("terrain", "expected"),
    [
        ([], "no"),
        ([box("ruins", 18, -3, 25, 3)], "yes"),
        ([box("building", 15, 0.3, 18, 9)], "yes"),
        ([box("building", 10, 5, 15, 9)], "no"),
    ],
)
def test_epic_cover(terrain, expected):
    assert tapeless.ask(table(model("r.1", 0), model("b.1", 20), terrain=terrain), "cover", "r", "b")["answer"] == expected


@pytest.mark.parametrize(
    ("friend_at", "traits", "expected"),
    [((47, 0), [], "yes"), ((47.1, 0), [], "no"), ((30, 20), [], "no"), ((40, 0), ["broken"], "no")],
)
def test_crossfire(friend_at, traits, expected):
    position = table(
        model("r.1", 0), model("b.1", 20, -2), model("b.2", 20, 2), model("rr.1", *friend_at), groups={"rr": {"traits": traits}}
    )
    assert tapeless.ask(position, "crossfire", "r", "b")["answer"] == expected


CROWD = [model(f"b.{n}", x, y) for n, (x, y) in enumerate([(20, 0), (23, 0), (20, 3), (23, 3), (30, 1), (50, 0)])]


def test_the_best_template_covers_most_and_extras_touch_it():
    position = table(model("r.1", 0), *CROWD)
    one, two = (tapeless.ask(position, "barrage", "r", "b", bp=bp) for bp in (3, 4))
    assert (len(one["subjects"]), len(two["subjects"])) == (4, 5)
    assert math.dist(*two["templates_cm"]) == pytest.approx(7.4, abs=0.02)


def test_a_laid_template_must_cover_all_that_it_can():
    answer = tapeless.ask(table(model("r.1", 0), *CROWD), "barrage", "r", "b", at="50,0")
    assert (answer["answer"], answer["subjects"]) == ("no", ["b.5"])


@pytest.mark.parametrize(("ruleset", "expected"), [("epic-ragnarok", "no"), ("netea", "yes")])
def test_orbital_extras_touch_the_first_in_ragnarok(ruleset, expected):
    assert tapeless.ask(table(*CROWD, ruleset=ruleset), "orbital", "b", bp=4, at="21,1 50,0")["answer"] == expected


def allocation(position, **given):
    return tapeless.ask(position, "hits", "r", "b", **given)["allocation"]


GORGON = table(
    model("r.1", 0),
    model("b.gorgon", 12, 0, "war-engine", dc=3),
    model("b.guard1", 0, 12, "infantry"),
    model("b.guard2", -12, 0, "infantry"),
    model("b.guard3", 0, 15, "infantry"),
)


def test_gorgon_that_takes_the_normal_hits_takes_the_titan_killer_too():
    got = allocation(GORGON, hits="2 normal, 1 tk", assault=True, first="b.gorgon")
    assert got == {"normal": {"b.gorgon": ["normal", "normal"]}, "macro": {"b.gorgon": ["tk"]}}


def test_gorgon_is_spared_by_guardsmen_only_while_they_live():
    given = {"hits": "2 normal, 1 tk", "assault": True, "first": "b.guard1, b.guard2"}
    assert allocation(GORGON, **given) == {
        "normal": {"b.guard1": ["normal"], "b.guard2": ["normal"]},
        "macro": {"b.guard1": ["tk"]},
    }
    assert allocation(GORGON, **given, killed="b.guard1, b.guard2")["macro"] == {"b.gorgon": ["tk"]}


def test_baneblades_ignore_cover_hit_goes_into_the_house():
    orks = [model(f"b.{n}", 15 + 3 * n, 0, "infantry") for n in range(5)]
    got = allocation(table(model("r.1", 0), *orks, terrain=[box("building", 22.5, -4, 30, 4)]), hits="1 ap ignore-cover, 4 ap")[
        "normal"
    ]
    assert [got[f"b.{n}"] for n in range(3)] == [["ap"]] * 3
    assert sorted(got["b.3"] + got["b.4"]) == ["ap", "ap ignore-cover"]


def test_hammerheads_lance_goes_on_the_land_raider():
    company = [model(f"b.{n}", 15 + 3 * n, 0, "vehicle", *["reinforced-armour"] * (n > 1)) for n in range(4)]
    got = allocation(table(model("r.1", 0), *company), hits="2 at lance, 1 at")["normal"]
    assert sorted(got) == ["b.0", "b.1", "b.2"]
    assert got["b.2"] == ["at lance"]


@pytest.mark.parametrize(
    ("barrage", "killed", "struck"), [("before", "b.0", "b.1"), ("before", "", "b.0"), ("after", "b.0", "b.0")]
)
def test_a_barrage_is_a_phase_of_its_own(barrage, killed, struck):
    position = table(model("r.1", 0), model("b.0", 15, 0, "infantry"), model("b.1", 19, 0, "infantry"))
    assert list(allocation(position, hits="1 ap", barrage=barrage, barrage_hits="b.0", barrage_killed=killed)["normal"]) == [
        struck
    ]


def test_landa_flies_off_with_its_damage_capacity_and_the_flak():
    landa = table(model("r.1", 0, 0, "aircraft", "landed", "war-engine", "transport", dc=3), groups={"r": {"traits": ["broken"]}})
    answer = tapeless.ask(landa, "blast-markers", "r", flies_off=True, flak=True)
    assert (answer["blast_markers"], answer["broken"]) == (4, False)


@pytest.mark.parametrize(("crossfire", "broken"), [(False, False), (True, True)])
def test_a_formation_breaks_at_as_many_markers_as_units(crossfire, broken):
    position = table(*(model(f"r.{n}", 3 * n) for n in range(3)))
    assert tapeless.ask(position, "blast-markers", "r", shot_at=1, kills=1, crossfire=crossfire)["broken"] is broken


def test_jink_and_critical_hits_are_recalled_when_they_apply():
    plane = model("b.1", 20, 0, "aircraft", "war-engine", "reinforced-armour", dc=2)
    alone, crowded = (tapeless.ask(table(model("r.1", 0), plane, *more), "shoot", "r", "b") for more in ([], [model("bb.1", 25)]))
    assert (len(rows(alone, "reminder")), len(rows(crowded, "reminder"))) == (1, 2)


def skirmish_shot(inches, rules=(), shooter=None, **more):
    rifle = {"name": "rifle", "range_cm": 24 * INCH, "rules": list(rules)}
    models = model("r.1", 0, weapons=[rifle], **shooter or {}), model("b.1", 2 + inches * INCH)
    return tapeless.ask(table(*models, ruleset="homebrew-28mm", **more), "shoot", "r", "b", bs=4)["rows"][0]


@pytest.mark.parametrize(
    ("inches", "band"), [(12, "rapid fire"), (24, "effective range"), (48, "long range"), (48.1, "cannot shoot")]
)
def test_28mm_range_bands(inches, band):
    assert skirmish_shot(inches, ["rapid-fire"])["label"] == band


def test_28mm_heavy_weapons_are_halved_after_moving():
    moved = action("move", start={"r.1": [-5, 0]})
    assert (skirmish_shot(20, ["heavy"])["label"], skirmish_shot(20, ["heavy"], action=moved)["label"]) == (
        "effective range",
        "long range",
    )


def test_28mm_base_set_comes_before_additions():
    assert "BS 2" in skirmish_shot(30, groups={"r": {"traits": ["overwatch"]}})["text"]
    assert "BS 3" in skirmish_shot(10, groups={"b": {"traits": ["gone-to-ground"]}})["text"]


def test_28mm_each_level_adds_precision():
    assert "+2 precision" in skirmish_shot(10, shooter={"z_cm": 6 * INCH})["text"]


@pytest.mark.parametrize(
    ("kind", "right_cm", "words"),
    [
        ("forest", 25, "soft cover, -1 BS"),
        ("rubble", 25, "+1 Toughness"),
        ("fortification", 25, "+2 Toughness"),
        ("forest", 20.5, "soft cover"),
    ],
)
def test_28mm_cover_in_or_through_terrain(kind, right_cm, words):
    position = table(
        model("r.1", 0), model("b.1", 20), terrain=[box(kind, 15, -5, right_cm, 5, height_cm=1)], ruleset="homebrew-28mm"
    )
    assert words in tapeless.ask(position, "cover", "r", "b")["text"]


def test_28mm_area_terrain_shelters_only_those_wholly_within():
    position = table(model("r.1", 0), model("b.1", 20), terrain=[box("forest", 19.5, -5, 30, 5)], ruleset="homebrew-28mm")
    assert tapeless.ask(position, "cover", "r", "b")["answer"] == "no"
