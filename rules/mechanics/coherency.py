"""Coherency: every model within its own reach of a neighbour and, in some games, one chain through the whole formation."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from rules.findings import Distance, Finding, Truth, Verdict, listed, require
from rules.table.file import Model
from rules.table.position import Position


@dataclass(frozen=True)
class Link:
    model: Model
    neighbour: Model
    gap: Distance
    limit_cm: float
    cut_off: tuple[str, ...]  # the models that this link holds to the rest


def links(position: Position, models: list[Model], length: Callable[[Distance], float] = lambda gap: gap.cm) -> list[Link]:
    """The links that coherency rests on: each model's nearest neighbour, and the slackest chain through them all."""
    reach = {model.id: position.link_cm(model) for model in models}
    gaps = {a.id: {b.id: length(position.gap(a, b)) for b in models if b is not a} for a in models}
    found = []

    def link(a: str, b: str, limit_cm: float, cut_off: tuple[str, ...]) -> None:
        first, second = position.models[a], position.models[b]
        found.append(Link(first, second, position.gap(first, second), limit_cm, cut_off))

    for name, row in gaps.items():
        link(name, min(row, key=row.__getitem__), reach[name], (name,))
    if position.rules.coherency and position.rules.coherency.chain:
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


def _weakest(position: Position, models: list[Model], length: Callable[[Distance], float]) -> tuple[Link, Truth]:
    link = max(links(position, models, length), key=lambda link: length(link.gap) - link.limit_cm)
    return link, link.gap.within(link.limit_cm)


def _judge(position: Position, group: str, models: list[Model]) -> Finding:
    link, truth = _weakest(position, models, lambda gap: gap.high)
    if truth is not Truth.YES:
        broken, at_best = _weakest(position, models, lambda gap: gap.low)
        truth, link = (Truth.NO, broken) if at_best is Truth.NO else (Truth.TOO_CLOSE, link)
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
    linked = np.abs(centres[:, None] - centres) - inner[:, None] - inner <= min(map(position.link_cm, models))
    reached = linked[0]
    while (further := linked[reached].any(0)).sum() > reached.sum():
        reached = further
    return (
        bool(reached.all()) and not position.table.declared and not (position.rules.count_levels and any(m.z_cm for m in models))
    )


def _between_moves(position: Position, group: str) -> Iterator[Finding]:
    """After each drawn move but the last. Unless every model has as many, which of them sat one out is not known."""
    action = position.action
    assert action
    legs = {model.id: action.moves.get(model.id, []) for model in position.members[group] if model.id not in action.disembark}
    counts = {len(moves) for moves in legs.values()}
    for number in range(1, max(counts) if len(legs) > 1 and all(counts) else 0):
        stops = {name: moves[min(number, len(moves)) - 1][-1] for name, moves in legs.items()}
        models = [position.models[name].but(x_cm=x, y_cm=y) for name, (x, y) in stops.items()]
        unseen = [model for model in position.table.models if model.missing]
        then = position.with_table(position.table.but(models=models + unseen, declared=[]))
        if (finding := _judge(then, group, models)).verdict is not Verdict.OK:
            unsure = len(counts) > 1 or action.embark or action.disembark
            verdict = Verdict.NOTICE if unsure else finding.verdict
            yield replace(finding, verdict=verdict, text=f"After move {number}, {finding.text}")


def check_coherency(position: Position) -> Iterator[Finding]:
    """Judges the groups that acted. With no action, a split group gets a notice: casualties may have opened the gap."""
    acted = {model.group for model in position.movers}
    for group in position.groups if position.rules.coherency else ():
        models = position.members[group]
        if len(models) > 1 and (group in acted if position.action else not _plainly_coherent(position, models)):
            finding = _judge(position, group, models)
            if position.action or finding.verdict is not Verdict.OK:
                yield finding
            if position.action:
                yield from _between_moves(position, group)
