"""Let a slow request stand aside for a new one.

Threads share Python's lock, and SQLite gives it up for every row. Beside a thread that computes, a
search would wait its turn thousands of times.
"""

from __future__ import annotations

import contextlib
import threading
import time
from collections.abc import Callable, Iterator

# After this long, a request stands aside for later ones. Most have ended by then.
_SLOW_SECONDS = 0.05
# Others stand aside for a request until it is this old, so that two slow ones share the time.
_NEW_SECONDS = 0.2
# However many new requests come, a slow one stands aside for at most this share of its time.
_MAX_SHARE_ASIDE = 0.8


class Turns:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        # When each running request began.
        self._began: list[float] = []
        self._ended = threading.Condition()

    @contextlib.contextmanager
    def taking(self) -> Iterator[Callable[[], None]]:
        """Yields what the request must call now and then. That waits for new requests to end."""
        began, aside = self._clock(), 0.0

        def is_overtaken() -> bool:
            latest = max(self._began)
            return latest > began and self._clock() - latest < _NEW_SECONDS

        def give_way() -> None:
            nonlocal aside
            now = self._clock()
            if now - began > _SLOW_SECONDS and aside < _MAX_SHARE_ASIDE * (now - began):
                with self._ended:
                    if is_overtaken():
                        self._ended.wait_for(lambda: not is_overtaken(), _NEW_SECONDS)
                        aside += self._clock() - now

        with self._ended:
            self._began.append(began)
        try:
            yield give_way
        finally:
            with self._ended:
                self._began.remove(began)
                self._ended.notify_all()
