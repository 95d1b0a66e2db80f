"""Whether a formation may take the action at all, and with or against whom."""

from __future__ import annotations

from collections.abc import Iterator

from rules.findings import HOW, Distance, Finding, Truth, Verdict, error_bar, listed, require
from rules.systems.epic.melee import in_firefight
from rules.systems.epic.position import EpicPosition
from rules.table.file import Model
from rules.table.footprints import footprint

_OPEN_TO_THE_BROKEN = ("withdraw", "counter-charge", "consolidate", "disengage")


def check_broken(position: EpicPosition) -> Iterator[Finding]:
    """Players keep the trait by hand, and may have forgotten to clear it, so this is a notice."""
    movers = position.movers
    broken = tuple(m.id for m in movers if position.is_acting(m) and "broken" in position.states(m) and not position.is_aloft(m))
    if broken and not position.is_doing(*_OPEN_TO_THE_BROKEN):
        text = f"{position.models[broken[0]].group} is broken, and may only withdraw until it rallies; unmark it if it has."
        yield Finding("broken", Verdict.NOTICE, broken, text)


def check_pop_ups(position: EpicPosition) -> Iterator[Finding]:
    """A notice, as the trait may be left over from an earlier action."""
    popped = tuple(m.id for m in position.movers if "popped-up" in m.traits and "support-craft" not in m.traits)
    if (action := position.action) and popped and position.is_doing("sustained-fire", "marshal"):
        yield Finding("pop-up", Verdict.NOTICE, popped, f"{listed(popped)} may not pop up in the action '{action.kind}'.")


def _gap_at_start(position: EpicPosition, a: Model, b: Model) -> Distance:
    assert position.action
    first, second = (footprint(model, position.action.start_of(model.id)) for model in (a, b))
    return Distance(first.gap(second), error_bar(a.sigma_cm, b.sigma_cm))


def check_combined(position: EpicPosition) -> Iterator[Finding]:
    """Each formation that charges with a commander's began near it."""
    action, rule = position.action, position.rules.assault
    if not (action and rule and action.combined and (leaders := position.members[action.group])):
        return
    traits = {trait for model in position.table.models if model.group == action.group for trait in model.traits}
    subjects = (leaders[0].id,)
    if len(action.combined) > rule.combined_most:
        text = f"{action.group} may bring {rule.combined_most} other formations at most, not {len(action.combined)}."
        yield Finding("combined-assault", Verdict.VIOLATION, subjects, text)
    if not traits & {"commander", "extended-command"}:
        yield Finding("combined-assault", Verdict.NOTICE, subjects, f"{action.group} needs a commander to bring others with it.")
    limit_cm = rule.extended_command if "extended-command" in traits else rule.command
    for group in action.combined:
        if pairs := [(_gap_at_start(position, a, b), a, b) for a in position.members[group] for b in leaders if a is not b]:
            gap, a, b = min(pairs, key=lambda pair: pair[0].cm)
            truth = gap.within(limit_cm)
            verdict = require(truth) if action.start or action.paths or action.moves or truth is Truth.YES else Verdict.NOTICE
            text = (
                f"{group} began {position.say(gap, limit_cm)} from {action.group}, "
                f"{HOW[truth]} the {position.rules.say(limit_cm)} in which a commander calls on it."
            )
            yield Finding("combined-assault", verdict, (a.id, b.id), text, gap, limit_cm)


def check_intermingled(position: EpicPosition) -> Iterator[Finding]:
    """A formation joins the target only from near it. The rules are silent on chains, and casualties may have opened a gap."""
    action, rule = position.action, position.rules.assault
    if not (action and rule and action.target and position.members[action.target]):
        return
    for group in (name for name in action.intermingled if position.members[name] and name != action.target):
        a, b, gap = position.nearest(position.members[group], position.members[action.target])
        if (truth := gap.within(rule.intermingled)) is Truth.YES:
            continue
        others = [m for name in action.intermingled if name != group for m in position.members[name]]
        chained = others and position.nearest(position.members[group], others)[2].within(rule.intermingled) is not Truth.NO
        thinned = any((m.removed or m.missing) and m.group in (group, action.target) for m in position.table.models)
        text = (
            f"{group} is {position.say(gap, rule.intermingled)} from {action.target}, "
            f"and is intermingled with it only within {position.rules.say(rule.intermingled)}."
        )
        verdict = Verdict.NOTICE if chained or thinned else require(truth)
        yield Finding("intermingling", verdict, (a.id, b.id), text, gap, rule.intermingled)


def check_assault_range(position: EpicPosition) -> Iterator[Finding]:
    """A charge that ends out of range is legal, but nothing comes of it."""
    action, rule = position.action, position.rules.assault
    if not (action and rule and action.target and position.is_charging and position.movers):
        return
    if defenders := [model for group in (action.target, *action.intermingled) for model in position.members[group]]:
        a, b, gap = position.nearest(position.movers, defenders)
        if Truth.any(in_firefight(position, mover, defenders) for mover in [a, *position.movers]) is Truth.NO:
            text = (
                f"{action.group} is {position.say(gap, rule.firefight)} from {action.target}, with nobody in sight of it within "
                f"{position.rules.say(rule.firefight)}, so there is no assault."
            )
            yield Finding("assault-range", Verdict.NOTICE, (a.id, b.id), text, gap, rule.firefight)
