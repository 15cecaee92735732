"""Whether a text may hold a card. Every file is asked, so this loads nothing else."""

from __future__ import annotations

import re

# The slash comes first because the regex engine searches fastest for a literal.
VERSIONED = re.compile(r"/(?<=(?i:llmnav)/)\d")
UNVERSIONED = re.compile(
    r"(?m)llmnav(?:[ :-]?v?\d|/|/v\d)?[ \t]+(?:file|module|symbol)[ \t]*\r?$|llmnav\r?\n\W*id="
)


def mentions_cards(text: str) -> bool:
    return bool(VERSIONED.search(text) or UNVERSIONED.search(text))
