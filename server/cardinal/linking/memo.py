"""Remember answers across files, without letting the order of linking show in any result."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any, Protocol, TypeVar

from cardinal.linking.project import Project

# Far deeper than real chains of re-exports and types, and well within Python's stack.
_MAX_DEPTH = 48
_MAX_SHARED = 60_000

# An answer, what it consulted, and how deep its computation went.
_Entry = tuple[Any, tuple[int, ...], int]


class Memo:
    """Answers a question that leads back to itself, or too deep, with `()`.

    An answer that was cut short in that way depends on where the questioning began, so it is kept
    only while the first question is open; that question's own answer lasts until the next file.
    All others are shared between files.
    """

    def __init__(self, project: Project) -> None:
        self._project = project
        self._shared: dict[tuple[Any, ...], _Entry] = {}
        # The answers that were cut short, and which of them go when the first question closes.
        self._cut_short: dict[tuple[Any, ...], _Entry] = {}
        self._partial: list[tuple[Any, ...]] = []
        # The first questions of this file, whose `consulted` already holds what they took.
        self._answered: dict[tuple[Any, ...], Any] = {}
        self._open: set[tuple[Any, ...]] = set()
        self._deepest = 0
        self._cuts = 0

    def begin_file(self) -> None:
        self._project.consulted = set()
        self._cut_short.clear()
        self._answered.clear()
        self._partial.clear()
        self._open.clear()
        if len(self._shared) > _MAX_SHARED:
            self._shared.clear()

    def ask(self, question: tuple[Any, ...]) -> Any:
        """The result of `question[0](*question[1:])`."""
        depth = len(self._open)
        if not depth and (answer := self._answered.get(question)) is not None:
            return answer
        if self._cut_short and (entry := self._cut_short.get(question)) is not None:
            self._cuts += 1
        elif (entry := self._shared.get(question)) is None or depth + entry[2] > _MAX_DEPTH:
            if depth >= _MAX_DEPTH or question in self._open:
                self._cuts += 1
                return ()
            entry = self._compute(question, depth)
        answer, consulted, height = entry
        self._project.consulted.update(consulted)
        if not depth:
            self._answered[question] = answer
        elif depth + height > self._deepest:
            self._deepest = depth + height
        return answer

    def _compute(self, question: tuple[Any, ...], depth: int) -> _Entry:
        project = self._project
        consulted, deepest, cuts = project.consulted, self._deepest, self._cuts
        project.consulted, self._deepest = set(), depth + 1
        self._open.add(question)
        answer = question[0](*question[1:])
        self._open.remove(question)
        entry = answer, tuple(project.consulted), self._deepest - depth
        project.consulted, self._deepest = consulted, deepest
        if cuts == self._cuts:
            self._shared[question] = entry
        elif depth:
            self._cut_short[question] = entry
            self._partial.append(question)
        else:
            self._cut_short[question] = entry
            while self._partial:
                del self._cut_short[self._partial.pop()]
        return entry


class _HasMemo(Protocol):
    memo: Memo


Method = TypeVar("Method", bound=Callable[..., Any])


def remembered(method: Method) -> Method:
    """Cache a method of an object that has a `memo`. Arguments are positional and hashable.

    If the method can call itself, however indirectly, it must return a tuple.
    """

    @wraps(method)
    def ask(self: _HasMemo, *arguments: Any) -> Any:
        return self.memo.ask((method, self, *arguments))

    return ask  # type: ignore[return-value]
