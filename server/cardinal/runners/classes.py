"""The classes in a file of tests, for runners that select by class."""

from __future__ import annotations

import re
from collections.abc import Sequence

from cardinal.runners.manifests import Manifests

_PACKAGE = re.compile(r"^package +([\w.]+)", re.M)
_TEST_MARK = re.compile(r"[@\[][\w.]{0,60}(?:Test|Fact|Theory)")
_CLASS = re.compile(r"^([ \t]{0,8})((?:[\w@\[\]]{1,40} ){0,6})(?:class|object) +(\w+)", re.M)


def class_names(manifests: Manifests, tests: Sequence[str]) -> list[str] | None:
    """The outermost classes, each with its package.

    None if a file's tests may run under another name, as those of an abstract class do, or if it
    shows none: a filter that matches nothing can pass.
    """
    names: dict[str, None] = {}
    for test in tests:
        text = manifests.read(test)
        declared = _CLASS.findall(text)
        least = min((len(indent) for indent, _, _ in declared), default=0)
        outermost = [(words, name) for indent, words, name in declared if len(indent) == least]
        if (
            not outermost
            or not _TEST_MARK.search(text)
            or any("abstract" in words for words, _ in outermost)
        ):
            return None
        package = _PACKAGE.search(text)
        names |= dict.fromkeys(f"{package[1]}.{n}" if package else n for _, n in outermost)
    return list(names)
