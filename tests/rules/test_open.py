"""A club's own game, from TOML alone."""

import pytest

import tapeless
from rules.reading import ruleset_from
from tests.support.tables import INCH, action, box, model, table, verdict


@pytest.fixture
def club(tmp_path):
    def save(text="", unit="in"):
        (tmp_path / "club.toml").write_text(f'system = "open"\nname = "Club"\nunit = "{unit}"\n{text}', encoding="utf-8")
        return str(tmp_path / "club.toml")

    return save


def test_it_flags_nothing_that_it_was_not_told(club):
    models = model("r.1", -5, speed_cm=60), model("r.2", 40, 40), model("b.1", -3), model("b.2", 10)
    move = action("move", paths={"r.1": [[20, 0], [-5, 0]]}, disembark={"r.2": "r.1"})
    for ruleset in ("open", club()):
        findings = tapeless.check(table(*models, action=move, ruleset=ruleset, width_cm=90, depth_cm=90))
        assert [(finding["rule"], finding["verdict"]) for finding in findings] == [("move-distance", "ok")]


@pytest.mark.parametrize(("unit", "words"), [("in", "10 in"), ("cm", "25.4 cm")])
def test_it_measures_and_sees_in_its_own_unit(club, unit, words):
    position = table(
        model("r.1", 0), model("b.1", 27.4), terrain=[box("wall", 9, -5, 10, 5, height_cm=1)], ruleset=club(unit=unit)
    )
    assert words in tapeless.ask(position, "distance", "r", "b")["text"]
    assert tapeless.ask(position, "sight", "r", "b")["answer"] == "yes"


@pytest.mark.parametrize(
    ("traits", "kind", "inches"), [([], "move", 6), (["cavalry"], "move", 10), ([], "run", 9), ([], "charge", 18)]
)
def test_move_limits(club, traits, kind, inches):
    ruleset = club("[movement]\nmove = 6\nrun = 3\ncharge = 12\n[speeds]\ncavalry = 10")

    def after(x_in):
        move = action(kind, start={"r.1": [0, 0]})
        return verdict(table(model("r.1", x_in * INCH, 0, *traits), action=move, ruleset=ruleset), "move-distance")

    assert (after(inches), after(inches + 0.1)) == ("ok", "violation")


@pytest.mark.parametrize(
    ("kind", "began_x", "gap_in", "z_in", "expected"),
    [
        ("move", -9, 1, 0, "violation"),
        ("move", -9, 1.1, 0, "silent"),
        ("move", -9, 1, 4, "violation"),
        ("move", -9, 1, 6, "silent"),
        pytest.param("move", 0.5, 1, 0, "silent", id="it began engaged"),
        ("charge", -9, 1, 0, "ok"),
        ("charge", -9, 2, 0, "notice"),
    ],
)
def test_only_a_charge_ends_in_engagement_range(club, kind, began_x, gap_in, z_in, expected):
    models = model("r.1", 0), model("b.1", 2 + gap_in * INCH, z_cm=z_in * INCH)
    position = table(
        *models, action=action(kind, start={"r.1": [began_x, 0]}), ruleset=club("engagement = 1\nengagement_vertical = 5")
    )
    assert verdict(position, "engagement") == expected
    assert tapeless.ask(position, "engaged", "r", "b")["answer"] == ("yes" if gap_in == 1 and z_in < 5 else "no")


@pytest.mark.parametrize(
    ("keys", "xs", "z_cm", "expected"),
    [
        ("", [0, 7, 14], 0, "ok"),
        ("neighbours = 2", [0, 7, 14], 0, "violation"),
        ("neighbours = 2", [0, 3, 6], 0, "ok"),
        ("neighbours = 2", [0, 7], 0, "ok"),
        ("neighbours = 2\nneighbours_from = 7", [0, 7, 14], 0, "ok"),
        ("", [0, 3, 20, 23], 0, "ok"),
        ("chain = true", [0, 3, 20, 23], 0, "violation"),
        ("", [0, 7], 12, "violation"),
        ("vertical = 5", [0, 7], 12, "ok"),
        ("vertical = 5", [0, 7], 13, "violation"),
    ],
)
def test_coherency(club, keys, xs, z_cm, expected):
    models = [model(f"r.{n}", x, z_cm=z_cm * (n == 0)) for n, x in enumerate(xs)]
    assert verdict(table(*models, action=action("move"), ruleset=club(f"[coherency]\nlink = 2\n{keys}")), "coherency") == expected


def test_objectives_go_to_the_only_side_in_range(club):
    objectives = [{"id": "near", "x_cm": 0, "y_cm": 8}, {"id": "between", "x_cm": 5, "y_cm": 0}]
    position = table(model("r.1", 0), model("b.1", 10), objectives=objectives, ruleset=club("[scenario]\nobjective_range = 3"))
    answer = tapeless.ask(position, "objectives")
    assert ([row["label"] for row in answer["rows"]], answer["score"]) == (["held by r", "contested"], {"r": 1, "b": 0})


def test_a_club_has_its_own_words_and_terrain(club):
    ruleset = club('traits = ["Hero"]\nstates = ["shaken"]\n[terrain]\nlava = { going = { hero = "impassable" } }')
    position = table(model("r.1", 0, 0, "hero"), groups={"r": {"traits": ["shaken"]}}, ruleset=ruleset, action=action("move"))
    assert verdict(position | {"terrain": [box("lava", -5, -5, 5, 5)]}, "terrain") == "violation"
    with pytest.raises(tapeless.InputError, match="did you mean 'hero'"):
        tapeless.check(table(model("r.1", 0, 0, "heor"), ruleset=ruleset))


def test_turns_go_by_sides_or_alternate():
    values = {"system": "open", "name": "Club", "unit": "cm"}
    orders = [ruleset_from(values | more, "club").turns.order for more in ({}, {"turns": {"order": "Sides"}})]
    assert orders == ["alternating", "sides"]
    with pytest.raises(tapeless.InputError, match='system = "open"'):
        ruleset_from({"name": "Club", "unit": "cm"}, "club")
