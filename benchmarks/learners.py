"""Learners against their peers, against each other, and on small against huge worlds.

Every time is the best of several, each with a fresh seed.
"""

import secrets
import time
from collections.abc import Iterator
from functools import partial
from statistics import fmean

import numpy as np

from bellmanlab.solvers.algorithms.clock import Moment
from bellmanlab.solvers.algorithms.learning import LEARNERS
from bellmanlab.solvers.run.runner import Runner
from bellmanlab.solvers.run.segment import Segment, list_segments
from bellmanlab.solvers.run.spec import Run
from bellmanlab.solvers.runtime.interpreter import compiling
from bellmanlab.solvers.runtime.worker import usable_cores
from bellmanlab.solvers.study.ready import ready_studies
from bellmanlab.solvers.study.runner import run_study
from bellmanlab.solvers.study.spec import Study
from benchmarks import learning_peers as peers
from benchmarks.timing import header, ratio, row, timed

STEPS, STUDY_STEPS, GYMNASIUM_STEPS, SEEDS = 1_000_000, 100_000, 20_000, 100
UPDATES, TRIES = 500_000, 7
# JAX frees its buffers in another thread after it has answered, which would hold up the next turn.
SETTLING_SECONDS = 0.03
WORLDS = ("cliff", "four-rooms")
TITLES = {"q_learning": "Q-learning", "sarsa": "SARSA"}


def race_on_seeds(*entrants, tries=TRIES):
    """They take turns. For each: its best time, and its mean result."""
    times, results = [[] for _ in entrants], [[] for _ in entrants]
    for _ in range(tries + 1):  # The first compiles.
        seed = secrets.randbelow(2**31)
        for entrant, own_times, own_results in zip(entrants, times, results, strict=True):
            time.sleep(SETTLING_SECONDS)
            seconds, result = timed(partial(entrant, seed))
            own_times.append(seconds)
            own_results.append(result)
    return [(min(own[1:]), fmean(got)) for own, got in zip(times, results, strict=True)]


def describe(world, name, seed=0):
    rates = {"alpha": peers.ALPHA, "epsilon": peers.EPSILON}
    return Run(world=world, algorithm={"name": name, "episodes": 1_000_000, **rates}, seed=seed)


def one_seed(world, name, steps):
    """From the run's description, where the peer is lent compiled tables."""

    def learn(seed):
        runner = Runner(list_segments(describe(world, name, seed)))
        runner.play(Moment(unit="step", count=steps))
        returns = runner.snapshot().report(["returns"]).tables["returns"]
        return (returns.sum() + runner.process.agent.now.earned) / steps

    return learn


def many_seeds(world, name):
    def learn(seed):
        asked = {"seeds": SEEDS, "steps": STUDY_STEPS, "measures": ["total_return"]}
        (result,) = run_study(Study(runs=[describe(world, name, seed)], **asked))["results"]
        return result["total_return"]["mean"][-1] / STUDY_STEPS

    return learn


def versus(work, peer_name, steps, ours, theirs, tries=TRIES):
    (our_time, ours_earned), (peer_time, peer_earned) = race_on_seeds(ours, theirs, tries=tries)
    if abs(ours_earned - peer_earned) > 0.1 * abs(peer_earned):
        raise AssertionError(f"{work}: we earn {ours_earned} a step, {peer_name} {peer_earned}.")
    cells = (
        f"{steps / our_time / 1e6:.1f}",
        f"{peer_name}, {steps / peer_time / 1e6:.3g}",
        ratio(peer_time / our_time),
        f"{ours_earned:.3g} and {peer_earned:.3g}",
    )
    return row(work, *cells)


def against_peers():
    yield from header("Work", "Million steps a second", "Peer", "Ratio", "Reward a step, each")
    for world in WORLDS:
        mdp = Run(world=world).compile()
        for name, title in TITLES.items():
            ours, theirs = one_seed(world, name, STEPS), peers.jax_one_seed(mdp, name, STEPS)
            yield versus(f"{title}, {world}", "JAX `lax.scan`", STEPS, ours, theirs)
        theirs = peers.jax_many_seeds(mdp, "q_learning", STUDY_STEPS, SEEDS)
        work, ours = f"Study of {SEEDS} seeds, {world}", many_seeds(world, "q_learning")
        yield versus(work, "JAX `vmap`", SEEDS * STUDY_STEPS, ours, theirs, tries=3)
    ours, theirs = one_seed("cliff", "q_learning", GYMNASIUM_STEPS), peers.gymnasium_cliff
    yield versus(
        f"Q-learning, cliff, only {GYMNASIUM_STEPS:,} steps",
        "Gymnasium loop",
        GYMNASIUM_STEPS,
        ours,
        lambda seed: theirs(GYMNASIUM_STEPS, seed),
    )


def walled_in(side):
    """One small room in a world of that side, so that only the tables' size differs."""
    rows = ["S....#", ".....#", ".....#", "....G#", "######"]
    rows = [row.ljust(side, ".") for row in rows] + (side - len(rows)) * [side * "."]
    return {"map": rows, "slip": 0.2, "step_reward": -0.04, "gamma": 0.95}


def open_field(side):
    """With no start tile, episodes range over all of it."""
    return {"map": ["G".ljust(side, ".")] + (side - 1) * [side * "."], "slip": 0.2}


def nanoseconds_an_update(entry, segments):
    """Past the start, which allocates the tables. A trace rule updates all entries with a trace."""
    best = np.inf
    runner = Runner(segments, secrets.randbelow(2**31))
    for _ in range(5):
        first, began = runner.count("update"), time.thread_time()
        runner.play(Moment(unit="update", count=first + UPDATES // 5))
        best = min(best, (time.thread_time() - began) / (runner.count("update") - first))
    entries = [1]
    if "trace_decay" in entry.model_fields:
        entries = []
        for _ in range(200):
            runner.play(Moment(unit="update", count=runner.count("update") + 7))
            entries.append(runner.process.rule.trace_list.length)
    return 1e9 * best / fmean(entries)


def against_each_other():
    worlds = [walled_in(8), walled_in(512), open_field(512)]
    compiled = [list_segments(Run(world=world))[0].compile for world in worlds]
    costs = {}
    for entry in LEARNERS:
        costs[entry.about.title] = own = []
        for world, compile_ in zip(worlds, compiled, strict=True):
            chosen = {"episodes": 1_000_000, "max_episode_steps": 100, "policy": "uniform"}
            algorithm = entry(**{k: v for k, v in chosen.items() if k in entry.model_fields})
            segment = Segment(Run(world=world, algorithm=algorithm), algorithm, compile_)
            own.append(nanoseconds_an_update(entry, [segment]))
    yield from header(
        "Nanoseconds an update",
        "A room in 8×8",
        "Against Q-learning",
        "The room in 512×512",
        "All over 512×512",
    )
    for title, (small, huge, roaming) in costs.items():
        relative = ratio(small / costs["Q-learning"][0])
        yield row(title, f"{small:.0f}", relative, f"{huge:.0f}", f"{roaming:.0f}")


def ready_study_times():
    yield from header("Ready study", "Runs made", f"Milliseconds on {usable_cores()} cores")
    for ready in ready_studies():
        study = ready.study
        ((seconds, _),) = race_on_seeds(
            lambda _, study=study: run_study(study)["progress"], tries=2
        )
        runs = len(study.runs) * study.repeats * study.seeds
        yield row(f"`{ready.name}`", f"{runs:,}", f"{seconds * 1e3:,.0f}")


def report() -> Iterator[str]:
    """Three Markdown tables, with an empty line between them."""
    with compiling():
        yield from against_peers()
        yield ""
        yield from against_each_other()
        yield ""
        yield from ready_study_times()
