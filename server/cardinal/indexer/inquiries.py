"""What users have asked of an unfinished index, so that the files with the answer come first."""

from __future__ import annotations

import threading
from collections import deque
from typing import Any, NamedTuple

# Typing leaves a trail of inquiries that nobody waits for any more.
_MAX_WAITING = 4
_MAX_REMEMBERED = 64


class Inquiry(NamedTuple):
    """A search or a hover."""

    # The words of a search, or the name under the pointer.
    text: str
    # The file of a hover. Empty for a search.
    path: str = ""
    # Pieces of the paths that a search's filters allow, in lower case.
    places: tuple[str, ...] = ()
    languages: tuple[str, ...] = ()

    @classmethod
    def from_json(cls, values: list[Any]) -> Inquiry:
        text, path, places, languages = values
        return cls(text, path, tuple(places), tuple(languages))

    @property
    def is_hover(self) -> bool:
        return bool(self.path)


class Inquiries:
    """Clients' threads add to it, and the writer serves it."""

    def __init__(self) -> None:
        self._searches: deque[Inquiry] = deque(maxlen=_MAX_WAITING)
        self._hovers: deque[Inquiry] = deque(maxlen=1)
        self._served: deque[Inquiry] = deque(maxlen=_MAX_REMEMBERED)
        self._changed = threading.Condition()

    def add(self, inquiry: Inquiry) -> None:
        with self._changed:
            waiting = self._waiting_like(inquiry)
            if inquiry not in self._served and inquiry not in waiting:
                waiting.append(inquiry)

    def next(self, hovers: bool) -> Inquiry | None:
        """The latest search, for which someone waits, or else the latest hover."""
        with self._changed:
            waiting = self._searches or (self._hovers if hovers else None)
            return waiting[-1] if waiting else None

    def note_served(self, inquiry: Inquiry) -> None:
        with self._changed:
            if inquiry in (waiting := self._waiting_like(inquiry)):
                waiting.remove(inquiry)
            self._served.append(inquiry)
            self._changed.notify_all()

    def await_served(self, inquiry: Inquiry, seconds: float) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: inquiry in self._served, seconds)

    def forget_served(self) -> None:
        """New files have come, and may answer an old inquiry."""
        with self._changed:
            self._served.clear()

    def _waiting_like(self, inquiry: Inquiry) -> deque[Inquiry]:
        return self._hovers if inquiry.is_hover else self._searches
