"""A summary of who uses the thing at a position, quick enough for every move of the pointer."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from cardinal.engine import gaps
from cardinal.engine.queries.impact import find_tests, first_in_each_file
from cardinal.engine.targets import Cursor, occurrence_at
from cardinal.graph.answers import AffectedTest, Grade, Occurrence, ProvidedKey, Target, Use
from cardinal.languages import DOCS, family_of, language_of
from cardinal.results import Result
from cardinal.workspace.roles import FOLDER_FILES

if TYPE_CHECKING:
    from cardinal.engine.snapshots import Snapshot
    from cardinal.graph.graph import Graph

_SHOWN = 2
# A test that merely imports the file says little about one definition in it.
_TELLING_REASONS = ("calls", "reaches", "requests", "fixture")


@dataclass(frozen=True, slots=True)
class Pointer:
    """A place to open, with a short label for it."""

    label: str
    path: str
    line: int | None


@dataclass(frozen=True, slots=True)
class Sample:
    """The first few of `total` places."""

    total: int = 0
    shown: tuple[Pointer, ...] = ()


@dataclass(frozen=True, slots=True)
class Hover(Result):
    # None in a file that the index has yet to read. Only the gaps then say anything.
    subject: Occurrence | None
    core_reason: str | None = None
    # The routes, commands and the like that lead to it.
    entry_points: Sample = Sample()
    # For a key, what holds it: a route's handler, or where a setting has its value.
    holders: Sample = Sample()
    # The other files that certainly use it, outside the tests.
    dependents: Sample = Sample()
    indirect: int = 0
    is_indirect_exact: bool = True
    # The definitions in its own file that certainly use it.
    own_users: Sample = Sample()
    # Files, its own among them.
    possible: Sample = Sample()
    mentions: Sample = Sample()
    tests: Sample = Sample()
    are_tests_exact: bool = True
    docs: Sample = Sample()
    # Whether nothing outside the tests uses, mentions or registers it, and no gap may hide a use.
    is_unused: bool = False
    # Whether a test names it.
    is_tested: bool = False


def hover(snapshot: Snapshot, cursor: Cursor) -> Hover | None:
    """None where there is nothing whose dependents Cardinal follows."""
    graph, subject = snapshot.graph, occurrence_at(snapshot, cursor)
    if subject is None:
        return _unread(snapshot, cursor)
    target = subject.target
    if not gaps.is_followed(snapshot, target) and target.path not in snapshot.failed_files:
        return None
    found = graph.dependents(target)
    own = graph.uses(target, within=[target.path]) if target.name else []
    # A call of itself keeps nothing alive.
    own = [use for use in own if not f"{use.owner}.".startswith(f"{target.name}.")]
    possible = [*found.possible, *{use.path for use in own if use.grade == "possible"}]
    mentions = [*found.mentions, *{use.path for use in own if use.grade == "mention"}]
    reached, is_exact = graph.transitive_count(target) if found.files else (0, True)
    tests, tests_gaps = find_tests(graph, [target], quick=True)
    telling = _tests(graph, target, tests)
    docs = {use.path: use.line for use in first_in_each_file(graph.docs(target))}
    found_gaps = gaps.of_target(snapshot, target)
    # A runner calls the tests, and a tool reads its configuration.
    is_quiet = not (found.files or own or possible or mentions or found_gaps or target.is_key)
    is_unused = is_quiet and graph.role(target.path) == "source" and target.kind != "test"
    return Hover(
        subject,
        core_reason=graph.core_reason(target.path) if found.files else None,
        entry_points=_sample(
            Pointer(each.label, each.key.path, each.key.line) for each in graph.entry_points(target)
        ),
        holders=_sample(map(_holder, graph.providers(target))),
        dependents=_users(graph, target, found.files, "certain"),
        indirect=max(0, reached - len(found.files)),
        is_indirect_exact=is_exact,
        own_users=_owners([use for use in own if use.certain]),
        possible=_users(graph, target, possible, "possible"),
        mentions=_users(graph, target, mentions, "mention"),
        tests=telling,
        are_tests_exact=not tests_gaps,
        docs=_files(graph, list(docs), docs),
        is_unused=is_unused and graph.is_leaf(target),
        is_tested=bool(found.tests),
        gaps=found_gaps + (() if telling.total else tests_gaps),
    )


def _unread(snapshot: Snapshot, cursor: Cursor) -> Hover | None:
    unfinished = gaps.of_index(snapshot.status)
    is_followed = family_of(language_of(cursor.path)) not in (None, "", DOCS)
    if not unfinished or not is_followed or snapshot.has_file(cursor.path):
        return None
    lines = (snapshot.view.text(cursor.path) or "").split("\n")
    has_text = "".join(lines[cursor.line - 1 : cursor.line]).strip()
    return Hover(None, gaps=unfinished) if has_text else None


def _tests(graph: Graph, target: Target, affected: Sequence[AffectedTest]) -> Sample:
    tests = [
        test
        for test in affected
        if test.path != target.path and (not target.name or test.reason in _TELLING_REASONS)
    ]
    cases = (graph.target(t.path, t.name) for t in tests[: _SHOWN + 1] if t.name)
    lines = {case.path: case.line for case in cases if case}
    return _files(graph, [test.path for test in tests], lines)


def _users(graph: Graph, target: Target, paths: Sequence[str], grade: Grade) -> Sample:
    """Each pointer leads to the file's first real use, or else to its import."""
    uses = graph.uses(target, grade != "certain", within=paths[: _SHOWN + 1]) if paths else []
    uses = [use for use in uses if use.grade == grade]
    uses.sort(key=lambda use: (use.kind == "import" and bool(target.name), use.line), reverse=True)
    return _files(graph, paths, {use.path: use.line for use in uses})


def _owners(uses: Sequence[Use]) -> Sample:
    first: dict[str, Pointer] = {}
    for use in uses:
        first.setdefault(use.owner, Pointer(use.owner or "top level", use.path, use.line))
    return _sample(first.values())


def _holder(provider: ProvidedKey) -> Pointer:
    holder = provider.holder if provider.holder and provider.holder.name else provider.key
    is_named = not holder.is_key and holder.name != provider.key.name
    return Pointer(holder.name if is_named else holder.path, holder.path, holder.line)


def _sample(pointers: Iterable[Pointer]) -> Sample:
    found = tuple(dict.fromkeys(pointers))
    return Sample(len(found), found[: _shown(len(found))])


def _files(graph: Graph, paths: Sequence[str], lines: Mapping[str, int]) -> Sample:
    shown = paths[: _shown(len(paths))]
    labelled = zip(_labels(graph, shown), shown, strict=True)
    return Sample(
        len(paths), tuple(Pointer(name, path, lines.get(path)) for name, path in labelled)
    )


def _shown(total: int) -> int:
    # "and 1 more" would take as much room as the name.
    return total if total <= _SHOWN + 1 else _SHOWN


def _labels(graph: Graph, paths: Sequence[str]) -> list[str]:
    """Each file's name, with as many folders as it takes to mean something and to differ."""
    parts = [path.split("/") for path in paths]
    lengths = [
        1 + (each[-1].partition(".")[0] in FOLDER_FILES or graph.has_namesake(path))
        for path, each in zip(paths, parts, strict=True)
    ]
    while True:
        labels = ["/".join(each[-length:]) for each, length in zip(parts, lengths, strict=True)]
        counts = Counter(labels)
        if len(counts) == len(labels):
            return labels
        lengths = [n + (counts[label] > 1) for n, label in zip(lengths, labels, strict=True)]
