"""Routes that save, rename and delete profiles, armies and tables."""

from __future__ import annotations

from typing import Any

from flask import Blueprint

from game.storage.library import NameTakenError
from game.storage.record import Json
from rules.table.file import Side
from rules.table.schema import Strict
from webui.routes.requests import body_as, services

routes = Blueprint("library", __name__)


class _Kept(Strict):
    name: str
    value: dict[str, Any] | None = None
    group: str | None = None
    replace: bool = True


class _Renamed(Strict):
    name: str
    to: str


class _Saved(Strict):
    name: str
    side: Side | None = None
    replace: bool = True


@routes.errorhandler(NameTakenError)
def taken(error: NameTakenError) -> tuple[Json, int]:
    """A status of its own, so that a page can offer to replace."""
    return {"error": str(error)}, 409


@routes.post("/library/<shelf>")
def keep(shelf: str) -> Json:
    kept = body_as(_Kept)
    services().library.keep(shelf, kept.name, kept.value, group=kept.group, replace=kept.replace)
    return {"text": f"{kept.name} was {'forgotten' if kept.value is None else 'saved'}"}


@routes.post("/library/<shelf>/rename")
def rename(shelf: str) -> Json:
    renamed = body_as(_Renamed)
    services().library.rename(shelf, renamed.name, renamed.to)
    return {"text": f"{renamed.name} is now {renamed.to}"}


@routes.post("/games/<game>/save")
def save(game: str) -> Json:
    saved = body_as(_Saved)
    services().library.keep_from(services().host.playing(game).state.table, saved.name, saved.side, replace=saved.replace)
    return {"text": f"{saved.name} was saved"}
