"""Rank the tests that may run a target: by the trails that lead to them, and by their names."""

from __future__ import annotations

import heapq
import re
from collections.abc import Iterable
from typing import Literal

from cardinal.graph.answers import AffectedTest, Target
from cardinal.graph.members import overridden
from cardinal.graph.tables import LinkTables
from cardinal.graph.trails import Trails, TrailsToTest
from cardinal.linking.runnable import enclosing_test

Effort = Literal["quick", "normal", "thorough"]

# Rows that a search may read. Only large projects exhaust the normal one.
_BUDGETS: dict[Effort, int] = {"quick": 200, "normal": 3000, "thorough": 1_000_000}
# A class runs when its members do. A test that imports a target's file may use the target unseen.
_MEMBER_START, _FILE_START = 0.9, 0.1
# How much each further trail to a test counts, and how many do.
_FURTHER, _MAX_TRAILS = 0.4, 9
# The share of a method's score that depends on the test's reaching its class as well.
_CLASS_SHARE, _CLASS_SHARE_OF_OVERRIDE = 0.3, 0.75
# For a test file named after the target's file or nearly so, and a test named after the target.
_SAME_NAME, _SIMILAR_NAME, _NAMED_TEST = 0.5, 0.3, 0.7
_FILES_SEARCHED_FOR_NAMES = 24
# A word that more of a file's definitions share, such as `visit`, does not set one apart.
_MAX_SIBLINGS = 3
# Tests are listed down to this confidence or, if the best is itself weak, to a share of that.
_LISTED, _SHARE_OF_BEST, _FLOOR = 0.2, 0.7, 0.05

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_TEST_WORDS = frozenset({"test", "spec", "unittest"})
# Files of these names take their meaning from their folder.
_NAMELESS = ((), ("index",), ("init",), ("mod",), ("main",), ("base",))


class Ranker:
    def __init__(self, tables: LinkTables) -> None:
        self._tables = tables
        self._trails = Trails(tables)
        self._nearest = Trails(tables, _BUDGETS["quick"] // 2)

    def rank(self, target: Target, effort: Effort) -> list[AffectedTest]:
        trails = self._nearest if effort == "quick" else self._trails
        found = trails.search(self._starts(target), _BUDGETS[effort])
        if effort == "quick":
            found |= self._direct_namesakes(target, found)
        scores = {path: _confidence(evidence.strengths) for path, evidence in found.items()}
        if effort != "quick" and scores:
            self._weigh_by_class(target, scores, _BUDGETS[effort] // 3)
        for path, weight in self._namesakes(target.path, found).items():
            scores[path] = _either(scores.get(path, 0), weight)
            found.setdefault(path, TrailsToTest())
        searched = _FILES_SEARCHED_FOR_NAMES // (4 if effort == "quick" else 1)
        named = self._named_tests(target, _best(scores, searched))
        for path, name in named.items():
            scores[path] = _either(scores[path], _NAMED_TEST / len(named) ** 0.5)
            if found[path].reason != "calls":
                found[path].name = name
        if self._tables.is_runnable(target.path):
            scores[target.path], found[target.path] = 1.0, TrailsToTest([1.0], "calls", target.name)
        least = max(_FLOOR, min(_LISTED, _SHARE_OF_BEST * max(scores.values(), default=0)))
        return [
            AffectedTest(
                path,
                round(scores[path], 3),
                found[path].reason,
                enclosing_test(path, found[path].name),
            )
            for path in _best(scores, len(scores))
            if scores[path] >= least
        ]

    def _starts(self, target: Target) -> dict[tuple[str, str], float]:
        starts = {(target.path, ""): _FILE_START}
        if target.kind not in ("function", "method"):
            prefix = target.name + "." if target.name else ""
            for each in self._tables.definitions(target.path):
                if each.name.startswith(prefix):
                    starts[each.path, each.name] = _MEMBER_START
        return starts | {(target.path, target.name): 1.0}

    def _direct_namesakes(self, target: Target, found: Iterable[str]) -> dict[str, TrailsToTest]:
        """A short search of a widely used target can end before its own file's test."""
        missed = self._namesakes(target.path, ()).keys() - found
        rows = (
            self._tables.uses_of(target.path, target.name or None, within=missed) if missed else []
        )
        rows.sort(key=lambda row: (bool(enclosing_test(row.path, row.owner)), row.owner))
        return {
            row.path: TrailsToTest([_MEMBER_START], "calls", row.owner) for row in rows if row.owner
        }

    def _weigh_by_class(self, target: Target, scores: dict[str, float], budget: int) -> None:
        """A method runs only where there is an instance of its class."""
        owner = target.name.rpartition(".")[0]
        reaching = self._trails.search({(target.path, owner): 1.0}, budget) if owner else {}
        if not reaching:
            return
        overrides = overridden(self._tables, (target.path, target.name))
        share = _CLASS_SHARE_OF_OVERRIDE if overrides else _CLASS_SHARE
        for path in scores:
            by_class = _confidence(reaching[path].strengths) if path in reaching else 0
            scores[path] *= 1 - share + share * by_class

    def _namesakes(self, path: str, reached: Iterable[str]) -> dict[str, float]:
        """Tests named after a file. A name that is only similar counts if a trail leads there."""
        subject = _subject(path)
        if not subject:
            return {}
        reached = set(reached)
        family = self._tables.family(path)
        weights = {}
        for test in self._tables.tests_matching(max(subject, key=len)):
            words = _subject(test)
            if words == subject and self._tables.family(test) == family:
                weights[test] = _SAME_NAME if test in reached else _SIMILAR_NAME
            elif test in reached and set(words) & set(subject):
                weights[test] = _SIMILAR_NAME
        return weights

    def _named_tests(self, target: Target, paths: list[str]) -> dict[str, str]:
        """In each of `paths`, a test whose name has the words that set the target apart."""
        own = _words(target.short_name)
        if not own:
            return {}
        siblings = {each.short_name.lower() for each in self._tables.definitions(target.path)}
        rare = {word for word in own if sum(word in name for name in siblings) <= _MAX_SIBLINGS}
        wanted = rare or set(own)
        named: dict[str, str] = {}
        for path, name in self._tables.names_containing(paths, max(sorted(wanted), key=len)):
            if path not in named and wanted.issubset(_words(enclosing_test(path, name))):
                named[path] = name
        return named


def _confidence(strengths: list[float]) -> float:
    confidence, *further = heapq.nlargest(_MAX_TRAILS, strengths) or [0.0]
    for strength in further:
        confidence = _either(confidence, strength * _FURTHER)
    return confidence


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
