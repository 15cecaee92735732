"""The installed tree-sitter grammars. Each loads on first use."""

from __future__ import annotations

from functools import cache

import tree_sitter

from cardinal.languages import GRAMMARS, load


def parser_for(grammar: str) -> tree_sitter.Parser:
    return tree_sitter.Parser(load_grammar(grammar))


@cache
def load_grammar(grammar: str) -> tree_sitter.Language:
    return tree_sitter.Language(load(GRAMMARS[grammar].loader)())
