"""The "Your code" page's programs, run here as the browser runs them, and judged by the server."""

import base64
import json
import re
import subprocess
from pathlib import Path

import pytest

import bellmanlab as bl
from bellmanlab.app.routes.code import MOST_OUTCOMES
from bellmanlab.app.sandboxed import environment, program
from bellmanlab.problems import presets
from bellmanlab.solvers.watching.learners.rules import RULES
from bellmanlab.solvers.watching.planners.verdict import PLANNERS

ACTION_VALUE = "sum(p * (r + gamma * V[s2] * (not end)) for p, s2, r, end in P[s][a])"
REWARDS = "sum(gamma**k * r for k, r in enumerate(rewards))"
REWARDS += " + (not terminated) * gamma ** len(rewards) * "
AHEAD = "r + (not terminated) * gamma * "
Q_STEP = "alpha * (target - Q[s, a])"
# What a student puts in place of each starter's dots.
ANSWERS = {
    "policy_evaluation": [ACTION_VALUE, "sum(policy[s, a] * q[a] for a in q)"],
    "policy_iteration": [ACTION_VALUE, "max(q, key=q.get)"],
    "value_iteration": [ACTION_VALUE, "max(q.values())"],
    "mc_prediction": ["r + gamma * G", "alpha * (G - V[s])"],
    "mc_control": ["r + gamma * G", "alpha * (G - Q[s, a])"],
    "td_prediction": [AHEAD + "V[s2]", "alpha * (target - V[s])"],
    "sarsa": [AHEAD + "Q[s2, a2]", Q_STEP],
    "expected_sarsa": [AHEAD + "(0.9 * Q[s2].max() + 0.1 * Q[s2].mean())", Q_STEP],
    "q_learning": [AHEAD + "Q[s2].max()", Q_STEP],
    "double_q_learning": [AHEAD + "B[s2, A[s2].argmax()]", "alpha * (target - A[s, a])"],
    "n_step_td": [REWARDS + "V[s2]", "alpha * (G - V[s])"],
    "n_step_sarsa": [REWARDS + "Q[s2, a2]", "alpha * (G - Q[s, a])"],
}


@pytest.fixture(scope="module")
def starters():
    script = """
        const { outputFiles: [{ text }] } = require("esbuild").buildSync(
          { entryPoints: ["static/pages/code/starters.ts"], format: "cjs", write: false });
        eval(text);
        console.log(JSON.stringify(module.exports.STARTERS));"""
    root = Path(__file__).parents[3]
    return json.loads(subprocess.check_output(["node", "-e", script], cwd=root))


def filled(starter, answers):
    answers = iter(answers)
    code = re.sub(r"\.\.\.$", lambda _: next(answers), starter, flags=re.M)
    return code.replace("range(200)", "range(30)")


@pytest.fixture
def run(client):
    def run(code, algorithm="q_learning", world="discount-grid"):
        asked = {"run": {"world": world}, "algorithm": algorithm}
        task = client.post("/code/task", json=asked).raise_for_status().json()
        job = {"code": code, "algorithm": algorithm, "world": task["world"]}
        printed = []
        job = json.dumps(job | {"problems": task["problems"]})
        outcome = json.loads(program.run_as_json(job, printed.append))
        if "evidence" in outcome:
            outcome["report"] = client.post("/code/report", json=asked | outcome["evidence"]).json()
        return outcome | {"printed": "".join(printed)}

    return run


def last_table(replay):
    table = list(replay["initial"])
    for entry, value in zip(replay["entry"], replay["value"], strict=True):
        table[entry] = value
    return table


def test_every_algorithm_that_can_be_debugged_has_a_starter(starters):
    assert starters.keys() == {*RULES, *PLANNERS}


@pytest.mark.parametrize("algorithm", ANSWERS)
def test_a_starter_points_at_its_dots_and_passes_once_filled(run, starters, algorithm):
    starter = starters[algorithm]
    assert starter.splitlines()[run(starter, algorithm)["error"]["line"] - 1].endswith("...")
    outcome = run(filled(starter, ANSWERS[algorithm]), algorithm)
    assert "error" not in outcome
    assert outcome["report"]["correct"], outcome["report"]
    assert any(last_table(outcome["replay"]))


@pytest.mark.parametrize("world", ["russell-norvig", "key-and-door", "racing-car", "student"])
@pytest.mark.parametrize("algorithm", ["value_iteration", "policy_iteration"])
def test_a_planner_plays_on_any_world(run, starters, algorithm, world):
    replay = run(filled(starters[algorithm], ANSWERS[algorithm]), algorithm, world)["replay"]
    exact = bl.solve(world)
    acts = exact.policy >= 0
    values = [value for value, counts in zip(last_table(replay), acts, strict=True) if counts]
    assert values == pytest.approx(exact.values[acts], abs=0.02)
    assert replay["length"] > 1


def test_a_starter_with_a_fixed_number_of_sweeps_is_caught(run, starters):
    code = filled(starters["value_iteration"], ANSWERS["value_iteration"])
    code = code.replace("while True", "for sweep in range(30)").replace(
        "change < 1e-4", "sweep == 29"
    )
    assert run(code, "value_iteration")["report"]["mistakes"] == ["too_few_sweeps"]


def test_a_mistake_is_named_and_its_run_makes_the_right_update(run, starters, client):
    report = run(filled(starters["q_learning"], ["r + (not terminated) * Q[s2].max()", Q_STEP]))[
        "report"
    ]
    assert report["mistakes"] == ["no_discount"]
    solved = client.post("/api/solve", json=report["run"] | {"include": ["q"]}).json()
    row = [cell for line in solved["q"] for cell in line][report["state"]]
    assert row == pytest.approx(report["right_table"][report["state"]])
    assert row != pytest.approx(report["table"][report["state"]])


@pytest.mark.parametrize(
    ("code", "line", "words"),
    [
        ("x = 1\nif x\n", 2, "SyntaxError"),
        ("def f():\n    return 1 / 0\nf()", 2, "ZeroDivisionError"),
        ("env.reset()\nenv.step(9)", 2, "Action 9 is not one of 0 to 3"),
        ("env.step(0)", 1, "Call env.reset()"),
        ("\nimport torch_", 2, "There is no torch_ on this page"),
        ("exit()", None, "never called env.step"),
    ],
)
def test_an_error_has_its_line(run, code, line, words):
    error = run(code)["error"]
    assert error["line"] == line
    assert words in error["text"]


def test_an_endless_learner_is_cut_short_and_so_is_its_printing(run, monkeypatch):
    monkeypatch.setattr(environment, "MOST_STEPS", 300)
    outcome = run("Q = {}\nenv.reset()\nwhile True: print('x' * 100, env.step(0))")
    assert outcome["replay"]["length"] == 300
    assert "stopped after" in outcome["remark"]
    assert len(outcome["printed"]) < 21_000


@pytest.mark.parametrize(
    "evidence",
    [
        {"algorithm": "sarsa"},
        {"algorithm": "sarsa", "recording": base64.b64encode(b"PK\5\6" + bytes(18)).decode()},
        {"algorithm": "value_iteration", "answers": [{"values": ["one"]}]},
    ],
)
def test_damaged_evidence_is_refused(client, evidence):
    assert (
        client.post("/code/report", json={"run": {"world": "cliff"}} | evidence).status_code == 422
    )


def test_a_world_too_large_for_the_browser_says_so(client):
    asked = {"run": {"world": "car-rental"}, "algorithm": "sarsa"}
    assert "Pick a smaller one" in client.post("/code/task", json=asked).json()["detail"]


def test_the_page_is_told_just_the_presets_that_are_too_large(client):
    large = [name for name, run in presets().items() if run.compile().outcome_count > MOST_OUTCOMES]
    assert f'data-too-large="{" ".join(large)}"' in client.get("/code").text
