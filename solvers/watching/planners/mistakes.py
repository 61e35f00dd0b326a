"""The mistakes that are named in a planner, and the values that each one ends with."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from bellmanlab.solvers.runtime.arrays import Floats

UNSETTLED = "integers, with the change measured before rounding"
_ALL = ("value_iteration", "policy_iteration", "policy_evaluation")
_CONTROL, _EVALUATION = _ALL[:2], _ALL[2:]
# What to say, the algorithms in which it is made, and its variants.
MISTAKES: dict[str, tuple[str, tuple[str, ...], tuple[str, ...]]] = {
    "no_discount": ("You left gamma out", _ALL, ("no discount",)),
    "reward_discounted": (
        "You discounted the reward too, where gamma belongs only on what follows it",
        _ALL,
        ("reward discounted",),
    ),
    "no_max": (
        "You took a mean, or one action's value, where the best belongs",
        _CONTROL,
        ("mean", "sum", "min", "first action", "last action"),
    ),
    "wrong_next_state": (
        "You looked ahead from the state you were in, not the one you reached",
        _ALL,
        ("same state",),
    ),
    "bootstraps_past_end": (
        "You added the value of the next state even when the move ended the episode",
        _ALL,
        ("never ends",),
    ),
    "integer_table": (
        "Your table holds whole numbers, so each update loses its fraction",
        _ALL,
        ("integers", UNSETTLED),
    ),
    "assigned_not_added": (
        "Each outcome overwrote an earlier one, with = where += belongs",
        _ALL,
        ("last outcome", "repeats overwritten"),
    ),
    "no_probabilities": (
        "You summed the outcomes without weighing them by their probabilities",
        _ALL,
        ("unweighted",),
    ),
    "misplaced_brackets": (
        "A bracket is misplaced: the probability multiplies both the reward and the next value",
        _ALL,
        ("future unweighted", "reward unweighted"),
    ),
    "first_outcome_only": (
        "You used only the first outcome of an action",
        _ALL,
        ("first outcome",),
    ),
    "ending_not_paid": (
        "You dropped the reward of a move that ends the episode",
        _ALL,
        ("unpaid",),
    ),
    "best_starts_at_zero": (
        "Your search for the best action starts from 0, so no value can be negative",
        _CONTROL,
        ("at least 0",),
    ),
    "one_sweep": (
        "You stopped after one sweep, as happens when the old table is no copy or the change is "
        "taken from the last state alone",
        _ALL,
        ("sweep 1",),
    ),
    "too_few_sweeps": (
        "You stopped after a fixed number of sweeps, before the values had settled",
        _ALL,
        tuple(f"sweep {count}" for count in range(2, 31)),
    ),
    "change_without_abs": (
        "Your stopping rule lacks an absolute value, so falling values count as settled",
        _ALL,
        ("rises only",),
    ),
    "policy_ignored": (
        "You did not weigh the actions by the policy",
        _EVALUATION,
        ("mean", "sum", "max", "last action", "likeliest action"),
    ),
    "policy_not_improved": (
        "You returned the values of the first policy, before any improvement",
        ("policy_iteration",),
        ("first action", "mean"),
    ),
}
_SWEEPS = 150


def outcomes_of(variant: str, arguments: dict[str, Any]) -> Iterator[Floats | None]:
    """The values after sweeps in place, with two tables, and backward. None if unsettled."""
    if variant == UNSETTLED:
        for values in outcomes_of("integers", arguments):
            rounded = [] if values is None else values.tolist()
            exact = [_backup("", arguments, state, rounded) for state in range(len(rounded))]
            yield values if np.allclose(exact, rounded) else None
        return
    states = range(len(arguments["P"]))
    for in_place, order in ((True, states), (False, states), (True, states[::-1])):
        V = [0.0] * len(states)
        for sweep in range(1, _SWEEPS + 1):
            old = list(V)
            for state in order:
                V[state] = _backup(variant, arguments, state, V if in_place else old)
            changes = np.subtract(V, old)
            change = (changes if variant == "rises only" else np.abs(changes)).max()
            if change < 1e-3 or variant == f"sweep {sweep}":
                yield np.array(V)
                break
        else:
            yield None


def _backup(variant: str, arguments: dict[str, Any], state: int, V: list[float]) -> float:
    gamma = 1 if variant == "no discount" else arguments["gamma"]
    q = []
    for outcomes in arguments["P"][state]:
        if variant in ("first outcome", "last outcome"):
            outcomes = outcomes[:1] if variant == "first outcome" else outcomes[-1:]
        elif variant == "repeats overwritten":
            outcomes = {outcome[1]: outcome for outcome in outcomes}.values()
        total = 0.0
        for p, reached, reward, ended in outcomes:
            future = gamma * V[state if variant == "same state" else reached]
            future *= not ended or variant == "never ends"
            reward *= (
                gamma if variant == "reward discounted" else not (ended and variant == "unpaid")
            )
            total += reward * (1 if variant in ("unweighted", "reward unweighted") else p)
            total += future * (1 if variant in ("unweighted", "future unweighted") else p)
        q.append(total)
    policy = arguments["policy"][state] if "policy" in arguments else None
    right = sum(p * value for p, value in zip(policy, q, strict=True)) if policy else max(q)
    values: dict[str, float] = {
        "mean": sum(q) / len(q),
        "sum": sum(q),
        "min": min(q),
        "max": max(q),
        "first action": q[0],
        "last action": q[-1],
        "likeliest action": q[policy.index(max(policy))] if policy else right,
        "at least 0": max(right, 0),
        "integers": int(right),
    }
    return values.get(variant, right)
