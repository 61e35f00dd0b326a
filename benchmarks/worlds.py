"""The families of worlds that are timed, each made from a seed."""

import numpy as np

from bellmanlab.solvers.problems.gridworld.generate import MapRequest, generate
from bellmanlab.solvers.problems.gridworld.spec import DIRECTIONS, USUAL_ACTIONS

RULES = {"step_reward": -0.04, "slip": 0.2}
PIT = {"P": {"terminal": True, "reward": -1}}


def _drawn(cells, tiles):
    cells[:2, :2] = cells[-2:, -2:] = "."
    cells[0, 0], cells[-1, -1] = "S", "G"
    return {"map": ["".join(row) for row in cells.tolist()], "tiles": tiles, **RULES}


def open_ground(side, seed):
    """Scattered walls and pits."""
    cells = np.random.default_rng(seed).choice(list(".#P"), (side, side), p=[0.88, 0.1, 0.02])
    return _drawn(cells, PIT)


def _generated(kind, side, seed):
    return {"map": generate(MapRequest(kind=kind, rows=side, columns=side, seed=seed)).map, **RULES}


def rooms(side, seed):
    return _generated("rooms", side, seed)


def maze(side, seed):
    return _generated("maze", side, seed)


def wind_and_jumps(side, seed):
    """Bands of wind up and down, a few walls, and eight kinds of jump."""
    chance = np.random.default_rng(seed)
    bands = chance.choice(list("..^v"), side // 4 + 1).repeat(4)[:side]
    bands[-2:] = "."
    cells = np.tile(bands, (side, 1))
    cells[chance.random(cells.shape) < 0.03] = "#"
    tiles = {"^": {"wind": [-1, 0]}, "v": {"wind": [1, 0]}}
    for name in "12345678":
        cells[chance.random(cells.shape) < 0.0005] = name
        tiles[name] = {"jump": chance.integers(side - 2, size=2).tolist()}
    for name in "12345678":
        cells[tuple(tiles[name]["jump"])] = "."
    return _drawn(cells, tiles)


FAMILIES = {"open": open_ground, "rooms": rooms, "maze": maze, "wind": wind_and_jumps}
OTHER_RULES = {
    "No slip": {"slip": 0},
    "Slip 0.5": {"slip": 0.5},
    "Five actions, with `stay`": {"actions": [*USUAL_ACTIONS, "stay"]},
    "A king's eight moves": {"actions": [action for action in DIRECTIONS if action != "stay"]},
}
