"""Army lists become groups and counts."""

from __future__ import annotations

import io
import json
import re
import zipfile
import zlib
from collections.abc import Mapping
from typing import Any
from unicodedata import normalize

from game.armies import armyforge, battlescribe
from game.armies.lists import ArmyList
from rules.errors import InputError
from rules.table.file import Table, unused_id
from rules.table.schema import validated

MAX_MB = 20


def _unzipped(data: bytes, name: str) -> bytes:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            entries = archive.infolist()
            if sum(entry.file_size for entry in entries) > MAX_MB << 20:
                raise InputError(f"{name} unpacks to over {MAX_MB} MB, which no army list does; export it again.")
            rosters = [entry for entry in entries if entry.filename.lower().endswith(".ros") and "__MACOSX" not in entry.filename]
            if len(rosters) != 1:
                raise InputError(f"{name} holds {len(rosters)} rosters, not one; export the list again as .rosz.")
            with archive.open(rosters[0]) as roster:
                return roster.read(MAX_MB << 20)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError):
        raise InputError(f"{name} is a damaged or locked archive; export the list again.") from None


def read_list(data: bytes, name: str) -> ArmyList:
    """The format is told from the content, since `.rosz` files are not always zipped."""
    if len(data) > MAX_MB << 20:
        raise InputError(f"{name} is over {MAX_MB} MB, which no army list is; check that it is the right file.")
    data = _unzipped(data, name) if data.startswith(b"PK\x03\x04") else data
    try:
        text = normalize("NFC", data.decode("utf-8-sig")).strip()
    except UnicodeDecodeError:
        raise InputError(f"{name} is not UTF-8 text; save it again with the encoding UTF-8.") from None
    try:
        if text.startswith("<"):
            army = battlescribe.from_xml(text, name)
        elif text.startswith("{"):
            army = battlescribe.from_tree(json.loads(text)["roster"])
        else:
            army = armyforge.from_text(text)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(f"{name} is not a whole BattleScribe or New Recruit roster; export it again.") from None
    if not army.units:
        raise InputError(f"{name} has no units that can be read; use a .ros, .rosz or JSON roster, or Armyforge's text.")
    return army


def as_table(army: ArmyList, side: str, profiles: Mapping[str, dict[str, Any]]) -> tuple[dict[str, Any], list[str]]:
    """A table file, and the names whose base had to be guessed. A remembered profile comes before what the list says."""
    remembered = {name.casefold(): profile for name, profile in profiles.items()}
    groups, models, guessed = list[dict[str, Any]](), [], {}
    for unit in army.units:
        stem = re.sub(r"\W+", "-", unit.name.lower()).strip("-")[:60] or "unit"
        groups.append(
            {
                "id": (group := unused_id(f"{stem}-", [group["id"] for group in groups])),
                "name": unit.name,
                "side": side,
                "points": unit.points,
            }
        )
        for row in unit.rows:
            own = {"name": row.name, "traits": sorted(row.traits), "speed_cm": row.speed_cm, "dc": row.dc, "weapons": row.weapons}
            profile = {key: value for key, value in own.items() if value or value == 0} | remembered.get(row.name.casefold(), {})
            if "base" not in profile:
                big = bool(row.traits & {"vehicle", "war-engine", "aircraft", "very-large"})
                profile["base"] = guessed[row.name] = ("40x20" if big else "40x12") if army.epic else "100x60" if big else "32"
            models.append(profile | {"group": group, "count": row.count})
    unread = army.unread + [f"{name}: no base is known, so {base} mm is a guess." for name, base in guessed.items()]
    table = {
        "format": 1,
        "ruleset": "epic-ragnarok" if army.epic else "homebrew-28mm",
        "models": models,
        "unread": unread,
        "groups": [{key: value for key, value in group.items() if value is not None} for group in groups],
    }
    validated(Table, table, army.name or "The list")
    return table, list(guessed)
