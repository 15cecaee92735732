"""Java's packages, which Kotlin shares."""

from __future__ import annotations

from cardinal.linking import values as v
from cardinal.linking.packaged import PackagedResolver
from cardinal.linking.values import EXTERNAL, Values
from cardinal.syntax.links.facts import Import
from cardinal.syntax.links.packages import JVM, full_name


class JavaResolver(PackagedResolver):
    family = "java"
    platform = JVM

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
