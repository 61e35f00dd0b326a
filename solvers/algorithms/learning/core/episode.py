"""The episode loop that every learner shares.

A kernel is `while next_update(agent)` around one update, which ends with `end_episode_if_over`.
All that it needs to go on is in the agent, so it can stop after any update.
"""

from bellmanlab.solvers.mdp.error import root_mean_square_error
from bellmanlab.solvers.runtime.arrays import Ints
from bellmanlab.solvers.runtime.jit import inline, kernel, specialized, unaliased_kernel
from bellmanlab.solvers.runtime.records import NONE, Index

from ...clock import ITERATION, PHASE, STEP, UPDATE
from .agent import (
    BETWEEN,
    ENTRIES,
    EPSILON_GREEDY,
    EPSILONS,
    LENGTHS,
    MOVED,
    OVER,
    PLAYING,
    RETURNS,
    RMS_ERROR,
    WORK,
    Agent,
    step_at,
)
from .environment import GivenStep, sample_outcome, sample_start
from .exploration import random_action
from .schedules import BY_STEP, Rate, rate_after


@kernel
def refresh_rates(alpha: Rate, epsilon: Rate, clock: Ints) -> None:
    alpha.value = rate_after(alpha, clock[STEP if alpha.by == BY_STEP else ITERATION])
    epsilon.value = rate_after(epsilon, clock[STEP if epsilon.by == BY_STEP else ITERATION])


@inline
def is_usual(agent: Agent) -> bool:
    """ε-greedy among four moves, at constant rates, with nobody driving or asking why."""
    settings = agent.settings
    return (
        settings.columns == 4
        and agent.world.actions == 4
        and settings.by_action == 1
        and settings.behaviour == EPSILON_GREEDY
        and not (settings.rates_fall or settings.rates_by_step or settings.random_first_action)
        and not settings.alpha_by_visit
        and agent.now.forced == NONE
        and not (len(agent.terms) or len(agent.world.given))
        and not (len(agent.truth) or len(agent.logged_entries))
    )


# Two ways to compile a kernel. The second makes a faster copy for the usual case as well.
learning_kernel = unaliased_kernel
specialized_kernel = specialized(is_usual, unaliased_kernel)


@inline
def next_update(agent: Agent) -> bool:
    """Whether to make another update. If so it is counted, and an episode is under way."""
    now, settings, clock = agent.now, agent.settings, agent.clock
    if clock[UPDATE] >= agent.until[UPDATE] or clock[STEP] >= agent.until[STEP]:
        return False
    clock[UPDATE] += 1
    if settings.rates_by_step or (now.stage == BETWEEN and settings.rates_fall):
        refresh_rates(agent.alpha, agent.epsilon, clock)
    if now.stage == BETWEEN:
        now.stage, now.time = PLAYING, 0
        if len(agent.world.given):
            now.state = agent.path[0].state = agent.world.given[clock[STEP]].state
        else:
            now.state = agent.path[0].state = sample_start(agent.world, agent.generator)
        if settings.random_first_action and now.forced == NONE:
            now.forced = random_action(agent.generator, agent.table, settings.columns, now.state)
    return True


@inline
def step(agent: Agent, action: Index) -> tuple[float, Index]:
    """Take A_t. Gives R_{t+1} and S_{t+1}."""
    now = agent.now
    state, time = now.state, now.time
    if len(agent.world.given):
        given: GivenStep = agent.world.given[agent.clock[STEP]]
        reward, successor, now.slot = given.reward, given.successor, given.outcome
        is_last = given.is_last
    else:
        reward, successor, now.slot = sample_outcome(agent.world, agent.generator, state, action)
        is_last = time + 1 >= agent.settings.step_cap
    if agent.settings.keeps_path:
        visit = step_at(agent, time)
        visit.reward, visit.skipped = reward, False
        step_at(agent, time + 1).state = successor
    agent.rows[state].visits += 1
    agent.clock[STEP] += 1
    now.state, now.time, now.activity = successor, time + 1, MOVED
    now.earned += reward
    if not agent.world.active[successor]:
        now.stage = OVER
        agent.rows[successor].visits += 1
    elif is_last:
        # No ending: the successor keeps its value, which stands in for the rest.
        now.stage = OVER
        now.cut_short += 1
    return reward, successor


@inline
def count(clock: Ints, until: Ints, unit: int) -> None:
    """Count a phase or an iteration. At its limit, this update is the last."""
    clock[unit] += 1
    if clock[unit] >= until[unit]:
        until[UPDATE] = 0


@inline
def end_episode_if_over(agent: Agent) -> None:
    now, clock, log = agent.now, agent.clock, agent.log
    if now.stage == OVER:
        episode = clock[ITERATION]
        log[RETURNS, episode] = now.earned
        log[LENGTHS, episode] = clock[STEP] - now.first_step
        log[EPSILONS, episode] = agent.epsilon.value
        log[WORK, episode] = clock[STEP]
        if len(agent.truth):
            error = root_mean_square_error(agent.table, agent.truth, agent.world.active)
            log[RMS_ERROR, episode] = error
        for row in range(len(agent.logged_entries)):
            log[ENTRIES + row, episode] = agent.table[agent.logged_entries[row]]
        now.stage, now.earned, now.first_step = BETWEEN, 0.0, clock[STEP]
        count(clock, agent.until, int(PHASE))
        count(clock, agent.until, int(ITERATION))
