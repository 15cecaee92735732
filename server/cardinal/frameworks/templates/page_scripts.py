"""The global functions of plain scripts, which pages call from `onclick` and from `<script>`."""

from __future__ import annotations

import re

from cardinal.frameworks import emit
from cardinal.frameworks.places import FileLayout
from cardinal.languages import language_for
from cardinal.syntax.links.facts import Body, SourceFile
from cardinal.syntax.links.keys import PAGE_FUNCTION

_MODULE = re.compile(r"^(?:import|export)\b|\bmodule\.exports\b|\brequire\([\"']", re.M)
_SCRIPT = re.compile(
    r"<script(?=[\s>])(?P<element>.*?)(?:</script|\Z)"
    # A handler is an attribute, or an option of a helper that writes one.
    r"""|(?:\bon[a-z]{3,20}["']? ?(?:=>?|:) ?|\bhref=(?=.javascript:)|\bjavascript_tag[ (]+)"""
    r"""(?P<quote>["'])(?P<handler>(?:(?!(?P=quote))[^\n]){0,400}+)""",
    re.S,
)
# The template's own code is passed over, as are comments.
_CALL = re.compile(
    r"<%[^%]*+|\{[{%][^}]*+|#\{[^}]*+|(?<![:\"'])//[^\n]*|\bfunction\s+(?P<own>[\w$]+)"
    r"|(?<![\w$.@])(?P<name>[A-Za-z_][\w$]*+)\("
)
_KEYWORDS = frozenset({"if", "for", "while", "switch", "catch", "function", "return", "alert"})


def read(source: SourceFile, body: Body) -> None:
    layout, language = FileLayout(source, body), language_for(source.path, source.text)
    if language.is_template or language.name == "html":
        _read_calls(layout)
    elif language.name == "javascript" and not _MODULE.search(source.text):
        for each in layout.members(None):
            if each.kind == "function":
                emit.register(layout.place(each), PAGE_FUNCTION, each.name, each)


def _read_calls(layout: FileLayout) -> None:
    text = layout.source.text
    scripts = (
        [(0, len(text))]
        if ".js." in layout.path
        else [
            each.span("handler" if each["quote"] else "element") for each in _SCRIPT.finditer(text)
        ]
    )
    calls = [call for script in scripts for call in _CALL.finditer(text, *script)]
    own = _KEYWORDS | {call["own"] for call in calls}
    for call in calls:
        if call["name"] and call["name"] not in own:
            emit.use(layout.place_at(*call.span("name")), PAGE_FUNCTION, call["name"], "call")
