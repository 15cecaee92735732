"""What one of PHP's callables runs."""

from __future__ import annotations

from cardinal.frameworks.calls import Term
from cardinal.frameworks.literals import constant
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import UNKNOWN, Expression


def callable_of(term: Term) -> Expression:
    """A closure stands for the definition that it is written in."""
    if term.form == "call":
        return term.label.expression if term.text.endswith("(...)") else UNKNOWN
    if term.form == "function":
        return x.definition(term.definition.qualified_name) if term.definition else x.THIS_FILE
    if len(term.parts) == 2 and (method := constant(term.parts[1])):
        owner, own = term.parts[0], term.class_
        is_own = owner.text in ("$this", "self::class", "static::class")
        return x.member(
            x.receiver(own.qualified_name) if is_own and own else owner.expression, method
        )
    name = constant(term).replace("\\", ".").strip(".")
    return x.module(name) if name else UNKNOWN
