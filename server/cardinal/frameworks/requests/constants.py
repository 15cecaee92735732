"""The constants and clients that hold the start of a URL, for other files to build on."""

from __future__ import annotations

import re

from cardinal.frameworks.calls import Code, Term
from cardinal.frameworks.literals import HOLE, fillers_of, text_of
from cardinal.frameworks.requests.clients import base_of
from cardinal.syntax.links import keys
from cardinal.syntax.links.facts import Body, SourceFile
from cardinal.syntax.links.well_known import text_key

_START = re.compile(
    rb"""\n[ \t]{0,8}+(?:[a-zA-Z]{1,12} ){0,5}(\w{1,60}+)(?:: \w+)? = """
    rb"""(?:[\w.]{1,60} \+ )?[f$]?["'`](?:[$#]?\{[\w.]{1,60}\})?(?:/|https?://)"""
)
_MAKERS = ("create", "extend", "Client", "AsyncClient")
_MAX_LENGTH = 200


def read(source: SourceFile, body: Body) -> None:
    code = Code(source, body)
    # The first line has no line end before it.
    spans = [each.span(1) for each in _START.finditer(b"\n" + code.parsed.source)]
    found = [code.term_at(start - 1, end - 1).assignment for start, end in spans]
    if code.mentions("baseU", "prefixUrl", "base_url="):
        found += [call.parent for call in code.calls(*_MAKERS) if base_of(call)]
    for assigned in found:
        if (
            assigned.form == "assignment"
            and assigned.label.form == "name"
            and not assigned.function
        ):
            _hold(assigned, base_of(assigned.parts[0]) or assigned.parts[0])


def _hold(assigned: Term, written: Term) -> None:
    is_base = written != assigned.parts[0]
    text = text_of(written) or HOLE * is_base
    owner = assigned.class_
    name = f"{owner.qualified_name}.{assigned.name}" if owner else assigned.name
    # A URL that holds a password is not to be stored.
    if text and len(text) < _MAX_LENGTH and not re.search(r"[@?\s{]", text):
        held = (text.replace(HOLE, keys.HOLE), tuple(fillers_of(written)))
        assigned.code.body.values[text_key(name)] = held
