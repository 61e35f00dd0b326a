"""Grids of words and numbers as people type, print and paste them. Maps and answers share this."""

import csv
import json
import re
from contextlib import suppress
from itertools import count
from typing import Any

import webencodings

from solvers.errors import InputError, TooLarge
from solvers.pacing import tick
from solvers.world import DIRECTIONS

Cells = list[list[str]]

ARROWS = dict(zip(DIRECTIONS, "↑→↓←↗↘↙↖•", strict=True))
_TEX_NAMES = "uparrow rightarrow downarrow leftarrow nearrow searrow swarrow nwarrow bullet"
TEX_ARROWS = dict(zip(DIRECTIONS, ("\\" + name for name in _TEX_NAMES.split()), strict=True))

_DEEPEST = 4
_TOKENS_PER_TICK = 4096
_DASHES = str.maketrans("−–", "--")
_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")
# A comma before exactly three digits may separate thousands, so "1,000" is left unread.
_NUMBER = re.compile(
    r"[+-]?(?![1-9]\d{0,2},\d{3}$)(\d+[.,]?\d*+|\.\d+)(e[+-]?\d{1,3})?", re.I | re.A
)
_LIST_START = re.compile(
    r"""^[^\[\]()\n]{0,80}?(?:(?<![\w.])[\w.]++\()?(?P<list>[\[(])"""
    r"""(?=\s*+(?:[\[(]|b?['"]|(?<!\()[-+]?\d[\d.]*+,|\#[ ]?[A-Za-z]))""",
    re.M,
)
_LIST_TOKEN = re.compile(
    r"""(?P<skipped>\#[ ]?[A-Za-z].*|[a-z_]++=[^,)\s]*)
      | (?P<call>[A-Za-z][\w.]*+\()
      | (?P<open>[\[(])
      | (?P<close>[\])])
      | b?(?P<quoted>'[^'\n]*'|"[^"\n]*")
      | (?P<bare>[^\s,\[\]()]+)""",
    re.X,
)


def decode(data: bytes) -> str:
    return webencodings.decode(data, "utf-8")[0]


def split_lines(text: str) -> list[str]:
    """Without Markdown's fences or Excel's `sep=`, and with word processors' spaces made plain."""
    if "\0" in text:
        raise InputError("This is not a text file. Save it as plain text or CSV, in UTF-8.")
    lines = text.replace("\xa0", " ").splitlines()
    return [line for line in lines if "```" not in line and line[:-1] != "sep="]


def plain_number(word: str) -> str | None:
    """A finite number spelled as Python reads it, with every digit that was written."""
    word = word if word.isascii() else word.translate(_DASHES)
    return word.replace(",", ".") if len(word) < 64 and _NUMBER.fullmatch(word) else None


def split_cells(lines: list[str], delimiter: str) -> Cells:
    """A spreadsheet's lines as cells, without the spaces around them."""
    rows = []
    try:
        for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True):
            rows.append([cell.strip() for cell in row])
            tick()
    except csv.Error as error:
        raise InputError(f"Row {len(rows)} is not CSV ({error}). Check its quotes.") from None
    return rows


def without_labels(rows: Cells) -> Cells:
    """Drops the numbers of columns and rows that pandas and the command line print."""
    if len(rows) < 2:
        return rows
    header, *body = rows
    width = len(body[0]) - 1
    corner_is_blank = len(header) == width or header[:1] == [""]
    if width and corner_is_blank and counts_up(header[-width:]):
        return [row[1:] for row in body] if counts_up([*("".join(r[:1]) for r in body)]) else rows
    return rows


def counts_up(labels: list[str]) -> bool:
    return any(
        all(label == str(number) for label, number in zip(labels, count(first), strict=False))
        for first in (0, 1)
    )


def read_lists(text: str, most: int, start: int | None = None) -> list[Any] | None:
    """Nested lists of words, as JSON, Python and NumPy print them; None if the text has none.

    What comes before the first bracket, such as a title or `grid =`, is passed over.
    """
    text = text if text.isascii() else text.translate(_STRAIGHT_QUOTES)
    if start is None:
        if not (found := _LIST_START.search(text, 0, 1000)):
            return None
        start = found.start("list")
    outermost: list[Any] = []
    open_lists = [outermost]
    for number, token in enumerate(_LIST_TOKEN.finditer(text, start)):
        kind = token.lastgroup
        if len(open_lists) == 1 and kind != "open" and kind != "skipped":
            if "[" in text[token.start() :]:
                raise InputError(f"{_line_of(token)} is outside the list's brackets. Remove it.")
            break
        if kind == "bare":
            open_lists[-1].append(token[0])
        elif kind == "quoted":
            open_lists[-1].append(_unquote(token["quoted"]))
        elif kind == "close":
            open_lists.pop()
        elif kind == "call":  # array(...) and np.float64(...) stand for what they hold
            open_lists.append(open_lists[-1])
        elif kind == "open":
            open_lists[-1].append([])
            open_lists.append(open_lists[-1][-1])
        if len(open_lists) > 2 * _DEEPEST:
            raise InputError(f"{_line_of(token)} opens too many brackets. Give a list of rows.")
        if number % _TOKENS_PER_TICK == 0:
            tick()
            if number > 3 * most:
                raise TooLarge(f"The list has more than {most:,} entries, which is the limit.")
    if len(open_lists) > 1:
        raise InputError("A bracket is never closed. Check that the whole list was copied.")
    return outermost[0] if len(outermost) == 1 else outermost


def _unquote(quoted: str) -> str:
    if "\\" in quoted:
        with suppress(ValueError):
            return str(json.loads(quoted)).encode(errors="replace").decode()
    return quoted[1:-1]


def _line_of(token: re.Match[str]) -> str:
    return "Line {}".format(token.string.count("\n", 0, token.start()) + 1)
