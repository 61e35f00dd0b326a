"""A grid's optimal values by sweeps outward from the endings, and a bound on their error."""

import numpy as np

from bellmanlab.solvers.mdp import graph
from bellmanlab.solvers.mdp.backup import EPSILON, HUGE, TIE
from bellmanlab.solvers.mdp.model import MDP
from bellmanlab.solvers.mdp.renumbering import copy_grid
from bellmanlab.solvers.mdp.transitions import grid_model
from bellmanlab.solvers.runtime.arrays import Flags, Floats, Indices

from .gauss_seidel_kernels import (
    ALLOWED,
    BLOCK,
    FIRST_STALE,
    MOST_RELAXATION,
    Block,
    Readers,
    Sweeps,
    advance,
    find_relaxation,
    list_readers,
    number_states,
)

_ENDED, _LOST = 0, 1
_PRODUCTS_A_SLICE = 3_200_000
# How much longer than the shortest path an episode is expected to be, at worst.
_DETOURS = 4
# Over-relaxing amplifies changes below this many times the rounding error, which are noise. And it
# overshoots after those above the worth of this many steps, which take long to undo.
_NOISY, _SMALL_STEPS = 1000, 6


def sweep_outward(mdp: MDP, losing: Flags | None, tolerance: float) -> tuple[Floats, float, int]:
    """The values, a bound on their error (infinite if there is none), and the work in sweeps.

    At gamma 1, `losing` marks the states whose value is -inf. Tolerance 0 asks for every digit.
    """
    solvable = mdp.model.active if losing is None else mdp.model.active & ~losing
    if not solvable.any():
        return np.zeros(mdp.size), 0, 0
    if horizon(mdp, 0, 0) == np.inf:
        return np.zeros(mdp.size), np.inf, 0
    usual_reward = _usual_reward(mdp)
    walk, lowest = _choose_walk(mdp, usual_reward)
    number = np.full(mdp.size, _ENDED, np.uint32)
    if losing is not None:
        number[losing] = _LOST
    sweeps = _prepare(mdp, solvable, walk, number)
    largest_reward = np.abs(mdp.reward).max()
    # Rounding error grows with the values, and a threshold below it might never be met.
    rounding = 4 * EPSILON * max(abs(lowest) / _DETOURS, largest_reward)
    overshoot = 1.0
    if tolerance / horizon(mdp, lowest, 0) > _NOISY * rounding:
        worth_of_a_step = abs(usual_reward) + (1 - mdp.gamma) * largest_reward
        overshoot = _over_relax(sweeps, _SMALL_STEPS * worth_of_a_step)
    values, backups, threshold = sweeps.values[BLOCK:], 0, np.inf
    values[:], sweeps.values[_LOST] = lowest, -HUGE

    # It gives way to linear solves once it has cost about what they would. A choice needs several.
    budget = (100_000 + 3 * len(values) ** 1.5) * (6 if mdp.action_count > 1 else 1)
    while True:
        allowed = 0.9 * tolerance / horizon(mdp, lowest, 0) / overshoot
        threshold = min(threshold / 2, max(allowed, rounding))
        backups += _settle(sweeps, threshold, budget - backups)
        lowest, rounding = values.min(), 4 * EPSILON * max(values.max(), -values.min())
        residual = overshoot * threshold + rounding
        error = float(residual * horizon(mdp, lowest, residual)) if backups < budget else np.inf
        if error <= tolerance or threshold <= rounding or backups >= budget:
            break
    if not tolerance and error < np.inf and TIE * np.abs(values).min() < 16 * threshold:
        # Small values have digits below the rounding error of large ones.
        backups += _settle(sweeps, 0.0, budget / 6)
    return sweeps.values.take(number), error, -(-backups // len(values))


def _settle(sweeps: Sweeps, threshold: float, budget: float) -> int:
    """Sweep until no residual is over `threshold`, or the backups, which it returns, run out."""
    sweeps.stale[1:], sweeps.progress[FIRST_STALE], backups = True, 1, 0
    products = sweeps.model.rows.shape[1] * sweeps.model.successor.shape[1]
    while sweeps.progress[FIRST_STALE] < len(sweeps.stale) and backups < budget:
        most = 2000 + backups + len(sweeps.values)  # Short at first, in case it is interpreted.
        allowed = sweeps.progress[ALLOWED] = min(1 + _PRODUCTS_A_SLICE // products, most)
        advance(sweeps._replace(threshold=float(threshold)))
        backups += allowed - int(sweeps.progress[ALLOWED])
    return backups


def horizon(mdp: MDP, lowest: float, residual: float) -> float:
    """Bounds the discounted steps to come, over which a backup's residual adds up to an error.

    If every step costs something, a value of at least `lowest` pays for only so many.
    """
    if mdp.gamma < 1 and not mdp.model.is_grid:
        return 1 / (1 - mdp.gamma)  # A table's best rewards are slow to find.
    going_on, ending = mdp.best_rewards
    cost = -going_on - residual
    paid_for = (max(ending, 0) - min(lowest, 0)) / cost + 2 if cost > 0 else np.inf
    return min(paid_for, 1 / (1 - mdp.gamma)) if mdp.gamma < 1 else paid_for


def _usual_reward(mdp: MDP) -> float:
    model, states = mdp.model, mdp.active_states
    sample = model.pattern[states[:: 1 + len(states) // 64]]
    return float(np.sort(model.expected_reward[sample].max(axis=1))[len(sample) // 2])


def _choose_walk(mdp: MDP, usual_reward: float) -> tuple[graph.Walk, float]:
    """A walk from the endings worth heading for, and the value of being too far from them all."""
    model, walk = mdp.model, graph.walk_from_goals(mdp)
    steps = 1 + int(walk.distance[walk.order[-1]]) if len(walk.order) > 1 else mdp.size
    lowest = usual_reward * (1 / (1 - mdp.gamma) if mdp.gamma < 1 else steps * _DETOURS)
    # Where the goal is far, ending anywhere may beat paying for the way.
    worst_reward = model.by_slot(mdp.reward)[model.active[mdp.examples]].min()
    endings = mdp.has_value & ~mdp.has_choice & ~mdp.goals
    if worst_reward > max(lowest, usual_reward * steps) and endings.any():
        walk = graph.walk_back(mdp, None, ~model.active)
    return walk, lowest


def _prepare(mdp: MDP, solvable: Flags, walk: graph.Walk, number: Indices) -> Sweeps:
    """Put the solvable states in the order of the walk, and write their places in `number`."""
    # States that reach no goal depend on no state that does, so they come first.
    cut_off = np.flatnonzero(solvable & ~walk.reached).astype(np.uint32)
    order = np.concatenate([cut_off, walk.order[solvable.take(walk.order)]])
    count, slots = BLOCK + len(order), mdp.model.successor.shape[1]
    successor, pattern = np.empty((count, slots), np.uint32), np.empty(count, np.uint32)
    model = grid_model(successor, pattern, *_without_stays(mdp), mdp.model.active, 1)
    distance = np.zeros(1 + len(order[::BLOCK]), np.uint32)
    distance[1:] = walk.distance[order[::BLOCK]] + np.uint32(1)  # UNREACHED wraps to 0
    number_states(order, distance, number)
    copy_grid(mdp.model, number, model)  # Those left out land in block 0, which is never swept.
    return Sweeps(
        model,
        values=np.zeros(count),
        relaxation=np.zeros(count, np.float32),
        blocks=Block.zeros(len(distance)),
        distance=distance,
        stale=np.zeros(len(distance), np.bool_),
        readers=_find_readers(successor, len(distance)),
        progress=np.array([1, 1, 0, 0]),
    )


def _find_readers(successor: Indices, blocks: int) -> Readers:
    # Sized for the worst case; pages that are never touched cost nothing.
    most = successor.size + blocks
    readers = Readers(np.zeros(blocks + 1, np.uint32), np.empty(most, np.uint32))
    list_readers(successor, np.zeros(blocks, np.uint32), np.empty((most, 2), np.uint32), readers)
    return readers


def _over_relax(sweeps: Sweeps, small_change: float) -> float:
    """Turn it on, and give the residual that it may leave, as a multiple of the threshold."""
    model = sweeps.model
    unpaid = np.where(model.expected_reward > -np.inf, 0, -np.inf)
    chances = model.by_slot(model.probability)
    model = grid_model(model.successor, model.pattern, chances, unpaid, model.active, 1)
    find_relaxation(sweeps._replace(model=model))
    sweeps.blocks["change"], sweeps.blocks["small_change"] = np.inf, small_change
    # A value is off its backup by its own relaxation, and its successors move further by theirs.
    return 1 + 2 * MOST_RELAXATION


def _without_stays(mdp: MDP) -> tuple[Floats, Floats]:
    """Discounted chances, and rewards, of repeating each action until it leaves the state."""
    model = mdp.model
    leaves = model.successor[mdp.examples] != mdp.examples[:, None]
    chances = model.by_slot(model.probability) * (mdp.gamma * leaves[:, None])
    moves_on = 1 - mdp.gamma + chances.sum(axis=2)
    reward = np.full(moves_on.shape, -np.inf)  # of an action that never moves on, and costs
    np.divide(model.expected_reward, moves_on, out=reward, where=moves_on > 0)
    return chances / np.where(moves_on > 0, moves_on, 1)[..., None], reward
