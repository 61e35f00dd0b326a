"""A policy's values where every action has one outcome, so that each state begins a single path."""

import numpy as np

from bellmanlab.solvers.mdp.transitions import FIRST
from bellmanlab.solvers.runtime.arrays import Flags, Floats, Indices
from bellmanlab.solvers.runtime.jit import inline, kernel

from .chain import Chain


def solve_paths(chain: Chain, values: Floats) -> None:
    _follow_paths(chain, values, ~chain.active, np.empty(len(values), np.uint32))


@kernel
def _follow_paths(chain: Chain, values: Floats, is_reached: Flags, path: Indices) -> None:
    """Each path runs into an earlier one or into itself. Values are filled in on the way back."""
    for start in range(len(values)):
        state, length = np.uint32(start), 0
        while not is_reached[state]:
            is_reached[state], path[length], length = True, state, length + 1
            state = _move(chain, state)[0]
        # If it has closed a loop, the value where it did is that of going round for ever.
        paid, discount = 0.0, 1.0
        for step in path[:length][::-1]:
            weight = _move(chain, step)[1]
            paid, discount = chain.reward[step] + weight * paid, weight * discount
            if step == state:
                values[state] = paid / (1 - discount)
                break
        for step in path[:length][::-1]:
            successor, weight = _move(chain, step)
            values[step] = chain.reward[step] + weight * values[successor]


@inline
def _move(chain: Chain, state: np.uint32) -> tuple[np.uint32, float]:
    """Its successor, and the weight of that one's value."""
    first = chain.rows[state, FIRST]
    return chain.successor[first], chain.gamma * chain.probability[first]
