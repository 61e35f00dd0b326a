"""Value iteration on action values (Sutton and Barto, exercise 4.10)."""

from typing import Literal

import numpy as np

from .core.parameters import AHEAD, SweepMethod, about_sweeps
from .core.sweep import (
    Planner,
    actions,
    end_sweep,
    next_sweep,
    q,
    states_to_sweep,
    sweep_kernel,
    value_arrays,
)


@sweep_kernel
def q_value_iteration(planner: Planner) -> None:
    Q = planner.Q  # V(s) holds the max over a of Q(s, a)
    while next_sweep(planner):
        old_V, V = value_arrays(planner)
        delta = 0.0
        for state in states_to_sweep(planner):
            best = -np.inf
            for action in actions(planner):
                Q[state, action] = q(planner, old_V, state, action)  # Σ p [r + γ V(s')]
                best = max(best, Q[state, action])
            delta, V[state] = max(delta, abs(best - old_V[state])), best
        end_sweep(planner, delta)


class QValueIteration(SweepMethod):
    name: Literal["q_value_iteration"] = "q_value_iteration"
    about = about_sweeps(
        title="Q-value iteration",
        summary="Value iteration that keeps a value for every action.",
        equation=r"Q(s,a) \leftarrow " + AHEAD % r"\max_{a'} Q(s',a')",
        table="q",
    )
    sweep = staticmethod(q_value_iteration)
