"""The names in C and C++ that the tree lacks: those in directives, and hidden macros."""

from __future__ import annotations

import re
from collections.abc import Iterator

from cardinal.syntax.links.facts import SourceFile, Span

_SKIPPED = r"""//[^\n]*+|/\*.*?(?:\*/|\Z)|"(?:[^"\\\n]|\\.)*+"|'\\?.'"""
_MACRO = r"(?<![\w.>:])(?P<name>[A-Z][A-Z0-9_]{3,}+\b)"
_CODE = re.compile(
    rf"(?=[/\"'#A-Z])(?:{_SKIPPED}|{_MACRO}"
    r"|#[ \t]*+(?P<verb>\w++)(?:(?<=define)[ \t]++\w++(?P<parameters>\([^)]*+\))?)?"
    rf"(?P<rest>(?:[^\n\\/\"]++|{_SKIPPED}|\\\n|[^\n])*+))",
    re.S,
)
# A word in lower case that is not called may be a variable of the code that uses the macro.
_IN_DIRECTIVE = re.compile(
    rf"{_SKIPPED}|(?<![\w.>:#])(?P<name>[A-Z]\w*+|[a-z_]\w*+(?=\s*+\())", re.S
)
_NO_NAMES = frozenset({"defined", "sizeof", "if", "while", "for", "switch", "return"})
_WITH_CODE = ("define", "if", "ifdef", "ifndef", "elif")


def preprocessor_names(source: SourceFile) -> Iterator[tuple[str, Span, bool]]:
    """Each name with its place, and whether it is called."""
    text = source.text
    line, offset = 1, 0
    for name in _names(source):
        line, offset = line + text.count("\n", offset, name.start()), name.start()
        span = line, offset - text.rfind("\n", 0, offset) - 1, len(name[0])
        yield name[0], span, text.startswith("(", name.end())


def _names(source: SourceFile) -> Iterator[re.Match[str]]:
    assert source.parsed is not None
    text, find = source.text, source.parsed.tree.root_node.descendant_for_byte_range
    offset = byte = 0
    for token in _CODE.finditer(text):
        if token["name"]:
            byte += len(text[offset : token.start()].encode("utf-8", "replace"))
            offset, end = token.start(), byte + len(token[0])
            node = find(byte, end)
            if node is None or node.byte_range != (byte, end):
                yield token
        elif token["verb"] in _WITH_CODE:
            own = _NO_NAMES.union(re.findall(r"\w+", token["parameters"] or ""))
            for word in _IN_DIRECTIVE.finditer(text, *token.span("rest")):
                if word["name"] and word["name"] not in own:
                    yield word
