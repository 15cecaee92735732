"""The installed tree-sitter grammars, and queries over them. Each loads on first use."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from pathlib import Path

from tree_sitter import Language, Node, Query, QueryCursor

# Grammars whose wheel does not follow the pattern `tree_sitter_NAME.language()`.
_ENTRY_POINTS = {
    "typescript": ("tree_sitter_typescript", "language_typescript"),
    "tsx": ("tree_sitter_typescript", "language_tsx"),
    "csharp": ("tree_sitter_c_sharp", "language"),
    "php": ("tree_sitter_php", "language_php"),
    "shell": ("tree_sitter_bash", "language"),
}
_QUERIES = Path(__file__).parent / "queries"


@cache
def load_grammar(grammar: str) -> Language:
    module, function = _ENTRY_POINTS.get(grammar, (f"tree_sitter_{grammar}", "language"))
    return Language(getattr(import_module(module), function)())


@cache
def compile_query(grammar: str, source: str) -> Query:
    return Query(load_grammar(grammar), source)


@cache
def load_query(grammar: str, *names: str) -> Query:
    """Compile the files `queries/NAME.scm` as one query."""
    source = "\n".join((_QUERIES / f"{name}.scm").read_text("utf-8") for name in names)
    return compile_query(grammar, source)


def matches(query: Query, node: Node) -> list[dict[str, list[Node]]]:
    """The captures of each match below `node`."""
    return [captured for _, captured in QueryCursor(query).matches(node)]


def captures(query: Query, node: Node) -> dict[str, list[Node]]:
    """All nodes captured below `node`, by capture name, in no set order."""
    return QueryCursor(query).captures(node)
