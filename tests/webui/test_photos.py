import io
from contextlib import closing

import pytest
import shapely
from PIL import Image

from tests.support.samples import IN_ZONE, OPENING, SETUP, photo
from webui.app import create_app
from webui.services import Services

GAME = "/api/v1/games/sample"


@pytest.fixture
def client(game_folder):
    with closing(Services(game_folder.parents[1])) as services:
        services.host.open("sample")
        yield create_app(services).test_client()


def send(client, path, frame):
    return client.post(path, data={"file": (io.BytesIO(photo(frame).read_bytes()), "photo.jpg")})


def test_a_crop_shows_one_model(client):
    crop = Image.open(io.BytesIO(client.get(f"{GAME}/crop?model=blue-armour.1").data))
    red, _, blue = crop.crop((100, 130, 140, 150)).resize((1, 1)).getpixel((0, 0))
    assert (crop.size, blue > red) == ((240, 240), True)


@pytest.mark.parametrize("query", ["model=red-carriers.3", "model=nobody", "spare=7", "spare=-1", ""])
def test_what_is_not_in_the_picture_has_no_crop(client, query):
    answer = client.get(f"{GAME}/crop?{query}")
    assert (answer.status_code in (400, 404), bool(answer.json["error"])) == (True, True)


def test_one_tap_proposes_a_pieces_outline(client):
    building = shapely.Polygon(SETUP["terrain"][0]["outline_cm"])
    found = shapely.Polygon(client.post(f"{GAME}/piece", json={"at": [65, 41]}).json["outline_cm"])
    assert (found & building).area / (found | building).area > 0.6
    assert client.post(f"{GAME}/piece", json={"at": [500, 41]}).json == {"outline_cm": None}


def test_another_view_is_no_activation(client):
    before = client.get(f"{GAME}/scene").json
    assert send(client, f"{GAME}/photo?also", IN_ZONE).json == {"text": "The view was added"}
    assert client.get(f"{GAME}/scene").json["snapshot"] == before["snapshot"]


def test_a_photos_rules_can_be_changed_and_the_open_game_is_left_alone(client):
    assert client.post("/api/v1/photo/rules", json={"ruleset": "open"}).status_code == 400
    assert send(client, "/api/v1/photo", OPENING).status_code == 201
    assert client.post("/api/v1/photo/rules", json={"ruleset": "homebrew-28mm"}).status_code == 200
    assert client.get("/api/v1/games/photo/scene").json["rules"]["unit"] == "in"
    assert client.get("/api/v1/status").json["game"] == "sample"


def test_with_a_known_base_the_tables_size_loses_no_model_and_is_kept_for_the_strips(client):
    def command(**body):
        assert client.post("/api/v1/games/photo/commands", json=body).status_code == 200
        scene = client.get("/api/v1/games/photo/scene").json
        return sum(model["standing"] for model in scene["models"]), scene["width_cm"]

    send(client, "/api/v1/photo", OPENING)
    known = max(client.get("/api/v1/games/photo/scene").json["models"], key=lambda model: model["size_cm"][1])
    found, _ = command(do="known", bases=[{"pixel": known["pixel"], "base": known["base"]}])
    assert found > 10
    assert command(do="size", width_cm=120, depth_cm=90) == (found, 120)
    assert command(do="corners", pixels=[])[1] == 120


def test_the_tape_and_a_ruling_give_one_error_bar(client):
    standing = sorted((m["x_cm"], m["id"]) for m in client.get(f"{GAME}/scene").json["models"] if m["standing"])
    pair = [standing[0][1], standing[-1][1]]
    tape = client.post(f"{GAME}/measure", json={"between": pair}).json
    ruling = client.post(f"{GAME}/ask", json={"question": "distance", "subjects": pair}).json
    assert (tape["measured_cm"] > 20, tape["error_cm"]) == (True, ruling["error_cm"])
