"""Fast optimal values: sweep in place outward from the endings, skipping what has not changed."""

import numpy as np

from solvers.arrays import Flags, Floats, Indices
from solvers.compiled import kernel
from solvers.mdp import MDP, Model
from solvers.pacing import tick
from solvers.planning import graph
from solvers.planning.backup import EPSILON, action_value
from solvers.planning.fates import Fates, best_rewards


@kernel
def _pass(model: Model, states: Indices, values: Floats) -> float:
    _, actions, slots = model.probability.shape
    change = 0.0
    for state in states:
        best = -np.inf
        for action in range(actions):
            best = max(best, action_value(model, values, state, action, slots))
        change = max(change, abs(best - values[state]))
        values[state] = best
    return change


def sweep_outward(mdp: MDP, fates: Fates | None, tolerance: float) -> tuple[Floats, float, int]:
    going_on, ending = best_rewards(mdp.model, mdp.active_states)
    values = np.zeros(mdp.size)
    if not len(mdp.active_states):
        return values, 0, 0
    if fates and going_on >= 0:
        return values, np.inf, 0
    states = mdp.active_states
    if fates:
        states = states[~fates.losing[states]]
        values[fates.losing] = -1e300
    for sweeps in range(1, 3000):
        change = _pass(mdp.model, states, values)
        tick()
        size = np.abs(values[states]).max(initial=0)
        horizon = (max(ending, 0) - going_on + size) / -going_on if fates else 1 / (1 - mdp.gamma)
        if change <= 4 * EPSILON * size:
            break
    return values, (change + 2 * EPSILON * size) * horizon, sweeps
