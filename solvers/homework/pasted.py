"""Turns a pasted table into lists of words, leaving out its title, rules and labels."""

import math
import re
from collections import deque
from collections.abc import Callable
from typing import Any

from solvers.errors import InputError, TooLarge
from solvers.exchange.text import (
    Cells,
    counts_up,
    read_lists,
    split_cells,
    split_lines,
    without_labels,
)
from solvers.mdp import Layout

_MOST_TITLE_LINES = 4
_BRACKETED = re.compile(r"^[^\[\n]{0,40}?(?<![\w\]])(\[)(?![^\[\]\n]*\][ ]*[=:])", re.M)
_RULE = re.compile(r"\s*(\\(begin|end|\w*rule|hline).*|(?=.*---)[-+=|: ]+|[─-╿ ]+)")
_DECIMAL_COMMAS = re.compile(r"\d,\d+ +[-+−]?\d")
_TEX_DRESSING = re.compile(r"\$|\\\\\s*(\\hline)?\s*$|\\(?=[#_])")


def read_pasted(text: str, layout: Layout, is_entry: Callable[[str], bool], most: int) -> list[Any]:
    """`most` bounds the entries that a table for this layout could have."""
    if len(text) > 64 * most + 10_000:
        raise TooLarge("The text is far too long for this world. Paste only the table.")
    lines = [line for line in split_lines(text) if not _RULE.fullmatch(line)]
    text = "\n".join(lines)
    if found := _BRACKETED.search(text, 0, 1000):
        return read_lists(text, most + 1000, found.start(1)) or []
    rows = _split([line for line in lines if line.strip() or "\t" in line])
    titled = False
    for _ in range(_MOST_TITLE_LINES):
        if len(rows) < 2 or not _is_title(rows, layout, is_entry):
            break
        rows, titled = rows[1:], True
    if not (rows := _without_margins(rows, layout, titled)):
        raise InputError("There is no table in the text. Paste one row a line.")
    return _without_header(without_labels(rows), layout)


def _split(lines: list[str]) -> Cells:
    def in_most(mark: str) -> bool:
        return 2 * sum(mark in line for line in lines) >= len(lines) and mark in lines[-1]

    lines = [line.replace("│", "|") for line in lines]
    if lines and in_most("&"):
        return split_cells([_TEX_DRESSING.sub("", line) for line in lines], "&")
    if lines and in_most("|"):
        return split_cells(
            [line.strip().removeprefix("|").removesuffix("|") for line in lines], "|"
        )
    for mark in ";\t," if lines else "":
        if in_most(mark) and not (mark == "," and any(map(_DECIMAL_COMMAS.search, lines))):
            rows = split_cells(lines, mark)
            # Tabs may only indent, and commas or semicolons only end, rows of spaced entries.
            if not all(len(cells := [*filter(None, row)]) == 1 and " " in cells[0] for row in rows):
                return rows
            return ["".join(row).split() for row in rows]
    return [line.split() for line in lines]


def _is_title(rows: Cells, layout: Layout, is_entry: Callable[[str], bool]) -> bool:
    first = rows[0]
    if _label_columns(first) or _names_actions(first, layout):
        return False
    strays = sum(not is_entry(word) for word in first)
    return strays > 0 and 3 * strays >= sum(map(bool, first)) and len(rows) != layout.shape[0]


def _without_margins(rows: Cells, layout: Layout, titled: bool) -> Cells:
    """Drops a spreadsheet's empty edges, but not those that the grid needs: they are walls."""
    height, width = layout.shape[0], layout.shape[-1]
    if len(rows) == width and all(len(row) == height for row in rows):
        return rows
    kept = deque(rows)
    while kept and len(kept) not in (height, math.prod(layout.shape)):
        if not any(kept[0]) and (titled or any(kept[-1])):
            kept.popleft()
        elif not any(kept[-1]):
            kept.pop()
        else:
            break
    used = max((column + 1 for row in kept for column, cell in enumerate(row) if cell), default=1)
    is_grid = len(layout.shape) == 2 and len(kept) == height
    return [row[: max(used, width) if is_grid else used] for row in kept]


def _label_columns(header: list[str]) -> int:
    names = [name.lower() for name in header[:2]]
    return 2 if names == ["row", "column"] else int(names[:1] == ["state"])


def _names_actions(header: list[str], layout: Layout) -> bool:
    return sorted(name.lower() for name in header if name) == sorted(map(str, layout.actions))


def _without_header(rows: Cells, layout: Layout) -> Cells:
    """A header may number the columns, or name the actions of a table with a line a state."""
    header, *body = rows
    if not body:
        return rows
    labels = _label_columns(header)
    names = [name.lower() for name in header[labels:] if name]
    by_action = _names_actions(names, layout) and (labels or len(rows) != layout.shape[0])
    if by_action and not labels and len(body[0]) == len(names) + 1:
        labels = 1
    if not labels and not by_action:
        numbered = len(body) == layout.shape[0] and len(header) > 1 and counts_up(header)
        return body if numbered else rows
    for state, row in enumerate(body if labels else []):
        place = divmod(state, layout.shape[-1]) if labels == 2 else (state,)
        if row[:labels] != list(map(str, place)):
            raise InputError(
                f"Line {state + 1} below the header should be for {layout.name(state)}. "
                "List every one, in order."
            )
    if not by_action:
        return [row[labels:] or [""] for row in body]
    order = [labels + names.index(str(action)) for action in layout.actions]
    return [
        [row[i] for i in order] if len(row) == labels + len(order) else row[labels:] for row in body
    ]
