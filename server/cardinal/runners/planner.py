"""Find each test's suite, and the fewest commands that run a list of tests."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path

from cardinal.languages import family_of, language_of
from cardinal.runners import cargo, dotnet, go, jvm, node, phpunit, plain, python, ruby
from cardinal.runners.commands import RunnerCommand
from cardinal.runners.manifests import Manifests
from cardinal.runners.suite import Arguments, Suite

_FINDERS: dict[str, Callable[[Manifests, str], Suite | None]] = {
    "python": python.find_suite,
    "javascript": node.find_suite,
    "go": go.find_suite,
    "rust": cargo.find_suite,
    "ruby": ruby.find_suite,
    "php": phpunit.find_suite,
    **dict.fromkeys(("java", "kotlin"), jvm.find_suite),
    "csharp": dotnet.find_suite,
    "dart": plain.find_dart_suite,
    "swift": plain.find_swift_suite,
}
# Windows allows a batch file 8,191 characters, and Linux allows one argument 128 KB.
_MAX_CHARACTERS = 7_000 if os.name == "nt" else 100_000


class Planner:
    """It remembers what it has read, so make a new one for each question."""

    def __init__(self, root: Path) -> None:
        self._manifests = Manifests(root)
        self.suite_of = cache(self._find_suite)

    def commands(self, tests: Iterable[str], whole: Iterable[str] = ()) -> list[RunnerCommand]:
        """Commands for `tests`, and for the whole suite of each test in `whole`.

        They keep the order of the tests. A test for which `suite_of` is None gets none.
        """
        tests, whole = list(tests), list(whole)
        widened = set(map(self.suite_of, whole))
        suites: dict[Suite, list[str]] = {}
        for test in dict.fromkeys([*tests, *whole]):
            if suite := self.suite_of(test):
                suites.setdefault(suite, []).append(test)
        commands = []
        for suite, own in suites.items():
            parts = self._whole(suite, own, tests) if suite in widened else self._select(suite, own)
            commands += [suite.command(arguments) for arguments in parts]
        return list(dict.fromkeys(commands))

    def _find_suite(self, test: str) -> Suite | None:
        find = _FINDERS.get(family_of(language_of(test)) or "")
        return find(self._manifests, test) if find else None

    def _whole(self, suite: Suite, own: Sequence[str], asked: Sequence[str]) -> list[Arguments]:
        """What the runner finds by itself, and of the rest what was asked for."""
        missed = [test for test in own if not suite.discovers(self._manifests, test)]
        if len(missed) == len(own):
            return self._select(suite, own)
        named = sorted(set(missed).intersection(asked))
        return [suite.everything(), *(self._select(suite, named) if named else ())]

    def _select(self, suite: Suite, tests: Sequence[str]) -> list[Arguments]:
        commands = list(suite.select(self._manifests, tests))
        longest = max(sum(len(word) + 3 for word in each) for each in commands)
        if longest <= _MAX_CHARACTERS or len(tests) == 1:
            return commands
        half = len(tests) // 2
        return self._select(suite, tests[:half]) + self._select(suite, tests[half:])
