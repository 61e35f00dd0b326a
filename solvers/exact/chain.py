"""The Markov chain that a policy makes of a table, kept up to date as the policy changes.

Sweeps read only these rows, many times over, so they are gathered side by side.
"""

from typing import NamedTuple

import numpy as np

from bellmanlab.solvers.mdp.backup import expected_value
from bellmanlab.solvers.mdp.transitions import COUNT, FIRST, SLOT, Model
from bellmanlab.solvers.runtime.arrays import Flags, Floats, Indices
from bellmanlab.solvers.runtime.jit import inline, kernel
from bellmanlab.solvers.runtime.memory import prefetch

_NO_ACTION = 2**32 - 1
_ROWS_AHEAD = 12
_at = np.uint64  # An unsigned index needs no check for being negative.


class Chain(NamedTuple):
    """A move that is impossible, or that ends the episode, stays put with a chance of 0.

    Dense rows are long enough to be read where they are.
    """

    action: Indices  # [state]
    rows: Indices  # [state, FIRST or COUNT]
    probability: Floats
    successor: Indices
    reward: Floats  # [state]
    unmatched: Floats  # [state]: the sum of its column of I - gamma P
    repeats: Floats  # [state]: 1 / (1 - gamma * its chance to stay)
    changed: Indices  # room for a list of states
    active: Flags
    gamma: float
    dense: bool


def empty_chain(model: Model) -> Chain:
    size, rows = len(model.active), np.zeros((len(model.active), 2), np.uint32)
    probability, successor = model.probability, model.successor[0]
    if not model.dense:
        room = _make_room(model.rows, rows)
        probability, successor = np.empty(room), np.empty(room, np.uint32)
    return Chain(
        action=np.full(size, _NO_ACTION, np.uint32),
        rows=rows,
        probability=probability,
        successor=successor,
        reward=np.zeros(size),
        unmatched=model.active.astype(np.float64),
        repeats=np.empty(size),
        changed=np.empty(size, np.uint32),
        active=model.active,
        gamma=model.gamma,
        dense=model.dense,
    )


@kernel
def _make_room(model_rows: Indices, rows: Indices) -> int:
    """For each state's longest row."""
    room = 0
    for state in range(len(rows)):
        rows[state, FIRST], longest = room, np.uint32(0)
        for action in range(model_rows.shape[1]):
            longest = max(longest, model_rows[state, action, COUNT])
        room += int(longest)
    return room


@inline
def backup(chain: Chain, values: Floats, state: int) -> float:
    first, count = chain.rows[state, FIRST], chain.rows[state, COUNT]
    future = expected_value(
        chain.probability, chain.successor, values, first, first, count, chain.dense
    )
    value: float = chain.reward[state] + chain.gamma * future
    return value


@inline
def _prefetch_row(model: Model, state: int, action: int) -> None:
    """Its two ends, which is all of a short one."""
    row = model.rows[state, action]
    for k in (0, np.int64(row[COUNT]) - 1):
        prefetch(model.probability, row[FIRST] + k)
        prefetch(model.successor[0], row[SLOT] + k)


@kernel
def follow(chain: Chain, model: Model, states: Indices, policy: Indices) -> float:
    """Swaps in the rows of new actions. Gives how much more the chain now moves up than down."""
    upward, changed = 0.0, 0
    for state in states:  # with no branch, since none could be predicted
        chain.changed[_at(changed)] = state
        changed += int(policy[state] != chain.action[state])
    for at in range(changed):
        state, soon = chain.changed[at], chain.changed[min(at + _ROWS_AHEAD, changed - 1)]
        _prefetch_row(model, soon, policy[soon])
        action = policy[state]
        upward -= _count_moves(chain, state, -chain.gamma)[0]
        row = model.rows[state, action]
        first, slot, count, to = row[FIRST], row[SLOT], row[COUNT], chain.rows[state, FIRST]
        chain.action[state], chain.rows[state, COUNT] = action, count
        chain.reward[state] = model.expected_reward[state, action]
        if chain.dense:
            chain.rows[state, FIRST] = first
        for k in range(0 if chain.dense else np.int64(count)):
            target = model.successor[0, _at(slot + k)]
            chance = model.probability[_at(first + k)] * chain.active[target]
            chain.probability[_at(to + k)] = chance
            chain.successor[_at(to + k)] = target if chance else state
        up, stays = _count_moves(chain, state, chain.gamma)
        upward += up
        chain.repeats[state] = 1 / (1 - chain.gamma * stays)
    return upward


@inline
def _count_moves(chain: Chain, state: int, weight: float) -> tuple[float, float]:
    """Enters a row in `unmatched`. Gives its chance to move up less that down, and to stay."""
    first, count = chain.rows[state, FIRST], np.int64(chain.rows[state, COUNT])
    if chain.dense:
        for k in range(count):
            chain.unmatched[_at(k)] -= weight * chain.probability[_at(first + k)]
        return 0.0, chain.probability[first + state]
    upward = stays = 0.0
    for k in range(count):
        chance, target = chain.probability[_at(first + k)], chain.successor[_at(first + k)]
        chain.unmatched[target] -= weight * chance
        upward += chance * (int(target > state) - int(target < state))
        stays += chance * (target == state)
    return upward, stays
