"""Coherency: every model within its own reach of a neighbour and, in Epic, one chain through the whole formation."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from rules.findings import EPSILON_CM, Distance, Finding, Truth, Verdict, listed, require
from rules.position import Position
from rules.table import Model


@dataclass(frozen=True)
class Link:
    model: Model
    neighbour: Model
    gap: Distance
    limit_cm: float
    cut_off: tuple[str, ...]  # the models that this link holds to the rest


def reach_cm(position: Position, model: Model) -> float:
    rule = position.rules.coherency
    scout = rule.scout if "scout" in model.traits else None
    engine = rule.per_dc * model.counts_as if rule.per_dc and "war-engine" in model.traits else None
    return max(rule.link, scout or 0, engine or 0)


def links(position: Position, models: list[Model], length: Callable[[Distance], float] = lambda gap: gap.cm) -> list[Link]:
    """The links that coherency rests on: each model's nearest neighbour, and the slackest chain through them all."""
    reach = {model.id: reach_cm(position, model) for model in models}
    gaps = {a.id: {b.id: length(position.gap(a, b)) for b in models if b is not a} for a in models}
    found = []

    def link(a: str, b: str, limit_cm: float, cut_off: tuple[str, ...]) -> None:
        first, second = position.models[a], position.models[b]
        found.append(Link(first, second, position.gap(first, second), limit_cm, cut_off))

    for name, row in gaps.items():
        link(name, min(row, key=row.__getitem__), reach[name], (name,))
    if position.rules.coherency.chain:
        # A long link joins two clusters if either end has the reach.
        pairs = sorted((gap - max(reach[a], reach[b]), a, b) for a, row in gaps.items() for b, gap in row.items() if a < b)
        clusters = {name: (name,) for name in gaps}
        for _, a, b in pairs:
            if clusters[a] is not clusters[b]:
                if len(clusters[a]) > len(clusters[b]):
                    a, b = b, a
                link(a, b, max(reach[a], reach[b]), clusters[a])
                joined: tuple = clusters[a] + clusters[b]
                clusters.update(dict.fromkeys(joined, joined))
    return found


def _weakest(position: Position, models: list[Model], length: Callable[[Distance], float]) -> tuple[Link, bool]:
    link = max(links(position, models, length), key=lambda link: length(link.gap) - link.limit_cm)
    return link, length(link.gap) <= link.limit_cm + EPSILON_CM


def _judge(position: Position, group: str, models: list[Model]) -> Finding:
    link, surely = _weakest(position, models, lambda gap: gap.high)
    truth = Truth.YES
    if not surely:
        broken, possibly = _weakest(position, models, lambda gap: gap.low)
        truth, link = (Truth.TOO_CLOSE, link) if possibly else (Truth.NO, broken)
    verdict, gap, limit = require(truth), position.say(link.gap, link.limit_cm), position.rules.say(link.limit_cm)
    if truth is Truth.YES:
        text = f"{group} is coherent: its tightest link, {link.model.id} to {link.neighbour.id}, is {gap} of the {limit} allowed"
    else:
        state = "is out of coherency" if truth is Truth.NO else "is too close to call for coherency"
        verb = "is" if len(link.cut_off) == 1 else "are"
        text = f"{group} {state}: {listed(link.cut_off)} {verb} {gap} from {link.neighbour.id}, and the limit is {limit}"
        if unseen := [model.id for model in position.table.models if model.missing and model.group == group]:
            verdict, text = Verdict.NOTICE, f"{text}; {listed(unseen)} could not be found and may fill the gap"
        elif position.action is None:
            verdict, text = Verdict.NOTICE, f"{text}; it must close up when it next acts"
    return Finding("coherency", verdict, (link.model.id, link.neighbour.id), f"{text}.", link.gap, link.limit_cm)


def _plainly_coherent(position: Position, models: list[Model]) -> bool:
    """One chain holds even between the circles inside the bases, which is far quicker to test."""
    centres = np.array([complex(*model.centre) for model in models])
    inner = np.array([model.size.width_cm / 2 - 2 * model.sigma_cm for model in models])
    linked = np.abs(centres[:, None] - centres) - inner[:, None] - inner <= position.rules.coherency.link
    reached = linked[0]
    while (further := linked[reached].any(0)).sum() > reached.sum():
        reached = further
    return bool(reached.all()) and not position.table.declared


def check_coherency(position: Position) -> Iterator[Finding]:
    """Judges the groups that acted. With no action, a split group gets a notice: casualties may have opened the gap."""
    acted = {model.group for model in position.movers}
    for group in position.groups:
        models = position.members[group]
        if len(models) > 1 and (group in acted if position.action else not _plainly_coherent(position, models)):
            finding = _judge(position, group, models)
            if position.action or finding.verdict is not Verdict.OK:
                yield finding
