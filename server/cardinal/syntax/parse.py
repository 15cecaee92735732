"""Parse a file with the grammar that suits it."""

from __future__ import annotations

from cardinal.languages import language_for, load
from cardinal.syntax.cutout import Origins
from cardinal.syntax.grammars import parser_for
from cardinal.syntax.tree import Parsed


def parse(path: str, text: str) -> Parsed | None:
    """The file's syntax tree, or None if its language has no grammar."""
    language = language_for(path, text)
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
