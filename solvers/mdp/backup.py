"""The Bellman backup, and the actions that it finds best."""

import numpy as np

from bellmanlab.solvers.runtime.arrays import Flags, Floats, Indices
from bellmanlab.solvers.runtime.jit import inline, inline_reduction, kernel

from .model import MDP
from .transitions import COUNT, FIRST, SLOT, Model

# Values closer than this, relative to their size, differ by rounding only.
TIE = 1e-12
EPSILON = float(np.finfo(np.float64).eps)
# Stands in for infinity in a backup, where 0 * inf would not be 0.
HUGE = 1e300
_LONG_ROW = 12
_at = np.uint64  # An unsigned index needs no check for being negative.


@inline
def is_four_by_four(model: Model) -> bool:
    """The usual grid. With its sizes as constants, the compiler unrolls the loops."""
    return len(model.successor) > 1 and model.successor.shape[1] == 4 and model.rows.shape[1] == 4


@inline
def _on_grid(
    model: Model, values: Floats, state: int, action: int, actions: int, slots: int
) -> float:
    first, future = model.pattern[state] * (slots + 1) * actions + action, -0.0  # -0.0 adds no work
    for slot in range(slots):
        future += model.weights[_at(first + slot * actions)] * values[model.successor[state, slot]]
    value: float = model.weights[_at(first + slots * actions)] + model.gamma * future
    return value


@inline_reduction
def dot(chances: Floats, values: Floats) -> float:
    total = 0.0
    for k in range(len(chances)):
        total += chances[k] * values[k]
    return total


@inline
def expected_value(
    p: Floats, to: Indices, values: Floats, first: int, slot: int, count: int, dense: bool
) -> float:
    """Of the successors in a table's row."""
    future, done = -0.0, 0
    if dense:
        future, done = dot(p[first : first + count], values), count
    elif count >= _LONG_ROW:
        # Four sums at once, since each addition must wait for the one before it.
        a = b = c = d = 0.0
        done = count - count % 4
        for k in range(0, done, 4):
            a += p[_at(first + k)] * values[to[_at(slot + k)]]
            b += p[_at(first + k + 1)] * values[to[_at(slot + k + 1)]]
            c += p[_at(first + k + 2)] * values[to[_at(slot + k + 2)]]
            d += p[_at(first + k + 3)] * values[to[_at(slot + k + 3)]]
        future = (a + b) + (c + d)
    for k in range(done, count):
        future += p[_at(first + k)] * values[to[_at(slot + k)]]
    return future


@inline
def table_action_value(model: Model, values: Floats, state: int, action: int) -> float:
    first, slot = model.rows[state, action, FIRST], model.rows[state, action, SLOT]
    count, p, to = model.rows[state, action, COUNT], model.probability, model.successor[0]
    future = expected_value(p, to, values, first, slot, count, model.dense)
    value: float = model.expected_reward[state, action] + model.gamma * future
    return value


@inline
def action_value(model: Model, values: Floats, state: int, action: int) -> float:
    """q(s, a) = r(s, a) + gamma * sum over s' of p(s' | s, a) * v(s')."""
    if len(model.successor) == 1:
        return table_action_value(model, values, state, action)
    if is_four_by_four(model):
        return _on_grid(model, values, state, action, 4, 4)
    return _on_grid(model, values, state, action, model.rows.shape[1], model.successor.shape[1])


@inline
def best_value(model: Model, values: Floats, state: int) -> float:
    """max over a of q(s, a)."""
    if is_four_by_four(model):
        a, b = _on_grid(model, values, state, 0, 4, 4), _on_grid(model, values, state, 1, 4, 4)
        c, d = _on_grid(model, values, state, 2, 4, 4), _on_grid(model, values, state, 3, 4, 4)
        # Storing them side by side is what makes the compiler use a vector.
        model.scratch[0], model.scratch[1], model.scratch[2], model.scratch[3] = a, b, c, d
        return max(max(a, c), max(b, d))
    best = -np.inf
    for action in range(model.rows.shape[1]):
        best = max(best, action_value(model, values, state, action))
    return best


@kernel
def fill_action_values(model: Model, values: Floats, states: Indices, q: Floats) -> None:
    for state in states:
        for action in range(q.shape[1]):
            q[state, action] = action_value(model, values, state, action)


def action_values(mdp: MDP, values: Floats) -> Floats:
    """Q by one step of lookahead: 0 in inactive states, -inf for actions that a state lacks."""
    q = np.zeros((mdp.size, mdp.action_count))
    if np.isfinite(values).all():
        fill_action_values(mdp.model, values, mdp.active_states, q)
        return q
    fill_action_values(mdp.model, values.clip(-HUGE, HUGE), mdp.active_states, q)
    return np.where(np.abs(q) > HUGE**0.5, np.copysign(np.inf, q), q)


@kernel
def _mark_best(
    model: Model, q: Floats, states: Indices, margin: float, most: float, best: Flags
) -> None:
    for state in states:
        rewards = model.expected_reward[model.pattern[state]]
        top = 0
        for action in range(1, q.shape[1]):
            if q[state, action] > q[state, top]:
                top = action
        least = q[state, top]
        if np.isfinite(least):
            # The reward counts toward the size, since it may have cancelled the rest.
            least -= min(margin + TIE * (abs(least) + abs(rewards[top])), most)
        for action in range(q.shape[1]):
            best[state, action] = q[state, action] >= least and rewards[action] > -np.inf


def best_actions(mdp: MDP, q: Floats, margin: float = 0.0, most: float = np.inf) -> Flags:
    """[state, action]: ties for best, up to rounding error plus `margin`, or `most` if less."""
    best = np.zeros(q.shape, np.bool_)
    _mark_best(mdp.model, np.ascontiguousarray(q), mdp.active_states, margin, most, best)
    return best
