"""Holds the detector to `baseline.json` on two small renders that it was not trained on, each with a unit on a hill."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist

import tapeless

RENDERS = Path(__file__).parents[1] / "fixtures" / "renders"
BASELINE = json.loads((RENDERS / "baseline.json").read_text())


def truth_of(name):
    return json.loads((RENDERS / f"{name}.json").read_text())


def places(models):
    return np.array([(model["x_cm"], model["y_cm"], model.get("z_cm", 0)) for model in models if "x_cm" in model])


@pytest.mark.parametrize("case", BASELINE)
def test_measure_is_as_good_as_its_baseline(case):
    (name, way), wanted = case.split(), BASELINE[case]
    more = {"alone": {}, "empty": {"empty": RENDERS / f"{name}-empty.jpg"}, "also": {"also": [RENDERS / f"{name}-opposite.jpg"]}}
    truth = truth_of(name)
    found = places(tapeless.measure(RENDERS / f"{name}-deployed.jpg", truth["table"], **more[way])["models"])
    misses_mm = 10 * cdist(true := places(truth["models"]), found).min(1)
    figures = {"found": (hit := misses_mm < 8).sum(), "false": len(found) - hit.sum(), "p90_mm": np.quantile(misses_mm[hit], 0.9)}
    assert figures["found"] >= wanted["found"], figures
    assert figures["false"] <= wanted["false"], figures
    assert figures["p90_mm"] <= 1.2 * wanted["p90_mm"], figures
    assert misses_mm[true[:, 2] > 2].max() < 2.5


def test_what_stood_on_the_empty_table_is_no_model():
    table, photo = truth_of("6mm")["table"] | {"models": [], "groups": []}, RENDERS / "6mm-empty.jpg"
    assert tapeless.measure(photo, table)["models"]  # objective markers pass for models
    assert not tapeless.measure(photo, table, empty=photo).get("models")


def by_known_bases(cli, tmp_path, name, base):
    """The 90th percentile of short spans' relative errors, and their relative error bar."""
    truth = truth_of(name)
    clear = sorted((m for m in truth["models"] if m["base"] == base and m["visible"] > 0.9), key=lambda m: m["x_cm"])
    known = [part for model in (clear[0], clear[-1]) for part in ("--known", "{:.0f},{:.0f}={}".format(*model["pixel"], base))]
    (tmp_path / "pixels.json").write_text(json.dumps((probes := np.array(truth["probes"]))[:, 2:].tolist()))
    found = cli("locate", RENDERS / f"{name}-deployed.jpg", "--pixels", "pixels.json", *known, "--json").json
    assert not found["tags_cm"]
    errors = np.abs(pdist(found["points_cm"]) / pdist(probes[:, :2]) - 1)[pdist(probes[:, :2]) < 30]
    return np.quantile(errors, 0.9), 2 * np.median(found["sigmas_cm"]) / 20


def test_known_bases_give_rough_spans_and_a_bar_that_says_so(cli, tmp_path):
    error, bar = by_known_bases(cli, tmp_path, "28mm", "32")
    assert error < 0.075  # a dark rim on dark ground: the base's top is taken for its foot, and the bar is exceeded
    assert 0.04 < bar < 0.06


def test_a_round_hill_is_not_taken_for_the_base_that_was_tapped_on_it(cli, tmp_path):
    assert by_known_bases(cli, tmp_path, "6mm", "25")[0] < 0.12  # the hill alone brings those bases 4% nearer


def test_detect_needs_only_a_rough_scale(cli):
    bases = cli("detect", RENDERS / "28mm-deployed.jpg", "--px-per-cm", 12, "--json").json["bases"]
    apart_px = cdist([model["pixel"] for model in truth_of("28mm")["models"]], [base["pixel"] for base in bases])
    assert np.mean(apart_px.min(1) < 10) > 0.85
    assert np.mean(apart_px.min(0) < 10) > 0.85
