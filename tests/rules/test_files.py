"""Table files and rulesets, as people really type and save them."""

import json
import subprocess
import sys

import pytest

from tests.support.tables import action, box, model, table

CLEAN = """ruleset = "epic-ragnarok"
groups = [{ id = "Gardé", side = "red" }, { id = "b", side = "blue" }]
models = [
  { id = "a", group = "Gardé", base = "40x12", x_cm = 0, y_cm = 0 },
  { id = "s", group = "b", base = "25", x_cm = 9.5, y_cm = 0, traits = ["scout", "jump-packs"] },
]
action = { kind = "advance", group = "Gardé" }
"""


@pytest.fixture
def check(cli, tmp_path):
    def run(content, name="table.toml"):
        data = json.dumps(content) if isinstance(content, dict) else content
        (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
        return cli("check", name, "--json")

    return run


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("ruleset", "\ufeffruleset"),
        ("\n", "\r\n"),
        ("x_cm", "X_CM"),
        ('"scout", "jump-packs"', '"Scout", "Jump Packs"'),
        ("advance", "Advance"),
        ("epic-ragnarok", "Epic-Ragnarok"),
        ("epic-ragnarok", "epic-ragnarök"),
        ("9.5", '"9,5"'),
        ('"25"', '"25mm"'),
        ('"25"', "25"),
        ("40x12", "40 x 12"),
        ("40x12", "40×12"),
        ("40x12", "12X40 mm"),
        ('group = "Gardé" }', 'group = "Garde\u0301" }'),
    ],
)
def test_harmless_differences_give_the_same_findings(check, old, new):
    clean = check(CLEAN)
    assert clean.status == 1
    assert check(CLEAN.replace(old, new)).json == clean.json


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN.replace("x_cm = 0", "xcm = 0"), "x_cm"),
        (CLEAN.replace("scout", "scuot"), "scout"),
        (CLEAN.replace('group = "b"', 'group = "c"'), "'c'"),
        (CLEAN.replace("9.5", "nan"), "x_cm"),
        (CLEAN.replace("9.5", "9,5"), "point for decimals"),
        (CLEAN.replace("9.5", '"1,234"'), "x_cm"),
        (CLEAN.replace('"25"', '"2.5"'), "millimetres"),
        (CLEAN.replace("epic-ragnarok", "epic"), "epic-ragnarok"),
        ("format = 2\n" + CLEAN, "update Tapeless"),
        (CLEAN.encode("cp1252"), "UTF-8"),
        (CLEAN.encode("utf-16"), "UTF-8"),
        ("", "empty"),
        ('{"models": [], "models": []}', "twice"),
        (table(model("r.1", 0), model("r.1", 5)), "used twice"),
        (table(model("r.1", None, count=3000), model("b.1", None, count=2001)), "5,000"),
        (table(terrain=[box("hill", 0, 0, 1, 1, id=f"t{n}") for n in range(501)]), "500"),
        (table(terrain=[box("hill", 0, 0, 1, 1) | {"outline_cm": [[0, 0], [4, 4], [4, 0], [0, 5]]}]), "crosses itself"),
        (table(model("r.1", 0), action=action("charge")), "charge"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_a_file_that_cannot_be_used_is_refused_with_the_cause(check, content, cause):
    assert check(content).is_refused(cause)


def test_a_club_can_copy_and_edit_a_ruleset(cli, check, tmp_path):
    assert cli("ruleset", "epic-ragnarok", "-o", "club.toml").status == 0
    club = tmp_path / "club.toml"
    club.write_text(club.read_text(encoding="utf-8").replace("scout = 10", "Scout = 6"), encoding="utf-8-sig", newline="\r\n")
    assert check(CLEAN.replace("epic-ragnarok", "club.toml")).status == 0
    assert cli("ruleset", "netea", "-o", "club.toml").is_refused("exists")
    club.write_text(club.read_text(encoding="utf-8-sig").replace("radius", "raduis"), encoding="utf-8")
    assert check(CLEAN.replace("epic-ragnarok", "club.toml")).is_refused("radius")


def test_a_ruleset_s_choices_are_read_in_any_letter_case(cli, check, tmp_path):
    cli("ruleset", "homebrew-28mm", "-o", "club.toml")
    text = (tmp_path / "club.toml").read_text(encoding="utf-8").replace("format = 1", 'format = "1"')
    for word in ('"in"', '"solid"', '{ vehicle = "impassable" }'):
        text = text.replace(word, word.upper())
    (tmp_path / "club.toml").write_text(text, encoding="utf-8")
    position = table(model("r.1", 0), model("r.2", 9), ruleset="club.toml", action=action("move"))
    assert check(position).json["findings"][0]["limit_cm"] == 5.08


def test_28mm_findings_are_in_inches(check):
    position = table(model("r.1", 0), model("r.2", 2 + 7.62), ruleset="homebrew-28mm", action=action("move"))
    assert "3 in from" in check(position).json["findings"][0]["text"]


def test_check_does_not_load_opencv(tmp_path):
    (tmp_path / "table.toml").write_text(CLEAN, encoding="utf-8")
    command = [sys.executable, "-X", "importtime", "-m", "tapeless", "check", tmp_path / "table.toml"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert "VIOLATION" in done.stdout
    assert "cv2" not in done.stderr
