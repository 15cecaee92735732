"""Find the code that still asks for a route or a command that a change has renamed or moved."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from cardinal.engine import gaps
from cardinal.engine.edits import Comparison
from cardinal.engine.line_map import at_present_lines
from cardinal.graph.answers import Target, Use
from cardinal.syntax.links.keys import COMMAND, ROUTE, ROUTE_NAME
from cardinal.workers.worker import WorkerError

if TYPE_CHECKING:
    from cardinal.engine.snapshots import Snapshot
    from cardinal.graph.graph import Graph

_NAMESPACES = (ROUTE, ROUTE_NAME, COMMAND)


def lost_key_uses(
    snapshot: Snapshot, compared: Mapping[str, Comparison], former_texts: Mapping[str, str]
) -> tuple[dict[Use, bool], gaps.Gaps]:
    """Each use of a key that is gone, and whether it finds nothing in that key's place."""
    texts = {path: former_texts[path] for path, each in compared.items() if each.lost_a_key}
    if not texts:
        return {}, ()
    graph = snapshot.graph
    present = _keys(graph)
    # A mount moves other files' routes, which get their keys again only if they are read again.
    is_moved = any(each.lost_a_mount for each in compared.values())
    others = {key.path for key in present.values() if is_moved and key.kind == ROUTE}
    try:
        before = snapshot.graph_with({path: snapshot.text(path) for path in others} | texts)
    except WorkerError:
        return {}, gaps.of_failures(sorted(texts))
    former = _keys(before)
    uses = [
        replace(use, target_path=former[lost].path, target_name=former[lost].name)
        for lost in sorted(former.keys() - present.keys())
        for use in before.uses(former[lost])
        if use.kind != "mention"
    ]
    uses = at_present_lines(snapshot, uses, texts)
    paths = {use.path for use in uses}
    live = [use for new in present.keys() - former for use in graph.uses(present[new], True, paths)]
    live += [use for path in paths for use in graph.outgoing(Target(path)) if use.certain]
    served = {(use.path, use.line, use.column) for use in live}
    found = {use: use.certain and (use.path, use.line, use.column) not in served for use in uses}
    return found, (gaps.REMOVALS_CUT_SHORT,) * bool(former.keys() - present and before.awaits_save)


def _keys(graph: Graph) -> dict[tuple[str, str], Target]:
    provided = (each.key for namespace in _NAMESPACES for each in graph.keys(namespace))
    return {(key.kind, key.name): key for key in provided}
