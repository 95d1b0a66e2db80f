"""The names that players gave, in place of ids."""

from __future__ import annotations

import re
from collections.abc import Callable

from game.state.state import State


def namer(state: State) -> Callable[[str], str]:
    """Rewrites the ids in a sentence as the names that players gave their groups."""
    names = {group.id: group.name for group in state.table.groups if group.name and not group.id.isalpha()}
    names |= {
        m.id: f"{names[m.group]} {m.id.rpartition('.')[2]}"
        for m in state.table.models
        if m.group in names and m.id.startswith(f"{m.group}.")
    }
    return lambda text: re.sub(r"\w[\w-]*(?:\.\d+)?", lambda match: names.get(match[0], match[0]), text)
