"""Give expressions their meaning, across files. The rules here hold for every language."""

from __future__ import annotations

from cardinal.linking import values as v
from cardinal.linking.key_finder import KeyFinder, holders
from cardinal.linking.memo import Memo, remembered
from cardinal.linking.project import Project
from cardinal.linking.resolver import Resolver, resolver_class
from cardinal.linking.texts import Texts
from cardinal.linking.values import EXTERNAL, Value, Values, merge
from cardinal.syntax.facts import FIELD_KINDS
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import Expression

# The members that stand for calling, constructing, iterating over and subscripting an object.
_CALL, _CONSTRUCT, _ITERATE, _SUBSCRIPT = "__call__", "constructor", "__iter__", "__getitem__"
_TYPE_KINDS = frozenset({"class", "interface", "struct", "enum", "trait", "type", "module"})
_MAX_LINEAGE = 64
# The operations that go on from the value of their first operand.
STEPS = frozenset({x.MEMBER, x.CALL, x.ELEMENT, x.INDEX, x.PARAMETER, x.LABEL})


class Evaluator:
    """Evaluates against one state of the project.

    A name evaluates to the *definition* that it refers to. `contents` goes on to what that
    definition holds: the instance in a variable, or the signature of a function.
    """

    def __init__(self, project: Project) -> None:
        self.project = project
        self.memo = Memo(project)
        self.texts = Texts(project, self.memo, self.evaluate)
        self.keys = KeyFinder(project, self.memo, self.texts)
        self._resolvers: dict[str, Resolver] = {}

    def resolver(self, family: str) -> Resolver:
        if family not in self._resolvers:
            self._resolvers[family] = (resolver_class(family) if family else Resolver)(self)
        return self._resolvers[family]

    def resolver_of(self, path: str) -> Resolver:
        return self.resolver(self.project.family(path))

    def evaluate(self, path: str, node: Expression, receiver: Value | None = None) -> Values:
        """What an expression of `path` can be. `receiver` is the instance that `self` is."""
        operation = node[0]
        if operation == x.NAME:
            return self.lookup(path, node[1])
        if operation in STEPS:
            # In a loop: chains that build on one another would overflow the stack.
            steps = []
            while node[0] in STEPS:
                steps.append(node)
                node = node[1]
            found = self.evaluate(path, node, receiver)
            while steps and found:
                found = self.step(path, steps.pop(), found)
            return found
        if operation == x.DEFINITION:
            return (v.definition(path, node[1]),)
        if operation == x.RECEIVER:
            return (receiver or Value(v.INSTANCE, path, node[1], ()),)
        if operation == x.MODULE:
            return self.resolve(path, node[1])
        if operation == x.INSTANCE:
            arguments = tuple(self.evaluate(path, each, receiver) for each in node[2])
            named = self.evaluate(path, node[1], receiver)
            return merge(self._instances(each, arguments) for each in named)
        if operation == x.UNION:
            return merge(self.evaluate(path, each, receiver) for each in node[1:])
        if operation == x.FIRST:
            return next(filter(None, (self.evaluate(path, e, receiver) for e in node[1:])), ())
        return self._evaluate_structure(path, node, receiver)

    def step(self, path: str, node: Expression, operand: Values) -> Values:
        """Apply one of `STEPS` to the values of its first operand."""
        operation = node[0]
        if operation == x.MEMBER:
            found = self.member(operand, node[2])
            if found and found[0].form == v.DEFINITION:
                return found
            return self.resolver_of(path).extension(path, operand, node[2]) or found
        if operation == x.LABEL:
            return self._labelled(operand, node[2])
        held = self.contents(operand)
        if operation == x.CALL:
            return merge(map(self._result, held))
        if operation == x.PARAMETER:
            return merge(self._parameter(each, node[2]) for each in held)
        method = _ITERATE if operation == x.ELEMENT else _SUBSCRIPT
        return merge(self._item(each, method) for each in held)

    def _evaluate_structure(self, path: str, node: Expression, receiver: Value | None) -> Values:
        match node[0]:
            case x.INHERITED:
                own = Value(v.INSTANCE, path, node[1], ())
                return self._search(self.lineage(own)[1:], node[2], receiver or own)
            case x.FUNCTION:
                return (Value(v.FUNCTION, path, "", (node, receiver)),)
            case x.RECORD:
                return (Value(v.RECORD, path, "", (node, receiver)),)
            case x.ITEMS:
                return (Value(v.ITEMS, path, "", self.evaluate(path, node[1], receiver)),)
            case x.MAPPING:
                pair = tuple(self.evaluate(path, each, receiver) for each in node[1:])
                return (Value(v.MAPPING, path, "", pair),)
            case x.TYPE_ARGUMENT:
                return self._type_argument(path, node[1], node[2], receiver)
            case x.FOREIGN_MODULE:
                return self.resolver(node[1]).resolve(path, node[2])
            case x.KEY | x.URL:
                return holders(self.keys.find(path, node))
            case _ if node == x.THIS_FILE:
                return (v.module(path),)
            case x.WITHIN:
                return self.resolver(node[1]).special(path, *node[2:])
            case x.SPECIAL:
                return self.resolver_of(path).special(path, *node[1:])
        return EXTERNAL if node == x.EXTERNAL else ()

    @remembered
    def resolve(self, path: str, specifier: str) -> Values:
        return self.resolver_of(path).resolve(path, specifier)

    @remembered
    def lookup(self, path: str, name: str) -> Values:
        """A name as the top level of `path` sees it."""
        return self.declared(path, name) or self.resolver_of(path).free_name(path, name)

    def declared(self, path: str, name: str) -> Values:
        """A name that the file itself defines or binds."""
        own = (v.definition(path, name),) if self.project.kind(path, name) else ()
        bound = self.project.binding(path, name)
        return merge((own, self.evaluate(path, bound))) if bound else own

    def member(self, owners: Values, name: str) -> Values:
        if len(owners) == 1:
            return self._member(owners[0], name)
        return merge(self._member(owner, name) for owner in owners)

    def contents(self, found: Values) -> Values:
        """`found`, with each variable, field and function replaced by what it holds."""
        if len(found) == 1:
            return self._contents(found[0]) if found[0].form == v.DEFINITION else found
        return merge(self._contents(e) if e.form == v.DEFINITION else (e,) for e in found)

    @remembered
    def lineage(self, instance: Value) -> Values:
        """An instance, then the same object as each of its supertypes, nearest first."""
        line = [instance]
        for base in self.project.bases(instance.path, instance.name) or ():
            for each in self.evaluate(instance.path, base, instance) or EXTERNAL:
                line += self.lineage(each) if each.form == v.INSTANCE else (each,)
        # A shared ancestor comes after all that descend from it, as in Python's own order.
        return tuple(reversed(dict.fromkeys(reversed(line))))[:_MAX_LINEAGE]

    def _labelled(self, owners: Values, name: str) -> Values:
        return tuple(
            each
            for each in self.member(owners, name)
            if each.form == v.DEFINITION and self.project.kind(each.path, each.name) in FIELD_KINDS
        )

    def _is_type(self, found: Value) -> bool:
        return (
            self.project.kind(found.path, found.name) in _TYPE_KINDS
            or self.project.bases(found.path, found.name) is not None
        )

    @remembered
    def _contents(self, found: Value) -> Values:
        held = self.project.value(found.path, found.name)
        if held is not None:
            return self.contents(self.evaluate(found.path, held, found.detail))
        return (v.definition(found.path, found.name),) if self._is_type(found) else ()

    @remembered
    def _instances(self, named: Value, arguments: tuple[Values, ...]) -> Values:
        if named.form != v.DEFINITION:
            # A type that the language writes like a value, such as an alias for `list[Item]`.
            return (named,) if named.form != v.MODULE else ()
        if self._is_type(named):
            return (Value(v.INSTANCE, named.path, named.name, arguments),)
        return merge(self._instances(each, arguments) for each in self._contents(named))

    @remembered
    def _member(self, owner: Value, name: str) -> Values:
        match owner.form:
            case v.MODULE:
                return self.resolver_of(owner.path).module_member(owner.path, name)
            case v.INSTANCE:
                return self._search(self.lineage(owner), name, owner)
            case v.DEFINITION:
                return self._definition_member(owner, name)
            case v.PACKAGE:
                return self.resolver(owner.detail).package_member(owner.name, name)
            case v.RECORD:
                return self._field(owner, name)
            case v.ITEMS | v.MAPPING:
                return self.resolver_of(owner.path).container_member(owner, name)
            case v.PAIR:
                return owner.detail[int(name)] if name in ("0", "1") else EXTERNAL
            case v.FUNCTION | v.CANDIDATE:
                return ()
        return () if name.isdecimal() else EXTERNAL

    def _definition_member(self, owner: Value, name: str) -> Values:
        own = self.resolver_of(owner.path).own_member(owner.path, owner.name, name)
        if own and not self._is_type(owner):
            return own
        found = []
        for held in self._contents(owner):
            # A class offers what its instances do, since static members are not told apart.
            is_class = held.form == v.DEFINITION
            each = Value(v.INSTANCE, held.path, held.name, ()) if is_class else held
            found.append(self._member(each, name))
        return merge(found) or own

    def _search(self, lineage: Values, name: str, receiver: Value) -> Values:
        outside = False
        for ancestor in lineage:
            if ancestor.form == v.INSTANCE:
                resolver = self.resolver_of(ancestor.path)
                found = resolver.own_member(ancestor.path, ancestor.name, name)
                if not found:
                    continue
                found = tuple(Value(each.form, each.path, each.name, receiver) for each in found)
            else:
                found = self._member(ancestor, name)
            if found == EXTERNAL:
                outside = True
            elif found:
                return found
        return self.resolver_of(receiver.path).outside_member(receiver, name) if outside else ()

    def _field(self, record: Value, name: str) -> Values:
        node, receiver = record.detail
        for field, held in reversed(node[1]):
            if field == name:
                # `{ parse }` makes a property, and using that is not using the name `parse`.
                found = self.evaluate(record.path, held, receiver)
                return found if held[0] == x.DEFINITION else self.contents(found)
            if not field and (
                spread := self.member(self.evaluate(record.path, held, receiver), name)
            ):
                return spread
        return ()

    @remembered
    def _result(self, callee: Value) -> Values:
        match callee.form:
            case v.DEFINITION:
                return (Value(v.INSTANCE, callee.path, callee.name, ()),)
            case v.FUNCTION:
                node, receiver = callee.detail
                return self.evaluate(callee.path, node[2], receiver)
            case v.BUILTIN:
                result: Values = callee.detail[0]
                return result
        # What an external function returns may well be one of the project's own objects.
        return merge(map(self._result, self._signatures(callee)))

    @remembered
    def _parameter(self, callee: Value, position: int) -> Values:
        if callee.form == v.FUNCTION:
            node, receiver = callee.detail
            declared = node[1][position : position + 1]
            return self.evaluate(callee.path, declared[0], receiver) if declared else ()
        if callee.form == v.BUILTIN:
            passes: tuple[Values, ...] = callee.detail[1]
            if callee.name:
                return passes[position] if position < len(passes) else ()
            return (callee._replace(name="callback"),) if position == 0 else ()
        return merge(self._parameter(each, position) for each in self._signatures(callee))

    def _signatures(self, callee: Value) -> Values:
        """The functions behind a class or a callable object."""
        if callee.form == v.DEFINITION:
            instance = Value(v.INSTANCE, callee.path, callee.name, ())
            return self.contents(self._member(instance, _CONSTRUCT))
        if callee.form != v.INSTANCE:
            return ()
        aliased = tuple(each for each in self.lineage(callee) if each.form == v.FUNCTION)
        return aliased or self.contents(self._member(callee, _CALL))

    @remembered
    def _item(self, container: Value, method: str) -> Values:
        found: Values = ()
        if container.form == v.ITEMS:
            found = container.detail
        elif container.form == v.MAPPING:
            found = container.detail[method == _SUBSCRIPT]
        elif container.form == v.RECORD:
            node, receiver = container.detail
            found = self.evaluate(container.path, x.union(held for _, held in node[1]), receiver)
        elif container.form == v.DEFINITION:
            found = (container,) if method == _SUBSCRIPT else ()  # `Box[int]` is still `Box`.
        elif container.form == v.INSTANCE:
            found = merge(map(self._result, self.contents(self._member(container, method))))
            if method == _ITERATE:
                found = merge(self._item(each, method) for each in self.contents(found))
            built_in = [e for e in self.lineage(container) if e.form in (v.ITEMS, v.MAPPING)]
            found = found or merge(self._item(each, method) for each in built_in)
        return found

    def _type_argument(
        self, path: str, owner: str, position: int, receiver: Value | None
    ) -> Values:
        if receiver is None or receiver.form != v.INSTANCE:
            return ()
        is_owner = (receiver.path, receiver.name) == (path, owner)
        for each in (receiver,) if is_owner else self.lineage(receiver):
            if each[:3] == (v.INSTANCE, path, owner) and position < len(each.detail):
                argument: Values = each.detail[position]
                return argument
        return ()
