"""Find the requests in a query: `POST /issues/42`, a path alone, or a whole address."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")

_REQUEST = re.compile(
    rf"""(?:\b(?P<method>(?i:{"|".join(METHODS)}))\ ++["'`]? | (?<![^\s"'`(<]))
    (?: (?: https?://[^\s/]{{1,200}}+
          | (?:localhost|[\w.-]{{1,200}}+:\d++)(?::\d++)?(?=/)
          | (?P<bare_host>(?:[a-z\d-]{{1,60}}+\.){{1,5}}+[a-z]{{2,12}}+)(?=/) )
        (?P<after_host>[^\s"'`]*+)
      | (?P<path>/[^\s"'`]*+) )""",
    re.X,
)
_FILE_PATH = re.compile(r"\.(?!json|xml|html|csv|rss)\w++[:(\d,)]*+$")
_MAX_CHARS = 2000


class Address(NamedTuple):
    # In capitals, or "" if the query does not say.
    method: str
    # With its query string.
    path: str
    # False where it may be a file's path, or a link to another site.
    is_request: bool
    has_host: bool

    @property
    def may_be_foreign(self) -> bool:
        return self.has_host and not self.is_request


def needs_links(query: str) -> bool:
    """Whether a query's answer rests on the graph, so that its caller should wait for that."""
    return "is:core" in query or any(addresses_in(query))


def addresses_in(text: str) -> Iterator[Address]:
    is_alone, is_long = len(text.split(maxsplit=1)) == 1, "\n" in text.strip()
    for found in _REQUEST.finditer(text):
        method = found["method"] or ""
        # In a long text, "to get /usr/lib" is prose.
        method = "" if is_long and not method.isupper() else method.upper()
        path = (found["path"] or found["after_host"])[:_MAX_CHARS].rstrip(".,;?)>") or "/"
        # A slash alone is mostly a word, as in "read / write", and a trace is full of files.
        is_other = found["path"] == "/" or (is_long and _FILE_PATH.search(path))
        if method or not is_other:
            is_request = bool(method) or (is_alone and not found["bare_host"])
            yield Address(method, path, is_request, has_host=found["path"] is None)
