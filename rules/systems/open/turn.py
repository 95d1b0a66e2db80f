"""The turn of a game of which only its ruleset is known."""

from __future__ import annotations

from rules.turn import Turn


class OpenTurn(Turn):
    unproven = frozenset({"engagement"})
