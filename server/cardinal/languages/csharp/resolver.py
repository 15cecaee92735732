"""C#'s namespaces and usings. `syntax.links.csharp` explains the specifiers."""

from __future__ import annotations

from cardinal.languages.csharp.keys import DOTNET, GLOBAL_USINGS, PROJECTS
from cardinal.linking import values as v
from cardinal.linking.memo import remembered
from cardinal.linking.packaged import PackagedResolver
from cardinal.linking.paths import folder_of, nearest, upward
from cardinal.linking.values import EXTERNAL, Values, merge
from cardinal.syntax.links.expressions import Expression
from cardinal.syntax.links.packages import enclosing


class CSharpResolver(PackagedResolver):
    family = "csharp"
    platform = DOTNET

    def resolve(self, path: str, specifier: str) -> Values:
        namespace, _, dotted = specifier.partition("|")
        head, *rest = dotted.split(".")
        found = self._outward(path, enclosing(namespace), head)
        return self.follow(path, found, rest) if found else EXTERNAL

    def special_global(self, path: str, namespace: str, name: str) -> Values:
        """A name that no enclosing type has, as code in `namespace` sees it."""
        if found := self._outward(path, enclosing(namespace), name):
            return found
        if alias := self.project.binding(path, name):
            return self.evaluator.evaluate(path, alias)
        usings = [*self.project.trait(path, "usings"), *self._global_usings(folder_of(path))]
        used = merge(self.evaluator.resolve(path, specifier) for specifier in usings)
        # A using brings in a namespace's types, and not the namespaces in it.
        found = tuple(each for each in self.members(path, used, name) if each.form == v.DEFINITION)
        return found or EXTERNAL

    def special_object_or_type(
        self, path: str, held: Expression, named: Expression, member: str
    ) -> Values:
        """What stands before `member`: the type if that is a constant, and else the object."""
        types = self.evaluator.evaluate(path, named)
        members = [each for each in self.evaluator.member(types, member) if each.path]
        kinds = {self.project.kind(each.path, each.name) for each in members}
        return types if kinds & {"enum_member", "constant"} else self.evaluator.evaluate(path, held)

    def own_member(self, path: str, type_name: str, name: str) -> Values:
        own_member = super().own_member
        key = self.project.trait(path, f"parts of {type_name}")
        parts = nearest(path, self.project.providers(key)) if key else [path]
        return merge(own_member(part, type_name, name) for part in parts)

    def _outward(self, path: str, namespaces: list[str], name: str) -> Values:
        return next(filter(None, (self.in_package(path, each, name) for each in namespaces)), ())

    @remembered
    def _global_usings(self, folder: str) -> tuple[str, ...]:
        """The usings that hold throughout the project to which `folder` belongs."""
        project = self._project_of(folder)
        return tuple(
            specifier
            for path in self.project.providers(GLOBAL_USINGS)
            if self._project_of(folder_of(path)) == project
            for specifier in self.project.trait(path, "global usings")
        )

    @remembered
    def _project_of(self, folder: str) -> str:
        projects = {folder_of(path) for path in self.project.providers(PROJECTS)}
        return next((above for above in upward(folder) if above in projects), "")


RESOLVER = CSharpResolver
