"""Work out one file's edges. The indexer stores them; a reader does the same for a buffer."""

from __future__ import annotations

import logging
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from cardinal.linking import values as v
from cardinal.linking.evaluator import Evaluator
from cardinal.linking.owners import Owners
from cardinal.linking.values import EXTERNAL, Values
from cardinal.store.links_edges import (
    BY_IMPORTS,
    BY_USES,
    IMPORTED,
    KIND_CODES,
    USED,
    Places,
    pack_spans,
)
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import Expression
from cardinal.syntax.links.facts import Import, Reference, Span, UseKind

_log = logging.getLogger(__name__)

# A path and a qualified name. The name is "" for a file; the path is "" if only the name is known.
Node = tuple[str, str]


class Link(NamedTuple):
    target: Node
    kind: UseKind
    span: Span
    guards: int = 0


@dataclass(slots=True)
class Edges:
    """What one stage found for one file."""

    # Flags from `store.links_edges`, by path.
    files: dict[str, int] = field(default_factory=dict)
    links: list[Link] = field(default_factory=list)
    imports: int = 0
    unresolved: int = 0
    consulted: set[int] = field(default_factory=set)

    def grouped(self, owners: Owners) -> dict[tuple[Node, str, int], Places]:
        """The links by target, owner and kind, which is how they are stored."""
        groups: dict[tuple[Node, str, int], list[Link]] = {}
        for link in self.links:
            key = link.target, owners.at(link.span[0]), KIND_CODES[link.kind]
            groups.setdefault(key, []).append(link)
        return {
            key: Places(pack_spans(each.span for each in group), min(each.guards for each in group))
            for key, group in groups.items()
        }


def link_file(
    evaluator: Evaluator,
    path: str,
    imports: Sequence[Import],
    references: Sequence[Reference] | None = None,
) -> Edges:
    """The first stage's edges or, given `references`, the second's."""
    evaluator.memo.begin_file()
    linking = _Linking(evaluator, path, BY_IMPORTS if references is None else BY_USES)
    linking.edges.consulted = evaluator.project.consulted
    try:
        linking.add_imports(imports)
        linking.add_references(references or ())
    except sqlite3.Error:
        raise
    except Exception:
        # One odd file must not stop the index, and trying again would fail in the same way.
        _log.exception("could not link %s", path)
    linking.edges.files.pop(path, None)
    return linking.edges


class _Linking:
    def __init__(self, evaluator: Evaluator, path: str, stage: int) -> None:
        self.edges = Edges()
        self._evaluator = evaluator
        self._path = path
        self._stage = stage
        self._resolver = evaluator.resolver_of(path)

    def add_imports(self, imports: Iterable[Import]) -> None:
        resolved: dict[Span, bool] = {}
        imported = IMPORTED & BY_IMPORTS
        for statement in imports:
            direct = self._resolver.imported(self._path, statement)
            modules = self._evaluator.resolve(self._path, statement.specifier)
            name_span = statement.name_span or statement.specifier_span
            if direct or not statement.optional:
                at = statement.specifier_span
                resolved[at] = resolved.get(at, False) or bool(direct)
            for each in direct:
                span = statement.specifier_span if each in modules else name_span
                if each.form == v.PACKAGE:
                    # Importing a package does not say which of its files matter.
                    for path in self._resolver.package_files(each.name):
                        self._add((path, ""), "import", span, imported)
                for target in self._targets((each,)):
                    self._add(target, "import", span, imported | USED)
            if statement.name:
                for target in self._targets(self._evaluator.member(modules, statement.name)):
                    if target[1] or v.module(target[0]) not in direct:
                        self._add(target, "import", name_span, self._flags(target))
        self.edges.imports = len(resolved)
        self.edges.unresolved = len(resolved) - sum(resolved.values())

    def add_references(self, references: Iterable[Reference]) -> None:
        known: dict[Expression, list[Node]] = {}
        for expression, span, kind, guards in references:
            targets = known.get(expression)
            if targets is None:
                targets = known[expression] = self._referents(expression)
            for target in targets:
                if target[0] and kind not in ("mention", "override"):
                    self._add(target, kind, span, self._flags(target), guards)
                elif target[0] or kind != "override":
                    self.edges.links.append(Link(target, kind, span, guards))

    def _referents(self, expression: Expression) -> list[Node]:
        found = self._evaluator.evaluate(self._path, expression)
        if found:
            # Code names a module only to reach into it, and the import is a use already.
            keep_modules = expression[0] == x.SPECIAL
            return self._targets(tuple(e for e in found if keep_modules or e.form != v.MODULE))
        if expression[0] in (x.MEMBER, x.INHERITED):
            return [("", expression[2])]
        if expression[0] == x.NAME and self._resolver.matches_free_names:
            return [("", expression[1])]
        return []

    def _targets(self, found: Values) -> list[Node]:
        targets: dict[Node, None] = {}
        for each in found if found != EXTERNAL else ():
            if each.form == v.MODULE:
                targets[each.path, ""] = None
            elif each.form == v.DEFINITION:
                if not each.path or self._evaluator.project.kind(each.path, each.name):
                    targets[each.path, each.name] = None
                elif "." not in each.name and each.path != self._path:
                    targets[each.path, ""] = None  # A variable that is not in the outline.
        return list(targets)

    def _flags(self, target: Node) -> int:
        names_top_level = self._resolver.names_are_imports and "." not in target[1]
        return USED | IMPORTED if names_top_level else USED

    def _add(self, target: Node, kind: UseKind, span: Span, flags: int, guards: int = 0) -> None:
        if flags := flags & self._stage:
            self.edges.files[target[0]] = self.edges.files.get(target[0], 0) | flags
        self.edges.links.append(Link(target, kind, span, guards))
