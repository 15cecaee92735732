"""Find the comment above a definition, and reduce comments to their prose.

This reads lines and not the tree: each grammar hangs comments on a different neighbour, and a
syntax error moves them again.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class CommentStyle:
    line_markers: tuple[str, ...] = ("//",)
    has_blocks: bool = True
    # A comment that ends a line of code. A marker with a quote after it may be inside a string.
    trailing: re.Pattern[str] = re.compile(r"""(?<!\S)//[^"\n]*$""", re.M)
    # The last line of a comment that still documents what follows one blank line.
    set_off: re.Pattern[str] = re.compile(r"\*+/$|/\*\*\s.*\*/$|///(?!/)")
    # Lines that may stand between a comment and what it documents.
    between: re.Pattern[str] | None = None


C_STYLE = CommentStyle()
HASH_STYLE = CommentStyle(("#",), False, re.compile(r"""(?<!\S)#[^"\n]*$""", re.M))

_LINE_MARKER = re.compile(r"^[ \t]*(?://[/!]*<?|#+:?|--+) ?", re.M)
_BLOCK_MARGIN = re.compile(r"\n[ \t]*(?:/?\*+ ?)?")
_OPEN_BLOCK = re.compile(r"[ \t]*/\*(?!.*\*/).*")
_RULE = re.compile(r"^[-=*#/~_+ ]{4,}$\n?|(?<= )[-=*#/]{4,}$", re.M)
_OPENING_TAG = re.compile(r"[@\\](?:brief|file(?:overview)?|overview|summary|desc(?:ription)?)\s+")
_CARD = re.compile(r"^[ \t]*llmnav/1\b.*?(?:^[ \t]*/llmnav[ \t]*$\n?|\Z)", re.M | re.S)
# Lines that address a tool and not a reader.
_DIRECTIVE = re.compile(
    r"^(?:!/|-\*-|go:\w|\+build |eslint[- ]|@ts-|prettier-|biome-ignore|istanbul |nolint|NOLINT"
    r"|noqa|(?:type|pylint|mypy|ruff|pyright|flake8|fmt|rubocop|swiftlint|typed|(?:en)?coding|vim"
    r"|frozen_string_literal|MARK):|shellcheck |clang-format |IWYU |<reference |@flow$|:nodoc:"
    r"|ktlint-|swift-tools-version).*\n?",
    re.M,
)
_LICENCE = re.compile(
    r"copyright|\(c\) |©|\blicen[cs](?:e|ed|ing)\b|all rights reserved|\bwarrant(?:y|ies)\b"
    r"|permission is hereby|redistribut|this file is part of",
    re.I,
)
# As Xcode and others begin a file: its name, perhaps the project's, and who made it.
_FILE_LABEL = re.compile(
    r"\A\s*(?:File(?:name)?: *)?[\w+-]+\.[a-z]{1,5}(?:\n *\w+)?\s*?(?:\n\s*\n|\Z)"
    r"|^ *Created by .* on [\d/.-]+$",
    re.M,
)
# What may stand above a file's own comment.
_PREAMBLE = re.compile(
    r"""<\?php|#(?:pragma|region|endregion|ifndef|define)\b|#!|["']use \w+["']"""
)
_XML_PARAMETER = re.compile(r'<param name="([^"]*)"\s*>')
_XML_LINK = re.compile(r'<\w+ (?:cref|name|langword)="([^"]*)"\s*/>')
_XML_TAG = re.compile(
    r"</?(?:summary|remarks|returns|value|para|param|c|example|exception)\b[^>]*>"
)


def comment_above(lines: Sequence[str], row: int, style: CommentStyle) -> tuple[int, str]:
    """The first row and the prose of the comments that end just above the 0-based `row`."""
    top = row
    while top and style.between and style.between.match(lines[top - 1]):
        top -= 1
    if top > 1 and not lines[top - 1].strip() and style.set_off.match(lines[top - 2].strip()):
        first, prose = _comments_ending(lines, top - 1, style)
        # At the top of a file, it is about the file.
        is_doc = first > 2 and not _LICENCE.search(prose)
        return (first, prose) if prose and is_doc else (row, "")
    first, prose = _comments_ending(lines, top, style)
    return (first, prose) if first < top else (row, "")


def _comments_ending(lines: Sequence[str], row: int, style: CommentStyle) -> tuple[int, str]:
    parts: list[str] = []
    while row:
        last = lines[row - 1].strip()
        if last.startswith(style.line_markers):
            first = row - 1
            while first and lines[first - 1].lstrip().startswith(style.line_markers):
                first -= 1
            prose = _line_prose(lines[first:row])
        elif style.has_blocks and last.endswith("*/"):
            if (opening := _block_start(lines, row - 1)) is None:
                break
            first = opening
            prose = _block_prose(lines[first:row])
        else:
            break
        if first < 2:
            prose = _without_licence(prose)
        if prose:
            parts.append(prose)
        row = first
    return row, "\n".join(reversed(parts))


def leading_comment(lines: Sequence[str], stop: int, style: CommentStyle) -> str:
    """The first comment at the top of a file, above row `stop`, that is more than a licence."""
    row = 0
    while row < stop:
        line = lines[row].strip()
        end = row + 1
        prose = ""
        if not line or _PREAMBLE.match(line):
            pass
        elif line.startswith(style.line_markers):
            while end < stop and lines[end].lstrip().startswith(style.line_markers):
                end += 1
            prose = _line_prose(lines[row:end])
        elif style.has_blocks and line.startswith("/*"):
            while end < stop and "*/" not in lines[end - 1]:
                end += 1
            prose = _block_prose(lines[row:end])
        else:
            break
        if prose := _FILE_LABEL.sub("", _without_licence(prose)).strip():
            return prose
        row = end
    return ""


def without_cards(prose: str) -> str:
    return _CARD.sub("", prose).strip() if "llmnav/1" in prose else prose


def _block_start(lines: Sequence[str], row: int) -> int | None:
    """Where the block comment that ends on `row` opens, unless code precedes it on that line."""
    for first in range(row, -1, -1):
        line = lines[first]
        if "/" not in line:
            continue
        if "/*" in line and line.lstrip().startswith("/*"):
            # Some banners begin every line that way.
            while first and _OPEN_BLOCK.fullmatch(lines[first - 1]):
                first -= 1
            return first
        # A glob in the margin, as in ` * matches src/*.c`, opens nothing.
        if ("*/" in line and first < row) or ("/*" in line and not line.lstrip().startswith("*")):
            break
    return None


def _line_prose(lines: Sequence[str]) -> str:
    prose = _tidy(_DIRECTIVE.sub("", _LINE_MARKER.sub("", "\n".join(lines))))
    if "<summary>" in prose:
        prose = _XML_LINK.sub(r"\1", _XML_PARAMETER.sub(r"@param \1 ", prose))
        prose = _XML_TAG.sub("", prose).strip()
    return prose


def _block_prose(lines: Sequence[str]) -> str:
    inner = "\n".join(lines).strip()[2:].partition("*/")[0].strip("*!")
    prose = _BLOCK_MARGIN.sub("\n", inner).strip()
    return "" if _DIRECTIVE.fullmatch(prose) else _tidy(prose)


def _tidy(prose: str) -> str:
    if "--" in prose or "==" in prose or "**" in prose or "////" in prose:
        prose = _RULE.sub("", prose)
    prose = without_cards(prose).strip()
    tag = _OPENING_TAG.match(prose)
    return prose[tag.end() :] if tag else prose


def _without_licence(prose: str) -> str:
    """Drop everything from the first paragraph of legal text to the last, and any banner art."""
    paragraphs = re.split(r"\n[ \t]*\n", prose)
    legal = [index for index, paragraph in enumerate(paragraphs) if _LICENCE.search(paragraph)]
    if not legal:
        return prose
    kept = paragraphs[: legal[0]] + paragraphs[legal[-1] + 1 :]
    return "\n\n".join(part for part in kept if 3 * sum(map(str.isalpha, part)) > len(part)).strip()
