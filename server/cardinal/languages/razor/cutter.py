"""A Razor view, page or component as the class that its compiler makes of it.

Markup and code nest within each other to any depth, so the cutter keeps a stack of levels.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from cardinal.languages.razor.expressions import CSHARP, STATEMENTS, expression_end
from cardinal.languages.razor.program import Program
from cardinal.languages.razor.tags import read_element
from cardinal.syntax.cutout import Cutout, Piece
from cardinal.syntax.tags import Holes, OpenElements, read_tag

_IN_MARKUP = re.compile(r"@|</?[A-Za-z]")
_IN_SCRIPT = re.compile(r"@|</script")
_IN_LINE = re.compile(r"@|\n")
# Markup may open wherever a statement may.
_IN_CODE = re.compile(
    rf"(?P<markup>(?:^|(?<=[{{}};:>]))[ \t]*+(?=<[A-Za-z]|@(?![\"$])))"
    rf"|@(?=[<*])|;|{CSHARP.pattern}",
    re.S | re.M,
)
_WORD = re.compile(r"\w*")
_OPENS_BLOCK = re.compile(r"\s*\{")
_OPENS_PARENTHESIS = re.compile(r"\s*\(")
_CONTINUES = re.compile(r"\s*(?:else|catch|finally)\b|\s*while\s*\([^\n]*\);")


@dataclass(slots=True)
class _MarkupLevel:
    # Within code it ends with its element, or with its line after `@:`.
    is_line: bool = False
    after: str = ""
    elements: OpenElements = field(default_factory=OpenElements)


@dataclass(slots=True)
class _CodeLevel:
    # The section to go back to.
    outer: list[Piece]
    # A block ends with its brace, and a statement may go on with `else`.
    is_block: bool
    depth: int = 0


def cut(path: str, text: str) -> Cutout:
    return _RazorCutter(path, text).read()


class _RazorCutter:
    def __init__(self, path: str, text: str) -> None:
        self.text = text
        self.program = Program(path, text)
        self.cutout = self.program.cutout
        self.levels: list[_MarkupLevel | _CodeLevel] = [_MarkupLevel()]

    def read(self) -> Cutout:
        at = 0
        while at < len(self.text):
            level = self.levels[-1]
            at = self._code(level, at) if isinstance(level, _CodeLevel) else self._markup(level, at)
        return self.program.finish()

    def _markup(self, level: _MarkupLevel, at: int) -> int:
        in_script = "script" in level.elements
        marks = _IN_LINE if level.is_line else _IN_SCRIPT if in_script else _IN_MARKUP
        found = marks.search(self.text, at)
        if found is None:
            return len(self.text)
        if found[0] == "@":
            return self._transition(found.start())
        at = found.end() if level.is_line else self._tag(level, found.start())
        if len(self.levels) > 1 and not level.elements:
            self.levels.pop()
            self.cutout.glue(level.after)
        return at

    def _tag(self, level: _MarkupLevel, start: int) -> int:
        tag = read_tag(self.text, start, Holes("@", lambda at: expression_end(self.text, at)))
        if tag.is_end:
            level.elements.close(tag.name)
            return tag.after
        read_element(self.program, tag)
        if not tag.is_empty:
            level.elements.open(tag.name)
        return tag.after

    def _transition(self, at: int) -> int:
        """Read what follows an `@` in markup."""
        text, start = self.text, at + 1
        if text[at - 1 : at].isalnum() and not text.startswith(("(", "{", "*"), start):
            return start  # An email address.
        word = _WORD.match(text, start)
        assert word is not None
        if text.startswith("{", start):
            return self._enter(self.cutout.pieces, start + 1, is_block=True)
        if word[0] in ("code", "functions") and (brace := _OPENS_BLOCK.match(text, word.end())):
            self.program.has_members = True
            return self._enter(self.program.members, brace.end(), is_block=True)
        if word[0] in STATEMENTS and (
            word[0] != "using" or _OPENS_PARENTHESIS.match(text, word.end())
        ):
            return self._enter(self.cutout.pieces, start, is_block=False)
        return self._directive_or_expression(at)

    def _enter(self, section: list[Piece], at: int, is_block: bool) -> int:
        self.levels.append(_CodeLevel(self.cutout.pieces, is_block, int(is_block)))
        self.cutout.pieces = section
        return at

    def _code(self, level: _CodeLevel, start: int) -> int:
        """Copy code up to its end, or up to the next markup in it."""
        text, at = self.text, start
        while token := _IN_CODE.search(text, at):
            at, mark = token.end(), token[0]
            if token["markup"] is not None or mark == "@":
                self.cutout.copy(start, token.start())
                return self._within_code(at - (mark == "@"))
            level.depth += (mark in ("(", "[", "{")) - (mark in (")", "]", "}"))
            if level.depth > 0 or mark not in ("}", ";"):
                continue
            if level.is_block or not _CONTINUES.match(text, at, at + 400):
                self.cutout.copy(start, token.start() if level.is_block else at)
                self.cutout.glue("\n")
                self.cutout.pieces = level.outer
                self.levels.pop()
                return at
        self.cutout.copy(start, len(text))
        return len(text)

    def _within_code(self, at: int) -> int:
        """Read the tag or the `@` at which code gives way."""
        text = self.text
        if text[at] == "<":
            self.cutout.glue(";")
            self.levels.append(_MarkupLevel())
            return at
        if text.startswith("@<", at):
            self.cutout.glue("()=>{")
            self.levels.append(_MarkupLevel(after="}"))
            return at + 1
        if text.startswith("@:", at):
            self.levels.append(_MarkupLevel(is_line=True))
            return at + 2
        word = _WORD.match(text, at + 1)
        if text.startswith("@{", at) or (word and word[0] in STATEMENTS):
            return at + 1
        return self._directive_or_expression(at)

    def _directive_or_expression(self, at: int) -> int:
        word = _WORD.match(self.text, at + 1)
        if word and (after := self.program.directive(word[0], word.end())):
            return after
        end = expression_end(self.text, at)
        self.program.hole(at, end)
        return end
