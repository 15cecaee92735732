"""Every line that holds a literal or matches a regular expression, with the definition around it.

RE2 matches in time linear in the text, so no pattern can hang a search.
"""

from __future__ import annotations

import re
import time
from collections.abc import Callable, Iterator
from typing import Any

from cardinal.errors import Cancelled, UsageError
from cardinal.search.corpus import Corpus, EntryIndex, Where
from cardinal.search.limits import MAX_PATTERN_CHARS
from cardinal.search.results import LineMatch, LineMatches, Pattern
from cardinal.search.scope import paths_passing, scope_of
from cardinal.search.syntax import ParsedQuery, parse_query
from cardinal.workspace.credentials import MASK
from cardinal.workspace.literals import is_generated
from cardinal.workspace.screening import Skip, read_unscreened

# Linear is still slow for a pattern of thousands of states over a large project.
_SECONDS = 60
_SPANS_PER_LINE = 100
_LEAST_MASKED = 4
_NO_WORD = r"[^\pL\pN_]"
# These would hold only at the ends of a whole file.
_TEXT_ANCHOR = re.compile(r"\\[Az]|\(\?[a-zU]*+-")
# A `\Q` that is not closed quotes all that follows it.
_OPEN_QUOTING = re.compile(r"(?:\\Q(?:(?!\\E).)*+\\E|\\[^Q]|[^\\])*+\\Q.*")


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
    compiled, query = _compile(pattern), _only_filters(filters)
    scope = scope_of(corpus, query)
    is_anchored = pattern.is_regex and _TEXT_ANCHOR.search(pattern.text) is not None
    matching = _lines_one_by_one if is_anchored else _matching_lines
    files = {row[0]: i for i in corpus.indexes for row in i.select("DISTINCT f.path", scope)}
    matches: list[LineMatch] = []
    total, unsearched, starred, deadline = 0, [], [], time.monotonic() + _SECONDS
    for path, index in sorted(files.items()):
        if cancelled and cancelled():
            raise Cancelled
        if time.monotonic() > deadline:
            unsearched.append(path)
            continue
        text = corpus.text(path)
        if MASK * _LEAST_MASKED in text:
            starred.append(path)
        if lines := list(matching(compiled, text.encode("utf-8", "replace"))):
            found = _with_definitions(index, path, lines, scope)
            total += len(found)
            matches += [
                LineMatch(path, number, line.decode(), tuple(_spans(compiled, line)), *definition)
                for number, line, definition in found[: limit and limit - len(matches)]
            ]
    rows = corpus.db.execute("SELECT path FROM skipped WHERE reason NOT LIKE 'binary%'")
    skipped = paths_passing(query, sorted(row[0] for row in rows))
    # Matching the real values would give them away, one guess at a time.
    may_be_masked = not total or is_generated(pattern.text)
    masked = [path for path in starred if _is_masked(corpus, path)] if may_be_masked else []
    return LineMatches(tuple(matches), total, tuple(skipped), tuple(unsearched), tuple(masked))


def _is_masked(corpus: Corpus, path: str) -> bool:
    try:
        return corpus.text(path).count(MASK) > read_unscreened(corpus.root, path).count(MASK)
    except Skip:
        return False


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
        source += rb"\E" if pattern.is_regex and _OPEN_QUOTING.fullmatch(pattern.text) else b""
        whole = (f"(?:^|{_NO_WORD})", f"(?:$|{_NO_WORD})") if pattern.whole_word else ("", "")
        return re2.compile(
            b"(?m)%b(%b)%b" % (whole[0].encode(), source, whole[1].encode()), options
        )
    except re2.error as error:
        raise UsageError(
            f"The regular expression is not valid: {error.args[0].decode('utf-8', 'replace')}. "
            "The syntax is RE2's, without look-around or back-references."
        ) from None


def _only_filters(filters: str) -> ParsedQuery:
    query = parse_query(" ".join(filters.split()))
    if query.text or query.prefixes or query.conditions:
        raise UsageError(
            f"`{filters.strip()}` holds more than the filters path:, lang:, kind: and is:. "
            "Put a pattern with spaces in quotes."
        )
    return query


_Line = tuple[int, bytes]


def _lines_one_by_one(compiled: Any, data: bytes) -> Iterator[_Line]:
    lines = data.removesuffix(b"\n").split(b"\n") if data else []
    return ((number, line) for number, line in enumerate(lines, 1) if compiled.search(line))


def _matching_lines(compiled: Any, data: bytes) -> Iterator[_Line]:
    """Several times faster, since one search passes over all the lines that do not match."""
    number, start, at = 1, 0, 0
    while at < len(data) and (found := compiled.search(data, at)):
        opening = data.rfind(b"\n", 0, found.start()) + 1
        if opening == len(data):
            return
        number, start = number + data.count(b"\n", start, opening), opening
        end = data.find(b"\n", start)
        line = data[start : len(data) if end < 0 else end]
        yield number, line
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
) -> list[tuple[int, bytes, tuple[Any, ...]]]:
    """Each with its definition's kind, name and line, if it has one."""
    in_file = Where("f.path = ?", (path,))
    columns = "e.id, e.kind, e.qualified_name, e.start_line, e.lead_line, e.end_line"
    file, *entries = index.select(columns, in_file & Where("e.kind != 'window'"), "e.id")
    # A member follows its owner, and so takes its lines from it.
    owners = {n: entry for entry in entries for n in range(entry[4], entry[5] + 1)}
    passing = set(index.ids(in_file & scope, ""))
    return [
        (number, line, () if owner is file else owner[1:4])
        for number, line in lines
        if (owner := owners.get(number, file))[0] in passing
    ]
