"""Split Markdown and reStructuredText at their headings. Sections do not overlap."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from cardinal.syntax.facts import Definition, Outline
from cardinal.syntax.windows import windows

_MAX_TITLE = 200
_MAX_SUMMARY = 400
_FENCE = re.compile(r"[ \t>]*(`{3,}(?=[^`]*$)|~{3,})")
_ATX = re.compile(r" {0,3}(#{1,6})[ \t]+(?=\S)")
_SETEXT = re.compile(r" {0,3}(=+|--+)[ \t]*$")
_NOT_A_TITLE = re.compile(r"\s{4}|\s*(?:[-*+>] |[|<]|\d+\. |$)")
_LINK = re.compile(r"!?\[([^\[\]]*)\](?:\([^()]*\)|\[[^\[\]]*\])")
_DECORATION = re.compile(
    r"\{ ?#[^{}]*\}|</?(?:a|img|span|code|br|sup)\b[^<>]*>|`|\*\*|:[\w:]+:(?=`)"
)
_ADORNMENT = re.compile(r"""([-=~^"'`#*+_.:])\1+[ \t]*$""")
_PROSE = re.compile(r"(?:[*`_]{0,2}|\[|:[\w:]+:`~?)\w")


class _Heading(NamedTuple):
    # 0-based: the heading's first row, the title's row, and the row after the heading.
    first: int
    row: int
    after: int
    level: int
    title: str


def markdown_outline(lines: Sequence[str]) -> Outline:
    return _outline(lines, list(_markdown_headings(lines)))


def rst_outline(lines: Sequence[str]) -> Outline:
    return _outline(lines, list(_rst_headings(lines)))


def fenced_rows(lines: Sequence[str]) -> set[int]:
    """The 0-based rows of Markdown's front matter, fenced code and HTML comments."""
    rows: set[int] = set()
    if lines and lines[0] == "---" and "---" in lines[1:100]:
        rows.update(range(lines.index("---", 1) + 1))
    closer = ""
    for row in range(len(rows), len(lines)):
        line = lines[row]
        if closer:
            rows.add(row)
            mark = line.strip(" \t>")
            is_fence = mark.startswith(closer) and not mark.strip(closer[0])
            closer = "" if is_fence or (closer == "-->" and closer in line) else closer
        elif fence := _FENCE.match(line):
            rows.add(row)
            closer = fence[1]
        elif line.startswith("<!--") and "-->" not in line:
            rows.add(row)
            closer = "-->"
    return rows


def _markdown_headings(lines: Sequence[str]) -> Iterator[_Heading]:
    fenced = fenced_rows(lines)
    free = 0
    for row, line in enumerate(lines):
        if not line or row in fenced:
            continue
        if marks := _ATX.match(line):
            title = line[marks.end() :].rstrip()
            title = title.rstrip("#") if title.rstrip("#").endswith(" ") else title
            yield _Heading(row, row, row + 1, len(marks[1]), title)
            free = row + 1
        elif row > free and row - 1 not in fenced and (rule := _SETEXT.match(line)):
            stands_alone = row - 1 == free or not lines[row - 2].strip() or row - 2 in fenced
            if stands_alone and not _NOT_A_TITLE.match(lines[row - 1]):
                yield _Heading(row - 1, row - 1, row + 1, 1 + ("-" in rule[1]), lines[row - 1])
            free = row + 1


def _rst_headings(lines: Sequence[str]) -> Iterator[_Heading]:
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
            yield _Heading(row - has_overline, row, row + 2, level, title)
            free = row + 2


def _outline(lines: Sequence[str], headings: list[_Heading]) -> Outline:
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
                doc=_summary(lines[heading.after : end]),
                lead_line=heading.first + 1,
                start_line=line,
                end_line=end,
                name_line=line,
                name_column=lines[heading.row].find(title),
            )
        )
    doc = _summary(lines[: starts[0]]) or next(
        (each.doc for each in definitions[:3] if each.doc), ""
    )
    return Outline(doc, tuple(definitions))


def _summary(lines: Sequence[str]) -> str:
    """The first paragraph of prose, past any badges, directives and code."""
    lines = lines[:40]
    fenced = fenced_rows(lines)
    paragraph: list[str] = []
    for row, line in enumerate(lines):
        if paragraph and (not line.strip() or row in fenced):
            break
        if paragraph or (row not in fenced and _PROSE.match(line)):
            paragraph.append(line.strip()[:_MAX_SUMMARY])
    return _LINK.sub(r"\1", " ".join(paragraph))[:_MAX_SUMMARY]
