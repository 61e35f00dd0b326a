"""Maps large enough for cells to be copied from others with the same tiles around them."""

import random

import numpy as np
import pytest

from bellmanlab.solvers.problems.gridworld.compile import compile_world
from bellmanlab.solvers.problems.gridworld.spec import World
from tests.reference import Dense, random_world


def assert_moves_match_the_reference(world):
    mdp, reference = compile_world(World.model_validate(world)), Dense(world)
    moves, reward = np.zeros((mdp.end, mdp.action_count, mdp.size)), np.zeros(mdp.available.shape)
    state, action = np.nonzero(mdp.available)
    pair, outcome, successor = mdp.model.list_outcomes(state, action)
    chance = mdp.model.probability[outcome]
    np.add.at(moves, (state[pair], action[pair], successor), chance)
    np.add.at(reward, (state[pair], action[pair]), chance * mdp.reward[outcome])
    assert np.abs(moves[..., :-1] - reference.moves).max() < 1e-12
    assert np.abs(reward[:-1] - reference.reward).max() < 1e-12


@pytest.mark.parametrize("seed", range(24))
def test_a_repeating_map_moves_as_each_cell_would_alone(seed):
    """A motif makes surroundings recur, and stray tiles make them differ in one place."""
    chance, world = random.Random(seed), random_world(seed, slip=0)
    motif = [chance.choices("......#WWVPCJI", k=3) for _ in range(2)]
    cells = np.tile(motif, (6, 4))
    for name in "###WVPCJG":
        cells[chance.randrange(12), chance.randrange(12)] = name
    cells[5, 6] = "S"
    world["map"] = ["".join(row) for row in cells]
    world["tiles"]["J"]["jump"] = [5, 6]
    world["tiles"]["V"] = {"wind": chance.choice([[0, 1], [-1, 0], [1, -1], [0, -7]])}
    assert_moves_match_the_reference(world)


def test_a_map_with_a_pattern_for_each_cell():
    names = [str(number) for number in range(2100)]
    tiles = {name: {"reward": int(name)} for name in names}
    mdp = compile_world(World(map=[names] * 3, tiles=tiles, actions=["left", "right"]))
    assert len(mdp.examples) == len(names)
    paid = mdp.model.expected_reward[mdp.model.pattern[:-1]].reshape(3, -1, 2)
    assert (paid == np.clip(np.arange(2100)[:, None] + [-1, 1], 0, 2099)).all()
