"""Two touching rectangular bases can pass for one of twice the size. The roster's counts tell when that has happened."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rules.table.bases import Base
from vision.observation import Sighting
from vision.outlines import Outline, depth_inside
from vision.tracking import costs
from vision.tracking.sizes import size_costs


def _halves(whole: Sighting, end_to_end: bool) -> list[Sighting]:
    """Each keeps the evidence of its outer edges, and trusts it less."""
    x, y, turn, length, width = whole.outline
    way, reach = (turn, length / 4) if end_to_end else (turn + math.pi / 2, width / 4)
    size = (length / 2, width) if end_to_end else (length, width / 2)
    halves = []
    for sign in (-1, 1):
        outline = Outline(x + sign * reach * math.cos(way), y + sign * reach * math.sin(way), turn, *size)
        depths = depth_inside(whole.edges[:, :2], np.array([whole.outline, outline]), np.array([True, True]))
        edges = whole.edges.copy()
        edges[:, 3] *= np.where(np.abs(depths[0] - depths[1]) < 0.02, 1.5, np.inf)
        halves.append(
            replace(
                whole,
                outline=outline,
                edges=edges,
                centre_doubt_cm=2 * whole.centre_doubt_cm,
                sigma_cm=1.5 * whole.sigma_cm,
                views=(),
            )
        )
    return halves


def with_pairs_split(sightings: list[Sighting], roster: Sequence[Base]) -> list[Sighting]:
    """Splits a sighting when there are too many of its size, too few of half its size, and those stand beside it."""
    wanted, bases = Counter(roster), list(dict.fromkeys(roster))
    sure = sorted((sighting for sighting in sightings if sighting.odds > costs.LIKELY_ODDS), key=lambda sighting: sighting.odds)
    if not (sure and bases):
        return sightings
    sizes = [bases[row.argmin()] if row.min() < costs.FITTING_SIZE else None for row in size_costs(sure, bases)]
    found = Counter(sizes)
    for whole, size in zip(sure, sizes, strict=True):
        if whole.squareness < 0 or (size and found[size] <= wanted[size]):
            continue
        beside = {
            base
            for other, base in zip(sure, sizes, strict=True)
            if base and math.dist(other.centre, whole.centre) < costs.BESIDE_CM
        }
        lacking = [base for base in bases if base in beside and base.shape == "rectangle" and found[base] <= wanted[base] - 2]
        for halves in (_halves(whole, True), _halves(whole, False)) if lacking else ():
            if (fits := size_costs(halves[:1], lacking)[0]).min() < costs.CLEAR_SIZE:
                found.update({size: -1, lacking[fits.argmin()]: 2})
                sightings = [sighting for sighting in sightings if sighting is not whole] + halves
                break
    return sightings
