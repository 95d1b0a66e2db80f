import pytest

import tapeless
from tests.support.tables import INCH, action, box, model, table, verdict

SKIRMISH = {"ruleset": "homebrew-28mm"}


@pytest.mark.parametrize(("kind", "most_cm"), [("advance", 15), ("double", 30), ("march", 45), ("consolidate", 5)])
def test_each_action_allows_its_moves(kind, most_cm):
    def after(distance_cm):
        return verdict(table(model("r.1", distance_cm, speed_cm=15), action=action(kind, start={"r.1": [0, 0]})), "move-distance")

    assert (after(most_cm), after(most_cm + 0.1)) == ("ok", "violation")


def test_moves_are_not_pooled():
    legs = [[[0, 0], [20, 0]], [[20, 0], [25, 0]]]
    assert (
        verdict(table(model("r.1", 25, speed_cm=15), action=action("double", moves={"r.1": legs})), "move-distance")
        == "violation"
    )


def test_a_missing_speed_is_asked_for():
    (finding,) = tapeless.check(table(model("r.1", 9), action=action("advance", start={"r.1": [0, 0]})))
    assert finding["verdict"] == "notice"
    assert "speed" in finding["text"]


@pytest.mark.parametrize(
    ("trait", "kind", "terrain", "inches"),
    [
        ("infantry", "move", "open", 6),
        ("infantry", "move", "ruins", 4),
        ("infantry", "move", "forest", 5),
        ("infantry", "move", "road", 7),
        ("infantry", "move-and-run", "open", 12),
        ("infantry", "fall-back", "open", 12),
        ("bike", "move", "ruins", 8),
        ("jump-packs", "move", "ruins", 12),
    ],
)
def test_28mm_moves_by_type_and_terrain(trait, kind, terrain, inches):
    def after(distance_in):
        move = action(kind, start={"r.1": [0, 0]})
        position = table(
            model("r.1", distance_in * INCH, 0, trait), terrain=[box(terrain, -5, -5, 50, 5)], action=move, **SKIRMISH
        )
        return verdict(position, "move-distance")

    assert (after(inches - 0.01), after(inches + 0.05)) == ("ok", "violation")


@pytest.mark.parametrize(
    ("traits", "kind", "expected"),
    [
        (["vehicle"], "woods", "notice"),
        (["infantry"], "woods", "silent"),
        (["vehicle"], "building", "violation"),
        (["vehicle", "skimmer"], "building", "silent"),
    ],
)
def test_terrain_that_a_path_crosses(traits, kind, expected):
    move = action("advance", paths={"r.1": [[0, 0], [15, 0]]})
    assert verdict(table(model("r.1", 15, 0, *traits), terrain=[box(kind, 5, -5, 10, 5)], action=move), "terrain") == expected


def test_a_skimmer_tests_where_it_starts():
    move = action("advance", start={"r.1": [7, 0]})
    position = table(model("r.1", 20, 0, "vehicle", "skimmer"), terrain=[box("woods", 5, -5, 10, 5)], action=move)
    assert verdict(position, "terrain") == "notice"


def test_28mm_tank_traps_and_objectives_are_impassable():
    move = action("move", paths={"r.1": [[0, 0], [15, 0]]})
    traps = table(model("r.1", 15, 0, "vehicle"), terrain=[box("tank-traps", 5, -5, 10, 5)], action=move, **SKIRMISH)
    marker = table(model("r.1", 15, 0, "skimmer"), objectives=[{"id": "o", "x_cm": 7, "y_cm": 0}], action=move, **SKIRMISH)
    assert (verdict(traps, "terrain"), verdict(marker, "crossing")) == ("violation", "violation")


@pytest.mark.parametrize(("y_cm", "expected"), [(10, "silent"), (50, "violation")])
def test_falling_back_goes_towards_the_own_edge(y_cm, expected):
    edges = {"width_cm": 180, "depth_cm": 120, "edges": {"r": "near"}}
    position = table(model("r.1", 20, y_cm, "infantry"), action=action("fall-back", start={"r.1": [20, 30]}), **edges, **SKIRMISH)
    assert verdict(position, "fall-back") == expected


@pytest.mark.parametrize(
    ("xs", "traits", "ruleset", "expected"),
    [
        pytest.param([0, 7, 14], [], "epic-ragnarok", "ok", id="exactly five apart"),
        pytest.param([0, 3, 20, 23], [], "epic-ragnarok", "violation", id="two islands"),
        pytest.param([0, 3, 20, 23], [], "homebrew-28mm", "ok", id="28mm needs no chain"),
        pytest.param([0, 7.2], [], "homebrew-28mm", "violation", id="over two inches"),
        pytest.param([0, 22], ["scout"], "epic-ragnarok", "ok", id="scouts spread out"),
    ],
)
def test_coherency(xs, traits, ruleset, expected):
    models = [model(f"r.{number}", x, 0, *traits) for number, x in enumerate(xs)]
    assert verdict(table(*models, ruleset=ruleset, action=action("deploy")), "coherency") == expected


@pytest.mark.parametrize(
    ("carrier", "rider", "most_cm"),
    [([], [], 5), ([], ["jump-packs"], 5), (["aircraft", "landed"], [], 5), (["aircraft", "landed"], ["jump-packs"], 15)],
)
def test_any_part_of_a_passenger_in_range_is_enough(carrier, rider, most_cm):
    def at(gap_cm):
        models = model("r.1", 0, 0, "transport", *carrier), model("r.2", 3 + gap_cm, 0, *rider, base="40x12")
        return verdict(table(*models, action=action("advance", disembark={"r.2": "r.1"})), "disembark")

    assert (at(most_cm), at(most_cm + 0.1)) == ("ok", "violation")


@pytest.mark.parametrize(
    ("traits", "more", "expected"),
    [
        pytest.param([], {}, "notice", id="it may have touched on its way"),
        pytest.param([], {"paths": {"r.1": [[10, 2], [6, 2], [0, 0]]}}, "ok", id="it did"),
        pytest.param([], {"paths": {"r.1": [[-10, 0], [0, 0]]}}, "violation", id="it did not"),
        pytest.param(["aircraft", "landed"], {}, "ok", id="an aircraft collects from five"),
    ],
)
def test_embarking(traits, more, expected):
    models = model("r.1", 0, 0, "transport", *traits), model("r.2", 6)
    assert verdict(table(*models, action=action("advance", embark={"r.2": "r.1"}, **more)), "embark") == expected


def test_walking_into_a_landed_aircraft_needs_contact():
    models = model("rplane.1", 0, 0, "transport", "aircraft", "landed"), model("r.1", 5)
    assert verdict(table(*models, action=action("advance", embark={"r.1": "rplane.1"})), "embark") == "violation"


@pytest.mark.parametrize(("overlap_cm", "expected"), [(0.1, "silent"), (0.4, "too-close"), (0.8, "violation")])
def test_standing_on_an_objective_allows_for_the_error_bar(overlap_cm, expected):
    objective = {"id": "relic", "x_cm": 1 + 0.75 * INCH - overlap_cm, "y_cm": 0, "sigma_cm": 0.15}
    position = table(model("r.1", 0), ruleset="homebrew-28mm", objectives=[objective], action=action("move"))
    assert verdict(position, "crossing") == expected
