"""Choose among the grammars for JavaScript and TypeScript."""

from __future__ import annotations

from tree_sitter import Tree

from cardinal.syntax.grammars import parser_for


def parse_javascript(path: str, source: bytes) -> tuple[str, Tree]:
    # Flow's annotations are close enough to TypeScript's.
    grammar = "tsx" if b"@flow" in source[:1000] else "javascript"
    return grammar, parser_for(grammar).parse(source)


def parse_typescript(path: str, source: bytes) -> tuple[str, Tree]:
    grammar = "tsx" if path.lower().endswith(".tsx") else "typescript"
    return grammar, parser_for(grammar).parse(source)
