"""Where the lines of a file's earlier text are in its present one."""

from __future__ import annotations

import difflib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from cardinal.graph.answers import Use

if TYPE_CHECKING:
    from cardinal.engine.snapshots import Snapshot


class LineMap:
    """Lines are numbered from 1."""

    def __init__(self, before: str, after: str) -> None:
        matcher = difflib.SequenceMatcher(None, before.split("\n"), after.split("\n"), False)
        # Each run of earlier lines, with the run in its place and whether the two are equal.
        self.hunks = [
            (range(start + 1, end + 1), range(new_start + 1, new_end + 1), tag == "equal")
            for tag, start, end, new_start, new_end in matcher.get_opcodes()
        ]
        self.kept: dict[int, int] = {}
        # The lines that were replaced one for one.
        self.edited: dict[int, int] = {}
        for old, new, is_equal in self.hunks:
            if len(old) == len(new):
                (self.kept if is_equal else self.edited).update(zip(old, new, strict=True))

    def in_place_of(self, line: int) -> range:
        """If no line took its place, an empty range that starts where it would be."""
        if now := self.kept.get(line) or self.edited.get(line):
            return range(now, now + 1)
        return next((new for old, new, _ in self.hunks if line in old), range(line, line + 1))


def at_present_lines(
    snapshot: Snapshot, uses: Iterable[Use], former_texts: Mapping[str, str]
) -> list[Use]:
    """For uses that were found with those texts put back. One on an edited line is left out."""
    uses = list(uses)
    kept = {
        path: LineMap(former_texts[path], snapshot.text(path) or "").kept
        for path in former_texts.keys() & {use.path for use in uses}
    }
    lines = ((use, kept[use.path].get(use.line) if use.path in kept else use.line) for use in uses)
    return [replace(use, line=line) for use, line in lines if line]
