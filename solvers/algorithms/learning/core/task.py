"""The part of a run that no update changes, worked out once for a world and its parameters."""

from dataclasses import dataclass

import numpy as np

from bellmanlab.solvers.mdp.model import MDP
from bellmanlab.solvers.runtime.arrays import Flags, Floats, Ints
from bellmanlab.solvers.runtime.lazy import cached_property

from .environment import Environment, Reach, bounds_of, find_reach


@dataclass(frozen=True, eq=False)
class Task:
    mdp: MDP
    world: Environment
    by_action: bool  # whether the table is Q
    acting: Floats | None  # [state, action]: the policy to act on, unless the table decides
    evaluated: Floats | None  # [state, action]: the policy whose values are learned
    truth: Floats | None = None  # [state]: if given, each episode's `rms_error` is logged
    logs_starts: bool = False  # whether the starts' Q after each episode is logged
    needs_path: bool = True  # to show, explain, drive or edit the run, even if the rule does not

    @cached_property
    def allowed(self) -> Flags:
        """[state, action]. Where all actions are the same by rule, the first stands for all."""
        allowed = self.mdp.available.copy()
        allowed[~self.mdp.has_choice, 1:] = False
        return allowed

    @cached_property
    def learnable(self) -> Flags:
        """[entry]: whether updates may change it."""
        return self.allowed.ravel() if self.by_action else self.mdp.model.active

    @cached_property
    def policy_bounds(self) -> Ints:
        return bounds_of(np.empty((0, 1)) if self.acting is None else self.restrict(self.acting))

    @cached_property
    def logged_measures(self) -> list[str]:
        return ["rms_error"] * (self.truth is not None) + ["wrong_first_action"] * self.logs_starts

    @cached_property
    def logged_entries(self) -> Ints:
        if not self.logs_starts:
            return np.empty(0, np.int64)
        return np.arange(self.allowed.size).reshape(self.allowed.shape)[self.mdp.starts].ravel()

    def restrict(self, policy: Floats) -> Floats:
        """The same policy, by allowed actions only."""
        return np.where(self.mdp.has_choice[:, None], policy, self.allowed)

    @cached_property
    def reach(self) -> Reach:
        taken = self.allowed if self.acting is None else self.acting > 0
        return find_reach(self.mdp, self.world.starts, taken)
