"""Routes for army lists: reading and mending one, and an army as CSV."""

from __future__ import annotations

import io
from typing import Any, Literal

from flask import Blueprint, Response, request, send_file
from pydantic import ConfigDict, Field
from pydantic import Json as JsonText

from game.armies.importing import imported, is_epic
from game.armies.mending import mend
from game.armies.reading import read_list
from game.armies.sheets import as_csv
from game.storage.record import Json
from rules.errors import InputError
from rules.reading import ruleset_from, ruleset_values
from rules.table.file import Side, Table
from rules.table.ruleset import Ruleset
from rules.table.schema import Strict, validated
from webui.routes.requests import body_as, services, upload

routes = Blueprint("armies", __name__)


class _Mend(Strict):
    row: int
    model: bool | None = None
    count: int | None = None


class _Pasted(Strict):
    model_config = ConfigDict(str_strip_whitespace=False)  # the first line's indent and number count too

    text: str
    ruleset: str | None = None
    mend: _Mend | None = None


class _BesideUpload(Strict):
    ruleset: str | None = None
    mend: JsonText[_Mend] | None = None


class _CsvWanted(Strict):
    table: dict[str, Any]
    side: Side | None = None
    unit: Literal["cm", "in"] | None = None
    decimal: Literal[".", ","] = "."
    guessed: list[str] = Field(default_factory=list)


def _ruleset(key: str) -> Ruleset:
    return ruleset_from(ruleset_values(services().rulesets.source(key)), key)


@routes.post("/army-list")
def read_army_list() -> Json:
    wanted: _Pasted | _BesideUpload
    if request.is_json:
        wanted = body_as(_Pasted)
        data, name = wanted.text.encode(), "The list"
    else:
        wanted = validated(_BesideUpload, {key: request.form.get(key) or None for key in ("ruleset", "mend")}, "The request")
        data, name = upload().read(), upload().filename or "The list"
    library, chosen = services().library, (wanted.ruleset, _ruleset(wanted.ruleset)) if wanted.ruleset else None
    army = read_list(data, name, epic=is_epic(chosen[1]) if chosen else None)
    if wanted.mend:
        mend(army, wanted.mend.row, library, model=wanted.mend.model, count=wanted.mend.count)
    result = imported(army, "near", library.read(), services().rulesets.vocabularies(), chosen)
    return {
        "name": army.name,
        "layout": army.layout,
        "table": result.table,
        "guessed": result.guessed,
        "unread": result.notes,
        "lines": result.lines,
    }


@routes.post("/army.csv")
def army_as_csv() -> Response:
    wanted = body_as(_CsvWanted)
    table = validated(Table, {key: wanted.table.get(key) for key in ("ruleset", "groups", "models")}, "The army")
    if wanted.side:
        groups = [group for group in table.groups if group.side == wanted.side]
        table = table.but(groups=groups, models=[m for m in table.models if m.group in {group.id for group in groups}])
    if not table.models:
        raise InputError("There are no models to write; add an army, or name a side that has one.")
    sheet = as_csv(table, wanted.unit or _ruleset(table.ruleset).unit, decimal=wanted.decimal, guessed=set(wanted.guessed))
    return send_file(io.BytesIO(sheet), mimetype="text/csv", as_attachment=True, download_name="army.csv")
