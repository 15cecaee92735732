"""Find what a template's tags, filters and macros name."""

from __future__ import annotations

from cardinal.linking import values as v
from cardinal.linking.memo import remembered
from cardinal.linking.paths import nearest
from cardinal.linking.scoped import ScopedResolver
from cardinal.linking.values import Values
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import Expression
from cardinal.syntax.links.keys import LIBRARY, TAG
from cardinal.workspace.roles import module_name

# The key of the libraries that Django's settings load into every template.
BUILTINS = "*"


class JinjaResolver(ScopedResolver):
    def special_registered(
        self, path: str, kind: str, libraries: tuple[str, ...], name: str
    ) -> Values:
        """A tag or a filter. One that a library registers has the key `library.name`."""
        for library in (*libraries, *self._libraries(BUILTINS)):
            for module in self._libraries(library) or (library,):
                if found := self.evaluator.evaluate(path, x.key(kind, f"{module}.{name}")):
                    return found
        return self.evaluator.evaluate(path, x.key(kind, name))

    def special_library(self, path: str, name: str) -> Values:
        if renamed := self.evaluator.evaluate(path, x.key(LIBRARY, name)):
            return renamed
        named = self.project.files_with_stem(name.rpartition(".")[2])
        found = nearest(path, [each for each in named if "templatetags/" in each])
        form = v.MODULE if len(found) == 1 else v.CANDIDATE
        return tuple(v.Value(form, each) for each in found)

    def special_function(self, path: str, name: str) -> Values:
        own = self.special_macro(path, x.THIS_FILE, name)
        return own or self.evaluator.evaluate(path, x.key(TAG, name))

    def special_macro(self, path: str, template: Expression, name: str) -> Values:
        return tuple(
            v.definition(each.path, name) if each.form == v.MODULE else each._replace(name=name)
            for each in self.evaluator.evaluate(path, template)
            if self.project.kind(each.path, name) == "macro"
        )

    def special_file(self, path: str, other: str) -> Values:
        return (v.module(other),) if self.project.exists(other) else ()

    @remembered
    def _libraries(self, key: str) -> tuple[str, ...]:
        """The modules that the settings list under a name."""
        rows = self.project.keys(LIBRARY, key)
        return tuple(module_name(row.holder_path) for row in rows if row.holder_path)


RESOLVER = JinjaResolver
