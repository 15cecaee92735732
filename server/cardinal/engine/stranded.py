"""Find the code that still names a removed file or definition."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from cardinal.engine import gaps
from cardinal.engine.edits import Change, Comparison
from cardinal.graph.answers import Target, Use
from cardinal.workers.worker import WorkerError

if TYPE_CHECKING:
    from cardinal.engine.snapshots import Snapshot

_WORD = re.compile(r"[\w$]+")


def stranded_uses(snapshot: Snapshot, compared: Mapping[str, Comparison]) -> dict[Use, bool]:
    """Each use of something removed, and whether it finds nothing in that thing's place."""
    graph = snapshot.graph
    former = {path: each.former for path, each in compared.items() if each.former}

    @cache
    def resolved(path: str) -> set[tuple[int, int, bool]]:
        uses = (use for use in graph.outgoing(Target(path)) if use.certain)
        live = (use for use in uses if graph.target(use.target_path, use.target_name))
        return {(use.line, use.column, bool(use.target_name)) for use in live}

    uses = graph.former_uses(former) if former else []
    uses += [use for path in former for use in _in_own_file(snapshot, path, compared[path])]
    return {
        use: use.target_name not in compared[use.target_path].offered
        and (use.line, use.column, bool(use.target_name)) not in resolved(use.path)
        for use in uses
    }


def weak_uses(
    snapshot: Snapshot, changes: Iterable[Change], compared: Mapping[str, Comparison]
) -> tuple[list[Use], gaps.Gaps]:
    """Other files' possible uses and mentions of what was removed.

    The graph keeps those only for names that exist, so it is asked as it was before.
    """
    removed = [
        change.target
        for change in changes
        if change.status == "removed" and change.target.path in compared
    ]
    texts = {each.path: compared[each.path].before for each in removed}
    if not (texts := {path: text for path, text in texts.items() if text}):
        return [], ()
    try:
        graph = snapshot.graph_with(texts)
    except WorkerError:
        return [], gaps.of_failures(sorted(texts))
    removed = [each for each in removed if each.path in texts]
    uses = [
        u for each in removed for u in graph.uses(each) if not u.certain and u.path != each.path
    ]
    common = sorted({name for each in removed for name in graph.too_common(each)})
    return uses, gaps.of_common_names(common) + (gaps.REMOVALS_CUT_SHORT,) * graph.awaits_save


def _in_own_file(snapshot: Snapshot, path: str, comparison: Comparison) -> Iterator[Use]:
    """The present text no longer resolves these, so they are carried over from the earlier one."""
    after = (snapshot.text(path) or "").split("\n")
    names = {c.target.short_name for c in comparison.changes if c.status == "removed"}
    if names.isdisjoint(_WORD.findall("\n".join(after))):
        return
    matcher = difflib.SequenceMatcher(None, comparison.before.split("\n"), after, autojunk=False)
    kept = {
        old + at: new + at
        for old, new, size in matcher.get_matching_blocks()
        for at in range(1, size + 1)
    }
    # A new line that has the name may give it another meaning, as a parameter or a local does.
    new_lines = set(range(1, len(after) + 1)).difference(kept.values())
    names -= {word for number in new_lines for word in _WORD.findall(after[number - 1])}
    removed = {c.target.name for c in comparison.changes if c.target.short_name in names}
    with suppress(WorkerError):
        for use in snapshot.graph_with({path: comparison.before}).outgoing(Target(path)):
            is_removed = use.target_path == path and use.target_name in removed
            if is_removed and use.line in kept and not snapshot.graph.target(path, use.target_name):
                line = kept[use.line]
                yield replace(use, line=line, owner=snapshot.graph.enclosing(path, line).name)
