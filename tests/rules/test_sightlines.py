"""The geometry of sight against shapely, on seeded random shapes and on the cases that leave no room to spare."""

import math

import numpy as np
import pytest
import shapely

from rules.geometry import sightlines
from rules.geometry.beams import Beams, Rims
from rules.geometry.obstruction import Blockers, Obstacles
from rules.geometry.shapes import Shape, as_complex, as_points
from rules.table.bases import parse_base
from rules.table.footprints import base_shape

BASES = ["20", "60", "40x12", "25x25", "oval 60x35"]
ONE_PAIR = np.array([[0], [1]])


def base(rng, x_cm):
    return base_shape(parse_base(rng.choice(BASES)), (x_cm, rng.normal()), rng.uniform(0, 180))


def blob(rng, x_cm):
    centre, corners = np.array([x_cm, rng.normal(0, 3)]), rng.choice([1, 4, 9, 40])
    if corners == 1:
        return Shape(centre[None], rng.uniform(1, 3))
    angles = (np.arange(corners) + rng.uniform(0, 0.8, corners)) * math.tau / corners
    return Shape(centre + rng.uniform(0.3, 1, (corners, 1)) * rng.uniform(2, 9) * np.c_[np.cos(angles), np.sin(angles)])


def blockers_of(*rows):
    """Of one pair. A row is a shape, a depth, and the shares between which it counts."""
    shapes, *columns = zip(*rows, strict=True)
    numbers = np.arange(len(rows))
    return Blockers(shapes, list(map(str, numbers)), 0 * numbers, numbers, *np.array(columns, float))


def random_blockers(rng, count, apart_cm):
    kinds = [(0, 0, 1), (rng.uniform(1, 8), 0, 1), (0, *rng.choice([(0, rng.random()), (rng.random(), 1)]))]
    return blockers_of(*((blob(rng, rng.uniform(-2, apart_cm + 2)), *kinds[rng.integers(3)]) for _ in range(count)))


def are_clear(lines, blockers, spare_cm=0.0):
    clear = np.ones(len(lines), bool)
    for shape, depth_cm, near, far in zip(blockers.shapes, blockers.depth_cm, blockers.near, blockers.far, strict=True):
        low = shapely.linestrings(as_points(lines[:, :1] + (lines[:, 1:] - lines[:, :1]) * (near, far)))
        clear &= shapely.length(shapely.intersection(low, shape.outline(spare_cm))) <= depth_cm + 1e-6
    return clear


def on_rim(shape, places):
    steps, ring = places * len(shape.corners), np.r_[shape.corners, shape.corners[:1]]
    return np.interp(steps, np.arange(len(ring)), ring) + shape.radius * np.exp(1j * math.tau * places)


def line_between(viewer, target, blockers, hopeful=False):
    line = sightlines.clear_lines(Rims([viewer, target]), ONE_PAIR, blockers, hopeful=hopeful)
    return None if np.isnan(line).any() else line


def test_a_line_is_judged_as_shapely_judges_it():
    rng, judged = np.random.default_rng(0), []
    for _ in range(60):
        blockers, lines = random_blockers(rng, 1, 20), as_complex(rng.normal([(0, 0), (20, 0)], 4, (30, 2, 2)))
        clear = Obstacles(blockers).judge(Beams.of_lines(lines), np.arange(30), np.zeros(30, int))[0]
        assert (are_clear(lines, blockers, 0.002) <= clear).all()
        assert (clear <= are_clear(lines, blockers)).all()
        judged += clear.tolist()
    assert 0.2 < np.mean(judged) < 0.8


def test_a_beam_that_is_called_stopped_or_untouched_is_so():
    rng, stopped_count = np.random.default_rng(1), 0
    for _ in range(80):
        apart_cm = rng.uniform(4, 25)
        bases, blockers = [base(rng, 0), base(rng, apart_cm)], random_blockers(rng, 1, apart_cm)
        shares = 1 / rng.choice([1, 4, 8, 32], (2, 8))
        places = np.floor(rng.random((2, 8)) / shares) * shares
        beams, _ = Rims(bases).between(ONE_PAIR.repeat(8, 1), places, shares)
        _, stopped, touches = Obstacles(blockers).judge(beams, np.arange(8), np.zeros(8, int))
        for beam in np.flatnonzero(stopped | ~touches):
            ends = [on_rim(bases[end], places[end, beam] + shares[end, beam] * rng.random(12)) for end in (0, 1)]
            assert (are_clear(np.stack(ends, 1), blockers, 0.002 * stopped[beam]) != stopped[beam]).all()
        stopped_count += stopped.sum()
    assert stopped_count > 40


def test_every_line_found_is_clear_and_no_sampled_line_is_missed():
    rng, seen = np.random.default_rng(2), []
    for _ in range(80):
        apart_cm = rng.uniform(7, 30)
        bases, blockers = [base(rng, 0), base(rng, apart_cm)], random_blockers(rng, 4, apart_cm)
        if (line := line_between(*bases, blockers)) is None:
            assert not are_clear(np.stack([on_rim(shape, rng.random(150)) for shape in bases], 1), blockers, 0.005).any()
        else:
            assert are_clear(line, blockers).all()
            assert all(Shape(end[None]).gap(shape) < 1e-6 for end, shape in zip(as_points(line[0]), bases, strict=True))
        seen.append(line is not None)
    assert 15 < sum(seen) < 65


@pytest.mark.parametrize("margin", [0.16, 0.5, -0.16, -0.5])
@pytest.mark.parametrize("size", BASES[2:])
def test_a_base_grows_as_shapely_grows_it(size, margin):
    shape = base_shape(parse_base(size), (3, 4), 25)
    assert shape.grown(margin)[0].core.hausdorff_distance(shape.core.buffer(margin, join_style="mitre")) < 0.01


def test_shrinking_never_removes_a_piece():
    cross = shapely.union(shapely.box(-3, -0.2, 3, 0.2), shapely.box(-0.2, -3, 0.2, 3))
    assert sum(part.core.area for part in Shape.of(cross).grown(-0.5)) > 0


def wall(*bounds, near=0, far=1):
    return Shape.of(shapely.box(*bounds)), 0, near, far


def disc(x_cm):
    return Shape(np.array([[x_cm, 0.0]]), 1.0)


@pytest.mark.parametrize(
    ("walls", "is_seen"),
    [
        pytest.param([(14, -9, 16, 0.3), (14, 0.3, 16, 9)], False, id="walls that abut"),
        pytest.param([(14, -9, 15, 0.3), (15, 0.3, 16, 9)], False, id="walls that touch at a corner"),
        pytest.param([(14, -9, 16, 0.3), (14, 0.3005, 16, 9)], True, id="a slit finer than the finest beam"),
        pytest.param([(14, -9, 16, 1)], False, id="level with both rims"),
        pytest.param([(14, -9, 16, 0.999)], True, id="a hair short of both rims"),
    ],
)
def test_cases_with_no_room_to_spare(walls, is_seen):
    for hopeful in (False, True):
        assert (line_between(disc(0), disc(30), blockers_of(*(wall(*one) for one in walls)), hopeful) is not None) is is_seen


def test_an_eye_may_be_in_the_middle_of_a_base_whose_back_is_covered():
    """From x = 0.5 the line climbs over the low wall. From the front of the base it does not."""
    viewer = Shape.of(shapely.box(-2, -1, 2, 1))
    blockers = blockers_of(wall(-3, -9, 0.5, 9), wall(-3, 0.9, 3, 9), wall(-3, -9, 3, -0.9), wall(10, -9, 11, 9, far=0.33))
    assert are_clear(line_between(viewer, disc(30), blockers), blockers).all()


def test_a_search_that_gives_up_leans_the_way_that_it_is_told(monkeypatch):
    monkeypatch.setattr(sightlines, "_MOST_BEAMS", 1)
    blockers = blockers_of(wall(14, -9, 16, 0.3, far=0.9), wall(18, 0.2, 20, 9, far=0.9))
    assert line_between(disc(0), disc(30), blockers, hopeful=True) is not None
    assert line_between(disc(0), disc(30), blockers, hopeful=False) is None
