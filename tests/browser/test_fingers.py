"""The page under real touch events."""

import math

import pytest
from playwright.sync_api import expect

from tests.support.fingers import Fingers
from tests.support.samples import IN_ZONE, miss_cm, nearest, place
from tests.support.servers import eventually

TITAN, GUARD, RAIDER = (place(IN_ZONE, name) for name in ("red-titan.1", "red-guard.1", "blue-raiders.1"))
NEWER_THAN_SAFARI_15 = """delete AbortSignal.timeout; delete AbortSignal.any; delete Object.groupBy; delete Promise.withResolvers;
    for (const name of ["toSorted", "toReversed", "toSpliced", "with"]) delete Array.prototype[name]"""
CLASHES = """() => {
    const boxes = (selector) => [...document.querySelectorAll(selector)].map((shape) => shape.getBoundingClientRect());
    const meet = (a, b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    const middle = ({ x, y, width, height }) => new DOMRect(x + width / 4, y + height / 4, width / 2, height / 2);
    const labels = boxes(".labels rect"), things = [...labels, ...boxes(".mark.range, .mark.base").map(middle)];
    return [labels.length, labels.filter((label) => things.some((thing) => meet(label, thing))).length];
}"""


@pytest.fixture
def player(sit_down, game_folder):
    seated = sit_down("phone", "serve", "--game", game_folder)
    seated.page.add_init_script(NEWER_THAN_SAFARI_15)
    seated.page.reload()
    seated.sees("Violation")
    return seated


def test_only_a_deliberate_act_moves_a_model(player):
    fingers, goal, event = Fingers(player), [TITAN[0] + 4, TITAN[1]], player.scene()["event"]
    (x, y), width = fingers.over(TITAN), math.dist(fingers.over(goal), fingers.over(TITAN))
    for kind, reach in (("Start", 10), ("Move", 25), ("Move", 40)):
        fingers.touch(kind, (x - reach, y), (x + reach, y))
    fingers.touch("End")
    eventually(lambda: math.dist(fingers.over(goal), fingers.over(TITAN)) > 3.5 * width)
    player.tap(TITAN)
    player.sees("Put right")

    x, y = fingers.over(TITAN)
    fingers.slide((x + 10, y), (x + 10, y - 50))
    eventually(lambda: fingers.over(TITAN)[1] < y - 30)
    player.press("Move…")
    fingers.touch("Start", fingers.over(TITAN))
    expect(player.page.locator(".loupe")).to_be_visible()
    fingers.touch("Move", fingers.over(goal))
    fingers.touch("End")
    expect(player.control("Put it here")).to_be_enabled()
    assert player.scene()["event"] == event
    player.press("Put it here")
    eventually(lambda: miss_cm(nearest(player.scene()["models"], goal), goal) < 0.4)

    event, (x, y) = player.scene()["event"], fingers.over(goal)
    fingers.touch("Start", (x + 10, y))
    expect(player.page.locator(".loupe")).to_be_visible()
    fingers.touch("Move", (x + 10, y + 60))
    fingers.touch("End")
    expect(player.page.locator(".figure")).to_contain_text("±")
    assert player.scene()["event"] == event


def test_the_table_gets_the_screen_and_each_answer_comes_into_view(player):
    fingers, page = Fingers(player), player.page

    def table_share():
        (left, top), (right, bottom) = fingers.over([0, 80]), fingers.over([120, 0])
        return abs((right - left) * (bottom - top)) / math.prod(page.viewport_size.values())

    labels, clashes = page.evaluate(CLASHES)
    assert (labels > 5, clashes) == (True, 0)
    fingers.double_tap(fingers.over(GUARD))
    player.sees("6 models")
    fingers.double_tap(fingers.over(RAIDER))
    player.sees("From <script> to blue-raiders")
    expect(page.locator(".view .mark.picked")).to_have_count(
        6 + sum(m["group"] == "blue-raiders" for m in player.scene()["models"])
    )
    player.press("Clear the selection")

    player.press("Turn the table")
    assert fingers.over([110, 40])[1] > fingers.over([10, 40])[1] + 200
    span, held = math.dist(fingers.over(GUARD), fingers.over(RAIDER)), []
    player.tap(GUARD)
    player.tap(RAIDER)
    player.press("Barrage…")
    player.write("Barrage points", "4")
    page.route("**/ask?*", lambda route: held.append(route), times=1)
    player.press("Rule on it")
    expect(page.locator(".answer")).to_contain_text("Barrage: working it out")
    held[0].continue_()
    expect(page.locator(".answer", has_text="2 templates")).to_be_in_viewport()
    assert held[0].request.post_data_json["subjects"] == ["red-guard", "blue-raiders"]
    eventually(lambda: math.dist(fingers.over(GUARD), fingers.over(RAIDER)) > 2 * span)
    assert page.evaluate(CLASHES)[1] == 0
    player.press("Clear the selection")

    player.server.api("games/sample/commands", {"do": "objective", "at": TITAN})
    player.press("Objectives")
    expect(page.locator(".answer", has_text="held by red")).to_be_in_viewport()
    expect(page.locator(".labels text", has_text="held by red")).to_be_in_viewport()
    player.press("Clear the selection")

    for _ in range(3):
        player.press("Turn the table")
    player.press("Fill the screen")
    eventually(lambda: table_share() > 0.5)
    player.press("Show the panel")
    eventually(lambda: table_share() < 0.4)
    page.set_viewport_size({"width": 844, "height": 390})
    eventually(lambda: table_share() > 0.5)
    player.press("Violation · Zone of control", exact=False)
    player.control("Waive").wait_for()
    assert player.small_controls() == []
