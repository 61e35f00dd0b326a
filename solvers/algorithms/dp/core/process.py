"""What planners share: a table of values, a verdict on it, and backups that explain themselves."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from bellmanlab.solvers.exact.sharing import shared_solution
from bellmanlab.solvers.exact.solve import Solution
from bellmanlab.solvers.mdp.backup import action_values, best_actions
from bellmanlab.solvers.mdp.model import MDP
from bellmanlab.solvers.mdp.tie_break import choose_policy
from bellmanlab.solvers.runtime.arrays import Flags, Floats, Ints
from bellmanlab.solvers.runtime.lazy import cached_property
from bellmanlab.solvers.runtime.limits import LIMITS
from bellmanlab.solvers.runtime.pacing import stoppable

from ...base import About
from ...clock import ITERATION, STEP, UPDATE
from ...explanation import Backup
from ...lookahead import Lookahead
from ...process import Log, Process, Saved, Status

RUNNING, CONVERGED, IMPRECISE, MISLED, TOO_SLOW = range(5)
AT_THE_CAP = "Stopped at the cap"


@dataclass(frozen=True)
class PlanningTask:
    mdp: MDP
    about: About
    tolerance: float
    max_iterations: int | None = None
    policy: Floats | None = None  # the one to evaluate; None asks for the optimal values

    def solve(self, tolerance: float, direct: bool = False) -> Solution:
        return shared_solution(self.mdp, self.policy, tolerance, direct)

    def solve_as_update(self, direct: bool) -> Solution:
        """One update that may take long. Nothing has changed yet, so the run can stop within it."""
        with stoppable():
            return self.solve(self.tolerance, direct)


class PlanningProcess(Process):
    def __init__(self, task: PlanningTask, table: Floats) -> None:
        super().__init__(task.mdp, Log("changes", "work"))
        self.task = task
        self._table = table
        self.verdict = np.array([RUNNING])

    @property
    def table(self) -> Floats:
        """V, by the MDP's own numbers."""
        return self._table

    @cached_property
    def truth(self) -> Solution:
        return self.task.solve(self.task.tolerance / 100)

    @property
    def status(self) -> Status:
        if self.verdict[0] == CONVERGED:
            return "converged"
        return "running" if self.verdict[0] == RUNNING and not self._at_cap() else "stopped"

    @property
    def last_iteration(self) -> int:
        cap = self.task.max_iterations
        return LIMITS.max_episodes if cap is None else cap

    def _at_cap(self) -> bool:
        return bool(self.clock[ITERATION] >= self.last_iteration)

    def _shows_truth(self) -> bool:
        """At gamma 1 a finished table takes its infinities and its policy from the analysis."""
        return self.mdp.gamma == 1 and self.verdict[0] == CONVERGED

    def end_iteration(self, change: float) -> None:
        iteration = self.clock[ITERATION]
        self.log.reserve(iteration + 1)[:, iteration] = change, self.clock[STEP]
        self.clock[ITERATION] += 1

    def arrays(self) -> Saved:
        return {"clock": self.clock, "table": self.table, "verdict": self.verdict}

    def carry_on(self, previous: Self) -> None:
        self.clock[:] = previous.clock
        kept = self.mdp.model.active & previous.mdp.model.active
        self.table[kept] = previous.table[kept]

    def values(self) -> Floats:
        if self._shows_truth() and self.truth.classes:
            return self.truth.classes.with_infinities(self.table)
        return self.table

    def q(self) -> Floats:
        return action_values(self.mdp, self.values())

    def decided(self) -> tuple[Flags, Ints] | None:
        """A converged table still has errors, which part actions that truly tie."""
        if self.verdict[0] != CONVERGED:
            return None
        if self.task.policy is None:
            return self.truth.greedy, self.truth.policy
        # The truth's one action is to follow the policy, so its Q holds the policy's values.
        greedy = best_actions(self.mdp, action_values(self.mdp, self.truth.q[:, 0]))
        return greedy, choose_policy(self.mdp, greedy)

    def following(self) -> Floats | None:
        return self.task.policy

    def notes(self) -> list[str]:
        if self.status == "running":
            return []
        tolerance, unit = f"{self.task.tolerance:g}", self.task.about.iteration
        if self.verdict[0] == IMPRECISE:
            return [
                f"Stopped, not converged: rounding error keeps values of this size from being "
                f"shown to be within {tolerance}. Raise the tolerance, or scale the rewards down."
            ]
        if self.verdict[0] == MISLED:
            return [
                "Stopped, not converged: the sweeps no longer come nearer the true values. At "
                "gamma 1 a loop that costs nothing keeps whatever value it is given, so a table "
                "can satisfy the Bellman equation and still be wrong. `exact` gives the answer."
            ]
        if self.verdict[0] == TOO_SLOW:
            return [
                "Stopped, not converged: the sweeps come nearer the true values too slowly to "
                "arrive, or not at all. A sweep looks one step further ahead, and these episodes "
                "can last a very long time. `exact` gives the answer."
            ]
        if self.verdict[0] == RUNNING:
            return [
                f"{AT_THE_CAP} of {self.last_iteration:,} {unit}s, before the values were "
                f"shown to be within {tolerance}."
            ]
        return self.truth.notes(self.task.policy is not None) if self._shows_truth() else []

    def backup_source(self) -> Floats | None:
        """The values that the next backup reads; None if the next update solves for all."""
        return None

    def explain_next(self, state: int, action: int | None) -> Backup:
        return self.next_backups()(state)

    def next_backups(self, brief: bool = False) -> Callable[[int], Backup]:
        """Makes the next update. The result explains any state that it wrote, until the next."""
        before, iteration = self.table.copy(), int(self.clock[ITERATION]) + 1
        source, policy = self.backup_source(), self.following()
        self.advance(self.clock + 1)
        if source is None:
            source, text = self.values(), "Solved at once, each value equals its own backup"
        else:
            text = "One step of lookahead, from the values that the sweep had to hand"
        text += ": the best action counts." if policy is None else ", averaged over the policy."

        lookahead = Lookahead(self.mdp, source, policy)
        return lambda state: Backup(
            text=text,
            equation=self.task.about.equation,
            line=self.task.about.line("update"),
            update=self.clock[UPDATE],
            iteration=iteration,
            before=before[state],
            after=self.table[state],
            gamma=self.mdp.gamma,
            combine="max" if policy is None else "mean",
            branches=lookahead.branches(state, brief),
        )
