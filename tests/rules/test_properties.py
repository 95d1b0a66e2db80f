"""Seeded random positions: no verdict depends on the frame, and no sampled line of sight beats the exact search."""

import cmath
import math

import numpy as np
import pytest
import shapely

import tapeless
from rules.mechanics.cover import partly_hiding, solid_shelter
from rules.mechanics.fire import in_arc
from rules.mechanics.sight import GENEROUS, STRICT, sees
from rules.reading import position_from
from rules.table.bases import parse_base
from rules.table.file import ARCS, Weapon
from rules.table.footprints import base_shape
from tests.support.tables import action, model, table

BASES = ["20", "32", "40x12", "oval 60x35"]
TRAITS = [[], ["infantry"], ["scout"], ["vehicle"], ["war-engine"], ["skimmer", "popped-up"], ["transport"]]


def star(rng, centre, radius):
    angles = (np.arange(6) + rng.uniform(0, 0.8, 6)) * math.tau / 6
    return (centre + rng.uniform(0.4, 1, (6, 1)) * radius * np.c_[np.cos(angles), np.sin(angles)]).tolist()


def random_position(rng, ruleset):
    models = [
        model(
            f"{group}.{n}",
            *(centre + rng.uniform(-6, 6, 2)),
            *TRAITS[rng.integers(len(TRAITS))],
            base=rng.choice(BASES),
            heading_deg=rng.uniform(0, 180),
            sigma_cm=0.05,
            speed_cm=15,
        )
        for group, centre in zip(["r", "rr", "b", "bb"], rng.uniform(0, 35, (4, 2)), strict=True)
        for n in range(3)
    ]
    terrain = [
        {"id": kind, "kind": kind, "outline_cm": star(rng, rng.uniform(0, 35, 2), 9), "height_cm": rng.uniform(1, 6)}
        for kind in ("woods", "hill", "building")
    ]
    start = {one["id"]: (rng.uniform(-12, 12, 2) + [one["x_cm"], one["y_cm"]]).tolist() for one in models[:2]}  # noqa: RUF005
    kind = rng.choice(["advance", "engage", "withdraw"]) if ruleset != "homebrew-28mm" else "move"
    return table(
        *models, ruleset=ruleset, terrain=terrain, action=action(kind, target="b", start=start, disembark={"r.2": "r.0"})
    )


def carried(position, turn, shift, mirror):
    def point(x, y):
        moved = complex(x, -y if mirror else y) * cmath.rect(1, turn) + shift
        return [moved.real, moved.imag]

    def placed(one):
        x_cm, y_cm = point(one["x_cm"], one["y_cm"])
        return one | {"x_cm": x_cm, "y_cm": y_cm, "heading_deg": one["heading_deg"] * (-1 if mirror else 1) + math.degrees(turn)}

    return position | {
        "models": [placed(one) for one in position["models"]],
        "terrain": [piece | {"outline_cm": [point(*at) for at in piece["outline_cm"]]} for piece in position["terrain"]],
        "action": position["action"] | {"start": {name: point(*at) for name, at in position["action"]["start"].items()}},
    }


def rulings(position):
    questions = ["sight", "cover"] + ["crossfire", "intermingled"] * (position["ruleset"] != "homebrew-28mm")
    findings = sorted((f["rule"], f["verdict"], round(f["measured_cm"] or 0, 2)) for f in tapeless.check(position))
    return findings, [tapeless.ask(position, question, "r.0", "b")["answer"] for question in questions]


@pytest.mark.parametrize("ruleset", ["epic-ragnarok", "netea", "homebrew-28mm"])
@pytest.mark.parametrize("seed", range(10))
def test_turning_shifting_or_mirroring_changes_no_verdict(seed, ruleset):
    rng = np.random.default_rng([seed, len(ruleset)])
    position = random_position(rng, ruleset)
    expected = rulings(position)
    for mirror in (False, True):
        assert rulings(carried(position, rng.uniform(0, math.tau), complex(*rng.uniform(-200, 200, 2)), mirror)) == expected


def rim(one, count=36):
    outline = base_shape(parse_base(one["base"]), (one["x_cm"], one["y_cm"]), one["heading_deg"]).outline()
    return shapely.get_coordinates(shapely.line_interpolate_point(outline.exterior, np.arange(count) / count, normalized=True))


def are_clear(starts, ends, terrain, models, solid):
    """By shapely alone. Eyes are at 90% of a model's height, and Epic sees 10 cm into the terrain that an end is in."""
    lines, clear = shapely.linestrings(np.stack([starts, ends], 1)), np.ones(len(starts), bool)
    eye, top = 0.9 * models[0]["height_cm"], models[1]["height_cm"]
    for piece in terrain:
        polygon = shapely.Polygon(piece["outline_cm"])
        inside = shapely.intersection(lines, polygon)
        if solid:
            points, owners = shapely.get_coordinates(inside, return_index=True)
            share = np.linalg.norm(points - starts[owners], axis=1) / shapely.length(lines)[owners]
            clear[owners[eye + (top - eye) * share < piece["height_cm"] - 1e-4]] = False
        else:
            is_in = any(shapely.contains_xy(polygon, one["x_cm"], one["y_cm"]) for one in models)
            clear &= shapely.length(inside) <= 10 * is_in + 1e-4
    return clear


@pytest.mark.parametrize("solid", [False, True], ids=["epic", "28mm"])
def test_exact_sight_finds_every_line_that_brute_force_does(solid):
    rng, answers = np.random.default_rng(7), []
    for _ in range(50):
        models = [
            model(
                name, x, rng.uniform(-2, 2), base=rng.choice(BASES), heading_deg=rng.uniform(0, 180), height_cm=rng.uniform(2, 6)
            )
            for name, x in (("r.1", 0), ("b.1", 40))
        ]
        shapes = [star(rng, (rng.uniform(10, 30), rng.uniform(-5, 5)), rng.uniform(2, 5)) for _ in range(3)]
        shapes += [star(rng, (38, 0), 16)] * (not solid and rng.random() < 0.4)
        terrain = [
            {"id": f"t{n}", "kind": "wall", "outline_cm": shape, "height_cm": rng.uniform(2.5, 6)}
            for n, shape in enumerate(shapes)
        ]
        answer = tapeless.ask(
            table(*models, terrain=terrain, ruleset="homebrew-28mm" if solid else "epic-ragnarok"), "sight", "r", "b"
        )
        starts, ends = map(rim, models)
        answers.append(answer["answer"])
        if answer["answer"] == "yes":
            assert are_clear(*np.array(answer["line_cm"])[:, None], terrain, models, solid).all()
        else:
            assert not are_clear(starts.repeat(len(ends), 0), np.tile(ends, (len(starts), 1)), terrain, models, solid).any()
    assert min(answers.count("yes"), answers.count("no")) >= 10


@pytest.mark.parametrize("ruleset", ["epic-ragnarok", "homebrew-28mm"])
def test_formations_see_each_other_as_their_best_pair_does(ruleset):
    rng, answers = np.random.default_rng(3), []
    for _ in range(40):
        models = [
            model(f"{group}.{n}", *rng.normal((x, 0), 2), base=rng.choice(BASES), heading_deg=rng.uniform(0, 180), sigma_cm=0.1)
            for group, x in (("r", 0), ("b", 40))
            for n in range(3)
        ]
        terrain = [
            {
                "id": kind,
                "kind": kind,
                "outline_cm": star(rng, (rng.uniform(*xs), rng.normal(0, 2)), 7),
                "height_cm": 6,
                "sigma_cm": 0.3,
            }
            for kind, xs in (("hill", (0, 25)), ("building", (10, 40)))
        ]
        position = position_from(file := table(*models, terrain=terrain, ruleset=ruleset))
        pairs = {sees(position, a, b)[0].value for a in position.members["r"] for b in position.members["b"]}
        answers.append(tapeless.ask(file, "sight", "r", "b")["answer"])
        assert answers[-1] == next(answer for answer in ("yes", "too-close", "no") if answer in pairs)
    assert len(set(answers)) == 3


@pytest.mark.parametrize(("ruleset", "shelter"), [("epic-ragnarok", partly_hiding), ("homebrew-28mm", solid_shelter)])
@pytest.mark.parametrize("seed", range(4))
def test_pairs_worked_out_together_get_the_answers_that_they_get_alone(seed, ruleset, shelter):
    def answers(position, a, b):
        return sees(position, a, b)[0], shelter(position, a, b, GENEROUS), shelter(position, a, b, STRICT)

    position = position_from(random_position(np.random.default_rng(seed), ruleset))
    for a in position.members["rr"]:
        for b in position.members["b"]:
            assert answers(position, a, b) == answers(position.with_table(position.table), a, b)


def test_an_arc_holds_a_target_when_it_holds_some_point_of_its_rim():
    rng = np.random.default_rng(5)
    targets = [
        model(f"b.{n}", *rng.uniform(-9, 9, 2), base=rng.choice(BASES), heading_deg=rng.uniform(0, 180)) for n in range(40)
    ]
    position = position_from(table(model("r.1", 0, facing_deg=200), *targets))
    for arc, (middle, half) in ARCS.items():
        for target in targets:
            points = rim(target, 400) @ (1, 1j)
            held = np.abs(np.angle(points / cmath.rect(1, math.radians(200 + middle)), deg=True)).min() <= half
            ruled = in_arc(position, position.models["r.1"], Weapon(name="gun", arc=arc), position.models[target["id"]])
            assert ruled == ("yes" if held else "no")
