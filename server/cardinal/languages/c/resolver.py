"""Includes in C and C++, and the names that they make visible."""

from __future__ import annotations

from collections.abc import Callable

from cardinal.languages.c.keys import C_MANIFESTS, enumerator_key
from cardinal.linking import values as v
from cardinal.linking.memo import remembered
from cardinal.linking.paths import folder_of, join, nearest, upward
from cardinal.linking.scoped import ScopedResolver
from cardinal.linking.values import EXTERNAL, Values
from cardinal.syntax.links.expressions import Expression
from cardinal.syntax.links.packages import enclosing

_INCLUDE_FOLDERS = ("include", "inc", "includes")
_SOURCE_FOLDERS = ("src", "lib", "source")
_SYSTEM_FOLDERS = ("sys/", "linux/", "net/", "netinet/", "arpa/", "asm/", "bits/")
_IMPLEMENTATIONS = (".c", ".cc", ".cpp", ".cxx", ".c++", ".cu")


class CResolver(ScopedResolver):
    matches_free_names = True

    def resolve(self, path: str, specifier: str) -> Values:
        return self._resolve(folder_of(path), specifier)

    def special_global(
        self, path: str, namespace: str, opened: tuple[str, ...], name: str
    ) -> Values:
        """A name without a qualifier, as code in `namespace` sees it."""
        around = enclosing(namespace)
        found = self._find(
            path, name, lambda home: home in around or home.rpartition(".")[2] in opened
        )
        if found or not self._definers(name, name):
            return found or self._enumerator(path, name) or EXTERNAL
        # The types of a call's arguments bring in their own namespaces.
        visible = self._find(path, name, lambda _: True)
        functions = tuple(
            each for each in visible if self.project.kind(each.path, name) == "function"
        )
        return functions or (v.definition("", name),)

    def own_member(self, path: str, type_name: str, name: str) -> Values:
        own = super().own_member(path, type_name, name)
        qualified = f"{type_name}.{name}"
        if own and self.project.kind(path, qualified) == "method":
            return self._with_implementations([path], self._definers(name, qualified), qualified)
        # A class in a source file has no prototypes in the outline, and its methods follow it.
        enumerator = None if own else self.project.binding(path, qualified)
        return self.evaluator.evaluate(path, enumerator) if enumerator else own

    def special_inside(self, path: str, owner: Expression, written: str, name: str) -> Values:
        """`owner::name`, where an owner that is no type is taken for a namespace."""
        types = tuple(each for each in self.evaluator.evaluate(path, owner) if each.path)
        if types:
            return self.evaluator.member(types, name)
        # A macro may have opened the namespace, in which case the definition seems global.
        found = self._find(path, name, lambda home: home.rpartition(".")[2] == written)
        found = found or self._find(path, name, lambda home: not home)
        return found or self._enumerator(path, name) or EXTERNAL

    def _enumerator(self, path: str, name: str) -> Values:
        definers = self._enumerators(name)
        visible = [path] if path in definers else self._visible(path, definers) if definers else []
        return v.merge(self.evaluator.declared(each, name) for each in visible)

    @remembered
    def _enumerators(self, name: str) -> tuple[str, ...]:
        return tuple(self.project.providers(enumerator_key(name)))

    def _find(self, path: str, name: str, is_in_scope: Callable[[str], bool]) -> Values:
        """The declarations of a name that `path` can see, and the definitions behind them."""
        definers = tuple(
            each
            for each in self._definers(name, name)
            if any(map(is_in_scope, self.project.trait(each, f"namespaces of {name}", [""])))
        )
        if path in definers and path.endswith(_IMPLEMENTATIONS):
            return (v.definition(path, name),)
        headers = [path] if path in definers else self._visible(path, definers)
        return self._with_implementations(headers, definers, name)

    def _with_implementations(
        self, headers: list[str], definers: tuple[str, ...], name: str
    ) -> Values:
        paths = list(headers)
        for path in definers if headers else ():
            if (
                path not in paths
                and path.endswith(_IMPLEMENTATIONS)
                and self._visible(path, tuple(headers))
            ):
                paths.append(path)
        return tuple(v.definition(path, name) for path in paths)

    def _visible(self, path: str, candidates: tuple[str, ...]) -> list[str]:
        """The candidates that `path` includes: directly if any, which is cheaper to watch."""
        direct = self._includes(path)
        found = [each for each in candidates if each in direct]
        if found or all(each.endswith(_IMPLEMENTATIONS) for each in candidates):
            return found
        reached = self._reached(path)
        return [each for each in candidates if each in reached]

    @remembered
    def _definers(self, name: str, qualified_name: str) -> tuple[str, ...]:
        named = self.project.definitions_named(name)
        return tuple(
            path
            for path, found in named
            if found == qualified_name and self.project.family(path) == "c"
        )

    @remembered
    def _includes(self, path: str) -> frozenset[str]:
        specifiers = self.project.trait(path, "includes", ())
        found = (self._resolve(folder_of(path), specifier) for specifier in specifiers)
        return frozenset(each.path for modules in found for each in modules if each.path)

    @remembered
    def _reached(self, path: str) -> frozenset[str]:
        reached = {path}
        pending = [path]
        while pending:
            new = self._includes(pending.pop()) - reached
            reached |= new
            pending += new
        return frozenset(reached)

    @remembered
    def _resolve(self, folder: str, specifier: str) -> Values:
        is_quoted, file = specifier[0] == '"', specifier[1:].replace("\\", "/")
        named = self.project.files_named(file.rpartition("/")[2])
        if found := self._choose(folder, file, named, is_quoted) if named else None:
            return (v.module(found),)
        # A quoted name under a folder that the project lacks is another library's.
        return () if is_quoted and ("/" not in file or file.startswith(".")) else EXTERNAL

    def _choose(self, folder: str, file: str, named: list[str], is_quoted: bool) -> str | None:
        if is_quoted and join(folder, file) in named:
            return join(folder, file)
        for searched in self._search_path(folder):
            if join(searched, file) in named:
                return join(searched, file)
        # Where no manifest says, trust only a name that cannot be a system header's.
        if not is_quoted and ("/" not in file or file.startswith(_SYSTEM_FOLDERS)):
            return None
        for above in upward(folder):
            for searched in (above, *(join(above, each) for each in _SOURCE_FOLDERS)):
                if join(searched, file) in named:
                    return join(searched, file)
        # The root itself may be the first folder of the name.
        ending = [
            each for each in named if f"/{self.project.root_name}/{each}".endswith("/" + file)
        ]
        closest = nearest(folder + "/", ending)
        return closest[0] if len(closest) == 1 else None

    @remembered
    def _search_path(self, folder: str) -> tuple[str, ...]:
        """Include folders, from the manifests above `folder` and by convention, nearest first."""
        declared = self._declared_folders()
        folders: list[str] = []
        for above in upward(folder):
            folders += declared.get(above, ())
            folders += [join(above, each) for each in _INCLUDE_FOLDERS]
        # A library's public folders also serve the targets that link to it.
        public = [
            each
            for listed in declared.values()
            for each in listed
            if each.endswith(_INCLUDE_FOLDERS)
        ]
        return tuple(dict.fromkeys(folders + public))

    @remembered
    def _declared_folders(self) -> dict[str, list[str]]:
        """The include folders that manifests name, by the folder that each manifest governs."""
        declared: dict[str, list[str]] = {}
        for manifest in self.project.providers(C_MANIFESTS):
            home = folder_of(manifest)
            for written in self.project.trait(manifest, "folders"):
                governed = "" if manifest.endswith(".json") else home
                declared.setdefault(governed, []).extend(self._locate(home, written)[:1])
        return declared

    def _locate(self, home: str, written: str) -> list[str]:
        """The folders that a manifest in `home` may mean. Variables and the root are not known."""
        if written.startswith("/"):
            _, is_below_root, rest = f"{written}/".partition(f"/{self.project.root_name}/")
            return [rest.rstrip("/")] if is_below_root else []
        candidates = (join(above, written) for above in upward(home))
        return [each for each in candidates if self.project.has_folder(each)]


RESOLVER = CResolver
