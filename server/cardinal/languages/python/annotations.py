"""Python's type annotations, as expressions for the values that they describe."""

from __future__ import annotations

from tree_sitter import Node, Parser, Range

from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import EXTERNAL, UNKNOWN, Expression
from cardinal.syntax.links.facts import SourceFile, UseKind
from cardinal.syntax.links.scopes import BodyReader, operands
from cardinal.syntax.links.well_known import word_set

_SEQUENCES = word_set(
    "list List set Set frozenset FrozenSet deque Deque Sequence MutableSequence AbstractSet"
    " MutableSet Collection Iterable Iterator Generator AsyncIterable AsyncIterator AsyncGenerator"
    " Reversible KeysView ValuesView WeakSet Queue"
)
_MAPPINGS = word_set(
    "dict Dict Mapping MutableMapping defaultdict DefaultDict OrderedDict ChainMap"
    " WeakKeyDictionary WeakValueDictionary MappingProxyType"
)
# These stand for their first argument. An awaitable is not told apart from its result.
_WRAPPERS = word_set(
    "Annotated ClassVar Final Required NotRequired ReadOnly Awaitable InitVar Mapped"
)
_CONTEXTS = word_set("ContextManager AsyncContextManager AbstractContextManager")
_OTHERS = word_set("Optional Union Literal type Type tuple Tuple Callable Coroutine")
GENERICS = _SEQUENCES | _MAPPINGS | _WRAPPERS | _CONTEXTS | _OTHERS


def context_manager(entered: Expression) -> Expression:
    return x.record([("__enter__", x.function((), entered))])


class PythonAnnotationReader(BodyReader):
    def __init__(self, source: SourceFile) -> None:
        super().__init__(source)
        self.type_variables: set[str] = set()
        # Each class's type variables, in the order of its type arguments.
        self.type_parameters: dict[str, list[str]] = {}

    def annotation(self, node: Node | None) -> Expression:
        return self.nested(self._annotation, node)

    def named_type(self, node: Node, kind: UseKind = "reference") -> Expression:
        """An instance of the type that `node` names, with or without type arguments."""
        if node.type in ("subscript", "generic_type"):
            return self._generic(node, kind)
        return x.instance(self.use(node, kind))

    def use(self, node: Node | None, kind: UseKind) -> Expression:
        """Visit an expression whose last name is used in a particular way."""
        raise NotImplementedError

    def last_name(self, node: Node | None) -> str:
        """`Optional` for `typing.Optional`."""
        if node is not None and node.type == "attribute":
            node = node.child_by_field_name("attribute")
        return self.text(node) if node is not None and node.type == "identifier" else ""

    def _annotation(self, node: Node) -> Expression:
        match node.type:
            case "type" | "parenthesized_expression" | "union_type" | "binary_operator":
                return x.union([self.annotation(each) for each in operands(node)])
            case "identifier" | "attribute":
                return self._name(node)
            case "subscript" | "generic_type":
                return self._generic(node, "reference")
            case "string":
                return self._quoted(node)
            case "list":
                return x.record((str(i), self.annotation(e)) for i, e in enumerate(operands(node)))
        self.visit(node)
        return UNKNOWN

    def _name(self, node: Node) -> Expression:
        name = self.last_name(node)
        class_name = self.scope.class_name or self.scope.function.class_name
        if name in ("Any", "object"):
            return UNKNOWN
        if name == "Self" and class_name:
            return x.receiver(class_name)
        named = self.named_type(node)
        parameters = self.type_parameters.get(class_name, ())
        if name in parameters:
            return x.first(x.type_argument(class_name, parameters.index(name)), named)
        return named

    def _quoted(self, string: Node) -> Expression:
        """Parse a forward reference where it stands, so that its names keep their positions."""
        if string.child_count != 3 or string.children[1].type != "string_content":
            return UNKNOWN
        text = string.children[1]
        place = Range(text.start_point, text.end_point, text.start_byte, text.end_byte)
        parser = Parser(self.parsed.tree.language, included_ranges=[place])
        root = parser.parse(self.parsed.source).root_node
        statement = None if root.has_error else next(iter(operands(root)), None)
        return self.annotation(statement.child(0)) if statement else UNKNOWN

    def _generic(self, node: Node, kind: UseKind) -> Expression:
        head, *rest = operands(node)
        if node.type == "generic_type":
            rest = operands(rest[0])
        name, named = self.last_name(head), self.use(head, kind)
        if name in ("Literal", "Annotated"):
            for value in rest[name == "Annotated" :]:
                self.visit(value)
            return self.annotation(rest[0]) if rest and name == "Annotated" else EXTERNAL
        arguments = [self.annotation(each) for each in rest] or [UNKNOWN]
        if name not in GENERICS:
            return x.instance(named, arguments)
        if name in ("tuple", "Tuple") and not self.text(node).endswith("...]"):
            built_in = x.record((str(i), each) for i, each in enumerate(arguments))
        else:
            built_in = _built_in(name, arguments)
        # The project may have a `Queue` or a `Collection` of its own.
        is_common = name in _SEQUENCES | _MAPPINGS and not name.islower()
        return x.union((built_in, x.instance(named, arguments))) if is_common else built_in


def _built_in(name: str, arguments: list[Expression]) -> Expression:
    first, last = arguments[0], arguments[-1]
    if name in _SEQUENCES or name in ("tuple", "Tuple"):
        return x.items(first)
    if name in _MAPPINGS:
        return x.mapping(first, last)
    if name in _CONTEXTS:
        return context_manager(first)
    if name == "Callable":
        return x.function((), last)
    if name in ("type", "Type"):
        return first[1] if first[0] == x.INSTANCE else x.union((first, x.function((), first)))
    if name == "Coroutine":
        return last
    return first if name in _WRAPPERS else x.union(arguments)
