"""Reads BattleScribe and New Recruit rosters. XML is first turned into the tree that the JSON export has."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from game.armies.lists import ArmyList, ListedModel, Unit
from rules.errors import InputError

Node = dict[str, Any]
_SPEEDS, _RANGES = ("m", "move", "speed", "movement"), ("range", "rng", "r")
_TRAITS = {
    "infantry": "infantry",
    "inf": "infantry",
    "vehicle": "vehicle",
    "av": "vehicle",
    "lv": "light-vehicle",
    "transport": "transport",
    "aircraft": "aircraft",
    "ac": "aircraft",
    "monster": "very-large",
    "walker": "walker",
    "mounted": "mounted",
    "biker": "bike",
    "bike": "bike",
    "jump packs?": "jump-packs",
    "war engine": "war-engine",
    "we": "war-engine",
    "skimmer": "skimmer",
    "scouts?": "scout",
    "fearless": "fearless",
    "infiltrators?": "infiltrator",
    "reinforced armou?r": "reinforced-armour",
}
_WEAPON_RULES = {
    "rapid fire": "rapid-fire",
    "heavy": "heavy",
    "assault": "assault",
    "pistol": "pistol",
    "sniper": "sniper",
    "mw|macro": "macro",
    "tk|titan killer": "titan-killer",
    "ignores? cover": "ignore-cover",
    "lance": "lance",
    "indirect": "indirect",
    "small arms": "small-arms",
}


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


def _below(node: Node, key: str) -> Iterator[Node]:
    for child in node.get(key) or []:
        yield child
        yield from _below(child, key)


def _values(profile: Node) -> dict[str, str]:
    return {
        str(c.get("name", "")).lower(): str(c.get("$text", c.get("value", ""))).strip()
        for c in profile.get("characteristics") or []
    }


def _length_cm(text: str, epic: bool) -> float | None:
    match = re.fullmatch(r"\(?(\d+(?:\.\d+)?)\s*(cm|\"|''|”|in)?\)?", text)
    return match and round(float(match[1]) * (1 if match[2] == "cm" or (epic and not match[2]) else 2.54), 2)  # type: ignore[return-value]


def _matching(words: dict[str, str], text: str) -> set[str]:
    return {value for pattern, value in words.items() if re.search(rf"\b(?:{pattern})(?:\b|\d)", text, re.IGNORECASE)}


def _own(node: Node) -> list[Node]:
    """A selection and its upgrades, without the models inside it."""
    return [node, *(part for child in node.get("selections") or [] if child.get("type") != "model" for part in _own(child))]


def _row(model: Node, unit: Node, army: ArmyList) -> ListedModel:
    row = ListedModel(str(model.get("name", "model")), int(model.get("number", 1)))
    profiles = [profile for node in _own(model) for profile in node.get("profiles") or []]
    shared = [profile for node in (unit, *_below(unit, "selections")) for profile in node.get("profiles") or []]
    movers = [p for p in profiles + sorted(shared, key=lambda p: p.get("name") != row.name) if _values(p).keys() & set(_SPEEDS)]
    values = _values(movers[0]) if movers else {}
    if speed := next((values[key] for key in _SPEEDS if key in values), ""):
        row.speed_cm = 0 if speed.lower() == "immobile" else _length_cm(speed, army.epic)
    if row.speed_cm is None and speed:
        army.unread.append(f"{row.name}: the speed '{speed}' is not one distance.")
    row.dc = int(values["dc"]) if values.get("dc", "").isdecimal() and int(values["dc"]) else None
    categories = [
        re.sub(r"(?i) model (sub-)?type$|^dedicated ", "", str(c.get("name", "")))
        for n in (unit, model)
        for c in n.get("categories") or []
    ]
    row.traits = {
        trait for pattern, trait in _TRAITS.items() if any(re.fullmatch(pattern, name, re.IGNORECASE) for name in categories)
    }
    row.traits |= _matching(_TRAITS, values.get("type", "")) | ({"war-engine"} if row.dc else set())
    row.traits |= _matching(_TRAITS, values.get("notes", "")) - {"infantry", "vehicle", "light-vehicle", "aircraft", "war-engine"}
    for profile in profiles:
        stats = _values(profile)
        reach = next((_length_cm(stats[key], army.epic) for key in _RANGES if key in stats), None)
        if (
            reach
            and "weapon" in str(profile.get("typeName", "")).lower()
            and all(w["name"] != profile.get("name") for w in row.weapons)
        ):
            points = re.search(r"(\d+)\s*BP", text := " ".join(stats.values()))
            row.weapons.append(
                {
                    "name": str(profile.get("name")),
                    "range_cm": reach,
                    "rules": sorted(_matching(_WEAPON_RULES, text)),
                    "bp": int(points[1]) if points else 0,
                }
            )
    return row


def from_tree(roster: Node) -> ArmyList:
    army = ArmyList(
        str(roster.get("name", "")), bool(re.search(r"\bepic\b", str(roster.get("gameSystemName", "")), re.IGNORECASE))
    )
    for selection in (top for force in _below(roster, "forces") for top in force.get("selections") or []):
        parts = [selection, *_below(selection, "selections")]
        models = [part for part in parts if part.get("type") == "model"]
        # Some catalogues file their models as upgrades that have a unit's profile.
        models = (
            models
            or [p for p in parts if any(_values(profile).keys() & set(_SPEEDS) for profile in p.get("profiles") or [])][::-1]
        )
        if len(models) > 1 and models[-1] is selection:
            models = models[-2::-1]
        if not models and selection.get("type") != "unit":
            army.unread.append(f"{selection.get('name') or 'An entry with no name'} is a setting or an upgrade, not a unit.")
            continue
        rows: list[ListedModel] = []
        for row in (_row(model, selection, army) for model in models or [selection]):
            if same := next((r for r in rows if (r.name, r.weapons) == (row.name, row.weapons)), None):
                same.count += row.count
            elif row.count:
                rows.append(row)
        costs = [
            c
            for part in parts
            for c in part.get("costs") or []
            if str(c.get("name", "")).strip().lower() in ("pts", "points", "point(s)")
        ]
        army.units.append(
            Unit(
                str(selection.get("customName") or selection.get("name")),
                rows,
                max(round(sum(float(c["value"]) for c in costs)), 0) or None,
            )
        )
    army.unread = list(dict.fromkeys(army.unread))
    return army
