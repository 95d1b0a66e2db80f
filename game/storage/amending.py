"""Late corrections. What was shown at the time, and every later snapshot, stay as they were."""

from __future__ import annotations

from game.commands.base import Command
from game.state.state import Note, State
from game.storage.checks import tape_checks
from game.storage.events import Author
from game.storage.patches import patch_between
from game.storage.record import Amendment, Record
from game.storage.timeline import Snapshot, snapshot_at, stored_view
from rules.errors import InputError
from rules.reading import checked_position


def amend(record: Record, number: int, command: Command, by: Author | None = None) -> str:
    snapshot = snapshot_at(record, number)
    notes = [Note(text=note["text"], bookmark=note.get("bookmark", False)) for note in snapshot.notes]
    before = snapshot.state.but(notes=notes, tape_checks=tape_checks(record))
    after, text = command.apply(before, stored_view(record, before))
    after = State.from_json(after.to_json())
    checked_position(after.table, after.rules, "The game")
    if after.snapshot != number:
        raise InputError("A late correction cannot add or take back an activation; write a note instead.")
    had, has = ({check["id"] for check in state.tape_checks} for state in (before, after))
    changes = {
        "patch": patch_between(*(state.but(notes=[], tape_checks=[]).to_json() for state in (before, after))),
        "notes": [note.model_dump() for note in after.notes[len(notes) :]],
        "checks": [check for check in after.tape_checks if check["id"] not in had],
        "dropped": sorted(had - has),
    }
    if any(changes.values()):
        record.append("amended", text, {"step": snapshot.steps[0].id} | changes, by)
    return text


def late_step(record: Record, snapshot: Snapshot, *, redo: bool = False) -> Amendment | None:
    """What an undo or a redo in this snapshot's review is about."""
    own = [one for one in record.unamended if one.step == snapshot.steps[0].id] if redo else snapshot.amendments
    return own[-1] if own else None


def undo_late(record: Record, number: int, *, redo: bool = False, by: Author | None = None) -> str:
    if (amendment := late_step(record, snapshot_at(record, number), redo=redo)) is None:
        raise InputError(f"This snapshot has no late correction to {'redo' if redo else 'undo'}.")
    record.append("reamended" if redo else "unamended", amendment.text, {"amendment": amendment.id}, by)
    return f"{'Redone' if redo else 'Undone'}: {amendment.text}"
