"""Whether a placed picture is fit to change a game by, going by what is known of the board."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from vision.detection.changes import Change
from vision.placing.reference import Reference
from vision.view import View

LEAST_SHARPNESS, MOST_OBSTRUCTED, MOST_SLIPPED = 0.55, 0.12, 0.1


@dataclass(frozen=True)
class Fault:
    """A player may overrule any but `blurred`."""

    kind: Literal["blurred", "obstructed", "slipped", "unfamiliar"]
    text: str


UNFAMILIAR = Fault("unfamiliar", "This picture does not look like the table of this game, so nothing was changed.")


def fault_in(view: View, reference: Reference, change: Change | None = None, slipped: float = 0.0) -> Fault | None:
    """`slipped` is the share of the board that has shifted under the models."""
    if change and change.obstructed > MOST_OBSTRUCTED:
        return Fault("obstructed", "Somebody or something covers much of the table, so nothing was changed.")
    if reference.sharpness(view) < LEAST_SHARPNESS:
        return Fault(
            "blurred", "The picture is blurred or shaken, so nothing was changed; hold the camera still, and let it focus."
        )
    if slipped > MOST_SLIPPED:
        return Fault("slipped", "Part of the mat has shifted or is rucked, so nothing was changed; smooth it back.")
    return None
