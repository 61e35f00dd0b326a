"""Links replay a run from its seed, so a draw must always pick the same outcome."""

import numpy as np
import pytest

from bellmanlab.solvers.algorithms.learning.core.environment import new_environment
from bellmanlab.solvers.runtime import rng
from tests.algorithms.learning.runs import describe, logged, play


@pytest.mark.parametrize("outcomes", [2, 3, 4, 5, 13])
def test_a_draw_picks_the_first_outcome_whose_running_chance_is_above_it(outcomes):
    weights = np.random.default_rng(outcomes).integers(1, 9, outcomes)
    chances = weights / weights.sum()
    bet = [[chance, "A", reward, True] for reward, chance in enumerate(chances.tolist())]
    table = {"transitions": {"A": {"bet": bet}}}
    process = play(table, "q_learning", episodes=300, epsilon=0, seed=5)
    # Each episode draws once to choose its action, and once for the outcome.
    draws = rng.uniforms(rng.new_generator(5, rng.EPISODES), 600)[1::2]
    picked = chances.cumsum().searchsorted(draws, "right")
    assert logged(process, "returns").tolist() == picked.tolist()


@pytest.mark.parametrize("slip", [1e-9, 0.001, 0.1, 0.25, 0.5, 2 / 3, 1])
def test_the_guide_table_gives_a_slot_only_where_all_draws_of_a_bucket_pick_it(slip):
    mdp = describe({"map": ["S.", ".G"], "slip": slip}, "sarsa").compile()
    world = new_environment(mdp, exploring_starts=False)
    guide = world.guide.reshape(256, len(world.rows))
    edges = np.arange(257) * (rng.WHOLE // 256)
    for number in (world.pattern[mdp.active_states, None] * 4 + np.arange(4)).flat:
        row = world.rows[number]
        bounds = world.bounds[row["first"] :][: row["count"]]
        lowest, highest = bounds.searchsorted(edges[:-1]), bounds.searchsorted(edges[1:] - 1)
        expected = np.where(lowest == highest, row["slot"] + lowest, 255)
        assert guide[:, number].tolist() == expected.tolist()
