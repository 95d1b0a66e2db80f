"""What was read is shown, a tap mends it, and profiles and mendings are remembered without leaking into other groups."""

import io
import json

import pytest

from tests.support.armies import summary

FORGE = (
    "Raid, 900 POINTS\nSome List (1.0)\n=====\n\nLINE [300]\n6 Riflemen plus transport, Zapper\n\nCRAWLER [600]\n3 Boomstikk\n"
)
SQUADS = """CHARACTERS
Pike Squad (90 points)
  • 1x Sergeant
    • 1x Sabre
Bow Squad (90 points)
  • 1x Sergeant
    • 1x Longbow
"""
SABRE = {"base": "28", "speed_cm": 15, "weapons": [{"name": "Sabre", "range_cm": 2}]}


def row(reply, name):
    return next(line for line in reply["lines"] if line["name"] == name)


def test_every_line_is_accounted_for(paste):
    lines = paste(FORGE)["lines"]
    assert [(line["line"], line["name"], line["model"]) for line in lines] == [
        *((number, None, False) for number in (1, 2, 3)),
        *((5, "Line", False), (6, "Riflemen", True), (6, "transport", False), (6, "Zapper", True)),
        *((8, "Crawler", False), (9, "Boomstikk", True)),
    ]
    assert "may be a weapon" in lines[-1]["doubt"]
    assert (lines[-1]["text"], len({frozenset(line) for line in lines})) == ("3 Boomstikk", 1)


def test_a_tap_mends_a_row_for_later_imports_too(paste, read):
    reply = paste(FORGE)
    for name, mend in (("Boomstikk", {"model": False}), ("Zapper", {"model": False}), ("transport", {"count": 3})):
        reply = paste(FORGE, mend={"row": row(reply, name)["row"]} | mend)
    assert summary(reply["table"]) == summary(read(FORGE).json) == "Line: 6 Riflemen, 3 transport; Crawler: 1 Crawler"
    assert row(reply, "Boomstikk")["mended"]
    assert "Crawler: 3 Boomstikk" in summary(paste(FORGE, mend={"row": row(reply, "Boomstikk")["row"]})["table"])


def test_an_upload_is_mended_the_same_way(client, paste):
    mend = json.dumps({"row": row(paste(FORGE), "Zapper")["row"], "count": 0})
    reply = client.post("/api/v1/army-list", data={"file": (io.BytesIO(FORGE.encode()), "raid.txt"), "mend": mend})
    assert summary(reply.json["table"]).startswith("Line: 6 Riflemen;")


def test_a_mending_stays_in_its_group_and_a_count_with_its_listing(read):
    read(FORGE, "--upgrade", "boomstikk", "--count", "Line/transport=3")
    other = read(FORGE.replace("6 Rifle", "8 Rifle").replace("3 Boom", "2 Boom") + "\nGUNZMOB [90]\n4 Boomstikk").json
    assert summary(other) == "Line: 8 Riflemen, 1 transport, 1 Zapper; Crawler: 1 Crawler; Gunzmob: 4 Boomstikk"
    assert any("listed differently" in note for note in other["unread"])
    assert "3 Boomstikk" in summary(read(FORGE, "--forget", "Boomstikk").json)


def test_a_group_that_is_not_on_the_table_can_be_left_out_and_brought_back(read):
    assert summary(read(FORGE + "\nCRUISER [200]", "--upgrade", "Cruiser").json).endswith("3 Boomstikk")
    assert summary(read(FORGE + "\nCRUISER [200]", "--model", "Cruiser").json).endswith("1 Cruiser")


@pytest.mark.parametrize("more", [{"mend": {"row": 99}}, {"mend": {"row": 1, "count": -1}}, {"ruleset": "/etc"}, {"text": None}])
def test_a_bad_request_gets_a_sentence(client, more):
    reply = client.post("/api/v1/army-list", json={"text": FORGE} | more)
    assert (reply.status_code, bool(reply.json["error"])) == (400, True)


def test_a_phones_apostrophe_is_the_same_name(read):
    read("3 Kel'ar", "--base", "kel\u2019ar=50")
    assert read("2 Kel\u2019ar").json["models"][0]["base"] == "50"


def test_a_bad_correction_is_refused(read):
    assert read(FORGE, "--upgrade", "Boomstik").is_refused("did you mean 'boomstikk'")
    assert read(FORGE, "--count", "Zapper=some").is_refused("whole number")


def test_a_profile_does_not_arm_another_squads_sergeant(client, paste):
    client.post("/api/v1/library/profiles", json={"name": "Sergeant", "value": SABRE})
    reply = paste(SQUADS)
    pike, bow = reply["table"]["models"]
    assert (pike["weapons"], pike["speed_cm"]) == (SABRE["weapons"], 15)
    assert (bow["base"], "weapons" in bow, "speed_cm" in bow) == ("28", False, False)
    assert "Bow Squad: Sergeant differs" in reply["unread"][0]


def test_a_profile_for_one_group_beats_the_list_there_and_nowhere_else(client, paste):
    sheet = "group,name,speed (cm),weapons\nPike Squad,Sergeant,10,Pike (5)\nBow Squad,Sergeant,20,Longbow (60)"
    client.post("/api/v1/library/profiles", json={"name": "Sergeant", "group": "pike squad", "value": SABRE})
    reply = paste(sheet)
    assert [(m["name"], m["speed_cm"], m["weapons"][0]["name"]) for m in reply["table"]["models"]] == [
        ("Sergeant", 15, "Sabre"),
        ("Sergeant", 20, "Longbow"),
    ]
    assert row(reply, "Sergeant")["profile"] == "Sergeant (pike squad)"
