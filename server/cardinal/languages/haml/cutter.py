"""The Ruby in Haml and Slim, whose blocks end where their indentation does."""

from __future__ import annotations

import re

from cardinal.languages.erb.components import with_component
from cardinal.syntax import brackets
from cardinal.syntax.cutout import Cutout

_LINE = re.compile(r"^([ \t]*+)(?=[^\n])", re.M)
_CONTINUED = re.compile(r"(?:[^\n]*(?:,|\\)[ \t]*\n)*+[^\n]*")
_OPENS = re.compile(r"\s*(?:if|unless|case|while|until|for|begin)\b")
_TAKES_BLOCK = re.compile(r"\bdo *(?:\|[^|\n]*\|)? *(?:#[^\n]*)?\Z")
_GOES_ON = re.compile(r"-\s*(?:else|elsif|when|in|rescue|ensure|end)\b")
_MAX_BLOCK_HEAD = 200


def cut_haml(path: str, text: str) -> Cutout:
    return with_component(path, _HamlCutter(text).read())


def cut_slim(path: str, text: str) -> Cutout:
    return with_component(path, _SlimCutter(text).read())


class _IndentedCutter:
    # The openings of lines whose nested lines are a comment, Ruby and text, and of a line of code.
    COMMENT: re.Pattern[str]
    RUBY: re.Pattern[str]
    TEXT: re.Pattern[str]
    CODE: re.Pattern[str]

    def __init__(self, text: str) -> None:
        self.text = text
        self.cutout = Cutout(text, "ruby")
        # The indentation of each open block.
        self._blocks: list[int] = []

    def tag(self, start: int) -> int:
        """Read a tag's name and attributes if there is one, and return where its content starts."""
        raise NotImplementedError

    def read(self) -> Cutout:
        at = 0
        while line := _LINE.search(self.text, at):
            indent = len(line[1])
            goes_on = bool(_GOES_ON.match(self.text, line.end()))
            while self._blocks and self._blocks[-1] >= indent + goes_on:
                self._blocks.pop()
                self.cutout.glue("end\n")
            at = self._line(line.end(), indent) + 1
            if at > len(self.text):
                break
        self.cutout.glue("end\n" * len(self._blocks))
        return self.cutout

    def _line(self, start: int, indent: int) -> int:
        text = self.text
        if self.COMMENT.match(text, start):
            return self._nested_end(start, indent)
        if opening := self.RUBY.match(text, start):
            end = self._nested_end(start, indent)
            self.cutout.wrap("", opening.end(), end, "\n")
            return end
        if self.TEXT.match(text, start):
            return self.interpolations(start, self._nested_end(start, indent))
        if text[start] == "-":
            return self._code(start + 1, indent)
        start = self.tag(start)
        if code := self.CODE.match(text, start):
            return self._code(code.end(), indent)
        return self.interpolations(start, brackets.until(text, "\n", start))

    def _code(self, start: int, indent: int) -> int:
        statement = _CONTINUED.match(self.text, start)
        assert statement is not None
        code = statement[0]
        # `render "form", f:` would take the next line for its value.
        self.cutout.wrap("", start, statement.end(), ";\n" if code.endswith(":") else "\n")
        if code.strip() == "end" and self._blocks[-1:] == [indent]:
            self._blocks.pop()
        elif _OPENS.match(code) or _TAKES_BLOCK.search(code[-_MAX_BLOCK_HEAD:]):
            self._blocks.append(indent)
        return statement.end()

    def interpolations(self, at: int, end: int) -> int:
        while (at := self.text.find("#{", at, end)) >= 0:
            close = brackets.closing(self.text, at + 1, brackets.PLAIN, end)
            if self.text[at - 1] != "\\":
                self.cutout.wrap("(", at + 2, close, ")\n")
            at = close
        return end

    def _nested_end(self, start: int, indent: int) -> int:
        lines = _LINE.finditer(self.text, brackets.until(self.text, "\n", start))
        after = next((line for line in lines if len(line[1]) <= indent), None)
        return after.start() - 1 if after else len(self.text)

    def attribute(self, start: int, value: re.Pattern[str]) -> int:
        """Read a value that is a string, or code up to the next space outside brackets."""
        at = start
        while part := value.match(self.text, at):
            is_bracket = part[0] in ("(", "[", "{")
            at = brackets.closing(self.text, at, brackets.PLAIN) + 1 if is_bracket else part.end()
        self.cutout.wrap("(", start, at, ")\n")
        return at


_VALUE = re.compile(
    r""""(?:\\.|#\{[^{}\n]*+\}|[^"\\\n])*+"?|'[^'\n]*+'?|[(\[{]|[^\s"'()\[\]{},]+"""
)


class _HamlCutter(_IndentedCutter):
    COMMENT = re.compile(r"-#")
    RUBY = re.compile(r":ruby\b")
    TEXT = re.compile(r":\w")
    CODE = re.compile(r"[<>/]{0,2}[!&]?[=~](?!=)")
    _HEAD = re.compile(r"(?:[%.#][\w:-]+)+")
    _ATTRIBUTE = re.compile(r"=\s*")

    def tag(self, start: int) -> int:
        head = self._HEAD.match(self.text, start)
        at = head.end() if head else start
        while head and self.text.startswith(("{", "(", "["), at):
            close = brackets.closing(self.text, at, brackets.PLAIN)
            if self.text[at] != "(":
                self.cutout.wrap("(", at, close + 1, ")\n")
                at = close
            while equals := self._ATTRIBUTE.search(self.text, at, close):
                at = self.attribute(equals.end(), _VALUE)
            at = max(at, close + 1)
        return at


class _SlimCutter(_IndentedCutter):
    COMMENT = re.compile(r"/(?![!\[])")
    RUBY = re.compile(r"ruby:")
    TEXT = re.compile(r"[|']|\w+:[ \t]*$", re.M)
    CODE = re.compile(r" *==?[<>']{0,2}")
    _HEAD = re.compile(r"(?:: *)?(?:\w+(?:[:-]\w+)*|(?=[.#]\w))(?:[.#][\w-]+)*[<>']{0,2}")
    _ATTRIBUTE = re.compile(r" +(?:[\w:@.-]{1,100}+ *==?(?! )|\*(?=[\w@{]))")
    _EQUALS = re.compile(r"==?\s*")

    def tag(self, start: int) -> int:
        at = start
        # `li: a href=url` nests tags on one line.
        while (head := self._HEAD.match(self.text, at)) and (at == start or self.text[at] == ":"):
            at = head.end()
            if self.text.startswith(("(", "[", "{"), at):
                close = brackets.closing(self.text, at, brackets.PLAIN)
                while equals := self._EQUALS.search(self.text, at, close):
                    at = self.attribute(equals.end(), _VALUE)
                at = max(at, close + 1)
            while named := self._ATTRIBUTE.match(self.text, at):
                at = self.attribute(named.end(), _VALUE)
        return at
