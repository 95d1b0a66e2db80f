"""Routes for starting, watching and playing a game."""

from __future__ import annotations

from typing import Annotated, Any

from flask import Blueprint, Response, request
from pydantic import Field

from game.commands import parse, perform
from game.live.referee import new_game
from game.state.names import namer
from game.storage.record import Json
from game.storage.timeline import amend
from rules.errors import InputError
from rules.reading import position_from
from rules.table.file import Table
from rules.table.schema import Strict
from vision.view import MAX_SIDE_CM
from webui.routes.requests import body, body_as, moment, services, snapshot

routes = Blueprint("games", __name__)


class _NewGame(Strict):
    name: Annotated[str, Field(max_length=200)] = ""
    table: dict[str, Any]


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
