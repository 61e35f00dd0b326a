"""Compiles a world to an MDP. A cell is a state, and a direction is a slot."""

from collections.abc import Callable
from functools import partial

import numpy as np

from bellmanlab.solvers.mdp.model import MDP
from bellmanlab.solvers.mdp.transitions import expected_by_slot, grid_model
from bellmanlab.solvers.runtime.arrays import Flags, Floats, Indices, Ints, as_index
from bellmanlab.solvers.runtime.errors import TooLarge
from bellmanlab.solvers.runtime.jit import inline, kernel
from bellmanlab.solvers.runtime.limits import LIMITS, claim

from .items import STAND_INS, join_layers, layer_map
from .reward_timing import ENDS, KINDS, NONE, STAYS, TileRules, arrive
from .spec import DIRECTIONS, World
from .surroundings import (
    NO_EXAMPLE,
    Surroundings,
    find_example,
    keep_example,
    plan_surroundings,
    survey_row,
)

Cell = tuple[int, int]
Direction = tuple[int, int]
# Successors and patterns by state, the keys of the patterns, and how many there are.
_Compiled = tuple[Indices, Indices, Indices, int]
# Few maps have more. One that does is compiled again, with room for a pattern in every cell.
_USUAL_PATTERNS = 2000


def compile_world(world: World) -> MDP:
    named_tiles, index = world.legend
    tiles = list(named_tiles.values())
    changes = any(tile.is_item or tile.door for tile in tiles)
    tiles += STAND_INS if changes else []
    end, columns, leave = index.size, index.shape[1], world.timing == "leave"

    rewards: dict[float, int] = {}
    slips: dict[float, int] = {}

    def position(distinct: dict[float, int], own: float | None, otherwise: float) -> int:
        return distinct.setdefault(otherwise if own is None else own, len(distinct))

    wall = np.array([tile.wall for tile in tiles])
    terminal = np.array([tile.terminal for tile in tiles])
    jump = np.array([t.jump[0] * columns + t.jump[1] if t.jump else NONE for t in tiles])
    ordinary = ~wall & ~terminal & (jump == NONE)
    rules = TileRules(
        wall=wall,
        active=~wall if leave else ordinary,
        exit_to=np.where(terminal & leave, end, jump),
        wind=np.array([tile.wind or (0, 0) for tile in tiles]),
        reward=np.array([position(rewards, tile.reward, world.step_reward) for tile in tiles]),
        slip=np.array([position(slips, tile.slip, world.slip) for tile in tiles]),
        bump_reward=NONE if world.bump_reward is None else position(rewards, world.bump_reward, 0),
        pays_on_leaving=leave,
    )
    directions, probability_by_slip = _directions(world, np.array(list(slips), np.float64))

    reward_list = np.array(list(rewards), np.float64)
    compile_map = partial(
        _compile_map, rules, directions, plan_surroundings(index.shape, rules.wind, directions)
    )
    if changes:
        claim(40 * (end << len(world.items)) * len(directions))
        successor, pattern, keys, count = _compile_layers(world, reward_list, compile_map)
        index = np.stack([layer_map(world, taken, taken) for taken in range(1 << len(world.items))])
    else:
        successor, pattern, keys, count = compile_map(index.ravel())
    if count * probability_by_slip[0].size > LIMITS.max_transitions:
        raise TooLarge(
            f"world: Its mix of rewards and slips needs more than {LIMITS.max_transitions:,} "
            "transition probabilities. Use fewer distinct tiles, or a smaller map."
        )

    paid = np.where(terminal, reward_list[rules.reward], -np.inf)
    start = np.array([tile.start for tile in tiles])
    active, has_value, has_choice, goals, may_start = _by_state(
        index.ravel(),
        rules.active,
        rules.active | terminal,
        ordinary,
        terminal & (paid == paid.max()),
        start if start.any() else ordinary,
    )
    probability = probability_by_slip[keys[:count, -2]]
    reward = reward_list[keys[:count, None, :-2] // KINDS].repeat(len(world.actions), axis=1)
    expected = expected_by_slot(probability, reward)
    model = grid_model(successor, pattern, probability, expected, active, world.gamma)
    starts = np.flatnonzero(may_start[:end]).astype(np.uint32)
    return MDP(
        model,
        world.space,
        reward.ravel(),
        examples=keys[:count, -1].copy(),
        has_value=has_value,
        has_choice=has_choice,
        goals=goals,
        starts=starts,
        start_probability=np.full(len(starts), 1 / max(len(starts), 1)),
    )


def _by_state(tiles: Indices, *by_tile: Flags) -> list[Flags]:
    """False at the end. A look-up is slow, so the flags share one, as the bits of a byte."""
    packed = np.zeros(len(tiles) + 1, np.uint8)
    (bytes_by_tile,) = np.packbits(by_tile, axis=0, bitorder="little")
    bytes_by_tile.take(tiles, out=packed[:-1], mode="wrap")  # the quickest mode; none is outside
    return [packed & (1 << bit) != 0 for bit in range(len(by_tile))]


def _compile_map(
    rules: TileRules, directions: Ints, surroundings: Surroundings, tiles: Indices
) -> _Compiled:
    size = len(tiles) + 1
    successor, pattern = np.empty((size, len(directions)), np.uint32), np.empty(size, np.uint32)
    for room in (min(_USUAL_PATTERNS, size), size):
        keys = np.empty((room + 1, len(directions) + 2), np.uint32)
        surroundings.forget()
        count = _compile_cells(
            tiles, rules, directions, surroundings, successor, pattern, keys, _buckets(room)
        )
        if count:
            break
    return successor, pattern, keys, count


def _compile_layers(
    world: World, rewards: Floats, compile_map: Callable[[Indices], _Compiled]
) -> _Compiled:
    def by_cell(tiles: Indices) -> tuple[Indices, Indices]:
        successor, pattern, keys, _ = compile_map(tiles)
        return successor[:-1], keys[pattern[:-1]]

    end = world.legend[1].size << len(world.items)
    successor, keys = join_layers(world, rewards, by_cell)
    pattern = np.zeros(end + 1, np.uint32)
    count = _share_patterns(keys, pattern, _buckets(end))
    return np.pad(successor, ((0, 1), (0, 0)), constant_values=end), pattern, keys, count


def _buckets(states: int) -> Indices:
    return np.zeros(1 << (2 * states).bit_length(), np.uint32)


def _directions(world: World, slips: Floats) -> tuple[Ints, Floats]:
    """The directions that a move can take, and their chances by [slip, action, direction]."""
    intended = [DIRECTIONS[action] for action in world.actions]

    def slips_from(direction: Direction) -> list[Direction]:
        rows, columns = direction
        if world.slip_to == "others":
            return [other for other in intended if other != direction]
        return [(columns, -rows), (-columns, rows)] if rows or columns else []

    can_slip = slips.any()
    alternatives = [slips_from(direction) if can_slip else [] for direction in intended]
    directions = list(dict.fromkeys(intended + [way for ways in alternatives for way in ways]))
    probability = np.zeros((len(slips), len(intended), len(directions)))
    for action, ways in enumerate(alternatives):
        probability[:, action, action] = 1 - slips if ways else 1
        for way in ways:
            probability[:, action, directions.index(way)] = slips / len(ways)
    return np.array(directions), probability


@kernel
def _compile_cells(
    tiles: Indices,
    rules: TileRules,
    directions: Ints,
    surroundings: Surroundings,
    successor: Indices,
    pattern: Indices,
    keys: Indices,
    buckets: Indices,
) -> int:
    """Fill `successor` and `pattern`. A row of `keys` is a pattern's outcomes, slip and example.

    Returns the number of patterns, or 0 if `keys` has no room for them.
    """
    columns = len(surroundings.by_column)
    rows, key, count = len(tiles) // columns, keys[-1], 0
    for row in range(rows):
        survey_row(surroundings, tiles, row)
        for column in range(columns):
            state, example = as_index(row * columns + column), find_example(surroundings, column)
            if example != NO_EXAMPLE:
                pattern[state] = pattern[as_index(example)]
                _copy_moves(successor, as_index(example), state)
                continue
            if count == len(keys) - 1:
                return 0
            jumps = _compile_cell(
                tiles, (rows, columns), rules, directions, (row, column), successor[state], key
            )
            pattern[state], count = _find_pattern(key, keys, count, buckets)
            if not jumps:  # A jump's target does not move with the cell.
                keep_example(surroundings, column, tiles[state], state)
    successor[len(tiles)], pattern[len(tiles)] = len(tiles), 0
    return count


@inline
def _copy_moves(successor: Indices, example: int, state: int) -> None:
    slots, shift = successor.shape[1], state - example
    if slots == 4:  # The usual case, in which the loop unrolls.
        for slot in range(4):
            successor[state, slot] = successor[example, slot] + shift
    else:
        for slot in range(slots):
            successor[state, slot] = successor[example, slot] + shift


@inline
def _compile_cell(
    tiles: Indices,
    shape: tuple[int, int],
    rules: TileRules,
    directions: Ints,
    start: Cell,
    successor: Indices,
    key: Indices,
) -> bool:
    """Fill one cell's `successor` and `key`, and tell whether any move from it jumps."""
    (row, column), (rows, columns), slots = start, shape, len(directions)
    state = as_index(row * columns + column)
    tile, jumps = tiles[state], False
    key[slots], key[slots + 1] = rules.slip[tile], state
    if not rules.active[tile]:
        for slot in range(slots):
            successor[slot], key[slot] = state, STAYS + ENDS
        return False
    if rules.exit_to[tile] != NONE:
        ends = ENDS * (rules.exit_to[tile] == len(tiles))
        for slot in range(slots):
            successor[slot], key[slot] = rules.exit_to[tile], rules.reward[tile] * KINDS + ends
        return True
    wind_down, wind_right = rules.wind[tile, 0], rules.wind[tile, 1]
    is_one_step = 0 < row < rows - 1 and 0 < column < columns - 1 and not (wind_down or wind_right)
    for slot in range(slots):
        down, right = directions[slot, 0] + wind_down, directions[slot, 1] + wind_right
        if is_one_step:
            step = down * columns + right
            cell = state + step * (not rules.wall[tiles[as_index(state + step)]])
        else:
            goal = min(max(row + down, 0), rows - 1), min(max(column + right, 0), columns - 1)
            cell = _walk(tiles, columns, rules, start, goal)
        successor[slot], key[slot] = arrive(tiles, rules, state, cell, (down | right) != 0)
        jumps |= successor[slot] != cell
    return jumps


@kernel
def _share_patterns(keys: Indices, pattern: Indices, buckets: Indices) -> int:
    """Given a row of `keys` for each state, move the distinct ones to the front."""
    count = 0
    for state in range(len(keys)):
        pattern[state], count = _find_pattern(keys[state], keys, count, buckets)
    return count


@inline
def _walk(tiles: Indices, columns: int, rules: TileRules, start: Cell, goal: Cell) -> int:
    """The cell in which a walk to `goal` stops."""
    row, column = start
    while (row, column) != goal:
        next_row = row + (goal[0] > row) - (goal[0] < row)
        next_column = column + (goal[1] > column) - (goal[1] < column)
        if rules.wall[tiles[as_index(next_row * columns + next_column)]]:
            break
        row, column = next_row, next_column
    return row * columns + column


@inline
def _find_pattern(key: Indices, keys: Indices, count: int, buckets: Indices) -> tuple[int, int]:
    """The row that matches `key`, added if it is new, and the new `count` of rows.

    Buckets hold a row's number plus one.
    """
    parts, bucket = len(key) - 1, 0
    for part in range(parts):
        bucket = (bucket + key[part]) * 0x9E3779B1
    bucket ^= bucket >> 32
    while True:
        bucket &= len(buckets) - 1
        if buckets[bucket] == 0:
            buckets[bucket] = count + 1
            for part in range(len(key)):
                keys[count, part] = key[part]
            return count, count + 1
        row, differences = as_index(buckets[bucket] - 1), 0
        for part in range(parts):
            differences |= keys[row, part] ^ key[part]
        if not differences:
            return row, count
        bucket += 1
