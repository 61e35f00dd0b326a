"""At gamma 1: which states end, loop for free, lose without end or gain without end."""

from dataclasses import dataclass

import numpy as np

from solvers.arrays import Flags, Floats, Ints
from solvers.errors import InputError
from solvers.mdp import MDP
from solvers.pacing import tick
from solvers.planning import graph
from solvers.planning.backup import action_values, best_actions
from solvers.planning.graph import OUTSIDE
from solvers.planning.linear import improve_policies

# A discount so slight that a loop's value has the sign of its average reward.
_ALMOST_ONE = 1 - 1e-10


@dataclass(frozen=True)
class Fates:
    losing: Flags  # every policy risks losing without end
    gaining: Flags  # some policy may gain without end, at no such risk
    balanced: Flags  # in a loop of mixed signs whose best average reward is 0
    safe: Flags  # [state, action]: cannot lead to a losing state
    free: Flags  # [state, action]: stays in a loop that pays nothing
    loop: Ints  # the free loop that a state is in, or OUTSIDE
    gaining_policy: Ints

    @property
    def unbounded(self) -> Flags:
        return self.losing | self.gaining

    def with_infinities(self, values: Floats) -> Floats:
        return np.where(self.losing, -np.inf, np.where(self.gaining, np.inf, values))

    def resting(self, q: Floats) -> Flags:
        """[state, action]: staying in a free loop, where nothing earns more than that."""
        tiny = 1e-12 * np.abs(q[np.isfinite(q)]).max(initial=0)
        tick()
        resting: Flags = self.free & (q.max(axis=1, keepdims=True) <= tiny)
        return resting

    def safe_policy(self, mdp: MDP) -> Ints:
        """A policy whose values are finite wherever the optimal ones are."""
        allowed = np.where(self.losing[:, None], mdp.available, self.safe)
        policy = graph.choose_policy(mdp, allowed, self.free)
        return np.where(self.gaining, self.gaining_policy, policy)


def find_fates(mdp: MDP) -> Fates:
    nowhere = np.zeros(mdp.size, np.bool_)
    free, loop = np.zeros_like(mdp.available), np.broadcast_to(OUTSIDE, mdp.size)
    profitable, balanced, policy = nowhere, nowhere, loop
    best_going_on, _ = mdp.best_rewards
    if best_going_on >= 0:
        unpaid = (mdp.model.expected_reward == 0).take(mdp.model.pattern, axis=0)
        free, loop = graph.end_components(mdp, mdp.available & unpaid)
    if best_going_on > 0:
        profitable, balanced, policy = _weigh_loops(mdp)

    safe, walk = graph.reach_surely(mdp, ~mdp.model.active | (loop != OUTSIDE) | profitable)
    losing, gaining = ~walk.reached, nowhere
    if profitable.any():
        toward_profit = graph.walk_back(mdp, safe, profitable)
        gaining = toward_profit.reached
        policy = np.where(profitable, policy, graph.head_for(mdp, safe, toward_profit))
        gambles = graph.walk_back(mdp, mdp.available, profitable).reached & ~gaining
        if gambles.any():
            raise _no_total(mdp, gambles, "chance decides between endless gain and endless loss")
    if (balanced & losing).any():
        raise _no_total(mdp, balanced & losing, _WAVERS)
    return Fates(losing, gaining, balanced & ~gaining, safe, free, loop, policy)


def _weigh_loops(mdp: MDP) -> tuple[Flags, Flags, Ints]:
    """States in loops whose best average reward is positive, and zero; and how to earn it."""
    inside, group = graph.end_components(mdp, mdp.available)
    reward = mdp.model.expected_reward[mdp.model.pattern]
    best = _largest_in_group(np.where(inside, reward, -np.inf).max(axis=1), group)
    worst = -_largest_in_group(np.where(inside, -reward, -np.inf).max(axis=1), group)
    peak = inside & (reward == best[:, None])
    toward_peak = graph.head_for(mdp, inside, graph.walk_back(mdp, inside, peak.any(axis=1)))
    policy = np.where(peak.any(axis=1), peak.argmax(axis=1), toward_peak)

    mixed = (best > 0) & (worst < 0)
    profitable, balanced = best > 0, mixed
    if mixed.any():
        for last in improve_policies(mdp, inside & mixed[:, None], policy, _ALMOST_ONE):
            wins = -_largest_in_group(-last.values, group) > best
            if wins[mixed].all():
                break
        loses = _largest_in_group(last.values, group) < -best
        profitable, balanced = profitable & (wins | ~mixed), mixed & ~wins & ~loses
        policy = np.where(mixed, last.policy, policy)
    return profitable, balanced, policy


def refuse_wavering(mdp: MDP, fates: Fates, values: Floats) -> None:
    """Refuse a world in which circling a loop of mixed signs may beat every way out of it."""
    if not fates.balanced.any():
        return
    tiny = 1e-9 * np.abs(mdp.model.reward).max()
    best = best_actions(mdp, action_values(mdp, values), margin=tiny)
    _, group = graph.end_components(mdp, best & fates.balanced[:, None])
    wavering = (group != OUTSIDE) & (values < -tiny)
    if wavering.any():
        raise _no_total(mdp, wavering, _WAVERS)


def _largest_in_group(numbers: Floats, group: Ints) -> Floats:
    largest = np.full(len(group) + 1, -np.inf)
    np.maximum.at(largest, group, numbers)
    return largest[group]


_WAVERS = "a loop's rewards cancel on average, so their sum rises and falls for ever"


def _no_total(mdp: MDP, states: Flags, cause: str) -> InputError:
    return InputError(
        f"gamma: At gamma 1 no total reward exists from {mdp.layout.name(int(states.argmax()))}: "
        f"{cause}. Lower gamma, or change a reward."
    )
