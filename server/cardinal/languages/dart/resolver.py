"""Dart's packages and libraries. A library is one file with its parts, which share all names."""

from __future__ import annotations

from cardinal.languages.dart import keys
from cardinal.linking import values as v
from cardinal.linking.extensions import ExtensionResolver
from cardinal.linking.memo import remembered
from cardinal.linking.paths import folder_of, join, nearest
from cardinal.linking.values import EXTERNAL, Values, merge

_LOWER_CASE_TYPES = frozenset({"int", "double", "num", "bool"})


class DartResolver(ExtensionResolver):
    family = "dart"
    needs_uses = False

    def resolve(self, path: str, specifier: str) -> Values:
        scheme, colon, rest = specifier.partition(":")
        if not colon:
            candidates = [join(folder_of(path), specifier)]
            if specifier.startswith("/"):
                # Below `lib`, a path from the root starts at that folder.
                package, found, _ = f"/{path}".rpartition("/lib/")
                candidates = [join("", f"{package}/lib{specifier}")] if found else []
        else:
            package, _, inner = rest.partition("/")
            manifests = self.project.providers(keys.package_key(package))
            if scheme != "package" or not manifests:
                return EXTERNAL
            candidates = [join(folder_of(e), f"lib/{inner}") for e in nearest(path, manifests)]
        target = self.project.first_existing(candidates)
        return (v.module(target),) if target else ()

    def free_name(self, path: str, name: str) -> Values:
        library = self._library(path)
        if prefix := self.project.binding(library, name):
            return self.evaluator.evaluate(library, prefix)
        found = self._defined(library, name) or self._through(library, "imports", name)
        return found or self.undefined(name, name[:1].isupper() or name in _LOWER_CASE_TYPES)

    def module_member(self, path: str, name: str) -> Values:
        return self._offered(path, name) or EXTERNAL

    def shares_private(self, path: str, other: str) -> bool:
        return self._library(path) == self._library(other)

    def in_sight(self, path: str, members: Values) -> Values:
        """An extension applies where it is imported, even with a prefix."""
        library = self._library(path)

        def is_imported(extension: str, home: str) -> bool:
            found = (self._through(library, each, extension) for each in ("imports", "prefixed"))
            return v.definition(home, extension) in merge(found)

        return tuple(
            each
            for each in members
            if self.shares_private(path, each.path)
            or is_imported(each.name.partition(".")[0], each.path)
        )

    @remembered
    def _library(self, path: str) -> str:
        return next(iter(self.project.providers(keys.part_key(path))), path)

    @remembered
    def _definers(self, name: str) -> tuple[str, ...]:
        return tuple(self.project.providers(keys.name_key(name)))

    def _defined(self, library: str, name: str) -> Values:
        definers = self._definers(name)
        return tuple(v.definition(e, name) for e in definers if self._library(e) == library)

    @remembered
    def _offered(self, library: str, name: str) -> Values:
        if name.startswith("_"):
            return ()
        return self._defined(library, name) or self._through(library, "exports", name)

    def _through(self, library: str, directives: str, name: str) -> Values:
        if not self._definers(name):
            return ()
        return merge(
            self._offered(module.path, name)
            for specifier, shown, hidden in self.project.trait(library, directives, ())
            if name not in hidden and (shown is None or name in shown)
            for module in self.evaluator.resolve(library, specifier)
            if module.form == v.MODULE
        )


RESOLVER = DartResolver
