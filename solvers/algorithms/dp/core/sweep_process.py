"""A run of sweeps, and the judgement of when it has converged."""

from collections.abc import Callable
from typing import Self

import numpy as np

from bellmanlab.solvers.mdp.backup import EPSILON
from bellmanlab.solvers.mdp.renumbering import active_first
from bellmanlab.solvers.runtime.arrays import Flags, Floats, Ints
from bellmanlab.solvers.runtime.errors import InputError

from ...clock import ITERATION, SWEEP, UPDATE
from ...process import Cursor, Saved
from .process import (
    AT_THE_CAP,
    CONVERGED,
    IMPRECISE,
    MISLED,
    TOO_SLOW,
    PlanningProcess,
    PlanningTask,
)
from .sweep import Planner, SweepProgress

_NO_TABLE = np.zeros((0, 0))
# Above this gamma a small change proves too little, and the table is compared with the answer.
_LONG_SIGHTED = 0.9999
CHECK_EVERY = 256
_SWEEPS_CHECKED_SINGLY = 16 * CHECK_EVERY
# A run gives up if, at its pace, it would need this many times the iterations that it may make.
_HOPELESS = 20
# Entries of `watch`.
SMALL_CHANGE, _EARLIER_ERROR, _EARLIER_AT = range(3)


class SweepProcess(PlanningProcess):
    def __init__(
        self,
        task: PlanningTask,
        sweep: Callable[[Planner], None],
        initial: Floats,
        in_place: bool = False,
    ) -> None:
        """`sweep` is the method's kernel. `initial` is V, or Q for a method that keeps Q."""
        q = initial if initial.ndim == 2 else _NO_TABLE
        super().__init__(task, _values_of(q, task.policy) if len(q) else initial)
        self.sweep, self.progress = sweep, SweepProgress.new()
        self.inherited = np.zeros(self.mdp.size, np.bool_)  # values that were found before an edit
        model, self.order, self.number = active_first(self.mdp)
        self.planner = Planner(
            model=model._replace(scratch=model.scratch.copy()),
            states=self.mdp.active_states,
            arrays=np.tile(self.table.take(self.order), (1 if in_place else 2, 1)),
            Q=q.take(self.order, axis=0) if len(q) else q,
            pi=_NO_TABLE if task.policy is None else task.policy.take(self.order, axis=0),
            progress=self.progress,
            clock=self.clock,
            until=self.clock.copy(),
            log=_NO_TABLE,
        )

        gamma, small_change = self.mdp.gamma, task.tolerance
        self.can_converge = self._can_converge()
        if gamma <= _LONG_SIGHTED:
            small_change = task.tolerance * (1 - gamma) / gamma if gamma else np.inf
        elif not self.can_converge:
            small_change = -1
        elif np.isinf(self.truth.values).any():
            small_change = np.inf
        self.watch = np.array([small_change, np.inf, 0])

    @property
    def table(self) -> Floats:
        """Brought up to date when it is read, since scattering it takes half as long as a sweep."""
        if unshown := self.progress.unshown:
            states, position = self.planner.states, self.progress.position
            first = position - unshown  # below 0 in the sweep before
            latest = slice(max(first, 0), position)
            earlier = slice(max(len(states) + first, position), len(states))
            self._table[self.order[latest]] = self._values_of_sweep(1)[latest]
            self._table[self.order[earlier]] = self._values_of_sweep(0)[earlier]
            self.progress.unshown = 0
        return self._table

    def load(self) -> None:
        """Give the planner what was changed from outside it."""
        self.planner.arrays[:] = self.table.take(self.order)

    def _can_converge(self) -> bool:
        """A capped run returns its k-th table, which is finite even if the true values are not."""
        if self.mdp.gamma < 1 or self.task.max_iterations is None:
            return True
        try:
            return bool(np.isfinite(self.truth.values).all())
        except InputError:
            return False

    def advance(self, until: Ints) -> None:
        sweeps = self.clock[SWEEP]
        next_check = (sweeps // CHECK_EVERY + 1) * CHECK_EVERY
        self.planner.until[:], until = until, self.planner.until
        until[SWEEP] = min(until[SWEEP], next_check)
        until[ITERATION] = min(until[ITERATION], self.last_iteration)
        log = self.log.reserve(self.clock[ITERATION] + CHECK_EVERY)
        small_change = self.watch[SMALL_CHANGE]
        changes_shrink = np.isfinite(small_change)
        if not changes_shrink and sweeps >= _SWEEPS_CHECKED_SINGLY:
            small_change = -1  # a check after every sweep would cost far more than the sweeps
        self.progress.theta = small_change
        self.sweep(self.planner._replace(log=log))

        change = self.progress.last_delta
        ended = self.clock[SWEEP] > sweeps and self.progress.position == 0
        if ended and (change <= small_change or self.clock[SWEEP] == next_check):
            # Q lags a sweep behind V, so the change counts toward its error.
            lag = change if len(self.planner.Q) and changes_shrink else 0
            self.judge(change, self.mdp.gamma * change, lag, settled=change == 0)

    def judge(self, change: float, residual: float, lag: float = 0, settled: bool = False) -> None:
        """Set the verdict, given that a backup would change no value by more than `residual`."""
        if not self.can_converge:
            return
        gamma, tolerance = self.mdp.gamma, self.task.tolerance
        rounding = EPSILON * max(self.table.max(), -self.table.min())
        if gamma <= _LONG_SIGHTED:
            error = (residual + 2 * rounding) / (1 - gamma)
            # With a discount only rounding can stall it, though the error may rise for a while.
            stalled = residual * (1 - gamma) <= 8 * rounding and self._lags(error, error)
            if (settled or stalled) and error > tolerance:
                error = self.true_errors().max() + lag
        else:
            errors = self.true_errors()
            error = errors.max() + lag
            stalled = self._lags(error, errors.sum())

        if error <= tolerance:
            self.verdict[0] = CONVERGED
        elif settled or stalled:
            if error <= rounding * min(1e7, 64 / max(1 - gamma, EPSILON)):
                self.verdict[0] = IMPRECISE
            else:
                self.verdict[0] = MISLED if gamma == 1 and settled else TOO_SLOW
        elif change <= self.watch[SMALL_CHANGE] < np.inf:
            # Errors shrink with changes, so look again when this one should have.
            self.watch[SMALL_CHANGE] = change * tolerance / error

    def true_errors(self) -> Floats:
        gaps = np.abs(self.table - self.truth.values)
        return gaps[np.isfinite(gaps)] + self.truth.error

    def _lags(self, error: float, total_error: float) -> bool:
        """Whether the run's second half gained so little that it would never arrive."""
        earlier, earlier_at = self.watch[_EARLIER_ERROR], self.watch[_EARLIER_AT]
        now = self.clock[ITERATION]
        # News crosses any world in as many sweeps as it has states.
        due = max(2 * earlier_at, len(self.mdp.active_states) + CHECK_EVERY / 2)
        if self.task.max_iterations is not None or now < due or error <= self.task.tolerance:
            return False
        self.watch[_EARLIER_ERROR], self.watch[_EARLIER_AT] = total_error, now
        pace = np.log(earlier / total_error) / (now - earlier_at)
        return bool(pace * _HOPELESS * self.last_iteration < np.log(error / self.task.tolerance))

    def notes(self) -> list[str]:
        if self.status == "running" or self.can_converge:
            return super().notes()
        return [
            f"{AT_THE_CAP}. At gamma 1 some {self.mdp.space.noun}s have no finite value to "
            "converge to; leave out `max_iterations` to see which."
        ]

    def arrays(self) -> Saved:
        own = {"Q": self.planner.Q, "progress": self.progress.base, "watch": self.watch}
        if len(self.planner.arrays) > 1:
            own["old_V"] = self._values_of_sweep(0)
        return super().arrays() | own | {"inherited": self.inherited}

    def restore(self, saved: Saved) -> None:
        super().restore(saved)
        self.load()
        if "old_V" in saved:
            self._values_of_sweep(0)[:] = saved["old_V"]

    def _values_of_sweep(self, turn: int) -> Floats:
        """What the next backup reads (turn 0) or writes (turn 1), by the planner's numbers."""
        values: Floats = self.planner.arrays[(self.clock[SWEEP] + turn) % len(self.planner.arrays)]
        return values

    def carry_on(self, previous: Self) -> None:
        super().carry_on(previous)
        self.inherited[:] = previous.known() & previous.mdp.model.active
        if len(self.planner.Q) and len(previous.planner.Q):
            kept = self.mdp.available & previous.mdp.available
            self.planner.Q[:] = np.where(kept, previous._own_q(), self._own_q())[self.order]
        self.load()

    def _own_q(self) -> Floats:
        return self.planner.Q.take(self.number, axis=0)

    def q(self) -> Floats:
        if not len(self.planner.Q):
            return super().q()
        if not self._shows_truth():
            return self._own_q()
        ahead = super().q()
        return np.where(np.isinf(ahead), ahead, self._own_q())

    def updated_at(self, state: int, action: int | None) -> int:
        states, progress = self.mdp.active_states, self.progress
        position = int(np.searchsorted(states, state))
        if position < progress.position:
            return int(self.clock[UPDATE] - progress.position + position + 1)
        return int(progress.last_end and progress.last_end - len(states) + position + 1)

    def backup_source(self) -> Floats | None:
        return self._values_of_sweep(0).take(self.number)

    def known(self) -> Flags:
        if self.clock[SWEEP]:
            return np.ones(self.mdp.size, np.bool_)
        known = ~self.mdp.model.active | self.inherited
        known[self.mdp.active_states[: self.progress.position]] = True
        return known

    def focus(self) -> int | None:
        position = self.progress.position
        return int(self.mdp.active_states[position - 1]) if position else None

    def last_updated(self) -> int | None:
        states = self.mdp.active_states
        just_ended = 0 < self.progress.last_end == self.clock[UPDATE]
        return int(states[-1]) if just_ended and len(states) else self.focus()

    def cursor(self) -> Cursor:
        focus, last, line = self.focus(), self.last_updated(), self.task.about.line
        if focus is not None:
            return Cursor(line=line("update"), focus=focus, last_updated=last, partway=True)
        return Cursor(line=line("test" if self.clock[SWEEP] else "start"), last_updated=last)


def _values_of(q: Floats, policy: Floats | None) -> Floats:
    values: Floats = (
        q.max(axis=1) if policy is None else (policy * np.where(policy > 0, q, 0)).sum(axis=1)
    )
    return values
