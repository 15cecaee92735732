"""What a document's mentions refer to. One that could mean several things refers to none."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from cardinal.linking import values as v
from cardinal.linking.memo import remembered
from cardinal.linking.paths import folder_of, join, upward
from cardinal.linking.resolver import Resolver
from cardinal.linking.values import Value, Values
from cardinal.workspace.roles import role_of

# More than one word, so that it is unlikely to be prose, an option or another library's name.
COMPOUND = re.compile(r"[^\W_]_+[^\W_]|[a-z0-9][A-Z]|[A-Z]{2}[a-z]")
# Documents whose job is to tell what once was, or what may be.
HISTORY = re.compile(
    r"change[-_]?log|changes|history|news|release|deprecat|migrat|upgrad|whats-?new|blog|rfcs?/|adrs?/"
    r"|roadmap|todo",
    re.I,
)
_MAX_CANDIDATES = 200


class Trail(NamedTuple):
    """How far a dotted name leads: to `found`, with the parts that are left over."""

    found: Values = ()
    rest: tuple[str, ...] = ()


class DocsResolver(Resolver):
    def special(self, path: str, *payload: Any) -> Values:
        form, text, context = payload
        if form in ("link", "path"):
            return self.file(path, text, anywhere=form == "path")
        # `cart.py` reads like a dotted name.
        if "." in text and form == "name" and (file := self.file(path, text, anywhere=True)):
            return file
        trail = self.trail(form, text, context)
        return () if trail.rest else trail.found

    def file(self, document: str, written: str, anywhere: bool) -> Values:
        """The file at a path from the document or the root; if `anywhere`, one that ends so."""
        found = self.project.first_existing((join(folder_of(document), written), join("", written)))
        if found is None and anywhere:
            named = self.project.files_named(written.rpartition("/")[2])
            ending = [each for each in named if each.endswith(f"/{written}") and _is_own(each)]
            found = ending[0] if len(ending) == 1 else None
        return (v.module(found),) if found and found != document else ()

    @remembered
    def trail(self, form: str, text: str, context: str) -> Trail:
        parts = tuple(text.split("."))
        scopes = context.split(".") if context else []
        # The class or module under description, then the module around that class.
        for scope in (scopes, scopes[:-1]) if scopes and form != "name" else ():
            trail = self._from_module((*scope, *parts))
            if trail.found and not trail.rest and trail.found[0].form == v.DEFINITION:
                return trail
        if len(parts) > 1:
            trail = self._from_module(parts)
            return trail if trail.found else self._from_definition(parts)
        if form == "name" and not COMPOUND.search(text) and not text.istitle():
            return Trail()
        found = self._definitions(parts, top_level=not COMPOUND.search(text))
        return Trail(found or (self._python_module(parts) if form in ("api", "entry") else ()))

    def _from_module(self, parts: tuple[str, ...]) -> Trail:
        """Follow a name that starts with a top-level Python package, through its re-exports."""
        return self._follow(self._python_module(parts[:1]), parts[1:])

    def _from_definition(self, parts: tuple[str, ...]) -> Trail:
        for length in range(len(parts), 0, -1):
            # A word in lower case, as in `app.run`, is a variable of some example.
            is_variable = length == 1 and not parts[0][0].isupper()
            if not is_variable and (found := self._definitions(parts[:length], length == 1)):
                return self._follow(found, parts[length:])
        return Trail()

    def _follow(self, found: Values, rest: tuple[str, ...]) -> Trail:
        while found and rest:
            members = self.evaluator.member(found, rest[0])
            inner = tuple(each._replace(detail=None) if each.path else each for each in members)
            if not any(each.path or each.form == v.PACKAGE for each in inner):
                # What comes from outside the project is neither a link nor missing.
                return Trail() if members else Trail(found, rest)
            found, rest = inner, rest[1:]
        return Trail(found) if found else Trail()

    @remembered
    def _python_module(self, parts: tuple[str, ...]) -> Values:
        package = f"{parts[0]}/__init__.py"
        candidates = [
            each
            for each in self.project.files_named("__init__.py")
            if f"/{each}".endswith(f"/{package}")
        ]
        candidates += self.project.files_named(f"{parts[0]}.py")
        tops = [each for each in candidates if _is_own(each) and not self._is_in_package(each)]
        return (v.module(tops[0]),) if len(tops) == 1 else ()

    def _is_in_package(self, module: str) -> bool:
        folders = upward(folder_of(module.removesuffix("/__init__.py")))
        return (
            self.project.first_existing(join(each, "__init__.py") for each in folders) is not None
        )

    def _definitions(self, parts: tuple[str, ...], top_level: bool) -> Values:
        """The one definition that the last part names, and that the others help to place."""
        named = self.project.definitions_named(parts[-1])
        qualifiers = {part.lower() for part in parts[:-1]}
        found = [
            v.definition(path, name)
            for path, name in (named if len(named) <= _MAX_CANDIDATES else ())
            if qualifiers
            <= set(
                re.split(
                    r"[./]", f"{self.project.root_name}/{path}.{name.rpartition('.')[0]}".lower()
                )
            )
            and _is_own(path)
            and self._is_reachable(v.definition(path, name), parts, top_level)
        ]
        # A prototype and its implementation are one thing.
        is_one = (
            len({each.name for each in found}) == 1 and self.project.family(found[0].path) == "c"
        )
        return tuple(found) if len(found) == 1 or (is_one and len(found) == 2) else ()

    def _is_reachable(self, found: Value, parts: tuple[str, ...], top_level: bool) -> bool:
        owner = found.name.rpartition(".")[0]
        kind = self.project.kind(found.path, owner) if owner else "module"
        if kind == "module":
            return True
        if kind in ("function", "method", "test") or top_level or owner.endswith(parts[-1]):
            return False
        return len(parts) == 1 or owner.lower().endswith(parts[-2].lower())


def _is_own(path: str) -> bool:
    return role_of(path) in ("source", "config", "generated")


RESOLVER = DocsResolver
