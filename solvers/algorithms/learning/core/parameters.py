"""The parameters that all learners share, and what a method must say about itself."""

from abc import abstractmethod
from collections.abc import Callable
from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field

from bellmanlab.solvers.mdp.model import MDP
from bellmanlab.solvers.mdp.transitions import COUNT
from bellmanlab.solvers.runtime.limits import LIMITS, at_most

from ...base import Algorithm, InitialValue
from .agent import LEARNED, LINE_NAMES, Agent
from .rule import Rule
from .schedules import Alpha, Schedule
from .task import Task
from .updates import REWARD

_FEW_OUTCOMES = 20


Episodes = Annotated[
    int,
    Field(ge=0, title="Episodes", description="Where the run stops."),
    at_most("max_episodes"),
]
ExploringStarts = Annotated[
    bool,
    Field(
        title="Exploring starts",
        description="Begin each episode in a random state and, when learning Q, with a random "
        "action.",
    ),
]


class Learner(Algorithm):
    episodes: Episodes = 2000
    max_episode_steps: Annotated[int, Field(ge=1), at_most("max_episode_steps")] | None = Field(
        default=None,
        title="Steps per episode",
        description="An episode that lasts this long is cut short. Null suits it to the world.",
    )
    alpha: Alpha = 0.1
    initial_value: InitialValue = 0.0
    exploring_starts: ExploringStarts = False

    learn: ClassVar[Callable[..., None]]  # the kernel, unless `rule` names it
    # For explanations: the TeX for a target's estimate of all that follows the reward, and a
    # sentence on the rule.
    future: ClassVar[str]
    remark: ClassVar[str] = ""
    takes_experience: ClassVar[bool] = True
    # The work of a step grows with this power of the number of outcomes that an action has.
    cost_exponent: ClassVar[int] = 0

    def rule(self, agent: Agent, task: Task, seed: int) -> Rule:
        """Override it if the kernel takes more than the agent."""
        return Rule(type(self).learn)

    @abstractmethod
    def task(self, mdp: MDP, seed: int) -> Task: ...

    @abstractmethod
    def behaviour(self) -> tuple[int, float | Schedule, float]:
        """How the agent chooses, its epsilon and its temperature."""

    @abstractmethod
    def ample_steps(self, states: int) -> int:
        """A cap that hardly ever cuts an episode short, where all episodes can end."""

    def step_cap(self, task: Task) -> int:
        steps = self.max_episode_steps or self.default_step_cap(task)
        return min(steps, LIMITS.max_episode_steps)

    def default_step_cap(self, task: Task) -> int:
        states = int(np.count_nonzero(task.reach.states))
        steps = self.ample_steps(states)
        if not task.reach.trapped.any():
            return steps
        # Where episodes never end, the cap sets how long a run takes.
        outcomes = int(task.mdp.model.rows[..., COUNT].max())
        step_cost = max(1, outcomes / _FEW_OUTCOMES) ** self.cost_exponent
        return min(steps, max(10, int(max(1000, 10 * states) / step_cost)))

    def remembered_steps(self, step_cap: int) -> int:
        """How many of the episode's latest steps the rule reads from the path."""
        return 0

    @property
    def planned_iterations(self) -> int:
        return self.episodes

    def line(self, activity: int) -> int | None:
        line = self.about.line(LINE_NAMES[activity])
        return (
            self.about.line("move" if activity == LEARNED else "update") if line is None else line
        )

    def equation(self) -> str:
        return self.about.equation

    def symbols(self, kinds: list[int]) -> list[str]:
        """The TeX for each term of a target."""
        return ["R" if kind == REWARD else self.future for kind in kinds]
