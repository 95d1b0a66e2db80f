"""What players can tell a game. A command is a JSON object whose `do` names it."""

from __future__ import annotations

from typing import Any

from game.commands import armies, calibrating, corrections, fates, groups, play, setup, turn
from game.commands.base import Command
from game.commands.refusals import in_players_words
from game.live.referee import Referee
from game.storage.senders import NOBODY, Sender
from rules.errors import InputError, suggestion
from rules.table.schema import validated

COMMANDS: dict[str, type[Command]] = {
    name: command
    for module in (calibrating, setup, armies, groups, corrections, fates, play, turn)
    for name, command in module.COMMANDS.items()
}


def parse(data: Any) -> Command:
    name = data.get("do") if isinstance(data, dict) else None
    if not isinstance(name, str) or name not in COMMANDS:
        raise InputError(f"'{name}' is not a command; {suggestion(str(name), COMMANDS)}")
    return validated(COMMANDS[name], {key: value for key, value in data.items() if key != "do"}, name)


def perform(referee: Referee, data: Any, sender: Sender = NOBODY) -> str:
    """Returns a sentence that says what was done."""
    if isinstance(data, dict) and data.get("do") in ("undo", "redo"):
        return referee.undo(redo=data["do"] == "redo", sender=sender)
    if data == {"do": "use-picture"}:
        return referee.use_anyway()
    with in_players_words(referee.state.rules):
        command, shown = parse(data), referee.shown
        view = shown.view if shown else None
        text = referee.change(command.event, lambda state: command.apply(state, view), sender, data)
    if command.looks_again and not referee.state.playing:
        referee.look_again()
    return text
