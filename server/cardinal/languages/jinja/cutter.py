"""Django's templates, Jinja, Nunjucks and Twig, which share their tags and much of their syntax.

Their expressions are no host language's, so the cutter reports their uses itself. The program has
only their calls with a string, such as `url_for("home")`, for the frameworks to read.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from cardinal.syntax.cutout import Cutout
from cardinal.syntax.facts import Definition
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import UNKNOWN, Expression
from cardinal.syntax.links.keys import FILTER, HOLE, TAG, TEMPLATE

_TAG = re.compile(
    # Style sheets also write `{#`, but neither before a space nor with `#}` soon after.
    r"\{#(?:[\s-].*?(?:#\}|\Z)|[^\n{]*?#\})"
    r"|\{\{(?P<output>.*?)(?:\}\}|\Z)"
    r"|\{%[-+~]?\s*+(?P<name>\w*+)(?P<rest>.*?)(?:%\}|\Z)",
    re.S,
)
_STRING = r""""(?:\\.|[^"\\])*+"?|'(?:\\.|[^'\\])*+'?"""
_TOKEN = re.compile(
    rf"(?P<string>{_STRING})|\d\w*"
    rf"|(?P<before>\.|\|\s*+|\bis\s++(?:not\s++)?)?(?P<name>[^\W\d]\w*+)(?P<call>\()?",
    re.S,
)
_FIRST_STRING = re.compile(rf"\s*(?:\w+\s*[=:]\s*)?({_STRING})(?=\s*(?:[,)]|\s[\w'\"]|-?\Z))", re.S)
_NAME = re.compile(r"[^\W\d][\w.]*")
_RENAMED = re.compile(r"(\w+)(?:\s+as\s+(\w+))?")
_END_OF_NAMES = re.compile(r"\s(?:with|without|as|import|only|ignore)\b")
_COMPUTED = re.compile(r"[~+|]")
_OPERAND = re.compile(r"\b(?!add\b)\w")
_UNREAD = frozenset({"raw", "verbatim", "comment"})
_INCLUDES = frozenset({"extends", "include", "import", "from", "embed", "use"})
_STRUCTURE = frozenset(
    {"if", "elif", "else", "elseif", "for", "empty", "block", "with", "set", "do", "call", "load"}
)
_MAX_LIBRARIES = 32
_MAX_SIGNATURE = 200


def cut(path: str, text: str) -> Cutout:
    return JinjaCutter(path, text, "python").read()


def cut_nunjucks(path: str, text: str) -> Cutout:
    return JinjaCutter(path, text, "javascript").read()


class JinjaCutter:
    def __init__(self, path: str, text: str, grammar: str) -> None:
        self.path = path
        self.text = text
        self.cutout = Cutout(text, grammar)
        self.cutout.mean(lambda _: UNKNOWN)
        # What `{% load %}` has brought in, with the latest first since that one wins.
        self._libraries: tuple[str, ...] = ()
        # The templates and the macros that imports have named.
        self._imported: dict[str, Expression] = {"_self": x.THIS_FILE}
        self._macros: dict[str, Expression] = {}
        self._open_macros: list[re.Match[str]] = []

    def read(self) -> Cutout:
        for tag in self._tags():
            if tag["output"] is not None:
                self._expression(*tag.span("output"))
            elif tag["name"] == "endmacro" and self._open_macros:
                self._define(self._open_macros.pop(), tag.end())
            elif tag["name"] and not tag["name"].startswith("end"):
                self._statement(tag["name"], tag)
        for tag in self._open_macros[:1]:
            self._open_macros.clear()
            self._define(tag, tag.end())
        return self.cutout

    def _tags(self) -> Iterator[re.Match[str]]:
        unread = ""
        for tag in _TAG.finditer(self.text):
            if unread:
                unread = "" if tag["name"] == "end" + unread else unread
            elif tag["name"] in _UNREAD:
                unread = tag["name"]
            else:
                yield tag

    def _statement(self, name: str, tag: re.Match[str]) -> None:
        start, end = tag.span("rest")
        if name == "load":
            self._load(start, end)
        elif name == "macro":
            self._open_macros.append(tag)
            self._expression(self.text.find("(", start, end) + 1 or end, end)
        elif name in _INCLUDES:
            self._include(name, start, end)
        elif name in ("filter", "apply") and (first := _NAME.search(self.text, start, end)):
            self._registered(FILTER, *first.span())
            self._expression(first.end(), end)
        elif name != "block":
            if name not in _STRUCTURE:
                self._registered(TAG, *tag.span("name"))
                self._call(*tag.span("name"), start, end)
            self._expression(start, end)

    def _load(self, start: int, end: int) -> None:
        words = list(_NAME.finditer(self.text, start, end))
        is_selective = len(words) > 2 and words[-2][0] == "from"
        for word in words[-1:] if is_selective else words:
            self._libraries = (word[0], *self._libraries[:_MAX_LIBRARIES])
            self.cutout.use(x.within("jinja", "library", word[0]), *word.span(), "import")
        for word in words[:-2] if is_selective else ():
            found = (
                x.within("jinja", "registered", kind, self._libraries, word[0])
                for kind in (TAG, FILTER)
            )
            self.cutout.use(x.union(found), *word.span(), "import")

    def _include(self, verb: str, start: int, end: int) -> None:
        rest = _END_OF_NAMES.search(self.text, start, end)
        tokens = list(_TOKEN.finditer(self.text, start, rest.start() if rest else end))
        strings = [token for token in tokens if token["string"]]
        template = x.THIS_FILE if [token[0] for token in tokens] == ["_self"] else UNKNOWN
        head_end = rest.start() if rest else end
        if not _COMPUTED.search(self.text, start, head_end):
            for string in strings:
                template = self.template(string.start() + 1, string.end() - 1)
        elif strings:
            self._computed_template(start, head_end, strings)
        names = _RENAMED.finditer(self.text, rest.end(), end) if rest else iter(())
        if verb == "import" and (alias := next(names, None)):
            self._imported[alias[1]] = template
        elif verb == "from":
            for each in names:
                macro = self._macros[each[2] or each[1]] = x.within(
                    "jinja", "macro", template, each[1]
                )
                self.cutout.use(macro, *each.span(1), "import")
        else:
            self._expression(start, end)

    def _computed_template(self, start: int, end: int, strings: list[re.Match[str]]) -> None:
        """`"rows/" ~ kind ~ ".html"`, or the same with Django's `add`."""
        name = ""
        for string in strings:
            name += HOLE * bool(_OPERAND.search(self.text, start, string.start())) + string[0][1:-1]
            start = string.end()
        name += HOLE * bool(_OPERAND.search(self.text, start, end))
        first, last = strings[0].span()
        self.cutout.use(x.key(TEMPLATE, name), first + 1, last - 1, "include")

    def template(self, start: int, end: int) -> Expression:
        """Report the name of another template."""
        name = self.text[start:end]
        found = x.key(TEMPLATE, name.lstrip("/"))
        if name.startswith("."):
            found = x.within("jinja", "file", posixpath.normpath(f"{self.path}/../{name}"))
        elif name.startswith("@"):
            found = x.key(TEMPLATE, name.partition("/")[2])  # Twig's namespace is a root folder.
        self.cutout.use(found, start, end, "include")
        return found

    def _expression(self, start: int, end: int) -> None:
        owner = ""
        for token in _TOKEN.finditer(self.text, start, end):
            name, before = token["name"], (token["before"] or " ")[0]
            if name is None:
                continue
            if before == "." and owner in self._imported:
                macro = x.within("jinja", "macro", self._imported[owner], name)
                self.cutout.use(macro, *token.span("name"))
            elif before == ".":
                self.attribute(name, *token.span("name"), bool(token["call"]))
            elif before != " ":
                self._registered(FILTER, *token.span("name"))
            elif token["call"]:
                self.function(name, *token.span("name"), end)
            if before == "." and token["call"]:
                self._call(*token.span("name"), token.end(), end)
            owner = name if before == " " else ""

    def attribute(self, name: str, start: int, end: int, is_called: bool) -> None:
        self.cutout.use(x.member(UNKNOWN, name), start, end, "call" if is_called else "reference")

    def function(self, name: str, start: int, end: int, limit: int) -> None:
        """A call of a bare name, whose arguments end before `limit`."""
        own = x.within("jinja", "function", name)
        self.cutout.use(self._macros.get(name, own), start, end)
        self._call(start, end, end + 1, limit)

    def first_string(self, start: int, end: int) -> tuple[int, int] | None:
        """The first of the arguments from `start`, with its quotes, if it is a whole string."""
        found = _FIRST_STRING.match(self.text, start, end)
        is_closed = found and len(found[1]) > 1 and found[1][0] == found[1][-1]
        return found.span(1) if found and is_closed and "\n" not in found[1] else None

    def _registered(self, kind: str, start: int, end: int) -> None:
        name = self.text[start:end]
        self.cutout.use(x.within("jinja", "registered", kind, self._libraries, name), start, end)

    def _call(self, start: int, end: int, arguments: int, limit: int) -> None:
        if string := self.first_string(arguments, limit):
            self.cutout.copy(start, end)
            self.cutout.wrap("(", *string, ");\n")

    def _define(self, tag: re.Match[str], end: int) -> None:
        name = _NAME.search(self.text, *tag.span("rest"))
        if name is None or self._open_macros:
            return
        first, (line, column) = (
            self.cutout.position(tag.start())[0],
            self.cutout.position(name.start()),
        )
        signature = " ".join(f"macro {tag['rest'][:_MAX_SIGNATURE].rstrip('-+~')}".split())
        last = self.cutout.position(end)[0]
        # No import in the host language reaches a macro, so it is not public there.
        self.cutout.definitions.append(
            Definition(
                name[0],
                name[0],
                "macro",
                signature,
                "",
                first,
                first,
                last,
                line,
                column,
                None,
                False,
            )
        )
