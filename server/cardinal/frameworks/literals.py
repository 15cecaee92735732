"""The values of strings, with a hole wherever only running the code would tell."""

from __future__ import annotations

import re

from tree_sitter import Node

from cardinal.frameworks.calls import Term
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import UNKNOWN, Expression
from cardinal.syntax.links.shapes import Variable

HOLE = "\0"

_PERCENT = re.compile(r"%(?:\((\w+)\))?[-+#0-9.]{0,8}([a-zA-Z%])")
_BRACES = re.compile(r"\{\{|\}\}|\{(\w*+)[^{}]*+\}")
# While a string is read, each hole is followed by a private character that says which it is.
_MARKS = 0xF0000
_MARKED_HOLE = re.compile(f"{HOLE}(.)", re.S)
_FORMATTERS = frozenset({"Sprintf", "sprintf", "format", "Format", "formatted"})
# Calls that give back their receiver, and calls that give back their argument.
_SAME_RECEIVER = frozenset({"freeze", "to_s", "to_sym", "dup", "toString", "ToString", "strip"})
_SAME_ARGUMENT = frozenset({"str", "String", "encodeURI", "create", "Uri", "URI"})
_PATH_JOINER = re.compile(r"(?i)(url|uri|path)\w{0,12}join|join\w{0,12}(url|uri|path)s?$|^ujoin$")
_PATH_MODULES = frozenset({"path", "posixpath", "posix", "File", "URI", "url", "filepath"})
# Variables that are built from variables could otherwise take exponential time.
_MAX_TERMS = 100
_MAY_BE_TEXT = frozenset({"string", "sum", "format", "name", "member", "call"})


def text_of(term: Term) -> str | None:
    """A string's value with its holes, or None if nothing says that `term` is a string."""
    if term.form not in _MAY_BE_TEXT:
        return None
    if len(pieces := term.shape.pieces) == 1 and isinstance(pieces[0], str):
        return pieces[0]
    found = _Reading().text(term)
    return found if found is None else _MARKED_HOLE.sub(HOLE, found)


def fillers_of(term: Term) -> list[Expression]:
    """What stands in each hole of `pattern_of(term)`, if it is a name that the linker may know."""
    reading = _Reading()
    found = (
        reading.unknown[ord(mark) - _MARKS] for mark in _MARKED_HOLE.findall(reading.filled(term))
    )
    held = (each.value if each.value.form in ("name", "member") else each for each in found)
    return [x.bounded(e.expression) if e.form in ("name", "member") else UNKNOWN for e in held]


def constant(term: Term) -> str:
    """The value of a string or a symbol that is wholly known, or else ""."""
    found = text_of(term) if term else None
    return found if found and HOLE not in found else ""


def constants(term: Term) -> list[str]:
    """The known strings of a list, or of a single value."""
    return [found for each in term.items if (found := constant(each))]


def pattern_of(term: Term) -> str:
    """The same as `text_of`, but "" for an absent term and a hole for an unknown one."""
    found = text_of(term) if term else ""
    return HOLE if found is None else found


def join_paths(*parts: str) -> str:
    """The parts with one slash between each two. A slash at either end is kept."""
    joined = ""
    for part in parts:
        joined = f"{joined.rstrip('/')}/{part.lstrip('/')}" if joined and part else joined or part
    return joined


class _Reading:
    def __init__(self) -> None:
        self._left = _MAX_TERMS
        self.unknown: list[Term] = []

    def text(self, term: Term) -> str | None:
        self._left -= 1
        if self._left < 0:
            return None
        match term.form:
            case "string":
                return "".join(self._piece(term, piece) for piece in term.shape.pieces)
            case "sum":
                return self._sum(term.parts)
            case "format":
                return self._percent(self.text(term.receiver), term.parts[0].items, term.parts[0])
            case "name" if term.name in term.code.loop_values:
                return term.code.loop_values[term.name]
            case "name" | "member":
                return self._assigned(term.last_assignment)
            case "call":
                return self._call(term)
        return None

    def filled(self, term: Term) -> str:
        found = self.text(term)
        return self._hole(term) if found is None else found

    def _hole(self, term: Term) -> str:
        self.unknown.append(term)
        return HOLE + chr(_MARKS + (len(self.unknown) - 1) % 0xFFFE)

    def _each(self, parts: list[Term]) -> list[str] | None:
        """The value of each part, unless none of them is known to be a string."""
        texts = [self.text(part) for part in parts]
        if all(text is None for text in texts):
            return None
        return [self._hole(p) if t is None else t for p, t in zip(parts, texts, strict=True)]

    def _sum(self, parts: list[Term]) -> str | None:
        texts = self._each(parts)
        return texts if texts is None else "".join(texts)

    def _piece(self, term: Term, piece: str | Node | Variable) -> str:
        if isinstance(piece, Variable):
            return self._assigned(term.variable(piece.name)) or self._hole(term.code.nothing)
        return (
            piece.replace(HOLE, "")
            if isinstance(piece, str)
            else self.filled(term.code.term(piece))
        )

    def _assigned(self, assignment: Term) -> str | None:
        if assignment.form == "addition":
            return self._sum([assignment.label, assignment.parts[0]])
        return self.text(assignment.parts[0]) if assignment else None

    def _call(self, call: Term) -> str | None:
        name, arguments = call.name, call.arguments
        if name in _SAME_RECEIVER and not arguments:
            return self.text(call.receiver)
        if name in _SAME_ARGUMENT and arguments:
            return (
                self.text(arguments[0]) if name != "create" or call.receiver.text == "URI" else None
            )
        if name in _FORMATTERS:
            template = self.text(call.receiver)
            if template is None and arguments:
                template, arguments = self.text(arguments[0]), arguments[1:]
            uses_braces = template is not None and _BRACES.search(template)
            return (self._braces if uses_braces else self._percent)(template, arguments, call)
        if name == "URL" and arguments:
            return self.text(arguments[0])
        if name.lower() in ("join", "joinpath") and call.receiver.name not in _PATH_MODULES:
            return self._joined(call)
        if name.lower() in ("join", "joinpath") or _PATH_JOINER.search(name):
            parts = self._each(arguments)
            return parts if parts is None else join_paths(*parts)
        return None

    def _joined(self, call: Term) -> str | None:
        """`"/".join(parts)` or `parts.join("/")`."""
        for separator, listed in (
            (call.receiver, call.argument(0)),
            (call.argument(0), call.receiver),
        ):
            if separator.form == "string" and listed.value.form == "list":
                return self.filled(separator).join(map(self.filled, listed.items))
        return None

    def _percent(self, template: str | None, arguments: list[Term], named: Term) -> str | None:
        rest = iter(arguments)

        def fill(field: re.Match[str]) -> str:
            if field[2] == "%":
                return "%"
            return self.filled(
                named.keyword(field[1]) if field[1] else next(rest, named.code.nothing)
            )

        return None if template is None else _PERCENT.sub(fill, template)

    def _braces(self, template: str | None, arguments: list[Term], named: Term) -> str | None:
        rest, nothing = iter(arguments), named.code.nothing

        def fill(field: re.Match[str]) -> str:
            if field[1] is None:
                return field[0][0]
            if field[1].isascii() and field[1].isdecimal() and len(field[1]) < 3:
                return self.filled(next(iter(arguments[int(field[1]) :]), nothing))
            return self.filled(named.keyword(field[1]) if field[1] else next(rest, nothing))

        return None if template is None else _BRACES.sub(fill, template)
