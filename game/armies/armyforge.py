"""Reads Armyforge's text: a heading, then each formation in capitals with its points, and a line of its units and upgrades."""

from __future__ import annotations

import re
from string import capwords

from game.armies import words
from game.armies.lists import ArmyList, ListedGroup, ListedRow
from game.armies.phrases import TextLine, split_outside_brackets, without_count, without_points

_FORMATION = re.compile(r"([^\[\]]+?) ?\[ ?(-?\d{1,6}|\d[.,]\d{3}) ?\]:?")


def _rule(lines: list[TextLine]) -> int:
    """Where the formations begin, after the row of equals signs."""
    return next((index + 1 for index, line in enumerate(lines[:12]) if set(line.whole) == {"="}), 0)


def recognises(lines: list[TextLine]) -> bool:
    names = [heading[1] for line in lines if (heading := _FORMATION.fullmatch(line.text))]
    return bool(names) and (bool(_rule(lines)) or all(name.isupper() and not without_count(name)[1] for name in names))


def _parts(line: TextLine) -> list[tuple[ListedRow, bool]]:
    """Each row, and whether the list counts it."""
    parts: list[tuple[ListedRow, bool]] = []
    for joint, text in split_outside_brackets(line.text, r"[,;]| (?:and|plus|\+|&) | (?:with|in) (?=\d|transport)"):
        name, count = without_count(without_points(text)[0] or text)
        doubt, inner = "", re.fullmatch(r"(.+?) ?\((\d[^()]*)\)", name)
        if inner and words.is_formation(inner[1]):  # an upgrade such as "Tank Squadron (3 Tanks)"
            for _, held in split_outside_brackets(inner[2], r",| (?:and|plus|\+|&) "):
                member, times = without_count(held)
                member = inner[1] if re.fullmatch(r"\d+|units?|stands?|models?", member) else member
                parts.append((ListedRow(member, (count or 1) * (times or 1), line=line.number), True))
            continue
        if count is None and joint == "+" and parts and parts[-1][0].count > 1 and not words.is_transport(name):
            count = parts[-1][0].count  # "2 A + B" is one upgrade, taken twice
            doubt = f"{name} was taken to come with each {parts[-1][0].name}."
        if count != 0:
            parts.append((ListedRow(name, count or 1, line=line.number, doubt=doubt), count is not None))
    return parts


def _judge(group: ListedGroup, parts: list[tuple[ListedRow, bool]]) -> None:
    """The text writes a titan's guns just as it writes a battery's, so the formation's name has to tell them apart."""
    several = words.is_formation(group.name) or words.is_plural(group.name)
    engine = bool(re.search(r"(?i)\b(titan|gargant)", group.name)) or not several
    others = [row for row, _ in parts if not (words.is_character(row.name) or words.is_named_in(row.name, group.name))]
    armed = (words.is_engine(group.name) and not several) or (engine and all(words.is_gear(row.name) for row in others))
    for place, (row, counted) in enumerate(parts):
        why = ""
        if not counted and words.is_transport(row.name):
            why = f"the list does not count its transports ({row.name}); give their number."
        elif words.is_named_in(row.name, group.name) and (counted or not words.is_character(row.name)):
            continue
        elif place == 0 and row.name.lower().endswith("commander") and len(parts) > 1 and not armed:
            row.doubt = f"{row.name} leads the list, so it was taken for a stand of its own."
        elif words.is_character(row.name) and row.count <= 2:
            why = f"{row.name} was taken for a character on another unit's stand."
        elif row.name.startswith("(") or armed or (not counted and words.is_gear(row.name) and not several):
            why = f"{row.name} was taken for a weapon or an upgrade."
        elif (not counted and words.is_equipment(row.name)) or re.search(r"(?i)scout.*/snipers?$", f"{group.name}/{row.name}"):
            why = f"{row.name} was taken for an upgrade."
        elif not several or (words.is_gear(row.name) and not words.is_formation(group.name)):
            row.doubt = f"{row.name} was taken for a model, but may be a weapon."
        elif not counted and words.is_plural(row.name):
            row.doubt = f"{row.name} has no number, so it was taken for one model."
        if why:
            row.model, row.doubt = False, why
    if re.search(r"(?i)titan (pack|pair)", group.name):
        group.head.count, group.head.doubt = 2, "the list names no units, so it is taken for two models."
    elif words.is_spacecraft(group.name):
        group.head.doubt = "it is taken for one model, though a spacecraft may never stand on the table."
    else:
        group.head.doubt = "the list names no units, so it is taken for one model."


def from_lines(lines: list[TextLine]) -> ArmyList:
    start, army = _rule(lines), ArmyList("", "armyforge", epic=True)
    if not _FORMATION.fullmatch(lines[0].text):
        army.name = without_points(next((line for line in lines[:start] if line.text.endswith("POINTS")), lines[0]).text)[0]
    formations: list[tuple[ListedGroup, list[tuple[ListedRow, bool]]]] = []
    for index, line in enumerate(lines[start:], start):
        if heading := _FORMATION.fullmatch(line.text):
            name = re.sub(r"(?<=[(-])'?\w|\bHq\b", lambda start: start[0].upper(), capwords(heading[1]))
            points = max(int(re.sub(r"[.,]", "", heading[2])), 0)
            formations.append((ListedGroup(ListedRow(name, model=None, line=line.number), [], points), []))
        elif formations and not (line.after_blank and formations[-1][1]) and re.match(r"(?i)(?!total\b|http).*\w", line.text):
            formations[-1][1].extend(_parts(line))
        elif index:
            army.notes.append(f"'{line.whole[:80]}' is in no formation, and was not read.")
    for group, parts in formations:
        _judge(group, parts)
        group.rows = [row for row, _ in parts]
        army.groups.append(group)
    return army
