"""The `<% %>` tags of ERB and EJS."""

from __future__ import annotations

import re
from collections.abc import Iterator

# `<%%` is an escape.
_TAG = re.compile(r"<%%|<%(?P<mark>[=#_-]{0,2})(?P<code>.*?)(?:[_-]?%>|\Z)", re.S)


def percent_tags(text: str) -> Iterator[tuple[str, int, int]]:
    """The mark after each `<%` that is no comment, and where its code starts and ends."""
    for tag in _TAG.finditer(text):
        if tag["code"] is not None and "#" not in tag["mark"]:
            yield tag["mark"], *tag.span("code")
