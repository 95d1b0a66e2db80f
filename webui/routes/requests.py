"""What every route reads from its request."""

from __future__ import annotations

import json
from typing import Any, TypeVar

from flask import current_app, request
from pydantic import BaseModel
from werkzeug.datastructures import FileStorage

from rules.errors import InputError
from rules.table.schema import Strict, validated
from webui.presenters.moment import Moment
from webui.services import Services

S = TypeVar("S", bound=BaseModel)


class _When(Strict):
    snapshot: int | None = None


def services() -> Services:
    return current_app.extensions["services"]


def body() -> Any:
    try:
        data = request.get_json()
        json.dumps(data, ensure_ascii=False, allow_nan=False).encode()
    except (ValueError, RecursionError):
        raise InputError("The request holds a number or a letter that cannot be stored; send plain JSON.") from None
    return data


def body_as(kind: type[S]) -> S:
    return validated(kind, body(), "The request")


def upload() -> FileStorage:
    if "file" not in request.files:
        raise InputError("No file came; send it as the form field 'file'.")
    return request.files["file"]


def snapshot() -> int | None:
    return validated(_When, {"snapshot": request.args.get("snapshot")}, "The address").snapshot


def moment(game: str) -> Moment:
    """At the snapshot that the address names, or else at the open game as it is now."""
    return services().moments.at(game, snapshot())
