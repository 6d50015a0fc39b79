"""Compiled kernels."""

from collections.abc import Callable
from functools import cache
from threading import Lock
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])
_first_use = Lock()


def kernel(function: Function) -> Function:
    """Compile on first use, keep the machine code on disk, and release the GIL."""
    return cast(Function, _Kernel(function))


class _Kernel:
    """Puts off importing numba, which takes longer than a small job."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def __call__(self, *arguments: Any) -> Any:
        return self._compiled()(*arguments)

    @property
    def _numba_type_(self) -> Any:
        """What numba asks when one kernel calls another."""
        return self._compiled()._numba_type_

    def _compiled(self) -> Any:
        with _first_use:
            return _dispatcher(self._function)


@cache
def _dispatcher(function: Callable[..., Any]) -> Any:
    import numba

    # These flags let loops vectorise and keep the meaning of infinity.
    flags = {"reassoc", "contract", "nsz", "arcp"}
    return numba.njit(cache=True, nogil=True, error_model="numpy", fastmath=flags)(function)
