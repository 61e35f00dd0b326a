"""From a planner's answers to a report."""

import math
from typing import Any

import numpy as np

from bellmanlab.solvers.algorithms.clock import NEVER
from bellmanlab.solvers.runtime.arrays import Floats
from bellmanlab.solvers.runtime.errors import InputError, quote, suggest

from ..report import Arithmetic, DebugReport, distinguishable, factor
from .mistakes import MISTAKES, UNSETTLED, outcomes_of
from .problems import SolvedProblem, problems

PLANNERS = ("policy_evaluation", "value_iteration", "policy_iteration")
_LOOSEST_THRESHOLD = 0.2  # A program may stop once no value changes by more.
_SHARE = 0.02  # of the largest value, which a relative threshold or rounding may leave

Answer = dict[str, Any]
Trial = tuple[SolvedProblem, Answer]


def problems_for(algorithm: str) -> list[dict[str, Any]]:
    """What `recorder.trial.try_planner` takes."""
    if algorithm not in PLANNERS:
        hint = suggest(str(algorithm), PLANNERS, f"Choose from {', '.join(PLANNERS)}.")
        raise InputError(f"{quote(algorithm)} is no planner that can be debugged. {hint}")
    *quick, slow = (problem.arguments for problem in problems(algorithm == "policy_evaluation"))
    return [*quick, slow | {"slow": True}]


def debug_planner(answers: list[Answer], algorithm: str) -> DebugReport:
    """There is an answer for each of `problems_for(algorithm)`."""
    tried = list(zip(problems(algorithm == "policy_evaluation"), answers, strict=False))
    misfit = any("values" in a and len(a["values"]) != len(p.values) for p, a in tried)
    if len(answers) != len(problems_for(algorithm)) or misfit:
        raise InputError("The planner's answers do not fit its problems. Reload the page.")
    sweeps = _fixed_sweeps(*tried[-2:])
    is_otherwise_right = all(_agrees(*each) for each in tried[:-1])
    if "goes_on" in answers[-1] or not is_otherwise_right:
        tried.pop()  # Other mistakes are named first, from the problems that settle quickly.
    failed = [(problem, answer) for problem, answer in tried if not _agrees(problem, answer)]
    if not failed:
        return DebugReport(True, f"Your values are right on all {len(tried)} problems.")

    named = ["too_few_sweeps"] if sweeps and is_otherwise_right else _named(algorithm, tried)
    problem, answer = failed[0]
    state, arithmetic, table = None, None, None
    if "values" in answer:
        values = _values(answer)
        error = np.nan_to_num(np.abs(values - problem.values), nan=np.inf)
        state = int(np.where(problem.counts, error, -1).argmax())
        arithmetic = Arithmetic(
            f"V[{state}]", float(problem.values[state]), float(values[state]),
            _working(problem, state),
        )  # fmt: skip
        right, yours = distinguishable(arithmetic.right, arithmetic.yours)
        finding, table = f"V[{state}] should be {right}, and is {yours}.", _listed(problem, values)
    else:
        finding = _fault(answer, len(problem.values))
    scope = f"{len(failed)} of the {len(tried)} problems"
    cause = f"It fails on {scope}."
    if named:
        cause = f"{MISTAKES[named[0]][0]}; that explains what it did on all {len(tried)} problems."
    if sweeps:
        cause += (
            f" It ends after about {sweeps:,} sweeps, settled or not. "
            "Sweep until the largest change is below a threshold."
        )
    settings: dict[str, Any] = {"name": algorithm}
    if policy := problem.arguments.get("policy"):
        columns = len(problem.world["map"][0])
        settings["policy"] = [policy[at : at + columns] for at in range(0, len(policy), columns)]
    return DebugReport(
        False, f"{_setting(problem)} {finding} {cause}", mistakes=named, arithmetic=arithmetic,
        table=table, right_table=_listed(problem, problem.values),
        columns=len(problem.world["map"][0]), problem=problem.arguments,
        run={"world": problem.world, "algorithm": settings}, at={"count": NEVER}, state=state,
    )  # fmt: skip


def _fixed_sweeps(twin: Trial, slow: Trial) -> int | None:
    """How many a planner makes that stops short on the slow problem, though right on its twin."""
    problem, answer = slow
    if not _agrees(*twin) or "values" not in answer or _agrees(*slow):
        return None
    missing = 1 - _values(answer)[0] / problem.values[0]  # n sweeps from 0 leave gamma ** n
    return round(math.log(missing, problem.arguments["gamma"])) if 0 < missing < 1 else None


def _named(algorithm: str, tried: list[Trial]) -> list[str]:
    return [
        name
        for name, (_, algorithms, variants) in MISTAKES.items()
        if algorithm in algorithms and any(_reproduces(variant, tried) for variant in variants)
    ]


def _values(answer: Answer) -> Floats:
    return np.array(answer["values"], np.float64)


def _agrees(problem: SolvedProblem, answer: Answer, values: Floats | None = None) -> bool:
    if "values" not in answer:
        return False
    expected = (problem.values if values is None else values)[problem.counts]
    gamma = problem.arguments["gamma"]
    tolerance = _LOOSEST_THRESHOLD * gamma / (1 - gamma) + _SHARE * np.abs(expected).max()
    return bool((np.abs(_values(answer)[problem.counts] - expected) <= tolerance).all())


def _reproduces(variant: str, tried: list[Trial]) -> bool:
    """Where the variant never settles, the program must have failed too, in whatever way."""
    shown = False
    for problem, answer in tried:
        is_right = _agrees(problem, answer)
        for values in outcomes_of(variant, problem.arguments):
            if values is None and not is_right:
                shown |= variant == UNSETTLED and answer.get("fault") == "endless"
                break
            if values is not None and _agrees(problem, answer, values):
                shown |= not is_right
                break
        else:
            return False
    return shown


def _setting(problem: SolvedProblem) -> str:
    world = problem.world
    facts = [f"{name} pays {tile['reward']} and ends" for name, tile in world["tiles"].items()]
    facts.append(f"other moves pay {world.get('step_reward', 0)}")
    if "#" in "".join(world["map"]):
        facts.append("a wall keeps S from G")
    if "slip" in world:
        facts.append(f"a move slips sideways with chance {world['slip']}")
    if problem.goal_moves_on:
        facts.append("P lists moves from G that are never made, as Taxi's does")
    cells = len(problem.values)
    return f"In this world of {cells} cells, {', '.join(facts)}, and gamma is {world['gamma']}."


def _fault(answer: Answer, states: int) -> str:
    line = f" at line {answer['line']}" if answer.get("line") else ""
    if answer["fault"] == "endless":
        return f"Your function never ended, and was stopped{line}. Check its stopping rule."
    if answer["fault"] == "crash":
        return f"Your function crashed{line} with {answer['detail'].rstrip('.')}."
    return f"Your function returned {answer['detail']}, not one value for each of {states} states."


def _working(problem: SolvedProblem, state: int) -> str:
    """The Bellman equation at the right values."""
    gamma, V = problem.arguments["gamma"], problem.values
    q, sums = [], []
    for outcomes in problem.arguments["P"][state]:
        chances: dict[str, float] = {}
        for p, reached, reward, ended in outcomes:
            term = factor(reward) if ended else f"({reward:g} + {gamma} × {factor(V[reached])})"
            chances[term] = chances.get(term, 0) + p
        sums.append(" + ".join(f"{p:g} × {term}" for term, p in chances.items()))
        q.append(sum(p * (r + (0 if ended else gamma * V[s])) for p, s, r, ended in outcomes))
    if "policy" not in problem.arguments:
        return sums[int(np.argmax(q))]
    weighed = zip(problem.arguments["policy"][state], q, strict=True)
    return " + ".join(f"{p:g} × {factor(value)}" for p, value in weighed)


def _listed(problem: SolvedProblem, values: Floats) -> list[float | None]:
    return [float(v) if counts else None for v, counts in zip(values, problem.counts, strict=True)]
