"""Watkins's Q(λ) (Sutton and Barto, section 12.10)."""

from typing import Literal

from bellmanlab.solvers.runtime.records import Records

from .core.agent import Agent, step_at
from .core.catalogue import CONTROL_PRESETS, MULTI_STEP, OFF_POLICY, about_learner
from .core.control import Control
from .core.episode import end_episode_if_over, learning_kernel
from .core.exploration import choose_action
from .core.pseudocode import BY_Q, MAX_Q, step_pseudocode, trace_equation, trace_lines
from .core.traces import TraceLearner, TraceList, next_update, step, update_by_traces
from .core.updates import max_q


@learning_kernel
def q_lambda(agent: Agent, trace_list: TraceList, traces: Records) -> None:
    gamma = agent.settings.gamma
    while next_update(agent):
        state = agent.now.state
        action = choose_action(agent, state)
        if agent.now.time == 0 or step_at(agent, agent.now.time).explored:
            trace_list.length = 0  # z ← 0
        reward, next_state = step(agent, action)
        target = reward + gamma * max_q(agent, next_state)
        update_by_traces(agent, trace_list, traces, state, action, target)  # += α δ z
        end_episode_if_over(agent)


class WatkinsQLambda(TraceLearner, Control):
    name: Literal["q_lambda"] = "q_lambda"
    about = about_learner(
        title="Watkins's Q(λ)",
        family=MULTI_STEP,
        summary="Q-learning with traces, which it cuts whenever the agent explores.",
        kind=OFF_POLICY,
        equation=trace_equation("Q", "s,a"),
        pseudocode=step_pseudocode(
            BY_Q, r"If $A$ was not greedy, $z \gets 0$", *trace_lines("Q", "S,A", "s,a", MAX_Q)
        ),
        suits=CONTROL_PRESETS,
        drivable=True,
    )
    future = MAX_Q
    learn = staticmethod(q_lambda)

    def remembered_steps(self, step_cap: int) -> int:
        return 1
