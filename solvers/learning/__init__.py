"""Algorithms that learn from sampled episodes.

To add one, write a kernel and a `Learner` as in `one_step.py`, and list it here.
"""

from solvers.learning.double import DoubleQLearning
from solvers.learning.dyna import DynaQ, DynaQPlus
from solvers.learning.learner import Learner
from solvers.learning.monte_carlo import MCControl, MCPrediction
from solvers.learning.n_step import NStepSarsa, NStepTD
from solvers.learning.off_policy import OffPolicyMCControl, OffPolicyMCPrediction
from solvers.learning.one_step import ExpectedSarsa, QLearning, Sarsa, TDPrediction, TDQPrediction
from solvers.learning.prioritized import PrioritizedSweeping
from solvers.learning.traces import SarsaLambda, TDLambda, WatkinsQLambda
from solvers.learning.tree_search import TreeSearch

LEARNERS: tuple[type[Learner], ...] = (
    MCPrediction,
    MCControl,
    OffPolicyMCPrediction,
    OffPolicyMCControl,
    TDPrediction,
    TDQPrediction,
    Sarsa,
    QLearning,
    ExpectedSarsa,
    DoubleQLearning,
    NStepTD,
    NStepSarsa,
    TDLambda,
    SarsaLambda,
    WatkinsQLambda,
    DynaQ,
    DynaQPlus,
    PrioritizedSweeping,
    TreeSearch,
)
