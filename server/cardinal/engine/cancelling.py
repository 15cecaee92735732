"""Stop a query whose answer nobody wants any more."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from contextvars import ContextVar

_check: ContextVar[Callable[[], bool] | None] = ContextVar("is_cancelled", default=None)


@contextlib.contextmanager
def cancellable(is_unwanted: Callable[[], bool]) -> Iterator[None]:
    """Within the block, this thread's queries raise `Cancelled` soon after `is_unwanted()`."""
    token = _check.set(is_unwanted)
    try:
        yield
    finally:
        _check.reset(token)


def is_cancelled() -> bool:
    check = _check.get()
    return check is not None and check()
