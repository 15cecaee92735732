"""A document imports nothing, and its references are its mentions."""

from __future__ import annotations

from cardinal.languages.docs.citations import mentions
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.facts import Body, Reference, SourceFile, Surface
from cardinal.syntax.outline import markup_of


def read_surface(source: SourceFile) -> Surface:
    return Surface()


def read_body(source: SourceFile) -> Body:
    found = mentions(markup_of(source.path, source.text) or "rst", source.text.split("\n"))
    return Body([Reference(x.special(*each[:3]), each.span, "mention") for each in found])
