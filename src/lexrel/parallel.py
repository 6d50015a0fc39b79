"""Work in blocks, on all cores."""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Output = TypeVar("Output")


@cache
def cores() -> int:
    """Those that this process may use, which in a container are fewer than the machine's."""
    from loky import cpu_count

    return int(cpu_count())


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
    with pools.limit(limits=1, user_api="blas"), ThreadPoolExecutor(cores()) as pool:
        if isinstance(items, Sized) and len(items) == 1:
            yield from map(work, items)
            return
        try:
            for item in items:
                pending.append(pool.submit(work, item))
                if len(pending) > 2 * cores():
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            for future in pending:
                future.cancel()


def blocks(total: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, total)) for start in range(0, total, size)]
