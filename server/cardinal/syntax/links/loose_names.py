"""Find the names in a file that its reader did not account for: in strings, markup and settings.

They are the safety net under every framework that is not understood. The linker keeps those that
some definition or file bears, as mentions.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import accumulate, chain
from typing import TYPE_CHECKING

from cardinal.languages import language_for
from cardinal.syntax.facts import Span
from cardinal.syntax.links.facts import Body, SourceFile
from cardinal.syntax.links.well_known import PATH_LIKE, QUOTED, is_distinctive

if TYPE_CHECKING:
    from tree_sitter import Node, Query

    from cardinal.syntax.tree import Parsed

_PLAIN_WORD = r"[^\W\d_][^\W\d_A-Z]*+"
_CHAIN = r"(?<![\w$])[^\W\d]\w*+(?:(?:[-./\\]|::|\\\\)\w++)*+"
# A plain word among several others is prose. Template tags string more of them together than
# strings do, as in `{% if user and not locked %}`.
_IN_STRINGS, _IN_MARKUP = (
    re.compile(rf"(?<!\w)(?:{_PLAIN_WORD}[,.]? ){{{run},}}{_PLAIN_WORD}(?![-\w./])|({_CHAIN})")
    for run in (2, 6)
)
_NAME = re.compile(r"(?<!\w)[^\W\d]\w*")
_TEXT_COMMENT = re.compile(
    r"^[ \t]*+(?:(?:#(?![\w{])|//).*|/\*(?:[^*]|\*(?!/)){0,4000}+\*/)"
    r"|<!--.*?(?:-->|$)|\{#\s.*?(?:#\}|$)|<%#.*?(?:%>|$)",
    re.M,
)
# A module on a command line: `python -m worker`, `celery -A tasks`, `uvicorn main:app`.
_RUN_MODULE = re.compile(
    r"""(?:-(?:m|A|-app)["', =]{1,4}|[gu]\w{1,2}icorn\b.{0,80}?[ "'](?=\w+:[a-z]))(\w++)(?![.-])"""
)
# Grammars name their nodes much alike, which spares each language a list of its own.
_COMMENT_NODE = re.compile(r"(\w+_)?comment")
_STRING_NODE = re.compile(
    r"\w*(str|string|heredoc|nowdoc|quoted)\w*_(content|fragment|text|string)"
    r"|(simple_|bare_)?symbol|verbatim_string_literal|atom"
)
_MAX_NAME_CHARS = 200
_MAX_SPANS = 100

# A name with its mark, and its offset in the text.
_Found = tuple[str, int]


def loose_names(source: SourceFile, body: Body) -> dict[str, list[Span]]:
    """By name, with `QUOTED` or `PATH_LIKE` before those that stand in text and not in code."""
    parsed, text = source.parsed, source.text
    language = language_for(source.path, text)
    if parsed is None or language.is_embedded:
        # A component's own variables are not told from its markup, except by their names.
        own = {QUOTED + name for name in body.settled}
        words = _in_text(_IN_MARKUP, _TEXT_COMMENT.sub(lambda m: " " * len(m[0]), text), 0)
        found: Iterable[_Found] = (each for each in words if each[0] not in own)
    else:
        found = _in_code(parsed, _known_names(source, body), is_read=bool(language.family))
    if not language.family:
        found = chain(found, ((PATH_LIKE + m[1], m.start(1)) for m in _RUN_MODULE.finditer(text)))
    return _placed(found, source, body)


def names_in_markup(source: SourceFile, pieces: Iterable[tuple[int, str]]) -> dict[str, list[Span]]:
    """For the parts of a document that are code, each after its offset in the text."""
    found = (each for offset, piece in pieces for each in _in_text(_IN_MARKUP, piece, offset))
    return _placed(found, source, Body())


def _placed(found: Iterable[_Found], source: SourceFile, body: Body) -> dict[str, list[Span]]:
    text = source.text
    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    taken = {reference.span[:2] for reference in body.references}
    taken.update((each.name_line, each.name_column) for each in source.outline.fields)
    taken.update((each.name_line, each.name_column) for each in source.outline.definitions)
    spans: dict[str, list[Span]] = {}
    for name, offset in found:
        line = bisect_right(starts, offset)
        column = offset - starts[line - 1]
        is_path = name[0] == PATH_LIKE
        if (is_path or (line, column) not in taken) and len(spans.get(name, ())) < _MAX_SPANS:
            length = len(name) - (is_path or name[0] == QUOTED)
            spans.setdefault(name, []).append((line, column, length))
    return spans


def _known_names(source: SourceFile, body: Body) -> set[str]:
    lines = source.text.split("\n")
    spans = {reference.span for reference in body.references}
    names = {lines[line - 1][at : at + size] for line, at, size in spans if line <= len(lines)}
    names.update(each.name for each in source.outline.fields)
    names.update(each.name for each in source.outline.definitions)
    names.update(name.rpartition(".")[2] for name in body.values)
    return names | body.settled


def _in_text(pattern: re.Pattern[str], text: str, offset: int) -> Iterator[_Found]:
    for match in pattern.finditer(text):
        written = match[1]
        if not written or len(written) > _MAX_NAME_CHARS:
            continue
        start = offset + match.start()
        if written.isidentifier():
            yield QUOTED + written, start
        else:
            yield PATH_LIKE + written, start
            yield from (
                (QUOTED + part[0], start + part.start()) for part in _NAME.finditer(written)
            )


def _in_code(parsed: Parsed, known: set[str], is_read: bool) -> Iterator[_Found]:
    """`is_read` says that a reader has been through the code, and has seen its plain names."""
    from tree_sitter import QueryCursor

    source, query = parsed.source, _query(parsed.grammar)
    if parsed.origins:
        source = source[: parsed.origins.outlined]  # The file itself, without its templates' code.
    captured = QueryCursor(query).captures(parsed.tree.root_node) if query else {}
    nodes: list[tuple[tuple[int, int], Node | None]]
    nodes = [(node.byte_range, None) for node in captured.get("comment", ())]
    nodes += [(node.byte_range, node) for node in captured.get("string", ())]
    code: list[tuple[int, str]] = []
    at = offset = 0
    for (start, end), string in [*sorted(nodes, key=lambda n: n[0]), ((len(source),) * 2, None)]:
        if not at <= start <= len(source):
            continue
        before, inside = (
            source[a:b].decode(errors="replace") for a, b in ((at, start), (start, end))
        )
        code.append((offset, before))
        offset += len(before)
        if string is not None and not (len(inside) > 20 and _is_docstring(string)):
            yield from _in_text(_IN_STRINGS, inside, offset)
        at, offset = end, offset + len(inside)
    # What is left are keys, keyword arguments and syntax that the reader passes over.
    left = set(_NAME.findall(" ".join(piece for _, piece in code))) - known
    if left := set(filter(is_distinctive, left)) if is_read else left:
        for offset, piece in code:
            if not left.isdisjoint(_NAME.findall(piece)):
                yield from (
                    (m[0], offset + m.start()) for m in _NAME.finditer(piece) if m[0] in left
                )


def _is_docstring(content: Node) -> bool:
    """Whether the string is a statement by itself."""
    statement = content.parent.parent if content.parent else None
    return bool(statement and statement.type == "expression_statement")


@cache
def _query(grammar: str) -> Query | None:
    from tree_sitter import Query

    from cardinal.syntax.grammars import load_grammar

    language = load_grammar(grammar)
    kinds = {
        language.node_kind_for_id(kind) or ""
        for kind in range(language.node_kind_count)
        if language.node_kind_is_named(kind) and language.node_kind_is_visible(kind)
    }
    strings = set(filter(_STRING_NODE.fullmatch, kinds)) or kinds & {"string", "string_literal"}
    patterns = [f"({kind}) @string" for kind in sorted(strings)]
    patterns += [f"({kind}) @comment" for kind in sorted(filter(_COMMENT_NODE.fullmatch, kinds))]
    return Query(language, "\n".join(patterns)) if patterns else None
