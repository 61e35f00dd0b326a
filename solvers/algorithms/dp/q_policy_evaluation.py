"""Policy evaluation on action values (Sutton and Barto, exercise 4.3)."""

from typing import Literal

from .core.parameters import AHEAD, EvaluationMethod, about_sweeps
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
def q_policy_evaluation(planner: Planner) -> None:
    Q, pi = planner.Q, planner.pi  # V(s) holds Σ over a of π(a | s) Q(s, a)
    while next_sweep(planner):
        old_V, V = value_arrays(planner)
        delta = 0.0
        for state in states_to_sweep(planner):
            mean = 0.0
            for action in actions(planner):
                Q[state, action] = q(planner, old_V, state, action)  # Σ p [r + γ V(s')]
                if pi[state, action] > 0:
                    mean += pi[state, action] * Q[state, action]
            delta, V[state] = max(delta, abs(mean - old_V[state])), mean
        end_sweep(planner, delta)


class QPolicyEvaluation(EvaluationMethod):
    name: Literal["q_policy_evaluation"] = "q_policy_evaluation"
    about = about_sweeps(
        title="Policy evaluation of Q",
        summary="What each action is worth, if a given policy is followed after it.",
        equation=r"Q(s,a) \leftarrow " + AHEAD % r"\sum_{a'} \pi(a' \mid s')\,Q(s',a')",
        table="q",
    )
    sweep = staticmethod(q_policy_evaluation)
