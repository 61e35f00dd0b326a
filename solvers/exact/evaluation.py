"""A policy's values in time that follows its number of outcomes, where sparse LU would fill in.

A policy that leaves nothing to chance, or moves only between nearby states, is solved at once. Any
other is swept. Sweeps are slow to remove an error that all states share, so that part is worked out
after each sweep and taken off. If they are still slow, Anderson's acceleration finds the rest.
"""

import numpy as np

from bellmanlab.solvers.mdp.backup import EPSILON
from bellmanlab.solvers.mdp.transitions import COUNT, Model
from bellmanlab.solvers.runtime.arrays import Floats, Indices
from bellmanlab.solvers.runtime.jit import kernel

from .anderson import History, accelerate, empty_history
from .banded import Numbering, narrowest_numbering, solve_banded
from .chain import Chain, backup, empty_chain, follow
from .paths import solve_paths

SWEEPS_A_CALL = 40
# A banded solve may cost as many sweeps as the first, and the second for each call that fell short.
_BAND_SWEEPS, _MORE_BAND_SWEEPS = 30, 300
# A sweep is slow if it leaves more than this share of the residual.
_SLOW = 0.6
# Shifting is given up after a few sweeps that leave this many times the least residual.
_SETBACK = 2


class Evaluator:
    def __init__(self, model: Model, states: Indices, policy: Indices) -> None:
        self.model, self.states, self.policy = model, states, policy
        self.chain, self.backward, self.upward = empty_chain(model), states[::-1].copy(), 0.0
        self.history, self.numbering = empty_history(len(policy)), Numbering(*[model.pattern] * 2)
        self.shifts, self.is_slow, self.slow_calls = True, False, 0
        self.is_deterministic = (
            not model.dense
            and len(self.chain.successor) <= len(policy)  # which is quicker to rule out
            and model.rows[..., COUNT].max() <= 1
        )
        self.follow_policy()

    def follow_policy(self) -> None:
        """Needed whenever the policy has changed."""
        self.upward += follow(self.chain, self.model, self.states, self.policy)
        self.is_solved = False

    def pay(self, rewards: Floats) -> None:
        """Other rewards, by state, for the same policy."""
        self.chain.reward[: len(rewards)], self.is_solved = rewards, False

    def approach(self, values: Floats, change: float) -> int:
        """Move `values` toward the policy's, until a sweep changes less. Gives the sweeps made."""
        # A second solve would only repeat the rounding errors of the first.
        if not self.is_solved and (cost := self._solve_at_once(values)):
            self.is_solved = True
            return cost
        dense = self.model.dense
        # Values flow against the moves. Where those have no trend, memory is quicker read forward.
        order = self.backward if self.upward > 0.05 * len(self.states) else self.states
        # Dense rows leave little but the error that all share, and sweeps in place would stir that.
        swept = values.copy() if dense else values
        # Every other slow call goes without shifting, and all do once it has misled.
        shifts = self.shifts and self.slow_calls % 2 == 0
        sweeps, helped, self.is_slow = _sweep(
            self.chain, order, values, swept, self.history, float(change), shifts, self.is_slow
        )
        self.shifts &= helped == shifts
        if sweeps == SWEEPS_A_CALL:
            self.slow_calls += 1
            if self.slow_calls == 2 and not dense:
                self.numbering = narrowest_numbering(self.model)
        return sweeps

    def _solve_at_once(self, values: Floats) -> int:
        """Gives about what it cost in sweeps, or 0 if it would have cost too much."""
        if self.is_deterministic:
            solve_paths(self.chain, values)
            return 3
        if self.model.dense and not self.slow_calls:
            return 0
        affordable = _BAND_SWEEPS + _MORE_BAND_SWEEPS * self.slow_calls
        return 10 if solve_banded(self.chain, self.numbering, values, affordable) else 0


@kernel
def _sweep(
    chain: Chain,
    states: Indices,
    values: Floats,
    swept: Floats,
    history: History,
    enough: float,
    shifts: bool,
    is_slow: bool,
) -> tuple[int, bool, bool]:
    """Gives the sweeps made, whether shifting all values still helps, and whether they are slow.

    Each writes to `swept`, which may be `values` itself.
    """
    paid = ending = 0.0
    for state in states:
        paid += chain.reward[state]
        ending += chain.unmatched[state]
    least, setbacks, remembered = np.inf, 0, 0
    for sweep in range(1, SWEEPS_A_CALL + 1):
        if is_slow:
            accelerate(history, values, remembered)
            remembered += 1
        largest = size = explained = 0.0
        for state in states:
            residual = backup(chain, values, state) - values[state]
            value = swept[state] = values[state] + residual * chain.repeats[state]
            largest, size = max(largest, abs(residual)), max(size, abs(value))
            explained += chain.unmatched[state] * value
        enough = min(enough, 0.1 * largest) if sweep == 1 and enough == np.inf else enough
        is_done = largest <= max(enough, 2 * EPSILON * size)
        is_slow |= largest > _SLOW * least and sweep > 2
        setbacks += largest > _SETBACK * least
        least, shifts = min(least, largest), shifts and setbacks < 3
        # The shift after which the residuals of all states add up to 0. The last would only add
        # the rounding of those sums.
        shift = (paid - explained) / ending if shifts and not is_done else 0.0
        for state in range(len(values)):
            values[state] = swept[state] + shift * chain.active[state]
        if is_done:
            break
    return sweep, shifts, is_slow
