"""The stretch of a run between two edits, and the exact answers that go with it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

from solvers.algorithm import Algorithm
from solvers.arrays import Flags, Floats
from solvers.grid import compile_world
from solvers.lazy import cached_property
from solvers.mdp import MDP
from solvers.pacing import tick
from solvers.planning import graph
from solvers.planning.backup import best_actions
from solvers.planning.exact import solve_exactly
from solvers.process import Process
from solvers.run import Run


@dataclass(frozen=True)
class Stage:
    run: Run
    algorithm: Algorithm
    compile: Callable[[], MDP]

    @property
    def mdp(self) -> MDP:
        return self.compile()

    def start(self, seed: int) -> Process:
        mdp = self.mdp
        tick()  # Compiling a large world is a slice of its own.
        return self.algorithm.start(mdp, seed, self.run.forced_actions(mdp))

    @cached_property
    def target(self) -> Floats:
        """What the algorithm's `values` should approach."""
        return self.algorithm.target(self.mdp, self.run.seed)

    @cached_property
    def optimal_actions(self) -> Flags:
        solution = solve_exactly(self.mdp)
        return best_actions(self.mdp, solution.q, margin=2.0 * solution.error)

    @cached_property
    def notes(self) -> list[str]:
        mdp = self.mdp
        if not mdp.goals[: mdp.end].any():
            return []
        cut_off = mdp.starts[graph.walk_from_goals(mdp).distance[mdp.starts] == graph.UNREACHED]
        if not len(cut_off):
            return []
        return [f"No goal can be reached from {mdp.layout.name(int(cut_off[0]))}, where episodes "
                "may begin."]  # fmt: skip


def list_stages(run: Run) -> list[Stage]:
    """Worlds compile when first needed, and once."""
    stages = [Stage(run, run.algorithm, cache(run.compile))]
    for edit in run.edits:
        last = stages[-1]
        compile_ = cache(partial(compile_world, edit.world)) if edit.world else last.compile
        stages.append(Stage(run, edit.algorithm or last.algorithm, compile_))
    return stages
