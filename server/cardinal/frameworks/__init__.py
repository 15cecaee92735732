"""One file for each framework. It recognises the framework's idioms, and emits keys.

A framework's module defines `read(source: SourceFile, body: Body) -> None`, which adds to the body
that the language's reader has made. See `cardinal.syntax.links.keys` for what it may add.
"""

from __future__ import annotations

import re
from importlib import import_module
from typing import NamedTuple

from cardinal.syntax.links.facts import Body, SourceFile


class Framework(NamedTuple):
    # Below this package.
    module: str
    # The families of the files that it reads. "" is any file that is not linked as code.
    families: tuple[str, ...]
    # Patterns that the file's text and its path must hold, so that other files cost nothing.
    text: str = ""
    path: str = ""


FRAMEWORKS: tuple[Framework, ...] = ()


def read_frameworks(family: str, source: SourceFile, body: Body) -> None:
    for each in FRAMEWORKS:
        if (
            family in each.families
            and re.search(each.path, source.path)
            and re.search(each.text, source.text)
        ):
            import_module(f"{__name__}.{each.module}").read(source, body)
