"""Patience with unreliable services."""

import time
from collections.abc import Callable


def retry_with_backoff(action: Callable[[], str], attempts: int = 4, delay: float = 0.2) -> str:
    """Repeat a failing network call, waiting twice as long after each failure."""
    for attempt in range(attempts - 1):
        try:
            return action()
        except ConnectionError:
            time.sleep(delay * 2**attempt)
    return action()
