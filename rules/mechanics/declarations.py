"""What players said: declared distances, and the action itself."""

from __future__ import annotations

from collections.abc import Iterator

from rules.findings import Distance, Finding, Truth, Verdict, listed
from rules.table.position import Position


def check_declarations(position: Position) -> Iterator[Finding]:
    """A declared distance always stands. One that is far from the measured distance is pointed out."""
    for declared in position.table.declared:
        for a, b in position.declared_pairs(*declared.between)[:1]:
            gap = position.measured_gap(a, b)
            far = Distance(abs(gap.cm - declared.gap_cm), gap.error_cm).beyond(position.rules.nudge) is Truth.YES
            text = (
                f"{listed(declared.between)} count as {position.rules.say(declared.gap_cm)} apart, as declared; they measure "
                f"{position.say(gap)}{', which is more than a nudge' * far}."
            )
            yield Finding("declared", Verdict.NOTICE if far else Verdict.OK, (a.id, b.id), text, gap, declared.gap_cm)


def check_presence(position: Position) -> Iterator[Finding]:
    if position.action and not position.movers and not position.action.embark:
        text = f"No model of {position.action.group} is on the table, so its action was not judged."
        yield Finding("action", Verdict.NOTICE, (), text)
