"""Builds an MDP from a list of outcomes, which is how tables, files and rules all give one."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from bellmanlab.solvers.runtime.arrays import Flags, Floats, Ints
from bellmanlab.solvers.runtime.errors import InputError, TooLarge
from bellmanlab.solvers.runtime.limits import LIMITS, claim

from .model import MDP
from .state_space import StateSpace
from .transitions import Model, table_model, table_rows, total_payments

SUM_TOLERANCE = 1e-6
_MOST_ACTIONS = 10_000


class Outcomes(NamedTuple):
    """Arrays with an entry for each outcome, in any order. A state with none is terminal."""

    state: Ints
    action: Ints
    probability: Floats
    successor: Ints
    reward: Floats
    terminated: Flags

    @classmethod
    def from_rows(cls, rows: Iterable[tuple[Any, ...]]) -> "Outcomes":
        """From a tuple for each outcome, in the order of the fields."""
        table = np.array(list(rows), dtype="i8, i8, f8, i8, f8, ?")
        return cls._make(table[field] for field in table.dtype.names or ())

    def only(self, picked: Flags | Ints) -> "Outcomes":
        return Outcomes._make(column[picked] for column in self)


def check_size(field: str, states: int, actions: int, outcomes: int) -> None:
    """Refuses what is past the limits, and claims the memory of what is not."""
    if states > LIMITS.max_cells:
        raise TooLarge(f"{field}: {states:,} states; the limit is {LIMITS.max_cells:,}.")
    if actions > _MOST_ACTIONS or max(states * actions, outcomes) > LIMITS.max_transitions:
        raise TooLarge(
            f"{field}: {states:,} states with {actions:,} actions and {outcomes:,} outcomes are "
            f"too many. The limits are {_MOST_ACTIONS:,} actions, and {LIMITS.max_transitions:,} "
            "both for the outcomes and for states times actions."
        )
    claim(40 * states * actions + 100 * outcomes)


def refuse_sum(field: str, space: StateSpace, state: int, action: int, total: float) -> InputError:
    return InputError(
        f"{field}: In {space.name(state)}, action {space.actions[action]} has probabilities that "
        f"sum to {total:.9g}; they must sum to 1."
    )


def from_outcomes(
    space: StateSpace,
    outcomes: Outcomes,
    gamma: float,
    start: Floats | None,
    field: str = "mdp",
    start_note: str = "",
) -> MDP:
    """`start` has each state's chance to begin an episode. Errors begin with `field`."""
    end, actions = int(np.prod(space.shape)), len(space.actions)
    check_size(field, end, actions, len(outcomes.state))
    shape, row = (end + 1, actions), outcomes.state * actions + outcomes.action

    def by_row(numbers: Floats | None = None) -> Floats:
        return np.bincount(row, numbers, shape[0] * shape[1]).reshape(shape).astype(np.float64)

    total = by_row(outcomes.probability)
    for state, action in np.argwhere((by_row() > 0) & ~(np.abs(total - 1) <= SUM_TOLERANCE))[:1]:
        raise refuse_sum(field, space, state, action, total[state, action])
    order = np.argsort(row, kind="stable")
    order = order[outcomes.probability[order] > 0]
    outcomes, row = outcomes.only(order), row[order]
    probability, count = outcomes.probability / total.ravel()[row], by_row().astype(np.int64)
    payments = probability * outcomes.reward
    expected = np.where(count, total_payments(by_row(payments), by_row(np.abs(payments))), -np.inf)
    successor = np.where(outcomes.terminated, end, outcomes.successor).astype(np.uint32)
    first, active = count.cumsum().reshape(shape) - count, np.asarray(count.any(axis=1))
    model = table_model(table_rows(first, count), probability, successor, expected, active, gamma)
    mdp = with_starts(model, space, outcomes.reward, start)
    return replace(mdp, start_note=start_note) if start_note else mdp


def with_starts(
    model: Model, space: StateSpace, reward: Floats | None, start: Floats | None
) -> MDP:
    """The MDP of a table's model. With no `start`, episodes begin anywhere but in a terminal."""
    end, active = len(model.active) - 1, model.active
    chances = active[:end].astype(np.float64) if start is None else start
    if start is not None:
        if len(start) != end:
            raise InputError(f"mdp.start: Give {end} probabilities, one for each state.")
        if abs(start.sum() - 1) > SUM_TOLERANCE:
            raise InputError(f"mdp.start: They sum to {start.sum():.9g}; they must sum to 1.")
        for state in np.flatnonzero((start > 0) & ~active[:end])[:1].tolist():
            name = space.name(state)
            raise InputError(
                f"mdp.start: {name[0].upper()}{name[1:]} is terminal, so its chance must be 0."
            )
    starts = np.flatnonzero(chances).astype(np.uint32)
    note = f"With no `start` given, episodes began at random in {space.name_some(active)}: "
    return MDP(
        model,
        space,
        reward,
        examples=model.pattern,
        has_value=model.pattern < end,
        has_choice=active,
        goals=model.pattern == end,
        starts=starts,
        start_probability=chances[starts] / max(chances.sum(), SUM_TOLERANCE),
        start_note=note + "all that are not terminal." if start is None else "",
    )
