"""The same model with its states in another order, so that a sweep reads memory in sequence."""

from typing import NamedTuple

import numpy as np

from bellmanlab.solvers.runtime.arrays import Indices, Ints
from bellmanlab.solvers.runtime.jit import kernel

from .model import MDP, once_per_mdp
from .transitions import Model


class Renumbering(NamedTuple):
    model: Model
    order: Ints  # [new number]: the state
    number: Indices  # [state]: its new number


@once_per_mdp
def active_first(mdp: MDP) -> Renumbering:
    """The active states keep their order, and so do the others after them."""
    old = mdp.model
    order = np.argsort(~old.active, kind="stable")
    number = np.empty(mdp.size, np.uint32)
    number[order] = np.arange(mdp.size)
    if old.active[: len(mdp.active_states)].all():
        return Renumbering(old, order, number)
    model = old._replace(active=old.active.take(order))
    if old.is_grid:
        model = model._replace(
            successor=np.empty_like(old.successor), pattern=np.empty_like(number)
        )
        copy_grid(old, number, model)
        return Renumbering(model, order, number)
    model = model._replace(rows=old.rows[order], expected_reward=old.expected_reward[order])
    if old.dense:
        columns = old.probability.reshape(-1, mdp.end).take(order[:-1], axis=1)
        return Renumbering(model._replace(probability=columns.ravel()), order, number)
    return Renumbering(model._replace(successor=number.take(old.successor)), order, number)


@kernel
def copy_grid(model: Model, number: Indices, copy: Model) -> None:
    """Fill the copy's patterns and successors. Of states that share a number, the last stays."""
    for old in range(len(number)):
        new = number[old]
        copy.pattern[new] = model.pattern[old]
        for slot in range(model.successor.shape[1]):
            copy.successor[new, slot] = number[model.successor[old, slot]]
