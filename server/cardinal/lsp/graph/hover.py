"""Who depends on the thing under the pointer. The language's own hover says what it is."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from lsprotocol import types

from cardinal.engine import Hover, Sample
from cardinal.errors import CardinalError
from cardinal.lsp import markdown
from cardinal.lsp.graph.coordinates import Coordinates, in_file
from cardinal.lsp.server import Server

Section = tuple[str, types.Range | None]


def register(server: Server) -> None:
    async def section(uri: str, position: types.Position) -> Section | None:
        # The status reports a broken index. A hover would repeat it at every move of the pointer.
        with suppress(CardinalError):
            return await in_file(server, uri, lambda at, path: describe(at, path, position))
        return None

    server.hover_sections.append(section)


def describe(at: Coordinates, path: str, position: types.Position) -> Section | None:
    found = at.engine.hover(at.cursor(path, position))
    if found is None:
        return None
    text, subject = "\n\n".join(_paragraphs(at, found)), found.subject
    span = None
    if subject and subject.via != "file":
        span = at.range(path, position.line + 1, subject.column, subject.end_column)
    return (text, span) if text else None


def _paragraphs(at: Coordinates, found: Hover) -> Iterator[str]:
    if found.subject and found.core_reason:
        title = "In a core module" if found.subject.target.name else "Core module"
        yield f"⚠ **{title}**: {markdown.escape(found.core_reason)}."
    is_used = found.dependents.total or found.own_users.total
    rows = {
        "Entry point": found.entry_points,
        _holders_label(found): found.holders,
        _dependents_label(found): found.dependents,
        "In its own file": found.own_users,
        "Possibly also" if is_used else "Possibly used by": found.possible,
        "Mentioned in": found.mentions,
        "Tests": found.tests,
        "Docs": found.docs,
    }
    if lines := [f"{label}: {_links(at, each)}" for label, each in rows.items() if each.total]:
        yield "  \n".join(lines)
    if found.reason:
        yield f"_{'' if lines else 'Dependents are not known. '}{markdown.escape(found.reason)}_"


def _holders_label(found: Hover) -> str:
    subject = found.subject
    if subject is None or not subject.target.is_key:
        return ""
    key = f"{subject.target.kind} **{markdown.escape(subject.target.name)}**"
    key = key[0].upper() + key[1:] if subject.certain else f"Possibly the {key}"
    return f"{key}, in"


def _dependents_label(found: Hover) -> str:
    count = found.dependents.total
    label = f"**{count:,} dependent{'' if count == 1 else 's'}**"
    least = "" if found.is_indirect_exact else "at least "
    return f"{label} ({least}{found.indirect:,} more indirectly)" if found.indirect else label


def _links(at: Coordinates, sample: Sample) -> str:
    links = [markdown.link(each.label, at.uri(each.path), each.line) for each in sample.shown]
    more = sample.total - len(links)
    return ", ".join(links) + (f" and {more:,} more" if more else "")
