"""The types that PHP's doc comments give to parameters, results, properties and variables."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

_TAG = re.compile(
    r"@(?:phpstan-|psalm-)?(?P<tag>var|param|return|property)(?:-read)?[ \t]++"
    r"(?P<type>(?:[^\s<$*]|<[^\n>]{0,200}+>++)++|\$this)(?:[ \t]++(?P<name>\$\w++))?"
)
# `Item[]`, or the last argument of something like `list<Item>` or `Collection<int, Item>`.
_LIST = re.compile(
    r"([\w\\]++)\[\]|[\w\\-]*(?:array|list|iterable|Collection|Builder|Generator|Paginator)"
    r"<(?:[^<>,]*+,\s*+)?([\w\\]++)>"
)
_CLASS = re.compile(r"\\?[A-Z][\w\\]*+|self|static")


class DocType(NamedTuple):
    tag: str
    # With its `$`, or "" where the tag names none.
    variable: str
    class_name: str
    is_list: bool


def doc_types(comment: str) -> Iterator[DocType]:
    """One for each class in each tag's union."""
    for tag in _TAG.finditer(comment):
        for written in tag["type"].replace("$this", "static").split("|"):
            listed = _LIST.fullmatch(written.lstrip("?"))
            named = _CLASS.match((listed[1] or listed[2]) if listed else written.lstrip("?"))
            if named:
                yield DocType(tag["tag"], tag["name"] or "", named[0], bool(listed))
