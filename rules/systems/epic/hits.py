"""Allocates the hits that players rolled, front to back from the measured positions."""

from __future__ import annotations

import itertools
import re
from dataclasses import dataclass

from rules.errors import InputError, suggestion
from rules.findings import Answer, Row, Truth, listed
from rules.systems.epic.cover import has_cover
from rules.systems.epic.given import Given
from rules.systems.epic.melee import in_firefight
from rules.systems.epic.position import EpicPosition
from rules.systems.epic.shooting import EpicFire, reminders
from rules.systems.epic.units import counts_as, unit_type
from rules.table.file import Model

_WORDS = {"ap", "at", "normal", "hit", "hits", "macro", "mw", "tk", "titan-killer", "ignore-cover", "lance"}
MAX_HITS = 300


@dataclass(frozen=True)
class Hit:
    words: frozenset[str]

    def __str__(self) -> str:
        return " ".join(sorted(self.words - {"hit", "hits", "normal"})) or "normal"

    @property
    def is_macro(self) -> bool:
        return bool(self.words & {"macro", "mw", "tk", "titan-killer"})

    def harms(self, model: Model) -> bool:
        soft = unit_type(model) == "infantry" or ("infantry" in model.traits and "war-engine" not in model.traits)
        return "light-vehicle" in model.traits or (not ("ap" in self.words and not soft) and not ("at" in self.words and soft))


def _parse(entries: list[str]) -> list[Hit]:
    """`4 ap`, `1 ap ignore-cover`, `2 at lance`, `1 tk`."""
    hits: list[Hit] = []
    for entry in entries:
        words = re.sub(r"(ignores?|titan)\s+(cover|killer)", lambda m: f"{m[1].removesuffix('s')}-{m[2]}", entry.lower()).split()
        count = int(words.pop(0)) if words and words[0].isdecimal() else 1
        if unknown := sorted(set(words) - _WORDS):
            raise InputError(f"'{unknown[0]}' is not a kind of hit; {suggestion(unknown[0], _WORDS)}")
        if len(hits) + count > MAX_HITS:
            raise InputError(f"That is over {MAX_HITS} hits; check the numbers.")
        hits += [Hit(frozenset(words))] * count
    return hits


def front_to_back(
    position: EpicPosition, shooters: list[Model], targets: list[Model], first: list[str]
) -> tuple[list[Model], list[str]]:
    """The order, and those whose place in it is the defender's choice. `first` settles it among units equally near."""
    gaps = {target.id: position.nearest(shooters, [target])[2] for target in targets}
    ranks: list[list[Model]] = []
    for target in sorted(targets, key=lambda model: gaps[model.id].cm):
        if ranks and gaps[target.id].low <= gaps[ranks[-1][0].id].high + position.rules.contact_cm:
            ranks[-1].append(target)
        else:
            ranks.append([target])
    order = [m for rank in ranks for m in sorted(rank, key=lambda m: first.index(m.id) if m.id in first else len(first))]
    return order, [model.id for rank in ranks if len(rank) > 1 for model in rank]


def allocate(hits: list[Hit], order: list[Model], covered: set[str]) -> list[tuple[Model, Hit]]:
    """One each before any takes a second, a war engine taking its DC. Special hits then go where they favour the shooter."""
    slots, taken, placed = [model for model in order for _ in range(counts_as(model))], dict[int, int](), []
    # Hits that only some units can take go first, and spare light vehicles until last, so that none is wasted.
    for hit in sorted(hits, key=lambda hit: sum(map(hit.harms, slots))):
        if able := [index for index, model in enumerate(slots) if hit.harms(model)]:
            index = min(able, key=lambda index: (taken.get(index, 0), index))
            taken[index] = taken.get(index, 0) + 1
            placed.append((index, hit))

    def gain(index: int, hit: Hit) -> float:
        model = slots[index]
        helps = ("ignore-cover" in hit.words and model.id in covered) + (
            "lance" in hit.words and "reinforced-armour" in model.traits
        )
        return (
            helps + bool(hit.words & {"tk", "titan-killer"}) * (counts_as(model) > 1 or "reinforced-armour" in model.traits)
            if hit.harms(model)
            else -9
        )

    for a, b in itertools.permutations(range(len(placed)), 2):
        (here, one), (there, other) = placed[a], placed[b]
        if one != other and gain(here, other) + gain(there, one) > gain(here, one) + gain(there, other):
            placed[a], placed[b] = (here, other), (there, one)
    return [(slots[index], hit) for index, hit in sorted(placed, key=lambda pair: pair[0])]


def ask_hits(position: EpicPosition, shooters: list[Model], targets: list[Model], given: Given) -> Answer:
    """Every phase starts again from the front, in the one order, without those that the players say have died."""
    hits, by_id = _parse(given.hits), {target.id: target for target in targets}
    for name in (*given.first, *given.killed, *given.barrage_hits, *given.barrage_killed):
        if name not in by_id:
            raise InputError(f"'{name}' is not one of the targets; {suggestion(name, by_id)}")
    if not hits and not given.barrage_hits:
        raise InputError('Say which hits were rolled, as in hits="4 ap, 1 ap ignore-cover, 1 macro".')
    fire = EpicFire(position, given)
    reach = {t.id: in_firefight(position, t, shooters) if given.assault else fire.reaches(shooters, t) for t in targets}
    order, tied = front_to_back(position, shooters, [t for t in targets if reach[t.id] is not Truth.NO], given.first)
    covered = {
        m.id for m in order if any("ignore-cover" in hit.words for hit in hits) and has_cover(position, shooters, m) is Truth.YES
    }
    after = given.barrage == "after"
    if after and not position.rules.shooting.barrage_is_a_phase:
        raise InputError(f"In '{position.rules.name}' a barrage is not a phase of its own; leave out barrage=after.")
    phases = [("barrage", given.barrage_killed), ("normal", given.killed), ("macro", [])]
    rows, dead, allocation = [], set[str](), dict[str, dict[str, list[str]]]()
    for phase, killed in phases[1:] + phases[:1] if after else phases:
        if phase == "barrage":
            placed = [(by_id[name], Hit(frozenset({"barrage"}))) for name in given.barrage_hits if name not in dead]
        else:
            placed = allocate(
                [hit for hit in hits if hit.is_macro == (phase == "macro")], [m for m in order if m.id not in dead], covered
            )
        for model, hit in placed:
            allocation.setdefault(phase, {}).setdefault(model.id, []).append(str(hit))
        for name, taken in allocation.get(phase, {}).items():
            sure = phase == "barrage" or reach[name] is Truth.YES
            each = listed((f"1 {hit} hit" for hit in taken), 20)
            text = f"{phase.capitalize()} phase: {name} takes {each}{'' if sure else ', if it is in range and sight'}."
            rows.append(Row(phase, Truth.of(surely=sure, possibly=True), (name,), text))
        if phase != "barrage" or position.rules.shooting.barrage_is_a_phase:
            dead |= set(killed)
    if wasted := [str(hit) for hit in hits if order and not any(map(hit.harms, order))]:
        rows.append(Row("wasted", Truth.NO, (), f"No target in range and sight can be harmed by {listed(wasted, 20)}."))
    if tied and not given.first:
        rows.append(
            Row(
                "choice",
                Truth.TOO_CLOSE,
                tuple(tied),
                f"The defender orders those equally near, once for all phases: {listed(tied, 12)}.",
            )
        )
    struck = list(dict.fromkeys(name for phase in allocation.values() for name in phase))
    text = f"Hits fall on {listed(struck, 12)}." if struck else "No target that these hits can harm is in range and sight."
    return Answer(
        "hits",
        Truth.YES if struck else Truth.NO,
        tuple(struck),
        text,
        rows=(*rows, *reminders(position, [by_id[n] for n in struck])),
        details={"allocation": allocation},
    )
