"""Parse a file with the grammar that suits it."""

from __future__ import annotations

from cardinal.languages import language_for, load
from cardinal.languages.record import Language
from cardinal.syntax.cutout import Origins
from cardinal.syntax.grammars import parser_for
from cardinal.syntax.tree import Parsed


def parse(path: str, text: str) -> Parsed | None:
    """The file's syntax tree, or None if its language has no grammar."""
    return parse_as(language_for(path, text), path, text)


def parse_as(language: Language, path: str, text: str) -> Parsed | None:
    if not language.grammars:
        return None
    if language.cut and (cutout := load(language.cut)(path, text)):
        origins = Origins(cutout)
        tree = parser_for(cutout.grammar).parse(origins.source)
        return Parsed(path, language.name, cutout.grammar, origins.source, tree, origins)
    source = text.encode("utf-8", "replace")
    if language.parse:
        grammar, tree = load(language.parse)(path, source)
    else:
        grammar = language.grammars[0].name
        tree = parser_for(grammar).parse(source)
    return Parsed(path, language.name, grammar, source, tree)
