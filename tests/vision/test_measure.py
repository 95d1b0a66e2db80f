"""On the packaged renders. These hold the pipeline together; docs/accuracy.md has the figures."""

import itertools
import json

import numpy as np
import pytest
from PIL import Image

import tapeless
from tests.support import boards
from tests.support.samples import DISEMBARKED, FRAMES, HAND, OPENING, RAIDERS_MOVED, SAMPLES, SETUP, miss_cm, nearest, photo


@pytest.fixture(scope="module")
def opening():
    return tapeless.measure(photo(OPENING), SETUP)


def test_every_base_is_found_in_its_group_to_two_millimetres(opening):
    for name, (x, y, heading) in FRAMES[OPENING]["models"].items():
        found = nearest(opening["models"], [x, y])
        assert found["group"] == name.split(".")[0]
        assert miss_cm(found, [x, y]) < 0.2
        assert found["base"] != "40x20" or abs((found["heading_deg"] - heading + 90) % 180 - 90) < 5


def test_true_gaps_lie_inside_error_bars_that_are_narrow(opening):
    truth = {nearest(opening["models"], place[:2])["id"]: place for place in FRAMES[OPENING]["models"].values()}
    models = [
        m | dict(zip(("x_cm", "y_cm", "heading_deg"), truth[m["id"]], strict=True)) for m in opening["models"] if m["id"] in truth
    ]
    pairs = list(itertools.combinations(truth, 2))[::4]
    found, true = (
        [tapeless.ask(table, "distance", *pair) for pair in pairs] for table in (opening, opening | {"models": models})
    )
    assert np.mean([abs(a["measured_cm"] - b["measured_cm"]) <= a["error_cm"] for a, b in zip(found, true, strict=True)]) > 0.9
    assert np.median([answer["error_cm"] for answer in found]) < 0.3


def test_without_a_roster_bases_sides_and_groups_are_proposed():
    found = tapeless.measure(photo(OPENING))
    sides = {group["id"]: group["side"] for group in found["groups"]}
    matches = {name: nearest(found["models"], place[:2]) for name, place in FRAMES[OPENING]["models"].items()}
    assert {(name.split("-")[0], sides[model["group"]]) for name, model in matches.items()} == {("red", "near"), ("blue", "far")}
    assert len({(name.split(".")[0], model["group"]) for name, model in matches.items()}) == len(SETUP["groups"])
    assert (matches["red-tanks.1"]["base"], matches["blue-raiders.1"]["base"]) == ("40x20", "25")


def test_ids_follow_a_formation_and_the_rest_stay_put(opening):
    later = tapeless.measure(photo(RAIDERS_MOVED), opening, previous=photo(OPENING))
    for before, after in zip(opening["models"], later["models"], strict=True):
        if "x_cm" in before:
            shift = miss_cm(after, [before["x_cm"], before["y_cm"]])
            assert 7 < shift < 10 if before["group"] == "blue-raiders" else shift == 0


def test_models_under_an_arm_are_kept():
    before = tapeless.measure(photo(RAIDERS_MOVED), SETUP)
    after = tapeless.measure(photo(HAND), before, previous=photo(RAIDERS_MOVED))
    assert any(model.get("state") == "hidden" for model in after["models"])
    assert [model.get("x_cm") for model in after["models"]] == [model.get("x_cm") for model in before["models"]]


def test_a_tag_fixes_a_models_place(tmp_path):
    Image.fromarray(boards.photograph(loose={100: (40, 40, 90)})).save(tmp_path / "photo.png")
    titan = {"id": "titan", "base": "oval 120x92", "tag": {"id": 100, "height_cm": 0, "offset_cm": [2, 0]}}
    found = tapeless.measure(tmp_path / "photo.png", {"models": [titan]})["models"][0]
    assert (found["x_cm"], found["y_cm"], found["heading_deg"]) == pytest.approx((40, 38, 90), abs=0.2)


def test_measure_prints_rulings_and_draws_them(cli, tmp_path):
    done = cli("measure", photo(DISEMBARKED), "--table", SAMPLES / "position.toml", "--picture", "out.jpg", "-o", "out.json")
    assert "VIOLATION disembark: red-carriers.5" in done.out
    assert Image.open(tmp_path / "out.jpg").size == Image.open(photo(DISEMBARKED)).size
    assert tapeless.check(json.loads((tmp_path / "out.json").read_text()))[0]["measured_cm"] == pytest.approx(7.1, abs=0.2)
