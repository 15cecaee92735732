"""Work out one file's edges. The indexer stores them; a reader does the same for a buffer."""

from __future__ import annotations

import logging
import sqlite3
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from cardinal.languages import language_for
from cardinal.linking import values as v
from cardinal.linking.evaluator import STEPS, Evaluator
from cardinal.linking.mentions import Mentions
from cardinal.linking.owners import Owners
from cardinal.linking.provided_keys import ProvidedKeys
from cardinal.linking.values import EXTERNAL, Node, Values
from cardinal.store.links import UseTables
from cardinal.store.links_edges import (
    BY_IMPORTS,
    BY_USES,
    IMPORTED,
    REACHED,
    USED,
    pack_spans,
)
from cardinal.store.links_keys import KeyRow
from cardinal.syntax.facts import Span
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.edge_kinds import EDGE_KINDS, KIND_CODES, UseKind
from cardinal.syntax.links.expressions import Expression
from cardinal.syntax.links.facts import RUNNER_SETUP, Body, Import
from cardinal.syntax.links.keys import ROUTE
from cardinal.syntax.links.well_known import key_name

_log = logging.getLogger(__name__)


# There is one for nearly every name in a project, so these are plain tuples.
# A target, the kind of use, its span, whether it is certain, and its guards.
Link = tuple[Node, UseKind, Span, bool, int]
# A target, whether it is certain, and whether it is only mentioned.
_Referent = tuple[Node, bool, bool]
# A target, the owner, the kind, whether it is certain, and whether a test makes it.
_Group = tuple[Node, str, int, bool, bool]


@dataclass(slots=True)
class Edges:
    """What one stage found for one file."""

    # Flags from `store.links_edges`, by path.
    files: dict[str, int] = field(default_factory=dict)
    links: list[Link] = field(default_factory=list)
    imports: int = 0
    unresolved: int = 0
    consulted: set[int] = field(default_factory=set)
    # Whether a resolver crashed, so that some of the edges are missing.
    failed: bool = False

    def grouped(self, owners: Owners) -> Iterator[tuple[_Group, bytes, int]]:
        """The links as they are stored: each group, its spans, and their fewest guards."""
        spans: dict[_Group, list[Span]] = {}
        fewest_guards: dict[_Group, int] = {}
        owner_at, test_lines = owners.at, owners.test_lines
        for target, kind, span, certain, guards in self.links:
            group = target, owner_at(span[0]), KIND_CODES[kind], certain, span[0] in test_lines
            if (earlier := spans.get(group)) is None:
                spans[group], fewest_guards[group] = [span], guards
            else:
                earlier.append(span)
                if guards < fewest_guards[group]:
                    fewest_guards[group] = guards
        return zip(spans, map(pack_spans, spans.values()), fewest_guards.values(), strict=True)


class EdgeFinder:
    """Links files against one state of the project."""

    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator = evaluator
        self.project = evaluator.project
        self._mentions = Mentions(evaluator)
        self._provided = ProvidedKeys(evaluator)

    def link_imports(self, path: str, imports: Sequence[Import]) -> Edges:
        """The first stage's edges."""
        with self._attempt(path) as edges:
            _Linking(self.evaluator, self._mentions, edges, path, BY_IMPORTS).add_imports(imports)
        return edges

    def link_keys(self, path: str, body: Body) -> tuple[list[KeyRow], Edges]:
        """The keys that a file provides. The edges only say what that took."""
        rows = []
        with self._attempt(path) as edges:
            rows = self._provided.of(path, body)
        return rows, edges

    def link_uses(
        self,
        path: str,
        imports: Sequence[Import],
        body: Body | UseTables,
        keys: Sequence[KeyRow],
        test_lines: Container[int],
    ) -> Edges:
        """The second stage's edges. `test_lines` are those of tests among shipped code."""
        with self._attempt(path) as edges:
            linking = _Linking(self.evaluator, self._mentions, edges, path, BY_USES, test_lines)
            linking.add_imports(imports)
            linking.add_references(body.references)
            linking.add_registrations(keys)
            linking.add_mentions(body.loose_names)
        return edges

    @contextmanager
    def _attempt(self, path: str) -> Iterator[Edges]:
        self.evaluator.memo.begin_file()
        edges = Edges(consulted=self.project.consulted)
        try:
            yield edges
        except sqlite3.Error:
            raise
        except Exception:
            # One odd file must not stop the index, and trying again would fail in the same way.
            _log.exception("could not link %s", path)
            edges.failed = True
        edges.files.pop(path, None)


def _is_namespace(found: v.Value) -> bool:
    """Whether it is a module, other than a component's file, which is itself the thing used."""
    return found.form == v.MODULE and not language_for(found.path).is_embedded


class _Linking:
    def __init__(
        self,
        evaluator: Evaluator,
        mentions: Mentions,
        edges: Edges,
        path: str,
        stage: int,
        test_lines: Container[int] = (),
    ) -> None:
        self._evaluator = evaluator
        self._mentions = mentions
        self._edges = edges
        self._path = path
        self._stage = stage
        self._test_lines = test_lines
        self._resolver = evaluator.resolver_of(path)
        # Where the imports of libraries are. Their names mention nothing.
        self._library_spans: list[Span] = []
        self._operands: dict[Expression, Values] = {}

    def add_imports(self, imports: Iterable[Import]) -> None:
        resolved: dict[Span, bool] = {}
        imported = IMPORTED & BY_IMPORTS
        for statement in imports:
            if statement == RUNNER_SETUP:
                for path in self._resolver.setup_files(self._path):
                    if path != self._path:
                        self._add((path, ""), "setup", statement.specifier_span, REACHED)
                continue
            direct = self._resolver.imported(self._path, statement)
            modules = self._evaluator.resolve(self._path, statement.specifier)
            kind, name_span = statement.kind, statement.name_span or statement.specifier_span
            if direct or not statement.optional:
                at = statement.specifier_span
                resolved[at] = resolved.get(at, False) or bool(direct)
            for each in direct:
                span = statement.specifier_span if each in modules else name_span
                if each.form == v.PACKAGE:
                    # Importing a package does not say which of its files matter.
                    for path in self._resolver.package_files(each.name):
                        self._add((path, ""), kind, span, imported)
                if target := self._target(each):
                    self._add(target, kind, span, imported | USED if kind == "import" else REACHED)
            if statement.name:
                members = self._evaluator.member(modules, statement.name)
                for target in filter(None, map(self._target, members)):
                    if target[1] or v.module(target[0]) not in direct:
                        self._add(target, kind, name_span, self._flags(target, kind))
                if direct == EXTERNAL:
                    self._library_spans.append(name_span)
            if direct == EXTERNAL and "/" not in statement.specifier:
                self._library_spans.append(statement.specifier_span)
        self._edges.imports = len(resolved)
        self._edges.unresolved = len(resolved) - sum(resolved.values())

    def add_references(self, references: Iterable[tuple[Expression, Span, UseKind, int]]) -> None:
        known: dict[Expression, list[_Referent]] = {}
        links = self._edges.links
        for expression, span, kind, guards in references:
            referents = known.get(expression)
            if referents is None:
                referents = known[expression] = self._referents(expression)
            for target, certain, is_mention in referents:
                if not target[0] or not certain:
                    if target[0] or EDGE_KINDS[kind].is_dependency:
                        links.append(
                            (target, "mention" if is_mention else kind, span, certain, guards)
                        )
                elif target[0] == self._path:
                    links.append((target, kind, span, True, guards))
                else:
                    self._add(target, kind, span, self._flags(target, kind), guards)

    def add_registrations(self, keys: Sequence[KeyRow]) -> None:
        """A route table uses each handler, although it may name only its class, or a string."""
        named = {target for target, *_ in self._edges.links} if keys else ()
        for row in keys:
            if row.holder_path not in ("", self._path) and row.holder not in named:
                self._add(row.holder, "registration", (row.line, row.column, row.length), REACHED)

    def add_mentions(self, loose_names: Mapping[str, Sequence[Span]]) -> None:
        """Leaves out the names within something that was resolved, such as an import's path."""
        named = {
            name: found for name in loose_names if (found := self._mentions.of_loose_name(name))
        }
        if not named:
            return
        lines = {span[0] for name in named for span in loose_names[name]}
        resolved: dict[int, list[Span]] = {}
        certain = [
            span
            for target, _, span, is_certain, _ in self._edges.links
            if span[0] in lines and is_certain and target[0]
        ]
        for span in certain + self._library_spans:
            resolved.setdefault(span[0], []).append(span)
        self._edges.links += [
            (target, "mention", span, False, 0)
            for name, targets in named.items()
            for target in targets
            if target[0] != self._path
            for span in loose_names[name]
            if span[0] not in resolved
            or not any(at <= span[1] < at + size for _, at, size in resolved[span[0]])
        ]

    def _referents(self, expression: Expression) -> list[_Referent]:
        found, operation = self._evaluate(expression), expression[0]
        referents: list[_Referent] = []
        if operation in (x.KEY, x.URL, x.FIRST):
            referents += [(("", name), is_sure, False) for name, is_sure in self._keys(expression)]
        if found and found != EXTERNAL:
            # Code names a module only to reach into it, and the import is a use already.
            keep_modules = operation not in (x.NAME, x.MEMBER)
            for each in found:
                if each.form == v.CANDIDATE:
                    referents.append(((each.path, each.name), False, False))
                elif (keep_modules or not _is_namespace(each)) and (target := self._target(each)):
                    referents.append((target, bool(target[0]), False))
            return referents
        if referents:
            return referents
        if not found and operation in (x.MEMBER, x.INHERITED):
            return [(("", expression[2]), False, False)]
        if not found and operation == x.NAME and self._resolver.matches_free_names:
            return [(("", expression[1]), False, False)]
        return [(each, False, True) for each in self._mentions.of_reference(self._path, expression)]

    def _evaluate(self, expression: Expression) -> Values:
        """Many members share an owner, which is then evaluated once."""
        if expression[0] not in STEPS:
            return self._evaluator.evaluate(self._path, expression)
        operand = self._operands.get(expression[1])
        if operand is None:
            operand = self._evaluator.evaluate(self._path, expression[1])
            self._operands[expression[1]] = operand
        return operand and self._evaluator.step(self._path, expression, operand)

    def _keys(self, expression: Expression) -> Iterable[tuple[str, bool]]:
        """The keys that a reference consumes, whoever holds them, and whether that is certain."""
        if expression[0] == x.KEY:
            return [(key_name(*expression[1:3]), True)]
        if expression[0] == x.URL:
            rows, is_certain = self._evaluator.keys.find(self._path, expression)
            return {(key_name(ROUTE, row.text), is_certain) for row in rows}
        if expression[0] == x.FIRST:
            parts = (part for part in expression[1:] if self._evaluator.evaluate(self._path, part))
            return self._keys(next(parts, expression[1]))
        return ()

    def _target(self, found: v.Value) -> Node | None:
        form, path, name, _ = found
        if form == v.DEFINITION:
            if not path or self._evaluator.project.kind(path, name):
                return path, name
            # A variable that is not in the outline.
            return (path, "") if "." not in name and path != self._path else None
        return (path, "") if form == v.MODULE else None

    def _flags(self, target: Node, kind: UseKind) -> int:
        if not EDGE_KINDS[kind].counts_toward_core:
            return REACHED if EDGE_KINDS[kind].is_dependency else 0
        names_top_level = self._resolver.names_are_imports and "." not in target[1]
        return USED | IMPORTED if names_top_level else USED

    def _add(self, target: Node, kind: UseKind, span: Span, flags: int, guards: int = 0) -> None:
        if (flags := flags & self._stage) and span[0] not in self._test_lines:
            self._edges.files[target[0]] = self._edges.files.get(target[0], 0) | flags
        self._edges.links.append((target, kind, span, bool(target[0]), guards))
