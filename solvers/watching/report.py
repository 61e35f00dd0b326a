"""What the debugging of a user's program found."""

import base64
import textwrap
import zlib
from dataclasses import dataclass, field
from html import escape
from typing import Any, NamedTuple

import orjson

SERVER = "http://127.0.0.1:8000"


class Arithmetic(NamedTuple):
    """The first wrong number, worked out."""

    entry: str
    right: float
    yours: float
    right_working: str
    your_working: str | None = None  # known once the mistake is named


@dataclass(frozen=True, repr=False)
class DebugReport:
    correct: bool
    message: str
    step: int | None = None
    mistakes: list[str] = field(default_factory=list)
    notes: dict[str, str] = field(default_factory=dict)  # what the updates do not show, by id
    parameters: dict[str, Any] = field(default_factory=dict)  # as given or inferred
    arithmetic: Arithmetic | None = None
    table: list[Any] | None = None  # the user's, by state
    right_table: list[Any] | None = None
    columns: int | None = None  # of a planner's grid
    problem: dict[str, Any] | None = None  # the arguments on which a planner failed
    run: dict[str, Any] | None = None
    at: dict[str, Any] | None = None  # the moment of `run`
    state: int | None = None
    episode: int | None = None  # of the step that was learned from, counted from 1

    def link(self, server: str = SERVER) -> str | None:
        """Opens the fault in the debugger of a running server."""
        if self.run is None:
            return None
        content: dict[str, Any] = {
            "title": "Your code",
            "run": self.run,
            "at": self.at,
            "state": self.state,
        }
        fields = self.to_dict()
        shown = ("message", "arithmetic", "table", "state", "episode")
        content["finding"] = {name: fields[name] for name in shown}
        if self.table and isinstance(self.table[0], list):
            content["view"] = {"layer": "q", "arrows": "greedy"}
        text = orjson.dumps(content, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS)
        packed = base64.urlsafe_b64encode(zlib.compress(text))
        return f"{server.rstrip('/')}/#v1.{packed.decode().rstrip('=')}"

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"arithmetic": self.arithmetic and self.arithmetic._asdict()}

    def __repr__(self) -> str:
        notes = [textwrap.fill(f"Note: {note}", 88) for note in self.notes.values()]
        return "\n\n".join([textwrap.fill(self.message, 88), *self._figures(), *notes])

    def _repr_html_(self) -> str:
        parts = [f"<p>{escape(self.message)}</p>"]
        parts += [f"<pre>{escape(figure)}</pre>" for figure in self._figures()]
        parts += [f"<p><b>Note:</b> {escape(note)}</p>" for note in self.notes.values()]
        if link := self.link():
            parts.append(
                f'<p><a href="{link}" target="_blank">Open it in the debugger</a> '
                "(start <code>bellmanlab</code> first)</p>"
            )
        colour = "#2e8b57" if self.correct else "#d9480f"
        style = f"border-left:4px solid {colour};padding:.1em 1em;max-width:46em"
        return f'<div style="{style}">{"".join(parts)}</div>'

    def _figures(self) -> list[str]:
        figures = []
        if self.columns and self.run:
            grids = {"World": [cell for row in self.run["world"]["map"] for cell in row]}
            for title, table in (("Right", self.right_table), ("Yours", self.table)):
                if table:
                    grids[title] = ["·" if value is None else rounded(value) for value in table]
            figures.append(_side_by_side(grids, self.columns))
        if sums := self.arithmetic:
            right, yours = distinguishable(sums.right, sums.yours)
            own = f"{sums.your_working} = " if sums.your_working else ""
            figures.append(
                f"  Right  {sums.entry} = {sums.right_working} = {right}\n"
                f"  Yours  {sums.entry} = {own}{yours}"
            )
        return figures


def _side_by_side(grids: dict[str, list[str]], columns: int) -> str:
    blocks = []
    for title, cells in grids.items():
        width = max(map(len, cells))
        rows = [cells[at : at + columns] for at in range(0, len(cells), columns)]
        lines = [title, *("  ".join(cell.rjust(width) for cell in row) for row in rows)]
        blocks.append([line.ljust(max(map(len, lines))) for line in lines])
    return "\n".join(f"  {'     '.join(parts)}".rstrip() for parts in zip(*blocks, strict=True))


def distinguishable(right: float, yours: float) -> tuple[str, str]:
    """Two numbers, with digits enough to differ."""
    digits = next((d for d in range(4, 12) if f"{right:.{d}g}" != f"{yours:.{d}g}"), 4)
    return rounded(right, digits), rounded(yours, digits)


def factor(number: float) -> str:
    return f"({rounded(number)})" if number < 0 else rounded(number)


def rounded(number: float, digits: int = 4) -> str:
    """To that many significant digits, but as 10000 rather than 1e+04."""
    return f"{float(f'{number + 0:.{digits}g}'):.{max(digits, 6)}g}"
