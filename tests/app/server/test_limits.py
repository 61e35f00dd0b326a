import json
from contextlib import ExitStack

import pytest
from starlette.websockets import WebSocketDisconnect

from bellmanlab.solvers.runtime.pacing import tick, work_time
from tests.app.server.runs import CORRIDOR, ENDLESS, ask, open_ground
from tests.servers import wait_until


def learner(**parameters):
    return json.dumps({"world": "cliff", "algorithm": {"name": "sarsa", **parameters}})


def test_a_large_body_is_refused_whether_or_not_it_is_announced(client_with):
    client = client_with(max_body_mb=0.01)
    for body in (b" " * 20_000, iter([b" " * 5000] * 4)):
        reply = client.post("/api/solve", content=body)
        assert reply.status_code == 413
        assert "BELLMANLAB_MAX_BODY_MB" in reply.json()["detail"]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("[" * 100_000, "nested"),
        (json.dumps({"world": open_ground(1025)}), "1,050,625 cells"),
        (learner(episodes=10**6 + 1), "episodes: It is 1,000,001"),
        (learner(name="value_iteration", max_iterations=10**6 + 1), "max_iterations: It is 1,0"),
        (learner(max_episode_steps=10**7 + 1), "max_episode_steps: It is 10,000,001"),
        (json.dumps({"runs": [{"world": "cliff"}], "seeds": 10_001}), "seeds: It is 10,001"),
        (json.dumps({"mdp": {"transitions": [{10**9: [[1, 0, 1, True]]}]}}), "10,000 actions"),
    ],
    ids=["nesting", "cells", "episodes", "sweeps", "steps", "seeds", "actions"],
)
def test_input_past_a_limit_is_refused(client, body, words):
    reply = client.post("/api/study" if "seeds" in words else "/api/solve", content=body)
    assert reply.status_code == 413
    assert words in reply.json()["detail"]


@pytest.mark.parametrize(("depth", "status"), [(100, 422), (200, 422), (202, 413)])
def test_json_may_be_200_levels_deep(client, depth, status):
    body = '{"world": ' * depth + "0" + "}" * depth
    assert client.post("/api/solve", content=body).status_code == status


def test_the_time_limit_returns_what_there_is(client_with):
    client = client_with(max_seconds=0.05)
    client.post("/api/solve", json=ENDLESS)  # Loads the kernel, which counts as time.
    reply = client.post("/api/solve", json=ENDLESS | {"include": ["values"]}).json()
    assert reply["status"] == "stopped"
    assert "time limit" in reply["notes"][-1]
    assert reply["values"][0][0] < 0

    with client.websocket_connect("/ws/run") as socket:
        ask(socket, "start", run=ENDLESS)
        first, second = (ask(socket, "seek", iteration=10**6) for _ in range(2))
    assert "time limit" in first["notes"][-1]
    assert 0 < first["steps"] < second["steps"]


def test_work_that_has_nothing_to_show_gets_no_overtime(client_with, monkeypatch):
    def tick_for_two_seconds(_):
        end = work_time() + 2
        while work_time() < end:
            tick()
        return {}

    monkeypatch.setattr("bellmanlab.app.routes.studies.estimate", tick_for_two_seconds)
    reply = client_with(max_seconds=0.05).post("/api/sample", json={})
    assert reply.status_code == 413
    assert "time limit" in reply.json()["detail"]


def test_a_full_server_says_when_to_retry_and_stays_healthy(client_with):
    client = client_with(max_connections=1)
    with client.websocket_connect("/ws/run"):
        reply = client.post("/api/solve", json=CORRIDOR)
        assert (reply.status_code, reply.headers["Retry-After"]) == (503, "2")
        assert "busy" in reply.json()["detail"]
        assert client.get("/healthz").status_code == 200
        with client.websocket_connect("/ws/run") as late:
            assert late.receive_json()["retry_after"] == 2
            assert late.receive()["code"] == 1013
    assert client.post("/api/solve", json=CORRIDOR).status_code == 200


def test_memory_is_refused_before_it_is_taken_and_given_back(client_with):
    client = client_with(max_memory_mb=20)
    capacity = client.app.state.capacity
    too_large = client.post("/api/solve", json={"world": open_ground(1000)})
    assert too_large.status_code == 413
    assert "BELLMANLAB_MAX_MEMORY_MB" in too_large.json()["detail"]

    run = {"world": open_ground(150), "algorithm": {"name": "sarsa"}, "include": []}
    with ExitStack() as sockets:
        replies = [
            ask(sockets.enter_context(client.websocket_connect("/ws/run")), "start", run=run)
            for _ in range(20)
        ]
        assert replies[0]["type"] == "snapshot"
        assert (replies[-1]["status"], replies[-1]["retry_after"]) == (503, 2)
        assert client.post("/api/solve", json={"world": open_ground(150)}).status_code == 503
        assert client.post("/api/solve", json=CORRIDOR).status_code == 200
    wait_until(lambda: capacity.held_bytes == capacity.connections == 0)


SOLVED_DIRECTLY = {"world": open_ground(130), "algorithm": {"name": "policy_iteration"}}
# Q has a column for every action that any state has.
WIDE = [{2000: [[1, 0, 1]]}] + [[[[1, 0, 0]]]] * 500


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("solve", SOLVED_DIRECTLY),
        ("study", {"runs": [SOLVED_DIRECTLY], "seeds": 1}),
        ("solve", {"mdp": {"transitions": WIDE}}),
        ("solve", ENDLESS | {"algorithm": {"name": "mc_control", "max_episode_steps": 10**7}}),
    ],
    ids=["factors", "factors in a study", "wide table", "long episode"],
)
def test_a_short_request_that_needs_much_memory_is_refused(client_with, path, body):
    reply = client_with(max_memory_mb=20).post(f"/api/{path}", json=body)
    assert reply.status_code == 413
    assert "BELLMANLAB_MAX_MEMORY_MB" in reply.json()["detail"]


def test_a_flood_of_unanswered_messages_closes_the_socket(client_with):
    with client_with(max_body_mb=0.01).websocket_connect("/ws/run") as socket:
        ask(socket, "start", run=ENDLESS)
        for _ in range(100):
            socket.send_json({"type": "seek", "iteration": 10**6})
        with pytest.raises(WebSocketDisconnect) as closed:
            socket.receive_json()
        assert closed.value.code == 1008
