"""QuantEcon at its best: sparse, without the walls, and started from the pessimistic guess."""

import warnings

import numpy as np
from quantecon.markov import DiscreteDP
from scipy import sparse

from solvers.grid import compile_world
from solvers.world import World


class Peer:
    def __init__(self, world):
        """QuantEcon reads no maps, so it is lent our compiler."""
        mdp = compile_world(World.model_validate(world))
        model, actions = mdp.model, mdp.action_count
        self.states = mdp.active_states
        count = len(self.states)
        number = np.full(mdp.size, count, np.int32)
        number[self.states] = np.arange(count)
        pattern = model.pattern[self.states]
        probability = model.probability[pattern]
        used = probability > 0
        targets = np.broadcast_to(number[model.successor[self.states]][:, None], used.shape)
        lengths = (model.probability > 0).sum(axis=2)[pattern].ravel()
        first = np.concatenate([[0], lengths, [1]]).cumsum(dtype=np.int32)
        entries = np.append(probability[used], 1), np.append(targets[used], np.int32(count)), first
        with warnings.catch_warnings(action="ignore"):
            self.problem = DiscreteDP(
                np.append(model.expected_reward[pattern], 0),
                sparse.csr_matrix(entries, shape=(len(first) - 1, count + 1)),
                mdp.gamma,
                np.append(np.arange(count).repeat(actions), count),
                np.append(np.tile(np.arange(actions), count), 0),
            )
        self.step_reward = world["step_reward"]

    def solve(self, method, tolerance):
        """Both methods end within epsilon / 2 of the optimal values."""
        start = np.full(self.problem.num_states, self.step_reward / (1 - self.problem.beta))
        start[-1] = 0
        result = self.problem.solve(method, start, epsilon=2 * tolerance, max_iter=10**7)
        return result.v[:-1]
