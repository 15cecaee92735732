"""Exports and built-in containers in TypeScript and JavaScript."""

from __future__ import annotations

from cardinal.languages.javascript.keys import GLOBALS, WHOLE
from cardinal.languages.javascript.modules import ModuleFinder
from cardinal.linking import values as v
from cardinal.linking.paths import folder_of
from cardinal.linking.values import EXTERNAL, Value, Values

_SAME_ITEMS = frozenset(
    {"filter", "slice", "splice", "concat", "sort", "reverse", "toSorted", "toReversed", "values"}
)
_ONE_ITEM = frozenset({"find", "findLast", "pop", "shift", "at"})
_PASS_ITEMS = frozenset({"forEach", "map", "flatMap", "some", "every", "findIndex"})


class ScriptResolver(ModuleFinder):
    def resolve(self, path: str, specifier: str) -> Values:
        return self.find(folder_of(path), specifier)

    def free_name(self, path: str, name: str) -> Values:
        if self.project.value(path, name) is not None:
            return (v.definition(path, name),)  # Destructured, and so not in the outline.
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
        for specifier in self.project.trait(path, "stars", ()):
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
