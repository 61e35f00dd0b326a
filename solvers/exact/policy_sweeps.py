"""Optimal values off the grid: policy iteration that evaluates only as finely as it must."""

from itertools import cycle
from typing import NamedTuple

import numpy as np

from bellmanlab.solvers.mdp.backup import EPSILON, TIE, table_action_value
from bellmanlab.solvers.mdp.model import MDP
from bellmanlab.solvers.mdp.transitions import Model
from bellmanlab.solvers.runtime.arrays import Floats, Indices
from bellmanlab.solvers.runtime.jit import inline, kernel
from bellmanlab.solvers.runtime.memory import aligned

from .chain import Chain, backup
from .evaluation import Evaluator

# An evaluation leaves this share of the residual that the last improvement found.
_FINENESS = 0.03
_PASSES_BEFORE_LINEAR_SOLVES = 20_000
# With no more outcomes to a state, trying all of its actions is quicker than choosing among them.
_FEW_OUTCOMES = 32


class Greedy(NamedTuple):
    """No Q can rise by more than gamma times the values do, so most need no second look.

    The *rise* is a running sum of the largest increase of any value, from values of 0.
    """

    policy: Indices
    ceiling: Floats  # [state, action]: an earlier Q, less gamma times the rise till then
    runner_up: Floats  # [state]: a ceiling for all of the actions not taken
    seen: Floats  # [state]: its value after the last improvement


def sweep_policies(mdp: MDP, tolerance: float, start: Floats) -> tuple[Floats, float, int]:
    """With a discount: the values, a bound on their error, and the work in sweeps.

    Tolerance 0 asks for every digit.
    """
    model, values, horizon = mdp.model, aligned(start), 1 / (1 - mdp.gamma)
    ceiling, (runner_up, seen) = np.empty(model.expected_reward.shape), np.zeros((2, mdp.size))
    greedy = Greedy(np.empty(mdp.size, np.uint32), ceiling, runner_up, seen)
    _take_best_rewards(model.expected_reward, greedy)
    evaluator = Evaluator(model, mdp.active_states, greedy.policy)
    # News of a better action travels far in one sweep only if it runs the sweep's way. Turning
    # after every sweep would rock some policies to and fro.
    directions = cycle((evaluator.states, evaluator.backward, evaluator.backward, evaluator.states))
    # The end stays at 0 while all else may fall, which matters only if an action leads there.
    may_end = not model.dense and model.successor.max(initial=0) == mdp.end
    reachable = values if may_end else values[:-1]
    improve = _improve_dense if model.dense else _improve
    rise = travel = 0.0
    residual, changed, passes, least = np.inf, 1, 0, np.inf
    while passes < _PASSES_BEFORE_LINEAR_SOLVES:
        if passes or not np.count_nonzero(start):
            enough = tolerance / horizon / 2
            passes += evaluator.approach(
                values, max(enough, _FINENESS * residual if changed else 0)
            )
        increase, change = _largest_changes(reachable, seen)
        if change == np.inf:
            return start, np.inf, passes  # Shifting has run away. Linear solves cannot.
        travel += change  # No value has been larger, so this bounds the rounding of the ceilings.
        rise += increase + TIE * travel
        increase, residual, changed, size = improve(
            model, evaluator.chain, next(directions), values, greedy, rise
        )
        rise, travel, passes = rise + increase, travel + residual, passes + 1
        rounding = 4 * EPSILON * size
        error = (mdp.gamma * residual + rounding) * horizon
        if error <= tolerance or residual <= rounding or least <= residual <= 16 * rounding:
            return values, error, passes
        least = min(least, residual)
        if changed:
            evaluator.follow_policy()
    return values, np.inf, passes


@kernel
def _take_best_rewards(reward: Floats, greedy: Greedy) -> None:
    """While all values are 0, each Q is a reward."""
    for state in range(len(reward)):
        chosen, best, second = 0, -np.inf, -np.inf
        for action in range(reward.shape[1]):
            q = greedy.ceiling[state, action] = reward[state, action]
            chosen = action if q > best else chosen
            best, second = max(best, q), max(second, min(best, q))
        greedy.policy[state], greedy.runner_up[state] = chosen, second


@kernel
def _largest_changes(values: Floats, before: Floats) -> tuple[float, float]:
    """Upward, and in either direction. The latter is infinite if a value is no number."""
    increase, largest, is_finite = -np.inf, 0.0, True
    for state in range(len(values)):
        change = values[state] - before[state]
        increase, largest = max(increase, change), max(largest, abs(change))
        is_finite &= abs(change) < np.inf
    return increase, largest if is_finite else np.inf


@kernel
def _improve(
    model: Model, chain: Chain, states: Indices, values: Floats, greedy: Greedy, rise: float
) -> tuple[float, float, int, float]:
    """A greedy sweep in place.

    Gives the largest increase, the largest change, the actions changed and the largest value.
    """
    increase = residual = size = 0.0
    changed, risen = 0, model.gamma * rise
    has_few_outcomes = len(model.probability) <= _FEW_OUTCOMES * len(values)
    for state in states:
        kept, most_risen = greedy.policy[state], risen + model.gamma * increase
        if has_few_outcomes and greedy.runner_up[state] >= values[state] - most_risen:
            best = _try_all(model, values, greedy, state, risen)
        else:
            best = backup(chain, values, state)
            if greedy.runner_up[state] >= best - most_risen:
                best = _try_rivals(model, values, greedy, state, risen, best, best - most_risen)
        changed += greedy.policy[state] != kept
        change = best - values[state]
        values[state] = greedy.seen[state] = best
        increase, residual = max(increase, change), max(residual, abs(change))
        size = max(size, abs(best))
    return increase, residual, changed, size


@kernel
def _improve_dense(
    model: Model, chain: Chain, states: Indices, values: Floats, greedy: Greedy, rise: float
) -> tuple[float, float, int, float]:
    """The same, an action at a time as the rows lie in memory, and so not in place."""
    best, ceiling, risen = greedy.seen, greedy.ceiling, model.gamma * rise
    for state in states:
        best[state] = backup(chain, values, state)
        ceiling[state, chain.action[state]] = best[state] - risen
    for action in range(ceiling.shape[1]):
        for state in range(len(values) - 1):
            is_rival = model.active[state] and action != chain.action[state]
            if is_rival and ceiling[state, action] >= best[state] - risen:
                q = table_action_value(model, values, state, action)
                ceiling[state, action] = q - risen
                if q > best[state]:
                    best[state], greedy.policy[state] = q, action
    increase = residual = size = 0.0
    changed = 0
    for state in states:
        change, values[state] = best[state] - values[state], best[state]
        increase, residual = max(increase, change), max(residual, abs(change))
        size = max(size, abs(best[state]))
        changed += greedy.policy[state] != chain.action[state]
    return increase, residual, changed, size


@inline
def _try_all(model: Model, values: Floats, greedy: Greedy, state: int, risen: float) -> float:
    """Takes the best action, and gives its Q. The old ceilings still hold, so they are left."""
    chosen, best, second = 0, -np.inf, -np.inf
    for action in range(model.rows.shape[1]):
        q = table_action_value(model, values, state, action)
        chosen = action if q > best else chosen
        best, second = max(best, q), max(second, min(best, q))
    greedy.policy[state], greedy.runner_up[state] = chosen, second - risen
    return best


@inline
def _try_rivals(
    model: Model, values: Floats, greedy: Greedy, state: int, risen: float, best: float, bar: float
) -> float:
    """Likewise, among the policy's action, which is worth `best`, and those that reach the bar."""
    kept = chosen = int(greedy.policy[state])
    ceiling, top, second = greedy.ceiling[state], -np.inf, -np.inf
    ceiling[kept] = best - risen
    for action in range(len(ceiling)):
        if ceiling[action] >= bar and action != kept:
            q = table_action_value(model, values, state, action)
            ceiling[action] = q - risen
            chosen, best = action if q > best else chosen, max(best, q)
        top, second = max(top, ceiling[action]), max(second, min(top, ceiling[action]))
    greedy.policy[state], greedy.runner_up[state] = chosen, second
    return best
