"""The page's answers say what they take for granted."""

import pytest

from game.drawing.wording import Wording
from rules.system import ask
from tests.support.club import Club, rank
from webui.presenters.scene import answer_json

WALL = {"id": "wall", "kind": "building", "outline_cm": [[100, 40], [110, 40], [110, 42]]}


@pytest.mark.parametrize(
    ("question", "terrain", "seen", "caveat"),
    [
        ("sight", [WALL], "seen", ""),
        ("sight", [], "seen", "No terrain is traced, so none is allowed for."),
        ("distance", [], "seen", ""),
        ("distance", [], "hidden", "This takes b1.1 to be where last seen."),
    ],
)
def test_an_answer_names_what_the_camera_has_not_seen(question, terrain, seen, caveat):
    state = Club(rank("r1", 10, 10), rank("b1", 10, 70), terrain=terrain).state
    state = state.with_models(state.position.models["b1.1"].but(state=seen))
    assert answer_json(Wording(state), ask(state.position, question, ["r1.1", "b1.1"]))["caveat"] == caveat
