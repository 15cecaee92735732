"""Which definitions differ between two texts of a file. This parses, so it runs in a worker."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from cardinal.graph.answers import Target
from cardinal.graph.owners import Owners
from cardinal.syntax.links.facts import BufferFacts, Import

Status = Literal["added", "modified", "removed", "renamed"]

_WORD = re.compile(r"[\w$]+")
# What is left of an import that runs over several lines, apart from its names and its module.
_IMPORT_FRAME = re.compile(r"\W*(import(\s+type)?|const)?\W*")


@dataclass(frozen=True, slots=True)
class Change:
    # What was removed has the position that it once had.
    target: Target
    status: Status
    # A renamed file's earlier path.
    former_path: str | None = None


class _Version:
    def __init__(self, path: str, text: str) -> None:
        from cardinal.graph.facts import buffer_facts
        from cardinal.syntax.outline import outline
        from cardinal.syntax.parse import parse

        parsed = parse(path, text)
        found = outline(path, text, parsed)
        self.facts = buffer_facts(path, text, parsed, found)
        self.imports = self.facts.module.surface.imports if self.facts else []
        parts = [each for each in found.definitions if each.kind not in ("window", "section")]
        self.targets = {
            each.qualified_name: Target(
                path,
                each.qualified_name,
                each.kind,
                each.name_line,
                each.name_column,
                each.lead_line,
                each.end_line,
            )
            for each in reversed(parts)
        }
        owners = Owners((each.qualified_name, each.lead_line, each.end_line) for each in parts)
        spans = (span for each in self.imports for span in (each.specifier_span, each.name_span))
        import_lines = {span[0] for span in spans if span}
        # Each definition's lines without those of its members. "" has the top level's.
        self.lines: dict[str, list[str]] = {}
        for number, line in enumerate(text.split("\n"), 1):
            owner = owners.at(number)
            is_import = not owner and (number in import_lines or _IMPORT_FRAME.fullmatch(line))
            if line.strip() and not is_import:
                self.lines.setdefault(owner, []).append(line.rstrip())

    def words(self) -> set[str]:
        return set(_WORD.findall("\n".join(line for own in self.lines.values() for line in own)))


def compare(path: str, before: str, after: str | None) -> tuple[list[Change], BufferFacts | None]:
    """The changes in source order, and the earlier text's facts. `after` is None if it is gone.

    Each definition's own lines are compared, so moving one is no change. Members that came or
    went with their type are not listed beside it.
    """
    old = _Version(path, before)
    if after is None:
        return [Change(Target(path), "removed")], old.facts
    new = _Version(path, after)
    changes = [
        Change(new.targets[n], "added") for n in _outermost(new.targets.keys() - old.targets)
    ]
    changes += [
        Change(old.targets[n], "removed") for n in _outermost(old.targets.keys() - new.targets)
    ]
    changes += [
        Change(new.targets[name], "modified")
        for name in new.targets.keys() & old.targets
        if old.lines.get(name) != new.lines.get(name)
    ]
    changes.sort(key=lambda change: (change.target.line, change.target.name))
    if not changes or old.lines.get("") != new.lines.get("") or _lost_an_import(old, new):
        changes.insert(0, Change(Target(path), "modified"))
    return changes, old.facts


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
