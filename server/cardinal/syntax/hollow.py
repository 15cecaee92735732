"""Parse a file without the insides of its functions, which are most of it and define nothing.

Indentation tells where a body ends, so no lexer is needed. A body stays if its braces, comments or
conditionals disagree with that, and a tree with an error is not used.
"""

from __future__ import annotations

import re
from functools import cache, lru_cache
from itertools import accumulate
from typing import TYPE_CHECKING

from cardinal.languages import GRAMMARS, language_for, load
from cardinal.syntax.parse import parse_as

if TYPE_CHECKING:
    from cardinal.syntax.tree import Parsed

# A body's lines are indented further than its head, but for labels and directives.
_BODY = r"""
    [ \t]*+ \n
    (?P<body> (?: (?: (?P=margin)[ \t][^\n]*+ | \#[^\n]*+ | \w++:[ \t]*+ | [ \t]*+ ) \n )++ )
    (?= (?P=margin) \} [ \t]*+ (?: \n | // | /\* | \Z ) )
"""
_BRACE = re.compile("[{}]")
_DEPTHS = {"{": 1, "}": -1}
_DIRECTIVE = re.compile(r"^[ \t]*+#[ \t]*+(if|endif|el|define|include)", re.M)


# A file that has an error outside its functions asks twice.
@lru_cache(1)
def parse_hollow(path: str, text: str) -> Parsed | None:
    """A tree without errors in which every line outside the bodies is as in `text`, or None."""
    language = language_for(path, text)
    if language.cut or not language.grammars:
        return None
    rules = load(GRAMMARS[language.grammars[0].name].rules)
    if not rules.function_head:
        return None
    pieces, at = [], 0
    for found in _function(rules.function_head).finditer(text):
        body = found["body"]
        if _is_closed(body) and not (rules.nested and rules.nested.search(_encoded(body))):
            pieces += [text[at : found.start("body")], "\n" * body.count("\n")]
            at = found.end("body")
    parsed = parse_as(language, path, "".join([*pieces, text[at:]])) if pieces else None
    return parsed if parsed and not parsed.tree.root_node.has_error else None


@cache
def _function(head: str) -> re.Pattern[str]:
    # The limit on the margin is one on how often a line is read.
    return re.compile(rf"\n(?P<margin>[ \t]{{0,16}}+)(?:{head})\{{(?x:{_BODY})")


def _encoded(body: str) -> bytes:
    return f"\n{body}".encode("utf-8", "replace")


def _is_closed(body: str) -> bool:
    """Whether no brace, comment or conditional reaches beyond it, and it defines no macro."""
    if "}" in body and min(accumulate(map(_DEPTHS.__getitem__, _BRACE.findall(body)))) < 0:
        return False
    depth = 0
    for directive in _DIRECTIVE.findall(body) if "#" in body else ():
        depth += (directive == "if") - (directive == "endif")
        if depth < 0 or directive in ("define", "include") or (directive == "el" and not depth):
            return False
    return not depth and body.count("/*") == body.count("*/")
