"""Resolution for languages in which an extension adds members to any type, even a library's.

So a library's type is not merely `EXTERNAL`: it is a `PACKAGE` value that bears its name, and its
members are those that the project's extensions give it.
"""

from __future__ import annotations

from typing import NamedTuple

from cardinal.linking import values as v
from cardinal.linking.memo import remembered
from cardinal.linking.scoped import ScopedResolver
from cardinal.linking.values import EXTERNAL, Value, Values, merge
from cardinal.syntax.links.expressions import Expression
from cardinal.syntax.links.facts import Surface


class _Addition(NamedTuple):
    member: Value
    extended: Values
    # Whether other files may use it.
    public: bool


def add_extension_member(
    surface: Surface, family: str, qualified_name: str, extended: str, public: bool
) -> None:
    """Note that a file gives a member to the type with the dotted name `extended`."""
    key = _key(family, qualified_name.rpartition(".")[2])
    if key not in surface.traits:
        surface.provides.append(key)
    surface.traits.setdefault(key, []).append((qualified_name, extended, public))


def _key(family: str, name: str) -> str:
    return f"{family}-extension:{name}"


class ExtensionResolver(ScopedResolver):
    family: str

    def in_sight(self, path: str, members: Values) -> Values:
        """Those of these members of extensions that `path` can mean."""
        raise NotImplementedError

    def shares_private(self, path: str, other: str) -> bool:
        return path == other

    def own_member(self, path: str, type_name: str, name: str) -> Values:
        added = self._added_to(v.definition(path, type_name), name)
        return merge((super().own_member(path, type_name, name), added))

    def package_member(self, package: str, name: str) -> Values:
        return self._added_to(v.package(self.family, package), name) or EXTERNAL

    def undefined(self, name: str, is_type: bool) -> Values:
        """A free name that the project lacks. An object may still have it from an extension."""
        return (v.package(self.family, name),) if is_type else self._by_name_if_added(name)

    def special_held(self, path: str, owner: Expression, name: str) -> Values:
        """`owner.name` as a value. What a library's member holds is unknown, not external."""
        return self._usable(path, self.evaluator.member(self.evaluator.evaluate(path, owner), name))

    def special_member(self, path: str, owner: Expression, name: str) -> Values:
        """`owner.name` as a use."""
        found = self.evaluator.member(self.evaluator.evaluate(path, owner), name)
        if usable := self._usable(path, found):
            return usable
        # The supertypes of a library's type are unknown, and an extension may be on any of them.
        return self._by_name_if_added(name) if found else (v.definition("", name),)

    def special_scoped(
        self, path: str, sort: str, owners: tuple[Expression, ...], name: str, otherwise: Expression
    ) -> Values:
        found = super().special_scoped(path, sort, owners, name, otherwise)
        if any(each.form == v.DEFINITION and "." in each.name for each in found):
            return self._usable(path, found) or self.evaluator.evaluate(path, otherwise)
        return found

    def _usable(self, path: str, found: Values) -> Values:
        """The definitions in `found`, without those of extensions that `path` cannot see."""
        own, added = [], []
        for each in found:
            if each.form != v.DEFINITION or not each.path:
                continue
            additions = self._additions(each.name.rpartition(".")[2])
            matching = [one for one in additions if one.member[:3] == each[:3]]
            if not matching:
                own.append(each)
            elif any(one.public for one in matching) or self.shares_private(path, each.path):
                added.append(each)
        return (*own, *(self.in_sight(path, tuple(added)) if added else ()))

    def _by_name_if_added(self, name: str) -> Values:
        return (v.definition("", name),) if self._additions(name) else ()

    def _added_to(self, extended: Value, name: str) -> Values:
        additions = self._additions(name)
        return tuple(dict.fromkeys(each.member for each in additions if extended in each.extended))

    @remembered
    def _additions(self, name: str) -> tuple[_Addition, ...]:
        key = _key(self.family, name)
        return tuple(
            _Addition(v.definition(path, member), self.type_named(path, extended), public)
            for path in self.project.providers(key)
            for member, extended, public in self.project.trait(path, key, ())
        )

    def type_named(self, path: str, dotted: str) -> Values:
        head, *rest = dotted.split(".")
        found = self.evaluator.lookup(path, head)
        for name in rest:
            found = self.evaluator.member(found, name)
        return tuple(v.definition(e.path, e.name) if e.form == v.DEFINITION else e for e in found)
