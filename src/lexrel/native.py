"""Compiled kernels, and running them on all cores."""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar, cast

import numba
from threadpoolctl import ThreadpoolController

Function = TypeVar("Function", bound=Callable[..., Any])
Item = TypeVar("Item")
Output = TypeVar("Output")

CORES: int = numba.config.NUMBA_NUM_THREADS


def kernel(function: Function) -> Function:
    """Compile on first use, keep the machine code on disk, and release the GIL."""
    # These flags let loops vectorise and keep the meaning of infinity.
    flags = {"reassoc", "contract", "nsz", "arcp"}
    compile_ = numba.njit(cache=True, nogil=True, error_model="numpy", fastmath=flags)
    return cast(Function, compile_(function))


@cache
def _thread_pools(has_scipy: bool) -> ThreadpoolController:
    """Found again once SciPy has loaded its own BLAS."""
    return ThreadpoolController()


def in_parallel(work: Callable[[Item], Output], items: Iterable[Item]) -> Iterator[Output]:
    """Map on all cores, in order, with one BLAS thread for each and few items in flight.

    Results do not depend on the number of cores, and Ctrl-C waits only for the items in flight.
    """
    pending: deque[Future[Output]] = deque()
    pools = _thread_pools("scipy.linalg" in sys.modules)
    with pools.limit(limits=1, user_api="blas"), ThreadPoolExecutor(CORES) as pool:
        try:
            for item in items:
                pending.append(pool.submit(work, item))
                if len(pending) > 2 * CORES:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            for future in pending:
                future.cancel()


def blocks(total: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, total)) for start in range(0, total, size)]
