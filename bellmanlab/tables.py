"""A user's own table, as an array or a dictionary, in the form that the solvers take."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bellmanlab.solvers.mdp.state_space import StateSpace
from bellmanlab.solvers.runtime.errors import InputError, quote


def plain(value: Any) -> Any:
    """NumPy's arrays and numbers as Python's."""
    return value.tolist() if isinstance(value, (np.ndarray, np.generic)) else value


def to_table(space: StateSpace, kind: str, table: Any) -> Any:
    """A table laid out like a result's, as REST takes it: nested, with names and nulls."""
    if isinstance(table, Mapping) and all(isinstance(key, str) for key in table):
        return table  # The solvers read names, as in a file.
    table = from_dictionary(space, kind, table) if isinstance(table, Mapping) else table
    try:
        array = np.asarray(table)
    except ValueError:  # rows of unequal length
        return table
    if array.dtype.kind not in "iuf" or not array.ndim:
        return table if isinstance(table, list) else plain(table)
    states, actions = space.size, len(space.actions)
    if array.shape == (states,) or (kind in ("q", "policy") and array.shape == (states, actions)):
        array = array.reshape(space.shape + array.shape[1:])
    if kind == "policy" and array.shape == space.shape and np.isin(array, range(-1, actions)).all():
        return np.array([*space.actions, None], object)[array.astype(np.int64)].tolist()
    return np.where(np.isnan(array), np.array(None), array).tolist()


def from_dictionary(space: StateSpace, kind: str, table: Mapping[Any, Any]) -> NDArray[Any]:
    """By state, or for Q by (state, action). What it lacks is left empty."""
    by_action = kind == "q" or any(np.ndim(entry) for entry in table.values())
    is_choice = kind == "policy" and not by_action
    shape = (space.size, len(space.actions))[: 1 + by_action]
    array = np.full(shape, -1 if is_choice else np.nan)
    if 0 in table and space.find_state(0) is None:  # It goes by number, though names are numbers.
        space = replace(space, states=())
    for key, entry in table.items():
        try:
            if kind == "q" and isinstance(key, tuple) and not np.ndim(entry):
                *place, action = key
                state = state_number(space, place[0] if len(place) == 1 else place)
                array[state, action_position(space, action)] = entry
            else:
                array[state_number(space, key)] = choice(space, entry) if is_choice else entry
        except (TypeError, ValueError) as error:
            cause = error if isinstance(error, InputError) else f"The table's shape is {shape}."
            raise InputError(
                f"{kind}: {quote(plain(entry))} under {quote(plain(key))} does not fit. {cause}"
            ) from None
    return array


def state_number(space: StateSpace, state: Any) -> int:
    """Of a number, a name, a cell, or a label on each axis."""
    state = [*map(plain, state)] if isinstance(state, tuple | list) else plain(state)
    if isinstance(state, list) and len(state) == 2 and space.on_grid:
        return space.locate_cell(state)
    return space.locate(state)


def choice(space: StateSpace, action: Any) -> int:
    """A policy's entry as a position, or -1 for no action."""
    return -1 if action in (None, -1) else action_position(space, action)


def action_position(space: StateSpace, action: Any) -> int:
    """A number is a position, as in a result's `policy`, and text is a name."""
    if isinstance(action := plain(action), str):
        return space.locate_action(action)
    if action not in range(len(space.actions)):
        raise InputError(
            f"{quote(action)} is no action. Give its position, from 0 to {len(space.actions) - 1}, "
            f"or its name as text, such as {str(space.actions[0])!r}."
        )
    return int(action)
