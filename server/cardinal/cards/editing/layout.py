"""Whether two texts of some code differ in more than a formatter would change."""

from __future__ import annotations

import re
from typing import NamedTuple

from cardinal.languages.record import Language

# What stands right before the parenthesis of a call or of a list of parameters.
_CALLEE_END = re.compile(r"[\w)\]>!]")


class _Code(NamedTuple):
    # Without spaces, trailing commas and the kind of quote.
    tokens: list[str]
    # The indentation of each token that begins a line outside brackets, by its place in `tokens`.
    margins: dict[int, int]


def is_same_code(old: str, new: str, language: Language) -> bool:
    """The texts hold no comments."""
    then, now = _read(old, language), _read(new, language)
    starts = sorted(then.margins.keys() & now.margins.keys())
    return then.tokens == now.tokens and _depths(then, starts) == _depths(now, starts)


def _depths(code: _Code, starts: list[int]) -> list[int]:
    """How deeply each of those tokens is indented, whatever the width of a step."""
    margins = [code.margins[start] for start in starts]
    depths = {margin: depth for depth, margin in enumerate(sorted(set(margins)))}
    return [depths[margin] for margin in margins]


def _read(text: str, language: Language) -> _Code:
    code = _Code([], {})
    # For each open bracket, how many commas it has held, or None if it cannot make a tuple.
    commas: list[int | None] = []
    end = 0
    for match in re.finditer(rf"(?ms){language.notation.string}|\w+|\S", text):
        token, start = match[0], match.start()
        _, newline, margin = text[end:start].rpartition("\n")
        if not commas and (newline or not end):
            code.margins[len(code.tokens)] = len(margin)
        if token in ("(", "[", "{"):
            is_call = start > 0 and _CALLEE_END.match(text, start - 1)
            commas.append(0 if token == "(" and language.has_comma_tuples and not is_call else None)
        elif token in (")", "]", "}"):
            held = commas.pop() if commas else None
            if code.tokens[-1:] == [","] and held != 1:
                code.tokens.pop()
        elif token == "," and commas and commas[-1] is not None:
            commas[-1] += 1
        # A formatter indents a docstring's lines with the code around it.
        code.tokens.append(re.sub(r"\n[ \t]+", "\n", token).replace("'", '"'))
        end = match.end()
    return code
