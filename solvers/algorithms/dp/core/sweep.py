"""A sweep that can pause after any backup. A method's kernel is the textbook's loop on these."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from bellmanlab.solvers.mdp.backup import action_value, best_value, is_four_by_four
from bellmanlab.solvers.mdp.transitions import Model
from bellmanlab.solvers.runtime.arrays import Floats, Indices, Ints
from bellmanlab.solvers.runtime.jit import inline, inline_view, specialized
from bellmanlab.solvers.runtime.memory import prefetch
from bellmanlab.solvers.runtime.records import Record

from ...clock import ITERATION, STEP, SWEEP, UPDATE


class SweepProgress(Record):
    delta: float  # the largest change so far in this sweep
    last_delta: float  # of the last whole sweep
    theta: float  # a sweep whose delta is no larger may have converged, so the kernel pauses
    position: int  # states backed up in this sweep
    last_end: int  # the `update` counter after the last whole sweep
    unshown: int  # backups since the process's table was last brought up to date
    paused: bool


class Planner(NamedTuple):
    """It numbers the states that are not terminal from 0, since skipping the others is slow."""

    model: Model
    states: Indices  # the MDP's own number for each
    arrays: Floats  # [turn, state]: two that take turns to be V, or one that is swept in place
    Q: Floats  # has rows if the method keeps it
    pi: Floats  # has rows if the method evaluates a policy
    progress: SweepProgress
    clock: Ints
    until: Ints
    log: Floats  # has rows if each sweep is an iteration


@inline
def _is_usual(planner: Planner) -> bool:
    return is_four_by_four(planner.model)


sweep_kernel = specialized(_is_usual)


@inline_view
def value_arrays(planner: Planner) -> tuple[Floats, Floats]:
    """The values that this sweep reads, and those that it writes. In place, they are the same."""
    arrays, sweeps = planner.arrays, planner.clock[SWEEP]
    return arrays[sweeps & (len(arrays) - 1)], arrays[(sweeps + 1) & (len(arrays) - 1)]


@inline
def q(planner: Planner, V: Floats, state: int, action: int) -> float:
    """The sum over s' and r of p(s', r | s, a) [r + gamma V(s')]."""
    return action_value(planner.model, V, state, action)


@inline
def max_q(planner: Planner, V: Floats, state: int) -> float:
    """The largest q(s, a) over the actions."""
    prefetch(planner.model.successor[0], 4 * state + 512)  # A large grid outgrows the cache.
    return best_value(planner.model, V, state)


@inline
def actions(planner: Planner) -> range:
    return range(planner.model.rows.shape[1])


@inline
def next_sweep(planner: Planner) -> bool:
    """Begin a sweep, or go on with one, unless it is time to pause."""
    was_paused, planner.progress.paused = planner.progress.paused, False
    return not was_paused


@inline
def states_to_sweep(planner: Planner) -> range:
    """The rest of this sweep, or as much of it as the timeline has asked for."""
    first, clock, until = planner.progress.position, planner.clock, planner.until
    wanted = min(until[UPDATE] - clock[UPDATE], until[STEP] - clock[STEP])
    return _between(first, first + min(max(wanted, 0), len(planner.states) - first))


@inline
def _between(first: int, end: int) -> range:
    return range(np.uint64(first), np.uint64(end))  # Unsigned indices need no check.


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
