"""Anderson's acceleration: go on from the mix of recent sweeps whose changes cancel best."""

from typing import NamedTuple

import numpy as np

from bellmanlab.solvers.runtime.arrays import Floats
from bellmanlab.solvers.runtime.jit import inline

_DEPTH = 4
# A mix is taken only if the square of its change is below this share of the last sweep's.
_WORTH_MIXING = 0.25


class History(NamedTuple):
    """The latest sweeps take turns in its slots."""

    start: Floats  # [state]: what the next sweep begins with
    results: Floats  # [slot, state]
    changes: Floats  # [slot, state]
    products: Floats  # [slot, slot]: the dot products of the changes
    system: Floats  # room to solve for the weights of the mix


def empty_history(size: int) -> History:
    rows = np.empty((2 * _DEPTH + 1, size))
    products, system = np.empty((2, _DEPTH, _DEPTH + 1))
    return History(rows[-1], rows[:_DEPTH], rows[_DEPTH:-1], products, system)


@inline
def accelerate(history: History, values: Floats, sweeps: int) -> None:
    """Records the latest of so many `sweeps`, and may replace its `values` with a mix."""
    slot, known = (sweeps - 1) % _DEPTH, min(sweeps, _DEPTH)
    result, change = history.results[slot], history.changes[slot]
    if known:
        for state in range(len(values)):
            result[state], change[state] = values[state], values[state] - history.start[state]
        for other in range(known):
            product = _dot(change, history.changes[other])
            history.products[slot, other] = history.products[other, slot] = product
    if known > 1:
        total = _solve_for_weights(history.products, history.system, known)
        # The square of the mix's change is 1 / total. A fall that is too steep is rounding error.
        if 1 < _WORTH_MIXING * history.products[slot, slot] * total < 1e14:
            for other in range(known):
                weight, earlier = history.system[other, -1] / total, history.results[other]
                for state in range(len(values)):
                    values[state] += weight * (earlier[state] - result[state])
    for state in range(len(values)):
        history.start[state] = values[state]


@inline
def _solve_for_weights(products: Floats, system: Floats, known: int) -> float:
    """Gauss-Jordan for `products` w = 1. It leaves w in the last column, and gives its sum."""
    for row in range(known):
        for column in range(_DEPTH + 1):
            system[row, column] = products[row, column] if column < known else 1
        system[row, row] *= 1 + 1e-13  # The changes may be parallel.
    for pivot in range(known):
        scale = 1 / system[pivot, pivot]
        for column in range(_DEPTH + 1):
            system[pivot, column] *= scale
        for row in range(known):
            factor = system[row, pivot] * (row != pivot)
            for column in range(_DEPTH + 1):
                system[row, column] -= factor * system[pivot, column]
    total = 0.0
    for row in range(known):
        total += system[row, -1]
    return total


@inline
def _dot(x: Floats, y: Floats) -> float:
    """Four sums at once, in an order that is the same on every processor."""
    a = b = c = d = 0.0
    for k in range(len(x) // 4):
        at = np.uint32(4 * k)
        a, b = a + x[at] * y[at], b + x[at + 1] * y[at + 1]
        c, d = c + x[at + 2] * y[at + 2], d + x[at + 3] * y[at + 3]
    for k in range(len(x) - len(x) % 4, len(x)):
        a += x[k] * y[k]
    return (a + b) + (c + d)
