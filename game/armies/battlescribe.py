"""Reads BattleScribe and New Recruit rosters. XML is first turned into the tree that the JSON export has."""

from __future__ import annotations

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from game.armies import words
from game.armies.lists import ArmyList, ListedGroup, ListedRow
from game.armies.phrases import without_count
from game.armies.statlines import Node, is_unit_profile, stated, values_of
from rules.errors import InputError


def _tree(element: Element) -> Node:
    return {
        **element.attrib,
        "$text": element.text or "",
        **{child.tag.rpartition("}")[2]: list(map(_tree, child)) for child in element},
    }


def from_xml(text: str, name: str) -> ArmyList:
    try:
        return from_tree(_tree(fromstring(text, forbid_dtd=True)))
    except DefusedXmlException:
        raise InputError(f"{name} declares XML entities, which no roster does; export it again from the list builder.") from None
    except ParseError as error:
        raise InputError(f"{name} is not whole XML ({error}); export it again.") from None


def _each(node: Node, key: str) -> list[Node]:
    return node.get(key) or []


def _below(node: Node, key: str = "selections") -> Iterator[Node]:
    for child in _each(node, key):
        yield child
        yield from _below(child, key)


def _name(node: Node) -> str:
    return " ".join(str(node.get("name") or "An entry with no name").split())[:200]


def _number(node: Node) -> int:
    return int(node.get("number", 1))


def _categories(*nodes: Node) -> list[str]:
    return [re.sub(r"(?i) model (sub-)?type$|^dedicated ", "", _name(c)) for node in nodes for c in _each(node, "categories")]


def _own(node: Node) -> list[Node]:
    """A selection and its upgrades, without the models inside it."""
    return [node, *(part for child in _each(node, "selections") if child.get("type") != "model" for part in _own(child))]


def _rows_28mm(unit: Node, notes: list[str]) -> list[ListedRow]:
    parts = [unit, *_below(unit)]
    shared = [profile for part in parts for profile in _each(part, "profiles")]
    models = [part for part in parts if part.get("type") == "model"]
    # Some catalogues file their models as upgrades that have a unit's profile.
    models = models or [part for part in parts if any(map(is_unit_profile, _each(part, "profiles")))][::-1]
    if len(models) > 1 and models[-1] is unit:
        models = models[-2::-1]
    rows = []
    for model in models or [unit] * (unit.get("type") == "unit"):
        own = [profile for node in _own(model) for profile in _each(node, "profiles")]
        mover = next(filter(is_unit_profile, own + sorted(shared, key=lambda p: p.get("name") != model.get("name"))), None)
        rows.append(
            ListedRow(
                _name(model), _number(model), stated=stated(_name(model), mover, own, _categories(unit, model), False, notes)
            )
        )
    return rows


def _stands(node: Node) -> list[Node]:
    """A selection's unit profiles, without those of characters and other things that have no stand of their own."""
    found = [(profile, values_of(profile)) for profile in _each(node, "profiles") if is_unit_profile(profile)]
    return [
        profile
        for profile, values in found
        if not re.fullmatch(r"(?i)ch|char\w*( upgrade)?|upgrade|weapon", values.get("type", ""))
        and (
            node.get("type") != "upgrade"
            or values.get("speed", "").lower() not in ("n/a", "-", "")
            or "craft" in values.get("type", "")
        )
    ]


def _is_rider(node: Node) -> bool:
    return any(map(is_unit_profile, _each(node, "profiles"))) and not _stands(node)


def _is_stand(node: Node) -> bool:
    gun = any("firepower" in values_of(profile) for profile in _each(node, "profiles"))
    return bool(_stands(node)) or (node.get("type") in ("model", "unit") and not (gun or _is_rider(node)))


def _weapons(node: Node, models: int) -> list[Node]:
    """The profiles that each of a selection's models carries; a roster gives their number for all the models together."""
    found = [profile for profile in _each(node, "profiles") if not is_unit_profile(profile)]
    for child in _each(node, "selections"):
        if not _is_stand(child):
            times = min(max(_number(child) // models, 1), 10)
            own = [profile for profile in _each(child, "profiles") if not is_unit_profile(profile)]
            found += [profile | {"name": f"{times}x {_name(profile)}"} if times > 1 else profile for profile in own]
            found += _weapons(child | {"profiles": []}, models)
    return found


def _rows_epic(node: Node, inherited: list[Node], notes: list[str], *, top: bool = False) -> list[ListedRow]:
    """Whatever has a unit's profile is a stand, however deep it lies and whether it is filed as a unit, model or upgrade."""
    (name, named), profiles = without_count(_name(node)), _stands(node)
    inner = [part for part in _below(node) if _is_stand(part)]
    passed_on = {_name(profile) for part in inner for profile in _stands(part)}
    # A formation may hold the profile, and leave only the counting to the selections inside it.
    heirs = [part for part in inner if not _stands(part) and not any(map(_is_stand, _below(part)))]
    shared = heirs and node.get("type") != "model"
    own = [] if shared else [profile for profile in profiles if _name(profile) not in passed_on]
    count, rows = _number(node) * (named or 1), []
    if own or (_is_stand(node) and not inner):
        likely = sorted(
            own or inherited, key=lambda profile: (_name(profile) != name, not words.is_named_in(_name(profile), name))
        )
        members = [without_count(part) for part in re.split(r",? (?:and|\+|&) |, ", _name(node))]
        for member, times in members if len(members) == len(own) > 1 else [(name, named)]:
            profile = next((p for p in likely if words.is_named_in(_name(p), member)), likely[0] if likely else None)
            values = stated(member, profile, _weapons(node, max(count, 1)), [], True, notes)
            rows.append(ListedRow(member, _number(node) * (times or 1), stated=values))
        if not likely:
            rows[0].doubt = f"{name} has no profile in the roster, and was taken for a model."
        elif len(own) > len(rows):
            rows[0].doubt = f"{name} has {len(own)} profiles, and the one that is named most like it was used."
        elif count == 1 and top and (words.is_formation(name) or words.is_plural(name)):
            rows[0].doubt = f"the roster does not count {name}, so it was taken for one model."
    elif not top and (_is_rider(node) or not inner):
        doubt = f"{name} is a character on another unit's stand." if _is_rider(node) else ""
        if not _is_rider(node) and (named or words.is_transport(name)) and not _each(node, "profiles"):
            doubt = f"{_name(node)} has no profile in the roster, and was taken for an upgrade."
        rows.append(ListedRow(name, count, False, doubt=doubt))
    return rows + [row for child in _each(node, "selections") for row in _rows_epic(child, profiles or inherited, notes)]


def _group(selection: Node, army: ArmyList) -> ListedGroup:
    parts = [selection, *_below(selection)]
    costs = [c for part in parts for c in _each(part, "costs") if _name(c).lower() in ("pts", "points", "point(s)")]
    head = ListedRow(str(selection.get("customName") or _name(selection)), model=False)
    group = ListedGroup(head, [], max(round(sum(float(cost["value"]) for cost in costs)), 0) or None)
    for row in _rows_epic(selection, [], army.notes, top=True) if army.epic else _rows_28mm(selection, army.notes):
        if same := next((r for r in group.rows if (r.name, r.model, r.stated) == (row.name, row.model, row.stated)), None):
            same.count += row.count
        elif row.count:
            group.rows.append(row)
    if not group.models:
        head.doubt = "it is a setting or an upgrade, not a unit."
    return group


def from_tree(roster: Node) -> ArmyList:
    epic = bool(re.search(r"\bepic\b|netea", str(roster.get("gameSystemName", "")), re.IGNORECASE))
    army = ArmyList(str(roster.get("name", "")), "roster", epic)
    army.groups = [_group(top, army) for force in _below(roster, "forces") for top in _each(force, "selections")]
    return army
