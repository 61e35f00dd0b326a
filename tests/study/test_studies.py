import csv
import io
import json
import threading
import time
import tracemalloc

import httpx
import numpy as np
import psutil
import pytest
from pytest import approx
from scipy import stats

from bellmanlab.solvers.algorithms.clock import END, Moment
from bellmanlab.solvers.debugger.metrics import measure
from bellmanlab.solvers.runtime.errors import OutOfTime
from bellmanlab.solvers.runtime.pacing import paced
from bellmanlab.solvers.study.ready import ready_studies
from bellmanlab.solvers.study.results import StudyResults
from bellmanlab.solvers.study.runner import follow_study, run_study
from bellmanlab.solvers.study.spec import Study
from tests.algorithms.learning.runs import NAMES, brief, describe, logged, play, start


def run(name="sarsa", world="russell-norvig", seed=0, **parameters):
    return {"world": world, "algorithm": {"name": name, **parameters}, "seed": seed}


def results(*runs, cores=None, **fields):
    return run_study(Study.model_validate({"runs": runs, **fields}), cores)["results"]


def test_bands_are_student_s_interval_over_consecutive_seeds(client):
    reply = client.post("/api/study", json={"runs": [run(episodes=20, seed=7)], "seeds": 6}).json()
    assert StudyResults.model_validate(reply).status == "complete"
    (result,) = reply["results"]
    processes = [play("russell-norvig", "sarsa", episodes=20, seed=seed) for seed in range(7, 13)]
    returns = np.array([logged(process, "returns") for process in processes])
    averages = returns.mean(axis=1)
    for band, samples in [
        (result["returns"], returns),
        (result["summary"]["returns"]["average"], averages),
        (result["summary"]["returns"]["last"], returns[:, -1]),
    ]:
        low, high = stats.t.interval(0.95, 5, samples.mean(axis=0), stats.sem(samples))
        assert band["mean"] == approx(samples.mean(axis=0))
        assert (band["low"], band["high"]) == (approx(low), approx(high))
    assert result["at"] == list(range(1, 21))


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("q_learning", {"episodes": 12}),
        ("td_prediction", {"episodes": 12, "policy": "random", "max_episode_steps": 30}),
        ("value_iteration", {"max_iterations": 12, "initial_value": "random"}),
    ],
)
def test_the_debugger_s_curves_are_measures(name, parameters):
    names = ["rms_error", "policy_value"]
    (result,) = results(run(name, "jumps", **parameters), seeds=3, measures=names, points=4)
    assert result["at"].tolist() == [3, 6, 9, 12]
    for point, count in enumerate(result["at"].tolist()):
        players = [start("jumps", name, seed=seed, **parameters) for seed in range(3)]
        for runner in players:
            runner.play(Moment(count=count))
        for curve in names:
            mean = np.mean([measure(curve, runner.snapshot()) for runner in players])
            assert result[curve]["mean"][point] == approx(mean)


@pytest.mark.parametrize(
    ("name", "world", "parameters"),
    [
        ("q_learning", "maximization-bias", {"epsilon": {"over": 3}}),
        ("mc_control", "blackjack", {"exploration": "softmax"}),
        ("sarsa_lambda", "cliff", {"alpha": 1, "trace_decay": 1, "traces": "accumulating"}),
    ],
)
def test_a_wrong_first_action_from_the_log_is_what_the_debugger_measures(name, world, parameters):
    parameters, curve = parameters | {"episodes": 20}, "wrong_first_action"
    (result,) = results(run(name, world, **parameters), seeds=1, measures=[curve], points=5)
    runner, readings = start(world, name, **parameters), []
    for episode in range(1, 21):
        runner.play(Moment(count=episode))
        readings.append(measure(curve, runner.snapshot()))
    assert result[curve]["mean"].tolist() == readings[3::4]
    assert result["summary"][curve]["average"]["mean"] == approx(np.mean(readings))


@pytest.mark.parametrize("name", ["sarsa", "mc_control", "dyna_q"])
def test_curves_along_steps(name):
    corridor = {"map": ["S..G"], "actions": ["right"]}
    measures = ["iterations", "total_return", "lengths", "work"]
    (result,) = results(run(name, corridor), seeds=2, steps=6, measures=measures)
    assert result["iterations"]["mean"].tolist() == [0, 0, 1, 1, 1, 2]
    assert result["total_return"]["mean"].tolist() == [0, 0, 1, 1, 1, 2]
    assert result["work"]["mean"].tolist() == [0, 0, 3, 3, 3, 6]
    np.testing.assert_equal(result["lengths"]["mean"], [np.nan, np.nan, 3, 3, 3, 3])


EDIT = {"at": {"unit": "step", "count": 38}, "algorithm": {"name": "sarsa", "episodes": 12}}


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        *[(name, {}) for name in NAMES],
        ("sarsa", {"edits": [EDIT]}),
        ("q_learning", {"drive": [{"step": step, "action": "left"} for step in range(5)]}),
    ],
)
def test_a_study_keeps_a_path_wherever_the_run_depends_on_it(name, changes):
    settings, measures = brief(name) | changes, ["returns", "rms_error"]
    (result,) = results(describe("russell-norvig", name, **settings), seeds=1, measures=measures)
    runner = start("russell-norvig", name, **settings)
    runner.play(END)
    assert result["returns"]["mean"].tolist() == logged(runner.process, "returns").tolist()
    assert result["rms_error"]["mean"][-1] == approx(measure("rms_error", runner.snapshot()))
    assert result["notes"] == [f"Seed 0: {note}" for note in runner.process.notes()]


def test_a_run_that_stops_early_is_not_continued_by_guesswork():
    corridor = {"map": ["S..G"], "actions": ["right"]}
    (result,) = results(run(world=corridor, episodes=1), steps=5, measures=["iterations"])
    np.testing.assert_equal(result["iterations"]["mean"], [0, 0, 1, np.nan, np.nan])
    assert "had stopped" in result["notes"][-1]


def test_a_planner_runs_until_it_converges():
    (result,) = results(run("value_iteration"), seeds=2)
    changes = logged(play("russell-norvig", "value_iteration"), "changes")
    assert result["changes"]["mean"].tolist() == result["changes"]["high"].tolist() == [*changes]


def test_an_unbounded_measure_is_null_with_a_note(client):
    study = {"runs": [run(world="cliff", episodes=2)], "seeds": 5, "measures": ["policy_value"]}
    (result,) = client.post("/api/study", json=study).json()["results"]
    assert result["policy_value"]["mean"] == [None, None]
    assert "may never end" in result["notes"][-1]


def test_a_range_equals_the_runs_written_out():
    world = {"map": ["S..", "..G"], "step_reward": -1}
    edited = world | {"map": ["S#.", "..G"]}

    def written(slip=0, epsilon=0.1):
        later = {"name": "sarsa", "episodes": 9, "alpha": 1, "epsilon": epsilon}
        edit = {"at": {"count": 3}, "world": edited | {"slip": slip}, "algorithm": later}
        return run(world=world | {"slip": slip}, episodes=9, epsilon=epsilon) | {"edits": [edit]}

    for parameter in ("slip", "epsilon"):
        varied = results(written(), seeds=3, vary={"parameter": parameter, "values": [0.3, 0.6]})
        plain = results(written(**{parameter: 0.3}), written(**{parameter: 0.6}), seeds=3)
        assert [result["value"] for result in varied] == [0.3, 0.6]
        assert [result["summary"] for result in varied] == [result["summary"] for result in plain]


def labels(*runs, **fields):
    return [result["label"] for result in results(*runs, seeds=1, **fields)]


def test_labels_tell_runs_apart(client):
    runs = [run(episodes=1, alpha=0.5), run(episodes=1), *2 * [run("q_learning", episodes=1)]]
    expected = ["SARSA, α 0.5", "SARSA, α 0.1", "Q-learning (run 3)", "Q-learning (run 4)"]
    assert labels(*runs) == expected
    members = [{"algorithm": each["algorithm"]} for each in runs]
    reply = client.post("/api/labels", json={"members": members}).json()
    assert [each["label"] for each in reply] == expected


def test_labels_name_every_change_and_nothing_that_is_varied():
    changed = run(episodes=1, alpha=0.5, seed=3), run("q_learning", episodes=1)
    assert labels(*changed) == ["SARSA, α 0.5, seed 3", "Q-learning"]
    vary = {"parameter": "alpha", "values": [0.3]}
    assert labels(*changed, vary=vary) == ["SARSA, seed 3", "Q-learning"]
    worlds = [run(world={"map": ["SG"], "gamma": gamma}, episodes=1) for gamma in (0.5, 0.9999999)]
    assert labels(*worlds) == ["SARSA, γ 0.5", "SARSA, γ 0.9999999"]


@pytest.mark.parametrize("name", ["returns", "total_return", "rms_error", "policy_value"])
def test_an_average_uses_every_episode_however_few_the_points(name):
    learner = run(world="jumps", episodes=30, max_episode_steps=20)
    (whole,), (sparse,) = (results(learner, seeds=2, measures=[name], points=n) for n in (30, 4))
    assert sparse["summary"][name]["average"]["mean"] == approx(whole[name]["mean"].mean())
    assert sparse[name]["mean"] == approx(whole[name]["mean"][sparse["at"] - 1])


def test_along_steps_an_average_is_over_the_episodes_that_ended():
    (result,) = results(run(world="cliff"), seeds=1, steps=3000, measures=["returns"])
    process = play("cliff", "sarsa", episodes=100, seed=0)
    returns = logged(process, "returns")[logged(process, "work") <= 3000]
    assert np.isnan(result["returns"]["mean"][0])
    assert result["summary"]["returns"]["average"]["mean"] == approx(returns.mean())


def test_along_steps_an_error_s_average_counts_the_episode_that_was_cut_short():
    corridor = {"map": ["S.G"], "actions": ["right"], "gamma": 1}
    learner = run("td_prediction", corridor, alpha=0.5)
    (result,) = results(learner, seeds=1, steps=3, points=1, measures=["rms_error"])
    # Both cells are worth 1. The first episode leaves (0, 0.5), and the next step (0.25, 0.5).
    errors = np.sqrt([(1 + 0.5**2) / 2, (0.75**2 + 0.5**2) / 2])
    assert result["summary"]["rms_error"]["average"]["mean"] == approx(errors.mean())


def test_the_numbers_are_the_same_on_any_number_of_cores():
    runs = run(episodes=300), run("dyna_q", episodes=30)
    one, *more = (results(*runs, seeds=20, cores=cores) for cores in (1, 2, 7))
    for other in more:
        np.testing.assert_equal(other, one)


def test_memory_does_not_grow_with_the_seeds():
    def peak(seeds):
        tracemalloc.start()
        results(run(world={"map": ["SG"]}, episodes=5000), seeds=seeds, cores=2)
        highest = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return highest

    peak(1)
    assert peak(200) < 2 * peak(20)


ENDLESS = {"runs": [run(world="jumps", episodes=10**6)], "seeds": 10_000, "points": 10}


def test_at_the_time_limit_the_seeds_so_far_are_reported():
    study, out_of_time = Study(runs=[run(episodes=3000)], seeds=10_000), False

    def on_tick():
        if out_of_time:
            raise OutOfTime

    with paced(on_tick):
        for findings in follow_study(study):
            out_of_time = findings["seeds"] > 1
    assert findings["status"] == "stopped"
    assert "time limit" in findings["notes"][0]
    shorter = results(run(episodes=3000), seeds=findings["seeds"])
    np.testing.assert_equal(findings["results"], shorter)


def test_closing_a_study_stops_its_threads():
    before = set(threading.enumerate())
    lines = follow_study(Study.model_validate(ENDLESS), cores=2)
    assert [next(lines)["seeds"], next(lines)["seeds"]] == [0, 0]
    workers = set(threading.enumerate()) - before
    lines.close()
    for worker in workers:
        worker.join(10)
    assert workers
    assert not any(worker.is_alive() for worker in workers)


def test_leaving_a_stream_cancels_the_work_and_others_are_served_meanwhile(live_server):
    process = psutil.Process(live_server.process.pid)
    with httpx.Client(base_url=live_server.url, trust_env=False) as http:
        with http.stream("POST", "/api/study/stream", json=ENDLESS) as reply:
            lines = reply.iter_lines()
            assert [json.loads(next(lines))["status"] for _ in range(3)] == 3 * ["running"]
            assert http.post("/api/solve", json={"world": "cliff"}).status_code == 200
        for _ in range(50):
            used = process.cpu_times().user
            time.sleep(0.2)
            if process.cpu_times().user == used:
                return
    pytest.fail("The server went on working.")


def test_the_stream_ends_on_the_plain_reply(client):
    study = {"runs": [run(episodes=5)], "seeds": 4}
    first, *_, last = map(json.loads, client.post("/api/study/stream", json=study).iter_lines())
    assert (first["status"], first["progress"], first["results"]) == ("running", 0, [])
    assert last == client.post("/api/study", json=study).json()


def test_csv_holds_the_same_numbers(client):
    vary = {"parameter": "alpha", "values": [0.5, {"over": 2}]}
    study = {"runs": [run(episodes=3)], "seeds": 4, "vary": vary, "measures": ["returns"]}
    reply = client.post("/api/study", json=study).json()["results"]

    def rows(table):
        text = client.post("/api/study/csv", json=study | {"table": table}).text
        return list(csv.DictReader(io.StringIO(text)))

    curves = rows("curves")
    assert [float(row["low"]) for row in curves] == [x for r in reply for x in r["returns"]["low"]]
    assert [json.loads(row["alpha"]) for row in curves[::3]] == vary["values"]
    assert [row["iteration"] for row in curves] == 2 * ["1", "2", "3"]
    assert float(rows("summary")[0]["mean"]) == reply[0]["summary"]["returns"]["average"]["mean"]


@pytest.mark.parametrize("path", ["/api/study", "/api/study/stream"])
@pytest.mark.parametrize(
    ("fields", "status", "words"),
    [
        ({"seeds": 0}, 422, "seeds"),
        ({"seeds": 10**6}, 413, "limit is 10,000"),
        ({"runs": []}, 422, "runs"),
        ({"runs": [run(seed=2**53 - 1)]}, 422, "runs[0].seed"),
        ({"runs": [run(), run(world={"map": ["G"]})]}, 422, "runs[1]: An episode has nowhere"),
        ({"runs": [run(episodes=10**6)]}, 413, "fewer `points`"),
        ({"runs": [run("exact")], "measures": ["returns"]}, 422, "has no `returns`"),
        ({"vary": {"parameter": "n", "values": [1]}}, 422, "sarsa has no 'n'"),
        ({"vary": {"parameter": "alpha", "values": [0.1, 7]}}, 422, "vary.values[1]: alpha"),
        ({"vary": {"parameter": "gamma", "values": ["high"]}}, 422, "vary.values[0]: gamma"),
    ],
)
def test_bad_studies_are_refused(client, path, fields, status, words):
    reply = client.post(path, json={"runs": [run()]} | fields)
    assert reply.status_code == status
    assert words in reply.json()["detail"]


def test_a_run_of_no_episodes_has_empty_curves(client):
    reply = client.post("/api/study", json={"runs": [run(episodes=0)]}).json()
    assert reply["results"][0]["returns"] == {"mean": [], "low": [], "high": []}


def test_ready_studies_can_be_sent_as_they_come(client):
    served = client.get("/api/studies").json()
    assert [Study.model_validate(ready["study"]) for ready in served] == [
        ready.study for ready in ready_studies()
    ]


def ready(name):
    """The curve of each result, and its summary."""
    (study,) = (ready.study for ready in ready_studies() if ready.name == name)
    (curve,) = study.measures
    return [result[curve] | result["summary"][curve] for result in run_study(study)["results"]]


def test_q_learning_goes_left_and_double_q_does_not():
    single, double = (curve["mean"] for curve in ready("double-q"))
    assert single.max() > 0.85
    assert double.max() < 0.6
    assert 0.05 <= double[-1] < single[-1] < 0.25


def test_td_beats_monte_carlo_on_the_random_walk():
    curves = ready("random-walk")
    td, monte_carlo = curves[:3], curves[3:]
    assert max(c["average"]["high"] for c in td) < min(c["average"]["low"] for c in monte_carlo)
    assert td[0]["last"]["mean"] == approx(0.035, abs=0.01)


def test_sarsa_finishes_episodes_ever_faster_in_the_wind():
    (curve,) = ready("windy")
    assert (np.diff(curve["mean"][9::10], n=2) > 0).all()
    assert curve["last"]["mean"] == approx(170, abs=20)


def test_sarsa_earns_more_than_q_learning_on_the_cliff():
    sarsa, q_learning = (curve["mean"][100:].mean() for curve in ready("cliff"))
    assert (sarsa, q_learning) == (approx(-28, abs=3), approx(-50, abs=3))


def test_a_middling_n_does_best():
    errors = np.array([curve["average"]["mean"] for curve in ready("n-step")]).reshape(6, -1)
    assert errors.min(axis=1).argmin() == 2  # n = 4
    assert errors.min() == approx(0.27, abs=0.02)
    assert (np.diff(errors.argmin(axis=1)) <= 0).all()


def test_planning_saves_episodes():
    none, some, many = (1 + (curve["mean"] < 25).argmax() for curve in ready("dyna-planning"))
    assert 20 <= none <= 35
    assert many < some <= 7
    assert many == 3


def test_dyna_q_plus_recovers_first_in_the_blocking_maze():
    plain, plus = ready("blocking-maze")
    for curve in (plain, plus):
        before, after = np.diff(curve["mean"][[22, 32, 42]])
        assert after < before / 2
    assert plus["mean"][-1] - plus["mean"][32] > 1.3 * (plain["mean"][-1] - plain["mean"][32])
    assert plus["last"]["low"] > plain["last"]["high"]
