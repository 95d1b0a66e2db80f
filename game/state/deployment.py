"""In set-up, the groups that Tapeless proposes for bases that no army lists."""

from __future__ import annotations

from game.state.state import State
from rules.table.file import Table


def without_guesses(state: State) -> Table:
    """Groups are proposed afresh from each picture until a player confirms one, and again when an army is added."""
    table = state.table
    unsought = any(m.x_cm is None and not (m.missing or m.aboard or m.removed) for m in table.models)
    if state.playing or not (unsought or len(state.guessed) == len(table.groups)):
        return table
    models = [model for model in table.models if model.group not in state.guessed]
    return table.but(models=models, groups=[group for group in table.groups if group.id not in state.guessed])


def with_sides(state: State) -> State:
    """A proposed group joins the side that has no army yet, or else the side of its nearest neighbour."""
    position, groups = state.position, []
    sided = [model for model in position.standing if position.side(model)]
    sides = {group.side for group in state.table.groups if group.side}
    for group in state.table.groups:
        if not group.side and group.id in state.guessed and sided and position.members[group.id]:
            nearest = position.side(position.nearest(position.members[group.id][:1], sided)[1])
            group = group.model_copy(update={"side": nearest if len(sides) > 1 else "near" if "far" in sides else "far"})
        groups.append(group)
    return state.with_table(groups=groups)
