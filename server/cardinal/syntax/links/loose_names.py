"""Find the names in a file that its reader did not account for: in strings, markup and settings.

They are the safety net under every framework that is not understood. The linker keeps those that
some definition or file bears, as mentions.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import cache
from itertools import accumulate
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
_NOT_WORD = re.compile(r"[^\w\n ]")
_ASCII_SPACES = _NOT_WORD.sub(" ", "".join(map(chr, range(128))))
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
        found = [each for each in words if each[0] not in own]
    else:
        found = _in_code(parsed, _known_names(source, body), is_read=bool(language.family))
    if not language.family:
        found += [(PATH_LIKE + m[1], m.start(1)) for m in _RUN_MODULE.finditer(text)]
    return _placed(found, source, body)


def names_in_markup(source: SourceFile, pieces: Iterable[tuple[int, str]]) -> dict[str, list[Span]]:
    """For the parts of a document that are code, each after its offset in the text."""
    found = [each for offset, piece in pieces for each in _in_text(_IN_MARKUP, piece, offset)]
    return _placed(found, source, Body())


def _placed(found: list[_Found], source: SourceFile, body: Body) -> dict[str, list[Span]]:
    if not found:
        return {}
    starts = [0, *accumulate([len(line) + 1 for line in source.text.split("\n")])]
    lines = [bisect_right(starts, offset) for _, offset in found]
    wanted = set(lines)
    taken = {span[:2] for _, span, _, _ in body.references if span[0] in wanted}
    taken.update((each.name_line, each.name_column) for each in source.outline.fields)
    taken.update((each.name_line, each.name_column) for each in source.outline.definitions)
    spans: dict[str, list[Span]] = {}
    for (name, offset), line in zip(found, lines, strict=True):
        column = offset - starts[line - 1]
        is_path = name[0] == PATH_LIKE
        if is_path or (line, column) not in taken:
            span = line, column, len(name) - (is_path or name[0] == QUOTED)
            if (earlier := spans.get(name)) is None:
                spans[name] = [span]
            elif len(earlier) < _MAX_SPANS:
                earlier.append(span)
    return spans


def _known_names(source: SourceFile, body: Body) -> set[str]:
    lines = source.text.split("\n")
    count = len(lines)
    names = {
        lines[line - 1][at : at + size]
        for _, (line, at, size), _, _ in body.references
        if line <= count
    }
    names.update(each.name for each in source.outline.fields)
    names.update(each.name for each in source.outline.definitions)
    names.update(name.rpartition(".")[2] for name in body.values)
    return names | body.settled


def _in_text(pattern: re.Pattern[str], text: str, offset: int) -> list[_Found]:
    found = []
    for match in pattern.finditer(text):
        written = match[1]
        if not written or len(written) > _MAX_NAME_CHARS:
            continue
        start = offset + match.start()
        if written.isidentifier():
            found.append((QUOTED + written, start))
        else:
            found.append((PATH_LIKE + written, start))
            found += [(QUOTED + part[0], start + part.start()) for part in _NAME.finditer(written)]
    return found


def _in_code(parsed: Parsed, known: set[str], is_read: bool) -> list[_Found]:
    """`is_read` says that a reader has been through the code, and has seen its plain names."""
    from tree_sitter import QueryCursor

    source, query = parsed.source, _query(parsed.grammar)
    if parsed.origins:
        source = source[: parsed.origins.outlined]  # The file itself, without its templates' code.
    captured = QueryCursor(query).captures(parsed.tree.root_node) if query else {}
    strings = {node.byte_range: node for node in captured.get("string", ())}
    ranges = sorted([*strings, *(node.byte_range for node in captured.get("comment", ()))])
    found: list[_Found] = []
    # The file, with spaces in place of its strings and comments.
    code: list[str] = []
    at = offset = 0
    for start, end in ranges:
        if not at <= start <= len(source):
            continue
        before = source[at:start].decode("utf-8", "replace")
        inside = source[start:end].decode("utf-8", "replace")
        code += before, " " * len(inside)
        offset += len(before)
        string = strings.get((start, end))
        if string is not None and not (len(inside) > 20 and _is_docstring(string)):
            found += _in_text(_IN_STRINGS, inside, offset)
        at, offset = end, offset + len(inside)
    code.append(source[at:].decode("utf-8", "replace"))
    return found + _left_over("".join(code), known, is_read)


def _left_over(code: str, known: set[str], is_read: bool) -> list[_Found]:
    """Keys, keyword arguments and syntax that the reader passes over."""
    # Splitting at spaces is several times as fast as a pattern for names.
    words = code.translate(_ASCII_SPACES) if code.isascii() else _NOT_WORD.sub(" ", code)
    left = set(words.split()) - known
    left = set(filter(is_distinctive, left)) if is_read else left
    found, offset = [], 0
    for line in words.split("\n") if left else ():
        if not left.isdisjoint(line.split()):
            found += [(m[0], offset + m.start()) for m in _NAME.finditer(line) if m[0] in left]
        offset += len(line) + 1
    return found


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
