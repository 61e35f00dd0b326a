"""Rounds that leave the policy as it is, which a run may need by the million, in one kernel."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from bellmanlab.solvers.mdp.backup import TIE, action_value, best_value
from bellmanlab.solvers.runtime.arrays import Flags, Floats
from bellmanlab.solvers.runtime.jit import inline, kernel
from bellmanlab.solvers.runtime.records import Record

from ...clock import ITERATION, PHASE, STEP, SWEEP, UPDATE
from ..policy_evaluation import policy_evaluation
from .sweep import Planner, at_limit, log_iteration, value_arrays


class RoundProgress(Record):
    first_sweep: int  # the `sweep` counter when the round began
    solved_at: int  # the `update` counter after the last linear solve
    repaired: int  # states in which the given policy never ended
    evaluated: bool
    took_exact_policy: bool


class Rounds(NamedTuple):
    progress: RoundProgress
    old_V: Floats  # as the round began, by the planner's numbers; the flags go by the MDP's
    changed: Flags  # [state]: by the last improvement
    may_rest: Flags  # [state]: in a free loop, where improvement looks further than one step
    sweeps: int  # the most that an evaluation takes


@kernel
def run_rounds(planner: Planner, rounds: Rounds, theta: float, check_at: int, log: Floats) -> None:
    """Pauses before an improvement that changes the policy, or after which the run is judged."""
    clock, until, sweep, limit = (
        planner.clock,
        planner.until,
        planner.progress,
        planner.until[SWEEP],
    )
    while True:
        if not rounds.progress.evaluated:
            last = rounds.progress.first_sweep + rounds.sweeps
            until[SWEEP] = min(limit, last)
            policy_evaluation(planner)
            until[SWEEP] = limit
            if sweep.position or (clock[SWEEP] < last and sweep.last_delta > sweep.theta):
                return
            rounds.progress.evaluated = True
            clock[PHASE] += 1
        elif clock[ITERATION] + 1 < check_at and _residual_if_stable(planner, rounds) > theta:
            count_round(planner, rounds, log)
            for state in planner.states:
                rounds.changed[state] = False
        else:
            return
        if at_limit(planner):
            return


@inline
def _residual_if_stable(planner: Planner, rounds: Rounds) -> float:
    """The most that a backup would change a value; -1 if the policy may not be greedy."""
    residual, V = 0.0, value_arrays(planner)[0]
    for state in range(len(planner.states)):
        best, own = best_value(planner.model, V, state), -np.inf
        for action in range(planner.pi.shape[1]):
            if planner.pi[state, action] == 1:
                own = action_value(planner.model, V, state, action)
        if own < best - TIE * abs(best) or (rounds.may_rest[planner.states[state]] and best <= 0):
            return -1
        residual = max(residual, abs(best - V[state]))
    return residual


@kernel
def count_round(planner: Planner, rounds: Rounds, log: Floats) -> None:
    clock, V, change = planner.clock, value_arrays(planner)[0], 0.0
    for state in range(len(V)):
        change = max(change, abs(V[state] - rounds.old_V[state]))
        rounds.old_V[state] = V[state]
    clock[UPDATE] += 1
    clock[STEP] += len(planner.states)
    clock[PHASE] += 1
    log_iteration(log, clock, change)
    rounds.progress.evaluated, rounds.progress.first_sweep = False, clock[SWEEP]
