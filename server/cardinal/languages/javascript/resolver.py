"""Exports and built-in containers in TypeScript and JavaScript."""

from __future__ import annotations

from cardinal.languages.javascript.auto_imports import AutoImports
from cardinal.languages.javascript.keys import AUTO_IMPORTS, GLOB, GLOBALS, MOCK, WHOLE
from cardinal.languages.javascript.setup_files import SetupFinder
from cardinal.linking import values as v
from cardinal.linking.paths import folder_of
from cardinal.linking.values import EXTERNAL, Value, Values
from cardinal.workspace.roles import role_of

# Nuxt's modules of all that it imports unasked.
_AUTO_IMPORTED = ("#imports", "#components")
_SAME_ITEMS = frozenset(
    {"filter", "slice", "splice", "concat", "sort", "reverse", "toSorted", "toReversed", "values"}
)
_ONE_ITEM = frozenset({"find", "findLast", "pop", "shift", "at"})
_PASS_ITEMS = frozenset({"forEach", "map", "flatMap", "some", "every", "findIndex"})


class ScriptResolver(AutoImports, SetupFinder):
    def resolve(self, path: str, specifier: str) -> Values:
        folder = folder_of(path)
        if specifier.startswith(GLOB):
            found = self.glob(folder, specifier.removeprefix(GLOB).split("\n"))
            # A broad pattern must not make tests look like shipped code.
            is_test = role_of(path) == "test"
            return tuple(v.module(each) for each in found if is_test or role_of(each) != "test")
        if specifier.startswith(MOCK):
            return self.mocks(folder, specifier.removeprefix(MOCK))
        if specifier in _AUTO_IMPORTED:
            return (v.package(self.project.family(path), f"{AUTO_IMPORTS} {path}"),)
        return self.find(folder, specifier)

    def package_member(self, package: str, name: str) -> Values:
        if package.startswith(AUTO_IMPORTS):
            return self.auto_imported(package.removeprefix(f"{AUTO_IMPORTS} "), name) or EXTERNAL
        return super().package_member(package, name)

    def free_name(self, path: str, name: str) -> Values:
        if self.project.value(path, name) is not None:
            return (v.definition(path, name),)  # Destructured, and so not in the outline.
        # Before the globals, where these tools also declare what they import.
        if found := self.auto_imported(path, name):
            return found
        declared = self.package_member(GLOBALS, name) if self.project.providers(GLOBALS) else ()
        return declared or EXTERNAL

    def module_member(self, path: str, name: str) -> Values:
        exported = self.project.export(path, name)
        if exported is not None:
            return self.evaluator.evaluate(path, exported)
        whole = self.project.export(path, WHOLE)
        if name in (WHOLE, "default"):
            # Without either export, as in a component, the importer gets the file itself.
            return self.evaluator.evaluate(path, whole) if whole else (v.module(path),)
        outside = False
        for specifier in self.stars_offering(path, name):
            found = self.evaluator.member(self.evaluator.resolve(path, specifier), name)
            if found and found != EXTERNAL:
                return found
            outside = outside or bool(found)
        if whole:
            return self.evaluator.member(self.evaluator.evaluate(path, whole), name)
        # A declaration file exports what it declares.
        if path.endswith(".d.ts") and self.project.kind(path, name):
            return (v.definition(path, name),)
        return EXTERNAL if outside else ()

    def offers_other_names(self, path: str) -> bool:
        return bool(self.project.trait(path, "stars") or self.project.export(path, WHOLE))

    def container_member(self, container: Value, name: str) -> Values:
        if container.form == v.MAPPING:
            held: Values = container.detail[1]
            if name == "values":
                return v.builtin((container._replace(form=v.ITEMS, detail=held),))
            if name == "entries":
                return v.builtin((container,))
            if name in ("get", "forEach"):
                return v.builtin(held, (held,))
            return EXTERNAL if name in ("set", "has", "delete", "keys", "clear", "size") else held
        item: Values = container.detail
        if name in _SAME_ITEMS:
            return v.builtin((container,), (item, item) if "ort" in name else (item,))
        if name in _ONE_ITEM or name in _PASS_ITEMS:
            return v.builtin(item if name in _ONE_ITEM else (), (item,))
        if name in ("reduce", "reduceRight"):
            return v.builtin((), ((), item))
        return () if name.isdecimal() else EXTERNAL


RESOLVER = ScriptResolver
