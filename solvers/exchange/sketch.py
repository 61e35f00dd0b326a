"""Finds the grid of symbols in a map's text. What the symbols mean is decided later."""

import re
import textwrap
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from solvers.errors import InputError, TooLarge, quote
from solvers.exchange.text import (
    Cells,
    plain_number,
    read_lists,
    split_cells,
    split_lines,
    without_labels,
)
from solvers.limits import LIMITS

Form = Literal["characters", "tokens", "spreadsheet", "movingai"]
Rows = Sequence[Sequence[str]]

_DELIMITERS = "\t;,"
_FLOORS = frozenset("._F")
_FAMILIAR = frozenset("#._SGsgFH+-0123456789")
_CHARACTERS_PER_CELL = 16
_MOST_TITLE_LINES = 4
_LONGEST_TITLE = 200
_MOVINGAI_FIELD = re.compile(r"\s*(type|height|width)\s+(\w{1,12})\s*", re.I)


@dataclass
class Sketch:
    rows: Rows  # each a string with a character a cell, or a list of tokens
    form: Form
    notes: list[str] = field(default_factory=list)


def read_sketch(text: str, words: Collection[str]) -> Sketch:
    """`words` are symbols with a meaning, so a line of them is not taken for a title."""
    if len(text) > _CHARACTERS_PER_CELL * LIMITS.max_cells or (
        max(map(text.count, "\n\r" + _DELIMITERS)) > 2 * LIMITS.max_cells
    ):
        raise TooLarge(f"The map is too long. The limit is {LIMITS.max_cells:,} cells.")
    lines = split_lines(text)
    if (sketch := _read_movingai(lines)) is None:
        lists = read_lists("\n".join(lines), LIMITS.max_cells)
        sketch = _read_lines(lines, words) if lists is None else _read_rows(lists)
    _require_rectangle(sketch.rows)
    return sketch


def _read_movingai(lines: list[str]) -> Sketch | None:
    lines = [stripped for line in lines if (stripped := line.strip())]
    header: dict[str, str] = {}
    for number, line in enumerate(lines[: _MOST_TITLE_LINES + 4]):
        if found := _MOVINGAI_FIELD.fullmatch(line):
            header[found[1].lower()] = found[2]
        elif line.lower() == "map" and {"height", "width"} <= header.keys():
            rows = lines[number + 1 :]
            _require_rectangle(rows)
            if (header["height"], header["width"]) != (str(len(rows)), str(len(rows[0]))):
                raise InputError(
                    f"The header says height {header['height']} and width {header['width']}, but "
                    f"the map has {len(rows)} rows of {len(rows[0])} cells. Correct the header, "
                    "or check that the whole file was copied."
                )
            return Sketch(rows, "movingai")
    return None


def _read_rows(items: list[Any]) -> Sketch:
    if all(isinstance(item, str) for item in items):
        if any(len(item) > 1 for item in items) and not any(map(plain_number, items)):
            return Sketch(items, "characters")
        items = [items]
    for row, cells in enumerate(items):
        if not all(isinstance(cell, str) for cell in cells):
            raise InputError(f"Row {row} holds a list. A cell is one symbol or one number.")
    return Sketch([[cell.strip() for cell in cells] for cells in items], "tokens")


def _read_lines(lines: list[str], words: Collection[str]) -> Sketch:
    filled = [number for number, line in enumerate(lines) if line.strip()]
    if not filled:
        raise InputError("There is no map in it. Give rows such as S..G, one a line.")
    titles = _count_titles([lines[number] for number in filled], words)
    notes = [
        f"Took {quote(lines[n].strip())} for a title and left it out." for n in filled[:titles]
    ]
    if titles:
        title, *lines = lines[filled[titles - 1] :]
        # A spreadsheet pads its title with delimiters, and so writes the blank line under it.
        if title.endswith(tuple(_DELIMITERS)) and len(lines) > 1 and _is_blank_row(lines[0]):
            notes.append("Took the empty row under the title for a gap and left it out.")
            del lines[0]

    # Tabs that only indent or trail are no delimiters.
    unindented = textwrap.dedent("\n".join(lines))
    delimiter = next((mark for mark in _DELIMITERS if mark in unindented and mark not in words), "")
    if delimiter:
        cells = split_cells(
            [line for line in lines if line.strip() or delimiter in line], delimiter
        )
        if (lone := _lone_column(cells)) is None:
            return _read_spreadsheet(cells, notes)
        lines = lone

    if _are_lake_rows(unindented):
        return Sketch(re.findall("[SFHG]+", unindented), "characters", notes)
    if _has_tokens(lines, words):
        return Sketch([tokens for line in lines if (tokens := line.split())], "tokens", notes)
    return _read_maze(lines, notes)


def _is_blank_row(line: str) -> bool:
    return bool(line) and not line.strip(_DELIMITERS)


def _count_titles(lines: list[str], words: Collection[str]) -> int:
    for titles in range(min(_MOST_TITLE_LINES, len(lines) - 1), 0, -1):
        symbols = _FAMILIAR | set("".join(lines[titles:])) | {w for w in words if len(w) == 1}
        if all(_is_title(line, lines[titles], symbols, words) for line in lines[:titles]):
            return titles
    return 0


def _is_title(line: str, row: str, symbols: frozenset[str], words: Collection[str]) -> bool:
    """Whether a line is prose, not a row with symbols that have yet to be explained."""
    if len(line.rstrip(_DELIMITERS)) > _LONGEST_TITLE or _has_cells_like(line, row):
        return False
    line = line.strip(" " + _DELIMITERS)
    prose = "".join(word for word in re.findall(r"[^\W_]{2,}", line) if word not in words)
    foreign = [letter for letter in prose if letter not in symbols and letter.isalpha()]
    fits = len(line) == len(row.strip())
    if not fits and (" " in line or line.isalnum()):
        return len(set(foreign)) + any(map(str.isdigit, line)) > 1
    return len(set(foreign)) > 1 and 2 * len(foreign) > len(re.sub(r"[\s\d]", "", line))


def _has_cells_like(line: str, row: str) -> bool:
    for mark in _DELIMITERS:
        first, *others = (cell.strip(' "') for cell in line.strip(" ").split(mark))
        prose = first and " " in first + "".join(others)
        if any(others) and len(others) == row.count(mark) and not prose:
            return True
    tokens = line.removeprefix("#").split()
    as_wide = len(line.split()) == len(row.split())
    return not set(tokens).isdisjoint("._#SGFH" if as_wide else "._")


def _lone_column(cells: Cells) -> list[str] | None:
    """Whole rows of a maze that sit in one column of a spreadsheet."""
    filled = [kept for row in cells if (kept := [cell for cell in row if cell])]
    if all(len(row) == 1 and len(row[0]) > 1 and not plain_number(row[0]) for row in filled):
        return [re.sub(r"^'(.*)'$", r"\1", row[0]) for row in filled] or None
    return None


def _read_spreadsheet(cells: Cells, notes: list[str]) -> Sketch:
    if len(cells) == 1 and _are_lake_rows(" ".join(cells[0])):
        return Sketch([cell for cell in cells[0] if cell], "characters", notes)
    if (rows := without_labels(cells)) is not cells:
        notes.append("Took the first row and column for labels and left them out.")
    width = max(map(len, rows))
    if any("" in row for row in rows) and any(len(row) < width for row in rows):
        _refuse_huge(len(rows), width)
        rows = [row + [""] * (width - len(row)) for row in rows]
        notes.append(f"Filled the rows that had fewer than {width} cells with floor.")
    edges = {
        "first row": rows[0],
        "last row": rows[-1],
        "first column": ["".join(row[:1]) for row in rows],
        "last column": ["".join(row[-1:]) for row in rows],
    }
    if empty := [name for name, edge in edges.items() if not any(edge)]:
        notes.append(f"Kept the empty {' and '.join(empty)} as floor. Delete what is only margin.")
    return Sketch(rows, "spreadsheet", notes)


def _are_lake_rows(text: str) -> bool:
    """Rows such as SFFF FHFH, which may share a line."""
    return "F" in text and set(text) <= set("SFHG \n") and min(map(len, text.split())) > 1


def _has_tokens(lines: list[str], words: Collection[str]) -> bool:
    """Whether spaces separate cells. In a maze they are cells themselves."""
    tokens: set[str] = set()
    lengths = set()
    for line in lines:
        tokens.update(row := line.split())
        lengths.add(len(row))
    lengths.discard(0)
    numbers = set(filter(plain_number, tokens))
    if lengths == {1}:
        return any(len(number) > 1 and not number.isdigit() for number in numbers)
    if any(len(token) > 1 and set(token) & set("#._") for token in tokens - numbers):
        return bool(numbers) and len(lengths) == 1
    if numbers or tokens & _FLOORS:
        return True
    spelled = all(len(token) == 1 or token in words for token in tokens)
    return spelled and len(lengths) == 1 and bool(tokens - set("#SGsg"))


def _read_maze(lines: list[str], notes: list[str]) -> Sketch:
    filled = [line for line in lines if line.strip()]
    rows = [line.strip() for line in filled]
    spells_floor = not _FLOORS.isdisjoint("".join(rows))
    if len(set(map(len, rows))) == 1 and (
        spells_floor or all(row[0] == row[-1] == "#" for row in rows)
    ):
        return Sketch(rows, "characters", notes)

    # Spaces are floor, so the ones at the edges matter: only a margin shared by all rows goes.
    margin = min(len(line) - len(line.lstrip()) for line in filled)
    edge = max(len(line.rstrip()) for line in filled)
    rows = [line[margin:].rstrip() for line in filled]
    if not any(" " in row for row in rows) and (spells_floor or _all_alike(rows, filled)):
        return Sketch(rows, "characters", notes)
    if len(set(map(len, filled))) == 1 and (
        2 * sum(line[edge - 1] == "#" for line in filled) <= len(filled)  # not a walled maze
    ):
        edge = len(filled[0])
    rows = [line[margin:edge] for line in lines if line.strip() or len(line) == edge]
    width = edge - margin
    if margin:
        notes.append(f"Took the first {margin} blank column(s) for indentation.")
    if any(len(row) < width for row in rows):
        _refuse_huge(len(rows), width)
        notes.append(f"Filled the rows that had fewer than {width} cells with floor.")
    return Sketch([row.ljust(width) for row in rows], "characters", notes)


def _all_alike(rows: list[str], lines: list[str]) -> bool:
    """Whether trailing spaces can go: the rows are even without them, or uneven with them."""
    return len(set(map(len, rows))) == 1 or len(set(map(len, lines))) > 1


def _require_rectangle(rows: Rows) -> None:
    if not rows or not rows[0]:
        raise InputError("The map's first row is empty. Give rows such as S..G, one a line.")
    _refuse_huge(len(rows), len(rows[0]))
    for number, row in enumerate(rows):
        if len(row) != len(rows[0]):
            shown = row[:40] if isinstance(row, str) else " ".join(row[:40])
            raise InputError(
                f"Row {number} ({quote(shown)}) has {len(row)} cells, but row 0 has "
                f"{len(rows[0])}. Make all rows the same length; rows count from 0."
            )


def _refuse_huge(rows: int, columns: int) -> None:
    if rows * columns > LIMITS.max_cells:
        raise TooLarge(
            f"The map has {rows:,} rows of {columns:,} cells; the limit is "
            f"{LIMITS.max_cells:,} cells."
        )
