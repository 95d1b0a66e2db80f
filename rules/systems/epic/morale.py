"""Blast markers and breaking."""

from __future__ import annotations

from rules.errors import InputError
from rules.findings import Answer, Truth
from rules.systems.epic.given import Given
from rules.systems.epic.position import EpicPosition
from rules.systems.epic.units import counts_as, is_flying
from rules.table.file import Model


def ask_blast_markers(position: EpicPosition, models: list[Model], given: Given) -> Answer:
    """`kills` counts casualties and damage points whose blast markers have not been added; take the casualties off first."""
    if models[0].group is None:
        raise InputError("Blast markers belong to formations; name one.")
    group = position.groups[models[0].group]
    strength = sum(counts_as(m) for m in position.table.models if m.group == group.id and not m.removed)
    markers = group.blast_markers + given.shot_at + given.kills + (given.crossfire and given.kills > 0)
    broken = not all(is_flying(model) for model in models) and (markers >= strength or "broken" in group.traits)
    text = f"{group.id} has {markers} blast markers against a strength of {strength}, and {'is broken' if broken else 'holds'}."
    if given.flies_off:
        if not any("aircraft" in model.traits for model in models):
            raise InputError(f"{group.id} has no aircraft, so it cannot fly off; leave that out.")
        # In the air it is an aircraft again, with the markers that it took to break it.
        markers, broken = (strength if broken else markers) + given.flak + given.other_edge, False
        text = f"{group.id} flies off, and will have {markers} blast markers when it next tries to act."
    subjects = tuple(model.id for model in models)
    return Answer(
        "blast-markers",
        Truth.YES if broken else Truth.NO,
        subjects,
        text,
        details={"blast_markers": int(markers), "broken": broken},
    )
