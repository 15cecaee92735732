"""Find a request in a query: `POST /issues/42`, a path alone, or a whole address."""

from __future__ import annotations

import re
from typing import NamedTuple

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")

_REQUEST = re.compile(
    rf"""(?:\b(?P<method>(?i:{"|".join(METHODS)}))\ ["'`]? | (?<![^\s"'`(]))
    (?: (?:https?://[^\s/]{{1,200}}+ | (?:localhost|[\w.-]{{1,200}}+:\d++)(?::\d++)?(?=/))
        (?P<after_host>[^\s"'`]*+)
      | (?P<path>/[^\s"'`]*+) )""",
    re.X,
)


class Address(NamedTuple):
    # In capitals, or "" if the query does not say.
    method: str
    # With its query string.
    path: str


def needs_links(query: str) -> bool:
    """Whether a query's answer rests on the graph, so that its caller should wait for that."""
    return "is:core" in query or ("\n" not in query.strip() and address_in(query) is not None)


def address_in(text: str) -> Address | None:
    for found in _REQUEST.finditer(text):
        path = (found["path"] or found["after_host"]).rstrip(".,;?)") or "/"
        # A slash alone is mostly a word, as in "read / write".
        if found["method"] or found["path"] != "/":
            return Address((found["method"] or "").upper(), path)
    return None
