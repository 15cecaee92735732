"""Choose the lines of a hit that best show why it matched."""

from __future__ import annotations

from collections.abc import Collection

from cardinal.search.results import Hit
from cardinal.words.terms import TokenLines, joined_in, terms_in

_MAX_SCANNED_LINES = 2_000


def matching_lines(
    text: str, hit: Hit, terms: Collection[str], limit: int = 2
) -> list[tuple[int, str]]:
    """Line numbers with their text, in order. Without any match, the hit's first line."""
    last = min(hit.end_line, hit.lead_line + _MAX_SCANNED_LINES)
    lines = dict(enumerate(text.split("\n", last)[hit.lead_line - 1 : last], hit.lead_line))
    # The purpose is shown anyway, so the line that it came from would only repeat it.
    fresh = {
        n: line for n, line in lines.items() if not hit.purpose or hit.purpose[:40] not in line
    }
    wanted, tokens = set(terms), TokenLines("\n".join(fresh.values()))
    telling = {
        each for each in set(tokens.tokens) if not wanted.isdisjoint(each.terms + each.joined)
    }
    held = {}
    for row, number in enumerate(fresh):
        if own := telling.intersection(tokens.between(row, row + 1)):
            held[number] = wanted.intersection(terms_in(own) + joined_in(own))
    chosen = [hit.reason_line] if hit.reason_line and hit.reason_line in lines else []
    shown = {term for number in chosen for term in held.get(number, ())}
    while held and len(chosen) < limit:
        best = max(held, key=lambda number: (len(held[number] - shown), -number))
        if not held[best] - shown:
            break
        chosen.append(best)
        shown |= held[best]
    if not chosen:
        chosen = [
            n for n, line in (fresh or lines).items() if n >= hit.start_line and line.strip()
        ][:1]
    return [(number, lines[number].strip()) for number in sorted(chosen)]
