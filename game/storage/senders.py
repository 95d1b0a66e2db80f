"""Who sent a command, and what they had seen by then. Two players often tap the same button at once."""

from __future__ import annotations

from dataclasses import dataclass

from game.storage.events import Author
from game.storage.record import LATE, News, Record
from rules.errors import InputError


def _name(news: News) -> str:
    return news.by.name if news.by else "The camera" if news.kind == "observed" else "Someone else"


@dataclass(frozen=True)
class Sender:
    author: Author | None = None
    seen: int | None = None  # the last event that their page showed

    def _missed(self, record: Record) -> list[News]:
        if self.seen is None or self.author is None:
            return []
        unseen = [news for news in list(record.news) if news.event > self.seen and news.kind not in LATE]
        return [news for news in unseen if not (news.by and news.by.player == self.author.player)]

    def echo(self, record: Record, command: object) -> str:
        """A sentence if another player has just given the same command, and otherwise nothing."""
        for news in reversed(self._missed(record)):
            if command is not None and news.command == command:
                return f"{_name(news)} has just done that"
            if news.kind == "undo":
                break
        return ""

    def require_up_to_date(self, record: Record) -> None:
        """An undo must not take a step that its player has never seen."""
        if missed := self._missed(record):
            raise InputError(f"{_name(missed[-1])} has just changed the game ({missed[-1].text}); look, and tap again.")


NOBODY = Sender()
