"""Where a program starts: `main`, and the block that runs when a file is a script."""

from __future__ import annotations

import re

from cardinal.frameworks import emit
from cardinal.frameworks.places import FileLayout
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.facts import Body, SourceFile
from cardinal.syntax.links.keys import ENTRY_POINT

_SCRIPT_BLOCK = re.compile(
    r"""\n(if __name__ == ["']__main__|if (?:__FILE__ == \$|\$\w+ == __FILE__)"""
    r"|if \((?:require\.main ===? module|import\.meta\.main))"
)
_STARTER = re.compile(r"\bfunc (main|init)\(|\b(int|void|fn|fun|Task\S*) [mM]ain ?\(")


def read(source: SourceFile, body: Body) -> None:
    code = FileLayout(source, body)
    if code.is_test:
        return
    if found := _SCRIPT_BLOCK.search(source.text):
        emit.provide(code.place_at(*found.span(1)), ENTRY_POINT, "main", x.THIS_FILE)
    for each in code.definitions:
        if each.name in ("main", "Main", "init") and _STARTER.search(each.signature):
            emit.register(code.place(each), ENTRY_POINT, each.name.lower(), each)
