"""Least squares for small problems, in which one call of the residuals gives all their derivatives."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

Residuals = Callable[[np.ndarray], np.ndarray]  # from (B, P) sets of values to (B, N) residuals, in sigmas


@dataclass(frozen=True)
class Fit:
    values: np.ndarray
    jacobian: np.ndarray
    cost: float  # half the sum of squares

    @property
    def covariance(self) -> np.ndarray:
        scales = np.linalg.norm(self.jacobian, axis=0) + 1e-12
        scaled = self.jacobian / scales
        return np.linalg.pinv(scaled.T @ scaled, 1e-14, hermitian=True) / np.outer(scales, scales)


def softened(misses: np.ndarray, knee: float = 3.0) -> np.ndarray:
    """(..., K) misses in sigmas, shrunk so that one far beyond the `knee` pulls only gently."""
    squared = (misses**2).sum(-1, keepdims=True) / knee**2 + 1e-12
    return misses * np.sqrt(np.log1p(squared) / squared)


def fit(residuals: Residuals, start: np.ndarray, *, rounds: int = 60, enough: float = 0.01) -> Fit:
    """Levenberg-Marquardt, which tries several dampings at once. It stops when a step gains less than `enough`."""
    values, dampings = start.astype(float), 10.0 ** np.arange(-9, 3, 1.5)
    for _ in range(rounds):
        steps = 1e-6 * np.maximum(np.abs(values), 1)
        rows = residuals(np.vstack([values, values + np.diag(steps)]))
        jacobian, cost = ((rows[1:] - rows[0]) / steps[:, None]).T, float(rows[0] @ rows[0]) / 2
        scales = np.linalg.norm(jacobian, axis=0) + 1e-12
        strengths, directions = np.linalg.eigh((jacobian / scales).T @ (jacobian / scales))
        pull = directions.T @ (jacobian.T @ rows[0] / scales)
        trials = values - (pull / (np.abs(strengths) + dampings[:, None])) @ directions.T / scales
        costs = np.nan_to_num((residuals(trials) ** 2).sum(1) / 2, nan=np.inf)
        gain = cost - costs.min()
        if gain > 0:
            values, cost = trials[costs.argmin()], float(costs.min())
        if gain < enough:
            break
    return Fit(values, jacobian, cost)
