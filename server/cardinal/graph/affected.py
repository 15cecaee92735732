"""Rank the tests that may run a target: by the trails that lead to them, and by their names."""

from __future__ import annotations

import heapq
import re
from collections.abc import Iterable, Mapping

from cardinal.graph.answers import AffectedTest, FoundTests, Target
from cardinal.graph.evidence import Evidence
from cardinal.graph.keys import key_nodes
from cardinal.graph.members import can_call, overridden
from cardinal.graph.tables import LinkTables
from cardinal.graph.trails import Trails, TrailsToTest
from cardinal.graph.weights import WEIGHTS, TrailWeights
from cardinal.linking.paths import shared_depth
from cardinal.linking.runnable import enclosing_test
from cardinal.linking.values import Node
from cardinal.store.links_questions import stem_of

# Rows that a search may read, for a hover and for a list that a runner will rely on.
_QUICK_BUDGET, _FULL_BUDGET = 200, 1_000_000
_MAX_TRAILS = 9
_FILES_SEARCHED_FOR_NAMES = 24
_USERS_SEARCHED_FOR_MENTIONS = 24
# A word that more of a file's definitions share, such as `visit`, does not set one apart.
_MAX_SIBLINGS = 3
# No test is listed below this confidence.
_FLOOR = 0.05
# The confidence in a test that only loads the application.
_LOADS = 0.01

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_TEST_WORDS = frozenset({"test", "spec", "unittest"})
# Files of these names take their meaning from their folder.
_NAMELESS = ((), ("index",), ("init",), ("mod",), ("main",), ("base",))


class Ranker:
    def __init__(self, tables: LinkTables, weights: TrailWeights = WEIGHTS) -> None:
        self._tables = tables
        self._weights = weights
        self._trails = Trails(tables, weights)
        self._nearest = Trails(tables, weights, _QUICK_BUDGET // 2)

    def rank(self, targets: Iterable[Target], quick: bool = False) -> FoundTests:
        tables = self._tables
        if not tables.stored.has_tests and not any(map(self._has_tests, tables.buffers)):
            # Every trail would be followed to its end, which in a large project takes seconds.
            return FoundTests((), False)
        each_own = [self._rank_one(target, quick) for target in dict.fromkeys(targets)]
        best: dict[str, AffectedTest] = {}
        found = (test for own in each_own for test in own.tests)
        for test in sorted(found, key=lambda test: (-test.confidence, test.path)):
            best.setdefault(test.path, test)
        return FoundTests(tuple(best.values()), any(own.cut_short for own in each_own))

    def _rank_one(self, target: Target, quick: bool) -> FoundTests:
        weights = self._weights
        trails, budget = (self._nearest, _QUICK_BUDGET) if quick else (self._trails, _FULL_BUDGET)
        search = trails.search(self._starts(target), budget)
        found = search.by_test
        if quick:
            found |= self._direct_namesakes(target, found)
        scores = {path: self._confidence(each.strengths) for path, each in found.items()}
        if not quick and scores and not target.is_key:
            self._weigh_by_class(target, scores, budget)
        # That a test starts the application is no reason to trust a likeness of names.
        trailed = [path for path in found if found[path].reason != "loads"]
        for path, weight in self._namesakes(target.path, trailed).items():
            scores[path] = _either(scores.get(path, 0), weight)
            found.setdefault(path, TrailsToTest())
        searched = _FILES_SEARCHED_FOR_NAMES // (4 if quick else 1)
        candidates = {path: scores[path] for path in scores if found[path].reason != "loads"}
        named = self._named_tests(target, _best(candidates, searched))
        for path, name in named.items():
            scores[path] = _either(scores[path], weights.named_test / len(named) ** 0.5)
            if found[path].reason not in ("calls", "requests"):
                found[path].name = name
        if self._is_test(target):
            scores[target.path], found[target.path] = 1.0, TrailsToTest([1.0], "calls", target.name)
        best = max(scores.values(), default=0)
        least = max(_FLOOR, min(weights.listed, weights.share_of_best * best))
        tests = tuple(
            AffectedTest(
                path,
                round(scores[path], 3),
                found[path].reason,
                enclosing_test(path, found[path].name),
            )
            for path in scores
            if scores[path] >= least
        )
        if best < weights.lost and not quick:
            loading = sorted(self._loading(target, search.reached) - {t.path for t in tests})
            tests += tuple(AffectedTest(path, _LOADS, "loads") for path in loading)
        return FoundTests(tests, search.cut_short)

    def _loading(self, target: Target, reached: Mapping[Node, float]) -> set[str]:
        """The tests that load the application, if the trail ends where a framework takes over."""
        tables = self._tables
        entered = {row.path for node in reached if node[0] for row in tables.keys_to(node)}
        # Its name, or a caller's, may be all that leads there, as with a hook in a settings file.
        named = (node for node in reached if all(node))
        nearest = heapq.nlargest(_USERS_SEARCHED_FOR_MENTIONS, named, key=reached.__getitem__)
        for each in dict.fromkeys([target, *(tables.definition(*node) for node in nearest)]):
            if each and each.path not in entered and Evidence(tables, each).dependents().mentions:
                entered.add(each.path)
        if not entered:
            return set()
        importing = self._trails.importing_tests(entered | {target.path})
        found = importing | self._trails.starting_tests()
        return {test for test in found if can_call(tables, test, target.path, "")}

    def _has_tests(self, path: str) -> bool:
        return self._is_test(Target(path))

    def _is_test(self, target: Target) -> bool:
        if self._tables.is_runnable(target.path):
            return True
        owners = self._tables.owners(target.path)
        inside = [target] if target.name else self._tables.definitions(target.path)
        return any(each.line in owners.test_lines for each in inside)

    def _starts(self, target: Target) -> dict[Node, float]:
        if target.is_key:
            return dict.fromkeys(key_nodes(self._tables, target), 1.0)
        starts = {(target.path, ""): self._weights.file_start}
        if target.kind not in ("function", "method"):
            prefix = target.name + "." if target.name else ""
            for each in self._tables.definitions(target.path):
                if each.name.startswith(prefix):
                    starts[each.path, each.name] = self._weights.member_start
        return starts | {(target.path, target.name): 1.0}

    def _direct_namesakes(self, target: Target, found: Iterable[str]) -> dict[str, TrailsToTest]:
        """A short search of a widely used target can end before its own file's test."""
        missed = self._namesakes(target.path, ()).keys() - found
        rows = (
            self._tables.uses_of(target.path, target.name or None, within=missed) if missed else []
        )
        rows.sort(key=lambda row: (bool(enclosing_test(row.path, row.owner)), row.owner))
        return {
            row.path: TrailsToTest([self._weights.member_start], "calls", row.owner)
            for row in rows
            if row.owner and row.certain
        }

    def _weigh_by_class(self, target: Target, scores: dict[str, float], budget: int) -> None:
        """A method runs only where there is an instance of its class."""
        owner, weights = target.name.rpartition(".")[0], self._weights
        reaching = self._trails.search({(target.path, owner): 1.0}, budget).by_test if owner else {}
        if not reaching:
            return
        overrides = overridden(self._tables, (target.path, target.name))
        share = weights.class_share_of_override if overrides else weights.class_share
        for path in scores:
            by_class = self._confidence(reaching[path].strengths) if path in reaching else 0
            scores[path] *= 1 - share + share * by_class

    def _confidence(self, strengths: list[float]) -> float:
        confidence, *further = heapq.nlargest(_MAX_TRAILS, strengths) or [0.0]
        for strength in further:
            confidence = _either(confidence, strength * self._weights.further)
        return confidence

    def _namesakes(self, path: str, reached: Iterable[str]) -> dict[str, float]:
        """Tests named after a file. A name that is only similar counts if a trail leads there."""
        subject = _subject(path)
        if not subject:
            return {}
        reached = set(reached)
        weights = {}
        for test in self._tables.stored.tests_matching(max(subject, key=len)):
            words = _subject(test)
            if test in reached and words == subject:
                weights[test] = self._weights.same_name
            elif (
                set(words) & set(subject)
                if test in reached
                else words == subject and self._may_be_its_test(test, path)
            ):
                weights[test] = self._weights.similar_name
        return weights

    def _may_be_its_test(self, test: str, path: str) -> bool:
        """A test may belong to another file of the name if it uses that one, or lies as near."""
        tables = self._tables
        if not tables.family(path) or not can_call(tables, test, path, ""):
            return False
        used = tables.edges_from(test)
        return not any(
            other in used or shared_depth(other, test) >= shared_depth(path, test)
            for other in tables.stored.files_with_stem(stem_of(path))
            if other != path
            and tables.role(other) == "source"
            and _subject(other) == _subject(path)
        )

    def _named_tests(self, target: Target, paths: list[str]) -> dict[str, str]:
        """In each of `paths`, a test whose name has the words that set the target apart."""
        own = _words(target.short_name)
        if not own:
            return {}
        siblings = {each.short_name.lower() for each in self._tables.definitions(target.path)}
        rare = {word for word in own if sum(word in name for name in siblings) <= _MAX_SIBLINGS}
        wanted = rare or set(own)
        named: dict[str, str] = {}
        for path, name in self._tables.stored.names_containing(paths, max(sorted(wanted), key=len)):
            if path not in named and wanted.issubset(_words(enclosing_test(path, name))):
                named[path] = name
        return named


def _either(chance: float, other: float) -> float:
    return 1 - (1 - chance) * (1 - other)


def _best(scores: dict[str, float], count: int) -> list[str]:
    return sorted(scores, key=lambda path: (-scores[path], path))[:count]


def _words(name: str) -> tuple[str, ...]:
    return tuple(word.lower().removesuffix("s") or "s" for word in _WORD.findall(name))


def _subject(path: str) -> tuple[str, ...]:
    """What a file is about: `("cart",)` for `cart.py`, `cart/index.ts` and `test_carts.py`."""
    for part in reversed(path.split("/")):
        words = _words(part.partition(".")[0])
        if words and words[0] in _TEST_WORDS:
            words = words[1:]
        elif words and words[-1] in _TEST_WORDS:
            words = words[:-1]
        if words not in _NAMELESS:
            return words
    return ()
