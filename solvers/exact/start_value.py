"""A policy's expected return from the start, which may need only the states nearby.

A learner that has seen little of a large grid breaks ties at random nearly everywhere. Such a
random walk is slow to solve as a whole, but the discount has worn it away before it gets far.
"""

from typing import TYPE_CHECKING

import numpy as np

from bellmanlab.solvers.mdp import graph
from bellmanlab.solvers.mdp.model import MDP
from bellmanlab.solvers.runtime.arrays import Flags, Floats

from .linear import run_factoring
from .solve import solve_exactly
from .undiscounted import classify_states

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_TOLERANCE = 1e-7
_TRIES = [4**exponent for exponent in range(6, 12)]  # states
# Each try reaches twice as far, which raises the chance to get beyond it to about this power.
_HOPED_FOR_POWER = 2.5


def start_value(mdp: MDP, actions: Flags) -> float:
    """Of the policy that takes one of each state's `actions` at random."""
    wanders = np.count_nonzero(actions) > 1.5 * len(mdp.active_states)
    if wanders and mdp.model.is_grid and mdp.gamma < 1:
        value = _value_if_local(mdp, actions)
        if value is not None:
            return value
    chain = mdp.following(actions / actions.sum(axis=1, keepdims=True).clip(1))
    if mdp.gamma == 1 and mdp.size > _TRIES[0]:
        # An infinite value needs none of the finite ones.
        value = mdp.from_start(classify_states(chain).with_infinities(np.zeros(mdp.size)))
        if value != 0:
            return value
    return mdp.from_start(solve_exactly(chain, _TOLERANCE).values)


def _value_if_local(mdp: MDP, actions: Flags) -> float | None:
    """Tries ever more states, while the chance to leave them falls fast enough to succeed."""
    counts = [count for count in _TRIES if len(mdp.starts) < count <= mdp.size / 4]
    largest_value, earlier = np.abs(mdp.reward).max() / (1 - mdp.gamma), None
    for tried, count in enumerate(counts, 1):
        value, leaving = _value_nearby(mdp, actions, count)
        if leaving * largest_value <= _TOLERANCE:
            return value
        power = np.log(leaving) / np.log(earlier) if earlier else _HOPED_FOR_POWER
        if leaving ** (power ** (len(counts) - tried)) * largest_value > _TOLERANCE:
            break
        earlier = leaving
    return None


def _value_nearby(mdp: MDP, actions: Flags, count: int) -> tuple[float, float]:
    """What is earned among the `count` nearest states, and the discounted chance to leave."""
    model = mdp.model
    near = np.flatnonzero(graph.walk_forward(mdp, actions, mdp.starts, count) & model.active)
    row, action = np.nonzero(actions[near])
    state, chance = near[row], 1 / np.bincount(row)[row]
    moves = mdp.gamma * mdp.matrix(state, action, row, chance)[: len(near)]
    beyond, start = model.active.astype(np.float64), np.zeros(mdp.size)
    beyond[near], start[mdp.starts] = 0, mdp.start_probability

    visits = run_factoring(min(count, len(near)), _visits, moves[:, near], start[near])
    reward = model.expected_reward[model.pattern[state], action]
    return float((visits[row] * chance) @ reward), float(visits @ (moves @ beyond))


def _visits(moves: "csr_array", start: Floats) -> Floats:
    """The discounted visits to each state: the d for which d = start + d P."""
    from scipy.sparse import eye_array  # slow to import, and most runs never need it
    from scipy.sparse.linalg import spsolve

    visits: Floats = spsolve((eye_array(len(start)) - moves).T, start)
    return visits
