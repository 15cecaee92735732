"""Where the C# after an `@` ends."""

from __future__ import annotations

import re

from cardinal.syntax import brackets

CSHARP = brackets.tokens(
    r'""".*?(?:"""|\Z)',
    r'(?:@\$?|\$@)"(?:[^"]|"")*+"?',
    # An interpolated string may hold other strings between its braces.
    r'\$"(?:\\.|\{[^{}\n]*+\}|[^"\\\n])*+"?',
    r'"(?:\\.|[^"\\\n])*+"?',
    r"'(?:\\\w{1,9}|\\.|[^'\\\n])'",
    r"/\*.*?(?:\*/|\Z)|//[^\n]*",
)
STATEMENTS = frozenset({"if", "for", "foreach", "while", "do", "switch", "try", "lock", "using"})

_HEAD = re.compile(r"(?:await +)?[^\W\d]\w*")
_LINK = re.compile(r"[?!]?\.[^\W\d]\w*|[?!]?(?P<bracket>[(\[])")


def expression_end(text: str, at: int) -> int:
    """The offset after the expression, comment or escape whose `@` is at `at`."""
    start = at + 1
    if text.startswith("*", start):
        return brackets.until(text, "*@", start + 1) + 2
    if text.startswith("@", start):
        return start + 1
    if text.startswith("(", start):
        return brackets.closing(text, start, CSHARP) + 1
    head = None if text[at - 1 : at].isalnum() else _HEAD.match(text, start)
    if head is None:
        return start
    end = head.end()
    while link := _LINK.match(text, end):
        end = brackets.closing(text, link.end() - 1, CSHARP) + 1 if link["bracket"] else link.end()
    return end
