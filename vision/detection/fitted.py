"""The constants that follow the weights. `python -m training.refit` writes `fitted.json`."""

from __future__ import annotations

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

PATH = Path(__file__).with_name("fitted.json")


@dataclass(frozen=True)
class Fitted:
    odds: dict[str, float]  # a logistic regression on a sighting's cues
    sigma: dict[str, float]  # a regression of the log of an edge's error on the same cues

    @staticmethod
    def _sum(weights: dict[str, float], cues: dict[str, np.ndarray]) -> np.ndarray:
        return np.sum([weight * cues[name] for name, weight in weights.items()], axis=0)

    def log_odds(self, cues: dict[str, np.ndarray]) -> np.ndarray:
        return self._sum(self.odds, cues)

    def sigma_cm(self, cues: dict[str, np.ndarray]) -> np.ndarray:
        return np.exp(self._sum(self.sigma, cues))


@cache
def fitted() -> Fitted:
    return Fitted(**json.loads(PATH.read_text(encoding="utf-8")))
