"""The answer key: optimal values with a bound on their error, at any gamma."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from solvers.arrays import Flags, Floats, Ints
from solvers.lazy import cached_property
from solvers.mdp import MDP
from solvers.planning import graph
from solvers.planning.backup import action_values, best_actions
from solvers.planning.fates import Fates, find_fates, refuse_wavering
from solvers.planning.linear import improve_policies
from solvers.planning.outward import sweep_outward

# Up to this size, finding every digit at once is cheaper than coming back for them.
_FEW_STATES = 2500


@dataclass(frozen=True)
class Solution:
    mdp: MDP
    values: Floats  # infinite where the return is unbounded
    error: float  # bounds the error of the finite values
    passes: int  # sweeps and linear solves
    fates: Fates | None  # at gamma 1
    has_every_digit: bool

    @cached_property
    def q(self) -> Floats:
        """To the last digit: errors within a tolerance would part actions that truly tie."""
        values, fates = self.values, self.fates
        if not self.has_every_digit:
            finer, error, _ = sweep_outward(self.mdp, fates.losing if fates else None, 0)
            if error < np.inf:
                values = fates.with_infinities(finer) if fates else finer
        return action_values(self.mdp, values)

    @cached_property
    def greedy(self) -> Flags:
        best = best_actions(self.mdp, self.q)
        if self.fates is None:
            return best
        # All of a free loop is worth the same, whatever rounding did to the sums.
        best |= self.fates.free & ~self.fates.gaining[:, None]
        return best & (self.fates.safe | self.fates.losing[:, None])

    @cached_property
    def policy(self) -> Ints:
        """Following it earns `values`."""
        if self.fates is None:
            return graph.choose_policy(self.mdp, self.greedy)
        policy = graph.choose_policy(self.mdp, self.greedy, self.fates.resting(self.q))
        return np.where(self.fates.gaining, self.fates.gaining_policy, policy)

    def notes(self, of_policy: bool = False) -> list[str]:
        """What gamma 1 does to states that never end."""
        if self.fates is None:
            return []
        resting = (self.fates.loop != graph.OUTSIDE) & (self.values == 0)
        if of_policy:
            losing = "the policy may never end the episode, and loses reward as it goes"
            gaining = "the policy may reach a loop that gains reward for ever"
            free = "the policy loops for ever and earns nothing"
        else:
            losing = "no policy is sure to end the episode, and every loop loses reward"
            gaining = "the agent can reach a loop that gains reward for ever"
            free = "nothing earns more than looping for ever at no cost"
        findings = [
            (self.fates.losing, losing, "-Infinity"),
            (self.fates.gaining, gaining, "Infinity"),
            (resting, free, "0"),
        ]
        name_some = self.mdp.layout.name_some
        return [
            f"From {name_some(states)}, {cause}, so at gamma 1 the value is {value}."
            for states, cause, value in findings
            if states.any()
        ]


def solve_exactly(mdp: MDP, tolerance: float = 1e-8, direct: bool = False) -> Solution:
    """Sweeps where they can be shown to be within `tolerance`; otherwise linear solves."""
    fates = find_fates(mdp) if mdp.gamma == 1 else None
    values, error, passes = np.zeros(mdp.size), np.inf, 0
    every_digit = mdp.action_count > 1 and len(mdp.active_states) <= _FEW_STATES
    if not direct:
        losing = fates.losing if fates else None
        values, error, passes = sweep_outward(mdp, losing, 0 if every_digit else tolerance)
    if error > tolerance:
        every_digit = True
        if fates is None:
            policy = graph.choose_policy(mdp, best_actions(mdp, action_values(mdp, values)))
            rounds = improve_policies(mdp, mdp.available, policy, mdp.gamma)
        else:
            allowed = fates.safe & ~fates.free & ~fates.unbounded[:, None]
            loop = np.where(fates.gaining, graph.OUTSIDE, fates.loop)
            rounds = improve_policies(mdp, allowed, fates.safe_policy(mdp), 1, loop)
        passes, (values, _, error) = deque(enumerate(rounds, passes + 1), maxlen=1)[0]
    if fates is not None:
        values = fates.with_infinities(values)
        refuse_wavering(mdp, fates, values)
    return Solution(mdp, values, error, passes, fates, every_digit)
