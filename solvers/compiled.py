"""The decorators that turn a Python function into machine code.

Compiled code allocates nothing, checks no bounds and releases the GIL. It never uses fast-math,
so a run gives the same numbers on every processor.
"""

import hashlib
import inspect
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core.compiler import Compiler

Function = TypeVar("Function", bound=Callable[..., Any])

# Without reference counting (_nrt), handing an array to a helper costs nothing.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "_nrt": False}
_OPTIONS["no_cfunc_wrapper"] = True
# Lets the compiler work on several actions in one instruction. It changes no result.
numba.config.SLP_VECTORIZE = 1  # type: ignore[attr-defined]
_CACHE_ROOT = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("bellmanlab"))


@cache
def _cache_folder(package: Path) -> Path:
    """Named after all compiled sources in reach: numba misses an edit to a callee's file."""
    files = sorted({*package.glob("*.py"), *Path(__file__).parent.glob("*.py")})
    sources = (file.read_bytes() for file in files)
    compiled = b"".join(source for source in sources if b"solvers.compiled import" in source)
    return _CACHE_ROOT / hashlib.sha256(compiled).hexdigest()[:16]


class _UnaliasedCompiler(Compiler):
    def define_pipelines(self) -> Any:
        self.state.flags.noalias = True
        return super().define_pipelines()  # type: ignore[no-untyped-call]


def kernel(function: Function, compiler: type[Compiler] = Compiler) -> Function:
    """An entry point called from Python, cached on disk."""
    folder = _cache_folder(Path(inspect.getfile(function)).parent)
    numba.config.CACHE_DIR = str(folder)  # type: ignore[attr-defined]
    return cast(Function, numba.njit(cache=True, pipeline_class=compiler, **_OPTIONS)(function))


def unaliased_kernel(function: Function) -> Function:
    """A kernel whose arguments never share memory, so that it may keep them in registers."""
    return kernel(function, _UnaliasedCompiler)


def inline(function: Function) -> Function:
    """A helper that is pasted into the kernels that call it, where constants simplify it."""
    options = {**_OPTIONS, "no_cpython_wrapper": True}
    return cast(Function, numba.njit(forceinline=True, **options)(function))
