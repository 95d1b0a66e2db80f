import re

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support import boards
from tests.support.samples import ARMOUR_MOVED, HAND, IN_ZONE, OPENING, RAIDERS_MOVED, SETUP, miss_cm, nearest, photo, place
from tests.support.servers import MjpegCamera


def new_game(player, picture):
    player.press("New game")
    player.write("Long side", "120")
    player.write("Short side", "80,0")
    player.press("Start")
    player.press("Next: camera")
    player.upload("Upload a photo", picture)


def figure(player):
    return float(player.page.locator(".figure", has_text="±").inner_text().split()[0])


def test_from_an_empty_folder_to_a_violation_and_a_correction(sit_down, screen):
    player = sit_down(screen)
    new_game(player, photo(OPENING))
    player.sees("Calibrated by the strips")
    player.press("Next: terrain")
    for corner in SETUP["terrain"][0]["outline_cm"]:
        player.tap(corner)
    player.press("Building")
    player.sees("no height")
    player.press("Next: armies")
    assert player.small_controls() == []
    player.sees("to go")
    while (waiting := player.page.locator(".left").all_inner_texts()) != []:
        player.touch_on(player.control("Infantry 15").or_(player.control("None is a model")))
        expect(player.page.get_by_text(waiting[0], exact=True)).to_have_count(0)
    player.sees("Every formation is confirmed")
    player.press("Begin the game")
    player.sees("Move a group")

    player.tap(place(OPENING, "red-tanks.1"))
    player.tap(place(OPENING, "blue-armour.1"))
    player.sees("Sight is blocked")
    assert figure(player) == pytest.approx(39.6, abs=0.3)
    assert player.small_controls() == []
    player.press("Clear the selection")

    for frame in (RAIDERS_MOVED, IN_ZONE):
        player.upload("Next photo", photo(frame))
    player.sees("Violation · Zone of control")
    expect(player.page.locator(".view .mark.finding.violation").first).to_be_attached()
    player.press("Declare 5.1 cm")
    player.sees("Nothing to flag")
    player.press("Undo")
    player.sees("Violation · Zone of control")

    tank, bases = place(IN_ZONE, "red-tanks.1"), player.page.locator(".view .mark.base")
    count = bases.count()
    player.tap(tank)
    player.press("Not a model")
    expect(bases).to_have_count(count - 1)
    player.tap([tank[0] - 0.5, tank[1] - 0.4])
    player.press("Add a model here")
    expect(bases).to_have_count(count)
    assert miss_cm(nearest(player.scene()["models"], tank), tank) < 0.2
    assert player.page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_corners_alone_let_one_measure_a_bare_table(sit_down, tmp_path):
    cv2.imwrite(str(tmp_path / "bare.jpg"), np.where(boards.photograph({}) > 65, 120, 60).astype(np.uint8))
    player = sit_down("laptop")
    new_game(player, tmp_path / "bare.jpg")
    player.sees("No marker strips")
    player.press("Tap the corners…")
    player.sees("near left corner")
    for pixel in boards.pixels_of(np.array([(0, 0), (120, 0), (120, 80), (0, 80.0)])):
        player.tap_pixel(pixel)
    player.sees("Calibrated by the corners")
    for pixel in boards.pixels_of(np.array([(30, 20), (60, 60.0)])):
        player.tap_pixel(pixel)
    error_cm = float(player.page.locator(".figure small").inner_text().split()[1])
    assert abs(figure(player) - 50) < error_cm < 3


def test_the_keyboard_alone_measures(sit_down, game_folder):
    player = sit_down("laptop", "serve", "--game", game_folder)
    player.sees("Violation")
    for _ in range(3):
        player.page.keyboard.press("Tab")
    for key in ["Enter", *["ArrowLeft"] * 9, "Enter"]:
        player.page.keyboard.press(key)
    assert 5 < figure(player) < 20


def test_a_slow_or_failed_measurement_says_so_and_shows_no_earlier_figure(sit_down, game_folder):
    player = sit_down("laptop", "serve", "--game", game_folder)
    player.sees("Violation")
    player.tap(place(IN_ZONE, "red-guard.5"))
    player.tap(place(IN_ZONE, "blue-raiders.1"))
    assert figure(player) > 0
    held, shown = [], player.page.locator(".figure")
    player.page.route("**/measure?*", lambda route: held.append(route))
    player.press("Whole formations")
    expect(shown).to_have_text("Measuring…")
    expect(player.page.get_by_text("Clear sight")).to_have_count(0)
    held[0].abort()
    expect(shown).to_have_text("Not measured")
    player.server.api(f"games/{player.game}/commands", {"do": "options", "premeasuring": False})
    expect(shown).to_have_text("Pre-measuring is off")


def test_a_frozen_picture_never_looks_live(sit_down, game_folder):
    with MjpegCamera(photo(IN_ZONE).read_bytes()) as camera:
        player = sit_down("laptop", "serve", camera.address, "--game", game_folder)
        status, stage = player.page.locator(".status"), player.page.locator(".stage")
        expect(status).to_have_text("● Live")
        camera.jpeg = photo(HAND).read_bytes()
        expect(status).to_have_text("Waiting for hands")
        camera.jpeg = None
        expect(status).to_have_text("✕ Camera lost")
        expect(stage).to_have_class(re.compile("stale"))
        player.sees("s old")
        camera.jpeg = photo(ARMOUR_MOVED).read_bytes()
        expect(player.page.get_by_role("heading", name="blue-armour")).to_be_visible()
        player.server.process.kill()
        expect(status).to_have_text("✕ No connection")


def test_eight_tabs_and_twenty_reloads_all_follow_the_game(sit_down, game_folder):
    player = sit_down("laptop", "serve", "--game", game_folder)
    others = [player.context.new_page() for _ in range(7)]
    for page in others:
        page.goto(player.server.printed)
    for _ in range(20):
        player.page.reload()
    player.press("Waive")
    for page in others:
        expect(page.get_by_text("Violation, waived")).to_be_attached()


def test_profiles_lassos_lists_and_dice_are_entered_on_the_page(sit_down, game_folder, tmp_path):
    player = sit_down("laptop", "serve", "--game", game_folder)
    player.sees("Violation")
    player.tap(place(IN_ZONE, "red-guard.5"))
    player.press("Whole formation")
    player.press("Profile…")
    player.write("Type of unit", "Guard")
    player.press("Add a weapon")
    player.write("Weapon", "Rifle")
    player.write("Range", "thirty")
    player.press("Save")
    player.sees("is not a number")
    player.write("Range", "30")
    player.press("Save")
    player.control("Weapons").wait_for()
    expect(player.page.locator("dialog")).to_have_count(0)
    player.tap(place(IN_ZONE, "blue-raiders.1"))
    player.press("Whole formations")
    player.press("Shoot")
    player.sees("6 of 6 can shoot")
    player.press("Hits…")
    player.write("The hits that you rolled", "2 ap")
    player.press("Rule on it")
    player.sees("Hits fall on")
    player.press("Barrage…")
    player.write("Barrage points", "4")
    player.press("Rule on it")
    expect(player.page.locator(".view .mark.range")).to_have_count(2)
    assert player.server.api("kit")["profiles"]["Guard (<script>)"]["weapons"] == [{"name": "Rifle", "range_cm": 30}]

    player.press("Armies")
    player.press("Lasso a formation…")
    x, y = place(IN_ZONE, "red-titan.1")
    for number, corner in enumerate([(x - 6, y - 6), (x + 6, y - 6), (x + 6, y + 6), (x - 6, y + 6)]):
        player.page.mouse.move(*player.on_screen(player.pixel_of(corner)))
        if not number:
            player.page.mouse.down()
    player.page.mouse.up()
    player.press("Done")
    player.sees("1 model · Red")

    (tmp_path / "list.txt").write_text("Reserves, 100 POINTS\n====\n\nLATECOMERS [100]\n4 Walkers plus transport\n")
    player.press("Add an army for Red")
    player.upload("Upload a list", tmp_path / "list.txt")
    player.sees("does not count its transports")
    player.press("Add the army")
    player.sees("4 not found")
