"""Split Markdown and reStructuredText at their headings. Sections do not overlap."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from cardinal.languages.docs.markdown import Heading, read_blocks
from cardinal.syntax.facts import Definition, Outline
from cardinal.syntax.windows import windows

_MAX_TITLE = 200
_MAX_SUMMARY = 400
_LINK = re.compile(r"!?\[([^\[\]]*)\](?:\([^()]*\)|\[[^\[\]]*\])")
_DECORATION = re.compile(
    r"\{ ?#[^{}]*\}|</?(?:a|img|span|code|br|sup)\b[^<>]*>|`|\*\*|:[\w:]+:(?=`)"
)
_ADORNMENT = re.compile(r"""([-=~^"'`#*+_.:])\1+[ \t]*$""")
_PROSE = re.compile(r"(?:[*`_]{0,2}|\[|:[\w:]+:`~?)\w")


def markdown_outline(lines: Sequence[str]) -> Outline:
    return _outline(lines, *read_blocks(lines))


def rst_outline(lines: Sequence[str]) -> Outline:
    return _outline(lines, list(_rst_headings(lines)), set())


def _rst_headings(lines: Sequence[str]) -> Iterator[Heading]:
    # A style's level is the order in which the document first uses it.
    levels: dict[tuple[str, bool], int] = {}
    free = 0
    for row, (title, rule) in enumerate(pairwise(lines)):
        if row < free or not _ADORNMENT.match(rule) or not title.strip() or _ADORNMENT.match(title):
            continue
        has_overline = row > free and lines[row - 1].rstrip() == rule.rstrip()
        is_set_off = row == free or not lines[row - 1].strip()
        if len(rule) >= min(len(title.strip()), 4) and (
            has_overline or (is_set_off and not title[0].isspace())
        ):
            level = levels.setdefault((rule[0], has_overline), len(levels))
            yield Heading(row - has_overline, row, row + 2, level, title)
            free = row + 2


def _outline(lines: Sequence[str], headings: list[Heading], verbatim: set[int]) -> Outline:
    starts = [heading.first for heading in headings] + [len(lines)]
    has_preface = not headings or sum(map(bool, lines[: starts[0]])) > 2
    definitions = list(windows(lines, 1, starts[0])) if has_preface else []
    trail: list[tuple[int, str]] = []
    for heading, end in zip(headings, starts[1:], strict=True):
        title = heading.title.strip()[:_MAX_TITLE]
        name = " ".join(_DECORATION.sub("", _LINK.sub(r"\1", title)).split()) or title
        trail = [*(step for step in trail if step[0] < heading.level), (heading.level, name)]
        while not lines[end - 1].strip():
            end -= 1
        line = heading.row + 1
        definitions.append(
            Definition(
                name=name,
                qualified_name=" > ".join(step for _, step in trail),
                kind="section",
                signature=title,
                doc=_summary(lines, range(heading.after, end), verbatim),
                lead_line=heading.first + 1,
                start_line=line,
                end_line=end,
                name_line=line,
                name_column=max(lines[heading.row].find(title), 0),
            )
        )
    doc = _summary(lines, range(starts[0]), verbatim) or next(
        (each.doc for each in definitions[:3] if each.doc), ""
    )
    return Outline(doc, tuple(definitions))


def _summary(lines: Sequence[str], rows: range, verbatim: set[int]) -> str:
    """The first paragraph of prose, past any badges, directives and code."""
    paragraph: list[str] = []
    for row in rows[:40]:
        line = lines[row]
        if paragraph and (not line.strip() or row in verbatim):
            break
        if paragraph or (row not in verbatim and _PROSE.match(line)):
            paragraph.append(line.strip()[:_MAX_SUMMARY])
    return _LINK.sub(r"\1", " ".join(paragraph))[:_MAX_SUMMARY]
