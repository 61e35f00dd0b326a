"""Timing side by side, and the tables that it is printed in."""

import time
from typing import Any, NamedTuple

MOST_TRIES, SECONDS_AN_ENTRANT = 9, 0.5


class Timed(NamedTuple):
    seconds: float
    result: Any


def timed(work):
    began = time.perf_counter()
    result = work()
    return Timed(time.perf_counter() - began, result)


def race(*entrants):
    """They take turns, and each keeps its best time. A slow one has fewer tries."""
    tries = [[] for _ in entrants]
    for _ in range(MOST_TRIES):
        for entrant, own in zip(entrants, tries, strict=True):
            if sum(each.seconds for each in own) < SECONDS_AN_ENTRANT:
                own.append(timed(entrant))
    return [min(own, key=lambda each: each.seconds) for own in tries]


def milliseconds(seconds):
    return f"{seconds * 1000:,.{2 if seconds < 0.001 else 1 if seconds < 0.1 else 0}f} ms"


def ratio(times):
    return f"{times:,.{1 if times < 20 else 0}f}x"


def row(*cells):
    return f"| {' | '.join(map(str, cells))} |"


def header(*cells):
    yield row(*cells)
    yield "|" + "---|" * len(cells)


def print_table(title, figures):
    print(*header(title, "Measured"), *(row(*each) for each in figures.items()), "", sep="\n")
