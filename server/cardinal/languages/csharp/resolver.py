"""C#'s namespaces and usings. `surface` explains the specifiers."""

from __future__ import annotations

from cardinal.languages.csharp.keys import (
    DOTNET,
    GLOBAL_USINGS,
    PROJECTS,
    RECEIVER_MARK,
    extension_key,
)
from cardinal.languages.razor.names import is_razor
from cardinal.languages.razor.surroundings import implied_usings
from cardinal.linking import values as v
from cardinal.linking.memo import remembered
from cardinal.linking.packaged import PackagedResolver
from cardinal.linking.paths import folder_of, nearest, upward
from cardinal.linking.values import EXTERNAL, Value, Values, merge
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
        used = self._used(path)
        # A using brings in a namespace's types, and not the namespaces in it.
        found = tuple(each for each in self.members(path, used, name) if each.form == v.DEFINITION)
        return found or EXTERNAL

    def usings(self, path: str) -> list[str]:
        """The specifiers of the usings that hold in a file."""
        implied = implied_usings(self.project, path) if is_razor(path) else ()
        own = self.project.trait(path, "usings")
        return [*own, *implied, *self._global_usings(folder_of(path))]

    def special_library(self, path: str, namespace: str, name: str) -> Values:
        """An object of the type `name`, unless the project has such a type."""
        is_outside = self.special_global(path, namespace, name) == EXTERNAL
        return (EXTERNAL[0]._replace(name=name),) if is_outside else ()

    def extension(self, path: str, owners: Values, name: str) -> Values:
        objects = self.evaluator.contents(owners) if self._extenders(name) else ()
        types = self._types(objects)
        is_own = bool(objects) and all(each.form in (v.INSTANCE, v.DEFINITION) for each in objects)
        fitting, doubtful = [], []
        for member in self._visible_extensions(path, name) if objects else ():
            written = self.project.value(member.path, member.name + RECEIVER_MARK)
            extended = self.evaluator.evaluate(member.path, written) if written else ()
            if types & self._types(extended, with_bases=False) or (is_own and not extended):
                fitting.append(member)
            elif not (is_own and any(each.form == v.INSTANCE for each in extended)):
                # Nothing says which interfaces a library's type has, or which methods of its own.
                doubtful.append(member._replace(form=v.CANDIDATE))
        return tuple(fitting or doubtful)

    def _types(self, objects: Values, with_bases: bool = True) -> set[tuple[str, str]]:
        """The path and name of each type. A library's has no path, and all lists are one."""
        own = [
            Value(v.INSTANCE, *each[1:3], ()) if each.form == v.DEFINITION else each
            for each in objects
        ]
        for each in list(own) if with_bases else ():
            own += self.evaluator.lineage(each) if each.form == v.INSTANCE else ()
        lists = {("", each.form) for each in own if each.form in (v.ITEMS, v.MAPPING)}
        return lists | {each[1:3] for each in own if each.name}

    def _visible_extensions(self, path: str, name: str) -> Values:
        around = ["", *self.project.trait(path, "namespaces", ())]
        visible = {each for namespace in around for each in enclosing(namespace)}
        used = self._used(path)
        visible.update(each.name for each in used if each.form == v.PACKAGE)
        return tuple(
            v.definition(file, f"{holder}.{name}")
            for file in self._extenders(name)
            for namespace, holder in dict.fromkeys(self.project.trait(file, extension_key(name)))
            if namespace in visible or v.definition(file, holder) in used
        )

    @remembered
    def _extenders(self, name: str) -> tuple[str, ...]:
        return tuple(self.project.providers(extension_key(name)))

    @remembered
    def _used(self, path: str) -> Values:
        return merge(self.evaluator.resolve(path, specifier) for specifier in self.usings(path))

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
        if key and is_razor(path.removesuffix(".cs")):
            parts = [*parts, path.removesuffix(".cs")]  # Code-behind sees what its markup declares.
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
