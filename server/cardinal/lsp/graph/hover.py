"""Who depends on the thing under the pointer. The language's own hover says what it is."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from lsprotocol import types

from cardinal.engine.impact import first_in_each_file
from cardinal.errors import CardinalError
from cardinal.graph.answers import Target
from cardinal.languages import DOCS, family_of, language_of
from cardinal.lsp import markdown
from cardinal.lsp.graph.view import View, in_file
from cardinal.lsp.server import Server
from cardinal.workspace.roles import FOLDER_FILES

Section = tuple[str, types.Range | None]

_DEPENDENTS_SHOWN = 6
_OTHERS_SHOWN = 3
# A test that merely imports the file says little about one definition in it.
_TELLING_REASONS = ("calls", "reaches", "fixture")


def register(server: Server) -> None:
    async def section(uri: str, position: types.Position) -> Section | None:
        # The status reports a broken index. A hover would repeat it at every move of the pointer.
        with suppress(CardinalError):
            return await in_file(server, uri, lambda view, path: describe(view, path, position))
        return None

    server.hover_sections.append(section)


def describe(view: View, path: str, position: types.Position) -> Section | None:
    hit = view.hit(path, position)
    if hit is None:
        is_unread = view.doubt and not view.snapshot.has_file(path)
        is_followed = family_of(language_of(path)) not in (None, "", DOCS)
        has_text = view.lines(path).line(position.line + 1).strip()
        return (_not_known(view), None) if is_unread and is_followed and has_text else None
    if view.graph.coverage(hit.target.path) == "unsupported":
        return None
    text = "\n\n".join(_paragraphs(view, hit.target))
    line = position.line + 1
    span = None if hit.via == "file" else view.range(path, line, hit.column, hit.end_column)
    return (text, span) if text else None


def _paragraphs(view: View, target: Target) -> Iterator[str]:
    found = view.graph.dependents(target)
    if found.files and (reason := view.graph.core_reason(target.path)):
        subject = "In a core module" if target.name else "Core module"
        yield f"⚠ **{subject}**: {markdown.escape(reason)}."
    lines = []
    if found.files:
        lines.append(_dependents_line(view, target, found.files))
    if found.possible:
        label = "Possibly also" if found.files else "Possibly used by"
        lines.append(f"{label}: {_use_links(view, target, found.possible, _OTHERS_SHOWN, True)}")
    if tests := _tests(view, target):
        lines.append(f"Tests: {_links(view, list(tests), tests, _OTHERS_SHOWN)}")
    if docs := {use.path: use.line for use in first_in_each_file(view.graph.docs(target))}:
        lines.append(f"Docs: {_links(view, list(docs), docs, _OTHERS_SHOWN)}")
    if lines:
        yield "  \n".join(lines)
    if view.doubt:
        yield f"_{view.doubt}, so there may be more._" if lines else _not_known(view)


def _not_known(view: View) -> str:
    return f"_{view.doubt}, so dependents are not known yet._"


def _dependents_line(view: View, target: Target, files: Sequence[str]) -> str:
    total, is_exact = view.graph.transitive_count(target)
    further = total - len(files)
    heading = f"**{len(files):,} dependent{'' if len(files) == 1 else 's'}**"
    if further > 0:
        heading += f" ({'' if is_exact else 'at least '}{further:,} more indirectly)"
    return f"{heading}: {_use_links(view, target, files, _DEPENDENTS_SHOWN, False)}"


def _tests(view: View, target: Target) -> dict[str, int | None]:
    """Each test file, likeliest first, with the line to open if it will be shown."""
    tests = [
        test
        for test in view.graph.tests([target], quick=True).tests
        if test.path != target.path and (not target.name or test.reason in _TELLING_REASONS)
    ]
    lines: dict[str, int | None] = dict.fromkeys(test.path for test in tests)
    for test in tests[: _OTHERS_SHOWN + 1]:
        if test.name and (found := view.graph.target(test.path, test.name)):
            lines[test.path] = found.line
    return lines


def _use_links(view: View, target: Target, paths: Sequence[str], most: int, possible: bool) -> str:
    """Each link leads to the file's first real use, or else to its import."""
    uses = view.graph.uses(target, possible, within=paths[: most + 1])
    uses.sort(key=lambda use: (use.kind == "import" and bool(target.name), use.line), reverse=True)
    return _links(view, paths, {use.path: use.line for use in uses}, most)


def _links(view: View, paths: Sequence[str], lines: Mapping[str, int | None], most: int) -> str:
    # "and 1 more" would take as much room as the name.
    shown = paths if len(paths) <= most + 1 else paths[:most]
    links = [
        markdown.link(label, view.uri(path), lines.get(path))
        for path, label in zip(shown, _labels(view, shown), strict=True)
    ]
    more = f" and {len(paths) - len(shown):,} more" if len(shown) < len(paths) else ""
    return ", ".join(links) + more


def _labels(view: View, paths: Sequence[str]) -> list[str]:
    """Each file's name, with as many folders as it takes to mean something and to differ."""
    parts = [path.split("/") for path in paths]
    lengths = [
        1 + (each[-1].partition(".")[0] in FOLDER_FILES or view.graph.has_namesake(path))
        for path, each in zip(paths, parts, strict=True)
    ]
    while True:
        labels = ["/".join(each[-length:]) for each, length in zip(parts, lengths, strict=True)]
        counts = Counter(labels)
        if len(counts) == len(labels):
            return labels
        lengths = [n + (counts[label] > 1) for n, label in zip(lengths, labels, strict=True)]
