"""The names and paths that a Markdown or reStructuredText document mentions.

Blocks of code are left out: they are full of an example's own names.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple
from urllib.parse import unquote

# link: a path that the document links to or includes. path: one that it only names.
# entry: a name that a directive describes. api: one in a cross-reference. call: one with `()` after
# it. name: any other.
Form = Literal["link", "path", "entry", "api", "call", "name"]


class Mention(NamedTuple):
    form: Form
    # A name has dots between its parts, however the document joins them.
    text: str
    # The module or class that the surrounding directives describe.
    context: str
    # Line, column and length.
    span: tuple[int, int, int]


_PATH = r"(?:\.{1,2}/)*+[\w.@-]++(?:/[\w.@\[\]-]++)*+/?"
_BARE_PATH = rf"(?<![^\s(])(?=[\w.-]+/)(?P<bare>{_PATH})"
_MARKDOWN = re.compile(
    r"(?<!`)(?P<ticks>``?)(?P<code>[^`]+)(?P=ticks)"
    r"|(?:\]\(|^\[[^\]^]+\]: *)<?(?P<link>[^\s()<>#?]+)(?=[\s)>#?]|$)"
    rf"|{_BARE_PATH}"
)
_RST = re.compile(
    r"``(?P<code>[^`]+)``|:(?:\w+:)?(?P<role>\w+):`(?:[^`<]*<)?[~.]*(?P<target>[^`<>]+)>?`"
    rf"|{_BARE_PATH}"
)
_DIRECTIVE = re.compile(r"(?P<margin> *)\.\. (?:\w+:)?(?P<verb>[\w-]+):: *(?P<argument>[^\s(]*)")
_API_ROLES = frozenset(
    {"func", "class", "meth", "attr", "mod", "exc", "data", "obj", "const", "deco"}
)
_PATH_ROLES = ("", "file", "source", "download")
_API_DIRECTIVES = re.compile(
    r"(?:auto)?(?:module|class|exception|function|decorator|data|attribute|(?:class|static)?method)"
)
_CODE_DIRECTIVES = frozenset({"code", "code-block", "sourcecode", "console", "doctest", "testcode"})
_NAME = re.compile(
    r"[@\\]?(?P<name>[^\W\d]\w*(?:(?:\.|::|#|->|\\)[^\W\d]\w*)*[?!]?)(?P<call>\(.*\))?"
)
_SEPARATOR = re.compile(r"::|#|->|\\")
_WHOLE_PATH = re.compile(rf"(?P<path>{_PATH})(?::[\d-]+|::[\w:]+)?")
_MAX_LINE = 2000


def mentions(markup: str, lines: Sequence[str]) -> Iterator[Mention]:
    """The mentions in a document whose `markup` is "markdown" or "rst"."""
    if markup == "rst":
        yield from _rst_mentions(lines)
        return
    # Front ends import this module for its types, and only workers parse.
    from cardinal.languages.docs.markdown import read_blocks

    verbatim = read_blocks(lines).verbatim
    for row, line in enumerate(lines):
        if row not in verbatim:
            yield from _inline(_MARKDOWN, row, line, "")


def _rst_mentions(lines: Sequence[str]) -> Iterator[Mention]:
    module = ""
    # The class whose directive is open, and the margins of that directive and of a block of code.
    owner, owner_margin, code_margin = "", -1, -1
    for row, line in enumerate(lines):
        margin = len(line) - len(line.lstrip())
        if not line.strip() or 0 <= code_margin < margin:
            continue
        code_margin = -1
        owner = owner if margin > owner_margin else ""
        directive = _DIRECTIVE.match(line)
        if directive is None:
            code_margin = margin if line.endswith("::") else -1
            yield from _inline(_RST, row, line, owner or module)
            continue
        verb, argument = directive["verb"], directive["argument"]
        span = row + 1, directive.start("argument"), len(argument)
        if verb in _CODE_DIRECTIVES:
            code_margin = margin
        elif verb in ("literalinclude", "include") and _WHOLE_PATH.fullmatch(argument):
            yield Mention("link", argument, "", span)
        elif _API_DIRECTIVES.fullmatch(verb) and _NAME.fullmatch(argument):
            yield Mention("entry", argument, "" if "module" in verb else owner or module, span)
        if verb.endswith("module"):
            module = "" if argument == "None" else argument
        elif verb.endswith(("class", "exception")):
            is_whole = not module or argument.startswith(module.partition(".")[0] + ".")
            owner, owner_margin = argument if is_whole else f"{module}.{argument}", margin


def _inline(pattern: re.Pattern[str], row: int, line: str, context: str) -> Iterator[Mention]:
    if "`" not in line and "/" not in line and "]" not in line:
        return
    for match in pattern.finditer(line, 0, _MAX_LINE):
        group = match.lastgroup or ""
        written = match[group].rstrip(".") if group == "bare" else match[group]
        role = match["role"] if group == "target" else ""
        name, path = _NAME.fullmatch(written), _WHOLE_PATH.fullmatch(written)
        line_number, column = row + 1, match.start(group)
        if group == "link":
            if ":" not in written:
                yield Mention("link", unquote(written), "", (line_number, column, len(written)))
        elif name and (role in _API_ROLES or not role):
            form: Form = "api" if role else "call" if name["call"] else "name"
            span = line_number, column + name.start("name"), len(name["name"])
            yield Mention(form, _SEPARATOR.sub(".", name["name"]), context, span)
        elif path and role in _PATH_ROLES and (group != "bare" or "." in written.split("/")[-1]):
            yield Mention("path", path["path"], "", (line_number, column, len(path["path"])))
