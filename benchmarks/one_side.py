"""`python -m benchmarks.one_side JOB SIDE` times one side on the current folder's files."""

import logging
import sys
import time
from pathlib import Path

from benchmarks.jobs import JOBS

QUICK_SECONDS = 3
MOST_CALLS = 5


def measure(set_up):
    """The call's seconds, and what to add to its process's so that it holds one whole call.

    Of a quick call the best of several counts, and so not what it imports on first use.
    """
    run, times = set_up(), []
    while len(times) < MOST_CALLS and sum(times) < QUICK_SECONDS:
        start, returned = time.perf_counter(), run()
        times.append(time.perf_counter() - start)
    whole = min(times) * (returned if isinstance(returned, float) else 1)
    return whole, whole - min(times) - sum(times[1:])


if __name__ == "__main__":
    logging.getLogger("lexrel").setLevel(logging.ERROR)
    seconds = measure(getattr(JOBS[sys.argv[1]], sys.argv[2]))
    Path("seconds").write_text(" ".join(map(str, seconds)))
