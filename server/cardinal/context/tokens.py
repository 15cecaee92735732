"""A token count that needs no tokenizer, and errs on the high side of those that know code."""

from __future__ import annotations

import re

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
# Many hosts estimate a prompt by its length, and a budget must hold by their count too.
_MOST_BYTES_PER_TOKEN = 4


def count_tokens(text: str) -> int:
    """The count of a text is the sum of its lines' counts."""
    return sum(
        max(len(_PIECE.findall(line)), -(-len(line) // _MOST_BYTES_PER_TOKEN))
        for line in text.encode("utf-8", "replace").splitlines(keepends=True)
    )
