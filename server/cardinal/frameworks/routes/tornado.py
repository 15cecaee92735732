"""Tornado's tables of regular expressions and handler classes."""

from __future__ import annotations

import re

from cardinal.frameworks import emit
from cardinal.frameworks.calls import Code, Term
from cardinal.frameworks.literals import HOLE, constant, text_of
from cardinal.frameworks.routes.patterns import from_regex
from cardinal.frameworks.routes.routers import ANY, VERB_MEMBERS, handler_of
from cardinal.syntax.links.facts import Body, SourceFile

# A table is often made far from the application, so its entries are known by their second item.
_HANDLER = re.compile(rb",\s{0,80}(?:\w{1,40}\.){0,4}([A-Z]\w{0,60}+)\s{0,80}[,)]")
_TABLE = re.compile(r"(?i)handlers|routes|urls|application|rules")


def read(source: SourceFile, body: Body) -> None:
    code = Code(source, body)
    for name in code.matching(_HANDLER, 1):
        named = name.parent if name.parent.form == "member" else name
        entry = named.parent
        is_entry = entry.form == "list" or (
            entry.form == "call" and entry.name in ("url", "URLSpec")
        )
        if is_entry and entry.argument(1) == named and len(entry.arguments) <= 4:
            _read_entry(entry, named)


def _read_entry(entry: Term, named: Term) -> None:
    written = entry.argument(0)
    pattern = text_of(written)
    if pattern is None or "/" not in pattern:
        return
    is_listed = any(_TABLE.search(around.name) for around in entry.ancestors(8))
    is_named = named.name.endswith(("Handler", "Socket", "Websocket"))
    if not (is_listed or is_named) or not (is_named or pattern.lstrip("^" + HOLE).startswith("/")):
        return
    handler, patterns = handler_of(named), from_regex(pattern)
    name = constant(entry.argument(3, "name"))
    emit.route(written, [ANY], patterns, handler.expression, name=name, members=VERB_MEMBERS)
