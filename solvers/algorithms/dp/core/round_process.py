"""The bookkeeping of rounds that evaluate a policy and then improve it."""

from dataclasses import replace
from typing import Self

import numpy as np

from bellmanlab.solvers.mdp.backup import best_actions
from bellmanlab.solvers.mdp.graph import OUTSIDE
from bellmanlab.solvers.runtime.arrays import Flags, Floats, Ints

from ...clock import ITERATION, PHASE, STEP, SWEEP, UPDATE
from ...policies import one_hot
from ...process import Cursor, Saved
from ..policy_evaluation import policy_evaluation
from .improvement import repair, repair_note
from .process import CONVERGED, PlanningTask
from .rounds import RoundProgress, Rounds, count_round, run_rounds
from .sweep_process import CHECK_EVERY, SMALL_CHANGE, SweepProcess


class RoundProcess(SweepProcess):
    def __init__(
        self,
        task: PlanningTask,
        initial: Floats,
        policy: Floats,
        sweeps: int | None,
        in_place: bool,
    ) -> None:
        """Each evaluation takes up to `sweeps` sweeps; None solves for the values directly."""
        super().__init__(task, policy_evaluation, initial, in_place)
        self.classes = self.truth.classes if self.mdp.gamma == 1 else None
        self.sweeps, self.given_policy, self.policy = sweeps, policy.copy(), policy
        # Finer than the run's own test needs, so that a stable policy soon passes it.
        self.progress.theta = task.tolerance * max(1 - self.mdp.gamma, 1e-4) / 2
        self.round = RoundProgress.new(repaired=repair(self.mdp, self.classes, policy))
        self.planner = self.planner._replace(pi=policy.take(self.order, axis=0))
        self.changed = np.zeros(self.mdp.size, np.bool_)
        may_rest = self.classes.loop != OUTSIDE if self.classes else self.changed.copy()
        old_values = self.table.take(self.order)
        self.rounds = Rounds(self.round, old_values, self.changed, may_rest, sweeps or 0)

    def load(self) -> None:
        super().load()
        if self.sweeps is not None:
            self.planner.pi[:] = self.policy.take(self.order, axis=0)

    def evaluate(self, until: Ints) -> bool:
        """Make updates, unless an improvement is due. Tells whether it made any."""
        updates = self.clock[UPDATE]
        if self.sweeps is not None:
            next_check = (self.clock[ITERATION] // CHECK_EVERY + 1) * CHECK_EVERY
            check_at, theta = min(next_check, self.last_iteration), self.watch[SMALL_CHANGE]
            self.planner.until[:] = until
            run_rounds(
                self.planner, self.rounds, max(theta, 0.0), check_at, self.log.reserve(check_at)
            )
        elif not self.round.evaluated:
            values = replace(self.task, policy=self.policy).solve_as_update(direct=True).values
            np.copyto(self.table, values, where=np.isfinite(values))
            self.clock[[UPDATE, STEP, PHASE]] += 1, len(self.mdp.active_states), 1
            self.round.evaluated, self.round.solved_at = True, self.clock[UPDATE]
        return bool(self.clock[UPDATE] > updates)

    def policy_values(self) -> Floats:
        return (
            self.table.copy() if self.classes is None else self.classes.with_infinities(self.table)
        )

    def end_round(self, policy: Floats, q: Floats, policy_stable: bool) -> None:
        settled = policy_stable and self.sweeps is None
        if settled and self.true_errors().max() > self.task.tolerance:
            # A gain too small to show in Q adds up over a long horizon. The exact solver sees it.
            policy = one_hot(self.truth.policy, self.mdp.action_count)
            settled = np.array_equal(policy, self.policy) or self.round.took_exact_policy
            self.round.took_exact_policy = True
        best, values = q.max(axis=1), self.policy_values()
        if self.classes is not None:
            resting = self.classes.resting(q).any(axis=1)
            best[resting] = 0
            if self.sweeps is not None:
                self.table[resting] = 0  # sweeps around a free loop would never get there
        self.changed[:] = (policy != self.policy).any(axis=1) & self.mdp.has_choice
        self.policy[:] = policy
        self.load()
        count_round(self.planner, self.rounds, self.log.reserve(self.clock[ITERATION] + 1))
        finite = np.isfinite(values)
        residual = float(np.abs(best[finite] - values[finite]).max())
        self.judge(residual, residual, settled=settled or not (residual or self.changed.any()))

    def arrays(self) -> Saved:
        return super().arrays() | {
            "policy": self.policy,
            "round": self.round.base,
            "before_round": self.rounds.old_V,
            "changed": self.changed,
        }

    def carry_on(self, previous: Self) -> None:
        super().carry_on(previous)
        kept = self.mdp.model.active & previous.mdp.model.active
        kept &= (self.given_policy == previous.given_policy).all(axis=1)  # or else newly painted
        self.policy[kept] = previous.policy[kept]
        self.round.first_sweep = self.clock[SWEEP]
        self.round.repaired = repair(self.mdp, self.classes, self.policy)
        self.rounds.old_V[:] = self.table.take(self.order)
        self.load()

    def following(self) -> Floats:
        return self.policy

    def decided(self) -> tuple[Flags, Ints] | None:
        if self.verdict[0] == CONVERGED:
            return super().decided()
        if self.round.evaluated or self.focus() is not None or not self.clock[ITERATION]:
            return self.policy > 0, self.policy.argmax(axis=1)
        return best_actions(self.mdp, self.q()) | (self.policy > 0), self.policy.argmax(axis=1)

    def extras(self) -> Saved:
        return {"changed": self.changed & (self.cursor().activity == "improvement")}

    def notes(self) -> list[str]:
        return repair_note(int(self.round.repaired)) + super().notes()

    def updated_at(self, state: int, action: int | None) -> int:
        if self.sweeps is None:
            return int(self.round.solved_at)
        return super().updated_at(state, action)

    def backup_source(self) -> Floats | None:
        return None if self.sweeps is None else super().backup_source()

    def known(self) -> Flags:
        return super().known() | bool(self.clock[PHASE])

    def cursor(self) -> Cursor:
        line, focus = self.task.about.line, self.focus()
        if not self.clock[UPDATE]:
            return Cursor(line("start"))
        if self.round.evaluated or self.clock[SWEEP] > self.round.first_sweep or focus is not None:
            return Cursor(line("update"), "evaluation", focus, self.last_updated(), partway=True)
        return Cursor(line("improve"), "improvement")
