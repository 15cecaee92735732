"""Every line that holds a literal or matches a regular expression, with the definition around it.

RE2 matches in time linear in the text, so no pattern can hang a search.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from typing import Any

from cardinal.errors import Cancelled, UsageError
from cardinal.search.corpus import Corpus, EntryIndex, Where
from cardinal.search.limits import MAX_PATTERN_CHARS
from cardinal.search.results import LineMatch, LineMatches, Pattern
from cardinal.search.scope import scope_of
from cardinal.search.syntax import parse_query

# Linear is still slow for a pattern of thousands of states over a large project.
_SECONDS = 60
_SPANS_PER_LINE = 100
_NO_WORD = r"[^\pL\pN_]"


def find_lines(
    corpus: Corpus,
    pattern: Pattern,
    filters: str = "",
    limit: int | None = None,
    cancelled: Callable[[], bool] | None = None,
) -> LineMatches:
    """In the order of path and line. Those past `limit` are only counted."""
    if limit is not None and limit < 1:
        raise UsageError(f"Ask for at least 1 line, not {limit}.")
    compiled, scope = _compile(pattern), _scope(corpus, filters)
    files = {row[0]: i for i in corpus.indexes for row in i.select("DISTINCT f.path", scope)}
    matches: list[LineMatch] = []
    total, unsearched, deadline = 0, [], time.monotonic() + _SECONDS
    for path, index in sorted(files.items()):
        if cancelled and cancelled():
            raise Cancelled
        if time.monotonic() > deadline:
            unsearched.append(path)
        elif lines := list(_matching_lines(compiled, corpus.text(path))):
            found = _with_definitions(index, path, lines, scope)
            total += len(found)
            matches += found[: None if limit is None else limit - len(matches)]
    query = "SELECT path FROM skipped WHERE reason NOT LIKE 'binary%' ORDER BY path"
    skipped = [row[0] for row in corpus.db.execute(query)]
    return LineMatches(tuple(matches), total, tuple(skipped), tuple(unsearched))


def _compile(pattern: Pattern) -> Any:
    """Its first group is the match."""
    import re2  # type: ignore[import-untyped]

    if not pattern.text:
        raise UsageError("The pattern is empty.")
    if len(pattern.text) > MAX_PATTERN_CHARS:
        raise UsageError(
            f"The pattern has {len(pattern.text):,} characters, "
            f"over the limit of {MAX_PATTERN_CHARS:,}."
        )
    if "\n" in pattern.text:
        raise UsageError("The pattern has a line break, but each line is matched on its own.")
    options = re2.Options()
    options.never_nl, options.log_errors = True, False
    options.case_sensitive = not pattern.ignore_case
    source = pattern.text.encode("utf-8", "replace")
    source = source if pattern.is_regex else re2.escape(source)
    try:
        # Alone first, since the brackets below would make `a)(b` valid.
        re2.compile(source, options)
        whole = (f"(?:^|{_NO_WORD})", f"(?:$|{_NO_WORD})") if pattern.whole_word else ("", "")
        return re2.compile(
            b"(?m)%b(%b)%b" % (whole[0].encode(), source, whole[1].encode()), options
        )
    except re2.error as error:
        raise UsageError(
            f"The regular expression is not valid: {error.args[0].decode('utf-8', 'replace')}. "
            "The syntax is RE2's, without look-around or back-references."
        ) from None


def _scope(corpus: Corpus, filters: str) -> Where:
    query = parse_query(" ".join(filters.split()))
    if query.text or query.prefixes or query.conditions:
        raise UsageError(
            f"`{filters.strip()}` holds more than the filters path:, lang:, kind: and is:. "
            "Put a pattern with spaces in quotes."
        )
    return scope_of(corpus, query)


_Line = tuple[int, str, tuple[tuple[int, int], ...]]


def _matching_lines(compiled: Any, text: str) -> Iterator[_Line]:
    data = text.encode("utf-8", "replace")
    number, start, at = 1, 0, 0
    while at < len(data) and (found := compiled.search(data, at)):
        opening = data.rfind(b"\n", 0, found.start()) + 1
        if opening == len(data):
            return
        number, start = number + data.count(b"\n", start, opening), opening
        end = data.find(b"\n", start)
        line = data[start : len(data) if end < 0 else end]
        yield number, line.decode(), tuple(_spans(compiled, line))
        at = start + len(line) + 1


def _spans(compiled: Any, line: bytes) -> Iterator[tuple[int, int]]:
    """In code points."""
    at = 0
    for _ in range(_SPANS_PER_LINE):
        if not (found := compiled.search(line, at)):
            return
        start, at = (len(line[:offset].decode("utf-8", "ignore")) for offset in found.span(1))
        yield start, at
        if start == at:
            return
        at = found.end(1)


def _with_definitions(
    index: EntryIndex, path: str, lines: list[_Line], scope: Where
) -> list[LineMatch]:
    in_file = Where("f.path = ?", (path,))
    columns = "e.id, e.kind, e.qualified_name, e.start_line, e.lead_line, e.end_line"
    file, *entries = index.select(columns, in_file & Where("e.kind != 'window'"), "e.id")
    # A member follows its owner, and so takes its lines from it.
    owners = {n: entry for entry in entries for n in range(entry[4], entry[5] + 1)}
    passing = set(index.ids(in_file & scope, ""))
    return [
        LineMatch(path, number, text, spans, *(() if owner is file else owner[1:4]))
        for number, text, spans in lines
        if (owner := owners.get(number, file))[0] in passing
    ]
