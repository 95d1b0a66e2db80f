from playwright.sync_api import expect

from tests.support.samples import IN_ZONE, place


def test_an_assault_and_the_end_phase_are_walked_through(sit_down, game_folder):
    player = sit_down("phone", "serve", "--game", game_folder)
    player.server.api("games/sample/commands", {"do": "objective", "at": place(IN_ZONE, "red-titan.1")})
    expect(player.page.locator(".moved")).to_contain_text("✓ Double: 28.4 cm of 30 cm")
    player.press("Engage")
    player.sees("Violation · Move distance")
    player.press("Waive")
    player.sees("6 may counter-charge")
    player.press("Next: who fights")
    player.sees("blue-raiders in the firefight")
    player.press("Next: result")
    player.press("Kills by the attacker: one more")
    player.press("The attacker rolled 3")
    player.press("The defender rolled 3")
    player.sees("<script> wins, 6 to 4")  # a kill, no markers and more units, against no markers
    assert player.small_controls() == []
    player.press("Apply the markers")
    player.sees("Yet to move")

    player.press("End phase")
    player.sees("blue-raiders rallies with -3")
    expect(player.page.locator(".end-phase")).to_contain_text("Objectives and goals")
    player.press("blue-raiders passed")
    player.sees("rallied, and has 3 blast markers")
    player.press("Begin turn 2")
    player.press("Still turn 1")
    expect(player.page.locator("header h1")).to_contain_text("Turn 1")

    player.press("Just a nudge")
    player.sees("<script> was nudged")
    assert player.scene()["acted"] == ["blue-raiders"]
