"""Which entries of an answer differ from a run's table, allowing for rounding.

JSON and NumPy drop trailing zeros, so 1 may stand for 1.00, or for 0.81 rounded. A table is
therefore read twice. The *strict* reading takes every number to at least two places. The
*generous* one also allows a whole table of coarser numbers, cut-off digits, and other habits.
A slip that gives the table strictly is a likelier story than a generous match.
"""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from solvers.arrays import Flags, Floats, Ints
from solvers.homework.answer import USUAL_PLACES, Answer, Kind, grid_shape, policy_columns
from solvers.mdp import Layout
from solvers.pacing import tick
from solvers.planning.planner import AT_THE_CAP
from solvers.run import Run
from solvers.solve import solve

_FLOAT_NOISE = 1e-9
_FEWEST_DIGITS = 3  # significant ones, for a table printed with %g
# Rounding to whole numbers says next to nothing about values that all lie below this.
_SMALLEST_WHOLE = 2
# Students' programs stop at a threshold of their own, and may work in 32 bits.
_CONVERGED_PLACES, _SINGLE_PRECISION_DIGITS = 4, 6


@dataclass(frozen=True)
class Key:
    """A run's own table, shaped like an answer."""

    layout: Layout
    entries: NDArray[Any]
    has_value: Flags
    terminal_reward: Floats  # NaN except on terminals
    tolerance: float  # 0 for a table that is not a limit
    notes: list[str]


@dataclass
class Marks:
    wrong: Flags
    checked: Flags
    notes: list[str] = field(default_factory=list)


def make_key(run: Run, kind: Kind) -> Key:
    table = "greedy" if kind == "policy" else kind
    report = solve(run.model_copy(update={"include": list({"values", table})}))
    tick()  # A run that ran out of time is no key.
    layout = report.layout
    shape = (*grid_shape(layout), -1)
    entries = report.tables[table].reshape(shape)
    if kind == "policy":
        columns = policy_columns(layout)
        greedy, entries = entries, np.zeros((*shape[:2], len(columns)), np.bool_)
        entries[..., [columns.index(action) for action in layout.actions]] = greedy
    converged = report.facts["status"] == "converged"
    notes = report.facts["notes"]
    if getattr(run.algorithm, "max_iterations", None) == report.facts["iterations"]:
        notes = [note for note in notes if not note.startswith(AT_THE_CAP)]  # That was the task.
    return Key(
        layout,
        entries,
        ~np.isnan(report.tables["values"]),
        _terminal_rewards(run).reshape(shape),
        getattr(run.algorithm, "tolerance", 0.0) if converged else 0.0,
        notes,
    )


def _terminal_rewards(run: Run) -> Floats:
    if run.world is None:
        return np.where(run.compile().model.active[:-1], np.nan, 0.0)
    tiles, index = run.world.legend
    paid = [run.world.step_reward if t.reward is None else t.reward for t in tiles.values()]
    return np.where([tile.terminal for tile in tiles.values()], paid, np.nan).take(index)


def mark(answer: Answer, key: Key, generous: bool, decimals: int | None) -> Marks:
    given, right = answer.entries, key.entries
    if answer.kind == "policy":
        checked = np.asarray(right.any(axis=2, keepdims=True))
        untied = (given & ~right).any(axis=2, keepdims=True)
        return Marks(checked & (untied | ~given.any(axis=2, keepdims=True)), checked)

    terminal = ~np.isnan(key.terminal_reward)
    checked = ~np.isnan(right) & ~(terminal & np.isnan(given))
    notes = []
    if (
        generous
        and (paid := terminal & (right == 0) & (given == key.terminal_reward) & (given != 0)).any()
    ):
        checked &= ~paid
        notes.append(
            "Your table shows terminals' rewards. Their value is 0, as the reward is paid on "
            "entering; they were not counted."
        )
    counted = checked & np.isfinite(given)
    largest = float(np.abs(right[checked & np.isfinite(right) & ~terminal]).max(initial=0))
    if decimals is None:
        places = _places(answer, counted, largest, generous, converged=key.tolerance > 0)
    else:
        places = np.full(given.shape, decimals)

    unit, slack = 10.0**-places, key.tolerance + _FLOAT_NOISE * max(largest, 1e-3)
    with np.errstate(invalid="ignore"):
        wrong = checked & (given != right) & ~(np.abs(given - right) <= unit / 2 + slack)
        if not generous:
            return Marks(wrong, checked)
        cut = (right - given) * np.where(right < 0, -1, 1)
        not_cut = checked & (given != right) & ~((-slack <= cut) & (cut < unit - slack))
        near = np.abs(given - right)[wrong] <= (np.maximum(1.5 * unit, largest * 2e-3))[wrong]
    finest = int(places[counted].max(initial=0))
    if finest >= USUAL_PLACES and not_cut.sum() < wrong.sum():
        return Marks(not_cut, checked, [*notes, "Your numbers seem to be cut off, not rounded."])
    if wrong.any() and near.all():
        notes.append(
            "The differences are all small. Rounding between sweeps does that, and so does "
            "stopping early; keep more digits while you work."
        )
    elif not wrong.any() and finest < USUAL_PLACES:
        rounding = "one decimal place" if finest else "whole numbers"
        notes.append(f"Your numbers were read as rounded to {rounding}.")
    return Marks(wrong, checked, notes)


def _places(
    answer: Answer, counted: Flags, largest: float, generous: bool, converged: bool
) -> Ints:
    """The decimal places to which each number must be right."""
    own = answer.places
    fewest = min(int(own[counted].max(initial=0)), USUAL_PLACES)
    if not generous or (fewest == 0 and largest < _SMALLEST_WHOLE):
        fewest = USUAL_PLACES
    # 12.3 beside 0.123 has as many significant digits, so it has not dropped any zeros.
    counted = counted & (answer.entries != 0)
    whole_digits = np.floor(np.log10(np.abs(np.where(counted, answer.entries, 1e-9)))) + 1
    digits = (own + whole_digits)[counted].max(initial=_FEWEST_DIGITS)
    places: Ints = np.maximum(own, np.minimum(fewest, digits - whole_digits)).astype(np.int64)
    if not generous:
        return places
    leading = math.floor(math.log10(largest)) + 1 if largest else 0
    if converged:
        return places.clip(max=_CONVERGED_PLACES - min(leading, 0))
    return places.clip(max=max(_SINGLE_PRECISION_DIGITS - leading, USUAL_PLACES))
