"""A policy's values by a linear solve, refined to about 32 digits."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from bellmanlab.solvers.mdp.backup import EPSILON
from bellmanlab.solvers.mdp.transitions import table_model, table_rows
from bellmanlab.solvers.runtime.arrays import Floats, Ints
from bellmanlab.solvers.runtime.limits import claim
from bellmanlab.solvers.runtime.worker import run_in_worker

from .choices import HIGH, Choices, add_to
from .evaluation import SWEEPS_A_CALL, Evaluator

T = TypeVar("T")

_FACTOR_BYTES = 1800  # a state: the measured peak on a large open grid
_REFINEMENTS = 12
# Up to this many unknowns, setting up a sparse solve costs more than a dense one.
_DENSE = 80
# Beyond this many, a solve is too long for one slice.
_IN_WORKER = 16_384
# Beyond this many, a table's factors may fill in, so sweeps are tried first.
_SWEPT = 500
_MOST_SWEEPS = 2000

# Solves (I - P) x = b, where P has the chances of a policy's next move to another block.
Solver = Callable[[Floats], Floats]


def solve_linear(choices: Choices, picked: Ints, on_grid: bool) -> tuple[Floats, float] | None:
    """Values by [block, HIGH or LOW] and their error; None if episodes last too long for it."""
    count = len(picked)
    row, target, weight = choices.moves(picked)
    first = np.searchsorted(row, np.arange(count + 1))
    state, action, reward = choices.state[picked], choices.action[picked], choices.reward[picked]
    policy = Choices(np.arange(count), state, action, reward, first, target, weight)
    if count > _SWEPT and not on_grid and (found := _solve(policy, _by_sweeps)):
        return found
    return run_factoring(count, _solve, policy, _by_factors)


def run_factoring(unknowns: int, work: Callable[..., T], *arguments: Any) -> T:
    """Work that factors a matrix: its memory is claimed, and if long it can be killed."""
    if unknowns > _DENSE:
        claim(_FACTOR_BYTES * unknowns)
    return run_in_worker(work, *arguments) if unknowns > _IN_WORKER else work(*arguments)


@np.errstate(all="ignore")
def _solve(policy: Choices, prepare: Callable[[Choices], Solver]) -> tuple[Floats, float] | None:
    count = len(policy.block)
    row = np.repeat(policy.block, np.diff(policy.first))
    leaving = np.bincount(row, policy.weight, count).astype(np.float64)
    try:
        return _refine(
            policy, prepare(policy._replace(weight=policy.weight / leaving[row])), leaving
        )
    except (RuntimeError, np.linalg.LinAlgError):
        return None


def _refine(policy: Choices, solve: Solver, leaving: Floats) -> tuple[Floats, float] | None:
    """Solve (I - gamma P) v = r, then solve again for what is left over, which is v's error."""
    count, every = len(policy.block), policy.block
    # Rounding can hide a rare way out of a loop. Then the count of moves to come is wrong too.
    moves = np.zeros((count + 1, 2))
    moves[:count, HIGH] = solve(np.ones(count))
    unexplained = policy._replace(reward=leaving).advantages(every, moves)[0] / leaving
    if not np.abs(unexplained).max(initial=0) < 1e-3:
        return None

    values, error = np.zeros((count + 1, 2)), np.inf
    for _ in range(_REFINEMENTS):
        correction = solve(policy.advantages(every, values)[0] / leaving)
        add_to(values, correction)
        previous, error = error, float(np.abs(correction).max(initial=0))
        if error <= 4 * EPSILON**2 * np.abs(values).max() or error > previous / 2:
            break
    return values, error


def _by_sweeps(policy: Choices) -> Solver:
    count = len(policy.block)
    first, lengths = policy.first[:, None], np.append(np.diff(policy.first), 0)[:, None]
    reward, active = np.zeros((count + 1, 1)), np.arange(count + 1) < count
    chain = table_model(
        table_rows(first, lengths),
        policy.weight,
        policy.target.astype(np.uint32),
        reward,
        active,
        1,
    )
    evaluator = Evaluator(chain, chain.pattern[:-1], np.zeros(count + 1, np.uint32))

    def solve(paid: Floats) -> Floats:
        evaluator.pay(paid)
        values = np.zeros(count + 1)
        for _ in range(_MOST_SWEEPS // SWEEPS_A_CALL):
            if evaluator.approach(values, 1e-9 * np.abs(paid).max()) < SWEEPS_A_CALL:
                return values[:-1]
        raise np.linalg.LinAlgError

    return solve


def _by_factors(policy: Choices) -> Solver:
    count, inner = len(policy.block), policy.target < len(policy.block)
    row = np.repeat(policy.block, np.diff(policy.first))
    entries = np.append(np.ones(count), -policy.weight[inner])
    places = np.append(policy.block, row[inner]), np.append(policy.block, policy.target[inner])
    if count <= _DENSE:
        matrix = np.zeros((count, count))
        np.add.at(matrix, places, entries)
        return np.linalg.inv(matrix).dot
    from scipy import sparse  # slow to import, and most runs never need it
    from scipy.sparse.linalg import splu

    return splu(sparse.csc_array((entries, places), shape=(count, count))).solve
