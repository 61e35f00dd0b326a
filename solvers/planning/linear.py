"""Policy iteration by sparse linear solves: slower than sweeps, but sure on any horizon."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from solvers.apart import run_apart
from solvers.arrays import Flags, Floats, Ints
from solvers.errors import InputError
from solvers.mdp import MDP
from solvers.pacing import claim, tick
from solvers.planning.backup import EPSILON
from solvers.planning.graph import OUTSIDE

_FACTOR_BYTES = 1800  # a state: the measured peak on a large open grid
_REFINEMENTS = 8
# Up to this many unknowns, setting up a sparse solve costs more than a dense one.
_DENSE = 80
# Beyond this many, a solve is too long for one slice.
_APART = 16_384
_MOST_ROUNDS = 10_000


class Choices(NamedTuple):
    """A decision problem on *blocks* of states that share one value. Arrays are by choice."""

    block: Ints  # who makes it
    state: Ints
    action: Ints  # -1 for resting in a free loop
    reward: Floats
    target: Ints  # [choice, slot]: a block; the number of blocks stands for the end
    weight: Floats  # [choice, slot]: discounted probability, 0 where the block stays the same
    discounted: float  # 1 - gamma: discounting is a chance of ending

    def advantage(self, values: Floats) -> Floats:
        """q - v, summed from differences, which keeps its precision on long horizons."""
        own = values[self.block]
        ahead = np.append(values, 0)[self.target] - own[:, None]
        gain: Floats = np.einsum("ck,ck->c", self.weight, ahead)
        return self.reward + gain - self.discounted * own

    def only(self, picked: Ints) -> "Choices":
        return Choices(
            self.block[picked],
            self.state[picked],
            self.action[picked],
            self.reward[picked],
            self.target[picked],
            self.weight[picked],
            self.discounted,
        )


class Round(NamedTuple):
    values: Floats  # [state]; 0 outside the problem
    policy: Ints  # [state]; -1 where the block's choice is another state's, or to rest
    error: float  # of `values`, as those of this policy


def improve_policies(
    mdp: MDP, allowed: Flags, policy: Ints, gamma: float, loop: Ints | None = None
) -> Iterator[Round]:
    """Each round of policy iteration from `policy`; the last is optimal among `allowed` actions.

    `loop` groups the states of free loops, each of which becomes one block that may rest for 0.
    At gamma 1, `policy` must lead surely to an ending or to one of those.
    """
    loop = np.full(mdp.size, OUTSIDE) if loop is None else loop
    members = np.flatnonzero(allowed.any(axis=1) | (loop != OUTSIDE))
    names = np.where(loop == OUTSIDE, np.arange(mdp.size), mdp.size + loop)[members]
    _, leaders, blocks = np.unique(names, return_index=True, return_inverse=True)
    block_of = np.full(mdp.size, len(leaders))
    block_of[members] = blocks
    resting = members[leaders][loop[members[leaders]] != OUTSIDE]
    tick()
    choices = _list_choices(mdp, allowed, resting, block_of, gamma)

    tick()
    wanted = np.where(loop == OUTSIDE, policy, -1)[choices.state] == choices.action
    picked = np.empty(len(leaders), np.int64)
    picked[choices.block[wanted]] = np.flatnonzero(wanted)
    for _ in range(_MOST_ROUNDS):
        current = choices.only(picked)
        values, error = _evaluate(current, mdp)
        policy = np.full(mdp.size, -1)
        policy[current.state] = current.action
        yield Round(np.append(values, 0)[block_of], policy, error)

        advantage = choices.advantage(values)
        tick()
        most = np.full(len(picked), -np.inf)
        np.maximum.at(most, choices.block, advantage)
        noise = 32 * EPSILON * (np.abs(values) + np.abs(current.reward)) + 4 * error
        better = (most > advantage[picked] + noise)[choices.block]
        switch = np.flatnonzero(better & (advantage == most[choices.block]))
        if not len(switch):
            return
        picked[choices.block[switch]] = switch
    yield Round(np.append(values, 0)[block_of], policy, np.inf)


def _list_choices(mdp: MDP, allowed: Flags, resting: Ints, block_of: Ints, gamma: float) -> Choices:
    state, action = np.nonzero(allowed)
    pattern = mdp.model.pattern[state]
    target = block_of[mdp.model.successor[state]]
    weight = gamma * mdp.model.probability[pattern, action] * (target != block_of[state, None])
    tick()
    to_the_end = np.zeros((len(resting), target.shape[1]))
    to_the_end[:, 0] = 1
    state = np.concatenate([state, resting])
    return Choices(
        block_of[state],
        state,
        np.concatenate([action, np.full(len(resting), -1)]),
        np.concatenate([mdp.model.expected_reward[pattern, action], np.zeros(len(resting))]),
        np.concatenate([target, np.full(to_the_end.shape, block_of[mdp.end])]),
        np.concatenate([weight, to_the_end]),
        1 - gamma,
    )


def _evaluate(policy: Choices, mdp: MDP) -> tuple[Floats, float]:
    count = len(policy.block)
    if not count:
        return np.zeros(0), 0.0
    if count > _DENSE:
        claim(_FACTOR_BYTES * count)
    tick()
    values, correction = run_apart(_solve, policy) if count > _APART else _solve(policy)
    tick()
    error = float(correction.max())
    if not error <= 1e-6 * np.abs(values).max():
        raise _too_long(mdp, int(policy.state[correction.argmax()]))
    return values, error


@np.errstate(invalid="ignore", over="ignore")
def _solve(policy: Choices) -> tuple[Floats, Floats]:
    """Solve (I - gamma P) v = r, then solve again for what is left over, which is v's error."""
    count = len(policy.block)
    row, slot = np.nonzero((policy.weight > 0) & (policy.target < count))
    values, diagonal = np.zeros(count), np.arange(count)
    entries = np.append(policy.weight.sum(axis=1) + policy.discounted, -policy.weight[row, slot])
    places = np.append(diagonal, row), np.append(diagonal, policy.target[row, slot])
    try:
        solve = _factor(entries, places, count)
    except (RuntimeError, np.linalg.LinAlgError):
        return values, np.full(count, np.inf)
    for _ in range(_REFINEMENTS):
        correction = solve(policy.advantage(values))
        values += correction
        if np.abs(correction).max() <= 4 * EPSILON * np.abs(values).max():
            break
    return values, np.abs(correction)


def _factor(entries: Floats, places: tuple[Ints, Ints], count: int) -> Callable[[Floats], Floats]:
    if count <= _DENSE:
        matrix = np.zeros((count, count))
        np.add.at(matrix, places, entries)
        return np.linalg.inv(matrix).dot
    from scipy import sparse  # slow to import, and most runs never need it
    from scipy.sparse.linalg import splu

    return splu(sparse.csc_array((entries, places), shape=(count, count))).solve


def _too_long(mdp: MDP, state: int) -> InputError:
    return InputError(
        f"gamma: From {mdp.layout.name(state)}, episodes last so long that their total cannot be "
        "computed in floating point. Lower gamma, or use a policy that heads for an ending."
    )
