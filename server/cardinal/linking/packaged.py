"""Resolution for languages whose files declare their package. See `syntax.links.packages`."""

from __future__ import annotations

from cardinal.linking import values as v
from cardinal.linking.memo import remembered
from cardinal.linking.paths import nearest
from cardinal.linking.scoped import ScopedResolver
from cardinal.linking.values import EXTERNAL, Values, merge
from cardinal.syntax.facts import FIELD_MARK
from cardinal.syntax.links import containers
from cardinal.syntax.links.packages import definition_key, full_name, package_key


class PackagedResolver(ScopedResolver):
    names_are_imports = True
    family: str
    platform: str

    def package_files(self, package: str) -> list[str]:
        """None: a file depends on the members that it names, not on all of a package."""
        return []

    def package_member(self, package: str, name: str) -> Values:
        return self.in_package("", package, name) or EXTERNAL

    def container_member(self, container: v.Value, name: str) -> Values:
        verb = name.removesuffix(FIELD_MARK).removesuffix("Async").lower()
        if container.form == v.MAPPING:
            keys, held = container.detail
            if verb == "values":
                listed = container._replace(form=v.ITEMS, detail=held)
                return (listed, *v.builtin((listed,)))
            is_known = verb in containers.MAPPED_VALUE or verb == "foreach"
            return v.builtin(held, (keys, held)) if is_known else EXTERNAL
        item: Values = container.detail
        if verb in containers.SAME_ITEMS:
            return v.builtin((container,), (item,))
        if verb in containers.ONE_ITEM:
            return v.builtin(item, (item,))
        return v.builtin((), (item,)) if verb in containers.PASS_ITEMS else EXTERNAL

    def in_package(self, path: str, package: str, name: str) -> Values:
        """The top-level definition, or else the package, that has this name in `package`."""
        return self.defined(path, full_name(package, name)) or self.package(
            full_name(package, name)
        )

    def defined(self, path: str, name: str) -> Values:
        """The definitions with a full name. Of several, those nearest to `path` count."""
        own_name = name.rpartition(".")[2].partition("`")[0]
        return tuple(v.definition(each, own_name) for each in nearest(path, self._definers(name)))

    def follow(self, path: str, found: Values, names: list[str]) -> Values:
        """Follow the rest of a dotted name, as far as it leads within the project."""
        for name in names:
            inner = self.members(path, found, name)
            if not inner:
                # A type stands for a member that is no definition, such as a field.
                return found if found[0].form == v.DEFINITION else EXTERNAL
            found = inner
        return found

    def members(self, path: str, owners: Values, name: str) -> Values:
        """What packages and types have under `name`, judged by the first stage's facts alone."""
        return merge(
            self.in_package(path, owner.name, name)
            if owner.form == v.PACKAGE
            else self._declared_member(owner, name.partition("`")[0])
            for owner in owners
        )

    def _declared_member(self, owner: v.Value, name: str) -> Values:
        qualified = f"{owner.name}.{name}"
        is_there = owner.form == v.DEFINITION and self.project.kind(owner.path, qualified)
        return (v.definition(owner.path, qualified),) if is_there else ()

    @remembered
    def _definers(self, name: str) -> tuple[str, ...]:
        return tuple(self.project.providers(definition_key(self.platform, name)))

    @remembered
    def package(self, name: str) -> Values:
        exists = self.project.providers(package_key(self.platform, name))
        return (v.package(self.family, name),) if exists else ()
