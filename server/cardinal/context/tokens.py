"""A token count that needs no tokenizer, and errs on the high side of those that know code."""

from __future__ import annotations

import re

# No piece spans a line break, so the count of a text is the sum of its lines' counts.
_PIECE = re.compile(
    rb"""
      [ ]?[A-Z]?[a-z]{1,5}
    | [ ]?[A-Z]{1,2}
    | [ ]?[!-/:-@\[-`{-~]{1,2}    # punctuation
    | [ ]{1,4}
    | .                           # a digit, a tab, a line break, or one byte of anything else
    """,
    re.VERBOSE | re.DOTALL,
)


def count_tokens(text: str) -> int:
    return len(_PIECE.findall(text.encode("utf-8", "replace")))
