"""A game is a system and a ruleset, and nothing else says which game it is."""

import json
import tomllib
from pathlib import Path

import pytest

import tapeless
from rules.findings import Answer, Finding, Truth, forbid
from rules.forms import Vocabulary
from rules.system import Question, System, register, system_named
from rules.table.position import Position
from rules.table.ruleset import Ruleset, Span
from tests.support.tables import action, model, rows, table, verdict

RELEASED = Path(__file__).parents[1] / "fixtures" / "release-d97b830" / "data" / "rulesets"
GUN = [{"name": "gun", "range_cm": 60}]


class RegattaRuleset(Ruleset):
    sea_room: Span


class RegattaPosition(Position):
    def move_cm(self, model):
        return self.speed(model) * (0.5 if "becalmed" in self.states(model) else 1)


def check_sea_room(position):
    for ship in position.movers:
        for other in position.near(ship, position.rules.sea_room):
            gap = position.gap(ship, other)
            yield Finding("sea-room", forbid(gap.within(position.rules.sea_room)), (ship.id, other.id), "Too near.", gap)


def ask_windward(position, first, second):
    return Answer("windward", Truth.YES if first[0].y_cm > second[0].y_cm else Truth.NO, (), "")


class Regatta(System):
    name = "regatta"
    ruleset, position = RegattaRuleset, RegattaPosition
    checks = System.checks | {"sea-room": check_sea_room}
    questions = System.questions | {"windward": Question(ask_windward)}

    def vocabulary(self, rules):
        return Vocabulary(("sloop",), ("becalmed",))


@pytest.fixture
def ruleset(tmp_path):
    def save(values):
        (tmp_path / "club.json").write_text(json.dumps(values))
        return str(tmp_path / "club.json")

    return save


def released(name):
    return tomllib.loads((RELEASED / f"{name}.toml").read_text(encoding="utf-8"))


def test_a_third_game_needs_no_change_to_the_core(ruleset):
    register(Regatta())
    values = {"format": 2, "system": "regatta", "name": "Regatta", "unit": "in", "contact_cm": 0.2, "nudge": 1, "sea_room": 2}
    values |= {"sight": {"method": "plan"}, "actions": {"sail": {"moves": 1}}, "terrain": {}}
    race = table(
        *(model("r.1", 0, 8, "sloop", speed_cm=10), model("b.1", 6, 9)),
        groups={"r": {"traits": ["becalmed"]}},
        ruleset=ruleset(values),
        action=action("sail", start={"r.1": [0, 0]}),
    )
    assert (verdict(race, "sea-room"), verdict(race, "move-distance")) == ("violation", "violation")
    assert tapeless.ask(race, "windward", "b", "r")["answer"] == "yes"
    with pytest.raises(tapeless.InputError, match="not a question"):
        tapeless.ask(race, "crossfire", "b", "r")
    with pytest.raises(tapeless.InputError, match="'becalmed' is not a group's trait"):
        tapeless.check(race | {"ruleset": "netea", "action": None})


def test_an_unrelated_setting_does_not_change_the_game(ruleset):
    netea = released("netea")
    netea["shooting"]["long_range_factor"] = 1.5
    models = model("r.1", 0, weapons=GUN), model("r.2", 3, weapons=GUN), model("b.1", 30)
    answer = tapeless.ask(table(*models, groups={"r": {"blast_markers": 1}}, ruleset=ruleset(netea)), "shoot", "r", "b")
    assert rows(answer, "suppressed") == [["r.1", "b.1"]]


def test_28mm_allocates_no_titan_killer_hits():
    with pytest.raises(tapeless.InputError, match="not a question in '28mm homebrew'"):
        tapeless.ask(table(model("r.1", 0), model("b.1", 9), ruleset="homebrew-28mm"), "hits", "r", "b", hits="1 tk")


@pytest.mark.parametrize(("name", "gap_cm"), [("homebrew-28mm", 5), (str(RELEASED / "homebrew-28mm.toml"), 4), ("netea", 4)])
def test_levels_count_where_the_ruleset_says_so(name, gap_cm):
    position = table(model("r.1", 0), model("b.1", 6, z_cm=3), ruleset=name)
    assert tapeless.ask(position, "distance", "r", "b")["measured_cm"] == pytest.approx(gap_cm)


def test_a_released_ruleset_in_inches_keeps_the_lengths_that_the_code_held(ruleset):
    titan = model("b.1", 30, 0, "war-engine", dc=2)
    position = table(model("r.1", 0), titan, model("b.2", 50), ruleset=ruleset(released("netea") | {"unit": "in"}))
    assert rows(tapeless.ask(position, "shoot", "r", "b"), "reminder") == []


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"format": 3}, "update Tapeless"), ({"format": 2}, "names no game system"), ({"system": "epik"}, "did you mean 'epic'")],
)
def test_a_ruleset_that_cannot_be_placed_says_why(ruleset, change, cause):
    with pytest.raises(tapeless.InputError, match=cause):
        tapeless.check({"ruleset": ruleset(released("netea") | change)})


def test_a_doubtful_scale_widens_only_long_distances():
    models = model("r.1", 0, sigma_cm=0.1), model("b.1", 7, sigma_cm=0.1), model("b.2", 102, sigma_cm=0.1)
    near, far = (tapeless.ask(table(*models, span_sigma=0.02), "distance", "r.1", name)["error_cm"] for name in ("b.1", "b.2"))
    assert (near, far) == pytest.approx((0.283, 4.0), abs=0.02)


@pytest.mark.parametrize("name", ["epic", "skirmish", "open"])
def test_the_page_can_build_a_form_for_every_question(name):
    system = system_named(name)
    for key in {key for question in system.questions.values() for key in question.takes}:
        field = system.given.model_fields[key]
        assert field.title
        assert field.json_schema_extra["control"]


def test_a_released_ruleset_keeps_its_scenario_and_gains_the_end_phase():
    models, objectives = (model("r.1", 9, 9), model("b.1", 9, 30)), [{"id": "o", "x_cm": 90, "y_cm": 40}]
    position = table(
        *models, groups={"r": {"blast_markers": 1}}, ruleset=str(RELEASED / "epic-ragnarok.toml"), objectives=objectives
    )
    position |= {"width_cm": 180, "depth_cm": 120, "edges": {"r": "near", "b": "far"}}
    assert tapeless.ask(position, "objectives")["rows"][0]["label"] == "free"
    assert tapeless.ask(position, "rally")["rally"][0]["modifier"] == -1
