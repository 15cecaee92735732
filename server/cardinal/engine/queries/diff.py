"""What the difference between a git revision and the work tree reaches."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from cardinal.engine import gaps
from cardinal.engine.edits import Change, Comparison, compare
from cardinal.engine.lost_keys import lost_key_uses
from cardinal.engine.queries import impact
from cardinal.engine.queries.cards.affected import affected_cards
from cardinal.engine.queries.downstream import Downstream
from cardinal.engine.queries.run_plan import is_reached_by_tests, plan_run
from cardinal.engine.revisions import former_contents
from cardinal.engine.stranded import stranded_uses, weak_uses
from cardinal.graph.answers import AffectedTest, ProvidedKey, Reached, Target, Use
from cardinal.languages import DOCS, family_of, language_of
from cardinal.linking.runnable import holds_tests
from cardinal.store.listings import PlacedCard
from cardinal.syntax.links.keys import ROUTE
from cardinal.workspace.credentials import MASK
from cardinal.workspace.paths import has_link
from cardinal.workspace.screening import Skip, screen
from cardinal.workspace.text import decode

if TYPE_CHECKING:
    from cardinal.engine.snapshots import Snapshot
    from cardinal.graph.graph import Graph

# With more changed definitions than this, a file is followed as a whole.
_MAX_TARGETS_PER_FILE = 12
# The share of their lines that a removed and an added file have in common, to be one renamed.
_RENAME_SHARE = 0.6
_MAX_RENAME_PAIRS = 250_000
# Files for git, editors and review, which no test reads.
_INERT = re.compile(
    r"(^|/)(\.git\w+|\.(editorconfig|mailmap|llmnav|vscode|idea|pre-commit-config\.yaml)"
    r"|\.gitlab-ci\.yml|CODEOWNERS|cardinal\.toml)(/|$)"
)


@dataclass(frozen=True, slots=True)
class DiffImpact(impact.Reach):
    revision: str
    # By path, then by line.
    changes: tuple[Change, ...]
    # Where code or documents still name something that was removed.
    broken: tuple[Use, ...]
    # Changed files whose effect the graph cannot tell, such as settings, templates and data.
    unfollowed: tuple[str, ...]
    # The routes whose handlers depend on the change without being part of it, nearest first.
    reached_routes: tuple[ProvidedKey, ...]


def diff_impact(
    snapshot: Snapshot,
    revision: str = "HEAD",
    depth: int | None = None,
) -> DiffImpact:
    impact.check_depth(depth)
    graph = snapshot.graph
    changes, compared, former_texts = _changes(snapshot, revision)
    is_broken = stranded_uses(snapshot, compared, former_texts.items())
    lost, lost_gaps = lost_key_uses(snapshot, compared, former_texts)
    places = {(use.path, use.line, use.column) for use in is_broken}
    is_broken |= {use: lost[use] for use in lost if (use.path, use.line, use.column) not in places}
    targets = _targets(graph, changes)
    # The code that names something removed is as good as changed.
    stranded = [use for use in is_broken if use.kind != "citation"]
    weak, weak_gaps = weak_uses(snapshot, changes, compared)
    elsewhere = [use for use in stranded if use.path != use.target_path]
    dependents = _dependents(graph, targets, elsewhere + weak)
    reached = [each for target in targets for each in impact.reached_from(graph, target, depth)]
    users = {use: graph.target(use.path, use.owner) or Target(use.path) for use in stranded}
    paths = list(dict.fromkeys(change.target.path for change in changes))
    citations = [use for target in targets for use in graph.docs(target)]
    cards = _cards_on(snapshot, changes)
    downstream = Downstream(graph, targets, depth, users)
    affected = affected_cards(snapshot, cards, downstream, former_texts)
    entry_points = tuple(dict.fromkeys(e for each in targets for e in graph.entry_points(each)))
    transitive = impact.beyond(dependents, reached + _past(graph, users, depth), depth)
    tests, tests_gaps = impact.find_tests(graph, [*targets, *users.values()])
    tests = affected.with_tests(
        _reworded(tests, {*paths, *(d.path for d in dependents)}) if users else tests
    )
    unfollowed = tuple(path for path in paths if _is_unfollowed(graph, path, compared))
    # Where a trail leads from a hook to its tests, the change is followed well enough.
    untraced = [each for each in targets if not is_reached_by_tests(graph, [each])]
    found = (
        gaps.of_graph(snapshot)
        + gaps.of_unfollowed(unfollowed)
        + gaps.of_skipped(snapshot, targets)
        + gaps.of_usage(snapshot, untraced)
        + weak_gaps
        + tuple(each for each in lost_gaps if each not in weak_gaps)
        + tests_gaps
    )
    return DiffImpact(
        dependents=dependents,
        transitive=transitive,
        transitive_core=impact.core_reached(graph, transitive),
        dependencies=tuple(sorted({p for each in targets for p in graph.dependencies(each)})),
        tests=tests,
        test_cases=impact.cases_of(graph, tests),
        run_plan=plan_run(snapshot, tests, found, _by_changed_code(graph, paths, targets, users)),
        docs=impact.first_in_each_file(citations + [u for u in is_broken if u.kind == "citation"]),
        cards=cards,
        related_cards=affected.related,
        core=impact.core_among(graph, paths),
        entry_points=entry_points,
        reached_routes=_reached_routes(graph, downstream, entry_points),
        revision=revision,
        changes=tuple(changes),
        broken=tuple(use for use in is_broken if is_broken[use]),
        unfollowed=unfollowed,
        gaps=found,
    )


def _reworded(tests: Iterable[AffectedTest], direct: Collection[str]) -> tuple[AffectedTest, ...]:
    """A test that uses the code which a removal has broken only reaches the change."""
    return tuple(
        replace(test, reason="reaches")
        if test.reason == "calls" and test.path not in direct
        else test
        for test in tests
    )


def _cards_on(snapshot: Snapshot, changes: Iterable[Change]) -> tuple[PlacedCard, ...]:
    """A change to a file's top level is none to its definitions, unless the file is new."""
    found = (
        card
        for change in changes
        for card in impact.cards_on(snapshot, change.target)
        if card.covers(change.target.name) or change.status != "modified"
    )
    return tuple(dict.fromkeys(found))


def _reached_routes(
    graph: Graph, downstream: Downstream, own: Iterable[ProvidedKey]
) -> tuple[ProvidedKey, ...]:
    changed = {each.key for each in own}
    steps = {
        route: distance.steps
        for route in graph.keys(ROUTE)
        if route.holder and route.key not in changed
        if (distance := downstream.distance(route.holder.path, route.holder.name.__eq__))
    }
    return tuple(sorted(steps, key=lambda route: (steps[route], route.pattern, route.method)))


def _changes(
    snapshot: Snapshot, revision: str
) -> tuple[list[Change], dict[str, Comparison], dict[str, str]]:
    """Also the comparison of each file that had text before, and that text."""
    former_texts: dict[str, str] = {}
    changes: list[Change] = []
    compared: dict[str, Comparison] = {}
    added: dict[str, str] = {}
    removed: dict[str, str] = {}
    for path, content in former_contents(snapshot.root, revision, snapshot.buffers).items():
        after = snapshot.text(path)
        exists = after is not None or _is_file(snapshot, path)
        before = _text(path, content)
        if content is None:
            added.update({path: after or ""} if exists else {})
        elif before is None or (exists and after is None):
            if not exists or _differs(snapshot, path, content):
                changes.append(Change(Target(path), "modified" if exists else "removed"))
        elif before != after:
            compared[path] = compare(snapshot.worker, path, before, after)
            changes += compared[path].changes
            former_texts[path] = before
            removed.update({} if exists else {path: before})
        elif 4 * MASK in before and snapshot.view.text(path) != decode(content):
            # Only a credential has changed, and its mask looks the same.
            changes.append(Change(Target(path), "modified"))
    renames = _renames(removed, added)
    changes = [change for change in changes if change.target.path not in renames.values()]
    for path in added:
        changes.append(
            Change(Target(path), "renamed" if path in renames else "added", renames.get(path))
        )
    return sorted(changes, key=lambda change: change.target.path), compared, former_texts


def _text(path: str, content: bytes | None) -> str | None:
    text = None if content is None else decode(content)
    try:
        return None if text is None else screen(path, text)
    except Skip:
        return None


def _is_file(snapshot: Snapshot, path: str) -> bool:
    return os.path.isfile(snapshot.root / path) and not has_link(snapshot.root, path)


def _differs(snapshot: Snapshot, path: str, content: bytes) -> bool:
    file = snapshot.root / path
    try:
        return file.lstat().st_size != len(content) or file.read_bytes() != content
    except OSError:
        return True


def _renames(removed: Mapping[str, str], added: Mapping[str, str]) -> dict[str, str]:
    """For each added file that is much like a removed one, that one's path."""
    if not 0 < len(removed) * len(added) <= _MAX_RENAME_PAIRS:
        return {}
    lines = {path: set(text.split("\n")) - {""} for path, text in {**removed, **added}.items()}
    pairs = [
        (len(lines[old] & lines[new]) / max(1, len(lines[old]), len(lines[new])), new, old)
        for old in removed
        for new in added
    ]
    renames: dict[str, str] = {}
    for share, new, old in sorted(pairs, reverse=True):
        if share >= _RENAME_SHARE and new not in renames and old not in renames.values():
            renames[new] = old
    return renames


def _targets(graph: Graph, changes: Iterable[Change]) -> list[Target]:
    """What to follow in the present graph. A type that lost a member may now inherit another."""
    found: dict[Target, None] = {}
    for change in changes:
        path, name = change.target.path, change.target.name
        if change.status == "removed":
            name = name.rpartition(".")[0]
        if (name or change.status != "removed") and (target := graph.target(path, name)):
            found[target] = None
    counts = Counter(target.path for target in found)
    return list(
        dict.fromkeys(
            Target(each.path) if counts[each.path] > _MAX_TARGETS_PER_FILE else each
            for each in found
        )
    )


def _dependents(
    graph: Graph, targets: Iterable[Target], stranded: Iterable[Use]
) -> tuple[impact.Dependent, ...]:
    each_own = [d for t in targets for d in impact.dependents_of(graph, t, graph.uses(t))]
    uses = [*stranded, *(use for each in each_own for use in each.uses)]
    # Sorted so that where a place is both, its certain use is the one that stays.
    places = {(u.path, u.line, u.column): u for u in sorted(uses, key=lambda use: use.certain)}
    merged = {each.path: each for each in each_own}
    merged |= {each.path: each for each in impact.by_file(places[at] for at in sorted(places))}
    return impact.ranked(merged.values())


def _past(graph: Graph, users: Mapping[Use, Target], depth: int | None) -> list[Reached]:
    """What lies beyond the code that names something removed."""
    causes = {user: use for use, user in users.items() if not use.is_test and use.certain}
    return [
        Reached(each.path, each.depth + 1, ((use.target_path, use.target_name), *each.chain))
        for user, use in causes.items()
        for each in impact.reached_from(graph, user, depth)
    ]


def _by_changed_code(
    graph: Graph, paths: Iterable[str], targets: Iterable[Target], users: Mapping[Use, Target]
) -> dict[str, list[Target]]:
    """What was followed for each changed file that a test may run. A deleted test is not one."""
    followed: dict[str, list[Target]] = {}
    for target in targets:
        followed.setdefault(target.path, []).append(target)
    for use, user in users.items():
        followed.setdefault(use.target_path, []).append(user)
    return {
        path: followed.get(path, [])
        for path in paths
        if graph.role(path) not in ("docs", "example")
        and family_of(language_of(path)) != DOCS
        and not _INERT.search(path)
        and (path in followed or not holds_tests(path, graph.role(path), {}))
    }


def _is_unfollowed(graph: Graph, path: str, compared: Mapping[str, Comparison]) -> bool:
    if graph.role(path) == "docs" or family_of(language_of(path)) == DOCS or _INERT.search(path):
        return False
    if former := path in compared and compared[path].former:
        return not former.module.family
    return graph.coverage(path) == "unsupported"
