"""Routes for starting, watching and playing a game."""

from __future__ import annotations

from functools import partial
from typing import Annotated, Any

from flask import Blueprint, Response, request
from pydantic import Field

from game.commands import parse, perform
from game.live.referee import Taken, new_game
from game.state.names import namer
from game.storage.record import Json
from game.storage.timeline import amend
from rules.errors import InputError
from rules.reading import position_from
from rules.table.file import Table
from rules.table.schema import Strict
from vision.capture.pictures import read_picture
from vision.capture.sources import open_camera
from vision.view import MAX_SIDE_CM
from webui.routes.requests import body, body_as, moment, services, snapshot, upload

routes = Blueprint("games", __name__)


class _NewGame(Strict):
    name: Annotated[str, Field(max_length=200)] = ""
    table: dict[str, Any]


class _Camera(Strict):
    number: int | None = None


@routes.get("/status")
def status() -> Json:
    return services().host.status()


@routes.get("/games")
def games() -> Json:
    return {"games": services().games.summaries(), "open": services().host.current}


@routes.post("/games")
def create() -> tuple[Json, int]:
    wanted = body_as(_NewGame)
    ruleset = services().rulesets.source(str(wanted.table.get("ruleset", Table().ruleset)))
    position = position_from(wanted.table | {"ruleset": ruleset})
    size = position.table.width_cm, position.table.depth_cm
    if any(size) and not all(side and side <= MAX_SIDE_CM for side in size):
        raise InputError(f"Give the table's width and depth, each at most {MAX_SIDE_CM:g} cm.")
    return {"id": services().host.create(new_game(position, wanted.name))}, 201


@routes.post("/games/<game>/open")
def resume(game: str) -> Json:
    services().host.open(game)
    return services().host.status()


@routes.post("/games/<game>/camera")
def choose_camera(game: str) -> Json:
    host, number = services().host, body_as(_Camera).number
    host.playing(game)
    host.watch(None if number is None else partial(open_camera, number))
    return services().host.status()


@routes.post("/games/<game>/photo")
def take_photo(game: str) -> Json:
    referee = services().host.playing(game)
    taken = Taken(dispensable=True, also="also" in request.args)
    text = referee.see(read_picture(upload().stream, "That file"), taken)
    return {"text": namer(referee.state)(text or ("The view was added" if taken.also else "Nothing has moved"))}


@routes.get("/games/<game>/scene")
def scene(game: str) -> Json:
    return moment(game).scene


@routes.get("/games/<game>/picture")
def picture(game: str) -> Response:
    return Response(moment(game).jpeg(request.args.get("view", "camera")), mimetype="image/jpeg")


@routes.post("/games/<game>/commands")
def command(game: str) -> Json:
    """With a snapshot, it is a late correction to that one."""
    if (number := snapshot()) is not None:
        with services().host.writing(game) as record:
            return {"text": amend(record, number, parse(body()))}
    text = perform(referee := services().host.playing(game), body())
    return {"text": namer(referee.state)(text)}


@routes.post("/games/<game>/measure")
def measure(game: str) -> Json:
    return moment(game).measure(body())


@routes.post("/games/<game>/guides")
def guides(game: str) -> Json:
    return moment(game).guides(body())


@routes.post("/games/<game>/ask")
def ask(game: str) -> Json:
    return moment(game).ask(body())
