"""An army as CSV, with one row for each kind of model in a group: the columns and cells that reading and writing share."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Collection

from rules.table.file import Model, Table, Weapon
from rules.table.ruleset import CM_PER_UNIT

# A spreadsheet that is set to another separator starts a new cell after any of these, so those places are guarded too.
_FORMULA = r"(^|[,;\t\r\n])(?=[\s'\"]*[=+\-@])"


def guarded(text: str) -> str:
    return re.sub(_FORMULA, r"\1'", text)


def unguarded(text: str) -> str:
    return re.sub(r"(^|[,;\t\r\n])'(?=[\s'\"]*[=+\-@])", r"\1", text)


def _length(length_cm: float | None, unit: str, decimal: str) -> str:
    """One that the column's unit would round is written in centimetres, and says so."""
    if length_cm is None:
        return ""
    rounded = round(length_cm / CM_PER_UNIT[unit], 2)
    exact = unit == "cm" or abs(rounded * CM_PER_UNIT[unit] - length_cm) < 1e-4
    return (f"{rounded:g}" if exact else f"{round(length_cm, 2):g} cm").replace(".", decimal)


def _weapon(weapon: Weapon, unit: str, decimal: str) -> str:
    facts = [_length(weapon.range_cm, unit, decimal), f"{weapon.bp} BP" * bool(weapon.bp), weapon.arc * (weapon.arc != "all")]
    text, name = ", ".join(filter(None, [*facts, *weapon.rules])), re.sub(r"[|;\n]", "/", weapon.name)
    return name if not text and re.fullmatch(r"[^\d(),]*", name) else f"{name} ({text})"


def cells_of(model: Model, unit: str, decimal: str = ".", guessed: Collection[str] = ()) -> tuple[str, ...]:
    return (
        model.name or "",
        "" if model.base_guessed or model.name in guessed else model.base.replace(".", decimal),
        _length(model.speed_cm, unit, decimal),
        _length(model.height_cm, unit, decimal),
        str(model.dc or ""),
        ", ".join(model.traits),
        " | ".join(_weapon(weapon, unit, decimal) for weapon in model.weapons),
    )


def as_csv(table: Table, unit: str, *, decimal: str = ".", guessed: Collection[str] = ()) -> bytes:
    """With a decimal comma, semicolons part the cells. A `guessed` model's base is left blank, so that it stays a guess."""
    writer = csv.writer(text := io.StringIO(), delimiter="," if decimal == "." else ";")
    lengths = (f"speed ({unit})", f"height ({unit})")
    writer.writerow(("group", "name", "count", "base (mm)", *lengths, "DC", "traits", f"weapons ({unit})", "points"))
    kinds: dict[str | None, Counter[tuple[str, ...]]] = {}
    for model in table.models:
        kinds.setdefault(model.group, Counter())[cells_of(model, unit, decimal, guessed)] += 1
    seen = Counter[str]()
    for key, title, points in [*((g.id, g.name or g.id, g.points) for g in table.groups), (None, "No group", None)]:
        seen[title.casefold()] += key in kinds
        label = title + f" #{seen[title.casefold()]}" * (seen[title.casefold()] > 1)
        for place, ((name, *cells), count) in enumerate(kinds.get(key, {}).items()):
            writer.writerow(map(guarded, (label, name, str(count), *cells, "" if place or points is None else str(points))))
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel misreads every accent
