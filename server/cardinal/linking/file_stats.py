"""Each file's place in the graph: its dependents, its depth, and whether it is core."""

from __future__ import annotations

import math
import sqlite3
from collections.abc import Mapping, Sequence

from cardinal.languages import LANGUAGES
from cardinal.linking.components import strongly_connected
from cardinal.linking.resolver import resolver_class
from cardinal.linking.shipped import update_roles
from cardinal.store import links_stats
from cardinal.store.links_edges import USED

MIN_CORE_DEPENDENTS = 10
# The files whose uses make a core module. Tests and examples do not ship.
CORE_ROLES = ("source", "generated", "vendored", "config")
_TEMPLATES = {name for name, language in LANGUAGES.items() if language.is_template}


def update_file_stats(db: sqlite3.Connection, uses_linked: bool) -> None:
    """Recompute every file's statistics, and write those that changed."""
    update_roles(db)
    files = links_stats.code_files(db)
    units = {f.file_id: resolver_class(f.family).unit(f.path) for f in files if f.role != "test"}
    counted = {f.file_id for f in files if f.role in CORE_ROLES}
    # Hundreds of small views do not make a project's modules any less central.
    own = (f for f in files if f.role == "source" and f.language not in _TEMPLATES)
    sources = len({units[f.file_id] for f in own})
    scaled = max(MIN_CORE_DEPENDENTS, math.ceil(math.sqrt(sources)))
    threshold = links_stats.chosen_threshold(db) or scaled

    dependents: dict[int, list[int]] = {file.file_id: [] for file in files}
    users: dict[int, set[str]] = {}
    for target, source, flags in links_stats.edges(db):
        if source in units and target in dependents:
            dependents[target].append(source)
            if flags & USED and source in counted:
                users.setdefault(target, set()).add(units[source])

    above = _reach_and_depth(dependents)
    changed = []
    for file in files:
        resolver = resolver_class(file.family)
        if resolver.needs_uses and not uses_linked and file.dependents is None:
            continue  # A count from imports alone would be a false zero.
        others = users.get(file.file_id, set()) - {resolver.unit(file.path)}
        reach, depth = above[file.file_id]
        count, is_core = len(dependents[file.file_id]), len(others) >= threshold
        new = file._replace(dependents=count, reach=reach, depth=depth, is_core=is_core)
        if new != file:
            changed.append(new)
    withheld = not uses_linked and any(resolver_class(file.family).needs_uses for file in files)
    links_stats.save_stats(db, changed, sources, threshold, withheld)


def _reach_and_depth(dependents: Mapping[int, Sequence[int]]) -> dict[int, tuple[int, int]]:
    """How many files lie above each file, and the longest chain of them. A cycle is one step."""
    result: dict[int, tuple[int, int]] = {}
    # One bit for each file, itself included.
    reached: dict[int, int] = {}
    for component in strongly_connected(dependents):
        bits = ((1 << len(component)) - 1) << len(reached)
        depth = 0
        for above in {each for member in component for each in dependents[member]}:
            if above in reached:
                bits |= reached[above]
                depth = max(depth, result[above][1] + 1)
        reached.update(dict.fromkeys(component, bits))
        result.update(dict.fromkeys(component, (bits.bit_count() - 1, depth)))
    return result
