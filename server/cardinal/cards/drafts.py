"""First guesses for a new card."""

from __future__ import annotations

import re
from collections.abc import Container

from cardinal.cards.model import CLOSERS
from cardinal.languages import language_for

# Path parts that say where code is kept, not what it is about.
_FILLERS = frozenset({"src", "lib", "app", "pkg", "internal", "index", "init", "main", "mod"})
_PATH_SEGMENTS = 2


def draft_id(path: str, name: str = "", taken: Container[str] = ()) -> str:
    """A valid, unused ID made from a file's path and a definition's qualified name."""
    parts = [_segment(part) for part in path.rpartition(".")[0].split("/")]
    place = [part for part in parts if part and part not in _FILLERS][-_PATH_SEGMENTS:]
    named = [segment for part in re.split(r"[.:]+", name)[-2:] if (segment := _segment(part))]
    segments = list(dict.fromkeys(place + named)) or ["main"]
    if len(segments) == 1:
        segments.insert(0, "app")
    return numbered_id(".".join([segments[0].replace("-", ""), *segments[1:]]), taken)


def numbered_id(base: str, taken: Container[str]) -> str:
    """`base`, with a number if that is what makes it free."""
    id, count = base, 1
    while id in taken:
        count += 1
        id = f"{base}-{count}"
    return id


def draft_card(
    path: str,
    scope: str,
    id: str,
    indent: str = "",
    role: str = "",
    in_code: bool = False,
    opener: str = "",
) -> str:
    """A card with the required keys, by default in the comment style usual for the file."""
    language = language_for(path)
    notation = language.notation
    is_markup = language.is_markup and scope != "symbol" and not in_code
    opener = opener or ("<!--" if is_markup else notation.card_opener)
    body = [f"id={id}", f"role={role}", "stability=implementation"]
    if opener in CLOSERS:
        lines = [f"{opener} llmnav/1 {scope}", *body, CLOSERS[opener]]
    else:
        lines = [f"{opener} {line}" for line in (f"llmnav/1 {scope}", *body, "/llmnav")]
    gap = "\n" if notation.sets_cards_off or scope != "symbol" else ""
    return "".join(f"{indent}{line}\n" for line in lines) + gap


def _segment(name: str) -> str:
    words = re.findall(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+", name)
    return "-".join(words).lower().lstrip("0123456789-")
