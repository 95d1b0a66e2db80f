"""A list that has been read becomes a table file, with an account of what was made of each line."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from game.armies.lists import ArmyList, ListedGroup, ListedRow
from game.armies.mending import mended
from game.armies.profiles import RowProfile, profile_of
from game.armies.reading import seems_epic
from game.storage.library import Shelves
from rules.errors import InputError
from rules.forms import Vocabulary
from rules.reading import check_words
from rules.table.file import MAX_MODELS, Model, Table
from rules.table.ruleset import Ruleset
from rules.table.schema import validated

_NO_ROW = dict.fromkeys(("row", "group", "name", "count", "listed", "base", "guess", "profile")) | {
    "heading": False,
    "model": False,
    "mended": False,
    "doubt": "",
}


@dataclass
class ImportedArmy:
    table: dict[str, Any]
    guessed: list[str] = field(default_factory=list)  # the names whose base is a guess
    notes: list[str] = field(default_factory=list)  # every other guess, and what could not be used
    lines: list[dict[str, Any]] = field(default_factory=list)


def is_epic(rules: Ruleset) -> bool:
    return rules.system == "epic"


def _line(row: ListedRow, listed: ListedRow, group: ListedGroup, profile: RowProfile | None) -> dict[str, Any]:
    doubt = "" if row.model is None and not profile else row.doubt
    return {
        "line": row.line,
        "name": row.name,
        "heading": row is group.head,
        "model": bool(profile),
        "count": row.count,
        "listed": listed.count,
        "mended": row.mended,
        "base": profile and profile.values["base"],
        "guess": (profile and profile.guess) or None,
        "profile": profile and profile.saved_as,
        "doubt": " ".join(f"{group.name}: {text}" for text in (doubt, profile and profile.note) if text),
    }


def _check(profile: RowProfile, row: ListedRow, vocabularies: list[Vocabulary]) -> None:
    place = f"Line {row.line}" if row.line else "The list"
    place += f", with the saved profile '{profile.saved_as}'" * bool(profile.saved_as)
    check_words(Table().but(models=[validated(Model, profile.values, place).but(id=row.name)]), place, *vocabularies)


def _with_text(rows: list[dict[str, Any]], lines: dict[int, str]) -> list[dict[str, Any]]:
    """In the text's order, with the lines that gave no row."""
    used = {row["line"] for row in rows}
    rows = rows + [_NO_ROW | {"line": number} for number in lines if number not in used]
    return [row | {"text": lines.get(row["line"], row["name"])} for row in sorted(rows, key=lambda row: row["line"] or 0)]


def _game(army: ArmyList, chosen: tuple[str, Ruleset] | None) -> tuple[str, bool, list[str]]:
    """The ruleset, whether it is Epic, and what there is to say about that."""
    if chosen:
        other = army.epic not in (None, is_epic(chosen[1])) and army.layout != "armyforge"
        return chosen[0], is_epic(chosen[1]), [f"This list seems to be for another game than {chosen[1].name}."] * other
    epic = seems_epic("\n".join(army.lines.values())) if army.epic is None else army.epic
    guess = f"The list does not name its game, so it was taken for {'Epic' if epic else '28mm'}; choose the ruleset if it is not."
    return "epic-ragnarok" if epic else "homebrew-28mm", epic, [guess] * (army.epic is None)


def imported(
    army: ArmyList, side: str, shelves: Shelves, vocabularies: list[Vocabulary], ruleset: tuple[str, Ruleset] | None = None
) -> ImportedArmy:
    """`ruleset` is what the table file is to call the game's ruleset, and its values. Without it, the list has to tell."""
    source, epic, notes = _game(army, ruleset)
    result, numbers, bases = ImportedArmy({"format": 1, "ruleset": source, "models": [], "groups": []}), Counter[str](), {}
    groups = mended(army, shelves.mendings).groups
    if (total := sum(row.count for group in groups for row in group.models)) > MAX_MODELS:
        raise InputError(f"The list has {total} models, and at most {MAX_MODELS} are allowed; check its counts.")
    for group, listed in zip(groups, army.groups, strict=True):
        stem, models = re.sub(r"\W+", "-", group.name.lower()).strip("-")[:60] or "unit", {id(row) for row in group.models}
        numbers[stem] += bool(models)
        key = f"{stem}-{numbers[stem]}" if models else None
        if key:
            points = {} if group.points is None else {"points": group.points}
            result.table["groups"].append({"id": key, "name": group.name, "side": side} | points)
        for row, before in zip((group.head, *group.rows), (listed.head, *listed.rows), strict=True):
            profile = profile_of(row, group, shelves.profiles, epic=epic) if id(row) in models else None
            result.lines.append({"row": len(result.lines), "group": key} | _line(row, before, group, profile))
            if profile:
                _check(profile, row, vocabularies)
                result.table["models"].append(profile.values | {"group": key, "count": row.count})
            if profile and profile.guess:
                bases[row.name, profile.values["base"]] = profile.guess
    result.notes = list(dict.fromkeys([*notes, *army.notes, *(line["doubt"] for line in result.lines if line["doubt"])]))
    result.guessed, result.lines = list(dict.fromkeys(name for name, _ in bases)), _with_text(result.lines, army.lines)
    result.table["unread"] = result.notes + [
        f"{name}: no base is known, so {base} mm is a guess, as for {kind}." for (name, base), kind in bases.items()
    ]
    validated(Table, result.table, army.name or "The list")
    return result
