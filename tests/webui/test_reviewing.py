import io
import json
import math
import re
import zipfile

import pytest

from tests.support.samples import IN_ZONE, place

ZONE = ["red-guard", "blue-raiders"]


def model_in(scene, name):
    return next(model for model in scene["models"] if model["id"] == name)


def raised(scene):
    return [finding for finding in scene["findings"] if finding["verdict"] == "violation"]


def test_a_late_move_keeps_the_original_and_can_be_undone(laptop):
    played = laptop.game("scene", snapshot=2)
    culprit = model_in(played, raised(played)[0]["subjects"][0])
    laptop.do({"do": "drag", "model": culprit["id"], "to": [culprit["x_cm"], culprit["y_cm"] - 9]}, snapshot=2)
    laptop.restart()

    before, after = (laptop.game("scene", snapshot=2, version=version) for version in ("played", "corrected"))
    assert (before["models"], before["findings"]) == (played["models"], played["findings"])
    assert model_in(after, culprit["id"])["y_cm"] == pytest.approx(culprit["y_cm"] - 9, abs=0.1)
    for scene in (before, after, laptop.game("scene", snapshot=2)):
        for finding in (one for one in raised(scene) if one["rule"] == "zone-of-control"):
            line = finding["marks"][-1]["rings"][0]
            assert math.dist(line[0], line[-1]) == pytest.approx(finding["measured_cm"], abs=0.05)

    laptop.do({"do": "undo"}, snapshot=2)
    assert laptop.game("scene", snapshot=2)["models"] == played["models"]
    laptop.do({"do": "redo"}, snapshot=2)
    assert laptop.game("scene", snapshot=2)["models"] == after["models"]


@pytest.mark.parametrize("stored_by", ["this release", "format 1"])
def test_a_model_that_was_corrected_late_may_be_dismissed_in_play(laptop, stored_by):
    if stored_by == "format 1":
        record = laptop.services.host.record("sample")
        first = next(step.id for step in record.done if step.state["snapshot"] == 2)
        record.append("amended", "Put right", {"step": first, "patch": {"table": {"models": {"red-titan.1": {"x_cm": 9}}}}})
    else:
        laptop.do({"do": "drag", "model": "red-titan.1", "to": [9, 9]}, snapshot=2)
    laptop.do({"do": "remove", "models": ["red-titan.1"]})
    laptop.restart()
    assert "red-titan.1" not in [model["id"] for model in laptop.game("scene", snapshot=2)["models"] if model["standing"]]
    assert len(laptop.game("timeline")["snapshots"]) == 3


def test_a_late_note_hides_no_other_and_outlives_its_move(laptop):
    laptop.do({"do": "note", "text": "late", "bookmark": True}, snapshot=2)
    laptop.do({"do": "note", "text": "live", "bookmark": True})
    assert {note["text"] for note in laptop.game("scene", snapshot=2)["notes"]} == {"late", "live"}
    laptop.do({"do": "not-a-move", "group": "red-guard"})
    rows = laptop.game("timeline")["snapshots"]
    assert (len(rows), {note["text"] for row in rows for note in row["notes"]}) == (2, {"late", "live"})


def test_tape_checks_keep_their_pair_their_photo_and_the_cameras_own_figure(laptop, game_folder):
    laptop.do({"do": "declare", "between": ZONE, "gap_cm": 6})
    laptop.do({"do": "tape", "between": ZONE, "tape_cm": 3})
    laptop.do({"do": "tape", "between": ZONE, "tape_cm": 40}, snapshot=0)
    laptop.restart()
    laptop.game("open", {})
    live, late = laptop.game("scene")["tape_checks"]
    assert (live["names"], live["measured_cm"]) == (["<script>", "blue-raiders"], pytest.approx(3.2, abs=0.3))

    with zipfile.ZipFile(io.BytesIO(laptop.game("bug-report.zip"))) as archive:
        photos = [archive.read(check["photo"]) for check in json.loads(archive.read("tape.json"))["checks"]]
    stored = [path.read_bytes() for path in sorted(game_folder.glob("*.jpg"))]
    assert photos == [stored[-1], stored[0]]

    laptop.do({"do": "forget-tape", "id": live["id"]})
    laptop.do({"do": "forget-tape", "id": late["id"]}, snapshot=late["snapshot"])
    assert laptop.game("scene")["tape_checks"] == []


def test_the_report_tells_the_whole_battle(laptop):
    laptop.do({"do": "options", "edges": {"red": "near", "blue": "far"}})
    for at in (place(IN_ZONE, "red-titan.1"), place(IN_ZONE, "blue-armour.1")):
        laptop.do({"do": "objective", "at": at})
    laptop.do({"do": "group", "id": "red-tanks", "group": {"name": "Żelazna Pięść"}})
    laptop.do({"do": "act", "kind": "advance", "group": "blue-armour", "details": {"target": "red-tanks"}})
    laptop.do({"do": "next-turn"})
    laptop.do({"do": "kill", "models": ["blue-raiders.2"]}, snapshot=1)
    laptop.do({"do": "declare", "between": ZONE, "gap_cm": 6}, snapshot=2)

    page = laptop.report()
    text = " ".join(re.sub(r"<style>.*</style>|<[^>]*>", " ", page, flags=re.DOTALL).split())
    assert re.search(r"Turn Red Blue 1 \d .*none lost \d .*1 lost", text)
    for said in ("has no shot at Żelazna Pięść", "1 of blue-raiders (marked later)", "1: Violation.", "nothing to flag"):
        assert said in text
