"""Shortens the start and the end of a command's process, which outlast a small job."""

import atexit
import gc
import sys

_OBJECTS_BETWEEN_COLLECTIONS = 10_000


class _NoPandas:
    def find_spec(self, name: str, *_: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


def shorten() -> None:
    """Only for a process of lexrel's own."""
    # Imports make many objects and no garbage, and the system frees memory faster than Python.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    import pyarrow as pa

    # Arrow's first array imports pandas, if that is installed. No command needs it.
    sys.meta_path.insert(0, finder := _NoPandas())
    pa.array([])
    sys.meta_path.remove(finder)
