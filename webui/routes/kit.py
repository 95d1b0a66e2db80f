"""Routes for what a player brings to any game: strips, cameras, rulesets, profiles, armies and tables."""

from __future__ import annotations

import io
from typing import Any, Literal

import segno
from flask import Blueprint, Response, abort, current_app, request, send_file
from pydantic import Field

from calibration.printing import model_tags_pdf, strips_pdf
from calibration.strips import FIRST_MODEL_TAG
from game.armies import as_table, read_list
from game.storage.record import Json
from rules.reading import BUILT_IN
from rules.table.file import Side
from rules.table.schema import Number, Strict, validated
from vision.capture.feeds import cameras
from webui.presenters.scene import VOCABULARY
from webui.routes.requests import body_as, services, upload

routes = Blueprint("kit", __name__)


class _Sheet(Strict):
    paper: Literal["a4", "letter"] = "a4"
    model_tags: int = Field(0, ge=0, le=487)
    tag_mm: Number = Field(25, ge=10, le=120)


class _Kept(Strict):
    name: str
    value: dict[str, Any] | None = None


class _Saved(Strict):
    name: str
    side: Side | None = None


@routes.get("/kit")
def kit() -> Json:
    shared = current_app.config["SHARED_ADDRESS"]
    rulesets = [
        {
            "id": key,
            "name": key if not rules else rules.name + f" ({key})" * (key not in BUILT_IN),
            "unit": rules.unit if rules else "cm",
        }
        for key, rules in services().rulesets.read().items()
    ]
    return {"rulesets": rulesets, "shared_address": shared} | VOCABULARY | services().library.read().model_dump()


@routes.get("/cameras")
def list_cameras() -> Json:
    return {"cameras": [{"number": number, "name": name} for number, name in cameras().items()]}


@routes.get("/strips.pdf")
def strips() -> Response:
    sheet = validated(_Sheet, request.args.to_dict(), "The address")
    ids = range(FIRST_MODEL_TAG, FIRST_MODEL_TAG + sheet.model_tags)
    pdf = model_tags_pdf(ids, sheet.tag_mm / 10, sheet.paper) if ids else strips_pdf(sheet.paper)
    return send_file(io.BytesIO(pdf), download_name="model-tags.pdf" if ids else "strips.pdf")


@routes.get("/share.svg")
def share() -> Response:
    if not (address := current_app.config["SHARED_ADDRESS"]):
        abort(404, "The game is not shared; start Tapeless with --share.")
    segno.make(address).save(svg := io.BytesIO(), "svg", scale=6, light="white")
    return Response(svg.getvalue(), mimetype="image/svg+xml")


@routes.post("/library/<shelf>")
def keep(shelf: str) -> Json:
    kept = body_as(_Kept)
    services().library.keep(shelf, kept.name, kept.value)
    return {"text": f"{kept.name} was {'forgotten' if kept.value is None else 'saved'}"}


@routes.post("/games/<game>/save")
def save(game: str) -> Json:
    saved = body_as(_Saved)
    services().library.keep_from(services().host.playing(game).state.table, saved.name, saved.side)
    return {"text": f"{saved.name} was saved"}


@routes.post("/army-list")
def read_army_list() -> Json:
    file = upload()
    army = read_list(file.read(), file.filename or "The list")
    table, guessed = as_table(army, "near", services().library.read().profiles)
    return {"name": army.name, "table": table, "guessed": guessed, "unread": army.unread}
