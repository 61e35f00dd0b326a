"""The Bellman backup, and the actions that it finds best."""

import numpy as np

from solvers.arrays import Flags, Floats, Indices
from solvers.compiled import inline, kernel
from solvers.mdp import MDP, Model

# Values closer than this, relative to their size, differ by rounding only.
TIE = 1e-12
EPSILON = float(np.finfo(np.float64).eps)
# Stands in for infinity in a backup, where 0 * inf would not be 0.
HUGE = 1e300


@inline
def action_value(model: Model, values: Floats, state: int, action: int, slots: int) -> float:
    """q(s, a) = r(s, a) + gamma * sum over s' of p(s' | s, a) * v(s')."""
    pattern = model.pattern[state]
    future = -0.0  # unlike 0.0, adding it is no work
    for slot in range(slots):
        future += model.probability[pattern, action, slot] * values[model.successor[state, slot]]
    value: float = model.expected_reward[pattern, action] + model.gamma * future
    return value


@kernel
def fill_action_values(model: Model, values: Floats, states: Indices, q: Floats) -> None:
    _, actions, slots = model.probability.shape
    for state in states:
        for action in range(actions):
            q[state, action] = action_value(model, values, state, action, slots)


def action_values(mdp: MDP, values: Floats) -> Floats:
    """Q by one step of lookahead: 0 in inactive states, -inf for actions that a state lacks."""
    q = np.zeros((mdp.size, mdp.action_count))
    if np.isfinite(values).all():
        fill_action_values(mdp.model, values, mdp.active_states, q)
        return q
    fill_action_values(mdp.model, values.clip(-HUGE, HUGE), mdp.active_states, q)
    return np.where(np.abs(q) > HUGE**0.5, np.copysign(np.inf, q), q)


@kernel
def _mark_best(model: Model, q: Floats, states: Indices, margin: float, best: Flags) -> None:
    for state in states:
        rewards = model.expected_reward[model.pattern[state]]
        top = 0
        for action in range(1, q.shape[1]):
            if q[state, action] > q[state, top]:
                top = action
        least = q[state, top]
        if np.isfinite(least):
            # The reward counts toward the size, since it may have cancelled the rest.
            least -= margin + TIE * (abs(least) + abs(rewards[top]))
        for action in range(q.shape[1]):
            best[state, action] = q[state, action] >= least and rewards[action] > -np.inf


def best_actions(mdp: MDP, q: Floats, margin: float = 0.0) -> Flags:
    """[state, action]: the actions that tie for best, up to rounding error and `margin`."""
    best = np.zeros(q.shape, np.bool_)
    _mark_best(mdp.model, np.ascontiguousarray(q), mdp.active_states, margin, best)
    return best
