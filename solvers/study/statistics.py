"""Means and confidence intervals over seeds, in memory that does not grow with their number."""

import numpy as np

from bellmanlab.solvers.runtime.arrays import Floats
from bellmanlab.solvers.runtime.jit import kernel


@kernel
def fill_running_totals(totals: Floats, terms: Floats) -> None:
    """`totals[n]` is the sum of the first n terms. `np.cumsum` takes five times as long."""
    total = totals[0] = 0.0
    for at in range(len(terms)):
        total += terms[at]
        totals[at + 1] = total


class RunningMoments:
    """Welford's running mean and variance. Samples must come in order, for rounding to repeat."""

    def __init__(self, size: int) -> None:
        self.count = 0
        self._mean, self._squares = np.zeros((2, size))

    def add(self, sample: Floats) -> None:
        self.count += 1
        with np.errstate(invalid="ignore", over="ignore"):
            deviation = sample - self._mean
            self._mean += deviation / self.count
            self._squares += deviation * (sample - self._mean)

    def bands(self) -> Floats:
        """Rows for the mean and Student's 95% interval; NaN where any sample was not finite."""
        from scipy.special import stdtrit  # slow to import, and only studies need it

        mean = np.where(np.isfinite(self._squares), self._mean, np.nan)
        freedom = max(self.count - 1, 1)
        half = stdtrit(freedom, 0.975) * np.sqrt(self._squares.clip(0) / freedom / self.count)
        return np.stack([mean, mean - half, mean + half])
