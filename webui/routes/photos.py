"""Routes that take pictures in: a game's photos and cameras, and the photo that is measured with no game."""

from __future__ import annotations

import contextlib
from functools import partial
from typing import Annotated

from flask import Blueprint, request
from pydantic import Field

from game.commands import perform
from game.live.referee import Taken, new_game
from game.live.scratch import SCRATCH
from game.state.names import namer
from game.storage.record import Json
from rules.errors import InputError
from rules.reading import position_from
from rules.table.file import Table
from rules.table.schema import Strict
from vision.capture.pictures import read_picture
from vision.capture.sources import open_camera
from webui.routes.requests import body_as, services, upload

routes = Blueprint("photos", __name__)


class _Camera(Strict):
    number: int | None = None
    second: int | None = None


class _Keep(Strict):
    name: Annotated[str, Field(max_length=200)] = ""


@routes.post("/games/<game>/camera")
def choose_camera(game: str) -> Json:
    host, wanted = services().host, body_as(_Camera)
    host.playing(game)
    host.watch([partial(open_camera, number) for number in dict.fromkeys((wanted.number, wanted.second)) if number is not None])
    return host.status()


@routes.post("/games/<game>/photo")
def take_photo(game: str) -> Json:
    referee, taken = services().host.playing(game), Taken(dispensable=True, also="also" in request.args)
    text = referee.see(read_picture(upload().stream, "That file"), taken)
    return {"text": namer(referee.state)(text or ("The view was added" if taken.also else "Nothing has moved"))}


@routes.post("/photo")
def measure_a_photo() -> tuple[Json, int]:
    picture = read_picture(upload().stream, "That file")
    ruleset = services().rulesets.source(request.form.get("ruleset", Table().ruleset))
    referee = services().host.scratch.start(new_game(position_from({"ruleset": ruleset})))
    with contextlib.suppress(InputError):  # few photos show strips, and its scene says so
        referee.see(picture)
    return {"id": SCRATCH}, 201


@routes.post("/photo/keep")
def keep_as_a_game() -> tuple[Json, int]:
    host, name = services().host, body_as(_Keep).name
    host.scratch.move_to(folder := host.games.new_folder(name))
    perform(host.open(folder.name), {"do": "options", "name": name})
    return {"id": folder.name}, 201
