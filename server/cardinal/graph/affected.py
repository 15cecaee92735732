"""Rank the tests that may run a target."""

from __future__ import annotations

from cardinal.graph.answers import AffectedTest, Target
from cardinal.graph.snapshot import Snapshot


def affected_tests(snapshot: Snapshot, target: Target, quick: bool) -> list[AffectedTest]:
    rows = snapshot.uses_of(target.path, target.name or None)
    direct = {row.path: row.owner for row in rows if row.is_test and row.path != target.path}
    return [AffectedTest(path, 0.9, "calls", name) for path, name in sorted(direct.items())]
