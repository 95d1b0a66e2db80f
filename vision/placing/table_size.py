"""What the strips say of the table's size, against what the player said. A and B lie in its corners."""

from __future__ import annotations

from calibration.strips import LENGTH_CM, SPACING_CM, TAG_CM
from rules.table.file import Table

_AGREES = 0.008  # a share of the width: a mat's own tolerance, and strips laid by eye
_LEAST_CM = 1.0


def width_by_strips(table: Table) -> float | None:
    """None unless it differs from the stated width."""
    measured = _measured_width(table)
    return (
        measured if measured and table.width_cm and abs(measured - table.width_cm) > max(_AGREES * measured, _LEAST_CM) else None
    )


def _measured_width(table: Table) -> float | None:
    tags = table.tags_cm or {}
    if not {0, 1, 2, 3} <= tags.keys():
        return None
    return (tags[2][0] + tags[3][0]) / 2 + abs(tags[3][0] - tags[2][0]) * LENGTH_CM / SPACING_CM / 2


def depth_by_strips(table: Table) -> float | None:
    """How deep the table is at least, if strips lie beyond its stated depth. They are scaled by its stated width."""
    measured = _measured_width(table)
    if not (measured and table.tags_cm and table.width_cm and table.depth_cm):
        return None
    furthest = max(y for _, y in table.tags_cm.values()) + TAG_CM / 2
    return furthest + 1 if furthest * min(table.width_cm / measured, 1) > table.depth_cm + TAG_CM / 2 else None


def width_doubt(table: Table) -> float:
    """One sigma of the scale, such that the error bars hold whichever of the two is right."""
    measured = _measured_width(table)
    return min(abs(measured / table.width_cm - 1), 0.2) / 1.8 if measured and table.width_cm else 0.0


def size_advice(table: Table) -> list[str]:
    advice = []
    if (width_cm := width_by_strips(table)) and table.width_cm:
        advice.append(
            f"Strips A and B make the table {width_cm:.1f} cm wide, not {table.width_cm:g}, so error bars are wide. Correct the "
            f"width or, if the printer scaled the strips, give --spacing-mm {10 * SPACING_CM * table.width_cm / width_cm:.1f}."
        )
    if depth_cm := depth_by_strips(table):
        advice.append(
            f"Some strips lie beyond the table's depth of {table.depth_cm:g} cm, where no model is looked for. "
            f"It is {depth_cm:.0f} cm or more: correct it."
        )
    return advice
