"""From a map to its optimal values, and one sweep, against QuantEcon."""

import http.client
import secrets
from contextlib import closing
from functools import partial

import numpy as np
import orjson

from bellmanlab.solvers.algorithms.clock import Moment
from bellmanlab.solvers.run.runner import Runner
from bellmanlab.solvers.run.segment import list_segments
from bellmanlab.solvers.run.solve import solve
from bellmanlab.solvers.run.spec import Run
from benchmarks.quantecon_peer import Peer, solve_map
from benchmarks.timing import header, milliseconds, race, ratio, row
from benchmarks.worlds import FAMILIES, OTHER_RULES
from tests.servers import Server

TOLERANCE = 1e-6
SIDES, GAMMAS = (16, 64, 256, 1024), (0.9, 0.99, 0.999)
# A peer that needs longer is stopped, and the ratio is a lower bound.
PATIENCE = 10
SWEEPS = 50


def ours(world):
    return solve(Run.model_validate({"world": world, "include": ["values"]}))


def through_rest(connection, world):
    connection.request("POST", "/api/solve", orjson.dumps({"world": world, "include": ["values"]}))
    return orjson.loads(connection.getresponse().read())


def compare(connection, world):
    """Our time, and the peer's over ours in process and through REST."""
    peers = [partial(solve_map, world, way, TOLERANCE, PATIENCE) for way in ("vi", "mpi")]
    own, rest, *theirs = race(
        partial(ours, world), partial(through_rest, connection, world), *peers
    )
    values = own.result.tables["values"]
    assert own.result.facts["status"] == rest.result["status"] == "converged"
    for states, their_values in (timed.result for timed in theirs if timed.result):
        assert np.abs(values[states] - their_values).max() <= 2 * TOLERANCE
    best = min(theirs, key=lambda timed: timed.seconds)
    bound = "" if best.result else ">"
    ratios = [bound + ratio(best.seconds / timed.seconds) for timed in (own, rest)]
    return f"{milliseconds(own.seconds)}, **{ratios[0]}**, {ratios[1]}"


def exact_solutions(connection):
    yield from header("World", *(f"gamma {gamma}" for gamma in (*GAMMAS, 1)))
    for side in SIDES:
        for name, family in FAMILIES.items():
            world = family(side, secrets.randbits(32))
            cells = [compare(connection, world | {"gamma": gamma}) for gamma in GAMMAS]
            (undiscounted,) = race(partial(ours, world | {"gamma": 1}))
            assert undiscounted.result.facts["status"] == "converged"
            yield row(f"{name} {side}x{side}", *cells, milliseconds(undiscounted.seconds))


def compare_sweeps(world):
    algorithm = {"name": "value_iteration", "tolerance": 1e-12}
    segments = list_segments(Run.model_validate({"world": world, "algorithm": algorithm}))
    peer = Peer(world)

    def our_sweeps():
        runner = Runner(segments)
        runner.play(Moment(count=SWEEPS))
        return runner.process.values()[peer.states]

    own, theirs = race(our_sweeps, partial(peer.sweep, SWEEPS))
    assert np.abs(own.result - theirs.result).max() <= 1e-12
    nanoseconds = own.seconds / SWEEPS / len(peer.states) * 1e9
    return f"{nanoseconds:.1f} ns, **{ratio(theirs.seconds / own.seconds)}**"


def sweeps():
    yield from header("One sweep, a state", *(f"{side}x{side}" for side in SIDES))
    for name, family in FAMILIES.items():
        worlds = (family(side, secrets.randbits(32)) | {"gamma": 0.99} for side in SIDES)
        yield row(name, *map(compare_sweeps, worlds))


def other_rules(connection):
    yield from header("Open 256x256, gamma 0.99", "To optimal values", "One sweep, a state")
    for name, rules in OTHER_RULES.items():
        world = FAMILIES["open"](256, secrets.randbits(32)) | {"gamma": 0.99} | rules
        yield row(name, compare(connection, world), compare_sweeps(world))


def report():
    compare_sweeps(FAMILIES["open"](8, 0))  # compiles both sides
    with (
        Server() as server,
        closing(http.client.HTTPConnection("127.0.0.1", server.port)) as connection,
    ):
        server.wait_until_ready()
        yield from exact_solutions(connection)
        yield ""
        yield from sweeps()
        yield ""
        yield from other_rules(connection)
