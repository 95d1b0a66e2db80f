"""The rulesets that the page offers: the built-in ones, and the club's own in the data folder."""

from __future__ import annotations

from pathlib import Path

from rules.errors import InputError, suggestion
from rules.forms import Vocabulary
from rules.reading import BUILT_IN, ruleset_from, ruleset_values
from rules.system import system_named
from rules.table.ruleset import Ruleset


class Rulesets:
    """A page names a ruleset by its key, and never by a path."""

    def __init__(self, data: Path) -> None:
        self._folder = data / "rulesets"

    def sources(self) -> dict[str, str]:
        return {name: name for name in BUILT_IN} | {
            path.name: str(path.resolve()) for path in sorted(self._folder.glob("*.toml"))
        }

    def source(self, key: str) -> str:
        """What a table file calls it."""
        sources = self.sources()
        if (source := sources.get(key, key)) not in sources.values():
            raise InputError(f"There is no ruleset '{key}'; {suggestion(key, sources)}")
        return source

    def read(self) -> dict[str, Ruleset | None]:
        """None for one that cannot be read; starting a game with it says why."""
        found: dict[str, Ruleset | None] = {}
        for key, source in self.sources().items():
            try:
                found[key] = ruleset_from(ruleset_values(source), key)
            except InputError:
                found[key] = None
        return found

    def vocabularies(self) -> list[Vocabulary]:
        return [system_named(rules.system).vocabulary(rules) for rules in self.read().values() if rules]
