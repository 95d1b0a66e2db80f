"""Objectives, and line breaker."""

from __future__ import annotations

from rules.findings import Answer
from rules.mechanics.scenario import line_breaker, objective_row, objectives_answer
from rules.table.position import Position


def ask_objectives(position: Position) -> Answer:
    armies = {side: [model for model in position.standing if position.side(model) == side] for side in position.sides}
    counted = position.table.objectives if position.rules.scenario and position.rules.scenario.objective_range else []
    rows = [objective_row(position, objective, armies, armies) for objective in counted]
    return objectives_answer(position, rows, lambda side, enemy: line_breaker(position, armies[side], enemy))
