"""Compiles every kernel, or loads it from the cache, by making small runs."""

from solvers.catalogue import ALGORITHMS
from solvers.inspection import inspect
from solvers.run import Run
from solvers.timeline import Timeline

# At gamma 1 with a loop of mixed signs, so that every part of the analysis is needed.
_WORLD = {
    "map": ["SC.G"],
    "tiles": {"C": {"reward": 1}},
    "step_reward": -2,
    "bump_reward": -2,
    "gamma": 1,
}


def warm_up() -> None:
    """The opening example comes first, so that the page can play it while the rest compiles."""
    _exercise({"world": "russell-norvig", "algorithm": {"name": "value_iteration"}})
    for name in ALGORITHMS:
        _exercise({"world": _WORLD, "algorithm": {"name": name}})


def _exercise(run: dict[str, object]) -> None:
    timeline = Timeline(Run.model_validate(run))
    timeline.advance("iteration")
    timeline.report(["values", "greedy", "policy", "following", "traces"])
    inspect(timeline, 0)
