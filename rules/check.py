"""Every rule that judges a position."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from rules.assaults import check_barging, check_contacts, check_counter_charges, check_standoff, check_withdrawal
from rules.coherency import check_coherency
from rules.findings import Finding, Verdict, listed
from rules.going import check_crossing, check_fall_back, check_terrain
from rules.moves import check_moves
from rules.portals import check_portal
from rules.position import Position
from rules.scenario import check_deployment
from rules.transports import check_transports
from rules.zones import check_scout_screens, check_zones


def check_declarations(position: Position) -> Iterator[Finding]:
    """A declared distance always stands. One that is far from the measured distance is pointed out."""
    for declared in position.table.declared:
        for a, b in position.declared_pairs(*declared.between)[:1]:
            gap = position.measured_gap(a, b)
            far = abs(gap.cm - declared.gap_cm) > position.rules.nudge + gap.error_cm
            text = (
                f"{listed(declared.between)} count as {position.rules.say(declared.gap_cm)} apart, as declared; they measure "
                f"{position.say(gap)}{', which is more than a nudge' * far}."
            )
            yield Finding("declared", Verdict.NOTICE if far else Verdict.OK, (a.id, b.id), text, gap, declared.gap_cm)


def check_sides(position: Position) -> Iterator[Finding]:
    """Silence about zones would otherwise look like approval."""
    if position.rules.zones and position.action and (unknown := [m.id for m in position.standing if position.side(m) is None]):
        text = f"Zones of control were not checked for {listed(unknown)}; give each a group with a side."
        yield Finding("sides", Verdict.NOTICE, tuple(unknown), text)
    if position.action and not position.movers and not position.action.embark:
        yield Finding(
            "action", Verdict.NOTICE, (), f"No model of {position.action.group} is on the table, so its action was not judged."
        )


def _no_surer_than_its_models(position: Position, finding: Finding) -> Finding:
    models = [position.models[name] for name in finding.subjects if name in position.models]
    if finding.verdict is Verdict.VIOLATION and (unsure := [model.id for model in models if model.doubtful]):
        return replace(
            finding, verdict=Verdict.NOTICE, text=f"{finding.text} Confirm {listed(unsure)} first: the camera is not sure."
        )
    if finding.verdict is not Verdict.OK and (covered := [model.id for model in models if model.state == "hidden"]):
        return replace(finding, text=f"{finding.text} This takes {listed(covered)} to be where last seen.")
    return finding


_RULES = (
    check_zones,
    check_scout_screens,
    check_coherency,
    check_transports,
    check_moves,
    check_portal,
    check_contacts,
    check_standoff,
    check_terrain,
    check_crossing,
    check_fall_back,
    check_counter_charges,
    check_barging,
    check_withdrawal,
    check_deployment,
    check_declarations,
    check_sides,
)


def check(position: Position) -> list[Finding]:
    """The gravest first."""
    findings = (_no_surer_than_its_models(position, finding) for rule in _RULES for finding in rule(position))
    return sorted(findings, key=lambda finding: finding.verdict.rank)
