"""The homework check: is this table right, and if not, which slip would make it so?"""

from collections.abc import Iterable
from contextlib import suppress
from typing import Annotated, Any, Self, get_args

import numpy as np
from pydantic import BaseModel, ConfigDict, Discriminator, Field, Tag, model_validator

from solvers.errors import InputError
from solvers.homework.answer import Answer, Kind, policy_columns, read_answer, wrong_shape
from solvers.homework.marking import Key, Marks, make_key, mark
from solvers.homework.slips import MIRRORS, Slip, apply, double_slips, single_slips
from solvers.pacing import OutOfTime
from solvers.run import Run
from solvers.schema import Description

_MOST_LISTED = 1000
_MOST_CELLS_FOR_TWO_SLIPS = 400

Given = Annotated[
    Annotated[str, Tag("<text>")] | Annotated[list[Any], Tag("<grid>")],
    Discriminator(lambda table: "<text>" if isinstance(table, str) else "<grid>"),
]


class Homework(Description):
    """A run and one table for it, as a grid or as pasted text."""

    model_config = ConfigDict(
        json_schema_extra={
            "examples": [{"run": {"world": {"map": ["S..G"]}}, "values": [[0.81, 0.9, 1, 0]]}]
        }
    )

    run: Run = Field(description="For the table after sweep k, set `max_iterations` to k.")
    values: Given | None = None
    q: Given | None = None
    policy: Given | None = None
    decimals: int | None = Field(
        default=None, ge=0, le=15, description="Places to compare; by default, those written."
    )

    @model_validator(mode="after")
    def _require_one_table(self) -> Self:
        if sum(getattr(self, kind) is not None for kind in get_args(Kind)) != 1:
            raise InputError("Give exactly one of `values`, `q` and `policy`.")
        return self

    @property
    def kind(self) -> Kind:
        return "values" if self.values is not None else "q" if self.q is not None else "policy"


class WrongEntry(BaseModel):
    model_config = ConfigDict(ser_json_inf_nan="strings")

    state: int
    cell: tuple[int, int] | None = Field(description="Null in a tabular MDP.")
    action: int | None = Field(description="Its position, in a table of Q.")
    given: float | list[str | int] | None = Field(description="Null for a blank.")
    expected: float | list[str | int]


class Verdict(BaseModel):
    model_config = ConfigDict(ser_json_inf_nan="strings")

    correct: bool
    message: str
    checked: int = Field(description="Entries compared. Walls are not.")
    wrong_count: int
    wrong: list[WrongEntry] = Field(description=f"The first {_MOST_LISTED:,}.")
    explanations: list[Slip] = Field(description="Each reproduces the whole table.")
    notes: list[str]


def check(homework: Homework) -> Verdict:
    kind = homework.kind
    key = make_key(homework.run, kind)
    answer = read_answer(kind, getattr(homework, kind), key.layout, key.has_value)
    search = _Search(homework, answer, key)
    if not search.fits(answer, key):
        if not (slips := search.explanations()):
            raise wrong_shape(kind, answer.entries.shape[0], answer.entries.shape[1], key.layout)
        message = "The table has the wrong shape."
        return Verdict(
            correct=False,
            message=message,
            checked=0,
            wrong_count=0,
            wrong=[],
            explanations=slips,
            notes=key.notes,
        )

    marks = mark(answer, key, False, homework.decimals)
    if not marks.wrong.any():
        return _verdict(answer, key, marks, [], [])
    generous = mark(answer, key, True, homework.decimals)
    if generous.wrong.any():
        return _verdict(answer, key, generous, search.explanations(), search.notes)
    slips = search.reproducing(single_slips(homework.run, kind), generous=False)
    return _verdict(answer, key, marks if slips else generous, slips, search.notes)


class _Search:
    def __init__(self, homework: Homework, answer: Answer, key: Key) -> None:
        self.homework, self.answer, self.key = homework, answer, key
        self.notes: list[str] = []

    @staticmethod
    def fits(answer: Answer, key: Key) -> bool:
        return answer.entries.shape == key.entries.shape

    def explanations(self) -> list[Slip]:
        run, kind = self.homework.run, self.answer.kind
        slips = self.reproducing(single_slips(run, kind))
        # A mirrored world does not give a mirrored table if order or chance plays a part.
        slips += [
            Slip(message=mirror.message, changes={})
            for mirror in MIRRORS
            if all(slip.message != mirror.message for slip in slips)
            and self._matches(self.answer.moved(mirror.array), self.key)
        ]
        # A policy says too little for two slips to be more than a coincidence.
        if slips or kind == "policy" or self.key.has_value.size > _MOST_CELLS_FOR_TWO_SLIPS:
            return slips
        return self.reproducing(double_slips(run, kind))

    def reproducing(self, slips: Iterable[Slip], generous: bool = True) -> list[Slip]:
        """Those that give the table strictly; failing that, perhaps generously."""
        strictly: dict[str, Slip] = {}
        generously: dict[str, Slip] = {}
        try:
            for slip in slips:
                with suppress(ValueError):  # the slip leads to no valid run, or to no values
                    key = make_key(apply(self.homework.run, slip.changes), self.answer.kind)
                    answer = self._as_read_with(key)
                    if self._matches(answer, key, generous=False):
                        strictly.setdefault(slip.message, slip)
                    elif generous and self._matches(answer, key):
                        generously.setdefault(slip.message, slip)
        except OutOfTime:
            self.notes = ["Time ran out before every slip was tried."]
        return list((strictly or generously).values())

    def _as_read_with(self, key: Key) -> Answer:
        """A policy written in numbers names other actions when their order is another."""
        policy, layout = self.homework.policy, key.layout
        if policy is None or layout.actions == self.key.layout.actions:
            return self.answer
        return read_answer("policy", policy, layout, key.has_value)

    def _matches(self, answer: Answer, key: Key, generous: bool = True) -> bool:
        return self.fits(answer, key) and not (
            mark(answer, key, generous, self.homework.decimals).wrong.any()
        )


def _verdict(
    answer: Answer, key: Key, marks: Marks, slips: list[Slip], notes: list[str]
) -> Verdict:
    places = np.argwhere(marks.wrong)
    wrong = [_describe(answer, key, *place) for place in places[:_MOST_LISTED].tolist()]
    checked = int(marks.checked.sum())
    noun = {"values": "values", "q": "action values", "policy": "choices"}[answer.kind]
    message = f"All {checked:,} {noun} are right."
    if wrong:
        first = key.layout.name(wrong[0].state)
        verb = "is wrong, at" if len(places) == 1 else "are wrong, the first at"
        message = f"{len(places):,} of {checked:,} {noun} {verb} {first}."
    return Verdict(
        correct=not wrong,
        message=message,
        checked=checked,
        wrong_count=len(places),
        wrong=wrong,
        explanations=slips,
        notes=[*([] if slips else marks.notes), *notes, *key.notes],
    )


def _describe(answer: Answer, key: Key, row: int, column: int, entry: int) -> WrongEntry:
    def shown(entries: Any) -> Any:
        if answer.kind == "policy":
            columns = policy_columns(key.layout)
            return [columns[position] for position in np.flatnonzero(entries[row, column])] or None
        return None if np.isnan(number := entries[row, column, entry]) else float(number)

    return WrongEntry(
        state=row * key.entries.shape[1] + column,
        cell=(row, column) if len(key.layout.shape) == 2 else None,
        action=entry if answer.kind == "q" else None,
        given=shown(answer.entries),
        expected=shown(key.entries),
    )
