"""An MDP as a learner meets it: one sampled outcome at a time."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bellmanlab.solvers.mdp import graph
from bellmanlab.solvers.mdp.model import MDP
from bellmanlab.solvers.mdp.transitions import COUNT, FIRST, SLOT
from bellmanlab.solvers.runtime.arrays import Flags, Floats, Indices, Ints
from bellmanlab.solvers.runtime.errors import InputError
from bellmanlab.solvers.runtime.jit import inline, kernel
from bellmanlab.solvers.runtime.records import Index, Record, Records, index
from bellmanlab.solvers.runtime.rng import WHOLE, Generator, draw, draw_whole


class GivenStep(Record):
    reward: float
    state: Index
    action: Index
    successor: Index
    outcome: Index  # the same for steps with the same reward and successor
    is_last: bool  # of its episode, which is cut short unless the successor ends it


_NONE_GIVEN = GivenStep.empty(0)

# A guide table (Chen and Asau, 1974) cuts the draws into equal buckets, and gives each row's slot
# for each bucket. It is quicker than the bounds only while it stays in the processor's cache.
Guide = NDArray[np.uint8]
_BUCKETS, _MOST_GUIDED_ROWS = 256, 512
_BUCKET_SIZE = WHOLE // _BUCKETS
_UNSETTLED = 255  # A bound lies inside the bucket.


class OutcomeRow(Record):
    """The model's row for a pattern and an action. A certain outcome is a row of its own."""

    # Its first three bounds again: a step would otherwise wait for `first` before reading them.
    bound_0: int
    bound_1: int
    bound_2: int
    first: Index
    count: Index
    slot: Index


class Environment(NamedTuple):
    """Chances are kept as *bounds*: for each outcome, the last whole draw that picks it."""

    actions: Index
    rows: Records  # OutcomeRows, flat by [pattern, action]
    successor: Indices  # flat by [line, slot]
    line_length: Index  # 0 if all states share one line
    pattern: Indices  # [state]
    reward: Floats  # [outcome]
    bounds: Ints  # [outcome]
    guide: Guide  # flat by [bucket, row]; empty unless the states share a few patterns
    active: Flags  # [state]
    starts: Indices
    start_bounds: Ints  # empty if all starts are equally likely
    given: Records = _NONE_GIVEN  # GivenSteps, which replace all choosing and sampling


class Reach(NamedTuple):
    """Where the agent can get to."""

    states: Flags
    trapped: Flags  # those of them from which no ending can be reached


def bounds_of(probabilities: Floats) -> Ints:
    """Flat. Each row, along the last axis, ends on the last draw of all."""
    sums = probabilities.cumsum(axis=-1)
    shares = sums / np.maximum(sums[..., -1:], 1e-300)
    bounds: Ints = np.ceil(shares.ravel() * WHOLE).astype(np.int64) - 1
    return bounds


def new_environment(mdp: MDP, exploring_starts: bool) -> Environment:
    model = mdp.model
    starts = mdp.active_states if exploring_starts else mdp.starts
    if not len(starts):
        raise InputError(
            f"An episode has nowhere to begin: every {mdp.space.noun} is a wall, a terminal or "
            "a jump. Add an ordinary one."
        )
    chances = mdp.start_probability
    equal = exploring_starts or (chances == chances[0]).all()
    rows = OutcomeRow.empty(len(model.rows) * mdp.action_count)
    bounds = np.empty(len(model.probability), np.int64)
    _fill_rows(model.rows.reshape(len(rows), -1), model.probability, rows, bounds)
    is_guided = model.is_grid and len(rows) <= _MOST_GUIDED_ROWS
    guide = np.full((_BUCKETS * is_guided, len(rows)), _UNSETTLED, np.uint8)
    if is_guided:
        _fill_guide(guide, rows, bounds)
    return Environment(
        index(mdp.action_count),
        rows,
        model.successor.ravel(),
        index(model.successor.shape[1] * model.is_grid),
        model.pattern,
        mdp.reward,
        bounds,
        guide.ravel(),
        model.active,
        starts,
        np.empty(0, np.int64) if equal else bounds_of(chances),
    )


@kernel
def _fill_rows(model_rows: Indices, probability: Floats, rows: Records, bounds: Ints) -> None:
    for number in range(len(rows)):
        first, count = int(model_rows[number, FIRST]), int(model_rows[number, COUNT])
        total, so_far, possible, last = 0.0, 0.0, 0, 0
        for k in range(count):
            total += probability[first + k]
            if probability[first + k] > 0:
                possible, last = possible + 1, k
        for k in range(count):
            so_far += probability[first + k]
            bounds[first + k] = math.ceil(so_far / max(total, 1e-300) * WHOLE) - 1
        row: OutcomeRow = rows[number]
        row.first, row.count, row.slot = first, count, model_rows[number, SLOT]
        if possible == 1:  # It takes no draw.
            row.first, row.count, row.slot = first + last, 1, row.slot + last
        row.bound_0 = bounds[first] if count > 1 else WHOLE
        row.bound_1 = bounds[first + 1] if count > 2 else WHOLE
        row.bound_2 = bounds[first + 2] if count > 3 else WHOLE


@kernel
def _fill_guide(guide: Guide, rows: Records, bounds: Ints) -> None:
    for number in range(len(rows)):
        row: OutcomeRow = rows[number]
        bucket = 0
        for k in range(row.count):
            bound = bounds[row.first + k]
            for settled in range(bucket, (bound + 1) // _BUCKET_SIZE):
                guide[settled, number] = row.slot + k
            bucket = bound // _BUCKET_SIZE + 1


@inline
def below(generator: Generator, count: int) -> Index:
    """One of 0 to count - 1, each as likely."""
    return index(draw(generator) * count)


@inline
def _passes(drawn: int, bound: int) -> Index:
    """1 if the draw is above the bound. The processor could not predict a branch on that."""
    return index((np.uint64(bound) - np.uint64(drawn)) >> np.uint64(63))


@inline
def pick(generator: Generator, bounds: Ints, first: Index, count: Index) -> Index:
    """A draw among the `count` bounds that begin at `first`."""
    return _search(draw_whole(generator), bounds, first, count)


@inline
def _search(drawn: int, bounds: Ints, first: Index, count: Index) -> Index:
    at = first
    while count > 1:
        half = index(count >> 1)
        at = index(at + half * _passes(drawn, bounds[index(at + half - 1)]))
        count = index(count - half)
    return index(at - first)


@inline
def sample_start(world: Environment, generator: Generator) -> Index:
    if len(world.start_bounds):
        count = index(len(world.starts))
        return index(world.starts[pick(generator, world.start_bounds, index(0), count)])
    return index(world.starts[below(generator, len(world.starts)) if len(world.starts) > 1 else 0])


@inline
def _slot_of(world: Environment, number: Index, drawn: int) -> Index:
    """The outcome that a draw picks in a row, by the quickest way that the row allows."""
    row: OutcomeRow = world.rows[number]
    if len(world.guide):
        bucket = drawn // _BUCKET_SIZE
        slot = index(world.guide[np.uint64(bucket * len(world.rows)) + np.uint64(number)])
        if slot != _UNSETTLED:
            return slot
    if row.count > 4:
        return index(row.slot + _search(drawn, world.bounds, row.first, row.count))
    k = _passes(drawn, row.bound_0) + _passes(drawn, row.bound_1) + _passes(drawn, row.bound_2)
    return index(row.slot + k)


@inline
def sample_outcome(
    world: Environment, generator: Generator, state: Index, action: Index
) -> tuple[float, Index, Index]:
    """The reward, the successor, and the slot that they come from."""
    number, line = index(world.pattern[state] * world.actions + action), state * world.line_length
    row: OutcomeRow = world.rows[number]
    if row.count == 1 and row.slot == action:
        # A move that goes as intended. The processor can fetch its successor before it has the row.
        return world.reward[row.first], world.successor[line + action], index(action)
    slot = _slot_of(world, number, draw_whole(generator)) if row.count > 1 else row.slot
    return world.reward[index(row.first + slot - row.slot)], world.successor[line + slot], slot


def find_reach(mdp: MDP, starts: Indices, taken: Flags) -> Reach:
    """What can be reached by the actions marked in `taken`, which is [state, action]."""
    reached = graph.walk_forward(mdp, taken, starts) & mdp.model.active
    return Reach(reached, reached & ~graph.walk_back(mdp, taken, ~mdp.model.active).reached)
