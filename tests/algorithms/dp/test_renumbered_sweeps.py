"""Sweeps work on a renumbered copy, which must never show, wherever they pause."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_array

from bellmanlab.solvers.algorithms.clock import limit_on
from bellmanlab.solvers.algorithms.dp.q_value_iteration import QValueIteration
from bellmanlab.solvers.algorithms.dp.value_iteration import ValueIteration
from bellmanlab.solvers.mdp.matrices import from_matrices

STATES, ACTIONS, TERMINALS, GAMMA = 9, 3, [0, 4, 5], 0.9
ACTIVE = [state for state in range(STATES) if state not in TERMINALS]


@pytest.mark.parametrize("in_place", [False, True])
@pytest.mark.parametrize("method", [ValueIteration, QValueIteration])
@pytest.mark.parametrize("is_sparse", [False, True])
def test_terminals_among_the_states(is_sparse, method, in_place):
    chance = np.random.default_rng(0)
    P, R = (
        chance.dirichlet(np.ones(STATES), (ACTIONS, STATES)),
        chance.normal(size=(STATES, ACTIONS)),
    )
    P[:, TERMINALS], R[TERMINALS] = np.eye(STATES)[TERMINALS], 0
    mdp = from_matrices([csr_array(one) for one in P] if is_sparse else P, R, GAMMA)
    algorithm = method(in_place=in_place, initial_value=2)
    process = algorithm.start(mdp, 0, {})

    V, Q, made = np.zeros(STATES), np.zeros((STATES, ACTIONS)), 0
    V[ACTIVE] = Q[ACTIVE] = 2
    for pause in (1, 3, 6, 8, 13, 27, 28, 36):
        for update in range(made, pause):
            state = ACTIVE[update % len(ACTIVE)]
            if state == ACTIVE[0]:
                read = V if in_place else V.copy()
            Q[state] = R[state] + GAMMA * P[:, state] @ read
            V[state] = Q[state].max()
        saved, process, made = process.save(), algorithm.start(mdp, 0, {}), pause
        process.restore(saved)
        process.advance(limit_on("update", pause))
        assert_allclose(process.values()[:STATES], V, rtol=1e-13)
        if method is QValueIteration:
            assert_allclose(process.q()[:STATES], Q, rtol=1e-13)
