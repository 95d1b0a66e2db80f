"""Reads the text that list-building apps export: the official 40k app's, and New Recruit's several layouts.

All give a unit's name and points on one line. Below it models and weapons look alike, but a model has weapons under it.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from itertools import pairwise

from game.armies import words
from game.armies.lists import ArmyList, ListedGroup, ListedRow
from game.armies.phrases import TextLine, split_outside_brackets, tidied, without_count, without_points

_SECTIONS = (
    r"CHARACTERS?|EPIC HERO(ES)?|BATTLELINE|DEDICATED TRANSPORTS?|OTHER DATASHEETS|ALLIED UNITS|(?i:attached units?( \d+)?)"
)
_SECTION = re.compile(rf"{_SECTIONS}|#+ .*|\+.*")
_BATTLE_SIZE = re.compile(r"combat patrol|incursion|strike force|onslaught|boarding patrol", re.IGNORECASE)
_LABEL = re.compile(r"(enhancements?|attached as|leading|warlord|battle size|detachments?|total( points)?)(:|$| \w+.*\[)", re.I)
_SIGNS = re.compile(r"(?i)exported with|created with|\+ ?faction keyword|#* ?\+\+ .*(roster|detachment).*\+\+|char\d+: |◦")
_COUNT = re.compile(r"(?:[A-Za-z]+\d+: )?(?:(\d{1,6}) ?[x×] )?(.*)")
_WITH = re.compile(r"\d+ with ")


@dataclass(frozen=True)
class _Entry:
    """`3x Riders (80 pts): Lance`"""

    name: str
    count: int | None
    points: int | None
    gear: str


def _entry(text: str) -> _Entry:
    match = _COUNT.fullmatch(text)
    assert match
    parts = [part for _, part in split_outside_brackets(match[2], ":")] or [""]
    # A name may hold a colon, as in "Crew: Alpha (80 pts)".
    end = 2 if re.match(r"[^:()\[\]]+: [^,:+(\[]+[(\[]\d[^()]*[)\]](:|$)", match[2]) and not match[1] else 1
    name, points = without_points(": ".join(parts[:end]))
    return _Entry(tidied(name), int(match[1]) if match[1] else None, points, ", ".join(parts[end:]))


def _count(line: TextLine) -> int | None:
    return _entry(line.text).count


@dataclass
class _Block:
    head: TextLine
    entry: _Entry
    body: list[TextLine] = field(default_factory=list)

    @property
    def bare(self) -> bool:
        return not (self.entry.gear or any(line.bullet or _count(line) or _WITH.match(line.text) for line in self.body))


def _opens_unit(line: TextLine) -> bool:
    if line.bullet or _LABEL.match(line.text) or _WITH.match(line.text) or _SECTION.fullmatch(line.whole):
        return False
    return bool(re.search(r"[(\[][^+()\[\]]*[)\]]( ?:|$)", line.text)) and _entry(line.text).points is not None


def _blocks(lines: list[TextLine]) -> tuple[list[_Block], int]:
    """Each priced line with the lines below it, and how many of them come before the first section, if there is one."""
    blocks: list[_Block] = []
    sections, current = [], None
    for line, below in zip(lines, [*lines[1:], None], strict=False):
        free = below and below.bullet and _count(below) and (line.after_blank or line.text.endswith(":"))
        if _SECTION.fullmatch(line.whole) or re.match(r"(?i)export(ed|é|iert|ado) |created with", line.whole):
            sections.append(len(blocks))
            current = None
        elif _opens_unit(line) or (free and not (line.bullet or line.indent or _LABEL.match(line.text))):
            blocks.append(current := _Block(line, _entry(line.text)))
        elif current and (line.bullet or line.indent > current.head.indent or not line.after_blank or _count(line)):
            current.body.append(line)
    return blocks, next(iter(sections), 0)


def _may_own(line: TextLine) -> bool:
    """BattleScribe, whose bullet is a full stop, does not count a single model."""
    return bool(line.bullet and (_count(line) or line.bullet == ".") and not _LABEL.match(line.text))


def _owners(body: list[TextLine], *, continued: bool) -> dict[int, int]:
    """For each line that is a model's gear, the index of that model's line."""
    counted = [index for index, line in enumerate(body) if line.bullet and _count(line)]
    # Pasting may lose the indents. In a `continued` list only a model's first weapon has a bullet, so bullets go in pairs.
    flat = continued and len({line.indent for line in body}) == 1 and [index + 1 for index in counted[::2]] == counted[1::2]
    owners, owner, models = dict[int, int](), None, set(counted[::2])
    for index, line in enumerate(body):
        inner = owner is not None and (line.bullet in ("◦", "") or line.indent > body[owner].indent)
        if owner is not None and (index not in models if flat else inner):
            if line.bullet or _WITH.match(line.text) or index - 1 in owners:  # with no bullet, it only goes on with a list
                owners[index] = owner
        elif line.bullet:
            owner = index if _may_own(line) else None
    return owners


def _gear(text: str) -> list[str]:
    return [_entry(part).name for _, part in split_outside_brackets(_WITH.sub("", text), ",")]


def _models_by_name(group: ListedGroup, listed: int | None) -> None:
    """With no weapons below any row, the unit is one model, unless its rows add up or are named like its members."""
    maybe = [row for row in group.rows if row.count > 2 or not words.is_gear(row.name)]
    members = [row for row in maybe if words.is_named_in(row.name, group.name) or words.is_rank(row.name)]
    if listed and members and listed > 1 and sum(row.count for row in maybe) == listed:
        for row in maybe:
            row.model = True
    elif not listed and sum(row.count for row in members) > 1:
        for row in members:
            row.model, row.doubt = True, f"{row.name} has no weapons below it, and was taken for a model by its name."
    elif not listed and any(row.count > 2 and not words.is_gear(row.name) for row in maybe):
        group.head.doubt = "it was taken for one model, but the rows below it may be models."


def _unarmed(rows: list[ListedRow], group: ListedGroup, missing: int) -> None:
    """Rows that stand among a unit's models with no weapons of their own: models too, or else a token or a banner."""
    for row in rows:
        row.model = not words.is_gear(row.name) and (row.count > 1 or missing > 0 or words.is_named_in(row.name, group.name))
        row.doubt = f"{row.name} has no weapons below it, and was taken for {'a model' if row.model else 'an upgrade'}."


def _group(block: _Block, *, continued: bool) -> ListedGroup:
    unit, owners, rows = block.entry, _owners(block.body, continued=continued), dict[int, ListedRow]()
    head, holders = ListedRow(unit.name, unit.count or 1, None, block.head.number, gear=_gear(unit.gear)), set(owners.values())
    for index, line in enumerate(block.body):
        entry = _entry(line.text)
        model = index in holders or bool(index not in owners and entry.gear and _may_own(line))
        if entry.count or model:
            rows[index] = ListedRow(entry.name, entry.count or 1, model, line.number, gear=_gear(entry.gear))
        if not model:
            rows.get(owners.get(index, -1), head).gear.extend(_gear(line.text))
    group = ListedGroup(head, list(rows.values()), unit.points)
    if not (found := sum(row.count for row in group.rows if row.model)):
        inline = (_entry(part) for _, part in split_outside_brackets(unit.gear, ","))
        group.rows[:0] = [ListedRow(entry.name, entry.count, False, head.line) for entry in inline if entry.count]
        _models_by_name(group, unit.count)
        return group
    if found != unit.count:
        _unarmed([row for i, row in rows.items() if not (row.model or i in owners)], group, (unit.count or 0) - found)
        found = sum(row.count for row in group.rows if row.model)
    if unit.count and found < unit.count:
        head.model, head.count = True, unit.count - found
        head.doubt = f"the list says {unit.count} models and names {found}, so {head.count} were added under its own name."
    elif unit.count and found > unit.count > 1:
        group.models[0].doubt = f"the list says {unit.count} models, but names {found}."
    return group


def _lists_weapons(block: _Block) -> bool:
    """As only an app writes them."""
    rows, gear = [line for line in block.body if _count(line)], block.entry.gear
    several = words.is_formation(block.entry.name) or words.is_plural(block.entry.name)
    return bool(
        (gear and block.entry.count and (_WITH.match(gear) or not gear[0].isdecimal()))
        or any(_WITH.match(line.text) or (line.bullet and _LABEL.match(line.text)) for line in block.body)
        or any(line.bullet == "•" and _entry(line.text).gear for line in rows)
        or any(above.bullet in ("•", "*") and line.indent > above.indent for above, line in pairwise(rows))
        or (rows and not several and all(line.bullet in ("•", "") and words.is_gear(_entry(line.text).name) for line in rows))
    )


def recognises(lines: list[TextLine]) -> bool:
    """A typed list may have points and bullets too, but there every bullet is a model."""
    blocks = [block for block in _blocks(lines)[0] if block.entry.points is not None]
    if blocks and any(_SIGNS.match(line.whole) for line in lines):
        return True
    written = [line for block in blocks for line in (block.head, *block.body) if line is not lines[0] or not block.bare]
    if any(without_count(_entry(line.text).name)[1] and not (_count(line) or _WITH.match(line.text)) for line in written):
        return False  # an app writes every count as "6x Riders"
    return any(_lists_weapons(block) or (block.bare and _BATTLE_SIZE.fullmatch(block.entry.name)) for block in blocks) or (
        bool(blocks) and any(re.fullmatch(_SECTIONS, line.whole) for line in lines)
    )


def from_lines(lines: list[TextLine]) -> ArmyList:
    blocks, first_section = _blocks(lines)
    army = ArmyList("", "app", epic=False)
    continued = any(not line.bullet and _count(line) for block in blocks for line in block.body)
    opening = next((index for index, block in enumerate(blocks) if not block.bare), len(blocks))
    total = sum(block.entry.points or 0 for block in blocks[opening:])
    for index, block in enumerate(blocks):
        # The army's name and its battle size are written just like a unit that has no weapons.
        whole = not block.entry.count and (block.entry.points or 0) >= (0.9 * total or 500)
        if index < opening and (index < first_section <= opening or whole or _BATTLE_SIZE.fullmatch(block.entry.name)):
            army.name = army.name or (block.entry.name if block.head is lines[0] else "")
        elif block.entry.name:
            army.groups.append(_group(block, continued=continued))
    header = {key.strip("+ ").upper(): value.strip() for key, _, value in (line.whole.partition(":") for line in lines)}
    titled = not (_SECTION.fullmatch(lines[0].whole) or blocks[0].head is lines[0])
    army.name = army.name or (lines[0].text if titled else header.get("FACTION KEYWORD", ""))
    if (stated := header.get("NUMBER OF UNITS", "")).isdecimal() and stated != str(len(army.groups)):
        army.notes.append(f"The list says that it has {stated} units, and {len(army.groups)} were read; check that it is whole.")
    return army
