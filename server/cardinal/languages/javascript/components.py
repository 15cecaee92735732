"""The script blocks of Vue, Svelte and Astro files."""

from __future__ import annotations

import re

from tree_sitter import Tree

from cardinal.languages import language_of
from cardinal.syntax.blanking import blank
from cardinal.syntax.grammars import parser_for

# A comment is matched too, so that a script inside one is passed over.
_SCRIPT = re.compile(
    rb"<!--.*?(?:-->|\Z)"
    rb"""|<script(?=[\s>])(?P<attributes>(?:"[^"]*"|'[^']*'|[^>"'])*+)(?<!/)>"""
    rb"(?P<code>.*?)(?:</script\s*>|\Z)",
    re.S,
)
_FRONT_MATTER = re.compile(rb"\s*---[ \t]*\n(?P<code>.*?)(?:^---[ \t]*$|\Z)", re.S | re.M)
_DATA_TYPE = re.compile(rb"""\btype\s*=\s*["']?(?!["']|module|\w+/(java|type)script)""")
_LANG = re.compile(rb"""\blang\s*=\s*["']?(\w+)""")


def parse(path: str, source: bytes) -> tuple[str, Tree]:
    grammar, visible = script_blocks(language_of(path), source)
    return grammar, parser_for(grammar).parse(visible)


def script_blocks(language: str, source: bytes) -> tuple[str, bytes]:
    """The grammar for a component's scripts, and its source with all else blanked."""
    spans = []
    dialects = set()
    if language == "astro":
        dialects.add(b"ts")
        if front := _FRONT_MATTER.match(source):
            spans.append(front.span("code"))
    for script in _SCRIPT.finditer(source, spans[0][1] if spans else 0):
        if script["code"] is not None and not _DATA_TYPE.search(script["attributes"]):
            spans.append(script.span("code"))
            dialects.update(_LANG.findall(script["attributes"]))
    visible = bytearray(blank(source))
    for start, end in spans:
        visible[start:end] = source[start:end]
    if b"tsx" in dialects:
        return "tsx", bytes(visible)
    return "typescript" if dialects & {b"ts", b"typescript"} else "javascript", bytes(visible)
