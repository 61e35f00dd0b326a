"""Everything that a learner is at one moment, as plain arrays and records.

A table is flat. An *entry* of Q is a state and an action; V is a table with one column, so most
code serves both. An action that a state lacks has the value -inf.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from bellmanlab.solvers.runtime.arrays import Floats, Ints
from bellmanlab.solvers.runtime.jit import inline
from bellmanlab.solvers.runtime.records import Index, Record, Records, Small, index
from bellmanlab.solvers.runtime.rng import Generator

from .environment import Environment
from .schedules import Rate

# How the agent chooses.
EPSILON_GREEDY, SOFTMAX, FIXED_POLICY = range(3)
# An episode that is over may still have updates to make.
BETWEEN, PLAYING, OVER = range(3)
# What the latest update did.
WAITED, MOVED, LEARNED, RETURNED, SIMULATED, PLANNED = range(6)
# The name of the line of pseudocode that does each of those.
LINE_NAMES = ("wait", "move", "update", "return", "simulate", "plan")

LOGS = ("returns", "lengths", "epsilons", "work")
RETURNS, LENGTHS, EPSILONS, WORK, RMS_ERROR, ENTRIES = range(len(LOGS) + 2)


class AgentSettings(Record):
    gamma: float
    temperature: float
    step_cap: int
    columns: Index  # of the table: as many as actions, or 1
    by_action: Index  # 1 for Q, 0 for V
    behaviour: Index
    random_first_action: bool
    rates_fall: bool
    rates_by_step: bool
    alpha_by_visit: bool
    keeps_path: bool


class Progress(Record):
    earned: float  # the episode's undiscounted return so far
    time: int  # the textbook's t
    first_step: int  # the `step` counter when the episode began
    edited_at: int  # the `update` counter at the latest edit
    cut_short: int  # episodes that met the step cap
    state: Index
    slot: Index  # which of the action's outcomes the latest step had
    forced: Index  # the next action, if an exploring start or the driver gives it
    next_action: Index  # A', for rules that choose it ahead
    stage: Index
    activity: Index
    focus: Index  # the state last updated
    diverged: bool


class TimeStep(Record):
    """S_t, A_t and R_{t+1}."""

    reward: float
    state: Index
    action: Small
    explored: bool
    skipped: bool  # not to be learned from


class RowSummary(Record):
    """All but `visits` sum up the state's row, so that a step need not scan it."""

    best: float
    second: float
    visits: int  # steps taken from it or, of an ending, arrivals
    greedy: Index  # NONE if several actions tie
    ties: Index


class UpdateCount(Record):
    count: int
    updated: int  # the `update` counter just after the latest


class Watch(Record):
    """The arithmetic of an update, which kernels write down while an entry is watched."""

    before: float
    after: float
    target: float
    estimate: float
    step_size: float
    eligibility: float
    time: int  # of the step whose reward opens the target
    entry: Index
    terms: Index


class TargetTerm(Record):
    weight: float
    value: float
    symbol: Index
    state: Index


class Agent(NamedTuple):
    world: Environment
    settings: AgentSettings
    alpha: Rate
    epsilon: Rate
    policy_bounds: Ints  # flat by [state, action], for FIXED_POLICY
    now: Progress
    table: Floats  # [entry]
    counts: Records  # an UpdateCount by entry
    rows: Records  # a RowSummary by state
    path: Records  # a ring of the episode's latest TimeSteps
    generator: Generator
    clock: Ints
    until: Ints
    log: Floats
    probabilities: Floats  # [action]; scratch for one state's probabilities
    watch: Watch
    terms: Records  # room for TargetTerms, but only while an entry is watched
    # For a study's measures, which would otherwise stop the kernel after each episode.
    truth: Floats  # [state]; if given, the log has the error
    logged_entries: Ints  # of the table; the log has a row for each, from ENTRIES on


@inline
def entry_of(settings: AgentSettings, state: Index, action: Index) -> Index:
    return index(state * settings.columns + action * settings.by_action)


@inline
def pair_of(settings: AgentSettings, entry: Index) -> tuple[Index, Index]:
    return index(entry // settings.columns), index(entry % settings.columns)


@inline
def step_at(agent: Agent, time: int) -> TimeStep:
    visit: TimeStep = agent.path[np.uint64(time & (len(agent.path) - 1))]
    return visit
