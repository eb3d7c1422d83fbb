"""Compiling a loop with numba, whose cache may be damaged. Import this module on first use."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from inspect import isfunction
from pickle import UnpicklingError
from typing import Any, TypeVar, cast

from workbench.filters.common.clock import off_the_clock

with off_the_clock():
    from numba import njit
    from numba.core.caching import FunctionCache
    from numba.extending import register_jitable

F = TypeVar("F", bound=Callable[..., object])
_FAULTS = (EOFError, UnpicklingError, OSError)


class _ForgivingCache(FunctionCache):
    """A file that was cut short is written again, and a full disk only costs the time."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        with suppress(*_FAULTS):
            return super().load_overload(sig, target_context)
        with suppress(OSError):
            self.flush()
        return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(*_FAULTS):
            super().save_overload(sig, data)


def compiled(function: F) -> F:
    loop: Any = njit(function, nogil=True, error_model="numpy")
    if loop is function:  # NUMBA_DISABLE_JIT is set.
        return function
    loop.compile = off_the_clock()(loop.compile)
    with suppress(RuntimeError):  # No folder can be written to, so each process compiles anew.
        loop._cache = _ForgivingCache(function)
    return cast(F, loop)


@cache
def compiled_twin(function: F) -> F:
    """A compiled copy of a plain function, which may call the others of its module."""
    for each in function.__globals__.values():
        if isfunction(each) and each.__module__ == function.__module__:
            _callable_from_loops(each)
    return compiled(function)


_callable_from_loops = cache(register_jitable(error_model="numpy"))
