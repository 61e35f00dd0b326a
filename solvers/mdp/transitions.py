"""The arrays that kernels read: for each state and action, a row of outcomes.

Outcome k of a row has the chance `probability[first + k]` and leads to `successor[line, slot + k]`.
That one rule serves three layouts, so memory follows the number of outcomes in each:

- On a grid, `successor` has a line for each state and a slot for each direction. States share a
  *pattern* of chances and rewards, which leaves a million-cell world 20 MB.
- A table has one line, with a slot for each outcome. Each state is its own pattern.
- Dense matrices have one line too, which lists every state once.

Every table by state has a last entry for "the episode has ended".
"""

from typing import NamedTuple

import numpy as np

from bellmanlab.solvers.runtime.arrays import Flags, Floats, Indices, Ints
from bellmanlab.solvers.runtime.jit import inline
from bellmanlab.solvers.runtime.memory import aligned

FIRST, COUNT, SLOT = range(3)
_NO_WEIGHTS = np.zeros(0)


class Model(NamedTuple):
    rows: Indices  # [pattern, action, FIRST or COUNT or SLOT]
    probability: Floats  # [outcome]; may be 0
    successor: Indices  # [line, slot]
    pattern: Indices  # [state]
    expected_reward: Floats  # [pattern, action]; -inf marks an action that the state lacks
    active: Flags  # [state]; an episode ends on reaching an inactive state, whose value is 0
    gamma: float
    dense: bool
    # On a grid with a choice, a copy by [pattern, group, slot, action] for groups of four actions.
    # The expected rewards follow as one more slot.
    weights: Floats
    scratch: Floats  # for a group

    @property
    def is_grid(self) -> bool:
        return len(self.successor) > 1

    def by_slot(self, by_outcome: Floats) -> Floats:
        """A grid's chances or rewards, by [pattern, action, slot]."""
        return by_outcome.reshape(*self.expected_reward.shape, -1)

    def list_outcomes(self, states: Ints | Indices, actions: Ints) -> tuple[Ints, Ints, Indices]:
        """Of each outcome of these pairs: its pair's position, its own, and its successor."""
        first, count, slot = self.rows[self.pattern[states], actions].astype(np.int64).T
        pair = np.repeat(np.arange(len(states)), count)
        k = np.arange(len(pair)) - (count.cumsum() - count)[pair]
        possible = self.probability[first[pair] + k] > 0
        pair, k = pair[possible], k[possible]
        line = states[pair] if self.is_grid else 0
        return pair, first[pair] + k, self.successor[line, slot[pair] + k]


@inline
def outcomes(model: Model, state: int, action: int) -> range:
    return range(np.int64(model.rows[model.pattern[state], action, COUNT]))


@inline
def chance_of(model: Model, state: int, action: int, k: int) -> float:
    chance: float = model.probability[
        np.uint64(model.rows[model.pattern[state], action, FIRST] + k)
    ]
    return chance


@inline
def successor_of(model: Model, state: int, action: int, k: int) -> int:
    line = np.uint64(state * (len(model.successor) > 1))
    found: int = model.successor[
        line, np.uint64(model.rows[model.pattern[state], action, SLOT] + k)
    ]
    return found


def total_payments(payments: Floats, sizes: Floats) -> Floats:
    """Rewards that cancel must give exactly 0: at gamma 1 the sign decides if a loop is free."""
    return np.where(np.abs(payments) <= 1e-14 * sizes, 0.0, payments)


def expected_by_slot(probability: Floats, reward: Floats) -> Floats:
    """[pattern, action], from both by slot. An action whose chances are all 0 is lacking."""
    payments = probability * reward
    expected = total_payments(payments.sum(axis=2), np.abs(payments).sum(axis=2))
    expected[~probability.any(axis=2)] = -np.inf
    return expected


def grid_model(
    successor: Indices,
    pattern: Indices,
    probability: Floats,
    expected_reward: Floats,
    active: Flags,
    gamma: float,
) -> Model:
    """`probability` is by [pattern, action, slot]."""
    patterns, actions, slots = probability.shape
    rows = np.zeros((patterns, actions, 3), np.uint32)
    rows[..., FIRST] = np.arange(0, probability.size, slots).reshape(patterns, actions)
    rows[..., COUNT] = slots
    weights = _in_groups(probability, expected_reward) if actions > 1 else _NO_WEIGHTS
    return Model(
        rows, probability.ravel(), successor, pattern, expected_reward, active, float(gamma),
        False, weights, np.empty(4),
    )  # fmt: skip


def _in_groups(probability: Floats, expected_reward: Floats) -> Floats:
    """The last group is filled up with actions that are lacking."""
    patterns, actions, slots = probability.shape
    weights = np.zeros((patterns, actions + -actions % 4, slots + 1))
    weights[:, :actions, :slots], weights[:, :actions, slots] = probability, expected_reward
    weights[:, actions:, slots] = -np.inf
    return aligned(weights.reshape(patterns, -1, 4, slots + 1).transpose(0, 1, 3, 2))


def table_rows(first: Ints, count: Ints) -> Indices:
    """From both by [state, action]."""
    rows = np.empty((*first.shape, 3), np.uint32)
    rows[..., FIRST], rows[..., COUNT], rows[..., SLOT] = first, count, first
    return rows


def table_model(
    rows: Indices,
    probability: Floats,
    successor: Indices | None,
    expected_reward: Floats,
    active: Flags,
    gamma: float,
) -> Model:
    """Without successors, each row lists every state, from slot 0."""
    states = np.arange(len(active), dtype=np.uint32)
    return Model(
        rows, probability, (states if successor is None else successor)[None], states,
        expected_reward, active, float(gamma), successor is None, _NO_WEIGHTS,
        np.empty(0),
    )  # fmt: skip
