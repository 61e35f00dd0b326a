"""A sweep that can pause after any backup. A method's kernel is the textbook's loop on these."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from bellmanlab.solvers.mdp.backup import action_value, best_value, is_four_by_four
from bellmanlab.solvers.mdp.transitions import Model
from bellmanlab.solvers.runtime.arrays import Floats, Indices, Ints
from bellmanlab.solvers.runtime.jit import inline, specialized
from bellmanlab.solvers.runtime.memory import prefetch
from bellmanlab.solvers.runtime.records import Record

from ...clock import ITERATION, STEP, SWEEP, UPDATE


class SweepProgress(Record):
    delta: float  # the largest change so far in this sweep
    last_delta: float  # of the last whole sweep
    theta: float  # a sweep whose delta is no larger may have converged, so the kernel pauses
    position: int  # states backed up in this sweep
    last_end: int  # the `update` counter after the last whole sweep
    unshown: int  # backups that `table` lacks
    paused: bool


class Planner(NamedTuple):
    """It numbers the states that are not terminal from 0, since skipping the others is slow."""

    model: Model
    states: Indices  # the MDP's own number for each
    table: Floats  # V by those numbers, brought up to date at each pause
    V: Floats
    old_V: Floats  # what backups read: V itself in place, or else its copy from the last sweep
    Q: Floats  # has rows if the method keeps it
    pi: Floats  # has rows if the method evaluates a policy
    in_place: bool
    progress: SweepProgress
    clock: Ints
    until: Ints
    log: Floats  # has rows if each sweep is an iteration


@inline
def _is_usual(planner: Planner) -> bool:
    return is_four_by_four(planner.model)


sweep_kernel = specialized(_is_usual)


@inline
def q(planner: Planner, state: int, action: int) -> float:
    """The sum over s' and r of p(s', r | s, a) [r + gamma V(s')]."""
    return action_value(planner.model, planner.old_V, state, action)


@inline
def max_q(planner: Planner, state: int) -> float:
    """The largest q(s, a) over the actions."""
    prefetch(planner.model.successor[0], 4 * state + 512)  # A large grid outgrows the cache.
    return best_value(planner.model, planner.old_V, state)


@inline
def actions(planner: Planner) -> range:
    return range(planner.model.rows.shape[1])


@inline
def next_sweep(planner: Planner) -> bool:
    """Begin a sweep, or go on with one, unless it is time to pause."""
    progress = planner.progress
    if progress.paused:
        progress.paused = False
        return False
    if progress.position == 0 and not planner.in_place:
        for state in range(len(planner.states)):
            planner.old_V[state] = planner.V[state]
    return True


@inline
def states_to_sweep(planner: Planner) -> range:
    """The rest of this sweep, or as much of it as the timeline has asked for."""
    first, clock, until = planner.progress.position, planner.clock, planner.until
    wanted = min(until[UPDATE] - clock[UPDATE], until[STEP] - clock[STEP])
    last = first + min(wanted, len(planner.states) - first)
    return range(np.uint64(first), np.uint64(last))  # Unsigned indices need no check.


@inline
def end_sweep(planner: Planner, delta: float) -> None:
    """Count the backups, and pause if delta < theta or a counter has reached its limit."""
    progress, clock, count = planner.progress, planner.clock, len(states_to_sweep(planner))
    delta = progress.delta = max(delta, progress.delta)
    progress.position += count
    progress.unshown += count
    clock[UPDATE] += count if len(planner.states) else 1
    clock[STEP] += count
    if progress.position == len(planner.states):
        progress.position, progress.delta = 0, 0.0
        progress.last_delta, progress.last_end = delta, clock[UPDATE]
        clock[SWEEP] += 1
        if len(planner.log):
            log_iteration(planner.log, clock, delta)
    progress.paused = progress.position > 0 or delta <= progress.theta or at_limit(planner)
    if progress.paused:
        _show(planner)


@inline
def _show(planner: Planner) -> None:
    """Copy the new values to `table`: all of them, unless they came from this sweep alone."""
    progress = planner.progress
    first, end = progress.position - progress.unshown, progress.position
    if first < 0:
        first, end = 0, len(planner.states)
    for state in range(np.uint64(first), np.uint64(end)):
        planner.table[planner.states[state]] = planner.V[state]
    progress.unshown = 0


@inline
def log_iteration(log: Floats, clock: Ints, change: float) -> None:
    log[0, clock[ITERATION]], log[1, clock[ITERATION]] = change, clock[STEP]
    clock[ITERATION] += 1


@inline
def at_limit(planner: Planner) -> bool:
    reached = False
    for unit in range(len(planner.clock)):
        reached |= planner.clock[unit] >= planner.until[unit]
    return reached
