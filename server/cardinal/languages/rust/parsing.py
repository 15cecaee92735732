"""Parse Rust with the items inside its macros. Every byte keeps its position."""

from __future__ import annotations

import re

from tree_sitter import Tree

from cardinal.syntax.grammars import parser_for

_ITEM_MACRO = re.compile(
    rb"(?m)^[ \t]*+((?!\w*quote)[\w:]{4,}! ?)\{(?=\s*(?://.*\s*|/\*(?s:.*?)\*/\s*)*+"
    rb"(?:#!?\[|(?:pub|fn|async|unsafe|impl|mod|use|struct|enum|trait|type|const|static)\b"
    rb"|macro_rules!|\w+! ?\{))"
)


def parse(path: str, source: bytes) -> tuple[str, Tree]:
    return "rust", parser_for("rust").parse(_open_macros(source))


def _open_macros(source: bytes) -> bytes:
    """Turn `cfg_io! { items }` into `extern { items }`, whose items the grammar parses."""
    visible = bytearray(source)
    for macro in _ITEM_MACRO.finditer(source):
        if len(macro[1]) >= len(b"extern"):
            visible[macro.start(1) : macro.end(1)] = b"extern".ljust(len(macro[1]))
    return bytes(visible)
