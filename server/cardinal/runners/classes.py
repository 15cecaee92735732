"""The classes in a file of tests, for runners that select by class."""

from __future__ import annotations

import re
from collections.abc import Sequence

from cardinal.runners.manifests import Manifests

_PACKAGE = re.compile(r"^[ \t]{0,8}package\s+([\w.`]+)", re.M)
_TEST_MARK = re.compile(r"[@\[][\w.]{0,60}(?:Test|Fact|Theory)")


def class_names(manifests: Manifests, tests: Sequence[str]) -> list[str] | None:
    """The outermost classes, each with its package.

    None if a file's tests may run under another name, as those of an abstract class or an interface
    do, or if it shows none or does not parse: a filter that matches nothing can pass.
    """
    names: dict[str, None] = {}
    for test in tests:
        text = manifests.read(test)
        outermost = [each for each in manifests.definitions(test) if each.parent is None]
        classes = [each for each in outermost if each.kind in ("class", "struct")]
        if (
            not classes
            or not _TEST_MARK.search(text)
            or any(each.kind == "interface" for each in outermost)
            or any("abstract" in each.signature.split() for each in classes)
            or not all(each.name.isidentifier() for each in classes)
        ):
            return None
        package = _PACKAGE.search(text)
        prefix = package[1].replace("`", "") + "." if package else ""
        names |= dict.fromkeys(prefix + each.name for each in classes)
    return list(names)


def has_nested_tests(manifests: Manifests, test: str) -> bool:
    text = manifests.read(test)
    lines = text.split("\n")
    return "@Nested" in text or any(
        _TEST_MARK.search("\n".join(lines[each.start_line - 1 : each.end_line]))
        for each in manifests.definitions(test)
        if each.kind == "class" and each.parent is not None
    )
