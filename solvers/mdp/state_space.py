"""How states and actions are named and arranged for people. No algorithm reads it."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any, Self

import numpy as np

from bellmanlab.solvers.runtime.arrays import Flags
from bellmanlab.solvers.runtime.errors import InputError, quote, suggest
from bellmanlab.solvers.runtime.lazy import cached_property

Label = int | str


def _whole_number(label: Label) -> int | None:
    text = str(label)
    return int(text) if text.removeprefix("-").isdecimal() and len(text) < 16 else None


def in_order(labels: Iterable[Label]) -> list[Label]:
    """The distinct labels: by number if all are whole numbers, and otherwise as first written."""
    written = dict.fromkeys(map(str, dict.fromkeys(labels)))
    if all(_whole_number(text) is not None for text in written):
        return [*sorted({int(text) for text in written})]
    return [*written]


@dataclass(frozen=True)
class Axis:
    name: str
    labels: tuple[Label, ...]

    def find(self, label: Label) -> int | None:
        """The position of a label. A number may be given as text."""
        found = self._positions.get(str(label))
        if found is None and (number := _whole_number(label)) is not None:
            return self._positions.get(str(number))
        return found

    def locate(self, given: Label) -> int | None:
        """As `find`, but among labels that are not numbers, a number is a position."""
        if (found := self.find(given)) is None and isinstance(self.labels[0], str):
            number = _whole_number(given)
            return number if number in range(len(self.labels)) else None
        return found

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {str(label): at for at, label in enumerate(self.labels)}


@dataclass(frozen=True)
class StateSpace:
    """States are numbered through `shape` row by row, and tables nest in that order."""

    shape: tuple[int, ...]
    actions: tuple[Label, ...]
    on_grid: bool = False  # whether the last two axes are the rows and columns of a map
    axes: tuple[Axis, ...] = ()  # one for each of `shape`; none for a plain grid or list
    states: tuple[Label, ...] = ()  # the names of a list's states, unless they count from 0

    @classmethod
    def of_axes(cls, *axes: Axis, actions: Iterable[Label], on_grid: bool = False) -> Self:
        return cls(tuple(len(axis.labels) for axis in axes), tuple(actions), on_grid, axes)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def is_plain_grid(self) -> bool:
        """Whether a state is a cell and nothing more."""
        return self.on_grid and not self.axes

    @property
    def noun(self) -> str:
        return "cell" if self.is_plain_grid else "state"

    @cached_property
    def parts(self) -> tuple[Axis, ...]:
        """An axis for each of `shape`, also for a plain grid or list."""
        if self.axes or self.states:
            return self.axes or (Axis("state", self.states),)
        names = ("row", "column") if self.on_grid else ("state",)
        return tuple(Axis(n, tuple(range(size))) for n, size in zip(names, self.shape, strict=True))

    def places(self) -> Iterator[tuple[Label, ...]]:
        """Each state's label on each of `parts`."""
        return product(*(axis.labels for axis in self.parts))

    def name(self, state: int) -> str:
        place = [int(at) for at in np.unravel_index(state, self.shape)]
        parts = [
            f"{axis.name} {axis.labels[at]}" for axis, at in zip(self.axes, place, strict=False)
        ]
        if self.on_grid:
            cell = f"cell {place[-2:]}"
            return f"{cell} ({', '.join(parts[:-2])})" if parts else cell
        if parts:
            return parts[0] if len(parts) == 1 else f"state ({', '.join(parts)})"
        return f"state {self.states[state] if self.states else state}"

    def labels(self) -> dict[str, Any]:
        """The `states` or `axes` of a reply, if it has either."""
        if self.axes:
            return {
                "axes": [{"name": axis.name, "labels": list(axis.labels)} for axis in self.axes]
            }
        return {"states": list(self.states)} if self.states else {}

    def find_state(self, label: Label) -> int | None:
        """The state of a list with that name or number. A number may be given as text."""
        if self.states:
            return self.parts[0].find(label)
        number = _whole_number(label)
        return number if number is not None and 0 <= number < self.size else None

    def locate(self, given: Any) -> int:
        """The state with this number or name, in this cell, or with a label on each axis."""
        state = None
        if isinstance(given, list | tuple) and len(given) == len(self.shape):
            places = list(map(Axis.locate, self.parts, given))
            if None not in places:
                state = int(np.ravel_multi_index([at or 0 for at in places], self.shape))
        elif isinstance(given, int | str):
            state = self.parts[0].locate(given) if self.states else self.find_state(given)
        if state is None:
            hint = f"They go from {self.name(0)} to {self.name(self.size - 1)}"
            if len(self.shape) > 1:
                hint += f", as [{', '.join(axis.name for axis in self.parts)}]"
            hint = suggest(str(given), map(str, self.states[:1000]), f"{hint}.")
            raise InputError(f"There is no {self.noun} {quote(given)}. {hint}")
        return state

    def locate_cell(self, cell: Iterable[Label]) -> int:
        """The state in a cell of the map, with nothing taken."""
        return self.locate([*(axis.labels[0] for axis in self.parts[:-2]), *cell])

    def by_state(self, table: list[Any] | dict[str, Any]) -> list[Any]:
        """An entry for each state, from lists that are flat or nest by axes, or by states' names.

        A state that has no entry under its name gets None.
        """
        if isinstance(table, dict):
            named = {self.locate(self._read_key(key)): entry for key, entry in table.items()}
            return list(map(named.get, range(self.size)))
        if len(table) == self.size != self.shape[0]:
            return table
        entries = [table]
        for depth, length in enumerate(self.shape):
            for number, row in enumerate(entries):
                if not isinstance(row, list) or len(row) != length:
                    axis = self.parts[depth].name
                    if not depth:
                        raise InputError(f"It has {len(row)} rows, but needs {length}, by {axis}.")
                    raise InputError(f"Row {number} must be a list of {length}, by {axis}.")
            entries = [entry for row in entries for entry in row]
        return entries

    def _read_key(self, key: str) -> Any:
        """JSON's keys are text, so labels on several axes come as "yes, 20, 10"."""
        if len(self.shape) == 1 or "," not in key:
            return key
        return [label.strip(" '\"") for label in key.strip("[]() ").split(",")]

    def locate_action(self, given: Label) -> int:
        """The position of an action, given by name, or by position if names are not numbers."""
        if (action := self._action_axis.locate(given)) is None:
            raise InputError(f"{quote(given)} is none of the actions {quote(list(self.actions))}.")
        return action

    def find_action(self, label: Label) -> int | None:
        return self._action_axis.find(label)

    @cached_property
    def _action_axis(self) -> Axis:
        return Axis("action", self.actions)

    def name_some(self, states: Flags) -> str:
        """The first of the marked states, and how many more there are."""
        first, others = self.name(int(states.argmax())), int(states.sum()) - 1
        return f"{first} and {others:,} more" if others else first
