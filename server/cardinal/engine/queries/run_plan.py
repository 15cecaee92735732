"""The commands that run the affected tests, or more where Cardinal cannot tell which those are."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from cardinal.engine.gaps import Gaps, listed
from cardinal.graph.answers import AffectedTest, Target
from cardinal.languages import callable_families, family_of, language_of
from cardinal.linking.paths import folder_of, is_within
from cardinal.runners.commands import RunnerCommand
from cardinal.runners.planner import Planner

if TYPE_CHECKING:
    from cardinal.engine.snapshots import Snapshot
    from cardinal.graph.graph import Graph


@dataclass(frozen=True, slots=True)
class RunPlan:
    commands: tuple[RunnerCommand, ...]
    # For each affected test whose runner is known, the command that runs it alone.
    by_test: Mapping[str, RunnerCommand]
    # Why whole suites run, in a sentence. None if only the affected tests do.
    widened: str | None
    # The tests that should run, and for which no runner is known.
    without_runner: tuple[str, ...]
    # Why it would prove too little if every command passed.
    shortfall: str | None
    # The known tests that the commands pass over.
    left_out: tuple[str, ...] = ()

    @property
    def omission(self) -> str | None:
        if not self.left_out:
            return None
        return f"A runner's settings or a build condition leave out {listed(self.left_out)}."

    @property
    def notes(self) -> list[str]:
        notes = (self.commands and self.widened, self.omission, self.shortfall)
        return [note for note in notes if note]


def plan_run(
    snapshot: Snapshot,
    tests: Sequence[AffectedTest],
    gaps: Gaps,
    changed: Mapping[str, Sequence[Target]] | None = None,
) -> RunPlan:
    """For a diff, `changed` has each changed file of code, with what was followed for it."""
    graph, planner = snapshot.graph, Planner(snapshot.root)
    affected = [test.path for test in tests]
    whole: Sequence[str] = ()
    widened = None
    if gaps:
        whole, widened = graph.all_tests(), "Whole suites run, as the answer may be incomplete."
    elif changed and (unreached := _unreached(graph, changed) if _has_trail(tests) else [*changed]):
        # A test can still run it in a subprocess, by reflection, or through a file that it reads.
        whole = _tests_around(planner, graph.all_tests(), unreached)
        whole = whole or (() if tests else graph.all_tests())
        if whole or not tests:
            widened = f"Whole suites run, as no test was found to reach {listed(unreached)}."
    commands = tuple(planner.commands(affected, whole))
    without_runner = [p for p in dict.fromkeys([*affected, *whole]) if not planner.suite_of(p)]
    unbuilt = planner.unbuilt(dict.fromkeys([*affected, *whole]))
    left_out = tuple(dict.fromkeys([*unbuilt, *planner.left_out(affected, whole)]))
    shortfall = None
    if without_runner:
        shortfall = f"No test runner is known for {listed(without_runner)}."
    elif unbuilt and set(affected or whole) <= set(unbuilt):
        shortfall = "None of the tests to run is known to be built on this machine."
    elif not commands and (widened or changed is None):
        shortfall = "No test suite was found to run." if widened else "No test was found to run."
    by_test = {path: each for path in affected for each in planner.commands([path])}
    return RunPlan(commands, by_test, widened, tuple(without_runner), shortfall, left_out)


def _unreached(graph: Graph, changed: Mapping[str, Sequence[Target]]) -> list[str]:
    if len(changed) == 1:
        return []  # The tests that were found are its own.
    return [path for path, targets in changed.items() if not is_reached_by_tests(graph, targets)]


def is_reached_by_tests(graph: Graph, targets: Sequence[Target]) -> bool:
    return any(_has_trail(graph.tests(targets, quick).tests) for quick in (True, False))


def _has_trail(tests: Sequence[AffectedTest]) -> bool:
    """Neither loading a file nor being named after it shows that a test runs the code."""
    return any(test.reason not in ("loads", "naming") for test in tests)


def _tests_around(planner: Planner, tests: Sequence[str], paths: Iterable[str]) -> list[str]:
    """The tests that can call these files: in the suites around them, if there are any."""
    by_family: dict[str, list[str]] = {}
    for test in tests:
        by_family.setdefault(_family(test), []).append(test)
    found: dict[str, None] = {}
    for family, folder in dict.fromkeys((_family(p), folder_of(p)) for p in paths):
        able = [
            test for each in sorted(callable_families(family)) for test in by_family.get(each, ())
        ]
        suites = ((test, planner.suite_of(test)) for test in able)
        around = [test for test, suite in suites if suite and is_within(folder, suite.folder)]
        found |= dict.fromkeys(around or able)
    return list(found)


def _family(path: str) -> str:
    return family_of(language_of(path)) or ""
