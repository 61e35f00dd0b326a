"""Where an agent comes from: its parameters, a copy with another seed, or before an edit."""

import numpy as np

from bellmanlab.solvers.runtime import rng
from bellmanlab.solvers.runtime.arrays import Flags
from bellmanlab.solvers.runtime.records import NONE, Records, as_bytes

from ...base import initial_table
from ...clock import UNITS, UPDATE
from .agent import (
    BETWEEN,
    PLAYING,
    WAITED,
    Agent,
    AgentSettings,
    Progress,
    RowSummary,
    TargetTerm,
    TimeStep,
    UpdateCount,
    Watch,
)
from .episode import refresh_rates
from .exploration import rank_all
from .parameters import Learner
from .schedules import BY_STEP, BY_VISIT, CONSTANT, new_rate
from .task import Task

TRAIL = 64  # the latest states, which every path has room for


def new_agent(learner: Learner, task: Task, seed: int) -> Agent:
    mdp = task.mdp
    columns = mdp.action_count if task.by_action else 1
    table = initial_table(mdp, learner.initial_value, seed, task.by_action).ravel()
    table[~task.learnable & mdp.model.active.repeat(columns)] = -np.inf
    behaviour, exploring, temperature = learner.behaviour()
    alpha, epsilon = new_rate(learner.alpha), new_rate(exploring)
    step_cap = learner.step_cap(task)
    remembered = learner.remembered_steps(step_cap)
    settings = AgentSettings.new(
        gamma=mdp.gamma,
        temperature=temperature,
        step_cap=step_cap,
        columns=columns,
        by_action=task.by_action,
        behaviour=behaviour,
        random_first_action=learner.exploring_starts and task.by_action,
        rates_fall=alpha.kind != CONSTANT or epsilon.kind != CONSTANT,
        rates_by_step=BY_STEP in (alpha.by, epsilon.by),
        alpha_by_visit=alpha.by == BY_VISIT,
        keeps_path=task.needs_path or remembered > 0,
    )
    rows = RowSummary.zeros(mdp.size)
    rank_all(rows, table, settings)
    return Agent(
        task.world,
        settings,
        alpha,
        epsilon,
        policy_bounds=task.policy_bounds,
        now=Progress.new(state=NONE, forced=NONE, focus=NONE),
        table=table,
        counts=UpdateCount.zeros(len(table)),
        rows=rows,
        path=_new_path(remembered),
        generator=rng.new_generator(seed, rng.EPISODES),
        clock=np.zeros(len(UNITS), np.int64),
        until=np.zeros(len(UNITS), np.int64),
        log=np.empty((0, 0)),
        probabilities=np.empty(mdp.action_count),
        watch=Watch.new(entry=NONE),
        terms=TargetTerm.empty(0),
        truth=np.empty(0) if task.truth is None else task.truth,
        logged_entries=task.logged_entries,
    )


def with_seed(agent: Agent, seed: int) -> Agent:
    """A copy of an agent that has not begun, for less than a new one would cost."""
    records = ("now", "alpha", "epsilon", "watch")
    arrays = ("table", "clock", "until", "probabilities")
    return agent._replace(
        **{name: _copy(getattr(agent, name).base)[0] for name in records},
        **{name: getattr(agent, name).copy() for name in arrays},
        counts=UpdateCount.zeros(len(agent.counts)),
        rows=_copy(agent.rows),
        path=_new_path(len(agent.path) - 1),
        generator=rng.new_generator(seed, rng.EPISODES),
    )


def carry_over(old: Agent, agent: Agent, learner: Learner, task: Task, kept: Flags) -> Agent:
    """The new `agent`, gone on from where `old` is. `kept` marks the entries that both have."""
    settings, active, time = agent.settings, agent.world.active, int(old.now.time)
    step_cap = max(int(settings.step_cap), time + 1)
    path = _new_path(max(learner.remembered_steps(step_cap), len(old.path) - 1))
    times = np.arange(max(0, time + 1 - len(old.path)), time + 1)
    steps = old.path[times % len(old.path)]
    entries = steps["state"] * settings.columns + steps["action"] * settings.by_action
    steps["skipped"][:-1] |= ~kept[entries[:-1]]
    # An action that is gone may still be taken next, or be looked up as A'.
    allowed = task.allowed[steps["state"]]
    gone = ~(allowed & (steps["action"][:, None] == np.arange(allowed.shape[1]))).any(axis=1)
    steps["action"][gone] = allowed[gone].argmax(axis=1)
    path[times % len(path)] = steps
    # A longer ring has room for steps that the old one had forgotten.
    forgotten = np.arange(max(0, time + 1 - len(path)), times[0]) % len(path)
    path[forgotten] = steps[0]
    path["skipped"][forgotten] = True

    agent.clock[:], agent.generator[:] = old.clock, old.generator
    agent.table[kept], agent.counts[kept] = old.table[kept], old.counts[kept]
    agent.rows["visits"] = old.rows["visits"] * (active == old.world.active)
    rank_all(agent.rows, agent.table, settings)
    refresh_rates(agent.alpha, agent.epsilon, agent.clock)

    now = agent.now
    now.base[:] = old.now.base
    now.edited_at, now.next_action = int(agent.clock[UPDATE]), steps["action"][-1]
    if now.stage == PLAYING and not active[now.state]:
        # Built over. The episode goes on from a start, without what it had yet to learn.
        now.stage, now.state, now.time, now.activity = BETWEEN, NONE, 0, WAITED
    return agent._replace(path=path)


def _copy(records: Records) -> Records:
    return as_bytes(records).copy().view(records.dtype)


def _new_path(steps: int) -> Records:
    """A ring that holds that many steps and the state after them."""
    path = TimeStep.empty(1 << max(steps, TRAIL - 1).bit_length())
    as_bytes(path[:TRAIL])[:] = 0
    return path
