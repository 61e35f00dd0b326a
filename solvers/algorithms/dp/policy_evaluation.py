"""Iterative policy evaluation (Sutton and Barto, section 4.1)."""

from typing import Literal

from .core.parameters import MEAN, EvaluationMethod, about_sweeps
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
def policy_evaluation(planner: Planner) -> None:
    pi = planner.pi
    while next_sweep(planner):
        old_V, V = value_arrays(planner)
        delta = 0.0
        for state in states_to_sweep(planner):
            mean = 0.0  # Σ over a of π(a | s) Σ p(s', r | s, a) [r + γ V(s')]
            for action in actions(planner):
                if pi[state, action] > 0:
                    mean += pi[state, action] * q(planner, old_V, state, action)
            delta, V[state] = max(delta, abs(mean - old_V[state])), mean
        end_sweep(planner, delta)  # until delta < θ


class PolicyEvaluation(EvaluationMethod):
    name: Literal["policy_evaluation"] = "policy_evaluation"
    about = about_sweeps(
        title="Policy evaluation",
        summary="What each state is worth to an agent that follows a given policy.",
        equation=rf"V(s) \leftarrow {MEAN}",
    )
    sweep = staticmethod(policy_evaluation)
