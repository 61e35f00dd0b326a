"""Problems with no grid, against a dense solve that shares no code with the product."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from bellmanlab.solvers.exact.solve import solve_exactly
from bellmanlab.solvers.mdp.matrices import from_matrices
from bellmanlab.solvers.mdp.table import Table
from bellmanlab.solvers.runtime.errors import InputError
from benchmarks.problems import FAMILIES, episodic, random_sparse


def as_dense(P):
    return np.array([one.toarray() if sparse.issparse(one) else one for one in P])


def evaluate(P, R, gamma, policy):
    moves, paid = np.einsum("sa,ast->st", policy, P), (policy * np.where(policy, R, 0)).sum(axis=1)
    moves[(moves.diagonal() > 1 - 1e-12) & (paid == 0)] = 0
    return np.linalg.solve(np.eye(len(R)) - gamma * moves, paid)


def optimal(P, R, gamma):
    choice, every = R.argmax(axis=1), np.arange(len(R))
    while True:
        values = evaluate(P, R, gamma, np.eye(len(P))[choice])
        q = R + gamma * (P @ values).T
        better = q.max(axis=1) > q[every, choice] + 1e-10
        if not better.any():
            return values
        choice[better] = q.argmax(axis=1)[better]


def assert_solved(P, R, gamma):
    solution = solve_exactly(from_matrices(P, R, gamma), 1e-6)
    P = as_dense(P)
    best = optimal(P, R, gamma)
    assert np.abs(solution.values[:-1] - best).max() <= solution.error + 1e-8 <= 1.01e-6
    policy = np.eye(len(P))[solution.policy[:-1].clip(0)]
    assert_allclose(evaluate(P, R, gamma, policy), best, 0, 1e-6)


@pytest.mark.parametrize("gamma", [0, 0.9, 0.999])
@pytest.mark.parametrize("name", FAMILIES)
def test_families(name, gamma):
    for seed, states in enumerate((3, 41, 201)):
        assert_solved(*FAMILIES[name][0](states, np.random.default_rng(seed)), gamma)


@pytest.mark.parametrize("seed", range(150))
def test_odd_structures(seed):
    """Cycles, sticky states, rare moves and absorbing ends, where shifting all values misleads."""
    random = np.random.default_rng(seed)
    states, actions, outcomes = (
        random.integers(2, 120),
        random.integers(1, 5),
        random.integers(1, 4),
    )
    P = np.zeros((actions, states, states))
    for action, state in np.ndindex(actions, states):
        spread = random.choice([2, states])
        targets = (state + random.integers(-spread, spread + 1, outcomes)) % states
        np.add.at(
            P[action, state], targets, random.random(outcomes) ** random.choice([1, 12]) + 1e-9
        )
    R = random.normal(size=(states, actions)) * (
        random.random((states, 1)) < random.choice([0.1, 1])
    )
    for end in random.integers(states, size=seed % 3):
        P[:, end], R[end] = np.arange(states) == end, 0
    P /= P.sum(axis=2, keepdims=True)
    assert_solved(
        P if seed % 2 else [sparse.csr_array(one) for one in P], R, random.choice([0.95, 0.999])
    )


def test_an_episodic_problem_at_gamma_one_needs_no_factors(monkeypatch):
    monkeypatch.setattr("scipy.sparse.linalg.splu", None)
    assert_solved(*episodic(700, np.random.default_rng(1)), 1)


def test_policies_mix_as_their_matrices_do():
    P, R = random_sparse(30, np.random.default_rng(2))
    R[::3, 1] = -np.inf
    mdp, P = from_matrices(P, R, 0.9), as_dense(P)
    uniform = mdp.available / mdp.available.sum(axis=1, keepdims=True).clip(1)
    followed = solve_exactly(mdp.following(uniform)).values
    assert_allclose(followed[:-1], evaluate(P, R, 0.9, uniform[:-1]), 0, 1e-7)
    exploring = solve_exactly(mdp.exploring(0.2))
    soft = 0.8 * np.eye(4)[exploring.policy] + 0.2 * uniform
    assert_allclose(exploring.values[:-1], evaluate(P, R, 0.9, soft[:-1]), 0, 1e-7)


def test_memory_follows_the_number_of_outcomes():
    size = 10_000
    chain = [[[[1, state + 1, -1]], [[1, max(state - 1, 0), 0]]] for state in range(size - 1)]
    chain.append([[[1 / size, state, 100] for state in range(size)]])
    mdp = Table(transitions=chain, gamma=0.99).compile()
    assert len(mdp.model.probability) == 3 * size - 2
    values = solve_exactly(mdp).values
    assert values[size - 1] == pytest.approx(100 + 0.99 * values[:size].mean())
    assert values[size - 2] == pytest.approx(-1 + 0.99 * values[size - 1])


def test_rewards_by_outcome_and_a_matrix_of_each_kind():
    P = [sparse.coo_matrix([[0.5, 0.5], [0, 1]]), [[1, 0], [0, 1]]]
    R = [[[2, 4], [9, 0]], sparse.csr_array([[1, 0], [0, 0]])]
    mdp = from_matrices(P, R, 0.5)
    assert mdp.transitions(0, 0) == [(0.5, 0, 2), (0.5, 1, 4)]
    assert solve_exactly(mdp).values.tolist() == pytest.approx([4, 0, 0])
    assert mdp.starts.tolist() == [0]


@pytest.mark.parametrize(
    ("P", "R", "message"),
    [
        (
            [[[0.5, 0.4], [0, 1]]],
            [[1], [1]],
            "state 0, action 0 has probabilities that sum to 0.9;",
        ),
        ([[[1, 0], [1.5, -0.5]]], [[1], [1]], "state 1, action 0 has a negative probability"),
        (
            [[[1, 0], [np.nan, 1]]],
            [[1], [1]],
            "state 1, action 0 has probabilities that sum to nan",
        ),
        ([[[1, 0], [0, 1]]], [[1], [np.inf]], "state 1, action 0 pays inf"),
        ([[[1, 0], [0, 1]]], [[1, 1]], r"Its shape is \(1, 2\). Give R\[state, action\]"),
        ([[1, 0], [0, 1]], [[1], [1]], "one square matrix for each action"),
        ([[[1, 0], [1]]], [[1], [1]], "rows of equal length"),
    ],
)
def test_bad_matrices_are_refused_by_state_and_action(P, R, message):
    with pytest.raises(InputError, match=message):
        from_matrices(P, R, 0.9)


def test_the_policy_arrives_where_values_vanish():
    order = np.random.default_rng(0).permutation(600).tolist()
    moves = {
        state: {"back": [[1, order[max(at - 1, 0)], 0]], "on": [[1, order[at + 1], at == 598]]}
        for at, state in enumerate(order[:-1])
    }
    mdp = Table(transitions=moves | {order[-1]: {}}, gamma=0.9).compile()
    assert (solve_exactly(mdp).policy[order[:-1]] == 1).all()


def test_a_forest_and_a_shuffled_ring_take_few_passes():
    """In one, a single state draws most visits. The other mixes slowly, and has no evident band."""
    size, random = 400, np.random.default_rng(5)
    age, forest, ring = np.arange(size), np.zeros((2, size, size)), np.zeros((2, size, size))
    forest[0, age, np.minimum(age + 1, size - 1)], forest[0, :, 0], forest[1, :, 0] = 0.9, 0.1, 1
    place = random.permutation(size)
    for action, forward in enumerate((0.4, 0.6)):
        ring[action, place, np.roll(place, 1)] = forward
        ring[action, place, np.roll(place, -1)] = 1 - forward
    for P, R in ((forest, np.outer(age > 0, [0, 1.0])), (ring, random.random((size, 2)))):
        P = [sparse.csr_array(one) for one in P]
        assert_solved(P, R, 0.999)
        assert solve_exactly(from_matrices(P, R, 0.999), 1e-6).passes < 500


def moves_to(*targets):
    return [sparse.csr_array(np.eye(len(to))[to]) for to in targets]


@pytest.mark.parametrize("way", [1, -1])
def test_news_of_a_far_reward_crosses_a_corridor_in_one_sweep(way):
    place, R = np.arange(500), np.zeros((500, 2))
    P, R[-(way == 1), 1] = moves_to((place - way).clip(0, 499), (place + way).clip(0, 499)), 1
    solution = solve_exactly(from_matrices(P, R, 0.999), 1e-6)
    assert_allclose(solution.values[:-1][::way], 0.999 ** (499 - place) * 1000, 0, 1e-6)
    assert solution.passes < 50


@pytest.mark.parametrize("gamma", [0, 0.9, 0.999])
@pytest.mark.parametrize("seed", range(8))
def test_deterministic_tables_with_loops_and_endings(seed, gamma):
    random = np.random.default_rng(seed)
    P, R = (episodic if seed % 2 else random_sparse)(150, random, 1 + seed % 4, outcomes=1)
    assert_solved(P, R, gamma)
    assert solve_exactly(from_matrices(P, R, gamma), 1e-6).passes < 80


def test_a_long_deterministic_episode_at_gamma_one():
    onward = (np.arange(600) + 1).clip(0, 599)
    R = -1.0 * (np.arange(600) < 599)[:, None]
    values = solve_exactly(from_matrices(moves_to(onward), R, 1)).values
    assert values[:-1].tolist() == list(range(-599, 1))


def test_clusters_that_seldom_meet_take_few_passes():
    """Each has an error of its own, which no shift of all values removes."""
    random, cluster = np.random.default_rng(0), np.arange(300) // 100
    P = random.random((2, 300, 300)) * np.where(cluster[:, None] == cluster, 1, 1e-3)
    P, R = P / P.sum(axis=2, keepdims=True), random.random((300, 2)) + cluster[:, None]
    assert_solved(P, R, 0.999)
    assert solve_exactly(from_matrices(P, R, 0.999), 1e-6).passes < 40


def test_a_dense_ring_that_defeats_sweeps_is_solved_at_once():
    P = 0.9999 * np.roll(np.eye(60), 7, axis=1)[None] + 0.0001 / 60
    R = np.random.default_rng(0).random((60, 1))
    assert_solved(P, R, 0.999)
    assert solve_exactly(from_matrices(P, R, 0.999), 1e-6).passes < 200


@pytest.mark.parametrize("seed", range(40))
def test_no_action_is_passed_over_wrongly(seed):
    """Values rise, fall or stay beside an ending, and many actions nearly tie."""
    random = np.random.default_rng(seed)
    P, R = (episodic if seed % 2 else random_sparse)(60, random, actions=20, outcomes=2 + seed % 3)
    R *= random.choice([1, 1e-3]) * random.choice([1, -1])
    R += random.choice([-5, 0, 5]) * random.random((60, 1)) * (R != 0)
    R[:, 1:][random.random((60, 19)) < 0.2] = -np.inf
    if seed % 4 >= 2:
        P = as_dense(P) + 1e-3 * (R[:, :1] != 0)
        P /= P.sum(axis=2, keepdims=True)
    assert_solved(P, R, 0.95)


def test_a_dense_array_of_mostly_zeros_is_read_as_a_sparse_one():
    P, R = random_sparse(300, np.random.default_rng(0))
    given, P = from_matrices(P, R, 0.9).model, as_dense(P)
    for found, wanted in zip(from_matrices(P, R, 0.9).model[:6], given, strict=False):
        assert_array_equal(found, wanted)
    for fault, message in ((np.nan, "probabilities that sum to nan"), (-1e-9, "a negative")):
        P[2, 7, P[2, 7].argmin()] = fault
        with pytest.raises(InputError, match=f"state 7, action 2 has {message}"):
            from_matrices(P, R, 0.9)


def test_rows_that_nearly_sum_to_one_are_scaled_in_a_copy():
    P, R = FAMILIES["dense"][0](70, np.random.default_rng(0))
    given = P * (1 + 1e-7 * np.random.default_rng(1).random((10, 70, 1)))
    before = given.copy()
    assert_allclose(from_matrices(given, R, 0.9).model.probability, P.ravel(), 1e-14)
    assert_array_equal(given, before)


@pytest.mark.parametrize("indptr", [[0, 3, 2], [0, 1, 3], [-1, 1, 2]])
def test_a_broken_sparse_matrix_is_refused(indptr):
    P = sparse.csr_array(np.eye(2))
    P.indptr[:] = indptr
    with pytest.raises(InputError, match="does not fit its entries"):
        from_matrices([P], [[1], [1]], 0.9)


@pytest.mark.parametrize("state", [0, 499])
def test_every_row_of_large_matrices_is_checked(state):
    P, R = FAMILIES["dense"][0](500, np.random.default_rng(0))
    assert len(from_matrices(P, R, 0.9).active_states) == 500
    P[9, state, 0] += 0.5
    with pytest.raises(InputError, match=f"state {state}, action 9 has probabilities"):
        from_matrices(P, R, 0.9)


@pytest.mark.parametrize("seed", range(6))
def test_a_low_reward_is_not_ruled_out_where_it_leads_somewhere_better(seed):
    random = np.random.default_rng(seed)
    P = random.random((5, 30, 30)) ** 20
    P /= P.sum(axis=2, keepdims=True)
    R = random.normal(size=(30, 1)) * 5 + random.random((30, 5)) - 20 * (seed % 2)
    assert (optimal(P, R, 0.9) > evaluate(P, R, 0.9, np.eye(5)[R.argmax(axis=1)]) + 1).all()
    assert_solved(P, R, 0.9)
