"""Says in a game's own unit, and without the keys' names, why a length was refused."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator

from rules.errors import InputError
from rules.table.ruleset import Ruleset

_OUT_OF_RANGE = re.compile(r"(\w+)_cm: the value should be (greater|less) than or equal to ([\d.]+), not '(-?[\d.]+)'\.$")
_PLAIN = ("speed", "height", "range", "floor", "width", "depth")


@contextlib.contextmanager
def in_players_words(rules: Ruleset) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        if not (found := _OUT_OF_RANGE.search(str(error))):
            raise
        key, way, limit, given = found.groups()
        bound = f"{'at least' if way == 'greater' else 'at most'} {rules.say(float(limit))}"
        raise InputError(f"The {key if key in _PLAIN else 'length'} must be {bound}, not {rules.say(float(given))}.") from None
