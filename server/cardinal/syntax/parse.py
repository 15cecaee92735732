"""Parse a file with the grammar that suits it."""

from __future__ import annotations

from tree_sitter import Parser

from cardinal.syntax.components import script_blocks
from cardinal.syntax.grammars import load_grammar
from cardinal.syntax.kotlin import parse_kotlin
from cardinal.syntax.languages import CODE_LANGUAGES, COMPONENT_LANGUAGES, language_of
from cardinal.syntax.macros import hide_c_macros, open_rust_macros
from cardinal.syntax.tree import Parsed


def parse(path: str, text: str) -> Parsed | None:
    """The file's syntax tree, or None if its language has no grammar."""
    language = language_of(path, text)
    if language not in CODE_LANGUAGES:
        return None
    source = text.encode("utf-8", "replace")
    grammar, visible = language, source
    if language in COMPONENT_LANGUAGES:
        grammar, visible = script_blocks(language, source)
    elif language in ("c", "cpp"):
        visible = hide_c_macros(source)
    elif language == "rust":
        visible = open_rust_macros(source)
    elif path.lower().endswith(".tsx") or (language == "javascript" and "@flow" in text[:1000]):
        # Flow's annotations are close enough to TypeScript's.
        grammar = "tsx"
    parser = Parser(load_grammar(grammar))
    tree = parse_kotlin(parser, source) if language == "kotlin" else parser.parse(visible)
    return Parsed(path, language, grammar, source, tree)
