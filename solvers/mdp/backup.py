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
    row, future = model.pattern[state] * actions + action, -0.0  # -0.0 adds no work
    for slot in range(slots):
        future += model.probability[_at(row * slots + slot)] * values[model.successor[state, slot]]
    value: float = model.expected_reward[model.pattern[state], action] + model.gamma * future
    return value


@inline
def _best_on_grid(model: Model, values: Floats, state: int, groups: int, slots: int) -> float:
    """The same sums for four actions at a time, which the processor makes in one vector."""
    weights, at, best = model.weights, model.pattern[state] * groups * (slots + 1) * 4, -np.inf
    for _ in range(groups):
        a = b = c = d = -0.0
        for slot in range(slots):
            value = values[model.successor[state, slot]]
            a, b = a + weights[_at(at)] * value, b + weights[_at(at + 1)] * value
            c, d = c + weights[_at(at + 2)] * value, d + weights[_at(at + 3)] * value
            at += 4
        a, b = weights[_at(at)] + model.gamma * a, weights[_at(at + 1)] + model.gamma * b
        c, d = weights[_at(at + 2)] + model.gamma * c, weights[_at(at + 3)] + model.gamma * d
        at += 4
        # Storing them side by side is what makes the compiler use a vector.
        model.scratch[0], model.scratch[1], model.scratch[2], model.scratch[3] = a, b, c, d
        top = max(max(a, c), max(b, d))
        best = top if groups == 1 else max(best, top)
    return best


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
        return _best_on_grid(model, values, state, 1, 4)
    if len(model.weights):
        groups = (model.rows.shape[1] + 3) // 4
        return _best_on_grid(model, values, state, groups, model.successor.shape[1])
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
