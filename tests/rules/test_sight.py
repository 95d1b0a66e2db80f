import gc
import math
import weakref

import pytest

import tapeless
from rules.errors import InputError
from rules.mechanics.scenery import MAX_CORNERS
from rules.mechanics.sight import sees
from rules.reading import position_from
from rules.system import ask
from tests.support.tables import box, model, table


def sight(*models, **more):
    return tapeless.ask(table(*models, **more), "sight", "r.1", "b.1")


def test_a_blocked_line_names_what_blocks_it():
    answer = sight(model("r.1", 0), model("b.1", 30), terrain=[box("woods", 10, -5, 12, 5)])
    assert (answer["answer"], answer["blockers"]) == ("no", ["woods"])


def test_a_slit_that_no_line_between_centres_uses_is_found():
    walls = [box("building", 14, -9, 16, 0.6), box("wall", 14, 0.62, 16, 9)]
    answer = sight(model("r.1", 0), model("b.1", 30), terrain=walls)
    (x0, y0), (x1, y1) = answer["line_cm"]
    assert answer["answer"] == "yes"
    assert 0.6 <= y0 + (y1 - y0) * (15 - x0) / (x1 - x0) <= 0.62


def test_error_bars_can_make_sight_too_close():
    assert (
        sight(model("r.1", 0), model("b.1", 30), terrain=[box("building", 14, -9, 16, 0.9, sigma_cm=0.2)])["answer"]
        == "too-close"
    )


@pytest.mark.parametrize(("x_cm", "expected"), [(21, "yes"), (21.1, "no")])
def test_one_sees_ten_into_terrain(x_cm, expected):
    assert sight(model("r.1", 0), model("b.1", x_cm), terrain=[box("woods", 10, -20, 40, 20)])["answer"] == expected


@pytest.mark.parametrize(("traits", "expected"), [(["war-engine"], "no"), (["vehicle"], "yes")])
def test_only_war_engines_block_in_epic(traits, expected):
    assert sight(model("r.1", 0), model("b.1", 30), model("bb.1", 15, 0, *traits, base="60"))["answer"] == expected


@pytest.mark.parametrize(
    ("trait", "wood_x", "ruleset", "expected"),
    [
        ("popped-up", 8, "epic-ragnarok", "yes"),
        ("popped-up", 20, "epic-ragnarok", "no"),
        ("popped-up", 14, "epic-ragnarok", "no"),
        ("popped-up", 14, "netea", "yes"),
        ("skimmer", 8, "epic-ragnarok", "no"),
        ("aircraft", 20, "epic-ragnarok", "yes"),
    ],
)
def test_seeing_over_terrain(trait, wood_x, ruleset, expected):
    woods = [box("woods", wood_x, -9, wood_x + 2, 9)]
    assert sight(model("r.1", 0, 0, trait), model("b.1", 30), terrain=woods, ruleset=ruleset)["answer"] == expected


def test_a_hill_is_like_popping_up():
    terrain = [box("hill", -5, -5, 5, 5), box("woods", 8, -9, 10, 9)]
    assert sight(model("r.1", 0), model("b.1", 30), terrain=terrain)["answer"] == "yes"


@pytest.mark.parametrize(
    ("kind", "height_cm", "target", "expected"),
    [
        ("wall", 2, "medium", "yes"),
        ("wall", 3.5, "medium", "no"),
        ("wall", 3.5, "very-large", "yes"),
        ("ruins", 8, "medium", "too-close"),
    ],
)
def test_28mm_sight_has_heights(kind, height_cm, target, expected):
    terrain = [box(kind, 14, -9, 16, 9, height_cm=height_cm)]
    assert sight(model("r.1", 0), model("b.1", 30, 0, target), terrain=terrain, ruleset="homebrew-28mm")["answer"] == expected


def test_a_wall_thinner_than_its_error_bar_still_blocks():
    assert sight(model("r.1", 0), model("b.1", 30), terrain=[box("wall", 15, -9, 15.3, 9, sigma_cm=0.25)])["answer"] == "no"


def test_cover_from_two_walls_together_is_not_credited_to_a_piece_elsewhere():
    walls = [box("wall", 14, -9, 15, 0.2, id="left"), box("wall", 14, 0.2, 15, 9, id="right")]
    file = table(
        model("r.1", 0), model("b.1", 30), terrain=[box("fortification", 60, 60, 70, 70), *walls], ruleset="homebrew-28mm"
    )
    assert tapeless.ask(file, "cover", "r", "b")["blockers"] == ["left"]


def test_past_the_limit_on_corners_a_file_opens_but_sight_is_refused():
    ring = [[15 + math.cos(n * math.tau / 1000), math.sin(n * math.tau / 1000)] for n in range(1000)]
    terrain = [{"id": f"wood-{n}", "kind": "woods", "outline_cm": ring} for n in range(MAX_CORNERS // 1000 + 1)]
    position = position_from(table(model("r.1", 0), model("b.1", 30), terrain=terrain))
    assert ask(position, "distance", ["r", "b"]).measured.cm == 28
    for question in ("sight", "cover", "shoot"):
        with pytest.raises(InputError, match=r"61,000 corners.* at most 60,000; trace it with fewer, starting with 'wood-0'"):
            ask(position, question, ["r", "b"])


def test_what_is_remembered_of_a_position_does_not_keep_it_alive():
    position = position_from(table(model("r.1", 0), model("b.1", 30), terrain=[box("woods", 10, 0, 12, 5)]))
    for question in ("sight", "cover", "shoot"):
        ask(position, question, ["r", "b"])
    alive = weakref.ref(position)
    del position
    gc.collect()
    assert alive() is None


def test_only_a_model_that_is_asked_about_needs_a_height():
    models = [model("r.1", 0, height_cm=3), model("b.1", 30, height_cm=3), model("b.2", 30, 9, height_cm=3), model("b.3", 30, 40)]
    given = position_from(table(*models, ruleset="homebrew-28mm"))
    rules = given.rules.model_copy(update={"sight": given.rules.sight.model_copy(update={"assumed_heights": {}})})
    position = type(given)(given.table, rules)
    viewer, first, second, third = position.standing
    assert [sees(position, viewer, target)[0] for target in (first, second)] == ["yes", "yes"]
    with pytest.raises(InputError, match=r"height of 'b\.3'; give the model a height"):
        sees(position, viewer, third)
