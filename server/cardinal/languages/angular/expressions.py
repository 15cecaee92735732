"""Angular's expressions, which are TypeScript's but for pipes, and its `*directive` syntax."""

from __future__ import annotations

import re

from cardinal.syntax import brackets
from cardinal.syntax.cutout import Cutout

# These start the spellings of a pipe's name, and for a name that TypeScript reserves.
PIPE, RESERVED = "$pipe$", "$reserved$"
_RESERVED = "this|delete|continue|default|export|import|new|class|switch|return|break|case|do"

_TOKEN = re.compile(
    rf"\|\||\?[.?]|\|\s*(?P<pipe>[A-Za-z_$][\w$]*)|[?:]"
    rf"|(?<![\w$.])(?P<reserved>{_RESERVED})(?![\w$])|{brackets.PLAIN.pattern}",
    re.S,
)
_DECLARATION = re.compile(r"\s*let\s+(?P<name>[\w$]+)(?:\s*=\s*[\w$]+)?\s*,?")
_KEY = re.compile(r"\s*(?!as\b)[\w$]+(?:\s*:|\s+(?!as\b)(?=[^\s|?&=<>+*/-]))")
_ALIAS = re.compile(r"(?:^|\s)as\s+(?P<name>[\w$]+)\s*$")
_NEXT_CLAUSE = re.compile(r"[;,]|\s(?=(?:else|then|trackBy|let)[\s:])")
_LOOP = re.compile(r"\s*(?:let\s+)?(?P<name>[\w$]+)\s+(?:of|in)\s")
_MORE_NAMES = re.compile(r"\s*(?P<name>[\w$]+)\s*=\s*\$\w+\s*$")


def copy_expression(cutout: Cutout, start: int, end: int) -> None:
    """`a | date: b` becomes `a + $pipe$date + b`, which uses the same names."""
    # For each open bracket, what its next colons belong to.
    pending: list[list[str]] = [[]]
    for token in _TOKEN.finditer(cutout.text, start, end):
        mark, owners = token[0], pending[-1]
        if token["pipe"]:
            cutout.copy(start, token.start())
            cutout.glue("+")
            cutout.respell(PIPE + token["pipe"], *token.span("pipe"))
            cutout.glue("()")
            owners.append("|")
            start = token.end()
        elif mark == "?":
            owners.append(mark)
        elif mark == ":" and owners[-1:] == ["|"] and "?" not in owners[-2:]:
            cutout.copy(start, token.start())
            cutout.glue("+")
            start = token.end()
        elif mark == ":":
            del owners[-2 if owners[-1:] == ["|"] else -1 :]
        elif token["reserved"]:
            cutout.copy(start, token.start())
            cutout.respell(RESERVED + mark, *token.span())
            start = token.end()
        elif mark in ("(", "[", "{"):
            pending.append([])
        elif mark in (")", "]", "}") and len(pending) > 1:
            pending.pop()
    cutout.copy(start, end)


def expression(cutout: Cutout, start: int, end: int) -> None:
    if cutout.text[start:end].strip():
        cutout.glue(";[")
        copy_expression(cutout, start, end)
        cutout.glue("\n];")


def open_scope(cutout: Cutout, start: int, end: int) -> None:
    """Read `let a of b; trackBy: c` or `a as b; else c`, and open a block with its variables."""
    text = cutout.text
    head = brackets.top_level(text, start, end, brackets.PLAIN)
    cuts = [start + each.start() for each in _NEXT_CLAUSE.finditer(head)]
    clauses = list(zip([start, *(cut + 1 for cut in cuts)], [*cuts, end], strict=True))
    first, last = clauses[0]
    loop = _LOOP.match(text, first, last)
    # `@if (a; as b)` has its alias in a clause of its own.
    if len(clauses) > 1 and _ALIAS.fullmatch(text[slice(*clauses[1])].strip()):
        last = clauses.pop(1)[1]
    if loop:
        alias = _ALIAS.search(text, loop.end(), last)
        cutout.wrap(";for(const ", *loop.span("name"), " of (")
        copy_expression(cutout, loop.end(), alias.start() if alias else last)
        cutout.glue("\n)){")
        if alias:
            cutout.wrap("let ", *alias.span("name"), ";")
    elif alias := _ALIAS.search(text, first, last):
        # A loop reads its value before it binds the name, and `user as user` is common.
        cutout.wrap(";for(const ", *alias.span("name"), " of [")
        copy_expression(cutout, first, first + len(text[first : alias.start()].rstrip("; \n")))
        cutout.glue("\n]){")
    else:
        cutout.glue(";{")
        _clause(cutout, first, last, is_first=True)
    for first, last in clauses[1:]:
        _clause(cutout, first, last, is_first=False)


def _clause(cutout: Cutout, start: int, end: int, is_first: bool) -> None:
    text = cutout.text
    if declared := _DECLARATION.match(text, start, end) or _MORE_NAMES.match(text, start, end):
        cutout.wrap("let ", *declared.span("name"), ";")
        return
    key = None if is_first else _KEY.match(text, start, end)
    alias = _ALIAS.search(text, start, end)
    # Without a key, as in `index as i`, the name is one of the directive's own.
    if key or not alias:
        expression(cutout, key.end() if key else start, alias.start() if alias else end)
    if alias:
        cutout.wrap("let ", *alias.span("name"), ";")
