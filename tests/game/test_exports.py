import base64
import io
import re

import numpy as np
from PIL import Image


def test_the_report_shows_only_the_table_and_carries_no_exif(cli, game_folder, tmp_path):
    assert cli("report", game_folder, "-o", "report.html").status == 0
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    pictures = [Image.open(io.BytesIO(base64.b64decode(data))) for data in re.findall(r'base64,([^"]+)', page)]
    assert len(pictures) == 3
    for picture in pictures:
        red, green, _ = np.array(picture, int)[-12:-6].transpose(2, 0, 1)
        assert not picture.getexif()
        assert np.mean((red > green + 10) & (red < 110)) < 0.02  # the brown floor of the room
    assert "<script>" not in page
    assert not re.search(r'(src|href)="(?!data:|#)', page)


def test_a_snapshot_is_exported_as_a_picture_or_a_table_file(cli, game_folder, tmp_path):
    for name in ("one.png", "one.json"):
        assert cli("report", game_folder, "-o", name, "--snapshot", 2).status == 0
    assert Image.open(tmp_path / "one.png").width == 2000
    assert cli("check", "one.json", "--json").json["findings"][0]["rule"] == "zone-of-control"
    assert cli("report", game_folder, "-o", "one.png", "--snapshot", 9).is_refused("0 to 2")


def test_the_animation_has_a_frame_for_each_snapshot(cli, game_folder, tmp_path):
    assert cli("report", game_folder, "-o", "game.gif").status == 0
    assert Image.open(tmp_path / "game.gif").n_frames == 3


def test_a_folder_without_a_game_is_refused(cli):
    assert cli("report", ".", "-o", "report.html").is_refused("holds no game")


def test_the_report_gives_a_move_its_error_bar_and_says_that_its_action_was_assumed(cli, game_folder, tmp_path):
    assert cli("report", game_folder, "-o", "report.html").status == 0
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert len(re.findall(r'<p>\w+, [\d.]+ cm \(± [\d.]+ cm\)\.\s+<span class="quiet">Assumed\.', page)) == 2
