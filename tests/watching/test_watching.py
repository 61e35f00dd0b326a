import copy
import json
import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest

import bellmanlab as bl
from bellmanlab.app.cli import main
from bellmanlab.solvers.watching import recorder
from bellmanlab.solvers.watching.learners.verdict import debug_learner
from bellmanlab.solvers.watching.planners.verdict import debug_planner, problems_for
from bellmanlab.solvers.watching.recorder.recording import Recording
from bellmanlab.solvers.watching.recorder.trial import try_planner
from tests.watching.corpus.planners import as_arrays

MANUAL = (Path(__file__).parents[2] / "docs/your-code.md").read_text()
EXAMPLE = MANUAL.split("```python\n")[1].split("```")[0]


def run_example(*edits):
    source, names = EXAMPLE, {}
    for old, new in edits:
        source = source.replace(old, new)
    exec(source, names)
    return names["env"]


def test_a_recording_survives_being_sent():
    recording = Recording.from_bytes(run_example().recorder.recording().to_bytes())
    assert debug_learner(recording, "q_learning", {}).mistakes == ["bootstraps_past_end"]
    recording.action[0] = 4
    with pytest.raises(bl.InputError, match="an action that its environment lacks"):
        debug_learner(recording, "q_learning", {})


def test_the_recorder_needs_numpy_alone():
    code = (
        "import sys, recorder.recorder, recorder.trial;"
        "assert not {'bellmanlab', 'numba', 'gymnasium', 'scipy', 'pydantic'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], cwd=Path(recorder.__file__).parents[1], check=True)


def test_exploration_is_remarked_on():
    env = run_example(("np.ones", "np.zeros"), ("env.action_space.sample()", "Q[s].argmax()"))
    report = env.report("q_learning")
    assert report.correct
    assert list(report.notes) == ["never_explores", "no_reward_seen"]
    inverted = "env.action_space.sample() if env.np_random.random() > 0.1 else Q[s].argmax()"
    env = run_example(("env.action_space.sample()", inverted))
    assert "epsilon_inverted" in env.report("q_learning", epsilon=0.1).notes


def test_a_table_that_cannot_be_identified_is_asked_for():
    env, visits = bl.watch(gymnasium.make("FrozenLake-v1")), np.zeros((16, 4))
    state, _ = env.reset(seed=0)
    env.step(0)
    visits[state, 0] += 1
    with pytest.raises(bl.InputError, match=r"Seen: .*visits.*table=lambda: Q"):
        env.report("q_learning")


@pytest.mark.parametrize(
    ("source", "options", "status", "words"),
    [
        (EXAMPLE, [], 1, "terminal state"),
        (EXAMPLE.replace("bl.watch", "").replace("ones", "zeros").split("print")[0],
         ["-a", "q_learning"], 0, '"correct": true'),
        ("def value_iteration(P, gamma): return None", [], 1, "returned None"),
        ("def value_iteration(P, gamma):\n  while True: 1 / 0", [], 1, "line 2"),
        ("\nundefined", [], 1, "line 2 with NameError"),
    ],
)  # fmt: skip
def test_the_command_gives_an_exit_status(tmp_path, capfd, source, options, status, words):
    (file := tmp_path / "solution.py").write_text(source)
    with pytest.raises(SystemExit) as exit:
        main(["debug", str(file), "-f", "json", *options])
    assert (exit.value.code or 0) == status
    assert words in json.dumps(json.loads(capfd.readouterr().out))


def test_a_failure_that_needs_a_larger_world_is_shown_on_the_smallest():
    def first_nine_states_only(P, gamma):
        V = np.zeros(len(P))
        for _, s in np.ndindex(40, min(len(P), 9)):
            V[s] = max(
                sum(p * (r + gamma * V[n] * (not d)) for p, n, r, d in P[s][a]) for a in P[s]
            )
        return V

    report = bl.debug(first_nine_states_only, "value_iteration")
    assert (report.correct, report.mistakes) == (False, [])
    assert len(report.problem["P"]) <= 12
    assert report.state >= 9
    assert report.run["world"].keys() == {"map", "tiles", "gamma"}
    assert "H" not in "".join(report.run["world"]["map"])


@pytest.mark.parametrize("algorithm", ["value_iteration", "policy_evaluation"])
@pytest.mark.parametrize("order", ["two tables", "in place", "backward"])
@pytest.mark.parametrize("sweeps", [5, 10, 30])
def test_a_fixed_number_of_sweeps_is_caught(algorithm, order, sweeps):
    def planner(P, gamma, policy=None):
        V = [0.0] * len(P)
        for _ in range(sweeps):
            old = list(V) if order == "two tables" else V
            for s in sorted(P, reverse=order == "backward"):
                q = [
                    sum(p * (r + gamma * old[n] * (not d)) for p, n, r, d in P[s][a]) for a in P[s]
                ]
                V[s] = max(q) if policy is None else policy[s] @ q
        return V

    report = bl.debug(planner, algorithm)
    assert (report.correct, report.mistakes) == (False, ["too_few_sweeps"])
    assert f"about {sweeps} sweeps" in report.message


def sweeping(most, theta):
    def planner(P, gamma):
        (T, R), V = as_arrays(P), np.zeros(len(P))
        for _ in range(most):
            old, V = V, (R + gamma * T @ V).max(axis=1)
            if theta and np.abs(V - old).max() < theta:
                break
        return V

    return planner


@pytest.mark.parametrize("sweeps", [50, 1000])
def test_many_fixed_sweeps_fall_short_of_a_long_horizon(sweeps):
    report = bl.debug(sweeping(sweeps, None), "value_iteration")
    assert report.mistakes == ["too_few_sweeps"]
    assert "V[0] should be -10000" in report.message
    assert f"about {sweeps:,} sweeps" in report.message
    assert report.arithmetic.yours == pytest.approx(-(1 - 0.9999**sweeps) / (1 - 0.9999))


@pytest.mark.parametrize("most", [100, 1000, 10**9])
@pytest.mark.parametrize("theta", [1e-3, 1e-15])
def test_a_planner_that_tests_for_convergence_is_not_accused_nor_kept_long(most, theta):
    answers = try_planner(sweeping(most, theta), problems_for("value_iteration"))
    assert answers[-1] == {"goes_on": True}
    assert debug_planner(answers, "value_iteration").correct


@pytest.mark.parametrize(
    ("problem", "state", "entry"),
    [("racing-car", "state 0 (cool)", "Q[cool, "), ("blackjack", " (usable ace ", "Q[")],
)
def test_a_report_gives_the_names_that_states_have(problem, state, entry):
    env = bl.watch(bl.make(problem))
    Q = np.zeros((env.observation_space.n, 2))
    for seed in range(3):
        s, _ = env.reset(seed=seed)
        env.step(0)
        Q[s, 0] += 7
    report = env.report("q_learning", alpha=0.5, gamma=0.9)
    assert state in report.message
    assert report.arithmetic.entry.startswith(entry)


@pytest.mark.parametrize(
    "result",
    [
        lambda V, policy: (policy, V),
        lambda V, policy: [V, policy],
        lambda V, policy: ([0.5, 0.25], V),
        lambda V, policy: {state: value for state, value in enumerate(V) if value},
    ],
    ids=["a policy of floats", "a list", "two changes", "no terminals"],
)
def test_a_right_planner_may_have_other_parameters_and_results(result):
    def planner(P, theta=1e-3, gamma=1):
        (T, R), V = as_arrays(P), np.zeros(len(P))
        while np.abs((Q := R + gamma * T @ V).max(axis=1) - V).max() > theta:
            V = Q.max(axis=1)
        return result(np.where(T.any(axis=(1, 2)) | R.any(axis=1), V + 1e-9, 0), 1.0 * Q.argmax(1))

    assert bl.debug(planner, "value_iteration").correct


def test_a_report_opens_the_stake_that_was_made_and_none_that_cannot_be():
    for stake, opened in ((1, [1]), (50, None)):
        env, Q = bl.watch(bl.make("gambler")), np.ones((101, 50))
        s, _ = env.reset(seed=0)
        env.step(stake - 1)
        Q[s, stake - 1] = 7
        run = env.report("q_learning", alpha=0.5, gamma=0.9).run
        assert (run and [step[1] for step in run["experience"][0]]) == opened


def test_a_lake_keeps_its_slip_wherever_it_starts_and_its_copy_is_not_recorded():
    env, Q = bl.watch(gymnasium.make("FrozenLake-v1", desc=["FFH", "SFG"])), np.ones((6, 4))
    env.reset(seed=0)
    env.step(0)
    Q[3, 0] = 7
    copy.deepcopy(env).step(0)
    assert env.recorder.steps == 1
    run = env.report("q_learning", alpha=0.5, gamma=0.9).run
    assert run["world"]["slip"] == pytest.approx(2 / 3)


def test_a_mask_that_matters_only_after_a_wrong_update_adds_no_others():
    table = {"a": {"on": [[1, "b", -1]]}, "b": {"off": [[1, "end", -1]]}, "end": {}}
    env = bl.watch(bl.make({"transitions": table, "start": "a"}))
    Q = np.zeros((3, 2))
    for episode in range(6):
        (state, _), ended = env.reset(), False
        while not ended:
            action = state  # the only one that it has
            after, reward, ended, *_ = env.step(action)
            target = reward + (0 if ended else 0.9 * Q[after, after])
            Q[state, action] += 0.5 * (target - Q[state, action]) - 7 * (episode == 0 and ended)
            state = after
    assert "It is the only one" in env.report("q_learning", alpha=0.5, gamma=0.9).message
