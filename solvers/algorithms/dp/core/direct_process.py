"""Planners that find all values in a single update."""

import numpy as np

from bellmanlab.solvers.runtime.arrays import Flags, Ints

from ...clock import STEP, SWEEP, UPDATE
from ...process import Cursor
from .process import CONVERGED, IMPRECISE, RUNNING, PlanningProcess, PlanningTask


class DirectProcess(PlanningProcess):
    def __init__(self, task: PlanningTask, direct: bool) -> None:
        super().__init__(task, np.zeros(task.mdp.size))
        self.direct = direct

    def advance(self, until: Ints) -> None:
        solution = self.task.solve_as_update(self.direct)
        self.truth = solution
        is_finite = np.isfinite(solution.values)
        finite = solution.values if is_finite.all() else np.where(is_finite, solution.values, 0)
        changes = np.subtract(self.table, finite, out=self.table)
        change = float(max(changes.max(), -changes.min()))
        self.table[:] = finite
        self.clock[UPDATE] += 1
        self.clock[SWEEP] += solution.passes
        self.clock[STEP] += solution.passes * len(self.mdp.active_states)
        self.end_iteration(change)
        self.verdict[0] = CONVERGED if solution.error <= self.task.tolerance else IMPRECISE

    def _shows_truth(self) -> bool:
        return self.mdp.gamma == 1 and self.verdict[0] != RUNNING

    def updated_at(self, state: int, action: int | None) -> int:
        return 0 if self.verdict[0] == RUNNING else int(self.clock[UPDATE])

    def known(self) -> Flags:
        return np.full(self.mdp.size, self.verdict[0] != RUNNING)

    def cursor(self) -> Cursor:
        return Cursor(line=self.task.about.line("start" if self.verdict[0] == RUNNING else "test"))
