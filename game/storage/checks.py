"""A game's tape checks, whether they were made in play or in review, each with the position that it was made on."""

from __future__ import annotations

from game.measuring.tape import check_id
from game.state.state import State
from game.storage.record import Json, Record
from game.storage.timeline import snapshot_at, timeline


def tape_checks(record: Record) -> list[Json]:
    """One that was made in review has the `snapshot` through which it is removed."""
    checks = [check | {"id": check_id(check)} for check in record.state["tape_checks"]]
    snapshots = timeline(record) if record.amendments else []
    amendments = [(one.number, late) for one in snapshots for late in (*one.amendments, *one.adopted)]
    for number, amendment in amendments:
        checks += [check | {"id": check_id(check), "snapshot": number} for check in amendment.checks]
    dropped = {name for _, amendment in amendments for name in amendment.dropped}
    return list({check["id"]: check for check in checks if check["id"] not in dropped}.values())


def state_of_check(record: Record, check: Json) -> State:
    if "snapshot" not in check:
        return next(step.game for step in list(record.done) if check["id"] in map(check_id, step.state["tape_checks"]))
    late = next(one for one in list(record.amendments) if check["id"] in map(check_id, one.checks))
    snapshot = snapshot_at(record, check["snapshot"])
    return snapshot.state if late.base is snapshot.steps[-1].state else State.from_json(late.base)
