"""How long work gives way: it calls `tick` every few milliseconds, and its host decides."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_on_tick: ContextVar[Callable[[], None]] = ContextVar("on_tick", default=lambda: None)


class OutOfTime(Exception):
    """Raised from a tick: stop, and report what there is."""


def tick() -> None:
    _on_tick.get()()


@contextmanager
def paced(on_tick: Callable[[], None]) -> Iterator[None]:
    """Call `on_tick` between slices of work. It may block, show progress or raise."""
    token = _on_tick.set(on_tick)
    try:
        yield
    finally:
        _on_tick.reset(token)
