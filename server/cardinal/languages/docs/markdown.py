"""Where a Markdown document has its headings and its code, as markdown-it-py reads it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from textwrap import dedent
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, html_block
from markdown_it.token import Token

_MAX_FRONT_MATTER = 100
_MAX_NESTING = 40
# Real documents take one or two. Crafted quotes take as many as the document has lines.
_MAX_STEPS_PER_LINE = 6
_VERBATIM_TAG = re.compile(r"<(?:!--|(?:pre|script|style)\b)")
# MkDocs and MDX indent prose below a note, tab, definition, footnote or component. To CommonMark it
# is code.
_INDENTS_PROSE = re.compile(r"\s*(?:!!! |\?\?\?\+? |=== |:\s|\[\^[^\]]++\]:|</?[A-Z])")
# A rule below a tag or a table's row is only a rule.
_NOT_A_TITLE = ("<", "|")


class Heading(NamedTuple):
    # 0-based: the heading's first row, the title's row, and the row after the heading.
    first: int
    row: int
    after: int
    level: int
    title: str


class Blocks(NamedTuple):
    headings: list[Heading]
    # The 0-based rows of front matter, code and comments.
    verbatim: set[int]


class _TooIntricateError(Exception):
    pass


def read_blocks(lines: Sequence[str]) -> Blocks:
    has_front_matter = lines[0] == "---" and "---" in lines[1:_MAX_FRONT_MATTER]
    start = lines.index("---", 1) + 1 if has_front_matter else 0
    blocks = Blocks([], set(range(start)))
    tokens = _tokens("\n" * start + "\n".join(lines[start:]))
    holds_prose = False
    for position, token in enumerate(tokens):
        first, after = token.map or (0, 0)
        if token.type == "code_block" and holds_prose:
            for inner in _tokens(dedent(token.content)):
                if inner.type == "fence" and inner.map:
                    blocks.verbatim.update(range(first + inner.map[0], first + inner.map[1]))
        elif token.type in ("fence", "code_block", "html_block"):
            blocks.verbatim.update(range(first, after))
        elif token.type == "heading_open":
            title = tokens[position + 1].content
            if _opens_section(token, title, lines[first]):
                blocks.headings.append(Heading(first, first, after, int(token.tag[1]), title))
        if token.map and not token.nesting:
            holds_prose = any(map(_INDENTS_PROSE.match, lines[first:after]))
    return blocks


def _opens_section(heading: Token, title: str, line: str) -> bool:
    """One that is quoted or listed does not, nor a paragraph that happens to touch a rule."""
    if heading.markup.startswith("#"):
        return bool(title) and line.lstrip().startswith("#")
    return heading.level == 0 and "\n" not in title and not title.startswith(_NOT_A_TITLE)


def _tokens(text: str) -> list[Token]:
    """The text's blocks. Those past the limit on steps are left out, and so pass for prose."""
    parser = _parser()
    tokens: list[Token] = []
    budget = {"steps": _MAX_STEPS_PER_LINE * (text.count("\n") + _MAX_NESTING)}
    with suppress(_TooIntricateError):
        parser.block.parse(text, parser, budget, tokens)
    return tokens


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": _MAX_NESTING}).disable("reference")
    # A rule is also asked whether it ends each of these blocks.
    ended = ["paragraph", "blockquote"]
    parser.block.ruler.before("code", "step", _count_step, {"alt": ended})
    parser.block.ruler.at("html_block", _verbatim_html, {"alt": ended})
    return parser


def _count_step(state: StateBlock, first: int, last: int, is_probe: bool) -> bool:
    state.env["steps"] -= 1
    if state.env["steps"] < 0:
        raise _TooIntricateError
    return False


def _verbatim_html(state: StateBlock, first: int, last: int, is_probe: bool) -> bool:
    """Other tags hide nothing, since MDX and many site generators read Markdown inside them."""
    opens = _VERBATIM_TAG.match(state.src, state.bMarks[first] + state.tShift[first])
    return opens is not None and html_block(state, first, last, is_probe)
