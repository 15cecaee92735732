"""A document imports nothing, and its references are its mentions."""

from __future__ import annotations

import re
from collections.abc import Iterator

from cardinal.languages import language_of
from cardinal.languages.docs.citations import mentions
from cardinal.languages.docs.markdown import read_blocks
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.facts import Body, Reference, SourceFile, Surface
from cardinal.syntax.links.loose_names import names_in_markup

_TEMPLATE_FOLDER = re.compile(r"(^|/)_?(templates?|views|layouts|includes|e?mails?)/", re.I)
_TAG = re.compile(r"(?:\{[{%]|<%)[^{}<>]{1,300}+")
_IN_PAGE = re.compile(r"^(?:import|export) .*|(?<=<)[A-Z][\w.]*+|(?<=\{)[^{}]{1,300}+")


def read_surface(source: SourceFile) -> Surface:
    return Surface()


def read_body(source: SourceFile) -> Body:
    found = mentions(language_of(source.path, source.text), source.text.split("\n"))
    body = Body([Reference(x.special(*each[:3]), each.span, "citation") for each in found])
    is_page = source.path.lower().endswith(".mdx")
    if is_page or _TEMPLATE_FOLDER.search(source.path):
        body.loose_names = names_in_markup(source, _code(source.text, is_page))
    return body


def _code(text: str, is_page: bool) -> Iterator[tuple[int, str]]:
    """A template's tags, or a page's imports and components outside its examples."""
    examples = read_blocks(text.split("\n")).verbatim if is_page else set()
    offset = 0
    for row, line in enumerate(text.split("\n")):
        for found in () if row in examples else (_IN_PAGE if is_page else _TAG).finditer(line):
            yield offset + found.start(), found[0]
        offset += len(line) + 1
