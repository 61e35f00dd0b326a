"""Policy iteration: rounds of evaluating a policy and making it greedy."""

from dataclasses import replace
from typing import Self

import numpy as np

from solvers.arrays import Flags, Floats, Ints
from solvers.clock import ITERATION, PHASE, STEP, SWEEP, UPDATE
from solvers.planning.backup import action_values, best_actions
from solvers.planning.improvement import improve, repair, repair_note
from solvers.planning.planner import CONVERGED, Task
from solvers.planning.sweeping import Sweeping
from solvers.planning.sweeps import LAST_CHANGE, NO_TABLE, POSITION
from solvers.process import Saved, Scene

# Entries of `round`.
_EVALUATED, _FIRST_SWEEP, _SOLVED_AT, _REPAIRED = range(4)
# Lines of the pseudocode.
_EVALUATION_LINE, _IMPROVEMENT_LINE = 2, 3


class Improving(Sweeping):
    def __init__(
        self, task: Task, initial: Floats, policy: Floats, sweeps: int | None, in_place: bool
    ) -> None:
        """Each evaluation takes up to `sweeps` sweeps; None solves for the values directly."""
        super().__init__(task, initial, in_place)
        self.fates = self.truth.fates if self.mdp.gamma == 1 else None
        self.sweeps = sweeps
        self.backup_line = _EVALUATION_LINE
        self.policy = policy
        self.tables = self.tables._replace(policy=policy)
        self.round = np.array([0, 0, 0, repair(self.mdp, self.fates, policy).sum()])
        self.before_round = self.table.copy()
        self.changed = np.zeros(self.mdp.size, np.bool_)

    def advance(self, until: Ints) -> None:
        if self.round[_EVALUATED]:
            self._improve()
            self.clock[PHASE] += 1
        elif self._solve() if self.sweeps is None else self._sweep(until, self.sweeps):
            self.round[_EVALUATED] = True
            self.clock[PHASE] += 1

    def _solve(self) -> bool:
        values = replace(self.task, policy=self.policy).solve(self.task.tolerance, True).values
        np.copyto(self.table, values, where=np.isfinite(values))
        self._count_update()
        self.round[_SOLVED_AT] = self.clock[UPDATE]
        return True

    def _sweep(self, until: Ints, most: int) -> bool:
        sweeps, last = self.clock[SWEEP], self.round[_FIRST_SWEEP] + most
        until = until.copy()
        until[SWEEP] = min(until[SWEEP], last)
        # Finer than the run's own test needs, so that a stable policy soon passes it.
        small_change = self.task.tolerance * max(1 - self.mdp.gamma, 1e-4) / 2
        self.run_sweeps(until, small_change, NO_TABLE)
        progress = self.tables.progress
        ended = self.clock[SWEEP] > sweeps and progress[POSITION] == 0
        return bool(ended and (self.clock[SWEEP] == last or progress[LAST_CHANGE] <= small_change))

    def _improve(self) -> None:
        values = self._with_infinities()
        q = action_values(self.mdp, values)
        improved = improve(self.mdp, self.fates, self.policy, q)
        best, finite = q.max(axis=1), np.isfinite(values)
        if self.fates is not None:
            resting = self.fates.resting(q).any(axis=1)
            best[resting] = 0
            if self.sweeps is not None:
                self.table[resting] = 0  # sweeps around a free loop would never get there
        self.changed[:] = (improved != self.policy).any(axis=1) & self.mdp.has_choice
        self.policy[:] = improved
        self._count_update()
        self.end_iteration(float(np.abs(self.table - self.before_round).max()))
        self.before_round[:] = self.table
        self.round[_EVALUATED], self.round[_FIRST_SWEEP] = False, self.clock[SWEEP]
        stable = self.sweeps is None and not self.changed.any()
        self.judge(float(np.abs(best[finite] - values[finite]).max()), settled=stable)

    def _with_infinities(self) -> Floats:
        return self.table.copy() if self.fates is None else self.fates.with_infinities(self.table)

    def _count_update(self) -> None:
        self.clock[UPDATE] += 1
        self.clock[STEP] += len(self.mdp.active_states)

    def arrays(self) -> Saved:
        return super().arrays() | {
            "policy": self.policy,
            "round": self.round,
            "before_round": self.before_round,
            "changed": self.changed,
        }

    def carry_on(self, previous: Self) -> None:
        super().carry_on(previous)
        kept = self.mdp.model.active & previous.mdp.model.active
        self.policy[kept] = previous.policy[kept]
        self.round[_FIRST_SWEEP] = self.clock[SWEEP]
        self.round[_REPAIRED] = repair(self.mdp, self.fates, self.policy).sum()
        self.before_round[:] = self.table

    def following(self) -> Floats:
        return self.policy

    def decided(self) -> tuple[Flags, Ints] | None:
        if self.verdict[0] == CONVERGED:
            return super().decided()
        if self.round[_EVALUATED] or self.focus() is not None or not self.clock[ITERATION]:
            return self.policy > 0, self.policy.argmax(axis=1)
        return best_actions(self.mdp, self.q()) | (self.policy > 0), self.policy.argmax(axis=1)

    def extras(self) -> Saved:
        return {"changed": self.changed & (self.scene().activity == "improvement")}

    def notes(self) -> list[str]:
        return repair_note(int(self.round[_REPAIRED])) + super().notes()

    def updated_at(self, state: int, action: int | None) -> int:
        if self.sweeps is None:
            return int(self.round[_SOLVED_AT])
        return super().updated_at(state, action)

    def backup_source(self) -> Floats | None:
        return None if self.sweeps is None else super().backup_source()

    def known(self) -> Flags:
        return super().known() | bool(self.clock[PHASE])

    def scene(self) -> Scene:
        if not self.clock[UPDATE]:
            return Scene(line=0)
        swept = self.clock[SWEEP] > self.round[_FIRST_SWEEP]
        if self.round[_EVALUATED] or swept or self.focus() is not None:
            return Scene(line=_EVALUATION_LINE, activity="evaluation", focus=self.focus())
        return Scene(line=_IMPROVEMENT_LINE, activity="improvement")
