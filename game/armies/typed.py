"""Reads a list that a player typed: headings with their models below, a group to a line, or a mix of the two."""

from __future__ import annotations

import re
from copy import deepcopy

from game.armies import words
from game.armies.lists import ArmyList, ListedGroup, ListedRow
from game.armies.outline import OutlineItem, outline
from game.armies.phrases import TextLine

_ROLE = re.compile(
    r"(?i)hq|troops|elites?|fast attack|heavy support|battleline|characters?|dedicated transports?|flyers?|lords? of war"
    r"|core|special|rare|heroes|other datasheets"
)
_TITLE = re.compile(r"(?i)\b(army|list|roster|tournament|vs)\b|\b\d(\.\d)?k\b|\b\d{4}\b")
_MOST_COPIES = 6  # of one group; a larger number before its name counts models


def _is_role(item: OutlineItem) -> bool:
    return not item.counts and bool(_ROLE.fullmatch(item.name))


def _is_single(item: OutlineItem) -> bool:
    return (words.is_character(item.name) or words.is_engine(item.name)) and not words.is_formation(item.name)


def _is_member(item: OutlineItem) -> bool:
    return words.is_character(item.name) or words.is_rank(item.name) or (words.is_gear(item.name) and not item.name.istitle())


def _is_title(first: OutlineItem, others: list[OutlineItem]) -> bool:
    if first.counts or _is_role(first) or not (others or first.below):
        return False
    total = sum(item.points or 0 for item in others or first.below)
    named = bool(_TITLE.search(first.name)) or (not _is_single(first) and (first.points or 0) >= max(1000, 0.9 * total))
    if first.below or named or _is_single(first):
        return named and not (first.below and others)
    second = others[0]
    if first.points:
        return len(others) > 1 and bool(second.points) and first.points >= 0.9 * total
    if second.heads or second.below or not second.counts:
        return second.line.after_blank or not (words.is_formation(first.name) or _is_member(second))
    return second.line.after_blank and len(others) > 1 and all(o.counts for o in others) and not words.is_formation(first.name)


def _sections(items: list[OutlineItem]) -> list[list[OutlineItem]]:
    """Parted at headings such as Troops and Elites, and without those of companies, which stand above whole groups."""
    roles = {item.name.lower() for item in items if _is_role(item)}
    sections: list[list[OutlineItem]] = [[]]
    for item in items:
        company = item.count is None and any(
            row.counts and not words.is_gear(row.name) for inner in item.below if inner.count is None for row in inner.below
        )
        if company or (len(roles) > 1 and _is_role(item)):
            sections += _sections(item.below)
        else:
            sections[-1].append(item)
    return sections


def _heads_surely(heading: OutlineItem, item: OutlineItem) -> bool:
    return heading.heads or words.is_formation(heading.name) or words.is_named_in(item.name, heading.name)


def _joins(item: OutlineItem, heading: OutlineItem, *, blocks: bool, flat: bool) -> bool:
    """Whether it belongs to a heading on its own level. Blank lines say so if the list has `blocks`, and otherwise names do."""
    if item.heads or (item.below and item.count is None):
        return False
    if heading.below:
        return not item.line.after_blank and (item.counts or blocks or _is_member(item))
    if not item.counts:
        return not (item.line.after_blank or item.points) and (
            (blocks and not flat) or heading.heads or (words.is_formation(heading.name) and _is_member(item))
        )
    opens_block = blocks and heading.line.after_blank and not item.line.after_blank
    single = item.points or heading.line.bullet or ((flat or _is_single(heading)) and not opens_block)
    return _heads_surely(heading, item) or not single


def _gathered(items: list[OutlineItem], notes: list[str], *, flat: bool) -> list[OutlineItem]:
    """In a `flat` list, which has a unit to a line, a bare name is more likely a single model than a heading."""
    blocks, top, heading = any(item.line.after_blank for item in items[1:]), list[OutlineItem](), None
    for item in items:
        if heading and _joins(item, heading, blocks=blocks, flat=flat):
            if not (heading.below or blocks or _heads_surely(heading, item) or words.is_plural(heading.name)):
                notes.append(
                    f"{heading.name}: it was taken for the heading of the next lines; if it is a model, write its count."
                )
            heading.below.append(item)
        else:
            top.append(item)
            heading = None if item.counts or item.below or item.beside else item
    return top


def _row(item: OutlineItem, *, carried: bool, epic: bool) -> ListedRow:
    """What is written under or after a model may be `carried` by it."""
    name, bare, why = item.name, item.count is None, ""
    if bare and words.is_transport(name):
        why = f"the list does not count its transports ({name}); give their number."
    elif bare and epic and words.is_character(name) and not name.lower().endswith("commander"):
        why = f"{name} was taken for a character on another unit's stand."
    elif (carried and (words.is_gear(name) or (bare and name.islower()))) or (bare and words.is_equipment(name)):
        why = f"{name} was taken for a weapon or an upgrade."
    unsure = f"{name} has no number, so it was taken for one model." * (bare and (carried or words.is_plural(name)))
    return ListedRow(
        name, (item.count or 1) * item.copies, item.count != 0 and not why, item.line.number, why or item.doubt or unsure
    )


def _rows_under(item: OutlineItem, *, model: bool, epic: bool) -> list[ListedRow]:
    """Those beside and below an item, which is a `model` or a heading."""
    rows, after_model = [], model
    for other in item.beside:
        carried = after_model and (other.joint in ("with", "w/") or other.count is None or item.count is None)
        rows.append(_row(other, carried=carried and (model or other.joint != "," or other.count is None), epic=epic))
        after_model = True
    for below in item.below:
        row, inner = _row(below, carried=model, epic=epic), _rows_under(below, model=True, epic=epic)
        row.gear = [one.name for one in inner if not one.model]
        rows += [row, *inner]
    return rows


def _lone_group(item: OutlineItem) -> ListedGroup:
    head = ListedRow(item.name, item.count or 1, item.count != 0, item.line.number, item.doubt)
    if item.count is None and not item.points and (item.heads or len(item.name.split()) > 6):
        head.model, head.doubt = False, "it was taken for a remark."
    elif item.count is None and (words.is_plural(item.name) or words.is_formation(item.name) or not item.points):
        head.doubt = "it has no number, so it was taken for one model."
    return ListedGroup(head, [], item.points)


def _groups(item: OutlineItem, *, epic: bool) -> list[ListedGroup]:
    if not (members := [*item.beside, *item.below]):
        return [_lone_group(item)]
    named = any(words.is_named_in(member.name, item.name) for member in members)
    armed = all(words.is_gear(m.name) and (m.count or 1) <= 2 for m in members) and any(m.count is None for m in members)
    model = item.count is not None or (not named and (_is_single(item) or armed))
    rows = _rows_under(item, model=model, epic=epic)
    head = ListedRow(item.name, item.count or 1, model or None, item.line.number, item.doubt)
    head.gear, models = [row.name for row in rows if not row.model], [row for row in rows if row.model]
    group = ListedGroup(head, rows, item.points or sum(member.points or 0 for member in members) or None)
    if not model:
        head.doubt = "no model is counted below it, so it was taken for one."
    if not (item.count and models and (item.below or item.heads)):
        return [group]
    ranks = [row for row in models if row.count == 1 and words.is_rank(row.name)]
    if sum(row.count for row in models) == item.count > 1 and (named or ranks):
        head.model = None  # "10 Riflemen", and then who they are
    elif item.count <= _MOST_COPIES and words.is_formation(item.name) and len(ranks) < len(models):
        head.model, head.count, group.points = None, 1, group.points and group.points // item.count
        models[0].doubt = f"the heading was taken for {item.count} groups like this one." if item.count > 1 else models[0].doubt
        return [deepcopy(group) for _ in range(item.count)]
    elif item.count > 1:
        for row in ranks:
            row.model, row.doubt = False, f"{row.name} was taken for one of the {item.count}."
    return [group]


def _has_numbers(items: list[OutlineItem]) -> bool:
    return any(item.counts or item.points or _has_numbers(item.below) for item in items)


def from_lines(lines: list[TextLine], *, epic: bool) -> ArmyList:
    army, top = ArmyList("", "typed"), outline(lines)
    if not _has_numbers(top):
        return army
    if _is_title(title := top[0], top[1:]):
        army.name, top = title.name, [*title.below, *top[1:]]
        if not (_TITLE.search(title.name) or title.points):
            army.groups.append(
                ListedGroup(ListedRow(title.name, 1, False, title.line.number, "it was taken for the army's name."))
            )
    sections = _sections(top)
    flat = len(sections) > 1 or (not top[0].below and not top[0].heads and (top[0].counts or words.is_character(top[0].name)))
    for section in sections:
        for item in _gathered(section, army.notes, flat=flat):
            army.groups += [group for _ in range(item.copies) for group in _groups(item, epic=epic)]
    return army
