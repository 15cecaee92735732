"""Java's packages, which Kotlin shares."""

from __future__ import annotations

import re

from cardinal.languages.java.keys import JVM
from cardinal.linking import values as v
from cardinal.linking.packaged import PackagedResolver
from cardinal.linking.values import EXTERNAL, Values
from cardinal.syntax.facts import FIELD_MARK
from cardinal.syntax.links.expressions import Expression
from cardinal.syntax.links.facts import Import
from cardinal.syntax.links.packages import full_name

_ACCESSOR = re.compile(r"(?:get|set|is|with)([A-Z])(\w*)")


class JavaResolver(PackagedResolver):
    family = "java"
    platform = JVM
    keeps_fields_apart = True

    def resolve(self, path: str, specifier: str) -> Values:
        names = specifier.split(".")
        # Longest first, since most imports name a top-level type.
        for length in range(len(names), 0, -1):
            if found := self.defined(path, ".".join(names[:length])):
                return self.follow(path, found, names[length:])
        if package := self.package(specifier):
            return package
        is_type = names[-1][:1].isupper()
        return () if is_type and self.package(".".join(names[:-1])) else EXTERNAL

    def imported(self, path: str, statement: Import) -> Values:
        """What an import names, and the top-level type on the way to it."""
        found = self.evaluator.resolve(path, statement.specifier)
        nested = [each for each in found if each.form == v.DEFINITION and "." in each.name]
        return found + tuple(
            v.definition(each.path, each.name.partition(".")[0]) for each in nested
        )

    def own_member(self, path: str, type_name: str, name: str) -> Values:
        own = super().own_member(path, type_name, name)
        accessor = None if own else _ACCESSOR.fullmatch(name)
        if accessor is None or not self.project.trait(path, "has accessors"):
            return own
        # Lombok or Kotlin's compiler writes the method, so calling it uses the field.
        field = accessor[1].lower() + accessor[2]
        own_member = super().own_member
        return own_member(path, type_name, field + FIELD_MARK) or (
            own_member(path, type_name, name + FIELD_MARK) if name.startswith("is") else ()
        )

    def special_field(
        self, path: str, owner: Expression, name: str, otherwise: Expression
    ) -> Values:
        """`owner.name` where no call follows: a field, a nested type or a package."""
        found = self.special_scoped(path, "field", (owner,), name, otherwise)
        if (found and found != EXTERNAL) or self.evaluator.contents(
            self.evaluator.evaluate(path, owner)
        ):
            return found
        return (v.definition("", name + FIELD_MARK),)

    def free_name(self, path: str, name: str) -> Values:
        if found := self.defined(path, full_name(self.project.trait(path, "package"), name)):
            return found
        for specifier in self.project.trait(path, "wildcards"):
            owners = self.evaluator.resolve(path, specifier)
            found = self.members(path, owners, name)
            if found and found[0].form == v.DEFINITION:
                return found
        return self.package(name) or EXTERNAL


RESOLVER = JavaResolver
