"""Runs a user's planner on given problems. Both the problems and its answers are plain JSON."""

import inspect
import io
import math
import re
import sys
import traceback
import warnings
from collections import defaultdict
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from time import process_time
from types import FrameType
from typing import Any

import numpy as np

SECONDS = 3.0
_PATIENCE = 25  # times the longest call that ended
_LEAST_SECONDS = 0.05
_MORE_WORK = 1.25  # times the lines run on a twin, which a fixed number of sweeps never comes to
_MOST_PARTS = 5  # of a result, such as values, a policy and a count of sweeps
_ACTION_NUMBERS = range(10)


class _OutOfTime(BaseException):
    """Not an Exception, so that the user's own handlers let it through."""


class _Watchdog:
    """Counts the lines that are run, and stops them at either limit."""

    def __init__(self, deadline: float, most_lines: float) -> None:
        self.deadline, self.most_lines, self.lines = deadline, most_lines, 0

    def trace(self, frame: FrameType, event: str, argument: Any) -> Any:
        if event == "line":  # Other events come as a generator is dropped, which hides errors.
            self.lines = lines = self.lines + 1
            if lines > self.most_lines or (lines % 1024 == 0 and process_time() > self.deadline):
                raise _OutOfTime
        return self.trace


def try_planner(
    function: Callable[..., Any], problems: list[dict[str, Any]], seconds: float = SECONDS
) -> list[dict[str, Any]]:
    """For each problem, `values` as text, or a `fault` with its `detail` and `line`.

    A problem marked `slow` follows a twin that settles at once. A planner that works longer on it
    tests for convergence, so it is spared the rest, and its answer is `goes_on`.
    """
    answers: list[dict[str, Any]] = []
    longest, lines = 0.0, 0
    for problem in problems:
        limit = max(seconds, _PATIENCE * longest)
        if any(answer.get("fault") == "endless" for answer in answers):
            limit = min(seconds, max(_LEAST_SECONDS, 5 * longest))  # The verdict is in.
        began, is_slow = process_time(), problem.get("slow")
        watchdog = _Watchdog(began + limit, _MORE_WORK * lines if is_slow else math.inf)
        answer, lines = _answer(function, problem, watchdog), watchdog.lines
        if "result" in answer:
            longest = max(longest, process_time() - began)
        is_spared = is_slow and answer.get("fault") == "endless"
        answers.append({"goes_on": True} if is_spared else answer)
    returned = [at for at, answer in enumerate(answers) if "result" in answer]
    results = [(answers[at]["result"], len(problems[at]["P"])) for at in returned]
    for at, answer in zip(returned, read_results(results), strict=True):
        answers[at] = answer
    return answers


def _answer(function: Any, problem: dict[str, Any], watchdog: _Watchdog) -> dict[str, Any]:
    P = {
        state: {action: list(map(tuple, outcomes)) for action, outcomes in enumerate(actions)}
        for state, actions in enumerate(problem["P"])
    }
    call = with_arguments(function, P, problem["gamma"], problem.get("policy"))
    tracing = sys.gettrace()
    try:
        with warnings.catch_warnings(action="ignore"), redirect_stdout(io.StringIO()):
            sys.settrace(watchdog.trace)
            try:
                return {"result": call()}
            finally:
                sys.settrace(tracing)
    except _OutOfTime as error:
        return {"fault": "endless", "detail": "", "line": _line(error)}
    except (Exception, SystemExit) as error:
        detail = f"{type(error).__name__}: {error}"
        return {"fault": "crash", "detail": detail, "line": _line(error)}


def with_arguments(function: Any, P: Any, gamma: float, policy: Any) -> Callable[[], Any]:
    """Each goes to the parameter with its usual name, or else in this order."""
    unplaced: dict[str, Any] = {"gamma|γ|discount.*": gamma}
    if policy is not None:
        unplaced["policy|pi"] = np.array(policy)
    named = [
        (at, parameter, unplaced.pop(pattern))
        for at, parameter in enumerate(inspect.signature(function).parameters.values())
        for pattern in list(unplaced)
        if re.fullmatch(pattern, parameter.name, re.I)
    ]
    arguments, keywords = [P, *unplaced.values()], {}
    for at, parameter, value in named:
        if at > len(arguments) or parameter.kind == parameter.KEYWORD_ONLY:
            keywords[parameter.name] = value
        else:
            arguments.insert(at, value)
    return partial(function, *arguments, **keywords)


def _line(error: BaseException) -> int | None:
    """The innermost line in the planner's own file."""
    frames = traceback.extract_tb(error.__traceback__)[1:]
    own = [frame.lineno for frame in frames if frame.filename == frames[0].filename]
    return own[-1] if own else None


def read_results(results: list[tuple[Any, int]]) -> list[dict[str, Any]]:
    """Each result comes with its number of states, and may hold more than the values.

    They are the part that most often has a number for each state, and not only actions' numbers.
    """
    tables = [[_values(part, states) for part in _parts(result)] for result, states in results]

    def likelihood(at: int) -> int:
        found = (own[at] for own in tables if own[at] is not None)
        return sum(1 if np.isin(table, _ACTION_NUMBERS).all() else 2 for table in found)

    at = max(range(_MOST_PARTS + 1), key=likelihood)
    return [
        {"fault": "shape", "detail": _described(result), "line": None}
        if own[at] is None
        else {"values": list(map(str, own[at].tolist()))}  # JSON has no NaN.
        for own, (result, _) in zip(tables, results, strict=True)
    ]


def _parts(result: Any) -> list[Any]:
    parts = result[:_MOST_PARTS] if isinstance(result, tuple | list) else ()
    return [result, *parts, *[None] * (_MOST_PARTS - len(parts))]


def _values(part: Any, states: int) -> Any:
    """A terminal may have None, or be left out of a dictionary."""
    if isinstance(part, defaultdict):
        part = [part[state] for state in range(states)]
    elif isinstance(part, dict) and not part.keys().isdisjoint(range(states)):
        part = [part.get(state) for state in range(states)]
    try:
        table = np.array(part, float)
    except (TypeError, ValueError, OverflowError):
        return None
    return table.ravel() if table.ndim and table.size == states else None


def _described(result: Any) -> str:
    if isinstance(result, np.ndarray):
        return f"an array of shape {result.shape}"
    if isinstance(result, list | tuple | dict):
        return f"a {type(result).__name__} of length {len(result)}"
    return "None" if result is None else f"a {type(result).__name__}"
