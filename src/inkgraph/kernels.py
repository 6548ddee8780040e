"""How numba kernels are compiled, and how they are spread over threads."""

import hashlib
import logging
import os
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.registry import cpu_target

Function = TypeVar("Function", bound=Callable[..., Any])
Item = TypeVar("Item")
Result = TypeVar("Result")

_PACKAGE = Path(__file__).parent
_PRIVATE = ("_nrt", "no_cpython_wrapper", "no_cfunc_wrapper")
_OPTIONS = cpu_target.options
_PAUSE = 30.0  # seconds without compiling, after which it is announced again


def kernel(function: Function) -> Function:
    """Compile `function` on first use, cache it on disk and run it without the GIL."""
    return cast(Function, _cached(function))


def borrowing_kernel(function: Function) -> Function:
    """A kernel that allocates nothing, and so need not count references to the arrays it slices."""
    return cast(Function, _cached(function, _nrt=False))


def inner_kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """A borrowing kernel that only other kernels call. It compiles faster with no Python entry."""
    return _compiled(function, _nrt=False, no_cpython_wrapper=True)


@cache
def source_digest(*patterns: str) -> str:
    """A digest of the package's files that match, which changes whenever their code does."""
    paths = sorted(path for pattern in patterns for path in _PACKAGE.glob(pattern))
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()


def _compiled(function: Callable[..., Any], **options: Any) -> Any:
    options |= {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    # Options that numba does not promise to keep only save time, so any that it lacks are left out.
    kept = {k: v for k, v in options.items() if k not in _PRIVATE or hasattr(_OPTIONS, k)}
    return numba.njit(**kept)(function)


def _cached(function: Callable[..., Any], **options: Any) -> Any:
    # numba watches only the kernel's own file, so its name stands for the others that it may use.
    folder = "/".join(function.__module__.split(".")[1:-1])
    digest = source_digest("lanes.py", "graph/geometry.py", f"./{folder}/*.py")
    function.__qualname__ += f"_{digest[:8]}" + "_checked" * bool(numba.config.BOUNDSCHECK)  # type: ignore[attr-defined]
    try:
        return _compiled(function, cache=True, **options)
    except RuntimeError:  # neither the package's folder nor the user's cache can be written
        return _compiled(function, **options)


class _Announcer(event.Listener):
    """Says why a job is slow the first time, also in a process that has compiled for others."""

    quiet_until = 0.0

    def on_start(self, started: Any) -> None:
        if started.data["dispatcher"].py_func.__module__.startswith("inkgraph."):
            if time.monotonic() >= self.quiet_until:
                logging.getLogger("inkgraph").warning(
                    "inkgraph is compiling its kernels for this kind of job. "
                    "That takes some seconds, the first time only."
                )
            self.quiet_until = time.monotonic() + _PAUSE

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _ANNOUNCER := _Announcer())


def thread_count(n_jobs: int | None) -> int:
    """Threads for scikit-learn's `n_jobs`: None is one, and -1 is every core."""
    cores = (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    )
    return max(1, cores + 1 + n_jobs) if n_jobs and n_jobs < 0 else n_jobs or 1


def map_threads(
    function: Callable[[Item], Result], items: Sequence[Item], n_jobs: int | None
) -> list[Result]:
    """`function` of each item, in order. A pool lives for one call, so forking stays safe."""
    threads = min(thread_count(n_jobs), len(items))
    if threads <= 1:
        return [function(item) for item in items]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(function, items))
