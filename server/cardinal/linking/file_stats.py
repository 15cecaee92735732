"""Each file's place in the graph: its dependents, its depth, and whether it is core."""

from __future__ import annotations

import math
import sqlite3
from collections.abc import Mapping, Sequence

from cardinal.languages import DOCS, LANGUAGES
from cardinal.linking.components import strongly_connected
from cardinal.linking.resolver import resolver_class
from cardinal.linking.shipped import update_roles
from cardinal.store.links_edges import USED

MIN_CORE_DEPENDENTS = 10
# The files whose uses make a core module. Tests and examples do not ship.
CORE_ROLES = ("source", "generated", "vendored", "config")
_TEMPLATES = {name for name, language in LANGUAGES.items() if language.is_template}


def update_file_stats(db: sqlite3.Connection, uses_linked: bool) -> None:
    """Recompute every file's statistics, and write those that changed."""
    update_roles(db)
    files = db.execute(
        "SELECT file_id, files.path, family, role, language, dependents, reach, depth, is_core"
        " FROM link_files JOIN files ON id = file_id WHERE family NOT IN ('', ?)",
        (DOCS,),
    ).fetchall()
    units = {row[0]: resolver_class(row[2]).unit(row[1]) for row in files if row[3] != "test"}
    counted = {row[0] for row in files if row[3] in CORE_ROLES}
    # Hundreds of small views do not make a project's modules any less central.
    sources = len(
        {units[row[0]] for row in files if row[3] == "source" and row[4] not in _TEMPLATES}
    )
    (chosen,) = db.execute("SELECT chosen_threshold FROM link_summary").fetchone()
    threshold = chosen or max(MIN_CORE_DEPENDENTS, math.ceil(math.sqrt(sources)))

    dependents: dict[int, list[int]] = {row[0]: [] for row in files}
    users: dict[int, set[str]] = {}
    for target, source, flags in db.execute("SELECT target_id, source_id, flags FROM link_edges"):
        if source in units and target in dependents:
            dependents[target].append(source)
            if flags & USED and source in counted:
                users.setdefault(target, set()).add(units[source])

    above = _reach_and_depth(dependents)
    changes = []
    for file_id, path, family, _, _, *old in files:
        resolver = resolver_class(family)
        if resolver.needs_uses and not uses_linked and old[0] is None:
            continue  # A count from imports alone would be a false zero.
        others = users.get(file_id, set()) - {resolver.unit(path)}
        new = [len(dependents[file_id]), *above[file_id], len(others) >= threshold]
        if new != old:
            changes.append((*new, file_id))
    db.executemany(
        "UPDATE link_files SET dependents = ?, reach = ?, depth = ?, is_core = ? WHERE file_id = ?",
        changes,
    )
    withheld = not uses_linked and any(resolver_class(row[2]).needs_uses for row in files)
    db.execute(
        "UPDATE link_summary SET stale = ?, sources = ?, core_threshold = ?",
        (withheld, sources, threshold),
    )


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
