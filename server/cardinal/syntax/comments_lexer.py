"""Comments, strings and declarations by pattern, for text that no grammar covers.

It errs towards seeing a comment: a quote that does not close on its line opens no string, so one
apostrophe cannot hide the rest of a file.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property

from cardinal.languages import CODE_LANGUAGES, language_of
from cardinal.syntax.comments import Declaration, Region

MARKUP_LANGUAGES = frozenset({"html", "xml", "markdown", "vue", "svelte", "astro"})
MAX_SIGNATURE = 500

_BLOCK = r"/\*.*?\*/"
_SLASHES = r"//[^\n]*"
_HASH = r"(?<!\S)#[^\n]*"
_DASHES = r"--[^\n]*"
_QUOTED = r""""(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+'"""
_TRIPLE = r"""\"{3}(?:\\.|[^\\])*?"{3}|'{3}(?:\\.|[^\\])*?'{3}"""
_TEMPLATE = r"`(?:\\.|[^`\\])*+`"
_RAW = r"""\br(?:'{3}.*?'{3}|"{3}.*?"{3}|'[^'\n]*'|"[^"\n]*")"""
_HEREDOC = r"""<<[-~]?['"]?(?P<tag>[A-Za-z_]\w*)\b.*?\n[ \t]*(?P=tag)$"""


def _tokens(comments: str, strings: str) -> str:
    return f"(?ms)(?P<comment>{comments})|{strings}"


_C_FAMILY = _tokens(f"{_BLOCK}|{_SLASHES}", f"{_TRIPLE}|{_QUOTED}|{_TEMPLATE}")
_SCRIPT = _tokens(_HASH, f"{_TRIPLE}|{_HEREDOC}|{_QUOTED}")
_BY_LANGUAGE = {
    **dict.fromkeys(("python", "ruby", "shell", "yaml", "toml"), _SCRIPT),
    "go": _tokens(f"{_BLOCK}|{_SLASHES}", f"{_QUOTED}|`[^`]*`"),
    "css": _tokens(f"{_BLOCK}|(?<!:){_SLASHES}", _QUOTED),
    # A backslash escapes a quote in MySQL alone, so it counts only with more text on the line.
    "sql": _tokens(
        rf"{_BLOCK}|{_DASHES}|^[ \t]*#[^\n]*", r"""'(?:\\'(?=\w)|[^'])*+'|"[^"\n]*"|`[^`\n]*`"""
    ),
}
_DART = _tokens(f"{_BLOCK}|{_SLASHES}", f"{_RAW}|{_TRIPLE}|{_QUOTED}")
_UNKNOWN = _tokens(
    rf"(?<!\S)(?:{_BLOCK}|{_SLASHES}|--(?=\s|llmnav)[^\n]*)|{_HASH}|<!--.*?-->",
    f"{_TRIPLE}|{_QUOTED}",
)
_MARKUP = (
    r"(?ms)(?P<comment><!--.*?-->)"
    r"|<(?P<tag>script|style)\b[^>]*>(?P<code>.*?)</(?P=tag)\s*>"
    r"|\A\s*---\n(?P<front>.*?)^---$"
    r"""|<[A-Za-z][\w:.-]*\s(?:"[^"]*"|'[^']*'|[^<>"'])*+>"""
    r"|^(?P<fence>```+|~~~+)[^\n]*\n.*?^(?P=fence)"
)

_NAME = r"[^\W\d][\w$]*|\$[\w$]*"
_MODIFIERS = (
    r"(?:(?:export|default|declare|pub(?:\([^)]*\))?|public|private|protected|internal|static"
    r"|final|abstract|sealed|base|open|override|partial|async|unsafe|extern|inline|data|local"
    r"|suspend|late|const|readonly)\s+)*"
)
_KEYWORD_KINDS = {
    **dict.fromkeys(("function", "func", "fun", "fn", "def", "defp", "sub", "proc"), "function"),
    **dict.fromkeys(("class", "object", "record", "mixin", "extension", "impl"), "class"),
    **dict.fromkeys(("module", "namespace", "mod", "defmodule"), "module"),
    **dict.fromkeys(("const", "let", "var", "val", "final"), "variable"),
    **dict.fromkeys(("type", "typealias"), "type"),
    **{kind: kind for kind in ("interface", "struct", "enum", "trait")},
}
_BY_KEYWORD = (
    rf"{_MODIFIERS}(?:(?:mixin|enum|interface)\s+(?=class\b))?"
    rf"(?P<keyword>{'|'.join(_KEYWORD_KINDS)})(?:\s*\*\s*|\s+)(?:\([^()]*\)\s*)?"
    rf"(?:[A-Za-z][\w<>?]*[ \t]+(?=\w+\s*=(?!>)))?(?P<name>(?:{_NAME})(?:\.\w+)*)"
)
_TYPE = r"[A-Za-z_][\w.:]*+(?:<[^;(){}=]*>)?(?:\[\])*\??"
# `Type name(`, a getter, or a bare `name(...)` with a body, as constructors and shell have.
_BY_SHAPE = (
    rf"(?:{_TYPE}[\s*&]+){{1,8}}(?P<name>[A-Za-z_~][\w:.]*)\s*(?:<[^;(){{}}]*>\s*)?\("
    rf"|(?:{_TYPE}\s+){{0,4}}get\s+(?P<getter>\w+)\s*(?:=>|\{{|async\b)"
    r"|(?P<bare>[A-Za-z_][\w.:-]*)\s*\([^;()]*\)\s*[{:]"
    rf"|{_MODIFIERS}typedef\s[^;=(]*?(?P<alias>\w+)\s*[;=(<]"
)
_STATEMENT = (
    r"(?i)(?:return|await|yield|throw|raise|new|delete|if|elif|else|for|foreach|while|do|switch"
    r"|case|when|try|catch|with|import|from|package|using|use|assert|echo|print|go|defer|not"
    r"|select|insert|update|alter|drop|grant|call|exec|execute|set(?!\s+\w+\())\b(?![<.])"
)
_SQL = (
    r"(?i)create\s+(?:[\w=@`'%.]+\s+){0,8}?"
    r"(?P<keyword>table|view|function|procedure|trigger|index|type|sequence|schema|domain|policy"
    r"|package|event|rule|aggregate|extension|database|role)\s+(?:concurrently\s+|body\s+)?(?:if\s+not\s+exists\s+)?"
    r"""(?P<name>(?:"[^"\n]+"|`[^`\n]+`|\[[^\]\n]+\]|[\w$#.])+)"""
)
_PREAMBLE = r"@[\w.:]+(?:\((?:[^()]|\((?:[^()]|\([^()]*\))*+\))*+\))?|#?\[(?:[^][]|\[[^][]*\])*+\]"
_HEAD = r"(?:\((?:[^()]|\([^()]*\))*+\)|[^{;\n(])*+"


class Lexed:
    """The `Surroundings` of text without a tree. Patterns compile on first use."""

    def __init__(self, path: str, text: str) -> None:
        self.language = language_of(path, text)
        self._path = path
        self._text = text

    def region_at(self, offset: int) -> Region | None:
        regions = self._regions
        at = bisect_right(regions, offset, key=lambda region: region.start) - 1
        return regions[at] if at >= 0 and offset < regions[at].end else None

    def region_on_line(self, offset: int) -> Region | None:
        """As `region_at` for C, reading nothing but the line of `offset`."""
        start, end = self._text.rfind("\n", 0, offset) + 1, self._text.find("\n", offset)
        regions = self._lex(_C_FAMILY, start, len(self._text) if end < 0 else end)
        return next((region for region in regions if region.start < offset < region.end), None)

    def code(self) -> str:
        """The text with spaces for its comments, and underscores for its strings."""
        parts, position = [], 0
        for kind, start, end in self._regions:
            filler = " " if kind == "comment" else "_"
            first, *rest = self._text[start:end].split("\n")
            hidden = [filler * len(first), *(" " * len(line) for line in rest)]
            parts += [self._text[position:start], "\n".join(hidden)]
            position = end
        return "".join([*parts, self._text[position:]])

    def declaration_at(self, offset: int) -> Declaration | None:
        ahead = self._text[offset : offset + MAX_SIGNATURE]
        found = self._name_and_kind(ahead)
        if found is None:
            return None
        name, kind = found
        head = re.match(_HEAD, ahead)
        signature = " ".join(head[0].split()).removesuffix(":") if head else name
        line = self._text.count("\n", 0, offset) + 1
        exported = is_exported(self.language, name, signature)
        return Declaration(name, kind, signature, line, line, exported)

    def preamble_end(self, offset: int) -> int | None:
        found = re.compile(_PREAMBLE).match(self._text, offset)
        return found.end() if found else None

    def _name_and_kind(self, ahead: str) -> tuple[str, str] | None:
        if self.language == "sql":
            found = re.match(_SQL, ahead)
            return (
                (re.sub(r'[]["`]', "", found["name"]), found["keyword"].lower()) if found else None
            )
        if found := re.match(_BY_KEYWORD, ahead):
            return found["name"], _KEYWORD_KINDS[found["keyword"]]
        if not re.match(_STATEMENT, ahead) and (found := re.match(_BY_SHAPE, ahead)):
            return found[found.lastgroup or 0], "type" if found["alias"] else "function"
        return None

    @cached_property
    def _regions(self) -> list[Region]:
        if self.language in MARKUP_LANGUAGES:
            return list(self._markup_regions())
        if self._path.lower().endswith(".dart"):
            pattern = _DART
        else:
            usual = _C_FAMILY if self.language in CODE_LANGUAGES else _UNKNOWN
            pattern = _BY_LANGUAGE.get(self.language, usual)
        return list(self._lex(pattern, 0, len(self._text)))

    def _lex(self, pattern: str, start: int, end: int) -> Iterator[Region]:
        return map(_region, re.compile(pattern).finditer(self._text, start, end))

    def _markup_regions(self) -> Iterator[Region]:
        for token in re.finditer(_MARKUP, self._text):
            if token["tag"] == "style":
                yield from self._lex(_BY_LANGUAGE["css"], *token.span("code"))
            elif token["tag"] or token["front"] is not None:
                yield from self._lex(_C_FAMILY, *token.span("code" if token["tag"] else "front"))
            else:
                yield _region(token)


def is_exported(language: str, name: str, signature: str) -> bool:
    """Whether other files may use a declaration, as far as its own text says."""
    words = signature.partition("(")[0].split()
    if language in ("javascript", "typescript", *MARKUP_LANGUAGES):
        return signature.startswith(("export", "module.exports"))
    if language == "go":
        return name[:1].isupper()
    if language == "rust":
        return "pub" in words
    if language in ("java", "csharp"):
        return "public" in words
    if language in ("c", "cpp"):
        return "static" not in words
    return not name.startswith("_") and not {"private", "fileprivate", "protected"} & set(words)


def _region(token: re.Match[str]) -> Region:
    return Region("comment" if token["comment"] else "string", *token.span())
