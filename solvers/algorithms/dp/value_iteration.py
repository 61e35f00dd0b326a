"""Value iteration (Sutton and Barto, section 4.4)."""

from typing import Literal

from .core.parameters import AHEAD, ALL_PRESETS, SweepMethod, about_sweeps
from .core.sweep import (
    Planner,
    end_sweep,
    max_q,
    next_sweep,
    states_to_sweep,
    sweep_kernel,
    value_arrays,
)


@sweep_kernel
def value_iteration(planner: Planner) -> None:
    while next_sweep(planner):
        old_V, V = value_arrays(planner)
        delta = 0.0
        for state in states_to_sweep(planner):
            v = old_V[state]
            V[state] = max_q(planner, old_V, state)  # max over a of Σ p(s', r | s, a) [r + γ V(s')]
            delta = max(delta, abs(v - V[state]))
        end_sweep(planner, delta)  # until delta < θ


class ValueIteration(SweepMethod):
    name: Literal["value_iteration"] = "value_iteration"
    about = about_sweeps(
        title="Value iteration",
        summary="Each sweep gives every state the value of its best action.",
        equation=r"V(s) \leftarrow \max_a " + AHEAD % "V(s')",
        suits=ALL_PRESETS,
    )
    sweep = staticmethod(value_iteration)
