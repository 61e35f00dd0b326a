"""Algorithms that learn from sampled episodes.

To add one, write a kernel and a `Learner` as in `one_step.py`, and list it here.
"""

from solvers.learning.learner import Learner
from solvers.learning.monte_carlo import MCControl, MCPrediction
from solvers.learning.one_step import ExpectedSarsa, QLearning, Sarsa, TDPrediction, TDQPrediction

LEARNERS: tuple[type[Learner], ...] = (
    MCPrediction,
    MCControl,
    TDPrediction,
    TDQPrediction,
    Sarsa,
    QLearning,
    ExpectedSarsa,
)
