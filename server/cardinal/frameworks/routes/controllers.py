"""What the frameworks share whose routes are annotations on a controller and its methods."""

from __future__ import annotations

from collections.abc import Iterable

from cardinal.frameworks.calls import Code, Term
from cardinal.frameworks.literals import pattern_of
from cardinal.syntax.facts import Definition


def by_definition(decorators: Iterable[Term]) -> dict[Definition, list[Term]]:
    """Decorators, grouped by the definition that they stand above."""
    found: dict[Definition, list[Term]] = {}
    for decorator in decorators:
        if target := decorator.decorated:
            found.setdefault(target, []).append(decorator)
    return found


def above(code: Code, found: dict[Definition, list[Term]], method: Definition) -> list[Term]:
    """The decorators of a method's class."""
    owner = code.owner(method)
    return found.get(owner, []) if owner else []


def paths_of(written: Term) -> list[str]:
    """A path, or each of a list of them. An absent one is empty."""
    return [pattern_of(each) for each in written.items] or [""]
