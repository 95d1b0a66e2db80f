"""How a game's turn goes: which actions could explain what a group was seen to do, and how likely each is.

A cost is a negative log likelihood. These are the costs before the rules have been checked.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Literal

from rules.table.file import Action, Model, Point
from rules.table.position import Position
from rules.table.ruleset import Ruleset

Role = Literal["activation", "response", "arrival"]  # only the first uses up a group's turn
LONGER, CHARGING = 1.0, 0.8  # for each step up the ruleset's list of moves, and for a charge that nobody declared
TARGET_CM = 15.0
CLEARLY = 0.4  # the share of a move that must be towards or away from something for it to count


@dataclass(frozen=True)
class Guess:
    action: Action
    cost: float = 0.0
    recast: Action | None = None  # what the last action must then have been


@dataclass(frozen=True)
class Stir:
    """What one group was seen to do. `draft` has its starts and who got out; `position` has it where it ended."""

    position: Position
    draft: Action
    arrived: bool = False
    actions: Sequence[Action] = ()  # of the activation that is still open
    chosen: bool = False  # a player named them
    has_acted: bool = False
    losses: frozenset[str | None] = frozenset()  # the groups that lost models in that activation
    turn: int = 1

    @property
    def group(self) -> str:
        return self.draft.group

    @property
    def members(self) -> list[Model]:
        return self.position.members[self.group]

    @cached_property
    def steps(self) -> list[tuple[Point, Point]]:
        models = self.position.models
        return [(start, models[name].centre) for name, start in self.draft.start.items() if models[name].x_cm is not None]

    @property
    def longest_cm(self) -> float:
        return max((math.dist(*step) for step in self.steps), default=0)

    @cached_property
    def enemies(self) -> list[Model]:
        position = self.position
        return [
            m for m in position.standing if self.members and position.are_enemies(self.members[0], m) and not position.is_aloft(m)
        ]

    def approach(self, others: Sequence[Model]) -> float:
        """From 1, straight at whichever of them was nearest, to -1, straight away from it."""
        if not (others and (moved := sum(math.dist(*step) for step in self.steps))):
            return 0.0
        marks = [min((other.centre for other in others), key=lambda at: math.dist(at, start)) for start, _ in self.steps]
        return sum(math.dist(start, at) - math.dist(end, at) for (start, end), at in zip(self.steps, marks, strict=True)) / moved

    @cached_property
    def is_retreat(self) -> bool:
        return self.approach(self.enemies) < -CLEARLY

    def guess(self, kind: str, cost: float = 0.0, **details: Any) -> Iterator[Guess]:
        """Nothing, if the ruleset has no such action."""
        if kind in self.position.rules.actions:
            yield Guess(self.draft.model_copy(update={"kind": kind, **details}), cost)


def nearest_enemy_group(position: Position, group: str, reach_cm: float = TARGET_CM) -> str | None:
    members = position.members[group]
    near = [
        other
        for model in members
        for other in position.near(model, reach_cm)
        if position.are_enemies(model, other) and not position.is_aloft(other)
    ]
    return position.nearest(members, near)[1].group if near else None


class Turn:
    """Groups take turns to move. A system overrides these to add what else its models do."""

    responses: ClassVar[frozenset[str]] = frozenset()
    arrivals: ClassVar[frozenset[str]] = frozenset({"deploy"})
    aimed: ClassVar[frozenset[str]] = frozenset()  # actions that have a target, beside charges
    fleeting: ClassVar[frozenset[str]] = frozenset({"moved"})  # groups' traits that last until the turn ends
    unproven: ClassVar[frozenset[str]] = frozenset({"zone-of-control"})  # a notice under these is no reason to assume a charge

    def role(self, rules: Ruleset, kind: str) -> Role:
        if kind in self.responses or rules.actions[kind].guess == "after-assault":
            return "response"
        return "arrival" if kind in self.arrivals else "activation"

    def activations(self, stir: Stir) -> Iterator[Guess]:
        """The ruleset's usual actions, the shortest first."""
        rules, rank = stir.position.rules.actions, 0
        for kind in [kind for kind, rule in rules.items() if rule.guess == "activation"] or list(rules)[:1]:
            if rules[kind].zones != "charge":
                yield from stir.guess(kind, rank * LONGER)
                rank += 1
            elif target := nearest_enemy_group(stir.position, stir.group):
                yield from stir.guess(kind, CHARGING, target=target)

    def entries(self, stir: Stir) -> Iterator[Guess]:
        """For a group that was not on the table."""
        return self.activations(stir)

    def reactions(self, stir: Stir) -> Iterator[Guess]:
        """Moves that are no activation."""
        return iter(())

    def reluctance(self, stir: Stir) -> float:
        """To take it for the group's own activation."""
        return 0.0

    def going_on(self, stir: Stir, action: Action) -> float:
        """The cost of taking it for more of an action that the group has begun."""
        return 0.0

    def must_act(self, position: Position, group: str) -> bool:
        """Whether the turn waits for it."""
        return any(position.speed(model) != 0 for model in position.members[group])

    def comes_and_goes(self, model: Model) -> bool:
        """Whether it leaves the table in the ordinary course of a turn."""
        return False
