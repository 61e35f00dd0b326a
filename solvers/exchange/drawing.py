"""A run's tables laid out for reading: as rows for CSV, as LaTeX, and as text for a terminal."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Literal

import numpy as np

from solvers.exchange.text import ARROWS, TEX_ARROWS, Cells
from solvers.pacing import tick
from solvers.report import Report
from solvers.world import World

TableName = Literal["values", "q", "policy"]

_TEX_ESCAPES = {character: "\\" + character for character in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    # After the \\ that ends a row, these two would be read as its options.
    "[": "{[}",
    "*": "{*}",
}


def plain_rows(report: Report, name: TableName) -> Iterator[list[Any]]:
    """A grid for a world's values or policy; otherwise a header, then a line a state."""
    layout = report.layout
    table = report.tables[name]
    if name == "policy":
        table = np.array([*layout.actions, None], object)[table]
    if name != "q" and len(layout.shape) == 2:
        yield from (row.tolist() for row in table.reshape(layout.shape))
        return
    labels = ["row", "column"] if len(layout.shape) == 2 else ["state"]
    yield [*labels, *{"values": ["value"], "policy": ["action"]}.get(name, layout.actions)]
    entries = table.reshape(math.prod(layout.shape), -1)
    for place, own in zip(np.ndindex(layout.shape), entries, strict=True):
        yield [*place, *own.tolist()]


def as_text(report: Report, name: TableName, world: World | None, decimals: int) -> str:
    def number(value: float) -> str:
        return f"{value:z.{decimals}f}"

    def printable(text: str) -> str:
        return "".join(character if character.isprintable() else "?" for character in text)

    cells = _cells(report, name, world, number, ARROWS, printable)
    if world is not None and name != "q":
        header = ["", *map(str, range(len(cells[0])))]
        cells = [header, *([str(row), *own] for row, own in enumerate(cells))]
    return align(cells)


def align(cells: Cells, justify: Callable[[str, int], str] = str.rjust) -> str:
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(justify, row, widths)).rstrip() for row in cells)


def as_latex(report: Report, name: TableName, world: World | None, decimals: int) -> str:
    """A `tabular` that needs no package."""

    def number(value: float) -> str:
        return f"${value:z.{decimals}f}$".replace("inf", r"\infty")

    arrows = {action: f"${arrow}$" for action, arrow in TEX_ARROWS.items()}
    cells = _cells(report, name, world, number, arrows, escape_latex)
    columns = "|" + ("c|" if name == "policy" else "r|") * len(cells[0])
    rows = (" & ".join(row).replace("$$", "") + r" \\ \hline" for row in cells)
    return "\n".join([rf"\begin{{tabular}}{{{columns}}}", r"\hline", *rows, "\\end{tabular}\n"])


def escape_latex(text: str) -> str:
    return "".join(_TEX_ESCAPES.get(c, c) for c in re.sub(r"[\s\x00-\x1f\x7f]+", " ", text))


def _cells(
    report: Report,
    name: TableName,
    world: World | None,
    number: Callable[[float], str],
    arrows: dict[Any, str],
    escape: Callable[[str], str],
) -> Cells:
    """A cell of a grid that has no entry shows its tile's name. Every tied arrow is drawn."""

    def show(entry: Any) -> str:
        if isinstance(entry, float):
            return "" if math.isnan(entry) else number(entry)
        return "" if entry is None else escape(str(entry))

    rows: Iterable[list[str]] = (list(map(show, row)) for row in plain_rows(report, name))
    if world is not None and name == "policy":
        own = [arrows[action] for action in world.actions]
        greedy = report.tables["greedy"].reshape(*world.shape, -1)
        rows = (
            ["".join(a for a, best in zip(own, cell, strict=True) if best) for cell in row.tolist()]
            for row in greedy
        )
    cells = []
    for position, row in enumerate(rows):
        if world is not None and name != "q":
            row = [
                cell or escape(tile) for cell, tile in zip(row, world.map[position], strict=True)
            ]
        cells.append(row)
        tick()
    return cells
