"""From a recording to a report."""

from contextlib import suppress
from numbers import Real
from typing import Any

import numpy as np

from bellmanlab.solvers.run.spec import Run
from bellmanlab.solvers.runtime.errors import InputError, quote, suggest

from ..recorder.recording import Recording
from ..report import DebugReport
from .advice import advise
from .diagnosis import diagnose
from .fit import Fit
from .mistakes import MISTAKES
from .rules import RULES
from .wrong_update import WrongUpdate

_PARAMETERS = ("alpha", "gamma", "epsilon", "n", "first_visit")


def debug_learner(
    recording: Recording,
    algorithm: str,
    parameters: dict[str, Any],
    problem: dict[str, Any] | None = None,
    action_names: list[str] | None = None,
) -> DebugReport:
    """`problem` is a run's `world` or `mdp`, under that key, for the debugger to show."""
    given = _checked(algorithm, parameters)
    _check_recording(recording)
    with np.errstate(all="ignore"):
        right, named = diagnose(recording, algorithm, given)
        # A study of parameters has its own for each run.
        is_open = not given.keys() >= {"alpha", "gamma"}
        by_run = bool(is_open and len(right.wrong) and not named and len(right.trace.restarts))
        for run in right.trace.runs() if by_run else ():
            right, named = diagnose(run, algorithm, given)
            if len(right.wrong):
                break
        notes = advise(right, given)
    inferred = given | _parameters(right, algorithm)
    if not len(right.wrong):
        return DebugReport(True, _approval(right, given, by_run), notes=notes, parameters=inferred)

    notes.pop("too_few_episodes", None)
    space = None
    with suppress(ValueError):  # A user's environment need not be a problem that we can run.
        space = Run.model_validate(problem).space
    wrong = WrongUpdate(right, int(right.wrong[0]), action_names or [], space)
    count = len(right.wrong)
    if named:
        few = {1: "the one wrong update", 2: "both wrong updates"}
        scope = few.get(count, f"all {count:,} wrong updates")
        cause = f"{MISTAKES[next(iter(named))].sentence}; that explains {scope}."
    else:
        others = "It is the only one" if count == 1 else f"In all, {count:,} updates are wrong"
        cause = f"{others}, and no common mistake explains what the program did."
    table, right_table = wrong.tables()
    return DebugReport(
        False, f"{wrong.describe()} {cause}", wrong.step, list(named), notes, inferred,
        wrong.arithmetic(next(iter(named.values()), None)), table, right_table,
        run=wrong.run(algorithm, problem), at=wrong.moment(), state=wrong.state,
        episode=wrong.episode,
    )  # fmt: skip


def _parameters(right: Fit, algorithm: str) -> dict[str, Any]:
    alpha: Any = {"constant": float(right.alpha.values[0]), "sample average": None}
    found = {
        "alpha": alpha.get(right.alpha.by, f"falling by {right.alpha.by}"),
        "gamma": right.gamma,
    }
    if right.rule.is_monte_carlo:
        found["first_visit"] = right.rule.visits == "first"
    elif algorithm.startswith("n_step"):
        found["n"] = right.rule.n
    return found


def _approval(right: Fit, given: dict[str, Any], by_run: bool) -> str:
    trace, by = right.trace, right.alpha.by
    if not len(trace.table.step):
        return (
            f"No update is wrong, but none of the {trace.steps:,} steps had to change "
            f"{trace.table.name}, so that says little."
        )
    alpha = {"constant": f"alpha {right.alpha.values[0]:g}", "sample average": "sample averages"}
    message = (
        f"All updates of {trace.table.name} over {trace.steps:,} steps are right, with "
        f"{alpha.get(by, f'an alpha that falls with each {by}')} and gamma {right.gamma:g}."
    )
    if by_run:
        return f"{message} Those are the last run's parameters, and earlier runs had others."
    if inferred := [name for name in ("alpha", "gamma") if name not in given]:
        message += f" Check that this is the {' and '.join(inferred)} that you meant."
    tests = len(np.unique(trace.episode[right.outcome.wrong >= 0])) + int((~trace.learns).sum())
    if tests:
        message += f" Episodes that made no update were taken for tests: {tests:,} of them."
    return message


def _checked(algorithm: str, parameters: dict[str, Any]) -> dict[str, Any]:
    if algorithm not in RULES:
        hint = suggest(str(algorithm), RULES, f"Choose from {', '.join(RULES)}.")
        raise InputError(f"{quote(algorithm)} is no learner that can be watched. {hint}")
    for name, value in parameters.items():
        if name not in _PARAMETERS:
            hint = suggest(name, _PARAMETERS, f"Choose from {', '.join(_PARAMETERS)}.")
            raise InputError(f"There is no parameter {quote(name)}. {hint}")
        if name == "n" and not (isinstance(value, int | np.integer) and 1 <= value <= 10_000):
            raise InputError(f"n must be a whole number from 1 to 10,000, not {quote(value)}.")
        is_share = isinstance(value, Real) and 0 <= float(value) <= 1
        if name != "n" and not is_share and (name, value) != ("alpha", None):
            wanted = "True or False" if name == "first_visit" else "a number from 0 to 1"
            raise InputError(
                f"{name} must be {wanted}, not {quote(value)}. Left out, it is inferred."
            )
    return dict(parameters)


def _check_recording(recording: Recording) -> None:
    """It may have been posted, and the kernel checks no bounds."""
    steps, states, starts = len(recording.state), recording.states, recording.starts
    if not steps:
        raise InputError(
            "No step has been recorded. Call `step` on the environment that is watched."
        )

    def within(numbers: np.ndarray, end: int, length: int) -> bool:
        is_sound = numbers.dtype == np.int32 and numbers.shape == (length,)
        return is_sound and (not length or 0 <= numbers.min() <= numbers.max() < end)

    sound = (
        recording.allowed.shape == (np.prod(recording.sizes), recording.actions)
        and within(recording.state, states, steps)
        and within(recording.next_state, states, steps)
        and within(recording.action, recording.actions, steps)
        and recording.reward.shape == recording.ending.shape == (steps,)
        and within(starts, steps, len(recording.lines))
        and starts[:1].tolist() == [0]
        and (np.diff(starts) > 0).all()
        and all(
            table.columns in (1, recording.actions)
            and table.copies in (1, 2)
            and table.initial.shape == (table.copies * states * table.columns,)
            and within(table.step, steps, len(table.value))
            and within(table.entry, len(table.initial), len(table.value))
            and within(table.restarts, steps, len(table.restarts))
            for table in recording.tables
        )
    )
    if not sound:
        raise InputError("The recording has a state or an action that its environment lacks.")
