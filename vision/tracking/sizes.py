"""Which base a candidate has: one of the roster's, or else one of the common sizes."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rules.table.bases import Base, parse_base
from vision.detection.candidates import Candidate

COMMON = tuple(
    map(
        parse_base,
        (
            "20",
            "25",
            "32",
            "40",
            "50",
            "60",
            "80",
            "100",
            "130",
            "160",
            "oval 60x35",
            "oval 75x42",
            "oval 90x52",
            "oval 105x70",
            "oval 120x92",
            "oval 170x105",
            "20x20",
            "25x25",
            "30x30",
            "40x40",
            "50x50",
            "40x12",
            "40x20",
            "50x25",
            "60x30",
            "60x40",
            "75x50",
            "100x50",
        ),
    )
)


def size_costs(candidates: Sequence[Candidate], bases: Sequence[Base]) -> np.ndarray:
    """For each candidate and base, the negative log likelihood of the measured size and shape. Near zero is a match."""
    measured = np.array([candidate.outline[3:] for candidate in candidates]).reshape(-1, 1, 2)
    spread = np.array([0.02 + 0.8 * candidate.proposal.size_doubt for candidate in candidates]).reshape(-1, 1, 1)
    true = np.array([(base.length_cm, base.width_cm) for base in bases]).reshape(-1, 2)
    misses = np.log(measured / true) / np.hypot(spread, 0.05 / true)
    squareness = np.array([candidate.proposal.squareness for candidate in candidates]).reshape(-1, 1)
    signs = np.array([1 if base.shape == "rectangle" else -1 for base in bases])
    return 2.5 * np.log1p((misses**2).sum(2) / 5) + np.minimum(np.logaddexp(0, -signs * squareness), 5)


def likely_bases(candidates: Sequence[Candidate]) -> list[tuple[Base, bool]]:
    """Each candidate's base, and whether it is a bare hull. Sizes that others on the table share are preferred."""
    costs = size_costs(candidates, COMMON)
    popularity = np.bincount(costs.argmin(1), minlength=len(COMMON))
    chosen = []
    for candidate, row in zip(candidates, costs, strict=True):
        best, hull = int((row - 0.7 * np.log1p(popularity)).argmin()), candidate.proposal.hull > 0.5
        length, width = np.maximum(np.round(candidate.outline[3:], 1), 0.5).tolist()
        if not hull and row[best] < 3:
            chosen.append((COMMON[best], False))
        elif hull or candidate.proposal.squareness > 0:
            chosen.append((Base("rectangle", length, width), hull))
        else:
            across = round((length + width) / 2, 1)
            chosen.append((Base("oval", length, width) if length > 1.15 * width else Base("round", across, across), False))
    return chosen
