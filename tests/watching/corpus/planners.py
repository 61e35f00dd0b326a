"""Right planners."""

import numpy as np

from . import right


def as_arrays(P):
    T, R = np.zeros((len(P), len(P[0]), len(P))), np.zeros((len(P), len(P[0])))
    for s in P:
        for a in P[s]:
            for p, s2, r, done in P[s][a]:
                T[s, a, s2] += p * (not done)
                R[s, a] += p * r
    return T, R


@right("value_iteration")
def in_place(P, gamma):
    V = np.zeros(len(P))
    while True:
        delta = 0
        for s in P:
            best = -np.inf
            for a in P[s]:
                q = 0
                for p, s2, r, done in P[s][a]:
                    q += p * (r + gamma * V[s2] * (not done))
                best = max(best, q)
            delta = max(delta, abs(best - V[s]))
            V[s] = best
        if delta < 1e-6:
            return V


@right("value_iteration")
def loose_and_single(P, gamma):
    T, R = as_arrays(P)
    V = np.zeros(len(P), np.float32)
    while True:
        old = V.copy()
        V[:] = (R + gamma * T @ V).max(axis=1)
        if np.abs(V - old).max() < 0.1:
            return V


@right("value_iteration")
def capped_sweeps(P, gamma):
    V = dict.fromkeys(P, 0)
    for _ in range(100):
        old = V
        V = {
            s: max(sum(p * (r if d else r + gamma * V[n]) for p, n, r, d in o) for o in by.values())
            for s, by in P.items()
        }
        if all(abs(V[s] - old[s]) < 1e-3 for s in P):
            break
    return V


@right("policy_evaluation")
def evaluate_by_sweeps(P, gamma, policy):
    V = [0.0] * len(P)
    for _ in range(int(10 / (1 - gamma))):
        for s in reversed(range(len(P))):
            total = 0
            for a, chance in enumerate(policy[s]):
                total += chance * sum(p * (r + gamma * V[n] * (1 - d)) for p, n, r, d in P[s][a])
            V[s] = total
    return V


@right("policy_evaluation")
def evaluate_by_algebra(policy, P, gamma):
    T, R = as_arrays(P)
    following = np.einsum("sa,san->sn", policy, T)
    return np.linalg.solve(np.eye(len(P)) - gamma * following, (policy * R).sum(1))


@right("policy_iteration")
def policy_iteration(P, gamma):
    (T, R), every = as_arrays(P), np.arange(len(P))
    policy = np.zeros(len(P), int)
    while True:
        V = np.linalg.solve(np.eye(len(P)) - gamma * T[every, policy], R[every, policy])
        better = (R + gamma * T @ V).round(8).argmax(1)
        if (better == policy).all():
            return V
        policy = better


@right("policy_iteration")
def modified_with_last_tie(P, gamma):
    T, R = as_arrays(P)
    V = np.ones(len(P))
    while np.abs((R + gamma * T @ V).max(axis=1) - V).max() > 1e-4:
        policy = [max(P[s], key=lambda a: (R[s, a] + gamma * T[s, a] @ V, a)) for s in P]
        for _ in range(3):
            V = np.array([R[s, a] + gamma * T[s, a] @ V for s, a in enumerate(policy)])
    return policy, V


@right("value_iteration")
def by_helper(P, gamma):
    def q(s, a):
        return sum(p * (r + gamma * V[n] * (not d)) for p, n, r, d in P[s][a])

    V = [0.0] * len(P)
    sweeps = 0
    while True:
        old, sweeps = list(V), sweeps + 1
        for s in P:
            V[s] = max(q(s, a) for a in P[s])
        if np.allclose(V, old, atol=0.01):
            break
    return np.array(V, np.float32)[:, None], sweeps
