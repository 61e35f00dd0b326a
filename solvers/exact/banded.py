"""A policy's values at once, by Gaussian elimination, if it moves only between nearby states."""

from typing import NamedTuple

import numpy as np

from bellmanlab.solvers.mdp.transitions import COUNT, FIRST, Model
from bellmanlab.solvers.runtime.arrays import Floats, Indices
from bellmanlab.solvers.runtime.jit import inline, kernel

from .chain import Chain

# A band may hold this many numbers, or else a few for each outcome of the policy.
_SMALL_BAND, _NUMBERS_AN_OUTCOME = 1_000_000, 30
_at = np.uint64  # An unsigned index needs no check for being negative.


class Numbering(NamedTuple):
    states: Indices  # in the band's order
    position: Indices  # [state]


def narrowest_numbering(model: Model) -> Numbering:
    """For a chain or a ring whose states are numbered out of order."""
    from scipy.sparse import csgraph, csr_array  # slow to import, and most runs never need it

    size = len(model.active)
    state, action = np.nonzero(np.isfinite(model.expected_reward) & model.active[:, None])
    pair, _, target = model.list_outcomes(state, action)
    moves = csr_array((model.active[target], (state[pair], target)), (size, size))
    moves.eliminate_zeros()
    order = csgraph.reverse_cuthill_mckee(moves).astype(np.uint32)
    return Numbering(order, order.argsort().astype(np.uint32))


def solve_banded(chain: Chain, numbering: Numbering, values: Floats, sweeps: int) -> bool:
    """Fills in `values`, and says so, unless that would cost more than so many `sweeps`."""
    room = len(values) ** 2 if chain.dense else len(chain.successor)
    below, above, outcomes = _measure(chain, numbering.position, sweeps * room // len(values))
    width = below + 2 + above
    if len(values) * (below + 1) * (above + 1) > sweeps * outcomes:
        return False
    if len(values) * width > max(_SMALL_BAND, _NUMBERS_AN_OUTCOME * outcomes):
        return False
    _eliminate(chain, numbering, np.zeros((len(values), width)), below, values)
    return True


@inline
def _successors(chain: Chain, state: int) -> int:
    """Where they begin in `chain.successor`."""
    return 0 if chain.dense else int(chain.rows[state, FIRST])


@kernel
def _measure(chain: Chain, position: Indices, most_work: int) -> tuple[int, int, int]:
    """How far the moves reach below and above, and their number. It stops at too wide a band."""
    below = above = outcomes = 0
    for state in range(len(position)):
        slot, at = _successors(chain, state), np.int64(position[state])
        outcomes += int(chain.rows[state, COUNT])
        for k in range(np.int64(chain.rows[state, COUNT])):
            apart = int(np.int64(position[chain.successor[_at(slot + k)]]) - at)
            below, above = max(below, -apart), max(above, apart)
        if (below + 1) * (above + 1) > most_work:
            break
    return below, above, outcomes


@kernel
def _eliminate(
    chain: Chain, numbering: Numbering, band: Floats, below: int, values: Floats
) -> None:
    """A row of `band` has its diagonal at `below`, and its reward last."""
    (states, position), last = numbering, band.shape[1] - 1
    for at, state in enumerate(states):
        row, paid = band[at], chain.reward[state]
        first, slot = chain.rows[state, FIRST], _successors(chain, state)
        row[below] = 1.0
        for k in range(np.int64(chain.rows[state, COUNT])):
            apart = np.int64(position[chain.successor[_at(slot + k)]]) - at
            row[_at(below + apart)] -= chain.gamma * chain.probability[_at(first + k)]
        for column in range(max(0, below - at), below):
            factor = row[_at(column)]
            if factor != 0:
                earlier = band[_at(at - below + column)]
                paid -= factor * earlier[last]
                for k in range(1, last - below):
                    row[_at(column + k)] -= factor * earlier[_at(below + k)]
        row[last], scale = paid, 1 / row[below]
        for k in range(below + 1, last + 1):
            row[_at(k)] *= scale
    for at in range(len(states) - 1, -1, -1):
        value = band[at, last]
        for k in range(min(last - below, len(band) - at) - 1, 0, -1):
            value -= band[at, _at(below + k)] * band[_at(at + k), last]
        values[states[at]] = band[at, last] = value
