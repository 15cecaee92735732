"""A document imports nothing, and its references are its mentions."""

from __future__ import annotations

from cardinal.languages import language_of
from cardinal.languages.docs.citations import mentions
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.facts import Body, Reference, SourceFile, Surface


def read_surface(source: SourceFile) -> Surface:
    return Surface()


def read_body(source: SourceFile) -> Body:
    found = mentions(language_of(source.path, source.text), source.text.split("\n"))
    return Body([Reference(x.special(*each[:3]), each.span, "citation") for each in found])
