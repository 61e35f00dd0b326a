"""Compiles a world to an MDP. A cell is a state, and a direction is a slot."""

from typing import NamedTuple

import numpy as np

from solvers.arrays import Flags, Floats, Indices, Ints
from solvers.compiled import inline, kernel
from solvers.errors import TooLarge
from solvers.limits import LIMITS
from solvers.mdp import MDP, Layout, build_model
from solvers.world import DIRECTIONS, World

Direction = tuple[int, int]
_NONE = -1


class _Rules(NamedTuple):
    """Arrays by tile. Rewards and slips are positions in lists of the distinct ones."""

    wall: Flags
    active: Flags
    exit_to: Ints  # the state that a jump, or a terminal that pays on leaving, sends to
    wind: Ints
    reward: Ints
    slip: Ints
    bump_reward: int
    pays_on_leaving: bool


def compile_world(world: World) -> MDP:
    named_tiles, index = world.legend
    tiles = list(named_tiles.values())
    end, columns, leave = index.size, index.shape[1], world.timing == "leave"

    rewards: dict[float, int] = {}
    slips: dict[float, int] = {}

    def position(distinct: dict[float, int], own: float | None, otherwise: float) -> int:
        return distinct.setdefault(otherwise if own is None else own, len(distinct))

    wall = np.array([tile.wall for tile in tiles])
    terminal = np.array([tile.terminal for tile in tiles])
    jump = np.array([t.jump[0] * columns + t.jump[1] if t.jump else _NONE for t in tiles])
    ordinary = ~wall & ~terminal & (jump == _NONE)
    rules = _Rules(
        wall=wall,
        active=~wall if leave else ordinary,
        exit_to=np.where(terminal & leave, end, jump),
        wind=np.array([tile.wind or (0, 0) for tile in tiles]),
        reward=np.array([position(rewards, tile.reward, world.step_reward) for tile in tiles]),
        slip=np.array([position(slips, tile.slip, world.slip) for tile in tiles]),
        bump_reward=_NONE if world.bump_reward is None else position(rewards, world.bump_reward, 0),
        pays_on_leaving=leave,
    )
    directions, probability_by_slip = _directions(world, np.array(list(slips), np.float64))

    successor = np.empty((end + 1, len(directions)), np.uint32)
    pattern = np.zeros(end + 1, np.uint32)
    # Sized for the worst case; pages that are never touched cost nothing.
    keys = np.empty((end + 1, len(directions) + 1), np.uint32)
    buckets = np.zeros(1 << (2 * end).bit_length(), np.uint32)
    count = _compile_cells(index, rules, directions, successor, pattern, keys, buckets)
    if count * probability_by_slip[0].size > LIMITS.max_transitions:
        raise TooLarge(
            f"world: Its mix of rewards and slips needs more than {LIMITS.max_transitions:,} "
            "transition probabilities. Use fewer distinct tiles, or a smaller map."
        )

    def by_state(by_tile: Flags) -> Flags:
        return np.append(by_tile.take(index), False)

    reward_list = np.array(list(rewards), np.float64)
    model = build_model(
        successor,
        pattern,
        probability_by_slip[keys[:count, -1]],
        reward_list[keys[:count, :-1]],
        by_state(rules.active),
        world.gamma,
    )
    paid = np.where(terminal, reward_list[rules.reward], -np.inf)
    start = np.array([tile.start for tile in tiles])
    starts = np.flatnonzero(by_state(start if start.any() else ordinary)).astype(np.uint32)
    return MDP(
        model,
        Layout(world.shape, tuple(world.actions)),
        has_value=by_state(rules.active | terminal),
        has_choice=by_state(ordinary),
        goals=by_state(terminal & (paid == paid.max())),
        starts=starts,
        start_probability=np.full(len(starts), 1 / max(len(starts), 1)),
    )


def _directions(world: World, slips: Floats) -> tuple[Ints, Floats]:
    """The directions that a move can take, and their chances by [slip, action, direction]."""
    intended = [DIRECTIONS[action] for action in world.actions]

    def slips_from(direction: Direction) -> list[Direction]:
        rows, columns = direction
        if world.slip_to == "others":
            return [other for other in intended if other != direction]
        return [(columns, -rows), (-columns, rows)] if rows or columns else []

    alternatives = [slips_from(direction) if slips.any() else [] for direction in intended]
    directions = list(dict.fromkeys(intended + [way for ways in alternatives for way in ways]))
    probability = np.zeros((len(slips), len(intended), len(directions)))
    for action, ways in enumerate(alternatives):
        probability[:, action, action] = 1 - slips if ways else 1
        for way in ways:
            probability[:, action, directions.index(way)] = slips / len(ways)
    return np.array(directions), probability


@kernel
def _compile_cells(
    index: Indices,
    rules: _Rules,
    directions: Ints,
    successor: Indices,
    pattern: Indices,
    keys: Indices,
    buckets: Indices,
) -> int:
    """Fill `successor` and `pattern`. A pattern's key is its slots' rewards, then its slip."""
    rows, columns = index.shape
    count = 0
    for row in range(rows):
        for column in range(columns):
            state, tile = row * columns + column, index[row, column]
            for slot in range(len(directions)):
                if not rules.active[tile]:
                    target, reward = state, 0
                elif rules.exit_to[tile] != _NONE:
                    target, reward = rules.exit_to[tile], rules.reward[tile]
                else:
                    down = directions[slot, 0] + rules.wind[tile, 0]
                    right = directions[slot, 1] + rules.wind[tile, 1]
                    target, reward = _move(index, rules, row, column, down, right)
                successor[state, slot], keys[count, slot] = target, reward
            keys[count, len(directions)] = rules.slip[tile]
            pattern[state] = _find_pattern(keys, count, buckets)
            count += pattern[state] == count
    successor[rows * columns] = rows * columns
    return count


@inline
def _move(
    index: Indices, rules: _Rules, row: int, column: int, down: int, right: int
) -> tuple[int, int]:
    """The state that a move ends in, and its reward."""
    rows, columns = index.shape
    goal_row = min(max(row + down, 0), rows - 1)
    goal_column = min(max(column + right, 0), columns - 1)
    at_row, at_column = row, column
    while at_row != goal_row or at_column != goal_column:
        next_row = at_row + (goal_row > at_row) - (goal_row < at_row)
        next_column = at_column + (goal_column > at_column) - (goal_column < at_column)
        if rules.wall[index[np.uint32(next_row), np.uint32(next_column)]]:
            break
        at_row, at_column = next_row, next_column

    reached = index[np.uint32(at_row), np.uint32(at_column)]
    target, reward = at_row * columns + at_column, rules.reward[reached]
    if rules.pays_on_leaving:
        reward = rules.reward[index[row, column]]
    elif rules.exit_to[reached] != _NONE:
        target = rules.exit_to[reached]
    blocked = (down != 0 or right != 0) and at_row == row and at_column == column
    return target, rules.bump_reward if blocked and rules.bump_reward != _NONE else reward


@inline
def _find_pattern(keys: Indices, count: int, buckets: Indices) -> int:
    """The first row of `keys` that equals row `count`. Buckets hold a row's number plus one."""
    bucket = 0
    for part in range(keys.shape[1]):
        bucket = (bucket + keys[count, part]) * 0x9E3779B1
    bucket ^= bucket >> 32
    while True:
        bucket &= len(buckets) - 1
        if buckets[bucket] == 0:
            buckets[bucket] = count + 1
        candidate: int = buckets[bucket] - 1
        same = True
        for part in range(keys.shape[1]):
            same &= keys[candidate, part] == keys[count, part]
        if same:
            return candidate
        bucket += 1
