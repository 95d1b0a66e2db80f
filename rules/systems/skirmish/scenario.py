"""Objectives, and line breaker."""

from __future__ import annotations

from rules.findings import Answer, Truth
from rules.mechanics.scenario import Goals, line_breaker, objectives_answer, rows_by_presence
from rules.table.position import Position


def ask_objectives(position: Position) -> Answer:
    def goals(side: str, enemy: str) -> dict[str, Truth]:
        return line_breaker(position, [model for model in position.standing if position.side(model) == side], enemy)

    return objectives_answer(position, rows_by_presence(position), Goals(goals))
