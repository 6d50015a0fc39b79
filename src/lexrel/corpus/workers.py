"""Maps a function over tasks in local processes or on a Dask cluster.

Tasks carry their data and results come back whole, so workers need no shared disk.
"""

import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, TypeVar

from lexrel.errors import LexrelError, needing
from lexrel.progress import note

Output = TypeVar("Output")
Task = tuple[Any, ...]
_RESTARTS = 3
_ENVIRONMENT = {
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e15",  # or loky takes a loaded model for a leak, and restarts
}


@dataclass(frozen=True)
class Workers:
    count: int
    scheduler: str | None = None

    def map(self, function: Callable[..., Output], tasks: Iterable[Task]) -> Iterator[Output]:
        """In order, with few tasks in flight. A task whose worker dies is run again."""
        waiting = iter(tasks)
        if self.scheduler:
            return _on_dask(self.scheduler, function, waiting)
        first = list(islice(waiting, 2))
        if self.count == 1 or len(first) < 2:
            return (function(*task) for task in chain(first, waiting))
        return _in_processes(self.count, function, chain(first, waiting))


def _in_order(
    submit: Callable[[Task], Any], tasks: Iterator[Task], ahead: int, pending: deque[Task]
) -> Iterator[Any]:
    """`pending` holds the tasks that are taken and not yet answered."""
    futures = deque(map(submit, pending))
    while True:
        for task in islice(tasks, ahead - len(pending)):
            pending.append(task)
            futures.append(submit(task))
        if not futures:
            return
        result = futures.popleft().result()
        pending.popleft()
        yield result


def _in_processes(
    count: int, function: Callable[..., Output], tasks: Iterator[Task]
) -> Iterator[Output]:
    # Unlike multiprocessing, loky does not run the user's script again in each worker.
    from loky import get_reusable_executor

    pending: deque[Task] = deque()
    for _ in range(_RESTARTS):
        pool = get_reusable_executor(count, env=_ENVIRONMENT, initializer=_ignore_interrupts)
        try:
            submit = lambda task, pool=pool: pool.submit(function, *task)  # noqa: E731
            yield from _in_order(submit, tasks, 2 * count, pending)
            return
        except BrokenExecutor:
            note("A worker died. Its work is done again.")
        finally:
            if pending:
                pool.shutdown(kill_workers=True)
    raise LexrelError("The workers keep dying, probably for lack of memory. Give fewer --workers.")


def _ignore_interrupts() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _on_dask(
    address: str, function: Callable[..., Output], tasks: Iterator[Task]
) -> Iterator[Output]:
    with needing("dask", "--scheduler"):
        from distributed import Client, KilledWorker
        from distributed.client import ClosedClientError
        from distributed.comm import CommClosedError
    try:
        client = Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise LexrelError(f"Cannot reach a Dask scheduler at {address}: {error}.") from error
    with client:
        threads = sum(client.nthreads().values())
        if not threads:
            note(f"Waiting for a worker to join {address}.")
        try:
            submit = lambda task: client.submit(function, *task, pure=False)  # noqa: E731
            yield from _in_order(submit, tasks, 2 * max(threads, 4), deque())
        except (KilledWorker, ImportError) as error:
            raise LexrelError(
                f"The Dask workers failed ({error}). Each needs this lexrel, and enough memory."
            ) from error
        except (CancelledError, ClosedClientError, CommClosedError) as error:
            raise LexrelError(
                f"The Dask scheduler at {address} is gone. Start it, and run the command again."
            ) from error
