"""Tell the indexer what the user is asking, while it still has files to read, link or embed."""

from __future__ import annotations

import contextlib
import re
import time
from typing import TYPE_CHECKING

from cardinal.engine.cancelling import is_cancelled
from cardinal.errors import Cancelled
from cardinal.indexer.client import IndexerClient, IndexerUnavailable
from cardinal.indexer.inquiries import Inquiry
from cardinal.languages import language_named
from cardinal.search.syntax import parse_query
from cardinal.workspace.roles import module_name

if TYPE_CHECKING:
    from cardinal.engine.targets import Cursor
    from cardinal.graph.answers import Occurrence
    from cardinal.workspace.view import FileView

_MAX_CHARS = 2_000
# Serving takes about a second. Only on a crowded machine does a search give up on it.
_PATIENCE_SECONDS = 5.0
_POLL_SECONDS = 0.05
_ANSWER_SECONDS = 1.5
_WILDCARDS = re.compile(r"[*?{}]")
_WORD = re.compile(r"\w+")


def inquiry_of_search(typed: str) -> Inquiry:
    query = parse_query(typed)
    values = {
        name: [
            value
            for each in query.filters
            if each.name == name and not each.negated
            for value in each.value.lower().replace("\\", "/").split(",")
        ]
        for name in ("path", "lang", "is")
    }
    places = (max(_WILDCARDS.split(value), key=len).lstrip("./") for value in values["path"])
    languages = filter(None, map(language_named, values["lang"]))
    text = " ".join([query.text[:_MAX_CHARS], *query.prefixes, *values["is"]]).strip()
    return Inquiry(text, "", tuple(places), tuple(each.name for each in languages))


def inquiry_of_hover(cursor: Cursor, subject: Occurrence | None, view: FileView) -> Inquiry | None:
    """A use has no subject until its target is read."""
    if subject:
        target = subject.target
        return Inquiry(target.short_name or module_name(target.path), target.path)
    line = "".join((view.text(cursor.path) or "").split("\n")[cursor.line - 1 : cursor.line])
    column = cursor.column or 0
    here = (word[0] for word in _WORD.finditer(line) if word.start() <= column <= word.end())
    return Inquiry(name, cursor.path) if (name := next(here, None)) else None


def send(client: IndexerClient, inquiry: Inquiry, seconds: float = 0, start: bool = False) -> bool:
    """Returns whether waiting longer than `seconds` would bring nothing more."""
    with contextlib.suppress(IndexerUnavailable):
        values = {"inquiry": inquiry, "seconds": seconds}
        return bool(client.ask("inquire", timeout=_ANSWER_SECONDS, start=start, **values)["done"])
    return True


def await_files(client: IndexerClient, inquiry: Inquiry) -> None:
    """Wait until the files that are likeliest to answer are searchable."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not send(client, inquiry, _POLL_SECONDS) and time.monotonic() < deadline:
        if is_cancelled():
            raise Cancelled
