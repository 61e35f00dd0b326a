"""Plays a run forward, in slices, applying its edits on the way."""

from time import perf_counter

import numpy as np

from bellmanlab.solvers.algorithms.clock import UNITS, UPDATE, Moment, Unit, limit_on
from bellmanlab.solvers.runtime.arrays import Ints
from bellmanlab.solvers.runtime.heap import expect_large_arrays
from bellmanlab.solvers.runtime.pacing import stopping_point

from .segment import Segment
from .snapshot import Snapshot

_SLICE_SECONDS = 0.003
_FIRST_SLICE = 4096

expect_large_arrays()


class Runner:
    def __init__(self, segments: list[Segment], seed: int | None = None) -> None:
        """Runners may share segments. A study gives each a seed other than the run's."""
        self.segments = segments
        self.run = segments[0].run
        self.seed = self.run.seed if seed is None else seed
        self.edits_made = 0
        self.process = segments[0].start(self.seed)
        self.slice_updates = _FIRST_SLICE
        self.make_due_edits()

    @property
    def segment(self) -> Segment:
        return self.segments[self.edits_made]

    @property
    def done(self) -> bool:
        return self.process.status != "running"

    def snapshot(self) -> Snapshot:
        return Snapshot(self.segment, self.process)

    def count(self, unit: str) -> int:
        return self.process.clock.item(UNITS.index(unit))

    def has_reached(self, moment: Moment) -> bool:
        return self.count(moment.unit) >= moment.count

    def play(self, moment: Moment, deadline: float = np.inf) -> None:
        """Go on to `moment`, or to the end, or until `perf_counter` passes `deadline`."""
        self._play(moment.unit, moment.count, deadline)

    def _play(self, unit: Unit, count: int, deadline: float) -> None:
        while self.count(unit) < count and not self.done:
            began, first = perf_counter(), self.count("update")
            self.play_slice(limit_on(unit, count))
            ended = perf_counter()
            pace = (self.count("update") - first) / max(ended - began, 1e-6)
            self.slice_updates = min(int(pace * _SLICE_SECONDS) + 1, 8 * self.slice_updates)
            if ended > deadline:
                return

    def play_slice(self, until: Ints) -> None:
        """A few milliseconds at most, after which the run is whole and may be stopped."""
        self._advance(until)
        stopping_point()

    def _advance(self, until: Ints) -> None:
        until[UPDATE] = min(until.item(UPDATE), self.count("update") + self.slice_updates)
        if self.edits_made < len(self.run.edits):
            until = np.minimum(until, self.run.edits[self.edits_made].at.limits())
        self.process.advance(until)
        self.make_due_edits()

    def make_due_edits(self) -> None:
        edits = self.run.edits
        while self.edits_made < len(edits) and self.has_reached(edits[self.edits_made].at):
            previous = self.process
            self.enter_segment(self.edits_made + 1)
            self.process.carry_on(previous)

    def enter_segment(self, number: int) -> None:
        process = self.segments[number].start(self.seed)
        process.log = self.process.log
        self.process, self.edits_made = process, number
