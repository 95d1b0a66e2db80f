"""Two touching rectangular bases can pass for one of twice the size. The roster's counts tell when that has happened."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rules.table.bases import Base
from vision.detection.candidates import Candidate
from vision.outlines import depth_inside
from vision.tracking.sizes import size_costs

NEAR_CM = 6.0


def _halves(whole: Candidate, end_to_end: bool) -> list[Candidate]:
    """Each keeps the evidence of its outer edges, and trusts it less."""
    x, y, turn, length, width = whole.outline
    way, reach = (turn, length / 4) if end_to_end else (turn + math.pi / 2, width / 4)
    size = (length / 2, width) if end_to_end else (length, width / 2)
    halves = []
    for sign in (-1, 1):
        outline = np.array([x + sign * reach * math.cos(way), y + sign * reach * math.sin(way), turn, *size])
        depths = depth_inside(whole.samples[:, :2], np.array([whole.outline, outline]), np.array([True, True]))
        samples = whole.samples.copy()
        samples[:, 3] *= np.where(np.abs(depths[0] - depths[1]) < 0.02, 1.5, np.inf)
        halves.append(replace(whole, outline=outline, samples=samples, doubt_cm=2 * whole.doubt_cm))
    return halves


def with_pairs_split(candidates: list[Candidate], roster: Sequence[Base]) -> list[Candidate]:
    """Splits a candidate when there are too many of its size, too few of half its size, and those stand beside it."""
    wanted, bases = Counter(roster), list(dict.fromkeys(roster))
    sure = sorted((candidate for candidate in candidates if candidate.odds > 1), key=lambda candidate: candidate.odds)
    if not (sure and bases):
        return candidates
    costs = size_costs(sure, bases)
    sizes = [bases[row.argmin()] if row.min() < 3 else None for row in costs]
    found = Counter(sizes)
    for whole, size in zip(sure, sizes, strict=True):
        if whole.proposal.squareness < 0 or (size and found[size] <= wanted[size]):
            continue
        beside = {
            base for other, base in zip(sure, sizes, strict=True) if base and math.dist(other.centre, whole.centre) < NEAR_CM
        }
        lacking = [base for base in bases if base in beside and base.shape == "rectangle" and found[base] <= wanted[base] - 2]
        for halves in (_halves(whole, True), _halves(whole, False)) if lacking else ():
            if (fits := size_costs(halves[:1], lacking)[0]).min() < 1:
                found.update({size: -1, lacking[fits.argmin()]: 2})
                candidates = [candidate for candidate in candidates if candidate is not whole] + halves
                break
    return candidates
