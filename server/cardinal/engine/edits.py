"""Which definitions differ between two texts of a file."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from cardinal.graph.answers import Target
from cardinal.linking.owners import Owners
from cardinal.syntax.facts import FIELD_MARK
from cardinal.syntax.links.facts import Body, BufferFacts, Import, SourceFile, Surface
from cardinal.syntax.links.keys import COMMAND, Mount
from cardinal.workers.worker import Worker, WorkerError
from cardinal.workspace.roles import role_of

ChangeKind = Literal["added", "modified", "removed", "renamed"]

_WORD = re.compile(r"[\w$]+")
# What is left of an import that runs over several lines, apart from its names and its module.
_IMPORT_FRAME = re.compile(r"\W*+(import(\s++type)?|const)?\W*+")


@dataclass(frozen=True, slots=True)
class Change:
    # What was removed has the position that it once had.
    target: Target
    status: ChangeKind
    # A renamed file's earlier path.
    former_path: str | None = None


@dataclass(frozen=True, slots=True)
class Comparison:
    # In source order.
    changes: tuple[Change, ...]
    # The earlier text's facts, if it had something that is gone.
    former: BufferFacts | None = None
    # Names that the later text may still offer without defining them, as an import does.
    offered: frozenset[str] = frozenset()
    # The earlier text, if `former` is there.
    before: str = ""
    # Whether it no longer declares some route or other key as it did. A mount counts as well.
    lost_a_key: bool = False
    lost_a_mount: bool = False


class _Version:
    def __init__(self, path: str, text: str) -> None:
        from cardinal.linking.facts import buffer_facts
        from cardinal.syntax.outline import outline
        from cardinal.syntax.parse import parse

        parsed = parse(path, text)
        found = outline(path, text, parsed)
        self.facts = buffer_facts(SourceFile(path, text, parsed, found), role_of(path, text))
        self.imports = self.facts.module.surface.imports if self.facts else []
        parts = [each for each in found.definitions if each.kind not in ("window", "section")]
        self.targets = {each.qualified_name: Target.of(path, each) for each in reversed(parts)}
        self.fields = {
            each.qualified_name.removesuffix(FIELD_MARK): Target.of_field(path, each)
            for each in found.fields
        }
        owners = Owners(
            (each.qualified_name, each.lead_line, each.end_line, each.kind) for each in parts
        )
        spans = (span for each in self.imports for span in (each.specifier_span, each.name_span))
        import_lines = {span[0] for span in spans if span}
        # Each definition's lines without those of its members. "" has the top level's.
        self.lines: dict[str, list[str]] = {}
        for number, line in enumerate(text.split("\n"), 1):
            owner = owners.at(number)
            is_import = not owner and (number in import_lines or _IMPORT_FRAME.fullmatch(line))
            if line.strip() and not is_import:
                self.lines.setdefault(owner, []).append(line.rstrip())

    def keys(self) -> set[object]:
        body = self.facts.body if self.facts else Body()
        routes = (each._replace(span=(0, 0, 0), through=()) for each in body.routes)
        return {
            *routes,
            *((each.namespace, each.text) for each in body.keys if each.namespace == COMMAND),
        }

    def mounts(self) -> set[Mount]:
        return set(self.facts.body.mounts if self.facts else ())

    def words(self) -> set[str]:
        return set(_WORD.findall("\n".join(line for own in self.lines.values() for line in own)))


def compare(worker: Worker, path: str, before: str, after: str | None) -> Comparison:
    """`after` is None for a file that is gone."""
    try:
        return _compare_once(worker, path, before, after)
    except WorkerError:
        return Comparison((Change(Target(path), "removed" if after is None else "modified"),))


# An editor asks again at each pause in the typing, about every file that has lost something.
@lru_cache(maxsize=384)
def _compare_once(worker: Worker, path: str, before: str, after: str | None) -> Comparison:
    return worker.call(_compare, path, before, after)


def surface_of(worker: Worker, path: str, text: str) -> Surface:
    """What a text imports and defines. Empty if it cannot be parsed."""
    try:
        return _surface_once(worker, path, text)
    except WorkerError:
        return Surface()


# It also asks about both texts of every file that has changed at all.
@lru_cache(maxsize=1024)
def _surface_once(worker: Worker, path: str, text: str) -> Surface:
    return worker.call(_surface, path, text)


def _surface(path: str, text: str) -> Surface:
    facts = _Version(path, text).facts
    return facts.module.surface if facts else Surface()


def _compare(path: str, before: str, after: str | None) -> Comparison:
    old, new = _Version(path, before), _Version(path, after or "")
    if after is None:
        found = Comparison((Change(Target(path), "removed"),), old.facts, before=before)
    else:
        found = _compare_definitions(path, old, new, before, after)
    lost_a_mount = not old.mounts() <= new.mounts()
    return replace(
        found, lost_a_key=lost_a_mount or not old.keys() <= new.keys(), lost_a_mount=lost_a_mount
    )


def _compare_definitions(
    path: str, old: _Version, new: _Version, before: str, after: str
) -> Comparison:
    """Each definition's own lines are compared, so moving one is no change.

    Members that came or went with their type are not listed beside it.
    """
    changes = [
        Change(new.targets[n], "added") for n in _outermost(new.targets.keys() - old.targets)
    ]
    gone = old.targets.keys() - new.targets
    changes += [Change(old.targets[name], "removed") for name in _outermost(gone)]
    changes += [
        Change(new.targets[name], "modified")
        for name in new.targets.keys() & old.targets
        if old.lines.get(name) != new.lines.get(name)
    ]
    # A field that comes or changes only modifies its type, but one that goes leaves uses behind.
    lost_fields = [
        target
        for name, target in old.fields.items()
        if name not in new.fields
        and target.name not in new.targets
        and name.rpartition(".")[0] not in gone
    ]
    changes += [Change(target, "removed") for target in lost_fields]
    changes.sort(key=lambda change: (change.target.line, change.target.name))
    if not changes or old.lines.get("") != new.lines.get("") or _lost_an_import(old, new):
        changes.insert(0, Change(Target(path), "modified"))
    if not (gone or lost_fields) or new.facts is None:
        return Comparison(tuple(changes))
    surface = new.facts.module.surface
    # Half-typed code can hide every definition below it from the parser.
    hidden = set(_WORD.findall(after) if new.facts.has_syntax_errors else ())
    offered = {*surface.bindings, *surface.exports}
    offered.update(name for name in old.targets if name.rpartition(".")[2] in hidden)
    offered.update(each.name for each in lost_fields if each.short_name in hidden)
    return Comparison(tuple(changes), old.facts, frozenset(offered), before)


def _outermost(names: Iterable[str]) -> list[str]:
    names = set(names)
    return [name for name in names if name.rpartition(".")[0] not in names]


def _lost_an_import(old: _Version, new: _Version) -> bool:
    """Whether an import went that did more than serve the definitions that changed with it.

    It may have been a re-export, or its name may now come from somewhere else.
    """
    kept = {(each.specifier, each.name) for each in new.imports}
    lost = [each for each in old.imports if (each.specifier, each.name) not in kept]
    unneeded = old.words() - new.words() if lost else set()
    return any(unneeded.isdisjoint(_names(each)) for each in lost)


def _names(imported: Import) -> list[str]:
    return _WORD.findall(imported.name) or _WORD.findall(str(imported.specifier))
