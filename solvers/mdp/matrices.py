"""An MDP from matrices: `P[action][state, next]`, and `R[state, action]` or by action like P."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from pydantic import Field

from bellmanlab.solvers.runtime.arrays import Floats
from bellmanlab.solvers.runtime.errors import InputError
from bellmanlab.solvers.runtime.lazy import cached_property
from bellmanlab.solvers.runtime.schema import LARGEST_REWARD, Probability

from .build import SUM_TOLERANCE, check_size, refuse_sum, with_starts
from .matrix_rows import dense_rows, divide_rows, sparse_rows, survey
from .model import MDP
from .problem import Problem
from .state_space import StateSpace
from .transitions import Model, table_model, total_payments

_SQUARE = "Give one square matrix for each action: P[action][state, next]."


class Matrices(Problem):
    P: Any = Field(description="`P[action][state, next]`: the chance of each move.")
    R: Any = Field(description="`R[state, action]`, or `R[action][state, next]`.")
    start: list[Probability] | None = Field(
        default=None, description="Each state's chance to begin an episode."
    )

    @cached_property
    def space(self) -> StateSpace:
        try:
            actions, (states, *_) = len(self.P), np.shape(self.P[0])
        except (TypeError, ValueError, LookupError):
            raise InputError(f"P: {_SQUARE}") from None
        return StateSpace((states,), tuple(range(actions)))

    def compile(self) -> MDP:
        start = None if self.start is None else np.array(self.start, np.float64)
        return from_matrices(self.P, self.R, self.gamma, start)


@dataclass(frozen=True, eq=False, kw_only=True)
class MatrixMDP(MDP):
    """It may share the caller's dense `P`, so it can tell whether that was changed afterwards."""

    checksums: Floats  # [state, action]; NaN for an action that the state lacks

    def was_made_from(self, P: Floats) -> bool:
        now = np.einsum("asn,n->sa", P, _checksum_weights(self.end))
        same = np.isclose(now, self.checksums, rtol=1e-12, atol=0)
        return bool((same | np.isnan(self.checksums)).all())


def _checksum_weights(states: int) -> Floats:
    return np.sqrt(np.arange(2, 2 + states))


def from_matrices(P: Any, R: Any, gamma: float, start: Floats | None = None) -> MDP:
    """A reward of -inf marks an action that the state lacks. A dense `P` may be used uncopied."""
    model = _read_chances(P, gamma)
    states, actions = len(model.rows) - 1, model.rows.shape[1]
    space = StateSpace((states,), tuple(range(actions)))
    reward = _read_rewards(R, model, space)
    total, checksums = np.empty((states, actions)), np.empty((states * model.dense, actions))
    if not survey(model, total, _checksum_weights(len(checksums)), checksums):
        _refuse_faults(space, model.expected_reward[:-1], total)
        model = model._replace(probability=model.probability.copy())
        divide_rows(model, total)
    mdp = with_starts(model, space, reward, start)
    return MatrixMDP(**vars(mdp), checksums=checksums) if model.dense else mdp


def _refuse_faults(space: StateSpace, reward: Floats, total: Floats) -> None:
    for state, action in np.argwhere(~(np.abs(reward) <= LARGEST_REWARD) & (reward != -np.inf))[:1]:
        raise InputError(
            f"R: In state {state}, action {action} pays {reward[state, action]:g}. Give a number "
            f"within ±{LARGEST_REWARD:g}, or -Infinity for an action that the state lacks."
        )
    for state, action in np.argwhere(~(np.abs(total - 1) <= SUM_TOLERANCE))[:1]:
        if total[state, action] < 0:
            raise InputError(f"P: In state {state}, action {action} has a negative probability.")
        raise refuse_sum("P", space, state, action, total[state, action])


def _is_sparse(matrices: Any) -> bool:
    return isinstance(matrices, list | tuple) and any(hasattr(one, "tocsr") for one in matrices)


def _as_floats(name: str, numbers: Any) -> Floats:
    try:
        array = np.asarray(numbers, np.float64, "C")
    except (TypeError, ValueError):
        raise InputError(f"{name}: Give numbers, in rows of equal length.") from None
    # Kernels are compiled for arrays that may be written, though they never write these.
    return array if array.flags.writeable else array.copy()


def _read_chances(P: Any, gamma: float) -> Model:
    if _is_sparse(P):
        from scipy.sparse import csr_array

        matrices = [
            one.tocsr() if hasattr(one, "tocsr") else csr_array(_as_floats("P", one)) for one in P
        ]
        shapes = {one.shape for one in matrices}
        shape = (len(P), *shapes.pop()) if len(shapes) == 1 else ()
    else:
        shape = (P := _as_floats("P", P)).shape
    if len(shape) != 3 or shape[1] != shape[2] or not all(shape):
        given = f"Its shape is {shape}" if shape else "Its matrices differ in shape"
        raise InputError(f"P: {given}. {_SQUARE}")
    actions, states, _ = shape
    check_size("P", states, actions, 0)
    rows, probability, successor = (
        dense_rows(P) if isinstance(P, np.ndarray) else sparse_rows(matrices)
    )
    expected, active = np.empty((states + 1, actions)), np.zeros(states + 1, np.bool_)
    expected[-1] = -np.inf
    return table_model(rows, probability, successor, expected, active, gamma)


def _read_rewards(R: Any, model: Model, space: StateSpace) -> Floats | None:
    """Fills in the model's expected rewards, and gives those by outcome if R has them."""
    (states,), actions, expected = space.shape, len(space.actions), model.expected_reward[:-1]
    R = R if _is_sparse(R) else _as_floats("R", R)
    shape = (len(R), *np.shape(R[-1])) if _is_sparse(R) else R.shape
    if shape == (states, actions):
        expected[:], reward = R, None
    elif shape == (actions, states, states) and all(np.shape(one) == shape[1:] for one in R):
        reward = np.zeros(len(model.probability))
        for action, one in enumerate(R):
            state, outcome, successor = model.list_outcomes(
                np.arange(states), np.full(states, action)
            )
            one = one.tocsr() if hasattr(one, "tocsr") else _as_floats("R", one)
            reward[outcome] = np.asarray(one[state, successor]).ravel() if len(state) else 0
            payments = model.probability[outcome] * reward[outcome]
            sums = (
                np.bincount(state, part, states).astype(np.float64)
                for part in (payments, np.abs(payments).clip(0, 1e300))
            )
            expected[:, action] = np.where(
                np.bincount(state, minlength=states), total_payments(*sums), -np.inf
            )
    else:
        raise InputError(
            f"R: Its shape is {shape}. Give R[state, action], of shape {(states, actions)}, or "
            f"R[action][state, next], of shape {(actions, states, states)}."
        )
    return reward
