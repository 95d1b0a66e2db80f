"""Routes for starting, watching and playing a game."""

from __future__ import annotations

from typing import Annotated, Any

from flask import Blueprint, Response, request
from pydantic import Field

from game.record import Json
from rules.schema import Strict
from webui.requests import body, body_as, desk, look, snapshot, upload

routes = Blueprint("games", __name__)


class _NewGame(Strict):
    name: Annotated[str, Field(max_length=200)] = ""
    table: dict[str, Any]


class _Camera(Strict):
    number: int | None = None


@routes.get("/status")
def status() -> Json:
    return desk().status()


@routes.get("/games")
def games() -> Json:
    return {"games": desk().games(), "open": desk().current}


@routes.post("/games")
def create() -> tuple[Json, int]:
    wanted = body_as(_NewGame)
    return {"id": desk().create(wanted.name, wanted.table)}, 201


@routes.post("/games/<game>/open")
def resume(game: str) -> Json:
    desk().open(game)
    return desk().status()


@routes.post("/games/<game>/camera")
def choose_camera(game: str) -> Json:
    desk().choose_camera(game, body_as(_Camera).number)
    return desk().status()


@routes.post("/games/<game>/photo")
def take_photo(game: str) -> Json:
    return {"text": desk().take_photo(game, upload().stream)}


@routes.get("/games/<game>/scene")
def scene(game: str) -> Json:
    return look(game).scene


@routes.get("/games/<game>/picture")
def picture(game: str) -> Response:
    return Response(look(game).jpeg(request.args.get("view", "camera")), mimetype="image/jpeg")


@routes.post("/games/<game>/commands")
def command(game: str) -> Json:
    return {"text": desk().command(game, body(), snapshot())}


@routes.post("/games/<game>/measure")
def measure(game: str) -> Json:
    return look(game).measure(body())


@routes.post("/games/<game>/guides")
def guides(game: str) -> Json:
    return look(game).guides(body())


@routes.post("/games/<game>/ask")
def ask(game: str) -> Json:
    return look(game).ask(body())
