"""Weapon rules, suppression, cover saves and targets."""

import pytest

import tapeless
from tests.support.tables import INCH, action, box, model, rows, table

GUN = {"name": "gun", "range_cm": 30}
ROCKET = {"name": "rocket", "range_cm": 60, "bp": 2, "rules": ["indirect"]}
SKIRMISH = {"ruleset": "homebrew-28mm"}


@pytest.mark.parametrize(
    ("rule", "traits", "expected"),
    [
        ("macro", ["aircraft"], "no"),
        ("aa", ["aircraft"], "yes"),
        ("aa", ["vehicle"], "yes"),
        ("aa-only", ["aircraft", "landed"], "no"),
        ("ap-only", ["vehicle"], "no"),
        ("ap-only", ["light-vehicle"], "yes"),
        ("at-only", ["mounted"], "no"),
    ],
)
def test_what_a_weapon_can_shoot(rule, traits, expected):
    position = table(model("r.1", 0, weapons=[GUN | {"rules": [rule]}]), model("b.1", 20, 0, *traits))
    assert tapeless.ask(position, "shoot", "r", "b")["answer"] == expected


def test_a_shot_says_what_its_weapons_rules_do():
    position = table(model("r.1", 0, weapons=[GUN | {"rules": ["lance", "ignore-cover"]}]), model("b.1", 20))
    assert rows(tapeless.ask(position, "shoot", "r", "b"), "weapon rule") == [["r.1"], ["r.1"]]


@pytest.mark.parametrize(("kind", "expected"), [("sustained-fire", "yes"), ("advance", "no")])
@pytest.mark.parametrize("question", ["shoot", "barrage"])
def test_indirect_fire_is_sustained_fire(question, kind, expected):
    position = table(
        model("r.1", 0, weapons=[ROCKET]), model("b.1", 90), terrain=[box("woods", 9, -9, 15, 9)], action=action(kind)
    )
    assert tapeless.ask(position, question, "r", "b", indirect=True)["answer"] == expected


@pytest.mark.parametrize("more", [{"groups": {"r": {"traits": ["broken"]}}}, {"action": action("march")}])
@pytest.mark.parametrize(("question", "given"), [("shoot", {}), ("barrage", {}), ("crossfire", {}), ("hits", {"hits": "1"})])
def test_the_broken_and_the_marching_do_not_fire(question, given, more):
    models = model("r.1", 0, weapons=[ROCKET]), model("b.1", 20), model("rr.1", 40)
    assert [tapeless.ask(table(*models, **keys), question, "r", "b", **given)["answer"] for keys in ({}, more)] == ["yes", "no"]


@pytest.mark.parametrize(
    ("group", "able", "broken"),
    [
        ({}, 0, True),
        ({"traits": ["know-no-fear"]}, 2, False),
        ({"name": "Space Marine Tacticals"}, 2, False),
        ({"name": "Chaos Space Marines"}, 0, True),
    ],
)
def test_marines_take_two_markers_each(group, able, broken):
    models = [*(model(f"r.{n}", -3 * n, weapons=[GUN]) for n in range(3)), model("b.1", 20)]
    position = table(*models, groups={"r": group | {"blast_markers": 3}})
    assert len(rows(tapeless.ask(position, "shoot", "r", "b"), "shoots")) == able
    assert tapeless.ask(position, "blast-markers", "r")["broken"] is broken


@pytest.mark.parametrize(("rear_x", "expected"), [(-5, "yes"), (-12, "too-close"), (-15, "no")])
def test_a_unit_is_suppressed_within_its_whole_formation(rear_x, expected):
    models = model("r.1", 0, weapons=[GUN]), model("r.2", rear_x, weapons=[GUN], sigma_cm=0.1), model("b.1", 20)
    assert tapeless.ask(table(*models, groups={"r": {"blast_markers": 1}}), "shoot", "r.1", "b")["answer"] == expected


def test_markers_on_the_broken_are_hits_and_aircraft_take_one_for_fire():
    broken = table(model("r.1", 0), model("r.2", 3), groups={"r": {"traits": ["broken"]}})
    assert tapeless.ask(broken, "blast-markers", "r", shot_at=1, kills=1)["hits"] == 2
    assert tapeless.ask(table(model("r.1", 0, 0, "aircraft")), "blast-markers", "r", shot_at=3)["blast_markers"] == 1


@pytest.mark.parametrize(
    ("markers", "rear_x", "bp"), [(0, -3, 4), (1, -3, 2), pytest.param(0, -33, 2, id="short of the template")]
)
def test_which_weapons_add_to_a_barrage(markers, rear_x, bp):
    guns = model("r.1", 0, weapons=[ROCKET]), model("r.2", rear_x, weapons=[ROCKET])
    position = table(*guns, model("b.1", 25), model("b.2", 40), model("b.3", 43), groups={"r": {"blast_markers": markers}})
    answer = tapeless.ask(position, "barrage", "r", "b")
    assert (answer["bp"], len(answer["templates_cm"])) == (bp, bp // 2)


def test_a_spare_template_avoids_friends_but_must_cover_what_it_can():
    models = model("r.1", 0), model("b.1", 30), model("rr.1", 38)
    assert tapeless.ask(table(*models), "barrage", "r", "b", bp=4)["subjects"] == ["b.1"]
    assert tapeless.ask(table(*models, model("b.2", 30, 11)), "barrage", "r", "b", bp=4, at="30,3 30,-4.4")["answer"] == "no"


def allocation(position, **given):
    return tapeless.ask(position, "hits", "r", "b", **given)["allocation"]


def test_macro_hits_stay_within_the_macro_weapon_s_range():
    melta = {"name": "melta", "range_cm": 15, "rules": ["macro"]}
    got = allocation(table(model("r.1", 0, weapons=[GUN, melta]), model("b.1", 16), model("b.2", 22)), hits="2 ap, 2 macro")
    assert got == {"normal": {"b.1": ["ap"], "b.2": ["ap"]}, "macro": {"b.1": ["macro", "macro"]}}


def test_skipping_the_penalty_spares_those_in_cover():
    position = table(model("r.1", 0), model("b.1", 16), model("b.2", 20, 9), terrain=[box("ruins", 14, -2, 18, 2)])
    assert allocation(position, hits="2 ap", skip_cover=True) == {"normal": {"b.2": ["ap", "ap"]}}
    assert rows(tapeless.ask(position, "hits", "r", "b", hits="2 ap"), "skip cover") == [["b.2"]]


@pytest.mark.parametrize(
    ("given", "struck"),
    [
        ({"hits": "2 tk"}, ["b.1"]),
        ({"hits": "1 tk(3), 1 tk"}, ["b.1", "b.2"]),
        ({"hits": "1 at others"}, ["b.2"]),
        ({"hits": "1 sniper", "picked": "b.3"}, ["b.3"]),
    ],
)
def test_hits_on_a_mixed_formation(given, struck):
    models = model("r.1", 0), model("b.1", 9, 0, "war-engine", dc=3), model("b.2", 12, 6, "vehicle"), model("b.3", 15, 9)
    assert tapeless.ask(table(*models), "hits", "r", "b", **given)["subjects"] == struck


@pytest.mark.parametrize(
    ("traits", "kind", "states", "ruleset", "answer", "save"),
    [
        (["infantry"], "ruins", [], "epic-ragnarok", "yes", "4+"),
        (["infantry"], "field", [], "epic-ragnarok", "yes", "6+"),
        (["vehicle"], "field", [], "epic-ragnarok", "no", None),
        (["vehicle"], "ruins", [], "epic-ragnarok", "yes", None),
        (["infantry", "mounted"], "woods", [], "epic-ragnarok", "yes", None),
        (["infantry"], "open", ["overwatch"], "netea", "yes", "5+"),
        (["vehicle"], "open", ["overwatch"], "netea", "no", None),
        (["infantry"], "field", ["overwatch"], "netea", "yes", "6+"),
        (["infantry"], "field", ["overwatch"], "epic-ragnarok", "yes", "5+"),
    ],
)
def test_cover_and_its_save(traits, kind, states, ruleset, answer, save):
    models, groups = (model("r.1", 0), model("b.1", 20, 0, *traits)), {"b": {"traits": states}}
    got = tapeless.ask(table(*models, terrain=[box(kind, 17, -4, 25, 4)], groups=groups, ruleset=ruleset), "cover", "r", "b")
    assert (got["answer"], got["saves"].get("b.1")) == (answer, save)


@pytest.mark.parametrize(
    ("name", "trait", "ruleset", "sheltered"),
    [
        ("bb.1", "vehicle", "epic-ragnarok", 2),
        ("bb.1", "heavy-vehicle", "epic-ragnarok", 3),
        ("bb.1", "light-vehicle", "netea", 0),
        ("rr.1", "vehicle", "epic-ragnarok", 0),
        ("rr.1", "vehicle", "netea", 3),
    ],
)
def test_infantry_shelter_by_a_vehicle(name, trait, ruleset, sheltered):
    stands = model("b.1", 18), model("b.2", 20, 2), model("b.3", 20, -2)
    answer = tapeless.ask(table(model("r.1", 0), model(name, 20, 0, trait), *stands, ruleset=ruleset), "cover", "r", "b")
    assert (len(answer["subjects"]) - 1) * (answer["answer"] == "yes") == sheltered


def test_being_partly_hidden_is_no_cover_from_indirect_fire():
    position = table(model("r.1", 0), model("b.1", 40), terrain=[box("building", 35, 0.3, 38, 9)])
    assert [tapeless.ask(position, "cover", "r", "b", indirect=lobbed)["answer"] for lobbed in (False, True)] == ["yes", "no"]


def test_a_pop_up_tie_gives_cover_in_netea():
    models = model("r.1", 0, 0, "skimmer", "popped-up"), model("b.1", 20)
    assert (
        tapeless.ask(table(*models, terrain=[box("building", 8, -5, 12, 5)], ruleset="netea"), "cover", "r", "b")["answer"]
        == "yes"
    )


@pytest.mark.parametrize(("ruleset", "cover"), [("epic-ragnarok", "5+ save"), ("homebrew-28mm", "soft cover"), ("open", "")])
def test_targets_are_listed_nearest_first_with_their_cover(ruleset, cover):
    shooters = model("r.1", 0, weapons=[GUN]), model("r.2", -45, weapons=[GUN])
    enemies = model("b.1", 25), model("bnear.1", 0, 20), model("bfar.1", 90), model("bhidden.1", 0, -20), model("rr.1", 5, 5)
    terrain = [box("woods", 22, -4, 30, 4), box("building", -60, -12, 9, -8, height_cm=9)]
    found = tapeless.ask(table(*shooters, *enemies, terrain=terrain, ruleset=ruleset), "targets", "r")["targets"]
    assert [entry["group"] for entry in found] == ["bnear", "b"]
    assert (found[0]["cover"], found[1]["can"]) == ("", 1)
    assert cover in found[1]["cover"]


def test_with_no_weapons_targets_are_only_seen():
    answer = tapeless.ask(table(model("r.1", 0), model("b.1", 90)), "targets", "r")
    assert (answer["answer"], rows(answer, "target")) == ("too-close", [["b.1"]])


def test_28mm_a_certain_target_behind_a_doubtful_one_can_be_shot():
    models = model("r.1", 0, weapons=[GUN]), model("b.1", 15), model("b.2", 15, 15)
    answer = tapeless.ask(table(*models, terrain=[box("ruins", 5, -3, 9, 3, height_cm=9)], **SKIRMISH), "shoot", "r", "b")
    assert (answer["answer"], answer["rows"][0]["subjects"]) == ("yes", ["r.1", "b.2"])


@pytest.mark.parametrize(("gap_cm", "expected"), [(15, "yes"), (30, "yes"), (60, "too-close")])
def test_28mm_the_edge_of_a_band_is_still_in_range(gap_cm, expected):
    models = model("r.1", 0, weapons=[GUN | {"rules": ["rapid-fire"]}], sigma_cm=0.1), model("b.1", gap_cm + 2)
    row = tapeless.ask(table(*models, **SKIRMISH), "shoot", "r", "b")["rows"][0]
    assert (row["answer"], "too close to call" in row["text"]) == (expected, True)


def test_28mm_a_heavy_weapon_that_stood_still_keeps_its_range():
    heavy = [{"name": "cannon", "range_cm": 36 * INCH, "rules": ["heavy"]}]
    models = model("r.1", 0, weapons=heavy), model("r.2", 0, 4, weapons=heavy), model("b.1", 30 * INCH)
    position = table(*models, groups={"r": {"traits": ["moved"]}}, action=action("move", start={"r.1": [-5, 0]}), **SKIRMISH)
    assert [row["label"] for row in tapeless.ask(position, "shoot", "r", "b")["rows"]] == ["long range", "effective range"]
