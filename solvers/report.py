"""A run's tables at one moment, and the two ways to write them down."""

import struct
import sys
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

import numpy as np
import orjson
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from solvers.arrays import Flags
from solvers.mdp import Layout
from solvers.process import Status

TableName = Literal[
    "values", "q", "greedy", "policy", "steps", "returns", "visits",
    "known", "following", "changed", "traces", "exact", "error", "suboptimal",
    "lengths", "epsilons", "changes", "work",
]  # fmt: skip
STANDARD_TABLES: tuple[TableName, ...] = (
    "values", "q", "greedy", "policy", "steps", "returns", "visits",
)  # fmt: skip
LOGS = ("returns", "lengths", "epsilons", "changes", "work")
_COUNTS = ("visits", "lengths", "work")


class Result(BaseModel):
    """Tables are grids, or flat lists by state for a run with `mdp`."""

    status: Status = Field(description="`converged` only if the tolerance was reached.")
    iterations: int
    actions: list[str] | list[int]
    notes: list[str]
    values: list[Any] | None = Field(
        default=None, description='Null on walls; "Infinity" or "-Infinity" where unbounded.'
    )
    q: list[Any] | None = Field(default=None, description="Lists in the order of `actions`.")
    greedy: list[Any] | None = Field(default=None, description="All actions that tie for best.")
    policy: list[Any] | None = Field(default=None, description="Null where there is no choice.")
    steps: int | None = Field(default=None, description="Steps that a learner took.")
    returns: list[float] | None = Field(default=None, description="Undiscounted, by episode.")
    visits: list[Any] | None = Field(default=None, description="Steps taken from each cell.")


@dataclass(frozen=True)
class Report:
    layout: Layout
    facts: dict[str, Any]
    # Flat by state, or by iteration for logs. NaN and a policy of -1 stand for "none".
    tables: dict[str, NDArray[Any]]

    def to_json(self, **extra: Any) -> bytes:
        tables = {name: self._as_json(name, table) for name, table in self.tables.items()}
        return orjson.dumps(extra | self.facts | tables, option=orjson.OPT_SERIALIZE_NUMPY)

    def to_binary(self, **extra: Any) -> bytes:
        """The header's length, a JSON header, then each table at a multiple of 8 bytes."""
        arrays, parts, offset = {}, [], 0
        for name, table in self.tables.items():
            kind = "u1" if table.dtype == np.bool_ else "i4" if name == "policy" else "f8"
            data = table.astype(f"<{kind}", copy=False).tobytes()
            arrays[name] = {"type": kind, "offset": offset, "length": table.size}
            parts += [data, bytes(-len(data) % 8)]
            offset += len(data) + len(parts[-1])
        header = orjson.dumps(extra | self.facts | {"arrays": arrays})
        header += b" " * (-(4 + len(header)) % 8)
        return b"".join([struct.pack("<I", len(header)), header, *parts])

    def _as_json(self, name: str, table: NDArray[Any]) -> Any:
        if name in _COUNTS:
            table = table.astype(np.int64)
        if name in LOGS:
            return _numbers(table)
        if name == "greedy":
            return self._as_grid(self._named_sets(table))
        if name == "policy":
            return self._as_grid(np.array([*self.layout.actions, None], object)[table].tolist())
        return _numbers(table.reshape(self.layout.shape + table.shape[1:]), table.shape[1:])

    def _named_sets(self, marked: Flags) -> list[list[Any]]:
        @cache
        def names(bits: bytes) -> list[Any]:
            number = int.from_bytes(bits, "little")
            return [action for at, action in enumerate(self.layout.actions) if number >> at & 1]

        packed = np.packbits(marked, axis=1, bitorder="little")
        return list(map(names, packed.view(f"V{packed.shape[1]}").ravel().tolist()))

    def _as_grid(self, cells: list[Any]) -> list[Any]:
        if len(self.layout.shape) == 1:
            return cells
        width = self.layout.shape[1]
        return [cells[first : first + width] for first in range(0, len(cells), width)]


def _numbers(table: NDArray[Any], by_action: tuple[int, ...] = ()) -> orjson.Fragment:
    """orjson writes every non-finite number as null, so infinities travel as the largest float."""
    largest, unbounded = sys.float_info.max, np.isinf(table).any()
    table = table.clip(-largest, largest) if unbounded else np.ascontiguousarray(table)
    text = orjson.dumps(table, option=orjson.OPT_SERIALIZE_NUMPY)
    if unbounded:
        text = text.replace(orjson.dumps(-largest), b'"-Infinity"')
        text = text.replace(orjson.dumps(largest), b'"Infinity"')
    if by_action:
        text = text.replace(orjson.dumps([None] * by_action[0]), b"null")
    return orjson.Fragment(text)
