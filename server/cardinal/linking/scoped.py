"""What the resolvers for `syntax.links.typed` share."""

from __future__ import annotations

from typing import Any

from cardinal.linking import values as v
from cardinal.linking.memo import remembered
from cardinal.linking.resolver import Resolver
from cardinal.linking.values import Value, Values
from cardinal.syntax.facts import FIELD_MARK
from cardinal.syntax.links.expressions import Expression

TYPE_KINDS = frozenset({"class", "interface", "struct", "enum", "trait", "type", "module"})


class ScopedResolver(Resolver):
    """Gives each `special(WORD, ...)` to the method `special_WORD`."""

    needs_uses = True

    def special(self, path: str, *payload: Any) -> Values:
        found: Values = getattr(self, f"special_{payload[0]}")(path, *payload[1:])
        return found

    def own_member(self, path: str, type_name: str, name: str) -> Values:
        """A name that ends in `FIELD_MARK` finds only a field."""
        own_member, plain = super().own_member, name.removesuffix(FIELD_MARK)
        kind = self.project.kind(path, f"{type_name}.{plain}")
        if plain == name:
            is_hidden = kind == "field" and self.keeps_fields_apart
            return () if is_hidden else own_member(path, type_name, name)
        marked = own_member(path, type_name, name)
        return marked or (() if kind == "method" else own_member(path, type_name, plain))

    @remembered
    def inherits_mark(self, found: Value, mark: str) -> bool:
        """Whether an object's type, or a supertype, is in `Body.values` with `mark` after it."""
        return found.form == v.INSTANCE and any(
            self.project.value(each.path, each.name + mark)
            for each in self.evaluator.lineage(found)
            if each.form == v.INSTANCE
        )

    def special_scoped(
        self, path: str, sort: str, owners: tuple[Expression, ...], name: str, otherwise: Expression
    ) -> Values:
        evaluator = self.evaluator
        for owner in owners:
            objects = evaluator.evaluate(path, owner)
            for spelling in (name + FIELD_MARK, name) if sort == "field" else (name,):
                members = evaluator.member(objects, spelling)
                if found := tuple(each for each in members if self._fits(each, sort)):
                    return found
        return evaluator.evaluate(path, otherwise)

    def _fits(self, member: Value, sort: str) -> bool:
        if member.form != v.DEFINITION:
            return member.form == v.PACKAGE
        kind = self.project.kind(member.path, member.name)
        if sort == "type":
            return kind in TYPE_KINDS or self.project.bases(member.path, member.name) is not None
        # A constructor bears the name of its type, and does not hide it.
        owner, _, name = member.name.rpartition(".")
        return kind != "method" or (sort == "any" and owner.rpartition(".")[2] != name)
