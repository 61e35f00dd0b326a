"""A random walk's return from the start, found from the states nearby, is that of a whole solve."""

import numpy as np
import pytest

from bellmanlab.solvers.exact import start_value as module
from bellmanlab.solvers.exact.solve import solve_exactly
from bellmanlab.solvers.problems.gridworld.compile import compile_world
from bellmanlab.solvers.problems.gridworld.spec import World
from benchmarks.worlds import FAMILIES

GOAL = {"terminal": True, "reward": -1}


def wandering(family, gamma):
    mdp = compile_world(World.model_validate(FAMILIES[family](130, 5) | {"gamma": gamma}))
    actions = mdp.available & (np.random.default_rng(0).random(mdp.available.shape) < 0.9)
    actions[:, 1] = mdp.model.active
    chain = mdp.following(actions / actions.sum(axis=1, keepdims=True).clip(1))
    return mdp, actions, mdp.from_start(solve_exactly(chain, 1e-9).values)


@pytest.mark.parametrize("family", FAMILIES)
def test_a_short_walk_needs_no_whole_solve(family, monkeypatch):
    mdp, actions, whole = wandering(family, 0.7)
    monkeypatch.delattr(module, "solve_exactly")
    assert module.start_value(mdp, actions) == pytest.approx(whole, abs=1e-7)


@pytest.mark.parametrize("family", FAMILIES)
def test_a_long_walk_is_not_cut_short(family):
    mdp, actions, whole = wandering(family, 0.9999)
    value, leaving = module._value_nearby(mdp, actions, 50)
    assert 1e-7 < abs(value - whole) <= leaving * np.abs(mdp.reward).max() / (1 - mdp.gamma)
    assert module.start_value(mdp, actions) == pytest.approx(whole, abs=1e-6)


@pytest.mark.parametrize(("action", "expected"), [("left", -np.inf), ("right", -69)])
def test_at_gamma_one_only_a_finite_value_is_solved_for(action, expected, monkeypatch):
    rows = ["S" + 68 * "." + "G"] + 69 * [70 * "."]
    world = {"map": rows, "gamma": 1, "step_reward": -1, "tiles": {"G": GOAL}}
    mdp = compile_world(World.model_validate(world))
    if expected == -np.inf:
        monkeypatch.delattr(module, "solve_exactly")
    actions = mdp.available & (np.array(mdp.space.actions) == action)
    assert module.start_value(mdp, actions) == pytest.approx(expected)
