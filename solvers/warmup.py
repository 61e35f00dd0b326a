"""Compiles every kernel, or loads it from the cache, by making small runs."""

from collections.abc import Sequence
from types import SimpleNamespace

from bellmanlab.solvers.algorithms.registry import ALGORITHMS
from bellmanlab.solvers.debugger.explain import inspect
from bellmanlab.solvers.debugger.metrics import rms_error
from bellmanlab.solvers.debugger.timeline import Timeline
from bellmanlab.solvers.run.spec import Run
from bellmanlab.solvers.runtime.interpreter import compiling
from bellmanlab.solvers.study.runner import run_study
from bellmanlab.solvers.study.spec import Study
from bellmanlab.solvers.watching.learners.verdict import debug_learner
from bellmanlab.solvers.watching.recorder.recorder import Recorder

_OPENING = {"world": "russell-norvig", "algorithm": {"name": "value_iteration"}}
# At gamma 1 with a loop of mixed signs, so that every part of the analysis is needed.
_WORLD = {
    "map": ["SC.G"],
    "tiles": {"C": {"reward": 1}},
    "step_reward": -2,
    "bump_reward": -2,
    "gamma": 1,
}
_WITH_ITEMS = {"map": ["SKDG"], "tiles": {"K": {"key": "gold"}, "D": {"door": "gold"}}}
# Too large to be solved to the last digit at once, so its sweeps are over-relaxed.
_LARGE = {"map": 52 * [50 * "." + "G"]}
_TABLES = [
    # Solved along its path; as a banded system; and by sweeps, once a row is scaled to sum to 1.
    {"transitions": [[[[1, 0, 1]]]]},
    {"transitions": [[[[0.5, 0, 1], [0.5, 0, 2]]]]},
    {"P": [[[0, 1], [1 - 1e-9, 0]]], "R": [[1], [0]]},
]


@compiling()
def warm_up() -> None:
    """The opening example comes first, so that the page can play it while the rest compiles."""
    _exercise(_OPENING)
    for name in ALGORITHMS:
        _exercise({"world": _WORLD, "algorithm": {"name": name}})
    for world in (_WITH_ITEMS, _LARGE):
        _exercise({"world": world})
    for table in _TABLES:
        _exercise({"mdp": table})
    edited = {
        "world": _WORLD,
        "algorithm": {"name": "sarsa", "episodes": 2},
        "edits": [{"at": {"count": 1}}],
    }
    study = {"runs": [edited], "seeds": 2, "measures": ["total_return"]}
    run_study(Study.model_validate(study), cores=1)
    _debug_one_step()


def _debug_one_step() -> None:
    recorder = Recorder(SimpleNamespace(n=2), SimpleNamespace(n=1), table=[0.0, 0.0])
    recorder.before_step()
    recorder.after_step(0, 1, 1.0, True, False, None)
    for rule in ("td_prediction", "mc_prediction"):
        debug_learner(recorder.recording(), rule, {"alpha": 0.5, "gamma": 0.5})


@compiling()
def _exercise(run: object, before: Sequence[str] = ("values", "greedy", "exact")) -> None:
    timeline = Timeline(Run.model_validate(run))
    timeline.report(before)
    timeline.advance("iteration")
    timeline.report(["policy", "following", "traces"]).to_json()
    inspect(timeline, 0)
    rms_error(timeline.snapshot())


if __name__ == "__main__":
    # A second core's share of a first start: the sweeps, while the first compiles `exact`.
    _exercise(_OPENING, before=())
