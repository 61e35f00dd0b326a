"""The stretch of a run between two edits, and the exact answers that go with it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from bellmanlab.solvers.algorithms.base import Algorithm
from bellmanlab.solvers.algorithms.dp.core.parameters import PlanningMethod
from bellmanlab.solvers.algorithms.learning.core.control import OnPolicyControl
from bellmanlab.solvers.algorithms.learning.core.experience import read_experience
from bellmanlab.solvers.algorithms.learning.core.parameters import Learner
from bellmanlab.solvers.algorithms.learning.core.process import Learning
from bellmanlab.solvers.algorithms.learning.core.task import Task
from bellmanlab.solvers.algorithms.policies import one_hot
from bellmanlab.solvers.algorithms.process import Process
from bellmanlab.solvers.exact.sharing import shared_solution
from bellmanlab.solvers.exact.solve import Solution
from bellmanlab.solvers.exact.start_value import start_value
from bellmanlab.solvers.mdp import graph
from bellmanlab.solvers.mdp.backup import best_actions
from bellmanlab.solvers.mdp.model import MDP
from bellmanlab.solvers.runtime.arrays import Flags, Floats
from bellmanlab.solvers.runtime.errors import InputError
from bellmanlab.solvers.runtime.lazy import cached_property
from bellmanlab.solvers.runtime.records import Records

from .spec import Run

_BITS_OF_NAN = np.float64(np.nan).view(np.int64)


@dataclass(frozen=True)
class Segment:
    run: Run
    algorithm: Algorithm
    compile: Callable[[], MDP]

    @property
    def mdp(self) -> MDP:
        return self.compile()

    def start(self, seed: int) -> Process:
        drive = self.run.forced_actions(self.mdp)
        if isinstance(self.algorithm, PlanningMethod):
            return self.algorithm.start(self.mdp, seed, drive)
        assert isinstance(self.algorithm, Learner)
        return Learning(self.algorithm, self.task(seed), seed, drive)

    def task(self, seed: int) -> Task:
        assert isinstance(self.algorithm, Learner)
        task = self.algorithm.task(self.mdp, seed)
        return (
            replace(task, world=task.world._replace(given=self._given))
            if self.run.experience
            else task
        )

    @cached_property
    def _given(self) -> Records:
        return read_experience(self.mdp, self.run.experience)

    @cached_property
    def blanks(self) -> Floats:
        """[state]: NaN where there is no value, or else 0. Adding it also turns -0 into 0."""
        # Several times as fast as `np.where`, which branches on each state.
        blanks: Floats = (~self.mdp.has_value * _BITS_OF_NAN).view(np.float64)
        return blanks

    @cached_property
    def choices(self) -> Flags:
        """[state, action]: true throughout the states where the action matters."""
        return self.mdp.has_choice.repeat(self.mdp.action_count).reshape(self.mdp.size, -1)

    @cached_property
    def known_at_first(self) -> Flags:
        """[state]: those with nothing to learn, or all of them if the user gave a table."""
        given = isinstance(getattr(self.algorithm, "initial_value", 0), list)
        return ~self.mdp.model.active | given

    @cached_property
    def target(self) -> Floats:
        """What the algorithm's `values` should approach."""
        return self.algorithm.target(self.mdp, self.run.seed)

    @cached_property
    def solution(self) -> Solution:
        return shared_solution(self.mdp)

    @cached_property
    def exploring_actions(self) -> Flags | None:
        """The best for a learner that allows for its own exploring, as SARSA does."""
        algorithm = self.algorithm
        q = algorithm.exploring_q(self.mdp) if isinstance(algorithm, OnPolicyControl) else None
        return None if q is None else best_actions(self.mdp, q)

    @cached_property
    def target_actions(self) -> Flags:
        """The greedy actions that the algorithm should come to."""
        if self.exploring_actions is not None:
            return self.exploring_actions
        return best_actions(self.mdp, self.solution.q, margin=2.0 * self.solution.error)

    @cached_property
    def best_return(self) -> float:
        return self.mdp.from_start(self.solution.values)

    @cached_property
    def random_return(self) -> float:
        return start_value(self.mdp, self.mdp.available)

    @cached_property
    def exploring_return(self) -> float | None:
        """What the target of a learner that allows for exploring earns, once it stops exploring."""
        actions = self.exploring_actions
        return None if actions is None else start_value(self.mdp, actions)

    def leads_to_goal(self, actions: Flags) -> bool:
        return bool(
            graph.walk_back(self.mdp, actions, self.mdp.goals).reached[self.mdp.starts].any()
        )

    @cached_property
    def best_leads_to_goal(self) -> bool:
        try:
            return self.leads_to_goal(one_hot(self.solution.policy, self.mdp.action_count) > 0)
        except InputError:
            return False

    @cached_property
    def notes(self) -> list[str]:
        mdp, algorithm = self.mdp, self.algorithm
        if self.run.experience:
            return []
        if mdp.start_note and isinstance(algorithm, Learner) and not algorithm.exploring_starts:
            return [mdp.start_note]
        if not mdp.goals[: mdp.end].any():
            return []
        cut_off = mdp.starts[graph.walk_from_goals(mdp).distance[mdp.starts] == graph.UNREACHED]
        if not len(cut_off):
            return []
        return [f"No goal can be reached from {mdp.space.name(int(cut_off[0]))}, where episodes "
                "may begin."]  # fmt: skip


def list_segments(run: Run) -> list[Segment]:
    """Worlds compile when first needed, and once."""
    segments = [Segment(run, _fitted(run, run.algorithm), cache(run.compile))]
    for edit in run.edits:
        last = segments[-1]
        edited = run.model_copy(update={"world": edit.world, "mdp": edit.mdp})
        compile_ = cache(edited.compile) if edit.world or edit.mdp else last.compile
        segments.append(Segment(run, _fitted(run, edit.algorithm or last.algorithm), compile_))
    return segments


def _fitted(run: Run, algorithm: Algorithm) -> Algorithm:
    """Given episodes set how many there are, and how long."""
    if not run.experience:
        return algorithm
    lengths = {"episodes": len(run.experience), "max_episode_steps": max(map(len, run.experience))}
    return algorithm.model_copy(update=lengths)
