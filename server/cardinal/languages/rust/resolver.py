"""Rust's module tree and Cargo's packages. `syntax.links.rust_uses` explains the specifiers.

A file's module is a `MODULE` value, and an inline module is a definition.
"""

from __future__ import annotations

from cardinal.languages.rust.keys import FOLDER_MODULES, crate_key
from cardinal.linking import values as v
from cardinal.linking.memo import remembered
from cardinal.linking.paths import folder_of, join, nearest, upward
from cardinal.linking.scoped import ScopedResolver
from cardinal.linking.values import EXTERNAL, Value, Values, merge
from cardinal.syntax.links.facts import Import

# Each file directly in one of these is the root of a crate.
_TARGET_FOLDERS = ("src/bin", "tests", "examples", "benches")
# Methods of lists, iterators and options. Those that give an option give the same items.
_SAME_ITEMS = frozenset(
    {"iter", "iter_mut", "into_iter", "as_ref", "as_mut", "as_deref", "take", "skip", "rev"}
    | {"filter", "find", "next", "first", "last", "get", "get_mut", "pop", "cloned", "copied"}
)
_ONE_ITEM = frozenset({"unwrap", "expect", "unwrap_or", "unwrap_or_default", "unwrap_or_else"})
_PASS_ITEMS = frozenset(
    {"map", "for_each", "any", "all", "and_then", "filter_map", "flat_map", "is_some_and", "retain"}
)


class RustResolver(ScopedResolver):
    keeps_fields_apart = True

    def resolve(self, path: str, specifier: str) -> Values:
        scope, _, written = specifier.partition("|")
        head, *rest = written.split("::")
        found = self._head(path, scope, head)
        for name in rest:
            if name == "super":
                found = merge(
                    self._head(each.path, _scope_of(each), name) for each in found if each.path
                )
            elif found != EXTERNAL:
                inner = self.evaluator.member(found, name)
                found = tuple(each for each in inner if not self._is_callable(each))
        return found

    def imported(self, path: str, statement: Import) -> Values:
        modules = self.evaluator.resolve(path, statement.specifier)
        named = merge(
            self._submodule(e.path, _scope_of(e), statement.name) for e in modules if e.path
        )
        is_module = named and self.evaluator.member(modules, statement.name) == named
        return named if is_module else modules

    def module_member(self, path: str, name: str) -> Values:
        return self.special_name(path, "", name)

    def own_member(self, path: str, type_name: str, name: str) -> Values:
        if self.project.kind(path, type_name) in ("module", "test"):
            return self.special_name(path, f"{type_name}.", name)
        return super().own_member(path, type_name, name) or self._implemented(path, type_name, name)

    def container_member(self, container: Value, name: str) -> Values:
        item: Values = container.detail
        if name in _SAME_ITEMS:
            return v.builtin((container,), (item,))
        if name in _ONE_ITEM:
            return v.builtin(item)
        # The project may implement a trait of its own for a container.
        return v.builtin((), (item,)) if name in _PASS_ITEMS else ()

    @remembered
    def special_name(self, path: str, scope: str, name: str) -> Values:
        """A name in a module: declared there, or else brought in by a glob."""
        found = merge(
            (self._submodule(path, scope, name), self.evaluator.declared(path, scope + name))
        )
        for specifier in () if found else self.project.trait(path, f"globs {scope}", ()):
            found = self.evaluator.member(self.evaluator.resolve(path, specifier), name)
            if found and found != EXTERNAL:
                return found
            found = ()
        return found

    def special_macro(self, path: str, name: str) -> Values:
        """A macro's scope is textual, so any of its name in the same package counts."""
        macros = {
            each: qualified
            for each, qualified in self.project.definitions_named(name, "macro")
            if self.project.kind(each, qualified) == "macro"
            and self._manifest(folder_of(each)) == self._manifest(folder_of(path))
        }
        chosen = [path] if path in macros else nearest(path, list(macros))
        return tuple(v.definition(each, macros[each]) for each in chosen)

    def _head(self, path: str, scope: str, name: str) -> Values:
        if name == "crate":
            return (v.module(self._crate_root(path)),)
        if name == "self":
            return (v.definition(path, scope[:-1]) if scope else v.module(path),)
        if name == "super" and scope:
            outer = scope[:-1].rpartition(".")[0]
            return (v.definition(path, outer) if outer else v.module(path),)
        if name == "super":
            return tuple(map(v.module, self._parent(path)))
        if self.project.trait(path, f"mod {scope}{name}"):
            return self._submodule(path, scope, name)
        found = tuple(
            each for each in self.special_name(path, scope, name) if not self._is_callable(each)
        )
        return found or self._crate(path, name) or EXTERNAL

    def _is_callable(self, found: Value) -> bool:
        """A function or a macro may share its name with a module, and leads nowhere in a path."""
        return found.form == v.DEFINITION and self.project.kind(found.path, found.name) in (
            "function",
            "macro",
        )

    def _submodule(self, path: str, scope: str, name: str) -> Values:
        """The files that `mod name;` declares. Each `cfg` may have its own."""
        found = []
        for written in self.project.trait(path, f"mod {scope}{name}", ()):
            owns_folder = path.rpartition("/")[2] in FOLDER_MODULES or self._is_target(path)
            folder = join(
                folder_of(path) if owns_folder else path.removesuffix(".rs"),
                scope.replace(".", "/"),
            )
            if written:
                candidates = [join(folder if scope else folder_of(path), written)]
            else:
                candidates = [join(folder, f"{name}.rs"), join(folder, f"{name}/mod.rs")]
            found += [v.module(each) for each in candidates if self.project.exists(each)][:1]
        return tuple(dict.fromkeys(found))

    @remembered
    def _parent(self, path: str) -> tuple[str, ...]:
        """The file that declares this one's module, if it is not a crate's root."""
        if path.rpartition("/")[2] in ("lib.rs", "main.rs") or self._is_target(path):
            return ()
        module = folder_of(path) if path.endswith("/mod.rs") else path.removesuffix(".rs")
        name = module.rpartition("/")[2]
        # An inline module has a folder and no file, so the declaring file may be further up.
        for folder in upward(folder_of(module)):
            candidates = [
                f"{folder}.rs",
                *(join(folder, each) for each in FOLDER_MODULES),
                *self._roots(folder),
            ]
            present = [each for each in candidates if each != path and self.project.exists(each)]
            declaring = [each for each in present if self.project.trait(each, f"mod {name}")]
            if present:
                return (*declaring, *present)[:1]
        return ()

    def _crate_root(self, path: str) -> str:
        seen = {path}
        while (parent := self._parent(path)) and parent[0] not in seen:
            path = parent[0]
            seen.add(path)
        return path

    def _is_target(self, path: str) -> bool:
        manifest = self._manifest(folder_of(path))
        home = folder_of(manifest)
        is_conventional = any(folder_of(path) == join(home, each) for each in _TARGET_FOLDERS)
        return (
            is_conventional
            or path == join(home, "build.rs")
            or path in self._roots(folder_of(path))
        )

    @remembered
    def _roots(self, folder: str) -> tuple[str, ...]:
        """The roots of crates that the manifest places directly in `folder`."""
        manifest = self._manifest(folder)
        written = (
            [
                self.project.trait(manifest, "library", ""),
                *self.project.trait(manifest, "roots", ()),
            ]
            if manifest
            else []
        )
        roots = (join(folder_of(manifest), each) for each in written if each)
        return tuple(each for each in roots if folder_of(each) == folder)

    @remembered
    def _manifest(self, folder: str) -> str:
        return (
            self.project.first_existing(join(above, "Cargo.toml") for above in upward(folder)) or ""
        )

    def _crate(self, path: str, name: str) -> Values:
        own = self._manifest(folder_of(path))
        package = self.project.trait(own, "renamed", {}).get(name, name) if own else name
        for manifest in nearest(path, self.project.providers(crate_key(package))):
            library = join(folder_of(manifest), self.project.trait(manifest, "library"))
            if self.project.exists(library):
                return (v.module(library),)
        return ()

    @remembered
    def _implemented(self, path: str, type_name: str, name: str) -> Values:
        """A method from an `impl` in another file or module."""
        owner = type_name.rpartition(".")[2]
        return tuple(
            v.definition(each, qualified)
            for each, qualified in self.project.members_named(owner, name)
            if v.definition(path, type_name)
            in self.special_name(each, qualified.removesuffix(f"{owner}.{name}"), owner)
        )


def _scope_of(module: Value) -> str:
    return f"{module.name}." if module.name else ""


RESOLVER = RustResolver
