"""Decide which of a file's unresolved names may mean something in the project."""

from __future__ import annotations

import re

from cardinal.languages import language_for
from cardinal.linking.evaluator import Evaluator
from cardinal.linking.memo import remembered
from cardinal.linking.values import EXTERNAL, Node
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import Expression
from cardinal.syntax.links.well_known import PATH_LIKE, QUOTED, is_distinctive
from cardinal.workspace.roles import module_name, role_of

_SEPARATOR = re.compile(r"[./\\:]+")
# A path that fits more files than this does not say which it means.
_MAX_FILES = 3
# Ruby's predicates, commands and setters end in a mark that is not part of the loose name.
_ENDINGS = ("", "?", "!", "=")


class Mentions:
    def __init__(self, evaluator: Evaluator) -> None:
        self.memo = evaluator.memo
        self._evaluator = evaluator
        self._project = evaluator.project

    @remembered
    def of_loose_name(self, marked: str) -> tuple[Node, ...]:
        """The files that it may name and, if a definition bears it, the bare name."""
        mark = marked[0] if marked[0] in (QUOTED, PATH_LIKE) else ""
        name = marked.removeprefix(mark)
        if mark == PATH_LIKE:
            return tuple((path, "") for path in self._files(name))
        is_telling = is_distinctive(name)
        found = [(path, "") for path in self._files(name)] if mark and is_telling else []
        for ending in _ENDINGS if is_telling else _ENDINGS[:2]:
            if self._project.is_defined(name + ending):
                found.append(("", marked + ending))
        return tuple(found)

    def of_reference(self, path: str, expression: Expression) -> tuple[Node, ...]:
        """For a reference that led to nothing in the project.

        The evaluator takes much for external that is merely unknown, such as a global, or a member
        of a class that has a library's base. Only a library's own import settles that.
        """
        name = _last_name(expression)
        if not name or not self._project.is_defined(name):
            return ()
        root, depth = _root_of(expression)
        is_object = False
        if root[0] == x.NAME and (bound := self._project.binding(path, root[1])):
            root, taken = _root_of(bound)
            depth, is_object = depth + taken, bool(taken)
        if root[0] != x.MODULE or self._evaluator.resolve(path, root[1]) != EXTERNAL:
            return (("", name),)
        if depth > 1:
            # A library's object may hold the project's own, as `current_user` does.
            return (("", name),) if is_object or is_distinctive(name) else ()
        return (("", name),) if self._may_be_own(root[1], name) else ()

    @remembered
    def _may_be_own(self, specifier: str, name: str) -> bool:
        """Whether an import that looks external may be an alias, or a binding to native code."""
        parts = _SEPARATOR.split(specifier)[1:]
        is_telling = is_distinctive(name)
        definers = self._project.definitions_named(name) if parts or is_telling else ()
        return any(
            module_name(path) in parts or (is_telling and language_for(path).is_called_by_all)
            for path, _ in definers
        )

    def _files(self, written: str) -> list[str]:
        """The files that a path, or the start of a dotted name, can stand for."""
        parts = _SEPARATOR.split(written)
        for end in range(len(parts), max(0, len(parts) - 3), -1):
            if end == 1 and len(parts) > 2 and not is_distinctive(parts[0].replace("-", "_")):
                continue
            named = self._project.files_with_stem(parts[end - 1].lstrip("_"))
            if not named or len(parts) == end == 1:
                found = named
            elif whole := [p for p in named if f"/{p}".endswith(f"/{written}")]:
                found = whole
            else:
                # `shop.views.index` names `shop/views.py`, but `user.name` does not name `user.py`.
                found = [p for p in named if end > 1 and f"/{parts[end - 2]}/" in f"/{p}"]
                ending = "/" + ".".join(parts[end - 1 :])
                found = found or [p for p in named if f"/{p}".endswith(ending)]
            if found := [path for path in found if role_of(path) != "docs"]:
                return found if len(found) <= _MAX_FILES else []
        return []


def _root_of(expression: Expression) -> tuple[Expression, int]:
    """What a chain of members starts from, and its length."""
    depth = 0
    while expression[0] == x.MEMBER:
        expression, depth = expression[1], depth + 1
    return expression, depth


def _last_name(expression: Expression) -> str:
    if expression[0] == x.NAME:
        return str(expression[1])
    if expression[0] in (x.MEMBER, x.INHERITED):
        return str(expression[2])
    if expression[0] == x.WITHIN:
        return expression[-1] if len(expression) > 3 and isinstance(expression[-1], str) else ""
    if expression[0] == x.SPECIAL:
        # A language's own look-up has the name as its last string.
        return next((e for e in expression[:1:-1] if isinstance(e, str)), "").rpartition(".")[2]
    return ""
