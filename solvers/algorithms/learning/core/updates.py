"""Moving an entry toward a target, and writing the arithmetic down when someone asks why."""

from bellmanlab.solvers.runtime.jit import inline
from bellmanlab.solvers.runtime.records import Index, Records, index

from ...clock import UPDATE
from .agent import LEARNED, Agent, Watch, entry_of
from .exploration import rank_state
from .schedules import rate_after

# What a term of a target is. FUTURE is the estimate of all that follows.
REWARD, FUTURE, BONUS = map(index, range(3))


@inline
def _write_term(
    watch: Watch, terms: Records, symbol: Index, weight: float, value: float, state: Index
) -> None:
    summand = terms[watch.terms]
    summand.symbol, summand.weight, summand.value, summand.state = symbol, weight, value, state
    watch.terms += 1


@inline
def term(agent: Agent, symbol: Index, weight: float, value: float, state: Index) -> float:
    """weight * value, as a part of a target that comes from `state`."""
    if len(agent.terms):
        _write_term(agent.watch, agent.terms, symbol, weight, value, state)
    return weight * value


@inline
def future(agent: Agent, value: float, next_state: Index) -> float:
    """`value` itself, written down as what γ multiplies in the target R + γ · value."""
    term(agent, FUTURE, agent.settings.gamma, value, next_state)
    return value


@inline
def next_v(agent: Agent, next_state: Index) -> float:
    return future(agent, agent.table[next_state], next_state)


@inline
def next_q(agent: Agent, next_state: Index, action: Index) -> float:
    return future(agent, agent.table[entry_of(agent.settings, next_state, action)], next_state)


@inline
def max_q(agent: Agent, next_state: Index) -> float:
    return future(agent, agent.rows[next_state].best, next_state)


@inline
def simulated(agent: Agent, reward: float, next_state: Index) -> float:
    """`reward` itself, written down as the R of a target that no real step gave."""
    return term(agent, REWARD, 1.0, reward, next_state)


@inline
def step_size(agent: Agent, count: int) -> float:
    """For an entry's update number `count`."""
    alpha = agent.alpha
    return rate_after(alpha, count - 1) if agent.settings.alpha_by_visit else alpha.value


@inline
def count_update(agent: Agent, state: Index, entry: Index) -> float:
    """Count an update of the entry, and give its step size."""
    agent.now.focus, agent.now.activity = state, LEARNED
    updates = agent.counts[entry]
    updates.count += 1
    return step_size(agent, updates.count)


@inline
def move_entry(
    agent: Agent, entry: Index, size: float, trace: float, target: float, estimate: float
) -> None:
    """The one place where a table changes. The entry's state must then be ranked again."""
    before = agent.table[entry]
    agent.table[entry] = after = before + size * trace * (target - estimate)
    agent.counts[entry].updated = agent.clock[UPDATE]
    watch = agent.watch
    if len(agent.terms) and watch.entry == entry:
        watch.before, watch.after, watch.target, watch.estimate = before, after, target, estimate
        watch.step_size, watch.eligibility = size, trace


@inline
def update_q(agent: Agent, state: Index, action: Index, target: float) -> None:
    """Q(S, A) ← Q(S, A) + α [target − Q(S, A)]."""
    entry = entry_of(agent.settings, state, action)
    before = agent.table[entry]
    move_entry(agent, entry, count_update(agent, state, entry), 1.0, target, before)
    row, after = agent.rows[state], agent.table[entry]
    if action * agent.settings.by_action == row.greedy and after > row.second:
        row.best = after
    elif after != before:
        rank_state(agent, state)


@inline
def update_v(agent: Agent, state: Index, target: float) -> None:
    """V(S) ← V(S) + α [target − V(S)]."""
    update_q(agent, state, index(0), target)
