"""Cells with the same tiles around them behave alike, so only the first is worked out.

A cell's surroundings are one number, made of its own tile and those that its moves can meet.
"""

from typing import NamedTuple

import numpy as np

from bellmanlab.solvers.runtime.arrays import Flags, Indices, Ints, as_index
from bellmanlab.solvers.runtime.jit import inline

NO_EXAMPLE = -1
_NEAR_EDGE, _EMPTY = -1, -2
# With more cells in them, the same surroundings would seldom come twice.
_MOST_CELLS = 12
_CACHE_BITS = 12


class Surroundings(NamedTuple):
    offsets: Ints  # from a cell to those that make up its number
    bits: int  # for each of them
    reach: int  # the most rows or columns that an offset spans
    covers: Flags  # [tile]: whether every move from it stays among those cells
    by_column: Ints  # the numbers of the row in hand
    # A cache by hash: the number that was last put in a place, and a state that has it.
    numbers: Ints
    examples: Indices

    def forget(self) -> None:
        self.numbers.fill(_EMPTY)


def plan_surroundings(shape: tuple[int, int], winds: Ints, directions: Ints) -> Surroundings:
    """`winds` is by tile. They are covered from the weakest up, for as long as there is room."""
    rows, columns = shape
    bits, offsets, reach = len(winds).bit_length(), {0}, 0
    by_tile = [(max(abs(down), abs(right)) + 1, down, right) for down, right in winds.tolist()]
    covered = set()
    for length, wind_down, wind_right in sorted(set(by_tile)):
        # A walk is diagonal for as long as both parts of its push last.
        wider = offsets | {
            max(-steps, min(wind_down + down, steps)) * columns
            + max(-steps, min(wind_right + right, steps))
            for down, right in directions.tolist()
            for steps in range(1, length + 1)
        }
        if len(wider) > min(_MOST_CELLS, 63 // bits):
            break
        offsets, reach = wider, length
        covered.add((length, wind_down, wind_right))
    places = min(1 << (rows * columns).bit_length(), 1 << _CACHE_BITS)
    return Surroundings(
        offsets=np.array(list(offsets)),
        bits=bits,
        reach=reach,
        covers=np.array([wind in covered for wind in by_tile]),
        by_column=np.empty(columns, np.int64),
        numbers=np.empty(places, np.int64),
        examples=np.empty(places, np.uint32),
    )


@inline
def survey_row(surroundings: Surroundings, tiles: Indices, row: int) -> None:
    """Fill `by_column`, an offset at a time, so that several cells share each instruction."""
    numbers, reach = surroundings.by_column, surroundings.reach
    columns = len(numbers)
    numbers[:] = _NEAR_EDGE
    if not reach <= row < len(tiles) // columns - reach:
        return
    for column in range(reach, columns - reach):
        numbers[np.uint64(column)] = 0
    for offset in surroundings.offsets:
        for column in range(reach, columns - reach):
            tile = np.int64(tiles[np.uint64(row * columns + column + offset)])
            numbers[np.uint64(column)] = numbers[np.uint64(column)] << surroundings.bits | tile


@inline
def find_example(surroundings: Surroundings, column: int) -> int:
    """An earlier state with the surroundings of this column's cell, or `NO_EXAMPLE`."""
    number = surroundings.by_column[as_index(column)]
    place = _place(surroundings, number)
    return surroundings.examples[place] if surroundings.numbers[place] == number else NO_EXAMPLE


@inline
def keep_example(surroundings: Surroundings, column: int, tile: int, state: int) -> None:
    number = surroundings.by_column[as_index(column)]
    if number != _NEAR_EDGE and surroundings.covers[tile]:
        place = _place(surroundings, number)
        surroundings.numbers[place], surroundings.examples[place] = number, state


@inline
def _place(surroundings: Surroundings, number: int) -> int:
    """Fibonacci hashing."""
    mixed = (number * 0x61C8864680B583EB) >> (64 - _CACHE_BITS)
    return as_index(mixed & (len(surroundings.numbers) - 1))
