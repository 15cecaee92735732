"""Go's modules and packages. A package is a `PACKAGE` value, named by its key."""

from __future__ import annotations

from cardinal.languages.go.keys import (
    ARITY_MARK,
    go_embedding_key,
    go_interface_key,
    go_module_key,
    go_package_key,
)
from cardinal.linking import values as v
from cardinal.linking.memo import remembered
from cardinal.linking.paths import folder_of, join, nearest, upward
from cardinal.linking.scoped import ScopedResolver
from cardinal.linking.values import EXTERNAL, Value, Values
from cardinal.syntax.links.expressions import Expression


class GoResolver(ScopedResolver):
    def resolve(self, path: str, specifier: str) -> Values:
        return self._resolve(folder_of(path), specifier)

    def free_name(self, path: str, name: str) -> Values:
        if found := self._in_own_package(path, name, name):
            return found
        if imported := self._imports_by_name(path).get(name):
            return imported
        for specifier in self.project.trait(path, "dot imports"):
            found = self.evaluator.member(self.evaluator.resolve(path, specifier), name)
            if found and found != EXTERNAL:
                return found
        return EXTERNAL

    def own_member(self, path: str, type_name: str, name: str) -> Values:
        own = super().own_member(path, type_name, name)
        return own or self._in_own_package(path, name, f"{type_name}.{name}", with_tests=True)

    def special_satisfied(self, path: str, method: str) -> Values:
        """The methods of interfaces through which `method` can be called.

        Its type, or one that embeds it, must have all of an interface's methods. Their parameters
        and results are only counted, since one type can be written in several ways.
        """
        type_name, _, name = method.rpartition(".")
        key = go_interface_key(name)
        interfaces = [
            Value(v.INSTANCE, file, interface, ())
            for file in self._providers(key)
            if name[0].isupper() or folder_of(file) == folder_of(path)
            for interface in self.project.trait(file, key)
        ]
        holders = self._holders(path, type_name, name) if interfaces else ()
        return tuple(
            v.definition(interface.path, f"{interface.name}.{name}")
            for interface in interfaces
            if any(self._satisfies(holder, interface) for holder in holders)
        )

    def _holders(self, path: str, type_name: str, name: str) -> list[Value]:
        """An object of the type, and of each struct that has its method by embedding."""
        method = (path, f"{type_name}.{name}")
        declared = self.evaluator.lookup(path, type_name)
        holders = [Value(v.INSTANCE, each.path, each.name, ()) for each in declared if each.path]
        for holder in holders:
            key = go_embedding_key(holder.name)
            for file in self._providers(key):
                for outer in (
                    Value(v.INSTANCE, file, e, ()) for e in self.project.trait(file, key)
                ):
                    found = [each[1:3] for each in self.evaluator.member((outer,), name)]
                    if outer not in holders and method in found:
                        holders.append(outer)
        return holders

    @remembered
    def _satisfies(self, holder: Value, interface: Value) -> bool:
        return all(
            self._arities(part, name) & self._arities(holder, name)
            # A library's type that it embeds may have the method.
            or self.evaluator.member((holder,), name) == EXTERNAL
            for part in self.evaluator.lineage(interface)
            if part.form == v.INSTANCE
            for name in self.project.trait(part.path, f"methods of {part.name}", ())
        )

    def _arities(self, holder: Value, name: str) -> set[Expression | None]:
        methods = (each for each in self.evaluator.member((holder,), name) if each.path)
        return {self.project.value(each.path, each.name + ARITY_MARK) for each in methods}

    @remembered
    def _providers(self, key: str) -> tuple[str, ...]:
        return tuple(self.project.providers(key))

    @staticmethod
    def unit(path: str) -> str:
        return folder_of(path)

    def _in_own_package(
        self, path: str, name: str, qualified_name: str, with_tests: bool = False
    ) -> Values:
        folder, package = folder_of(path), self.project.trait(path, "package")
        with_tests = with_tests or path.endswith("_test.go")
        return tuple(
            v.definition(each, qualified_name)
            for each in self._definers(go_package_key(folder, package), name, qualified_name)
            if with_tests or not each.endswith("_test.go")
        )

    @remembered
    def _definers(self, key: str, name: str, qualified_name: str) -> tuple[str, ...]:
        paths = [
            path for path, found in self.project.definitions_named(name) if found == qualified_name
        ]
        files = self._files(key) if paths else ()
        return tuple(path for path in paths if path in files)

    @remembered
    def _files(self, key: str) -> frozenset[str]:
        return frozenset(self.project.providers(key))

    @remembered
    def _imports_by_name(self, path: str) -> dict[str, Values]:
        """The project's packages that a file imports, by the name that each gives itself."""
        found: dict[str, Values] = {}
        for specifier in self.project.trait(path, "imports"):
            for package in self.evaluator.resolve(path, specifier):
                if package.form == v.PACKAGE:
                    found[self.project.trait(min(self._files(package.name)), "package")] = (
                        package,
                    )
        return found

    @remembered
    def _resolve(self, folder: str, specifier: str) -> Values:
        if specifier.startswith("."):
            return self._package(join(folder, specifier))
        for module in filter(None, upward(specifier)):
            for manifest in nearest(folder + "/", self.project.providers(go_module_key(module))):
                home = join(folder_of(manifest), self.project.trait(manifest, module))
                return self._package(join(home, "." + specifier.removeprefix(module)))
        own = self.project.first_existing(join(above, "go.mod") for above in upward(folder))
        if own is not None:
            return self._package(join(folder_of(own), f"vendor/{specifier}")) or EXTERNAL
        # Without a manifest, the root's own name is the only clue to its import path.
        _, is_below_root, rest = f"/{specifier}/".rpartition(f"/{self.project.root_name}/")
        return (
            self._package(rest.rstrip("/")) if is_below_root and "." in specifier else ()
        ) or EXTERNAL

    def _package(self, folder: str) -> Values:
        key = go_package_key(folder)
        return (v.package("go", key),) if self._files(key) else ()


RESOLVER = GoResolver
