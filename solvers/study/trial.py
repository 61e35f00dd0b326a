"""One variant of a study: played with one seed at a time, and measured along the way."""

from dataclasses import dataclass, replace

import numpy as np

from solvers.arrays import Floats, Ints
from solvers.clock import END, Moment, Unit
from solvers.lazy import cached_property
from solvers.learning.learner import Learner
from solvers.learning.process import Learning
from solvers.learning.setting import Setting
from solvers.measures import MEASURES, measure
from solvers.player import Player
from solvers.process import Process
from solvers.stage import Stage
from solvers.study.design import Study, Variant


@dataclass(frozen=True)
class _SharedStage(Stage):
    """Works out once what a learner's seeds have in common."""

    @cached_property
    def _shared(self) -> tuple[Setting, dict[int, int]]:
        assert isinstance(self.algorithm, Learner)
        return self.algorithm.setting(self.mdp, self.run.seed), self.run.forced_actions(self.mdp)

    def start(self, seed: int) -> Process:
        if not isinstance(self.algorithm, Learner):
            return super().start(seed)
        setting, drive = self._shared
        return Learning(self.algorithm, setting, seed, drive)


class Trial:
    def __init__(self, study: Study, variant: Variant) -> None:
        self.variant = variant
        self.stages: list[Stage] = [
            _SharedStage(stage.run, stage.algorithm, stage.compile) for stage in variant.stages
        ]
        self.run = self.stages[0].run
        self.measures = study.measures_of(self.run)
        self.unit: Unit = "step" if study.steps else "iteration"
        # These compare the table with the exact answer, so the run must stop at each point.
        self._of_table = [name for name in self.measures if name in MEASURES]
        last = study.steps or self._count_iterations()
        points = study.points_of(self.run, last)
        self.at: Ints = np.arange(1, points + 1) * last // max(points, 1)
        self.notes: list[str] = []

    def _count_iterations(self) -> int:
        player, algorithm = Player(self.stages), self.stages[0].algorithm
        if isinstance(algorithm, Learner) and not self.run.edits:
            return algorithm.episodes
        player.play(END)
        return player.count("iteration")

    @cached_property
    def _stops(self) -> list[Moment]:
        counts = self.at if self._of_table else self.at[-1:]
        return [Moment(unit=self.unit, count=count) for count in counts.tolist()]

    def _player(self, seed: int) -> Player:
        if any(getattr(stage.algorithm, "policy", None) == "random" for stage in self.stages):
            # The seed draws the policy, and with it the exact answer.
            run = self.run.model_copy(update={"seed": seed})
            return Player([replace(stage, run=run) for stage in self.stages])
        return Player(self.stages, seed)

    def play(self, offset: int) -> Floats:
        """[measure, point], for the seed that is `offset` after the run's own."""
        player = self._player(self.run.seed + offset)
        curves = np.empty((len(self.measures), len(self.at)))
        for point, stop in enumerate(self._stops):
            player.play(stop)
            for name in self._of_table:
                curves[self.measures.index(name), point] = measure(name, player.view())
        if self.unit == "step" and not player.done:
            self._finish_last_step(player)
        for row, name in enumerate(self.measures):
            if name not in MEASURES:
                curves[row] = self._from_log(player, name)
        if offset == 0:
            self.notes = player.stage.notes + player.process.notes()
        return curves

    def _finish_last_step(self, player: Player) -> None:
        """If it ended an episode, that is logged only after the updates that follow it."""
        player.play(Moment(unit="step", count=int(self.at[-1]) + 1))

    def _from_log(self, player: Player, name: str) -> Floats:
        """At each point, the entry of the last iteration that had ended. NaN if there is none."""
        log, made = player.process.log, player.count("iteration")
        entries = dict(zip(log.names, log.entries[:, :made], strict=True))
        if name == "iterations":
            by_count = np.arange(made + 1.0)
        elif name == "total_return":
            by_count = np.append(0.0, entries["returns"].cumsum())
        else:
            by_count = np.append(0.0 if name == "work" else np.nan, entries[name])
        ended = (
            self.at if self.unit == "iteration" else entries["work"].searchsorted(self.at, "right")
        )
        curve: Floats = by_count.take(ended, mode="clip")
        if player.process.status == "stopped":
            curve[self.at > player.count(self.unit)] = np.nan
        return curve
