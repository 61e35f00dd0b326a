"""A first solve, in a new process with no kernel in the cache, as in a hosted notebook."""

import os
import subprocess
import sys
from functools import partial
from tempfile import TemporaryDirectory

from benchmarks.timing import header, milliseconds, race, ratio, row, timed
from benchmarks.worlds import open_ground

IMPORTS = "import numba, scipy.sparse.linalg"
SOLVES = {
    "4x3 world, exact": '"russell-norvig"',
    "Cliff, value iteration": '"cliff", "value_iteration"',
    "FrozenLake, policy iteration": '"frozen-lake", "policy_iteration"',
    "Taxi, exact": '"taxi"',
    "Blackjack, exact": '"blackjack"',
    "Gambler, exact": '"gambler"',
    "Cliff, Q-learning": '"cliff", "q_learning"',
    "Open ground, 64x64, exact": repr(open_ground(64, seed=0) | {"gamma": 0.99}),
    "Car rental, exact": '"car-rental"',
}


def run_python(code, cache):
    subprocess.run(
        [sys.executable, "-c", code], env=os.environ | {"NUMBA_CACHE_DIR": cache}, check=True
    )


def report():
    yield from header("Solve", "First", "Against the imports", "In a second process")
    for name, arguments in SOLVES.items():
        code = f"import bellmanlab as bl; bl.solve({arguments}).values"
        with TemporaryDirectory() as cache:
            [imports] = race(partial(run_python, IMPORTS, cache))
            first, second = (timed(partial(run_python, code, cache)).seconds for _ in range(2))
        yield row(name, milliseconds(first), ratio(first / imports.seconds), milliseconds(second))
