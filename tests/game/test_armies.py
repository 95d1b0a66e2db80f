"""Army lists of an invented game, in each format that builders export."""

import io
import json
import zipfile

import pytest

PROFILES = """<profiles>
  <profile name="Wärden" typeName="Unit"><characteristics><characteristic name="M">6"</characteristic></characteristics></profile>
  <profile name="Rifle" typeName="Ranged Weapons"><characteristics><characteristic name="Range">24"</characteristic>
    <characteristic name="Keywords">Rapid Fire 1</characteristic></characteristics></profile></profiles>"""
SQUAD = f"""<selection name="Wärdens" type="unit" number="1"><categories><category name="Infantry"/></categories>
  <selections><selection name="Wärden" type="model" number="5">{PROFILES}</selection></selections></selection>"""
XML = f"""<?xml version="1.0" encoding="UTF-8"?>
<roster name="Patrol" xmlns="http://www.battlescribe.net/schema/rosterSchema"><forces><force><selections>
  <selection name="Battle size" type="upgrade" number="1"/>{SQUAD}{SQUAD}<selection name="Marshal" type="model" number="1"/>
</selections></force></forces></roster>"""
FORGE = """Incompertus, 675 POINTS
Some List (1.0)
==================

LINE DETACHMENT [275]
6 Riflemen plus transport, Captain, 2 2x Heavy Tank

SCOUT DETACHMENT [200]
Four Scouts

DROPSHIP [200]
"""


def zipped(content, name="list.ros"):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return file.getvalue()


@pytest.fixture
def read(cli, tmp_path):
    def run(content, *more):
        (tmp_path / "list").write_bytes(content if isinstance(content, bytes) else content.encode())
        return cli("import", "list", "--json", *more)

    return run


def counts(table):
    return [[row["count"] for row in table["models"] if row["group"] == group["id"]] for group in table["groups"]]


@pytest.mark.parametrize(
    "content",
    [XML, zipped(XML), "\ufeff" + XML.replace("\n", "\r\n"), XML.replace("ä", "a\u0308")],
    ids=["ros", "rosz", "windows", "mac"],
)
def test_battlescribe(read, content):
    table = read(content).json
    warden = table["models"][0]
    assert counts(table) == [[5], [5], [1]]
    assert (warden["name"], warden["speed_cm"], warden["traits"]) == ("Wärden", 15.24, ["infantry"])
    assert (warden["weapons"][0]["range_cm"], warden["weapons"][0]["rules"]) == (60.96, ["rapid-fire"])
    assert any("Battle size" in line for line in table["unread"])


def test_new_recruit_json(read):
    profile = {"name": "Rider", "characteristics": [{"name": "Move", "$text": '12"'}]}
    unit = {
        "name": "Riders",
        "type": "unit",
        "profiles": [profile],
        "selections": [{"name": "Rider", "type": "model", "number": 3}],
    }
    table = read(json.dumps({"roster": {"forces": [{"selections": [unit]}]}})).json
    assert (counts(table), table["models"][0]["speed_cm"]) == ([[3]], 30.48)


def test_armyforge_lists_what_it_cannot_count(read):
    table = read(FORGE).json
    assert counts(table) == [[6, 4], [4], [1]]
    assert all(any(word in line for line in table["unread"]) for word in ("transports", "Captain", "Dropship"))


def test_a_base_is_chosen_once(read):
    read(XML, "--base", "wärden=28.5mm")
    assert read(XML).json["models"][0]["base"] == "28.5"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped(" " * (21 << 20)), "20 MB"),
        ('<!DOCTYPE roster [<!ENTITY a "b">]><roster/>', "entities"),
        (XML[:300], "not whole XML"),
        (zipped(XML)[:200], "damaged"),
        ('{"roster": 3}', "not a whole"),
        ("a shopping list", "no units"),
        (XML.replace('number="5"', 'number="9999"'), "5000"),
    ],
    ids=range(7),
)
def test_a_list_that_cannot_be_read_is_refused(read, content, cause):
    assert read(content).is_refused(cause)
