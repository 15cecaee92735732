"""What a family of languages must tell the linker. Its `resolver` module has the `RESOLVER`."""

from __future__ import annotations

import importlib
from collections.abc import Sequence
from functools import cache
from typing import Any, Protocol

from cardinal.linking import values
from cardinal.linking.memo import Memo, remembered
from cardinal.linking.project import Project
from cardinal.linking.values import Value, Values
from cardinal.syntax.links.expressions import Expression
from cardinal.syntax.links.facts import Import

# Up to this many wildcard imports are simply tried in turn.
_FEW_STARS = 16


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

    def stars_offering(self, path: str, name: str) -> Sequence[str]:
        """The specifiers of the file's wildcard imports that may bring `name`, in their order."""
        stars: Sequence[str] = self.project.trait(path, "stars", ())
        if len(stars) <= _FEW_STARS or not (table := self._stars_by_name(path)):
            return stars
        by_name, for_any = table
        return [stars[at] for at in sorted({*by_name.get(name, ()), *for_any})]

    def offers_other_names(self, path: str) -> bool:
        """Whether `module_member` may find a name in the file that `Project.names` lacks."""
        return True

    @remembered
    def _stars_by_name(self, path: str) -> tuple[dict[str, list[int]], list[int]]:
        """The positions of the wildcard imports that have each name, and that may have any."""
        by_name: dict[str, list[int]] = {}
        for_any = []
        for at, specifier in enumerate(self.project.trait(path, "stars", ())):
            for each in self.evaluator.resolve(path, specifier):
                is_file = each.form == values.MODULE
                if not is_file or self.evaluator.resolver_of(each.path).offers_other_names(
                    each.path
                ):
                    for_any.append(at)
                    continue
                for name in self.project.names(each.path):
                    by_name.setdefault(name, []).append(at)
        return by_name, for_any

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
