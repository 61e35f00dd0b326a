"""Worlds too large for the dense reference, where the fast solver skips most of its work."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from bellmanlab.solvers.exact.gauss_seidel import sweep_outward
from bellmanlab.solvers.exact.solve import solve_exactly
from bellmanlab.solvers.mdp.backup import action_values
from bellmanlab.solvers.problems.gridworld.compile import compile_world
from bellmanlab.solvers.problems.gridworld.spec import World
from benchmarks.worlds import FAMILIES
from tests.reference import answer, random_world

SIDE = 150


def compiled(world):
    return compile_world(World.model_validate(world))


def assert_within_its_bound(mdp):
    """A backup is a contraction, so the residual of a table bounds its error."""
    solution = solve_exactly(mdp, 1e-6)
    assert solution.error <= 1e-6
    residual = np.abs(action_values(mdp, solution.values).max(axis=1) - solution.values).max()
    earned = solve_exactly(mdp.following(np.eye(mdp.action_count)[solution.policy]), direct=True)
    assert_allclose(earned.values, solution.values, rtol=0, atol=1e-6)
    assert residual <= 1e-6 * max(1 - mdp.gamma, 0.01)


@pytest.mark.parametrize("gamma", [0.9, 0.999])
@pytest.mark.parametrize("family", FAMILIES)
def test_families(family, gamma):
    assert_within_its_bound(compiled(FAMILIES[family](SIDE, 5) | {"gamma": gamma}))


@pytest.mark.parametrize("seed", range(8))
def test_every_tile_feature(seed):
    world = random_world(seed, gamma=0.95)
    cells = np.random.default_rng(seed).choice(list("." * 200 + "#" * 30 + "GPTCJWI"), (110, 120))
    cells[tuple(world["tiles"]["J"]["jump"])] = "S"
    assert_within_its_bound(compiled(world | {"map": ["".join(row) for row in cells]}))


@pytest.mark.parametrize("family", ["open", "maze"])
def test_sweeps_and_linear_solves_agree_at_gamma_one(family):
    mdp = compiled(FAMILIES[family](SIDE, 5) | {"gamma": 1})
    direct = solve_exactly(mdp, direct=True)
    values, error, _ = sweep_outward(mdp, direct.classes.losing, 1e-6)
    finite = np.isfinite(direct.values)
    assert np.abs(values - direct.values)[finite].max() <= error <= 1e-6


@pytest.mark.parametrize("seed", range(16))
def test_over_relaxed_sweeps_stay_within_their_bound(seed):
    """A loose tolerance stops them while they still overshoot."""
    chance = np.random.default_rng(seed)
    rules = {
        "gamma": chance.choice([0.5, 0.9, 0.999]),
        "slip": chance.choice([0.1, 0.33, 0.6]),
        "step_reward": chance.choice([-1, -0.04, 0, 0.01]),
    }
    mdp = compiled(list(FAMILIES.values())[seed % 4](40, seed) | rules)
    if seed % 3 == 0:
        mdp = mdp.following(np.full((mdp.size, 4), 0.25))
    truth = solve_exactly(mdp, direct=True).values
    for tolerance in (0.1, 1e-4):
        values, error, _ = sweep_outward(mdp, None, tolerance)
        assert np.abs(values - truth).max() <= error
        assert error <= tolerance or (seed % 3 == 0 and error == np.inf)  # a random walk is slow


def test_over_relaxation_saves_sweeps_in_wind(monkeypatch):
    mdp = compiled(FAMILIES["wind"](SIDE, 5) | {"gamma": 0.99})
    relaxed = sweep_outward(mdp, None, 1e-6)[2]
    monkeypatch.setattr("bellmanlab.solvers.exact.gauss_seidel._SMALL_STEPS", 0)
    assert relaxed < 0.85 * sweep_outward(mdp, None, 1e-6)[2]


@pytest.mark.parametrize("side", [45, 120])
@pytest.mark.parametrize(("gamma", "step_reward"), [(0.9, 0), (0.99, -1), (1, -0.04)])
def test_ties_on_the_diagonal_of_a_slippery_square(side, gamma, step_reward):
    rows = ["." * side] * (side - 1) + ["G".rjust(side, ".")]
    greedy = answer({"map": rows, "slip": 0.2, "step_reward": step_reward, "gamma": gamma})[
        "greedy"
    ]
    assert all(greedy[at][at] == ["right", "down"] for at in range(side - 1))
