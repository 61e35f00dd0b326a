"""The decorators that turn a Python function into machine code.

Compiled code allocates nothing, checks no bounds and releases the GIL. A run gives the same
numbers on every processor, but for the last digit of a backup in dense matrices.
"""

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar, cast, get_type_hints

import numba
import platformdirs
from numba.core.compiler import Compiler
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher

from .interpreter import Interpreter
from .pacing import tick

Function = TypeVar("Function", bound=Callable[..., Any])

# Without reference counting (_nrt), handing an array to a helper costs nothing.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_CACHE_ROOT = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("bellmanlab"))


@cache
def _digest(function: FunctionType) -> str:
    """Of all the code and constants that are compiled in: numba misses an edit to a callee."""
    code = function.__code__
    used = [function.__globals__.get(name) for name in code.co_names]
    callees = [_digest(one.py_func) for one in used if isinstance(one, CPUDispatcher)]
    constants = [one for one in used if isinstance(one, int | float | tuple)]
    parts = code.co_code, code.co_names, code.co_consts, callees, constants, _classes(function)
    return hashlib.sha256(repr((parts, _OPTIONS)).encode()).hexdigest()[:16]


@cache
def _classes(annotated: Any) -> list[Any]:
    """The named tuples that it takes. A cache that names one that has moved cannot be read."""
    hints = get_type_hints(annotated).values()
    return [(hint, _classes(hint)) for hint in hints if hasattr(hint, "_fields")]


@contextmanager
def _numba_settings(**settings: Any) -> Iterator[None]:
    """They are global, so the user's own are put back."""
    with global_compiler_lock:
        before = {name: getattr(numba.config, name) for name in settings}
        vars(numba.config).update(settings)
        try:
            yield
        finally:
            vars(numba.config).update(before)


class _Kernel(CPUDispatcher):
    interpreter: Interpreter | None = None

    @property
    def folder(self) -> Path:
        return _CACHE_ROOT / _digest(self.py_func)

    def __call__(self, *arguments: Any) -> Any:
        tick()
        if self.interpreter and self.interpreter.suits(arguments) and not self.folder.exists():
            return self.interpreter.run(arguments)
        self.interpreter = None
        return super().__call__(*arguments)

    def compile(self, signature: Any) -> Any:
        # SLP lets the compiler work on several actions in one instruction. It changes no result.
        with _numba_settings(CACHE_DIR=str(self.folder), SLP_VECTORIZE=1):
            self.enable_caching()
            return super().compile(signature)


class _UnaliasedCompiler(Compiler):
    def define_pipelines(self) -> Any:
        self.state.flags.noalias = True
        return super().define_pipelines()  # type: ignore[no-untyped-call]


def kernel(function: Function, compiler: type[Compiler] = Compiler) -> Function:
    """An entry point called from Python, cached on disk. Each call first gives way to others."""
    if numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
        return function
    options = {"nopython": True, **_OPTIONS}
    dispatcher = cast(Any, _Kernel)(function, {}, options, compiler)
    # A learner's kernel runs for as long as it is asked to, however small its arrays.
    dispatcher.interpreter = Interpreter(dispatcher.py_func) if compiler is Compiler else None
    return cast(Function, dispatcher)


def unaliased_kernel(function: Function) -> Function:
    """A kernel whose arguments never share memory, so that it may keep them in registers."""
    return kernel(function, _UnaliasedCompiler)


def inline(function: Function) -> Function:
    """A helper that is pasted into the kernels that call it, where constants simplify it."""
    options: dict[str, Any] = {**_OPTIONS, "no_cpython_wrapper": True}
    return cast(Function, numba.njit(forceinline=True, **options)(function))


def inline_reduction(function: Function) -> Function:
    """A helper that may sum in any order, so its last digit depends on the processor."""
    options: dict[str, Any] = {**_OPTIONS, "no_cpython_wrapper": True, "fastmath": {"reassoc"}}
    return cast(Function, numba.njit(forceinline=True, **options)(function))


def inline_view(function: Function) -> Function:
    """A helper that returns part of an array, which numba allows only once it is pasted in."""
    return cast(Function, numba.njit(inline="always")(function))


def specialized(
    is_usual: Callable[[Any], bool], decorate: Callable[[Any], Any] = kernel
) -> Callable[[Function], Function]:
    """A decorator for kernels of one argument, which compiles a second copy for the usual case.

    What `is_usual` has checked is a constant in that copy, so loops unroll and branches go.
    """

    def with_usual_case(function: Function) -> Function:
        # Globals, because numba cannot cache a closure over compiled functions.
        names = {"__name__": __name__, "_is_usual": is_usual, "_body": inline(function)}
        both = FunctionType(_both_cases.__code__, names, function.__name__)
        both.__qualname__, both.__doc__ = function.__qualname__, function.__doc__
        return cast(Function, decorate(both))

    return with_usual_case


_is_usual: Any = None
_body: Any = None


def _both_cases(argument: Any) -> None:
    _body(argument) if _is_usual(argument) else _body(argument)  # noqa: RUF034
