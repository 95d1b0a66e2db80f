"""Allocates the hits that players rolled, front to back from the measured positions."""

from __future__ import annotations

import itertools
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

from rules.errors import InputError, suggestion
from rules.findings import Answer, Row, Truth, counted, listed
from rules.systems.epic.cover import Cover
from rules.systems.epic.given import Given
from rules.systems.epic.melee import allied_groups, in_firefight, parties
from rules.systems.epic.position import EpicPosition
from rules.systems.epic.shooting import bar_to_shooting, free_to_fire, reminders
from rules.systems.epic.units import is_armoured, is_infantry
from rules.systems.epic.weapons import EpicFire
from rules.table.file import Model

_TITAN_KILLER = {"tk", "titan-killer"}
_WORDS = {"ap", "at", "aa", "normal", "hit", "hits", "macro", "mw", "ignore-cover", "lance", "sniper", "disrupt"}
_WORDS |= {*_TITAN_KILLER, "engines", "others"}
MAX_HITS = 300
Allocation = dict[str, dict[str, list[str]]]  # by phase and by model


@dataclass(frozen=True)
class Hit:
    words: frozenset[str]
    damage: int = 1

    def __str__(self) -> str:
        return (" ".join(sorted(self.words - {"hit", "hits", "normal"})) or "normal") + f" ({self.damage})" * (self.damage > 1)

    @property
    def is_macro(self) -> bool:
        return bool(self.words & {"macro", "mw", *_TITAN_KILLER})

    def harms(self, model: Model) -> bool:
        """`engines` and `others` say which part of a mixed formation the shot was aimed at."""
        aimed_away = "others" if "war-engine" in model.traits else "engines"
        return not self.words & {aimed_away, "ap" * is_armoured(model), "at" * is_infantry(model)}


def _parse(entries: list[str]) -> list[Hit]:
    """`4 ap`, `1 ap ignore-cover`, `2 at lance`, `1 tk`, and with its damage rolled `1 tk(3)`."""
    hits: list[Hit] = []
    for entry in entries:
        text = re.sub(r"(ignores?|titan)\s+(cover|killer)", lambda m: f"{m[1].removesuffix('s')}-{m[2]}", entry.lower())
        damage = re.search(r"(?:(?<=tk)|(?<=killer))\s*\(?([1-9]\d?)\)?", text)
        words = (f"{text[: damage.start()]} {text[damage.end() :]}" if damage else text).split()
        count = int(words.pop(0)) if words and words[0].isdecimal() else 1
        if unknown := sorted(set(words) - _WORDS):
            raise InputError(f"'{unknown[0]}' is not a kind of hit; {suggestion(unknown[0], _WORDS)}")
        if len(hits) + count > MAX_HITS:
            raise InputError(f"That is over {MAX_HITS} hits; check the numbers.")
        hits += [Hit(frozenset(words), int(damage[1]) if damage else 1)] * count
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


class Volley:
    """One attack's hits, and the units that each may fall on."""

    def __init__(self, position: EpicPosition, shooters: list[Model], targets: list[Model], given: Given) -> None:
        self.position, self.given, self.by_id = position, given, {target.id: target for target in targets}
        fire, cover = EpicFire(position, given), Cover(position, indirect=given.indirect)
        free = {} if given.assault else free_to_fire(fire, shooters[0], targets)
        firing = [shooter for shooter in shooters if free.get(shooter.id) is not Truth.NO]

        @cache
        def reach(name: str, macro: bool) -> Truth:
            target = self.by_id[name]
            return in_firefight(position, target, shooters) if given.assault else fire.reaches(firing, target, macro=macro)

        self.reach: Callable[[str, bool], Truth] = reach
        self.cover: Callable[[str], Truth] = cache(lambda name: cover.against(shooters, self.by_id[name]))
        in_reach = [target for target in targets if reach(target.id, False) is not Truth.NO]
        self.order, self.tied = front_to_back(position, shooters, in_reach, given.first)

    def can_take(self, hit: Hit, model: Model, skips_cover: bool) -> bool:
        if not hit.harms(model) or self.reach(model.id, hit.is_macro) is Truth.NO:
            return False
        return not (skips_cover and "ignore-cover" not in hit.words and self.cover(model.id) is Truth.YES)

    def _gain(self, hit: Hit, model: Model) -> int:
        reinforced = "reinforced-armour" in model.traits
        return (
            ("ignore-cover" in hit.words and self.cover(model.id) is Truth.YES)
            + ("lance" in hit.words and reinforced)
            + (bool(hit.words & _TITAN_KILLER) and (self.position.weight(model) > 1 or reinforced))
        )

    def allocate(self, hits: list[Hit], dead: set[str], skips_cover: bool) -> list[tuple[Model, Hit]]:
        """One each before any takes a second, a war engine taking its DC. Special hits then go where they favour the shooter."""
        slots = [model for model in self.order if model.id not in dead for _ in range(self.position.weight(model))]
        able = {hit: [index for index, model in enumerate(slots) if self.can_take(hit, model, skips_cover)] for hit in set(hits)}
        taken, placed, picks = Counter[int](), [], itertools.cycle(self.given.picked)
        # Hits that only some units can take go first, and spare light vehicles until last, so that none is wasted.
        for hit in sorted((hit for hit in hits if able[hit]), key=lambda hit: ("sniper" in hit.words, len(able[hit]))):
            pick = next(picks, None) if "sniper" in hit.words else None
            index = min(able[hit], key=lambda index: (slots[index].id != pick, taken[index], index))
            # A titan killer's damage counts as that many hits on the one unit, and never spills over.
            own = sorted((other for other in able[hit] if slots[other] is slots[index]), key=taken.__getitem__)
            taken.update(own[: hit.damage])
            placed.append((index, hit))
        for a, b in itertools.permutations(range(len(placed)), 2):
            (here, one), (there, other) = placed[a], placed[b]
            fixed = one == other or "sniper" in one.words | other.words or one.damage != other.damage
            if not fixed and here in able[other] and there in able[one]:
                before = self._gain(one, slots[here]) + self._gain(other, slots[there])
                if self._gain(other, slots[here]) + self._gain(one, slots[there]) > before:
                    placed[a], placed[b] = (here, other), (there, one)
        return [(slots[index], hit) for index, hit in sorted(placed, key=lambda pair: pair[0])]

    def resolve(self, hits: list[Hit], skips_cover: bool) -> Allocation:
        """Every phase starts again from the front, in the one order, without those that the players say have died."""
        given, dead, allocation = self.given, set[str](), Allocation()
        phases = [("barrage", given.barrage_killed), ("normal", given.killed), ("macro", [])]
        for phase, killed in phases[1:] + phases[:1] if given.barrage == "after" else phases:
            if phase == "barrage":
                placed = [(self.by_id[name], Hit(frozenset({"barrage"}))) for name in given.barrage_hits if name not in dead]
            else:
                placed = self.allocate([hit for hit in hits if hit.is_macro == (phase == "macro")], dead, skips_cover)
            for model, hit in placed:
                allocation.setdefault(phase, {}).setdefault(model.id, []).append(str(hit))
            if phase != "barrage" or self.position.rules.shooting.barrage_is_a_phase:
                dead |= set(killed)
        return allocation


def _struck(allocation: Allocation) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for phase in allocation.values() for name in phase))


def _phase_rows(volley: Volley, allocation: Allocation) -> Iterator[Row]:
    for phase, taken in allocation.items():
        for name, hits in taken.items():
            doubts = []
            if phase != "barrage":
                doubts += ["in range and sight"] * (volley.reach(name, phase == "macro") is not Truth.YES)
                doubts += ["not in cover"] * (volley.given.skip_cover and volley.cover(name) is Truth.TOO_CLOSE)
            each = listed((counted(count, f"{hit} hit") for hit, count in Counter(hits).items()), 20)
            text = f"{phase.capitalize()} phase: {name} takes {each}{f', if it is {listed(doubts)}' * bool(doubts)}."
            yield Row(phase, Truth.TOO_CLOSE if doubts else Truth.YES, (name,), text)


def _choice_rows(volley: Volley, hits: list[Hit], allocation: Allocation) -> Iterator[Row]:
    """What the players have still to say, and how it would change the result."""
    given, order = volley.given, volley.order
    if volley.tied and not given.first:
        text = f"The defender orders those equally near, once for all phases: {listed(volley.tied, 12)}."
        yield Row("choice", Truth.TOO_CLOSE, tuple(volley.tied), text)
    if any("sniper" in hit.words for hit in hits) and not given.picked:
        yield Row(
            "sniper", Truth.TOO_CLOSE, tuple(m.id for m in order), "The shooter may put a sniper's hit on any unit in range."
        )
    if given.assault:
        return
    if not given.skip_cover and any(volley.cover(name) is Truth.YES for name in _struck(allocation)):
        other = volley.resolve(hits, True)
        if other and other != allocation:
            text = (
                f"This assumes the {volley.position.rules.shooting.cover_to_hit:+} to hit for cover was taken. "
                f"If it was skipped, the hits fall only on {listed(_struck(other), 12)}."
            )
            yield Row("skip cover", Truth.TOO_CLOSE, _struck(other), text)
    if len({"war-engine" in m.traits for m in order}) == 2 and any(not hit.words & {"engines", "others"} for hit in hits):
        text = "Each shot at a mixed formation is aimed at its war engines or at the rest; add 'engines' or 'others' to the hits."
        yield Row("mixed target", Truth.TOO_CLOSE, (), text)


def ask_hits(position: EpicPosition, shooters: list[Model], targets: list[Model], given: Given) -> Answer:
    if given.assault:
        # Supporting fire, too, falls on everyone in the assault, but it comes from the one formation.
        action, (allies, targets) = position.action, parties(position, shooters, targets)
        fighting = action and {action.group, action.target} & set(allied_groups(position, shooters[0].group))
        shooters = allies if fighting else shooters
    hits, known = _parse(given.hits), [target.id for target in targets]
    for name in (*given.first, *given.picked, *given.killed, *given.barrage_hits, *given.barrage_killed):
        if name not in known:
            raise InputError(f"'{name}' is not one of the targets; {suggestion(name, known)}")
    if not hits and not given.barrage_hits:
        raise InputError('Say which hits were rolled, as in hits="4 ap, 1 ap ignore-cover, 1 macro".')
    if given.barrage == "after" and not position.rules.shooting.barrage_is_a_phase:
        raise InputError(f"In '{position.rules.name}' a barrage is not a phase of its own; leave out barrage=after.")
    # Hits on a charge are the assault's, whether or not the players said so.
    if not (given.assault or position.is_charging) and (bar := bar_to_shooting(position, shooters[0], indirect=given.indirect)):
        return Answer("hits", Truth.NO, (), f"{shooters[0].id} cannot shoot: {bar}.", details={"allocation": {}})
    volley, skips = Volley(position, shooters, targets, given), given.skip_cover and not given.assault
    allocation = volley.resolve(hits, skips)
    rows, struck = list(_phase_rows(volley, allocation)), _struck(allocation)
    if wasted := [str(hit) for hit in hits if volley.order and not any(volley.can_take(hit, m, skips) for m in volley.order)]:
        rows.append(Row("wasted", Truth.NO, (), f"No target in range and sight can be harmed by {listed(wasted, 20)}."))
    rows += [*_choice_rows(volley, hits, allocation), *reminders(position, [volley.by_id[name] for name in struck])]
    text = f"Hits fall on {listed(struck, 12)}." if struck else "No target that these hits can harm is in range and sight."
    return Answer("hits", Truth.YES if struck else Truth.NO, struck, text, rows=tuple(rows), details={"allocation": allocation})
