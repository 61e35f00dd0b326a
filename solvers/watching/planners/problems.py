"""The problems that a planner is tried on, from two cells up."""

from functools import cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from bellmanlab.solvers.exact.solve import solve_exactly
from bellmanlab.solvers.io.transitions import outcomes_by_action
from bellmanlab.solvers.problems.gridworld.compile import compile_world
from bellmanlab.solvers.problems.gridworld.spec import World
from bellmanlab.solvers.runtime.arrays import Flags, Floats

_MAPS = (["SG"], ["S.G"], ["G.S"], ["S.", "HG"], ["S....G"], ["S..", ".HG"], ["G.H.", "...S"])
_RULES = (
    {"gamma": 0.5},
    {"gamma": 0.5, "step_reward": -4},
    {"gamma": 0.5, "slip": 0.5},
    {"gamma": 0.2, "slip": 0.5},
    {"gamma": 0.8, "slip": 0.2, "step_reward": -40},
)
# Ten sweeps leave it unsettled in any order, and thirty settle it.
_SLOW_CORRIDOR = ["S......G"], -100, {"gamma": 0.9, "slip": 0.6, "step_reward": -100}
# Rows and columns. Empty rooms show a fault that only needs many states at its smallest.
_EMPTY = ((3, 3), (2, 5), (3, 4), (2, 7), (3, 5), (4, 4), (3, 6), (4, 5), (5, 5), (5, 6), (5, 7))
_GENERATED = ((3, 4), (4, 4), (5, 4), (5, 7))
# Twins, in which every move costs 1 for ever. A few sweeps settle one, and 10,000 not the other.
_WALLED_IN, _TWIN_GAMMAS = ["S#G"], (0.1, 0.9999)


class SolvedProblem(NamedTuple):
    world: dict[str, Any]
    arguments: dict[str, Any]  # P, gamma and perhaps policy, as JSON
    values: Floats
    counts: Flags  # the states whose values are compared, which terminals' are not
    goal_moves_on: bool


@cache
def problems(with_policy: bool) -> list[SolvedProblem]:
    """Small ones first, so that the first failure is the easiest to work by hand.

    The last two are the twins that tell whether a planner tests for convergence.
    """
    made = []
    for goal_moves_on, rows, rules in product((False, True), _MAPS, _RULES):
        if goal_moves_on and (rows != _MAPS[1] or "slip" in rules):
            continue
        prize = 100 if rules["gamma"] > 0.5 else 1 if "step_reward" in rules else 10
        if len(rows[0]) > 4:  # Here all values fall from 0, if moves cost anything.
            prize = int(rules.get("step_reward", prize))
        made.append(_problem(_world(rows, prize, rules), with_policy, goal_moves_on))
    made.append(_problem(_world(*_SLOW_CORRIDOR), with_policy, False))
    for height, width in _EMPTY:
        rows = ["." * width] * (height - 1) + ["G".rjust(width, ".")]
        made.append(_problem(_world(rows, 100, {"gamma": 0.8}), with_policy, False))
    random = np.random.default_rng(0)
    for number, shape in enumerate(_GENERATED):
        cells = random.choice([".", "H"], shape, p=[0.85, 0.15])
        cells.flat[random.integers(cells.size)] = "G"
        rules = {"gamma": 0.8, "slip": 0.2, "step_reward": -10 * (number % 2)}
        made.append(_problem(_world(list(map("".join, cells)), 100, rules), with_policy, False))
    for gamma in _TWIN_GAMMAS:
        world = _world(_WALLED_IN, 10, {"gamma": gamma, "step_reward": -1})
        made.append(_problem(world, with_policy, False))
    return made


def _world(rows: list[str], prize: int, rules: dict[str, Any]) -> dict[str, Any]:
    tiles = {"G": {"terminal": True, "reward": prize}}
    tiles |= {"H": {"terminal": True, "reward": -prize}} if "H" in "".join(rows) else {}
    return {"map": rows, "tiles": tiles, **rules}


def _problem(world: dict[str, Any], with_policy: bool, goal_moves_on: bool) -> SolvedProblem:
    mdp = compile_world(World.model_validate(world))
    P = [list(map(_as_gymnasium, outcomes_by_action(mdp, s).values())) for s in range(mdp.end)]
    counts = np.array(mdp.model.active[: mdp.end])
    if goal_moves_on:  # As in CliffWalking and Taxi, where only the flag tells of the ending.
        for state in np.flatnonzero(~counts).tolist():
            P[state] = [[(1.0, state, -4.0, True)]] * mdp.action_count
    arguments: dict[str, Any] = {"P": P, "gamma": mdp.gamma}
    if with_policy:
        policy = np.array([np.roll([0.1, 0.6, 0.1, 0.2], 2 * (s % 2)) for s in range(mdp.size)])
        arguments["policy"] = policy[: mdp.end].tolist()
        mdp = mdp.following(policy)
    return SolvedProblem(
        world, arguments, solve_exactly(mdp).values[: mdp.end], counts, goal_moves_on
    )


def _as_gymnasium(outcomes: list[Any]) -> list[Any]:
    """FrozenLake lists a next state once for each way to get there."""
    if len(outcomes) == 1:
        return outcomes
    (chance, *rest), *others = sorted(outcomes, key=lambda outcome: outcome[3])
    return [(chance / 2, *rest), *others, (chance / 2, *rest)]
