"""Find the component behind a template, and the inputs and outputs behind an element."""

from __future__ import annotations

from cardinal.languages.angular.names import owner_key
from cardinal.linking import values as v
from cardinal.linking.scoped import ScopedResolver
from cardinal.linking.values import EXTERNAL, Values, merge
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.keys import COMPONENT


class AngularResolver(ScopedResolver):
    def special_component(self, path: str, class_name: str) -> Values:
        """An instance of the class that is named, or of each one whose template this file is."""
        rows = () if class_name else self.project.keys(COMPONENT, owner_key(path))
        owners = [(path, class_name)] if class_name else [row.holder for row in rows]
        return tuple(v.Value(v.INSTANCE, *owner, ()) for owner in owners if owner[1])

    def special_input(self, path: str, selectors: tuple[str, ...], name: str) -> Values:
        members = (x.member(x.instance(x.key(COMPONENT, each)), name) for each in selectors)
        found = merge(self.evaluator.evaluate(path, each) for each in members)
        return tuple(each for each in found if each.form == v.DEFINITION) or EXTERNAL


RESOLVER = AngularResolver
