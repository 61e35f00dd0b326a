"""One variant of a study: played with one seed at a time, and measured along the way."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from time import thread_time

import numpy as np

from bellmanlab.solvers.algorithms.clock import END, ITERATION, UPDATE, Moment, Unit
from bellmanlab.solvers.algorithms.learning.core.parameters import Learner
from bellmanlab.solvers.algorithms.learning.core.process import Learning
from bellmanlab.solvers.algorithms.process import Process
from bellmanlab.solvers.debugger.metrics import MEASURES, chance_of_wrong_start, measure
from bellmanlab.solvers.run.runner import Runner
from bellmanlab.solvers.run.segment import Segment
from bellmanlab.solvers.run.snapshot import Snapshot
from bellmanlab.solvers.runtime.arrays import Floats, Ints
from bellmanlab.solvers.runtime.errors import InputError
from bellmanlab.solvers.runtime.lazy import cached_property

from .spec import Study, Variant
from .statistics import fill_running_totals

_QUICK_SECONDS = 0.003
_MOST_LOGGED = 1_000_000  # entries of Q, over all the episodes of a seed


@dataclass(frozen=True)
class _SharedSegment(Segment):
    """Works out once what a learner's seeds have in common."""

    wanted: Sequence[str] = ()  # measures to be read from the log, if the kernel can write them

    @cached_property
    def _first(self) -> Learning:
        assert isinstance(self.algorithm, Learner)
        mdp, needs_path = self.mdp, bool(self.run.edits or self.run.drive)
        task = replace(self.task(self.run.seed), needs_path=needs_path)
        is_control = task.evaluated is None
        with suppress(InputError):  # There may be no exact answer.
            # The kernel knows a state's value only as V, or as its largest Q.
            if "rms_error" in self.wanted and (is_control or not task.by_action):
                task = replace(task, truth=self.target)
            if "wrong_first_action" in self.wanted and is_control:
                entries = self.algorithm.episodes * self.solution.q[mdp.starts].size
                task = replace(task, logs_starts=0 < entries <= _MOST_LOGGED)
        return Learning(self.algorithm, task, self.run.seed, self.run.forced_actions(mdp))

    def start(self, seed: int) -> Process:
        if not isinstance(self.algorithm, Learner):
            return super().start(seed)
        return self._first.with_seed(seed)


class Trial:
    def __init__(self, study: Study, variant: Variant) -> None:
        self.variant = variant
        self.run = variant.segments[0].run
        self.measures = study.measures_of(self.run)
        wanted = () if study.steps or self.run.edits else self.measures
        self.segments: list[Segment] = [
            _SharedSegment(segment.run, segment.algorithm, segment.compile, wanted)
            for segment in variant.segments
        ]
        self.unit: Unit = "step" if study.steps else "iteration"
        first = Runner(self.segments)  # Otherwise each thread would build what the seeds share.
        last = study.steps or self._count_iterations(first)
        points = study.points_of(self.run, last)
        self.at: Ints = np.arange(1, points + 1) * last // max(points, 1)
        # If the last step ended an episode, that is logged only after the updates that follow.
        self._end = Moment(unit=self.unit, count=last + (self.unit == "step"))
        self.notes: list[str] = []
        self._quick_seed: Ints | None = None  # the clock at the end of the latest that was quick

    def _count_iterations(self, runner: Runner) -> int:
        algorithm = self.segments[0].algorithm
        if isinstance(algorithm, Learner) and not self.run.edits:
            return algorithm.episodes
        runner.play(END)
        return runner.count("iteration")

    def _runner(self, seed: int) -> Runner:
        if any(getattr(segment.algorithm, "policy", None) == "random" for segment in self.segments):
            # The seed draws the policy, and with it the exact answer.
            run = self.run.model_copy(update={"seed": seed})
            return Runner([replace(segment, run=run) for segment in self.segments])
        return Runner(self.segments, seed)

    def play(self, offset: int) -> Floats:
        """For the seed that is `offset` after the run's own, a row for each measure.

        A row is the curve and then its average, which so gets an interval of its own.
        """
        runner = self._runner(self.run.seed + offset)
        process, began = runner.process, thread_time()
        if (clock := self._quick_seed) is not None:
            # Seeds are alike, so one call of the kernel should do. Each ends in a wait for the GIL.
            runner.slice_updates = max(runner.slice_updates, 2 * clock.item(UPDATE))
            process.log.reserve(clock.item(ITERATION) * 5 // 4)
        logged = process.task.logged_measures if isinstance(process, Learning) else ()
        # These compare the table with the exact answer, so the run must stop for each reading.
        of_table = [name for name in self.measures if name in MEASURES and name not in logged]
        rows = self._read_tables(runner, of_table) if of_table else {}
        runner.play(self._end)
        if thread_time() - began < _QUICK_SECONDS:
            self._quick_seed = runner.process.clock
        if "wrong_first_action" in logged:
            rows["wrong_first_action"] = self._read_first_actions(runner)
        rows |= {name: self._read_log(runner, name) for name in self.measures if name not in rows}
        if offset == 0:
            self.notes = runner.segment.notes + runner.process.notes()
        return np.array([rows[name] for name in self.measures])

    def _read_first_actions(self, runner: Runner) -> Floats:
        assert isinstance(runner.process, Learning)
        every = chance_of_wrong_start(runner.segment, runner.process.first_actions())
        total = np.append(0.0, every).cumsum()[-1]
        if rest := self.at[-1] - len(every):  # It diverged, and its last table stands for the rest.
            every = np.append(every, measure("wrong_first_action", runner.snapshot()))
            total += rest * every[-1]
        return np.append(every.take(self.at - 1, mode="clip"), total / self.at[-1])

    def _read_tables(self, runner: Runner, names: Sequence[str]) -> dict[str, Floats]:
        """Reads at each point for the curve, and after each iteration for the average."""
        if not len(self.at):
            return {name: np.array([np.nan]) for name in names}
        measures = _CachedMeasures(runner, names)
        curves = np.empty((len(self.at), len(names)))
        total, ended = np.zeros(len(names)), 0
        for point, count in enumerate(self.at.tolist()):
            stop = Moment(unit=self.unit, count=count)
            limits = stop.limits()
            while not runner.done and not runner.has_reached(stop):
                limits[ITERATION] = ended + 1
                runner.play_slice(limits.copy())
                if runner.count("iteration") > ended:
                    total, ended = total + measures.read(), ended + 1
            curves[point] = measures.read()
        # What follows the last iteration that ended: one that `steps` cut short, or those that a
        # planner was spared by converging before the first seed did.
        rest = int(self.at[-1]) - ended if self.unit == "iteration" else int(not runner.done)
        averages = (total + rest * curves[-1] if rest else total) / (ended + rest)
        return dict(zip(names, np.vstack([curves, averages]).T, strict=True))

    def _read_log(self, runner: Runner, name: str) -> Floats:
        """At each point, the entry of the last iteration that had ended. NaN if there is none."""
        log, made = runner.process.log, runner.count("iteration")
        entries = dict(zip(log.names, log.entries[:, :made], strict=True))
        ended = (
            self.at if self.unit == "iteration" else entries["work"].searchsorted(self.at, "right")
        )
        last = ended.item(-1) if len(ended) else 0
        by_count = np.empty(max(made, last) + 1)
        by_count[0] = 0 if name in ("iterations", "total_return", "work") else np.nan
        if name == "iterations":
            by_count[1 : made + 1] = np.arange(1, made + 1)
        elif name == "total_return":
            fill_running_totals(by_count, entries["returns"])
        else:
            by_count[1 : made + 1] = entries[name]
        stopped = runner.process.status == "stopped"
        by_count[made + 1 :] = np.nan if stopped else by_count[made]
        curve: Floats = by_count[ended]
        if stopped:
            curve[self.at > runner.count(self.unit)] = np.nan
        with np.errstate(invalid="ignore"):
            return np.concatenate([curve, [by_count[1 : last + 1].sum() / last]])


class _CachedMeasures:
    """Measures a runner's table, but solves for a greedy policy only when that has changed."""

    def __init__(self, runner: Runner, names: Sequence[str]) -> None:
        self._runner, self._names = runner, names
        self._held: dict[str, tuple[object, float]] = {}

    def read(self) -> Floats:
        snapshot = self._runner.snapshot()
        return np.array([self._measure(name, snapshot) for name in self._names])

    def _measure(self, name: str, snapshot: Snapshot) -> float:
        basis: object = self._runner.count("update")
        if name == "policy_value":
            basis = snapshot.greedy.tobytes(), snapshot.policy.tobytes()
        key = (self._runner.edits_made, basis)
        if name not in self._held or self._held[name][0] != key:
            self._held[name] = key, measure(name, snapshot)
        return self._held[name][1]
