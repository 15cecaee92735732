"""Bounds on what a search may ask for. Each lies well above ordinary use."""

from __future__ import annotations

from cardinal.errors import UsageError

MAX_RESULTS = 500
MAX_QUERY_CHARS = 1_000_000
# Of a longer text, the words of the start and the end are read. Stack frames are read throughout.
READ_CHARS = 60_000
MAX_PATTERN_CHARS = 10_000
# How many different words a `prefix*` may stand for.
MAX_PREFIX_WORDS = 200
# How much of a long definition a hit spans, if it opens at a passage.
PASSAGE_LINES = 30


def check_query(query: str) -> None:
    if not query or query.isspace():
        raise UsageError('The query is empty. Describe the code, as in "retry a failed request".')
    if len(query) > MAX_QUERY_CHARS:
        raise UsageError(
            f"The query has {len(query):,} characters, over the limit of {MAX_QUERY_CHARS:,}. "
            "Keep the part that matters."
        )


def check_options(limit: int, threshold: float | None = None) -> None:
    if not 1 <= limit <= MAX_RESULTS:
        raise UsageError(f"Ask for 1 to {MAX_RESULTS} results, not {limit}.")
    if threshold is not None and not 0 <= threshold <= 1:
        raise UsageError(f"The threshold is a similarity from 0 to 1, not {threshold}.")
