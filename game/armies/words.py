"""What a name suggests, where a list does not say whether it is a model. Readers show each such guess as one."""

from __future__ import annotations

import re
from collections.abc import Callable


def _core(name: str) -> str:
    """`Captain (Veteran) with Sword` is a captain."""
    return re.split(r" (?:with|w/|in|on|of) ", re.sub(r" ?\([^()]*\)", "", name.lower()))[0].strip()


def _ending(words: str) -> Callable[[str], bool]:
    pattern = re.compile(rf"(?:{words})(?:e?s|z)?$")
    return lambda name: bool(pattern.search(_core(name)))


# In Epic these ride on another unit's stand.
is_character = _ending(
    r"\b(?:character|hero|leader|commander|captain|chaplain|librarian|apothecary|commissar|warlord|lord|sorcerer|champion"
    r"|bearer|exarch|autarch|ethereal|oddboy|warboss|legate|princeps|inquisitor|shas.(?:o|el))"
)
is_rank = _ending(r"\b(?:sergeant|sgt|leader|champion|superior|exarch|nob|officer|lieutenant|corporal)")
is_weapon = _ending(
    r"gun|cannon|kannon|launcher|missile|rocket|laser|blaster|bolter|melta|flamer|destructor|lance|rifle|carbine|mortar|weapon"
)
is_equipment = _ending(
    r"sword|blade|axe|hammer|fist|claw|choppa|knife|knives|spear|pistol|grenade|shield|armou?r|banner|icon|\bpack|\btrack"
    r"|\bmark|\bpact|upgrade|configuration|surcharge|\bhull|\bvox|\bradio"
)
is_formation = _ending(
    r"\b(?:detachment|formation|company|platoon|squad|squadron|skwadron|battery|section|team|troop|troupe|group|unit|wing|flight"
    r"|pack|pair|cadre|cohort|maniple|brigade|battalion|regiment|retinue|phalanx|swarm|cult|kult|hq|command|support|artillery"
    r"|armou?r|infantry|cavalry|recon|reserve)|mob|host|horde|band"
)
is_engine = _ending(r"\b(?:titan|gargant)")
is_spacecraft = _ending(r"\b(?:cruiser|kroozer|battleship|barge|spacecraft|orbital support)")


def is_gear(name: str) -> bool:
    return is_weapon(name) or is_equipment(name)


def _stems(name: str) -> list[str]:
    return [re.sub(r"(?:ies|es|[eysz])$", "", word) for word in re.findall(r"[^\W\d]{3,}", _core(name))]


def is_named_in(name: str, heading: str) -> bool:
    """A `Warden` is named in `Warden Squad`; the `Warden's rifle` is not."""
    return any(stem in _stems(heading) for stem in _stems(name)[-1:])


def is_plural(name: str) -> bool:
    return bool(re.search(r"[^siu]s$", _core(name)))


def is_transport(name: str) -> bool:
    """Lists give a formation as many of these as it needs, and do not say how many that is."""
    return bool(re.search(r"\btransports?(?: vehicles)?$|\b(?:rhino|chimera|pod|truck|carrier)s$", _core(name)))
