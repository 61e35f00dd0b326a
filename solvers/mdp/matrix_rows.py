"""Lays out a user's matrices as rows of outcomes, and checks each row in one reading."""

from typing import Any

import numpy as np

from bellmanlab.solvers.runtime.arrays import Floats, Indices, Ints
from bellmanlab.solvers.runtime.errors import InputError
from bellmanlab.solvers.runtime.jit import inline, inline_reduction, kernel
from bellmanlab.solvers.runtime.schema import LARGEST_REWARD

from .transitions import COUNT, FIRST, SLOT, Model, chance_of, outcomes, successor_of

# Rows that are this near 1 differ from it by rounding only, and are used as they are.
_ROUNDING = 1e-14
# A dense P is read as a sparse one if no more than this share of some scattered entries is used.
_MOSTLY_ZERO = 0.05
_SCATTERED = np.arange(200, dtype=np.int64) * 2_654_435_761
_BLOCK = 64


def dense_rows(P: Floats) -> tuple[Indices, Floats, Indices | None]:
    """The rows, their chances, and their successors unless each row lists every state."""
    actions, states, _ = P.shape
    chances, bounds = P.ravel(), np.arange(0, states * (states + 1), states)
    sample = chances[_SCATTERED % len(chances)]
    if np.count_nonzero(sample) > _MOSTLY_ZERO * len(sample):
        return _rows(bounds[None].repeat(actions, axis=0), P.size, dense=True), chances, None
    kept = np.flatnonzero(chances != 0)
    bounds = np.searchsorted(kept, bounds + np.arange(0, P.size, states * states)[:, None])
    rows = _rows(bounds - bounds[:, :1], len(kept))
    return rows, chances[kept], (kept % states).astype(np.uint32)


def sparse_rows(matrices: list[Any]) -> tuple[Indices, Floats, Indices]:
    """The same from CSR matrices."""
    bounds = np.array([one.indptr for one in matrices], np.int64)
    used = list(zip(matrices, bounds[:, -1].tolist(), strict=True))
    chances = np.concatenate([one.data[:count] for one, count in used], dtype=np.float64)
    indices = [one.indices[:count] for one, count in used]
    successor = np.concatenate(indices, dtype=np.uint32, casting="unsafe")
    if successor.max(initial=0) >= (states := matrices[0].shape[1]):
        raise InputError(f"P: A matrix has an entry outside its {states} columns.")
    return _rows(bounds, min(len(chances), len(successor))), chances, successor


def _rows(bounds: Ints, entries: int, dense: bool = False) -> Indices:
    """`bounds` has each action's `indptr`."""
    rows = np.empty((bounds.shape[1], len(bounds), 3), np.uint32)
    if _lay_out(bounds, dense, rows) != entries:
        raise InputError("P: A sparse matrix has an `indptr` that does not fit its entries.")
    rows[-1] = 0
    return rows


@kernel
def _lay_out(bounds: Ints, dense: bool, rows: Indices) -> int:
    """One action's rows follow another's. Gives their entries, or -1 if bounds are out of order."""
    earlier, in_order = 0, True
    for state in range(len(rows) - 1):
        earlier = 0
        for action in range(len(bounds)):
            first, stop, row = bounds[action, state], bounds[action, state + 1], rows[state, action]
            row[FIRST], row[COUNT] = np.uint32(earlier + first), np.uint32(stop - first)
            row[SLOT] = 0 if dense else row[FIRST]
            earlier += bounds[action, -1]
            in_order &= 0 <= first <= stop
    return earlier if in_order else -1


@kernel
def survey(model: Model, total: Floats, weights: Floats, checksums: Floats) -> bool:
    """Sums each row, and tells whether all sums and rewards can be used as they are.

    A state is terminal if all that it can do is to stay where it is, unpaid.
    """
    is_clean, (states, actions) = True, total.shape
    # An action's rows lie together, and so do a state's rewards. Blocks of states suit both.
    for start in range(0, states, _BLOCK):
        for action in range(actions):
            for state in range(np.uint64(start), np.uint64(min(start + _BLOCK, states))):
                reward, row = model.expected_reward[state, action], model.rows[state, action]
                row_sum, checksum = 1.0, np.nan
                if reward == -np.inf:
                    row[COUNT] = 0
                else:
                    chances = model.probability[row[FIRST] : row[FIRST] + row[COUNT]]
                    row_sum, checksum = _sums(chances, weights, model.dense)
                    is_clean &= abs(row_sum - 1) <= _ROUNDING and abs(reward) <= LARGEST_REWARD
                    if not model.active[state]:
                        model.active[state] = reward != 0 or _may_leave(model, state, action)
                total[state, action] = row_sum
                if model.dense:
                    checksums[state, action] = checksum
    return is_clean


@inline
def _may_leave(model: Model, state: int, action: int) -> bool:
    for k in outcomes(model, state, action):
        if successor_of(model, state, action, k) != state and chance_of(model, state, action, k):
            return True
    return False


@inline_reduction
def _sums(chances: Floats, weights: Floats, dense: bool) -> tuple[float, float]:
    """The sum, or -1 if a chance is negative; and of a dense row, the weighted sum."""
    total, checksum, negative = 0.0, 0.0, False
    for k in range(len(chances)):
        total += chances[k]
        negative |= chances[k] < 0
        if dense:
            checksum += chances[k] * weights[k]
    return -1.0 if negative else total, checksum


@kernel
def divide_rows(model: Model, total: Floats) -> None:
    for state in range(len(total)):
        for action in range(total.shape[1]):
            first, divisor = model.rows[state, action, FIRST], total[state, action]
            chances = model.probability[first : first + model.rows[state, action, COUNT]]
            for k in range(len(chances)):
                chances[k] /= divisor
