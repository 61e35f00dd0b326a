"""How long work gives way to its host, which may make it wait, show progress or cancel it.

Every call of a kernel ticks. Cancelled work is thrown away, so that may happen at any tick. Work
that is out of time still reports what it has, so it stops only where its state is whole.
"""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager
from contextvars import ContextVar
from time import thread_time
from typing import Generic, TypeVar

from .errors import OutOfTime

T = TypeVar("T")

_on_tick: ContextVar[Callable[[], None] | None] = ContextVar("on_tick", default=None)
_is_stoppable = ContextVar("is_stoppable", default=False)
_elsewhere = threading.local()


def tick() -> None:
    """Give way. The time limit is left for the next `stopping_point`, except in `stoppable`."""
    try:
        stopping_point()
    except OutOfTime:
        if _is_stoppable.get():
            raise


def stopping_point() -> None:
    """A tick between two changes, which raises `OutOfTime` if the host does."""
    if on_tick := _on_tick.get():
        on_tick()


def has_host() -> bool:
    return _on_tick.get() is not None


def stoppable() -> AbstractContextManager[None]:
    """For work that changes nothing until it returns: each of its ticks is a stopping point."""
    return _Setting(_is_stoppable, True)


def with_overtime() -> AbstractContextManager[None]:
    """Undoes `stoppable`, for work that catches `OutOfTime` and then reports what it has."""
    return _Setting(_is_stoppable, False)


def paced(on_tick: Callable[[], None]) -> AbstractContextManager[None]:
    """Call `on_tick` between slices of work. It may block, show progress or raise."""
    return _Setting(_on_tick, on_tick)


class _Setting(Generic[T]):
    """A class, since every step of a run enters two, and a generator would cost far more."""

    def __init__(self, variable: ContextVar[T], value: T) -> None:
        self._variable, self._value = variable, value

    def __enter__(self) -> None:
        self._token = self._variable.set(self._value)

    def __exit__(self, *_: object) -> None:
        self._variable.reset(self._token)


def work_time() -> float:
    """This thread's processor time, and that of other processes while they worked for it."""
    return thread_time() + float(getattr(_elsewhere, "seconds", 0))


def count_as_work(seconds: float) -> None:
    _elsewhere.seconds = getattr(_elsewhere, "seconds", 0) + seconds
