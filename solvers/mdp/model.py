"""The one model that every solver reads: transitions, starts and the names of things."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from bellmanlab.solvers.runtime.arrays import Flags, Floats, Indices, Ints
from bellmanlab.solvers.runtime.errors import InputError
from bellmanlab.solvers.runtime.lazy import cached_property

from .state_space import StateSpace
from .transitions import (
    COUNT,
    Model,
    expected_by_slot,
    grid_model,
    table_model,
    table_rows,
    total_payments,
)

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Found = TypeVar("Found")


class Transition(NamedTuple):
    probability: float
    successor: int
    reward: float


@dataclass(frozen=True, eq=False)
class MDP:
    model: Model
    space: StateSpace
    outcome_reward: Floats | None  # [outcome]; None if each pays what its action is expected to
    examples: Indices  # [pattern]: a state that has it
    has_value: Flags  # [state]; false on walls, and on jumps that the agent never rests on
    has_choice: Flags  # [state]; active, and its actions are not all the same by rule
    goals: Flags  # [state]; the endings that pay most
    starts: Indices  # where episodes begin; empty if they cannot
    start_probability: Floats  # one for each of `starts`
    start_note: str = ""  # tells where episodes begin, if the user did not

    @property
    def gamma(self) -> float:
        return self.model.gamma

    @cached_property
    def size(self) -> int:
        """Rows of a table: the states, and the end."""
        return len(self.model.pattern)

    @cached_property
    def end(self) -> int:
        return self.size - 1

    @property
    def action_count(self) -> int:
        return int(self.model.expected_reward.shape[1])

    @cached_property
    def active_states(self) -> Indices:
        return np.flatnonzero(self.model.active).astype(np.uint32)

    @cached_property
    def available(self) -> Flags:
        """[state, action]: whether the action can be taken. None can in an inactive state."""
        by_pattern = np.isfinite(self.model.expected_reward)
        available: Flags = by_pattern.take(self.model.pattern, axis=0)
        available[~self.model.active] = False
        return available

    @cached_property
    def reward(self) -> Floats:
        """[outcome]"""
        if self.outcome_reward is not None:
            return self.outcome_reward
        state, action = np.nonzero(self.available)
        pair, outcome, _ = self.model.list_outcomes(state, action)
        reward = np.zeros(len(self.model.probability))
        reward[outcome] = self.model.expected_reward[state, action][pair]
        return reward

    @cached_property
    def outcome_count(self) -> int:
        """Of those with a chance, as if no state shared a pattern."""
        model = self.model
        if not model.is_grid:
            return int(model.rows[..., COUNT].sum())
        by_pattern = np.count_nonzero(model.by_slot(model.probability), axis=(1, 2))
        return int(by_pattern.take(model.pattern).sum())

    @cached_property
    def best_rewards(self) -> tuple[float, float]:
        """The largest reward of an outcome that goes on, and of one that ends the episode."""
        model = self.model
        exists = np.isfinite(model.expected_reward) & model.active[self.examples, None]
        pattern, action = np.nonzero(exists)
        _, outcome, successor = model.list_outcomes(self.examples[pattern], action)
        reward, goes_on = self.reward[outcome], model.active[successor]
        return float(reward[goes_on].max(initial=-np.inf)), float(
            reward[~goes_on].max(initial=-np.inf)
        )

    def row(self, state: int, action: int) -> tuple[Floats, Indices, Floats]:
        """The probabilities, successors and rewards of an action, as they are stored."""
        model = self.model
        first, count, slot = model.rows[model.pattern[state], action].tolist()
        return (
            model.probability[first : first + count],
            model.successor[state if model.is_grid else 0, slot : slot + count],
            self.reward[first : first + count],
        )

    def transitions(self, state: int, action: int) -> list[Transition]:
        """What may follow an action. Two outcomes may have one successor."""
        outcomes = zip(*(column.tolist() for column in self.row(state, action)), strict=True)
        return [Transition(*outcome) for outcome in outcomes if outcome[0]]

    def from_start(self, values: Floats) -> float:
        with np.errstate(invalid="ignore"):
            return float(values[self.starts] @ self.start_probability)

    def check_state(self, state: int) -> None:
        if not 0 <= state < self.end:
            raise InputError(f"state: There is no state {state}; they go from 0 to {self.end - 1}.")

    def following(self, policy: Floats) -> "MDP":
        """The MDP whose one action is to follow `policy`: its optimal values are the policy's."""
        model = self.model
        if not model.is_grid:
            return self._follow_in_table(policy)
        # A state joins the example of its pattern if it acts alike, which keeps uniform ones small.
        leader = self.examples[model.pattern]
        own = (policy != policy[leader]).any(axis=1)
        kept, pattern = np.unique_inverse(np.where(own, np.arange(self.size), leader))
        old = model.pattern[kept]
        chances = np.einsum("pa,pak->pk", policy[kept], model.by_slot(model.probability)[old])
        reward = model.by_slot(self.reward)[old, :1]
        changed = self._on_grid(pattern.astype(np.uint32), chances[:, None], reward)
        return replace(changed, examples=kept.astype(np.uint32))

    def exploring(self, epsilon: float) -> "MDP":
        """The MDP in which any action is replaced by a random one with probability `epsilon`.

        Its optimal values are those of the best epsilon-greedy policy (Sutton and Barto, 5.4).
        """
        model = self.model
        if not model.is_grid:
            return self._explore_in_table(epsilon)
        chances, exists = (
            model.by_slot(model.probability),
            np.isfinite(model.expected_reward)[..., None],
        )
        at_random = chances.sum(axis=1, keepdims=True) / exists.sum(1, keepdims=True).clip(1)
        mixed = ((1 - epsilon) * chances + epsilon * at_random) * exists
        return self._on_grid(model.pattern, mixed, model.by_slot(self.reward))

    def _on_grid(self, pattern: Indices, chances: Floats, reward: Floats) -> "MDP":
        old, expected = self.model, expected_by_slot(chances, reward)
        model = grid_model(old.successor, pattern, chances, expected, old.active, old.gamma)
        return replace(self, model=model, outcome_reward=reward.ravel())

    def _follow_in_table(self, policy: Floats) -> "MDP":
        model = self.model
        payments = policy * np.where(self.available, model.expected_reward, 0)
        expected = total_payments(payments.sum(axis=1), np.abs(payments).sum(axis=1))[:, None]
        if ((policy == 1).any(axis=1) == model.active).all():
            rows = model.rows[np.arange(self.size), policy.argmax(axis=1), None]
            chain = model._replace(rows=rows, expected_reward=expected)
            return replace(self, model=chain)
        state, action = np.nonzero(policy)
        return self._in_table(self.matrix(state, action, state, policy[state, action]), expected)

    def _explore_in_table(self, epsilon: float) -> "MDP":
        state, action = np.nonzero(self.available)
        share = epsilon / self.available.sum(axis=1)[state]
        at_random = self.matrix(state, action, state, share)
        own = self.matrix(state, action, np.arange(len(state)), np.full(len(state), 1 - epsilon))
        paid, expected = (
            self.model.expected_reward[state, action],
            self.model.expected_reward.copy(),
        )
        mean, size = (np.bincount(state, share * part)[state] for part in (paid, np.abs(paid)))
        expected[state, action] = total_payments((1 - epsilon) * paid + mean, np.abs(paid) + size)
        return self._in_table(own[: len(state)] + at_random[state], expected, (state, action))

    def matrix(self, state: Ints, action: Ints, row: Ints, weight: Floats) -> "csr_array":
        """Each pair's chances by successor, times its weight, added up in its row."""
        from scipy.sparse import csr_array  # slow to import, and most runs never need it

        pair, outcome, successor = self.model.list_outcomes(state, action)
        chances = self.model.probability[outcome] * weight[pair]
        return csr_array((chances, (row[pair], successor)), (max(self.size, len(row)), self.size))

    def _in_table(
        self, matrix: "csr_array", expected: Floats, pairs: tuple[Ints, Ints] | None = None
    ) -> "MDP":
        """The matrix has a row for each of `pairs`, or else for each state."""
        state, action = pairs or (np.arange(self.size), np.zeros(self.size, np.int64))
        first, count = np.zeros((2, *expected.shape), np.int64)
        first[state, action] = matrix.indptr[: len(state)]
        count[state, action] = np.diff(matrix.indptr)[: len(state)]
        successor, active = matrix.indices.astype(np.uint32), self.model.active
        model = table_model(
            table_rows(first, count), matrix.data, successor, expected, active, self.gamma
        )
        return replace(self, model=model, outcome_reward=None)


def once_per_mdp(find: Callable[[MDP], Found]) -> Callable[[MDP], Found]:
    found: WeakKeyDictionary[MDP, Found] = WeakKeyDictionary()

    def remembered(mdp: MDP) -> Found:
        if mdp not in found:
            found[mdp] = find(mdp)
        return found[mdp]

    return remembered
