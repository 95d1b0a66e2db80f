"""An army out to a spreadsheet and back."""

import csv
import io

import pytest

from tests.support.armies import summary

GUN = {"name": "Gun (twin), long", "range_cm": 22.5, "arc": "forward", "bp": 2, "rules": ["indirect", "macro"]}
TABLE = {
    "groups": [
        {"id": "a", "name": "Żelazna Pięść", "side": "red", "points": 1250},
        {"id": "b", "name": "Żelazna Pięść", "side": "red"},
        {"id": "c", "name": "=1+1", "side": "blue"},
    ],
    "models": [
        {"group": "a", "name": "'Ard Ladz", "count": 6, "base": "28.5", "speed_cm": 15, "traits": ["infantry", "jump-packs"]},
        {"group": "a", "name": "Crawler", "count": 1, "base": "oval 60x35", "height_cm": 7.62, "dc": 3, "weapons": [GUN]},
        {"group": "b", "name": "'Ard Ladz", "count": 2, "base": "40x12", "speed_cm": 0, "weapons": [{"name": "Mark 2"}]},
        {"group": "c", "name": "@x;=2+2", "count": 1, "base": "25", "weapons": [{"name": "-Gun"}, {"name": "+Saw"}]},
    ],
}
SHEET = (
    "group,name,count,base (mm),speed (cm),points\nGuard,Riflemen,6,40x12,7.5,300\nGuard,Truck,3,30,30,\nEyes,Rider,4,20,20,150\n"
)


def exported(client, **more):
    return client.post("/api/v1/army.csv", json={"table": TABLE} | more).data


def without_ids(table):
    ids = [group["id"] for group in table["groups"]]
    return [(g["name"], g.get("points")) for g in table["groups"]], [
        m | {"group": ids.index(m["group"])} for m in table["models"]
    ]


@pytest.mark.parametrize("unit", ["cm", "in"])
@pytest.mark.parametrize("decimal", [".", ","])
def test_an_army_comes_back_as_it_went_out(client, read, unit, decimal):
    assert without_ids(read(exported(client, unit=unit, decimal=decimal)).json) == without_ids(TABLE)


@pytest.mark.parametrize("separator", ",;")
def test_no_cell_is_a_formula_whichever_separator_opens_it(client, separator):
    rows = csv.reader(io.StringIO(exported(client).decode("utf-8-sig")), delimiter=separator)
    assert [cell for row in rows for cell in row if cell.startswith(("=", "+", "-", "@"))] == []


def test_one_side_goes_out_and_a_guess_stays_a_guess(client, paste, read, tmp_path):
    reply = paste(exported(client, side="red", guessed=["Crawler"]).decode())
    assert (len(reply["table"]["groups"]), reply["guessed"]) == (2, ["Crawler"])
    read("6 Riflemen + 3 Trucks", "--base", "Trucks=30", "-o", "army.csv")
    assert paste((tmp_path / "army.csv").read_text("utf-8"))["guessed"] == ["Riflemen"]


@pytest.mark.parametrize(
    "sheet",
    [
        "\ufeff" + SHEET.replace(",", ";").replace(".", ",").replace("\n", "\r\n"),
        "sep=;\n" + SHEET.replace(",", ";"),
        SHEET.replace(",", "\t"),
        "Our army,,,\n,,,\n" + SHEET + ",,,\nTotal,,13,,,450\n",
        SHEET + ",,13,,,450\n",
        SHEET.replace("Guard,Truck", ",Truck"),
        SHEET.replace("group,name,count,base (mm),speed (cm)", "Unit, Model, Qty, Base, Move_cm").replace(",6,", ",6.0,"),
        SHEET.replace(" (cm)", "").replace("7.5", '"7,5 cm"').replace("30,30", "30,30cm").replace("20,20", "20,200 mm"),
    ],
    ids=range(8),
)
def test_spreadsheets_save_it_in_many_ways(read, sheet):
    table = read(sheet).json
    assert summary(table) == "Guard: 6 Riflemen, 3 Truck; Eyes: 4 Rider"
    assert ([m["speed_cm"] for m in table["models"]], [g["points"] for g in table["groups"]]) == ([7.5, 30, 20], [300, 150])


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        (SHEET.replace(" (cm)", ""), "line 2: the speed '7.5' has no unit"),
        (SHEET.replace("7.5", "07-May"), "line 2: the speed '07-May'"),
        (SHEET.replace("7.5", '"1,234"'), "not one distance"),
        (SHEET.replace("7.5", "7,5"), "more cells than the header"),
        (SHEET.replace(",3,", ",2.5,"), "line 3: the count '2.5'"),
        (SHEET.replace("Truck", "#NAME?"), "#NAME?"),
        (SHEET.replace("Truck", '"Truck'), "never closed"),
        (SHEET.replace("40x12", "big"), "line 2: base: 'big'"),
        (SHEET.replace("points", "qty"), "two columns for the count"),
        ("name,traits\nRider,skimer", "Line 2: models[Rider].traits: 'skimer'"),
        (SHEET + "a,b\n" * 10_001, "10,000 rows"),
    ],
    ids=range(11),
)
def test_a_cell_that_cannot_be_trusted_is_named(read, sheet, cause):
    assert read(sheet).is_refused(cause)


def test_an_unknown_column_is_not_dropped_silently(paste):
    assert "These columns were not read: sped (cm)." in paste(SHEET.replace("speed", "sped"))["unread"]
