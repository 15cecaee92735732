"""Who depends on the thing under the pointer. The language's own hover says what it is."""

from __future__ import annotations

import json
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import quote

from lsprotocol import types

from cardinal.engine import Hover, Occurrence, Sample
from cardinal.errors import CardinalError
from cardinal.lsp import markdown
from cardinal.lsp.graph.coordinates import Coordinates, in_file
from cardinal.lsp.server import Server

Section = tuple[str, types.Range | None]

# A client that lists this in `capabilities.experimental.commands` gets links to it.
SHOW_IMPACT = "cardinal.showImpact"


class _Row(NamedTuple):
    sample: Sample
    # What stands before the names.
    label: str
    # The row in a few words, for when it has several names and is not the first.
    brief: str
    # If not, its total is only a lower bound.
    is_exact: bool = True


def register(server: Server) -> None:
    async def section(uri: str, position: types.Position) -> Section | None:
        details = _impact_link(server, uri, position)
        # The status reports a broken index. A hover would repeat it at every move of the pointer.
        with suppress(CardinalError):
            return await in_file(
                server, uri, lambda at, path: describe(at, path, position, details)
            )
        return None

    server.hover_sections.append(section)


def _impact_link(server: Server, uri: str, position: types.Position) -> str | None:
    offered = server.client_capabilities.experimental
    commands = offered.get("commands") if isinstance(offered, dict) else None
    if not isinstance(commands, list) or SHOW_IMPACT not in commands:
        return None
    place = {"line": position.line, "character": position.character}
    arguments = json.dumps([{"textDocument": {"uri": uri}, "position": place}])
    # VS Code decodes a command's arguments twice.
    return f"command:{SHOW_IMPACT}?{quote(arguments.replace('%', '%25'), safe='')}"


def describe(
    at: Coordinates, path: str, position: types.Position, details: str | None = None
) -> Section | None:
    """`details` is the link to the whole answer, if the client can show that."""
    found = at.engine.hover(at.cursor(path, position))
    if found is None:
        return None
    subject, span = found.subject, None
    if subject and subject.via != "file":
        span = at.range(path, position.line + 1, subject.column, subject.end_column)
    lines = _lines(at, found, subject, details) if subject else []
    if found.reason:
        lines.append(f"_{markdown.escape(found.reason)}_")
    return ("  \n".join(lines), span) if lines else None


def _lines(at: Coordinates, found: Hover, subject: Occurrence, details: str | None) -> list[str]:
    """The subject with its most telling row, and then all the others in brief."""
    rows = [row for row in _rows(found) if row.sample.total]
    head = [_name(subject)]
    if found.core_reason:
        title = "in a core module" if subject.target.name else "core module"
        head.append(
            f"⚠ {markdown.link(title, details, tip=found.core_reason) if details else title}"
        )
    if found.is_unused:
        head.append("used only by tests" if found.is_tested else "no uses found")
    elif rows:
        head.append(_in_full(at, rows.pop(0), details))
    elif found.reason:
        head.append("dependents not known")
    else:
        return []
    rest = [_in_brief(at, row, details) for row in rows]
    if found.indirect:
        indirect = f"{found.indirect:,}{'' if found.is_indirect_exact else '+'} indirect"
        rest.insert(0, markdown.link(indirect, details) if details else indirect)
    return [" · ".join(parts) for parts in (head, rest) if parts]


def _name(subject: Occurrence) -> str:
    target = subject.target
    name = f"**{markdown.escape(target.name or target.path.rpartition('/')[2])}**"
    if not target.is_key:
        return name
    return f"{'' if subject.certain else 'possibly the '}{target.kind} {name}"


def _rows(found: Hover) -> list[_Row]:
    count = found.dependents.total
    return [
        _Row(found.holders, "in", "in {} places"),
        _Row(found.entry_points, "entry point:", "{} entry points"),
        _Row(found.dependents, f"{count:,} dependent{'s' * (count != 1)}:", "{} dependents"),
        _Row(found.own_users, "used in its own file by", "{} users in its own file"),
        _Row(found.possible, "possibly used by", "possibly used by {} files"),
        _Row(found.mentions, "mentioned in", "mentioned in {} files"),
        _Row(found.tests, "tests:", "{} test files", found.are_tests_exact),
        _Row(found.docs, "docs:", "{} docs"),
    ]


def _in_full(at: Coordinates, row: _Row, details: str | None) -> str:
    links = [markdown.link(each.label, at.uri(each.path), each.line) for each in row.sample.shown]
    text = f"{row.label} {', '.join(links)}"
    hidden = row.sample.total - len(links)
    if hidden or not row.is_exact:
        more = f"and {hidden:,}{'' if row.is_exact else '+'} more" if hidden else "and perhaps more"
        # Without the comma, two links would read as one.
        text += f", {markdown.link(more, details)}" if details else f" {more}"
    return text


def _in_brief(at: Coordinates, row: _Row, details: str | None) -> str:
    if row.sample.total == 1:
        return _in_full(at, row, details)
    first = row.sample.shown[0]
    label = row.brief.format(f"{row.sample.total:,}{'' if row.is_exact else '+'}")
    if details:
        return markdown.link(label, details)
    return markdown.link(label, at.uri(first.path), first.line)
