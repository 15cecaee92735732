"""Kotlin resolves names as Java does, and adds extensions."""

from __future__ import annotations

from cardinal.languages.java.resolver import JavaResolver
from cardinal.languages.kotlin.keys import RECEIVER_MARK
from cardinal.linking import values as v
from cardinal.linking.values import EXTERNAL, Values
from cardinal.syntax.facts import FIELD_MARK
from cardinal.syntax.links.expressions import Expression


class KotlinResolver(JavaResolver):
    family = "kotlin"
    # `a.f()` on an unknown `a` may call a top-level function.
    matches_free_names = True

    def special_navigation(self, path: str, owner: Expression, name: str) -> Values:
        """`owner.name`, be it an extension or a member."""
        objects = self.evaluator.evaluate(path, owner)
        return self._extensions(path, objects, name) or self.evaluator.member(objects, name)

    def special_property(self, path: str, owner: Expression, name: str) -> Values:
        """`owner.name` where no call follows. It may be a field or a getter of Java's."""
        objects = self.evaluator.evaluate(path, owner)
        for spelling in (name + FIELD_MARK, name, f"get{name[:1].upper()}{name[1:]}"):
            found = self.evaluator.member(objects, spelling)
            if any(each.form in (v.DEFINITION, v.PACKAGE) for each in found):
                return found
        return found or (v.definition("", name),)

    def special_extension(self, path: str, owner: Expression, name: str) -> Values:
        return self._extensions(path, self.evaluator.evaluate(path, owner), name)

    def _extensions(self, path: str, owners: Values, name: str) -> Values:
        """The visible extensions that a name after `owners` can mean, if it is no member."""
        evaluator = self.evaluator
        visible = [each for each in evaluator.lookup(path, name) if each.form == v.DEFINITION]
        if not visible:
            return ()
        objects = evaluator.contents(owners)
        if any(each.form == v.DEFINITION for each in evaluator.member(objects, name)):
            return ()
        types = {
            each[:3]
            for found in objects
            for each in (evaluator.lineage(found) if found.form == v.INSTANCE else EXTERNAL)
        }
        is_imported = self.project.binding(path, name) is not None
        found = []
        for each in visible:
            extended = self.project.value(each.path, each.name + RECEIVER_MARK)
            receivers = evaluator.evaluate(each.path, extended) if extended else ()
            if any(one[:3] in types for one in receivers) or (
                extended and is_imported and not objects
            ):
                found.append(each)
        return tuple(found)


RESOLVER = KotlinResolver
