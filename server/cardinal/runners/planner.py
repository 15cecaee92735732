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
        asked, widened = self._by_suite(tests), self._by_suite(whole)
        commands = []
        for suite in asked | widened:
            own = asked.get(suite, [])
            if suite in widened and self._finds_any(suite, widened[suite]):
                # They are named too, as a config can hide any test from the whole suite.
                parts = [*(self._select(suite, own) if own else ()), suite.everything()]
            else:
                parts = self._select(suite, list(dict.fromkeys(own + widened.get(suite, []))))
            commands += [suite.command(arguments) for arguments in parts]
        return list(dict.fromkeys(commands))

    def left_out(self, tests: Iterable[str], whole: Iterable[str]) -> list[str]:
        """The tests in `whole` that `commands` does not name and that their runner passes over."""
        asked = set(tests)
        return [
            test
            for suite, own in self._by_suite(whole).items()
            if self._finds_any(suite, own)
            for test in own
            if test not in asked and not suite.discovers(self._manifests, test)
        ]

    def unbuilt(self, tests: Iterable[str]) -> list[str]:
        """The tests that their commands may not compile, such as those for another system."""
        suites = ((test, self.suite_of(test)) for test in tests)
        return [test for test, suite in suites if suite and not suite.builds(self._manifests, test)]

    def _find_suite(self, test: str) -> Suite | None:
        find = _FINDERS.get(family_of(language_of(test)) or "")
        return find(self._manifests, test) if find else None

    def _by_suite(self, tests: Iterable[str]) -> dict[Suite, list[str]]:
        suites: dict[Suite, list[str]] = {}
        for test in dict.fromkeys(tests):
            if suite := self.suite_of(test):
                suites.setdefault(suite, []).append(test)
        return suites

    def _finds_any(self, suite: Suite, tests: Sequence[str]) -> bool:
        return any(suite.discovers(self._manifests, test) for test in tests)

    def _select(self, suite: Suite, tests: Sequence[str]) -> list[Arguments]:
        commands = list(suite.select(self._manifests, tests))
        longest = max(sum(len(word) + 3 for word in each) for each in commands)
        if longest <= _MAX_CHARACTERS or len(tests) == 1:
            return commands
        half = len(tests) // 2
        return self._select(suite, tests[:half]) + self._select(suite, tests[half:])
