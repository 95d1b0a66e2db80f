"""Any other game, from its ruleset alone. It measures, and flags only what it was told."""

from __future__ import annotations

from collections.abc import Iterator

from rules.findings import Answer, Finding
from rules.forms import Forms, UnitKind, Vocabulary
from rules.mechanics.scenario import objectives_answer, rows_by_presence
from rules.mechanics.transports import check_disembarking
from rules.system import Question, System
from rules.systems.open import coherency, engagement, shooting
from rules.systems.open.position import OpenPosition
from rules.systems.open.ruleset import OpenRuleset
from rules.systems.open.turn import OpenTurn

_NEVER_TOLD = ("crossing", "table-edge", "embark")


def _check_disembarking(position: OpenPosition) -> Iterator[Finding]:
    if position.rules.transport:
        yield from check_disembarking(position)


def _ask_objectives(position: OpenPosition) -> Answer:
    return objectives_answer(position, rows_by_presence(position), None)


class Open(System):
    name = "open"
    ruleset, position = OpenRuleset, OpenPosition
    turn = OpenTurn()
    checks = {
        **{rule: check for rule, check in System.checks.items() if rule not in _NEVER_TOLD},
        "coherency": coherency.check_coherency,
        "disembark": _check_disembarking,
        "engagement": engagement.check_engagement,
    }
    whole_group_rules = System.whole_group_rules | {"engagement"}
    questions = {
        **System.questions,
        "engaged": Question(engagement.ask_engaged, headlines=("Engaged", "Not engaged")),
        "shoot": Question(shooting.ask_shoot, headlines=("Can shoot", "Cannot shoot")),
        "targets": Question(shooting.ask_targets, 1, headlines=("Can shoot", "Nothing to shoot")),
        "objectives": Question(_ask_objectives, 0),
    }

    def vocabulary(self, rules: OpenRuleset) -> Vocabulary:
        """The club's own words, and any that its ruleset gives a speed, a height, a hazard or an action."""
        hazards = [trait for kind in rules.terrain.values() for trait in kind.going]
        traits = [*rules.traits, *rules.speeds, *rules.sight.assumed_heights, *hazards, "transport", "unbased"]
        states = [*rules.states, *filter(None, (action.state for action in rules.actions.values()))]
        return Vocabulary(tuple(dict.fromkeys(traits)), tuple(dict.fromkeys(states)))

    def forms(self, rules: OpenRuleset) -> Forms:
        kinds = tuple(UnitKind(trait.replace("-", " ").capitalize(), (trait,)) for trait in rules.speeds)
        return Forms("unit", kinds, tuple(kind for kind, action in rules.actions.items() if action.guess == "activation"))


SYSTEM = Open()
