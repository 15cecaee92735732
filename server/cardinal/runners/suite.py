"""What every runner has in common."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from cardinal.runners.commands import RunnerCommand
from cardinal.runners.manifests import Manifests

Arguments = Sequence[str]


@dataclass(frozen=True)
class Suite:
    """The tests that one runner runs from one folder. Paths are relative to the root.

    This one takes test files as arguments. A subclass may select more tests than it is asked for,
    but never fewer.
    """

    runner: str
    folder: str
    # What each of its commands begins with.
    program: tuple[str, ...]
    environment: tuple[tuple[str, str], ...] = ()

    def everything(self) -> Arguments:
        """What follows `program` to run the whole suite."""
        return []

    def select(self, manifests: Manifests, tests: Sequence[str]) -> Iterable[Arguments]:
        """For each command that the tests need, what follows `program`."""
        return [[as_argument(self.inside(test)) for test in tests]]

    def discovers(self, manifests: Manifests, test: str) -> bool:
        """Whether `everything` runs this test."""
        return True

    def builds(self, manifests: Manifests, test: str) -> bool:
        """Whether any command is known to compile this test on this machine."""
        return True

    def command(self, arguments: Arguments) -> RunnerCommand:
        words = (*self.program, *arguments)
        return RunnerCommand(self.runner, self.folder or ".", words, self.environment)

    def inside(self, path: str) -> str:
        return relative(path, self.folder)


class WholeSuite(Suite):
    """Its runner cannot be given files."""

    def select(self, manifests: Manifests, tests: Sequence[str]) -> Iterable[Arguments]:
        return [[]]


class ListedSuite(Suite):
    """Its runner finds no tests unasked, or only some."""

    def discovers(self, manifests: Manifests, test: str) -> bool:
        return False


def relative(path: str, folder: str) -> str:
    if not folder or path.startswith(f"{folder}/"):
        return path.removeprefix(f"{folder}/") or "."
    return posixpath.relpath(f"/{path}", f"/{folder}")


def as_argument(path: str) -> str:
    """A path that no program takes for an option, or for a file of arguments as in `@file`."""
    return path if path[0].isalnum() or path[0] in "._" else f"./{path}"
