"""Swift's modules. A package's targets are modules; all other files are taken for one more.

Xcode's project files are not read, so among those files the nearest definition of a name counts.
"""

from __future__ import annotations

from typing import NamedTuple

from cardinal.languages.swift import keys
from cardinal.linking import values as v
from cardinal.linking.extensions import ExtensionResolver
from cardinal.linking.memo import remembered
from cardinal.linking.paths import folder_of, join, nearest, upward
from cardinal.linking.values import EXTERNAL, Values, merge
from cardinal.syntax.links.expressions import Expression
from cardinal.workspace.roles import role_of

_TARGET_FOLDERS = ("Sources", "Source", "src", "srcs", "Tests", "Plugins")
# The standard library's names for a type argument, which may be any type.
_TYPE_ARGUMENTS = frozenset({"Element", "Wrapped", "Key", "Value", "Success", "Output", "Base"})


class _Module(NamedTuple):
    name: str = ""
    folder: str = ""


class SwiftResolver(ExtensionResolver):
    family = "swift"
    names_are_imports = True

    def resolve(self, path: str, specifier: str) -> Values:
        """A file depends on the definitions that it names, not on all of a module."""
        return EXTERNAL

    def free_name(self, path: str, name: str) -> Values:
        definers = self._definers(name)
        found = [each for each in definers if self._is_own(path, each)] or [
            each for each in definers if self._is_imported(path, each, name)
        ]
        if found:
            return tuple(v.definition(each, name) for each in nearest(path, found))
        return self.undefined(name, name[:1].isupper() and name not in _TYPE_ARGUMENTS)

    def package_member(self, package: str, name: str) -> Values:
        """A member of a library's type, or a name after that of its module."""
        definers = [each for each in self._definers(name) if self._module(each).name == package]
        found = tuple(v.definition(each, name) for each in definers)
        return found or super().package_member(package, name)

    def in_sight(self, path: str, members: Values) -> Values:
        """An extension also applies in a file that imports its module only indirectly."""
        imports = self._imports(path)
        direct = tuple(
            each
            for each in members
            if self._is_own(path, each.path) or self._module(each.path).name in imports
        )
        return direct or tuple(
            each for each in members if self._module(each.path).name and not _is_test(each.path)
        )

    def special_conformances(self, path: str, type_name: str) -> Values:
        """An object of each protocol that extensions in other files add to a type of `path`."""
        return merge(
            self.evaluator.evaluate(other, base)
            for other in self.project.providers(keys.conformance_key(type_name))
            if other != path and v.definition(path, type_name) in self.type_named(other, type_name)
            for base in self.project.bases(other, type_name) or ()
        )

    def special_overridden(self, path: str, owner: Expression, name: str) -> Values:
        """What a member of an extension implements, in any supertype of the extended type."""
        evaluator = self.evaluator
        for each in evaluator.evaluate(path, owner):
            for supertype in evaluator.lineage(each)[1:] if each.form == v.INSTANCE else ():
                if supertype.form == v.INSTANCE and (
                    found := self.own_member(supertype.path, supertype.name, name)
                ):
                    return found
        return ()

    def _is_own(self, path: str, other: str) -> bool:
        module = self._module(path)
        return module == self._module(other) and (
            bool(module.name) or _is_test(path) or not _is_test(other)
        )

    def _is_imported(self, path: str, other: str, name: str) -> bool:
        module = self._module(other).name
        if module in self.project.trait(path, "testable", ()):
            return True
        return module in self._imports(path) and self.project.export(other, name) is not None

    @remembered
    def _imports(self, path: str) -> frozenset[str]:
        """The modules that a file imports, and those that they or its own re-export."""
        found = [self._module(path).name, *self.project.trait(path, "imports", ())]
        reexporters = self.project.providers(keys.REEXPORTERS)
        for module in found:
            for each in reexporters:
                if self._module(each).name == module:
                    found += [e for e in self.project.trait(each, "reexports") if e not in found]
        return frozenset(found[1:])

    @remembered
    def _definers(self, name: str) -> tuple[str, ...]:
        return tuple(self.project.providers(keys.name_key(name)))

    def _module(self, path: str) -> _Module:
        return self._module_of_folder(folder_of(path))

    @remembered
    def _module_of_folder(self, folder: str) -> _Module:
        manifest = self.project.first_existing(join(e, keys.MANIFEST) for e in upward(folder))
        if manifest is None:
            return _Module()
        package, targets = folder_of(manifest), self.project.trait(manifest, "targets", {})
        for above in upward(folder):
            if above in targets:
                return _Module(targets[above], above)
        parts = folder.removeprefix(package).strip("/").split("/")
        if len(parts) > 1 and parts[0] in _TARGET_FOLDERS:
            return _Module(parts[1], join(package, "/".join(parts[:2])))
        return _Module()


def _is_test(path: str) -> bool:
    return role_of(path) == "test"


RESOLVER = SwiftResolver
