"""Questions of what can reach what, which need no values."""

from typing import NamedTuple

import numpy as np

from bellmanlab.solvers.runtime.arrays import Flags, Indices, Ints
from bellmanlab.solvers.runtime.jit import inline, kernel
from bellmanlab.solvers.runtime.memory import prefetch

from .model import MDP, once_per_mdp
from .transitions import Model, chance_of, outcomes, successor_of

UNREACHED = 2**32 - 1
OUTSIDE = -1
_EVERY_ACTION = np.zeros((0, 0), np.bool_)


class Predecessors(NamedTuple):
    """The states that may move to s are `state[first[s]:first[s + 1]]`."""

    first: Indices
    state: Indices


class Walk(NamedTuple):
    distance: Indices  # [state]: the fewest moves to a goal, or UNREACHED
    order: Indices  # the states reached, nearest first

    @property
    def reached(self) -> Flags:
        return self.distance < np.uint32(UNREACHED)


@once_per_mdp
def predecessors(mdp: MDP) -> Predecessors:
    return _find_predecessors(mdp, _EVERY_ACTION)


def _find_predecessors(mdp: MDP, allowed: Flags) -> Predecessors:
    model = mdp.model
    most = mdp.size**2 if model.dense else model.successor.size
    found = Predecessors(np.zeros(mdp.size + 1, np.uint32), np.empty(most, np.uint32))
    if model.is_grid and not len(allowed):
        possible = model.by_slot(model.probability).sum(axis=1) > 0
        _list_by_slot(model, possible, mdp.active_states, found)
    else:
        _list_predecessors(model, allowed, mdp.active_states, np.empty(mdp.size, np.uint32), found)
    return found


@once_per_mdp
def walk_from_goals(mdp: MDP) -> Walk:
    return walk_back(mdp, None, mdp.goals)


@kernel
def _list_predecessors(
    model: Model, allowed: Flags, states: Indices, last: Indices, found: Predecessors
) -> None:
    """Counts them, then lists them. `last` has the latest source of each state."""
    for listing in (False, True):
        for state in range(len(last)):
            last[state] = UNREACHED
        for state in states:
            last[state] = state
            for action in range(model.rows.shape[1]):
                if len(allowed) and not allowed[state, action]:
                    continue
                for k in outcomes(model, state, action):
                    target = successor_of(model, state, action, k)
                    if last[target] != state and chance_of(model, state, action, k):
                        last[target] = state
                        if not listing:
                            found.first[target] += 1
                        else:
                            found.first[target] -= 1
                            found.state[found.first[target]] = state
        for state in range(1, 0 if listing else len(found.first)):
            found.first[state] += found.first[state - 1]


@kernel
def _list_by_slot(model: Model, possible: Flags, states: Indices, found: Predecessors) -> None:
    """A grid's actions share their slots, so one look at each is enough."""
    if possible.shape[1] == 4:  # a constant, for which the loops unroll
        _list_slots(model, possible, states, found, 4)
    else:
        _list_slots(model, possible, states, found, possible.shape[1])


@inline
def _list_slots(
    model: Model, possible: Flags, states: Indices, found: Predecessors, slots: int
) -> None:
    for state in states:
        is_possible = possible[model.pattern[state]]
        for slot in range(slots):
            found.first[model.successor[state, slot]] += is_possible[slot]
    total = 0
    for state in range(len(found.first)):
        total += found.first[state]
        found.first[state] = total
    for state in states:
        is_possible = possible[model.pattern[state]]
        for slot in range(slots):
            if is_possible[slot]:
                target = model.successor[state, slot]
                entry = np.uint32(found.first[target] - 1)
                found.first[target], found.state[entry] = entry, state


def walk_back(mdp: MDP, allowed: Flags | None, goals: Flags) -> Walk:
    """Breadth first from `goals`, against the moves that `allowed` actions, or all, may make."""
    walk = Walk(np.empty(mdp.size, np.uint32), np.empty(mdp.size + 1, np.uint32))
    allowed = _EVERY_ACTION if allowed is None else allowed
    count = _walk_back(mdp.model, predecessors(mdp), allowed, goals, walk)
    return Walk(walk.distance, walk.order[:count])


@kernel
def _walk_back(model: Model, before: Predecessors, allowed: Flags, goals: Flags, walk: Walk) -> int:
    count = 0
    for state in range(len(goals)):
        walk.distance[state] = 0 if goals[state] else UNREACHED
        walk.order[count] = state
        count += goals[state]
    position = 0
    while position < count:
        target = walk.order[np.uint64(position)]
        further = np.uint32(walk.distance[target] + 1)
        position += 1
        # A front on a large grid is scattered over memory.
        prefetch(before.first, walk.order[np.uint64(min(position + 16, count - 1))])
        prefetch(before.state, before.first[walk.order[np.uint64(min(position + 8, count - 1))]])
        for entry in range(before.first[target], before.first[np.uint32(target + 1)]):
            source = before.state[entry]
            is_new = walk.distance[source] == UNREACHED  # A branch on it could not be foreseen.
            if len(allowed) and is_new:
                is_new = _may_move(model, allowed, source, target)
            walk.distance[source] = further if is_new else walk.distance[source]
            walk.order[np.uint64(count)] = source
            count += is_new
    return count


@inline
def _may_move(model: Model, allowed: Flags, state: int, target: int) -> bool:
    for action in range(allowed.shape[1]):
        if allowed[state, action]:
            for k in outcomes(model, state, action):
                arrives = successor_of(model, state, action, k) == target
                if arrives and chance_of(model, state, action, k):
                    return True
    return False


def walk_forward(mdp: MDP, allowed: Flags, starts: Indices, most: int = UNREACHED) -> Flags:
    """The states that `allowed` actions may lead to from `starts`, or about the `most` nearest."""
    reached, queue = np.zeros(mdp.size, np.bool_), np.empty(mdp.size, np.uint32)
    reached[starts], queue[: len(starts)] = True, starts
    _walk_forward(mdp.model, allowed, reached, queue, len(starts), most)
    return reached


@kernel
def _walk_forward(
    model: Model, allowed: Flags, reached: Flags, queue: Indices, count: int, most: int
) -> None:
    position = 0
    while position < count < most:
        state = queue[position]
        position += 1
        for action in range(allowed.shape[1]):
            for k in outcomes(model, state, action):
                target = successor_of(model, state, action, k)
                if (
                    allowed[state, action]
                    and not reached[target]
                    and chance_of(model, state, action, k)
                ):
                    reached[target], queue[count] = True, target
                    count += 1


def confine(mdp: MDP, allowed: Flags, group: Ints) -> bool:
    """Forbid actions that may leave their state's group, and put states with none left OUTSIDE.

    Changes both arguments, and tells whether it forbade anything.
    """
    stack = np.empty(mdp.size, np.uint32)
    forbidden = _confine(mdp.model, predecessors(mdp), mdp.active_states, allowed, group, stack)
    return forbidden > 0


@kernel
def _confine(
    model: Model, before: Predecessors, states: Indices, allowed: Flags, group: Ints, stack: Indices
) -> int:
    forbidden = depth = 0
    for state in states:
        count, dropped = _confine_state(model, allowed, group, state)
        stack[depth] = state
        forbidden, depth = forbidden + count, depth + dropped
        while depth:
            depth -= 1
            target = stack[depth]
            for entry in range(before.first[target], before.first[target + 1]):
                count, dropped = _confine_state(model, allowed, group, before.state[entry])
                stack[depth] = before.state[entry]
                forbidden, depth = forbidden + count, depth + dropped
    return forbidden


@inline
def _confine_state(model: Model, allowed: Flags, group: Ints, state: int) -> tuple[int, int]:
    """How many actions it forbade, and 1 if that put the state outside."""
    forbidden = left = 0
    for action in range(allowed.shape[1]):
        if allowed[state, action]:
            leaves = group[state] == OUTSIDE
            for k in outcomes(model, state, action):
                if chance_of(model, state, action, k):
                    leaves |= group[successor_of(model, state, action, k)] != group[state]
            allowed[state, action] = not leaves
            forbidden, left = forbidden + leaves, left + (not leaves)
    if left or group[state] == OUTSIDE:
        return forbidden, 0
    group[state] = OUTSIDE
    return forbidden, 1


def reach_surely(mdp: MDP, goals: Flags) -> tuple[Flags, Walk]:
    """The actions that keep `goals` reachable with probability 1, and the walk along them.

    An active goal must have an action that stays among the goals.
    """
    safe, walk = mdp.available.copy(), walk_back(mdp, None, goals)
    while len(walk.order) < mdp.size and confine(mdp, safe, np.where(walk.reached, 0, OUTSIDE)):
        walk = walk_back(mdp, safe, goals)
    return safe, walk


def end_components(mdp: MDP, allowed: Flags) -> tuple[Flags, Ints]:
    """The largest sets of states in which `allowed` actions can keep an agent roaming for ever.

    Returns the actions that stay inside, and each state's set, or OUTSIDE.
    """
    from scipy.sparse import csgraph, csr_array  # slow to import, and most runs never need it

    inside = allowed.copy()
    group = np.where(mdp.model.active, 0, OUTSIDE)
    confine(mdp, inside, group)
    while inside.any():
        # Strong components are the same with every move reversed.
        first, source = _find_predecessors(mdp, inside)
        moves = (np.ones(first[-1]), source[: first[-1]].astype(np.int32), first.astype(np.int32))
        graph = csr_array(moves, shape=(mdp.size, mdp.size))
        labels = csgraph.connected_components(graph, connection="strong")[1]
        group = np.where(group == OUTSIDE, OUTSIDE, labels.astype(np.int64))
        if not confine(mdp, inside, group):
            break
    return inside, group
