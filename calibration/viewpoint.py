"""Where a camera is, which is all that it takes to reason about height. It needs no picture."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Viewpoint:
    eye_cm: np.ndarray

    def lean(self, points_cm: np.ndarray) -> np.ndarray:
        """How far something above these points seems to shift across the table, for each unit of its height."""
        return (points_cm - self.eye_cm[:2]) / self.eye_cm[2]

    def raised(self, seeming_cm: np.ndarray, z_cm: float) -> np.ndarray:
        """Where something at `z_cm` really is, from the spot of the table's surface that it hides."""
        return seeming_cm - self.lean(seeming_cm) * z_cm

    def seeming(self, points_cm: np.ndarray, z_cm: float | np.ndarray) -> np.ndarray:
        """The spot of the table's surface that something at `z_cm` hides."""
        return points_cm + self.lean(points_cm) * z_cm / (1 - z_cm / self.eye_cm[2])

    def is_near(self, other: Viewpoint) -> bool:
        """Whether things that stand up look the same from both."""
        return bool(np.linalg.norm(self.eye_cm - other.eye_cm) < 3.0)
