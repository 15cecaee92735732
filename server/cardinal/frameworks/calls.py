"""Find a file's calls, decorators and assignments, and take them apart, alike in every language.

    for call in Code(source, body).calls("get", "post"):
        call.receiver.name, call.argument(0, "path").value, call.keyword("name").expression

A search scans the source and then looks at the nodes that it hit, so a
file without those names costs one scan. Whatever is absent is an empty `Term`, which is false and
has only empty parts. `cardinal.frameworks.literals` gives strings their values.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator

from tree_sitter import Node

from cardinal.frameworks.places import FileLayout
from cardinal.languages import family_of, load
from cardinal.lazy import lazy
from cardinal.syntax.facts import Definition
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import UNKNOWN, Expression
from cardinal.syntax.links.facts import Body, SourceFile, Span, span_of
from cardinal.syntax.links.shapes import OTHER, Form, Shape, Shapes

_RECEIVERS = frozenset({"self", "this", "cls", "$this", "static"})
_CLASS_KINDS = frozenset({"class", "module", "interface", "struct", "trait", "enum"})
_ASSIGNS = re.compile(rb"(?!\w)[^\n=()]{0,120}+\s{0,80}=(?![=>])")
_QUOTE = re.compile(r"""[\w$@:]{0,2}(\"\"\"|'''|["'`])|:""")
_WORD = re.compile(r"[$@]?\w+")
# How far a call or an assignment can lie above its name, and how many variables are followed.
_MAX_HEIGHT = 5
_MAX_STEPS = 8


class Code(FileLayout):
    """One parsed file, with the references that its language's reader found."""

    def __init__(self, source: SourceFile, body: Body) -> None:
        assert source.parsed is not None
        super().__init__(source, body)
        self.parsed = source.parsed
        self.family = family_of(source.parsed.language) or ""
        self.shapes: Shapes = load(f"cardinal.languages.{self.family}.shapes:SHAPES")
        # The variables of loops that a framework is unrolling, with their present values.
        self.loop_values: dict[str, str] = {}
        self._terms: dict[int, Term] = {}
        self._assigned_at: dict[str, list[tuple[int, int]]] = {}

    @lazy
    def nothing(self) -> Term:
        """Lazy, since a term refers to its code, and that cycle keeps the body from being freed."""
        return Term(self, None, OTHER)

    def term(self, node: Node | None) -> Term:
        """The one term for a node. Parentheses, casts and `await` around it are passed over."""
        if node is None:
            return self.nothing
        if (found := self._terms.get(node.id)) is None:
            inner, shape = node, self._shape(node)
            while shape.form == "wrapper":
                inner = shape.parts[0]
                shape = self._shape(inner)
            found = self._terms.get(inner.id) or Term(self, inner, shape)
            self._terms[node.id] = self._terms[inner.id] = found
        return found

    def _shape(self, node: Node) -> Shape:
        reader = self.shapes.get(node.type)
        return reader(self.parsed, node) if reader else OTHER

    def names(self, *names: str, after: str = "") -> list[Term]:
        """Each place where one of `names` stands in code, in order."""
        spans = sorted(span for name in names for span in self._occurrences(name, after))
        return [term for term in self._terms_at(spans) if term.form != "other"]

    def matching(self, pattern: re.Pattern[bytes], group: int = 0) -> list[Term]:
        """The nodes whose whole text `pattern` matches, or one of its groups does."""
        return self._terms_at(match.span(group) for match in pattern.finditer(self.parsed.source))

    def _terms_at(self, spans: Iterable[tuple[int, int]]) -> list[Term]:
        find = self.parsed.tree.root_node.descendant_for_byte_range
        found = ((find(*span), span) for span in spans)
        return [self.term(node) for node, span in found if node and node.byte_range == span]

    def _occurrences(self, name: str, after: str = "") -> Iterator[tuple[int, int]]:
        """Looking for each name in turn is many times faster than one pattern for them all."""
        source, sought = self.parsed.source, (after + name).encode()
        at = source.find(sought) if name else -1
        while at >= 0:
            end = at + len(sought)
            if not source[end : end + 1].isalnum():
                yield at + len(after), end
            at = source.find(sought, end)

    def words(self, pattern: re.Pattern[bytes]) -> list[Term]:
        """The names in which `pattern` matches."""
        found = (self.term_at(*match.span()) for match in pattern.finditer(self.parsed.source))
        return [term for term in dict.fromkeys(found) if term.form == "name"]

    def term_at(self, start: int, end: int) -> Term:
        """The smallest node around a range of bytes."""
        return self.term(self.parsed.tree.root_node.descendant_for_byte_range(start, end))

    def calls(self, *names: str) -> list[Term]:
        """The calls of functions and methods of these names, and the objects made of such types."""
        return [call for name in self.names(*names) if (call := name.called).form == "call"]

    def method_calls(self, *names: str) -> list[Term]:
        """Those of `calls` that have a dot before their name."""
        named = self.names(*names, after=".")
        return [call for name in named if (call := name.called).form == "call"]

    def decorators(self, *names: str) -> list[Term]:
        """The decorators, annotations and attributes of these names."""
        return [call for name in self.names(*names) if (call := name.called).form == "decorator"]

    def assignments(self, name: str, within: Term | None = None) -> list[Term]:
        """The assignments and additions to a variable or a member of this name."""
        if name not in self._assigned_at:
            source = self.parsed.source
            self._assigned_at[name] = [
                (start, end)
                for start, end in self._occurrences(name)
                if _ASSIGNS.match(source, end) or source.endswith(b" as ", 0, start)
            ]
        spans = self._assigned_at[name]
        if within and within.node:
            start, end = within.node.byte_range
            spans = spans[bisect_left(spans, (start,)) : bisect_left(spans, (end,))]
        named = (self.term_at(*span) for span in spans)
        return [each.assignment for each in named if each.name == name and each.assignment]


class Term:
    """A piece of code. `Code.term` makes them, so that they compare by identity."""

    def __init__(self, code: Code, node: Node | None, shape: Shape) -> None:
        self.code = code
        self.node = node
        self.shape = shape
        self.form: Form = shape.form

    def __bool__(self) -> bool:
        return self.node is not None

    @lazy
    def text(self) -> str:
        """The code as it is written."""
        return self.code.parsed.text(self.node) if self.node else ""

    @property
    def start(self) -> int:
        return self.node.start_byte if self.node else 0

    @lazy
    def span(self) -> Span:
        """Where it is. For a string or a symbol, that is within its quotes."""
        assert self.node is not None
        line, column, length = span_of(self.code.parsed, self.node)
        written = self.text[:length] if self.form == "string" else ""
        if opening := _QUOTE.match(written):
            closing = len(opening[1]) if opening[1] and written.endswith(opening[1]) else 0
            if (inner := length - opening.end() - closing) > 0:
                return line, column + opening.end(), inner
        return line, column, length

    def holds(self, other: Term) -> bool:
        """Whether `other` lies within this."""
        return self.node is not None and self.node.start_byte <= other.start < self.node.end_byte

    # The parts of names, members and calls.

    @lazy
    def callee(self) -> Term:
        return self.code.term(self.shape.callee)

    @lazy
    def label(self) -> Term:
        """The `b` of `b`, `a.b` and `a.b(c)`, a pair's key, or the target of an assignment."""
        if self.callee.form in ("name", "member"):
            return self.callee.label
        return self.code.term(self.shape.name)

    @lazy
    def name(self) -> str:
        """The text of `label`, without any quotes."""
        label = self.label
        if label.form == "string":
            return "".join(piece for piece in label.shape.pieces if isinstance(piece, str))
        return label.text

    @lazy
    def receiver(self) -> Term:
        """The `a` of `a.b`, `a.b(c)` and `a[b]`."""
        if self.callee.form == "member":
            return self.callee.receiver
        return self.code.term(self.shape.owner)

    @property
    def is_own(self) -> bool:
        """Whether it has no receiver but the object that the code belongs to."""
        return not self.receiver or self.receiver.text in _RECEIVERS

    @lazy
    def parts(self) -> list[Term]:
        return [self.code.term(part) for part in self.shape.parts]

    @lazy
    def arguments(self) -> list[Term]:
        """The positional arguments of a call, or the keys of a subscript."""
        return [part for part in self.parts if part.form != "pair"]

    @lazy
    def pairs(self) -> list[Term]:
        """A call's keyword arguments, or the entries of a map."""
        return [part for part in self.parts if part.form == "pair"]

    def argument(self, position: int, *keywords: str) -> Term:
        """The argument at a position, which may count from the end, or else by a keyword."""
        if -len(self.arguments) <= position < len(self.arguments):
            return self.arguments[position]
        return self.keyword(*keywords)

    def keyword(self, *names: str) -> Term:
        """A keyword argument of a call, or an entry of a map."""
        for part in self.parts:
            if part.form == "pair" and part.name in names:
                return part.parts[0]
            if self.form == "map" and part.form in ("name", "function") and part.name in names:
                return part  # JavaScript's `{ url }` and `{ handler() {} }`.
        return self.code.nothing

    def option(self, *names: str) -> Term:
        """A keyword argument, or an entry of a map that is given as an argument."""
        maps = (each.value for each in reversed(self.arguments) if each.value.form == "map")
        found = (each.keyword(*names) for each in maps)
        return self.keyword(*names) or next(filter(None, found), self.code.nothing)

    @property
    def items(self) -> list[Term]:
        """The items of a list, or of lists that are added up. Anything else is a list of one."""
        found: list[Term] = []
        pending = [self] if self else []
        while pending and len(pending) < 256:
            written = pending.pop()
            held = written.value
            if held.form == "list":
                found += held.parts
            elif held.form == "sum" and any(p.value.form == "list" for p in held.parts):
                pending += [part for part in reversed(held.parts) if not part.value.holds(held)]
            else:
                found.append(written)
        return found

    @property
    def block(self) -> Term:
        """A call's block, or else the last function among its arguments."""
        functions = (each for each in reversed(self.arguments) if each.form == "function")
        return self.code.term(self.shape.block) or next(functions, self.code.nothing)

    @lazy
    def parameters(self) -> list[str]:
        """The names of a function's parameters."""
        names = [part.child_by_field_name("name") or part for part in self.shape.parts]
        words = (_WORD.search(self.code.parsed.text(name)) for name in names)
        return [word[0] for word in words if word]

    # What lies around it.

    def ancestors(self, limit: int = -1) -> Iterator[Term]:
        """The terms around this one, innermost first, among at most `limit` levels of nodes."""
        around, height = self._above
        while around.node is not None and not 0 <= limit < height:
            yield around
            around, height = around._above[0], height + around._above[1]

    @lazy
    def _above(self) -> tuple[Term, int]:
        """The nearest term around this one, and how many levels of nodes lie up to it."""
        node, height = self.node, 0
        while node is not None and (node := node.parent) is not None:
            height += 1
            if node.type in self.code.shapes:
                around = self.code.term(node)
                if around.form != "other" and around.node == node:
                    return around, height
        return self.code.nothing, height

    @lazy
    def parent(self) -> Term:
        """The term of which this is a part: the call of an argument, the member of an owner."""
        around = next(self.ancestors(_MAX_HEIGHT), self.code.nothing)
        nodes = around.shape.owner, around.shape.name, around.shape.callee, around.shape.block
        is_part = self in around.parts or self in map(self.code.term, nodes)
        return around if is_part else self.code.nothing

    @lazy
    def called(self) -> Term:
        """The call or decorator whose name this is."""
        found = self.code.nothing
        for around in self.ancestors(_MAX_HEIGHT):
            if around.label != self:
                break
            found = around if around.form in ("call", "decorator") else found
        return found

    @lazy
    def assignment(self) -> Term:
        """The assignment whose target this names."""
        for around in self.ancestors(3):
            if around.form in ("assignment", "addition"):
                return around if self in (around.label, around.label.label) else self.code.nothing
        return self.code.nothing

    @property
    def chain(self) -> list[Term]:
        """The calls up to this one in `a().b().c()`, from the first."""
        found = [self]
        while found[-1].receiver.form == "call":
            found.append(found[-1].receiver)
        return found[::-1]

    @property
    def followers(self) -> list[Term]:
        """The calls after this one in `a().b().c()`."""
        found = [self]
        while (around := found[-1].parent).receiver == found[-1]:
            following = around.label.called
            if following.form != "call":
                break
            found.append(following)
        return found[1:]

    @lazy
    def function(self) -> Term:
        """The innermost function or block around it."""
        functions = (each for each in self.ancestors() if each.form == "function")
        return next(functions, self.code.nothing)

    @property
    def definition(self) -> Definition | None:
        """The innermost definition that it stands in."""
        return self.code.by_line.get(self.code.parsed.position(self.node)[0]) if self.node else None

    @property
    def class_(self) -> Definition | None:
        """The innermost class or module that it stands in."""
        found = self.definition
        while found and found.kind not in _CLASS_KINDS:
            found = self.code.owner(found)
        return found

    @property
    def decorated(self) -> Definition | None:
        """The definition that this decorator stands above."""
        return self.code.definition_below(*self.span[:2])

    # What it stands for.

    @lazy
    def value(self) -> Term:
        """What a variable, a constant or a field of this file holds here, or else this term."""
        found = self
        for _ in range(_MAX_STEPS):
            assigned = found.last_assignment
            if assigned.form != "assignment":
                break
            found = assigned.parts[0]
        return found

    @lazy
    def last_assignment(self) -> Term:
        """The assignment or addition that gives a name or a member the value that it has here."""
        if self.form == "name":
            return self.variable(self.name)
        owner = self.receiver.text if self.form == "member" else ""
        own = self.class_ if owner in _RECEIVERS else None
        found = [
            each
            for each in (self.code.assignments(self.name) if owner else ())
            if not each.holds(self)
            and (each.label.text == self.text or (each.label.form == "name" and not each.function))
            and (each.class_ == own if own else _belongs(each, owner, self.text))
        ]
        return found[0] if len(found) == 1 else self.code.nothing

    def variable(self, name: str) -> Term:
        """The last assignment to the variable `name` that is in scope here."""
        scope = self.function
        while True:
            here = [
                each
                for each in self.code.assignments(name, scope)
                if each.label.form == "name" and not each.holds(self) and each.function is scope
                if scope or _encloses(each.class_, self)
            ]
            before = [each for each in here if each.start < self.start]
            # A function may run after all the code around it.
            if found := before or (here if scope is not self.function else []):
                return found[-1]
            if not scope or name in scope.parameters:
                return self.code.nothing
            scope = scope.function

    @property
    def expression(self) -> Expression:
        """What the linker makes of it."""
        return self._expression(_MAX_STEPS * 2)

    def _expression(self, steps: int) -> Expression:
        if self.shape.expression is not UNKNOWN or not steps or not self:
            return self.shape.expression
        if self.form == "list":
            return x.items(x.union(part._expression(steps // 2) for part in self.parts))
        if self.form == "member" and self.name == "class":
            return self.receiver._expression(steps - 1)
        named = self.label if self.form in ("name", "member", "call", "decorator", "map") else None
        found = self.code.references.get(named.span[:2], UNKNOWN) if named else UNKNOWN
        if self.form in ("call", "decorator", "map"):
            return x.call(found)
        if found is UNKNOWN and (assigned := self.last_assignment).form == "assignment":
            return assigned.parts[0]._expression(steps - 1)
        return found


def _encloses(owner: Definition | None, term: Term) -> bool:
    return owner is None or owner.lead_line <= term.span[0] <= owner.end_line


def _belongs(assignment: Term, owner: str, written: str) -> bool:
    """Whether it assigns to the member that is `written` so, perhaps in the class `owner`."""
    if assignment.label.text == written:
        return True
    return assignment.class_ is not None and assignment.class_.name == owner.rpartition(".")[2]
