"""The kernels of the fast solver: sweeps in place behind a front that moves outward.

States are numbered by their distance from an ending, which is the way that values flow. Only
the states behind the front are swept, and of those only blocks whose successors have changed.
So a state takes a few dozen backups, however far away it is.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bellmanlab.solvers.mdp.backup import best_value, is_four_by_four
from bellmanlab.solvers.mdp.transitions import Model
from bellmanlab.solvers.runtime.arrays import Flags, Floats, Indices, Ints, as_index
from bellmanlab.solvers.runtime.jit import inline, kernel, specialized
from bellmanlab.solvers.runtime.records import Record, Records

BLOCK = 64
# The front moves at least this far each sweep, and fast enough that all its sweeps together
# cost no more than `_PATIENCE` backups a state.
_STRIDE, _PATIENCE = 3, 32
# Over-relaxation can diverge. So it is only a share of what would be best, has a cap, and needs
# ever smaller changes from one sweep of a block to the next.
_SHARE, MOST_RELAXATION, _FADE = 0.75, 0.2, 0.97
# Entries of `Sweeps.progress`: two blocks, the front's distance, and the backups still allowed.
FRONT, FIRST_STALE, REACH, ALLOWED = range(4)


class Block(Record):
    drift: float  # how far its values have moved since its readers were last told
    change: float  # the largest in its latest sweep
    small_change: float  # it is over-relaxed only after a change below this


class Readers(NamedTuple):
    """Those that read block b, itself among them, are `block[first[b]:first[b + 1]]`, in order."""

    first: Indices
    block: Indices


class Sweeps(NamedTuple):
    """Block 0 holds constants, such as the value of an ended episode. States follow it."""

    model: Model  # its chances are discounted already
    values: Floats  # [state]
    relaxation: NDArray[np.float32]  # [state]: how far past its backup it moves, for a change of 1
    blocks: Records
    distance: Indices  # [block]
    stale: Flags  # [block]
    readers: Readers
    progress: Ints
    threshold: float = 0.0


@kernel
def number_states(order: Indices, distance: Indices, number: Indices) -> None:
    for block in range(1, len(distance)):
        first = block * BLOCK
        # A backup must wait if it reads the one before it, so states equally far are spread out.
        is_level = block + 1 < len(distance) and distance[block] == distance[block + 1]
        for k, state in enumerate(order[first - BLOCK : first]):
            number[state] = first + (k % 8 * 8 + k // 8 if is_level else k)


@kernel
def list_readers(successor: Indices, latest: Indices, reads: Indices, readers: Readers) -> None:
    """Lists which block reads which, then sorts that by counting. `latest` is each one's reader."""
    count = 0
    for reader in range(1, len(latest)):
        reads[count, 0] = reads[count, 1] = latest[reader] = reader
        count += 1
        for state in successor[reader * BLOCK : (reader + 1) * BLOCK].flat:
            block = as_index(int(state) // BLOCK)
            reads[as_index(count), 0], reads[as_index(count), 1] = block, reader
            count += latest[block] != reader
            latest[block] = reader
    for entry in range(count):
        readers.first[reads[entry, 0]] += 1
    for block in range(1, len(readers.first)):
        readers.first[block] += readers.first[block - 1]
    for entry in range(count - 1, -1, -1):
        readers.first[reads[entry, 0]] -= 1
        readers.block[readers.first[reads[entry, 0]]] = reads[entry, 1]


@inline
def _is_usual(sweeps: Sweeps) -> bool:
    return is_four_by_four(sweeps.model) and sweeps.model.gamma == 1


@specialized(_is_usual)
def find_relaxation(sweeps: Sweeps) -> None:
    """A successor that is swept later will change about as its reader has, so allow for that now.

    With no rewards, and those successors worth -1, a backup gives the least chance of meeting one.
    """
    values = sweeps.values
    for state in range(BLOCK, len(values)):
        values[as_index(state)] = -1
    for state in range(BLOCK, len(values)):
        values[as_index(state)] = 0
        chance = -best_value(sweeps.model, values, as_index(state))
        sweeps.relaxation[as_index(state)] = min(_SHARE * chance, MOST_RELAXATION)


@inline
def _back_up(sweeps: Sweeps, first: int, count: int, relax: bool) -> float:
    """Back up `count` states from `first` on, and give the largest change."""
    values, largest = sweeps.values, 0.0
    relaxed = first if relax else 0  # Block 0 has none.
    for k in range(count):
        state = as_index(first + k)
        value = best_value(sweeps.model, values, state)
        change = value - values[state]
        values[state] = value + sweeps.relaxation[as_index(relaxed + k)] * change
        largest = max(largest, abs(change))
    return largest


@inline
def _sweep(sweeps: Sweeps) -> int:
    """Back up the stale blocks behind the front, and count the backups."""
    progress, readers, stale = sweeps.progress, sweeps.readers, sweeps.stale
    first_stale, backups = progress[FRONT], 0
    for position in range(progress[FIRST_STALE], progress[FRONT]):
        number, first = as_index(position), position * BLOCK
        if not stale[number]:
            continue
        block: Block = sweeps.blocks[number]
        stale[number], count = False, min(BLOCK, len(sweeps.values) - first)
        block.change = _back_up(sweeps, first, count, block.change < block.small_change)
        block.small_change *= _FADE
        block.drift += block.change
        backups += count
        if block.drift > sweeps.threshold:
            block.drift, first_stale = 0, min(first_stale, readers.block[readers.first[number]])
            for entry in range(readers.first[number], readers.first[number + 1]):
                stale[readers.block[as_index(entry)]] = True
    progress[FIRST_STALE] = first_stale
    return backups


@specialized(_is_usual)
def advance(sweeps: Sweeps) -> None:
    """Sweep until no block is stale, or the backups allowed are used up.

    Once none is stale, no backup would change a value by more than the threshold, apart from
    what over-relaxation adds.
    """
    progress, distance = sweeps.progress, sweeps.distance
    while progress[FIRST_STALE] < len(distance) and progress[ALLOWED] > 0:
        backups, front = _sweep(sweeps), progress[FRONT]
        progress[ALLOWED] -= backups
        progress[REACH] = max(progress[REACH], distance[front - 1]) + _STRIDE
        front = min(front + backups // (_PATIENCE * BLOCK), len(distance))
        while front < len(distance) and distance[front] <= progress[REACH]:
            front += 1
        progress[FRONT] = front
