"""What a family of languages must tell the linker. Its `resolver` module has the `RESOLVER`."""

from __future__ import annotations

import importlib
from functools import cache
from typing import Any, Protocol

from cardinal.linking import values
from cardinal.linking.memo import Memo
from cardinal.linking.project import Project
from cardinal.linking.values import Value, Values
from cardinal.syntax.links.expressions import Expression
from cardinal.syntax.links.facts import Import


class Evaluating(Protocol):
    """What a resolver may ask of the `Evaluator`, which in turn asks the resolver."""

    project: Project
    memo: Memo

    def evaluate(self, path: str, node: Expression, receiver: Value | None = None) -> Values: ...
    def resolve(self, path: str, specifier: str) -> Values: ...
    def lookup(self, path: str, name: str) -> Values: ...
    def declared(self, path: str, name: str) -> Values: ...
    def member(self, owners: Values, name: str) -> Values: ...
    def contents(self, found: Values) -> Values: ...
    def lineage(self, instance: Value) -> Values: ...
    def resolver(self, family: str) -> Resolver: ...
    def resolver_of(self, path: str) -> Resolver: ...


class Resolver:
    """A family's rules for finding things. Most override `resolve` and `free_name` alone.

    A resolver keeps no state: it asks `self.project`, and caches with `@remembered`.
    """

    # Whether files use one another without imports, so that dependents are unknown until the
    # uses are linked.
    needs_uses = False
    # Whether naming another file's top-level definition counts as importing that file.
    names_are_imports = False
    # Whether a name that resolves to nothing is a possible use of every definition of that name.
    matches_free_names = False
    # Whether a call never means a field, which only a name that ends in `FIELD_MARK` finds.
    keeps_fields_apart = False

    def __init__(self, evaluator: Evaluating) -> None:
        self.evaluator = evaluator
        self.project = evaluator.project
        self.memo = evaluator.memo

    def resolve(self, path: str, specifier: str) -> Values:
        """What an import in `path` names: modules, a package or definitions.

        Return `EXTERNAL` for another project's code, and `()` for what should be here and is not.
        """
        return ()

    def free_name(self, path: str, name: str) -> Values:
        """A name that the file neither defines nor binds: from a wildcard, or its own package."""
        return ()

    def module_member(self, path: str, name: str) -> Values:
        """What another file gets for `name` from the file `path`."""
        return self.evaluator.declared(path, name)

    def setup_files(self, path: str) -> list[str]:
        """The files that a runner loads before the tests in `path`, because its config says so."""
        return []

    def package_files(self, package: str) -> list[str]:
        """The files that an import of the whole package imports."""
        return self.project.providers(package)

    def package_member(self, package: str, name: str) -> Values:
        """A top-level definition in any of the files that provide `package`."""
        definers = [path for path, found in self.project.definitions_named(name) if found == name]
        providers = set(self.project.providers(package)) if definers else ()
        return tuple(values.definition(path, name) for path in definers if path in providers)

    def own_member(self, path: str, type_name: str, name: str) -> Values:
        """A member that a type declares itself. Override it if members may lie in other files."""
        qualified = f"{type_name}.{name}"
        if self.project.kind(path, qualified) or self.project.value(path, qualified):
            return (values.definition(path, qualified),)
        return ()

    def outside_member(self, receiver: Value, name: str) -> Values:
        """A member that an object can only have from a library's class, which it extends."""
        return values.EXTERNAL

    def extension(self, path: str, owners: Values, name: str) -> Values:
        """What code in `path` can call on `owners` as if it were their member."""
        return ()

    def container_member(self, container: Value, name: str) -> Values:
        """A method of a built-in list or mapping, made with `values.builtin`."""
        return values.EXTERNAL

    def special(self, path: str, *payload: Any) -> Values:
        """The meaning of an `expressions.special` in `path`.

        A definition with the path "" says that only its name is known.
        """
        return ()

    def imported(self, path: str, statement: Import) -> Values:
        """The modules or packages that an import names directly."""
        return self.evaluator.resolve(path, statement.specifier)

    @staticmethod
    def unit(path: str) -> str:
        """What counts as one dependent toward core: the file, or its package."""
        return path


@cache
def resolver_class(family: str) -> type[Resolver]:
    found: type[Resolver] = importlib.import_module(
        f"cardinal.languages.{family}.resolver"
    ).RESOLVER
    return found
