"""How an agent chooses: ε-greedy with random ties, softmax, or a policy that it was given."""

import math

import numpy as np

from bellmanlab.solvers.runtime.arrays import Floats
from bellmanlab.solvers.runtime.jit import inline, kernel
from bellmanlab.solvers.runtime.records import NONE, Index, Records, index
from bellmanlab.solvers.runtime.rng import WHOLE, Generator, draw, draw_whole

from ...clock import STEP
from .agent import (
    EPSILON_GREEDY,
    FIXED_POLICY,
    OVER,
    SOFTMAX,
    Agent,
    AgentSettings,
    RowSummary,
    entry_of,
    step_at,
)
from .environment import below, pick


@inline
def _rank_row(row: RowSummary, table: Floats, first: Index, columns: Index) -> None:
    best, second, ties, greedy = table[first], -np.inf, 1, 0
    for action in range(1, columns):
        value = table[index(first + action)]
        ties = 1 if value > best else ties + (value == best)
        greedy = action if value > best else greedy
        lesser = value if value < best else best
        second = lesser if lesser > second else second
        best = value if value > best else best
    row.best, row.second, row.ties = best, second, ties
    row.greedy = greedy if ties == 1 else NONE


@inline
def rank(rows: Records, table: Floats, columns: Index, state: Index) -> None:
    """Sum up a row that has changed."""
    if columns == 4:  # a constant, for which the loops unroll
        _rank_row(rows[state], table, index(state * 4), index(4))
    else:
        _rank_row(rows[state], table, index(state * columns), columns)


@inline
def rank_state(agent: Agent, state: Index) -> None:
    rank(agent.rows, agent.table, agent.settings.columns, state)


@kernel
def rank_all(rows: Records, table: Floats, settings: AgentSettings) -> None:
    for state in range(len(rows)):
        rank(rows, table, settings.columns, index(state))


@inline
def random_action(generator: Generator, table: Floats, columns: Index, state: Index) -> Index:
    while True:
        action = below(generator, int(columns))
        if table[index(state * columns + action)] > -np.inf:
            return action


@inline
def greedy_action(
    generator: Generator, table: Floats, columns: Index, state: Index, row: RowSummary
) -> Index:
    """The action with the largest Q. A tie is broken at random."""
    if row.greedy != NONE:
        return row.greedy
    if row.ties == columns:  # as in every state, until a reward has been found
        return below(generator, int(columns))
    # It counts to the row's end, since the processor could not predict where to stop.
    wanted, ties, greedy = below(generator, int(row.ties)), 0, 0
    for action in range(columns):
        ties += table[index(state * columns + action)] == row.best
        greedy += ties <= wanted
    return index(greedy)


@inline
def weigh_actions(
    probabilities: Floats,
    table: Floats,
    first: Index,
    row: RowSummary,
    settings: AgentSettings,
    epsilon: float,
) -> None:
    """Fill `probabilities` with π(a|s), for the row that begins at `first`."""
    total = 0.0
    for action in range(len(probabilities)):
        value = table[index(first + action)]
        if settings.behaviour == SOFTMAX:
            probabilities[action] = math.exp((value - row.best) / settings.temperature)
        else:
            probabilities[action] = value > -np.inf
        total += probabilities[action]
    if settings.behaviour == SOFTMAX:
        spread, to_greedy = 1 / total, 0.0
    else:
        spread, to_greedy = epsilon / total, (1 - epsilon) / row.ties
    for action in range(len(probabilities)):
        is_greedy = table[index(first + action)] == row.best
        probabilities[action] = spread * probabilities[action] + to_greedy * is_greedy


@inline
def fill_probabilities(agent: Agent, state: Index) -> None:
    first, row = index(state * agent.settings.columns), agent.rows[state]
    weigh_actions(agent.probabilities, agent.table, first, row, agent.settings, agent.epsilon.value)


@kernel
def weigh_all(
    probabilities: Floats, row: RowSummary, table: Floats, settings: AgentSettings, epsilons: Floats
) -> None:
    """π(a|s) for every row of a table, each with its own ε. `row` is scratch."""
    for at in range(len(epsilons)):
        first = index(at * settings.columns)
        _rank_row(row, table, first, settings.columns)
        weigh_actions(probabilities[at], table, first, row, settings, epsilons[at])


@kernel
def _softmax_action(
    generator: Generator,
    probabilities: Floats,
    table: Floats,
    first: Index,
    row: RowSummary,
    settings: AgentSettings,
) -> Index:
    weigh_actions(probabilities, table, first, row, settings, 0.0)
    left, chosen = draw(generator), 0
    for action in range(len(probabilities)):
        if left >= 0 and probabilities[action] > 0:
            left, chosen = left - probabilities[action], action
    return index(chosen)


@inline
def choose_action(agent: Agent, state: Index) -> Index:
    """Choose A_t in the agent's state, and write it in the path."""
    now, settings, table, generator = agent.now, agent.settings, agent.table, agent.generator
    action = now.forced
    first, row = index(state * settings.columns), agent.rows[state]
    if len(agent.world.given) and now.stage != OVER:
        action = agent.world.given[agent.clock[STEP]].action
    elif action != NONE and table[index(first + action)] > -np.inf:
        pass
    elif settings.behaviour == EPSILON_GREEDY:
        drawn, epsilon = draw_whole(generator), agent.epsilon.value * WHOLE
        if drawn < math.ceil(epsilon):
            # Where the draw fell below ε is random too, which saves a second draw.
            action = index(drawn / epsilon * settings.columns)
            if table[index(first + action)] == -np.inf:
                action = random_action(generator, table, settings.columns, state)
        else:
            action = greedy_action(generator, table, settings.columns, state, row)
    elif settings.behaviour == FIXED_POLICY:
        actions = agent.world.actions
        action = pick(generator, agent.policy_bounds, index(state * actions), actions)
    else:
        action = _softmax_action(generator, agent.probabilities, table, first, row, settings)
    now.forced = NONE
    if settings.keeps_path:
        visit = step_at(agent, now.time)
        visit.action, visit.explored = action, table[entry_of(settings, state, action)] < row.best
    return action


@inline
def choose_next_action(agent: Agent, state: Index) -> Index:
    """Choose A' before the update that uses it. `chosen_action` will give it to the next step."""
    drawn = agent.generator[0]
    action = agent.now.next_action = choose_action(agent, state)
    if agent.now.stage == OVER:
        # It will not be taken, so later episodes go as they do for learners that never choose it.
        agent.generator[0] = drawn
    return action


@inline
def chosen_action(agent: Agent, state: Index) -> Index:
    """The action that `choose_next_action` chose; at the start of an episode, a new one."""
    if agent.now.time > 0:
        return agent.now.next_action
    return choose_action(agent, state)
