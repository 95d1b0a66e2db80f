"""Reads Armyforge's text: a heading, then each formation in capitals with its points, and a line of its units."""

from __future__ import annotations

import re

from game.armies.lists import ArmyList, ListedModel, Unit

_FORMATION = re.compile(r"(.+?)\s*\[\s*(-?\d+)\s*\]")
_COUNTED = re.compile(r"(?:(\d+)\s*[x×]?\s+)?(?:(\d+)\s*[x×]\s*|(\d+)\s+)?(.+)", re.IGNORECASE)
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
# These ride on another unit's stand.
_CHARACTERS = re.compile(
    r"\b(character|captain|chaplain|librarian|supreme commander|commissars?|warlord|exarchs?|autarch|ethereal)$", re.IGNORECASE
)


def _read_units(line: str, unit: Unit, army: ArmyList) -> None:
    for part in filter(None, map(str.strip, re.split(r",|\s+(?:and|plus|\+|&)\s+", line))):
        first, _, rest = part.partition(" ")
        part = f"{_NUMBERS.index(first.lower()) + 1} {rest}" if first.lower() in _NUMBERS and rest else part
        match = _COUNTED.fullmatch(part)
        assert match
        count, name = int(match[1] or 1) * int(match[2] or match[3] or 1), match[4]
        if re.fullmatch(r"(their |its )?transports?( vehicles)?", name, re.IGNORECASE):
            army.unread.append(f"{unit.name}: the list does not count its transports; add them yourself.")
        elif _CHARACTERS.search(name):
            army.unread.append(f"{unit.name}: {name} was taken for a character on another unit's stand.")
        elif count:
            unit.rows.append(ListedModel(name, count, {"scout"} if re.search(r"\bscouts?\b", name, re.IGNORECASE) else set()))


def from_text(text: str) -> ArmyList:
    lines = [" ".join(line.split()) for line in text.splitlines() if line.strip()]
    army = ArmyList(re.sub(r",\s*\d+ POINTS$", "", lines[0], flags=re.IGNORECASE) if lines else "", epic=True)
    rule = next((number for number, line in enumerate(lines) if set(line) == {"="}), -1)
    for line in lines[rule + 1 :]:
        if heading := _FORMATION.fullmatch(line):
            army.units.append(Unit(heading[1].title(), [], max(int(heading[2]), 0)))
        elif army.units:
            _read_units(line, army.units[-1], army)
        else:
            army.unread.append(f"'{line[:80]}' comes before any formation, and was not read.")
    for unit in army.units:
        if not unit.rows:
            unit.rows.append(ListedModel(unit.name, 1))
            army.unread.append(f"{unit.name}: the list names no units, so it is taken for one model.")
    return army
