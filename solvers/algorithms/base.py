"""An algorithm's parameters, its description, and the values it should find."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
from pydantic import Discriminator, Field, Tag

from bellmanlab.solvers.mdp.model import MDP
from bellmanlab.solvers.runtime import rng
from bellmanlab.solvers.runtime.arrays import Floats
from bellmanlab.solvers.runtime.errors import InputError
from bellmanlab.solvers.runtime.lazy import cached_property
from bellmanlab.solvers.runtime.schema import LARGEST_REWARD, Description, Reward

from .clock import Unit


class Line(str):
    """A line of pseudocode that the debugger can point to, by its name."""

    name: str

    def __new__(cls, name: str, text: str) -> Self:
        line = super().__new__(cls, text)
        line.name = name
        return line


@dataclass(frozen=True)
class About:
    title: str
    family: str
    summary: str
    kind: str  # "Model-based", or "Model-free, on-policy" and so on
    equation: str  # TeX
    pseudocode: tuple[str, ...]  # with TeX between dollar signs
    suits: tuple[str, ...]  # presets on which the defaults succeed
    learns: bool = False
    table: Literal["v", "q"] = "v"
    iteration: Literal["sweep", "round", "episode"] = "sweep"
    units: tuple[Unit, ...] = ("update", "iteration")
    curves: tuple[str, ...] = ("changes", "rms_error", "policy_value")
    drivable: bool = False

    def line(self, name: str) -> int | None:
        """The position of the pseudocode's line of that name."""
        return self._line_numbers.get(name)

    @cached_property
    def _line_numbers(self) -> dict[str, int]:
        lines = enumerate(self.pseudocode)
        return {line.name: number for number, line in lines if isinstance(line, Line)}


def _kind_of_initial_value(value: Any) -> str:
    if isinstance(value, list):
        return "<table>"
    return "<word>" if isinstance(value, str) else "<number>"


InitialValue = Annotated[
    Annotated[Reward, Tag("<number>")]
    | Annotated[Literal["random"], Tag("<word>")]
    | Annotated[list[Any], Tag("<table>")],
    Discriminator(_kind_of_initial_value),
    Field(
        title="Initial value",
        description='What the table starts from: a number, "random" for draws from -1 to 1, or '
        "a whole table.",
    ),
]


def initial_table(
    mdp: MDP, value: float | str | list[Any], seed: int, by_action: bool = False
) -> Floats:
    """V or Q before the first update. An ended episode is worth 0 whatever `value` is."""
    shape = (mdp.size, mdp.action_count) if by_action else (mdp.size,)
    if isinstance(value, str):
        generator = rng.new_generator(seed, rng.INITIAL_VALUES)
        table = 2 * rng.uniforms(generator, int(np.prod(shape))).reshape(shape) - 1
    elif isinstance(value, list):
        table = np.zeros(shape)
        table[:-1] = _read_table(mdp, value, by_action)
    else:
        table = np.full(shape, float(value))
    if by_action:
        table[~mdp.available] = -np.inf
    table[np.flatnonzero(~mdp.model.active)] = 0  # A mask of scattered walls is slower.
    return table


def _read_table(mdp: MDP, rows: list[Any], by_action: bool) -> Floats:
    """As a reply gives `values` or `q`, or flat. Null counts as 0, and V may stand for Q."""
    cells, shape = rows, mdp.space.shape
    for _ in shape[1:] if len(rows) == shape[0] else ():
        cells = [cell for row in cells for cell in (row if isinstance(row, list) else [row])]
    if len(cells) != mdp.end:
        need = f"one for each of the {mdp.end:,} {mdp.space.noun}s"
        raise InputError(f"initial_value: It has {len(cells):,} entries; give {need}.")
    width = mdp.action_count if by_action else 1
    table = np.zeros((mdp.end, width))
    for state in mdp.active_states.tolist():
        entries = cells[state] if isinstance(cells[state], list) else [cells[state]] * width
        if len(entries) != width or not all(map(_is_value, entries)):
            wanted = (
                f"a number, or {width} of them: one for each action" if by_action else "a number"
            )
            raise InputError(f"initial_value: At {mdp.space.name(state)}, give {wanted}.")
        table[state] = [entry or 0 for entry in entries]
    return table if by_action else table[:, 0]


def _is_value(entry: Any) -> bool:
    return entry is None or (isinstance(entry, int | float) and abs(entry) <= LARGEST_REWARD)


class Algorithm(Description, ABC):
    """Subclasses add `name: Literal[...]` and their parameters, as documented fields."""

    misplaced: ClassVar = {"gamma": "into `world` or `mdp`", "seed": "out, beside `algorithm`"}
    about: ClassVar[About]
    name: str

    @abstractmethod
    def target(self, mdp: MDP, seed: int) -> Floats:
        """The exact values that the algorithm's table should approach."""

    @property
    @abstractmethod
    def planned_iterations(self) -> int | None: ...

    @property
    def units(self) -> tuple[Unit, ...]:
        """Those of `about.units` whose counters move under these parameters."""
        return self.about.units
