"""The walk that finds a file's definitions, steered by one language's `DefinitionRules`.

It visits only nodes that can hold a definition. A tree-sitter query would visit every node, which
costs a third as much as the parse.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from tree_sitter import Node

from cardinal.syntax.doc_comments import C_STYLE, CommentStyle, comment_above
from cardinal.syntax.facts import FIELD_MARK, Definition, Field, FieldKind, Kind
from cardinal.syntax.tree import Parsed

# No person nests definitions deeper, and the limit bounds the length of qualified names.
_MAX_DEPTH = 120
_MAX_SIGNATURE = 300
_MAX_FIELD_SIGNATURE = 100
TYPE_KINDS = frozenset({"class", "interface", "struct", "enum", "trait", "type"})
_LOOSE_BRACKETS = re.compile(r"(?<=[(\[]) |,? (?=[)\]])")
# What `hide_c_macros` takes from the front of a declaration.
_MACROS = re.compile(rb"(?:(?:[A-Z_][A-Z\d_]++|__attribute__)(?:\(.*\))?\s*)+")


@dataclass(slots=True, eq=False)
class Draft:
    """A definition that a later part of the file may still change, as an export list does."""

    name: str
    qualified_name: str
    kind: Kind
    signature: str
    doc: str
    lead_line: int
    start_line: int
    end_line: int
    name_line: int
    name_column: int
    parent: Draft | None
    public: bool


class Nesting(NamedTuple):
    """Where a node stands."""

    parent: Draft | None = None
    # What precedes a name here, with its final dot.
    prefix: str = ""
    place: Literal["top", "type", "local"] = "top"
    # Whether anything here can be public, and whether it is so without saying, as in an interface.
    public: bool = True
    all_public: bool = False

    def local(self) -> Nesting:
        return Nesting(self.parent, self.prefix, "local", False)

    @property
    def function_kind(self) -> Kind:
        return "method" if self.place == "type" else "function"


Reader = Callable[["Walk", Node, Nesting], object]


@dataclass(frozen=True, slots=True)
class DefinitionRules:
    """How one language declares things. Keys and members are the grammar's node types."""

    readers: Mapping[str, Reader]
    # Nodes whose children stand in the same scope as they do.
    containers: frozenset[str] = frozenset()
    # Any other node, a function's body included, is searched only if its text matches this.
    nested: re.Pattern[bytes] | None = None
    # A function's head, from its indentation to the brace that opens its body. Give it only if
    # neither the outline nor the surface needs anything in a body that `nested` does not match.
    function_head: str = ""
    # Decorators and attributes, be they a definition's first children or its elder siblings.
    attributes: frozenset[str] = frozenset()
    # Statements that are not worth a window.
    imports: frozenset[str] = frozenset()
    # What may stand before the comments that open a file.
    openers: frozenset[str] = frozenset()
    # Keywords that still announce a definition in code that does not parse.
    keywords: Mapping[str, Kind] = field(default_factory=dict)
    comments: CommentStyle = C_STYLE
    # Whether a type may have a field and a method of one name.
    keeps_fields_apart: bool = False
    # Runs once the walk is over.
    finish: Callable[[Walk], None] | None = None


class Walk:
    def __init__(self, parsed: Parsed, lines: list[str], rules: DefinitionRules):
        self.parsed = parsed
        self.source = parsed.source
        self.text = parsed.text
        self.lines = lines
        self.rules = rules
        self.drafts: list[Draft] = []
        self.file_doc = ""
        # First and last lines of the import statements.
        self.import_spans: list[tuple[int, int]] = []
        # Names that a statement elsewhere in the file makes public or private.
        self.visibility: dict[str, bool] = {}
        self._pending: list[tuple[Node, Nesting, int, Reader | None]] = []
        self._depth = 0
        self._attributes: list[Node] = []
        self._variables: set[str] = set()
        self._fields: dict[str, Field] = {}

    def run(self) -> None:
        self.enter(self.parsed.tree.root_node, Nesting())
        while self._pending:
            node, scope, self._depth, reader = self._pending.pop()
            waiting = len(self._pending)
            if reader:
                reader(self, node, scope)
            else:
                self.read(node.named_children, scope)
            # Earlier nodes go first, so that the first of two assignments is the definition.
            self._pending[waiting:] = reversed(self._pending[waiting:])
        self.drafts.sort(key=lambda draft: (draft.start_line, -draft.end_line))

    def definitions(self) -> list[Definition]:
        if self.rules.finish:
            self.rules.finish(self)
        return _freeze(self.drafts)

    def fields(self) -> tuple[Field, ...]:
        """In source order. Ask after `definitions`."""
        defined = {draft.qualified_name for draft in self.drafts} if self._fields else ()
        found = [
            each._replace(qualified_name=name + FIELD_MARK) if name in defined else each
            for name, each in self._fields.items()
            if self.rules.keeps_fields_apart or name not in defined
        ]
        return tuple(sorted(found, key=lambda each: (each.name_line, each.name_column)))

    def read(self, nodes: list[Node], scope: Nesting) -> None:
        """Pass each of these siblings to its reader."""
        rules = self.rules
        for node in nodes:
            node_type = node.type
            if reader := rules.readers.get(node_type):
                reader(self, node, scope)
            elif node_type in rules.containers or node_type == "ERROR":
                self.enter(node, scope)
            elif node.is_extra:
                continue
            elif node_type in rules.attributes:
                self._attributes.append(node)
                continue
            elif node_type in rules.imports:
                self.skip_import(node)
            else:
                self.search(node, scope)
            self._attributes.clear()
        self._attributes.clear()

    def enter(self, node: Node | None, scope: Nesting, reader: Reader | None = None) -> None:
        """Read the children of `node` later, through `reader` if they need one of their own."""
        if node is not None and self._depth < _MAX_DEPTH:
            self._pending.append((node, scope, self._depth + 1, reader))

    def search(self, node: Node | None, scope: Nesting) -> None:
        """Look for local definitions below `node`, if its text suggests any."""
        nested = self.rules.nested
        if node and nested and nested.search(self.source, node.start_byte, node.end_byte):
            self.enter(node, scope.local())

    @property
    def attributes(self) -> Sequence[Node]:
        """The attributes that stand before the node that is being read, as its siblings."""
        return self._attributes

    def skip_import(self, node: Node) -> None:
        self.import_spans.append((node.start_point[0] + 1, _last_line(node)))

    def define(
        self,
        node: Node,
        name: Node,
        kind: Kind,
        scope: Nesting,
        *,
        body: Node | None = None,
        public: bool = True,
        label: str = "",
        owner: str = "",
        doc: str = "",
    ) -> Nesting:
        """Record the definition that spans `node`, and return the scope inside it.

        The signature ends where `body` starts. `label` replaces the text of `name`, `owner` is the
        type of a method declared outside it, and `doc` replaces the comment above.
        """
        label = label or self.text(name)
        if "\n" in label or len(label) > _MAX_SIGNATURE:
            label = " ".join(label.split())[:_MAX_SIGNATURE]
        qualified_name = f"{scope.prefix}{owner}.{label}" if owner else scope.prefix + label
        if not label:
            return scope
        if kind in ("variable", "constant"):
            if qualified_name in self._variables:
                return scope.local()
            self._variables.add(qualified_name)
        start = self._signature_start(node) if self.source[node.start_byte] in b"@[#" else node
        start_row = start.start_point[0]
        lead_row, comment = self._lead(node, start_row)
        name_line, name_column = self.parsed.position(name)
        public = public and scope.public
        draft = Draft(
            label,
            qualified_name,
            kind,
            self._signature(start.start_byte, node, body),
            doc or comment,
            lead_row + 1,
            start_row + 1,
            max(_last_line(node), name_line),
            name_line,
            name_column,
            scope.parent,
            public,
        )
        self.drafts.append(draft)
        if kind in ("function", "method", "test"):
            return Nesting(draft, qualified_name + ".", "local", False)
        return Nesting(draft, qualified_name + ".", "type" if kind in TYPE_KINDS else "top", public)

    def define_field(
        self,
        node: Node,
        name: Node | None,
        scope: Nesting,
        kind: FieldKind = "field",
        skip: int = 0,
    ) -> None:
        """Record the field that `node` declares in `scope`, unless the type has one of that name.

        `skip` is the length of what precedes the name in its node, such as a symbol's colon.
        """
        if name is None or scope.place == "local":
            return
        label = self.text(name)[skip:].rstrip("\"'")
        if not label or len(label) > _MAX_SIGNATURE or scope.prefix + label in self._fields:
            return
        line, column = self.parsed.position(name)
        start = max(node.start_byte, name.start_byte - name.start_point[1])
        head = self.source[start : min(node.end_byte, start + _MAX_FIELD_SIGNATURE)]
        signature = " ".join(head.partition(b"\n")[0].decode("utf-8", "ignore").split())
        self._fields[scope.prefix + label] = Field(
            label,
            scope.prefix + label,
            kind,
            signature.rstrip("({[,;= "),
            node.start_point[0] + 1,
            max(_last_line(node), line),
            line,
            column + skip,
        )

    def define_at(self, name: str, kind: Kind, line: int, column: int, start_line: int) -> Draft:
        """Record a definition that was found in the text. It ends on its name's line, for now."""
        lead_row, doc = comment_above(self.lines, start_line - 1, self.rules.comments)
        head = " ".join(" ".join(self.lines[start_line - 1 : line]).split())
        signature = head.rstrip("({:;= ")[:_MAX_SIGNATURE]
        draft = Draft(
            name,
            name,
            kind,
            signature,
            doc,
            lead_row + 1,
            start_line,
            line,
            line,
            column,
            None,
            True,
        )
        self.drafts.append(draft)
        return draft

    def define_test(self, call: Node, verb: str, title: Node, body: Node, scope: Nesting) -> None:
        """Record a block such as `it("adds", ...)`, under a name that no identifier can have."""
        words = self.text(title).strip("\"'`")[:_MAX_SIGNATURE].split()
        label = " ".join([verb, *(words or ["(untitled)"])])
        self.search(body, self.define(call, title, "test", scope.local(), body=body, label=label))

    def _lead(self, node: Node, start_row: int) -> tuple[int, str]:
        """The first row of what leads up to a signature, and the comments in it."""
        style = self.rules.comments
        first = self._attributes[0] if self._attributes else node
        row, column = first.start_point
        before = self.source[first.start_byte - column : first.start_byte].strip()
        if before and not _MACROS.fullmatch(before):
            # The comment above this line is about whatever opens the line.
            return row, ""
        lead_row, comment = comment_above(self.lines, row, style)
        if row < start_row and not comment:
            for below in (start_row, *(each.start_point[0] for each in self._attributes[1:])):
                comment = comment or comment_above(self.lines, below, style)[1]
        return lead_row, comment

    def _signature_start(self, node: Node) -> Node:
        for child in node.children:
            for part in child.children if child.type == "modifiers" else (child,):
                if part.type not in self.rules.attributes and not part.is_extra:
                    return part
        return node

    def _signature(self, start: int, node: Node, body: Node | None) -> str:
        end = min(body.start_byte if body else node.end_byte, start + 8 * _MAX_SIGNATURE)
        raw = self.source[start:end].decode("utf-8", "ignore").rstrip()
        if self.rules.comments.line_markers[0] in raw:
            raw = self.rules.comments.trailing.sub("", raw)
        if "\n" in raw:
            raw = _LOOSE_BRACKETS.sub("", " ".join(raw.split()))
        return raw.rstrip("{:;=\\ ")[:_MAX_SIGNATURE]


def modifiers(walk: Walk, node: Node, name: Node) -> list[bytes]:
    """The words of a declaration that precede its name."""
    return walk.source[node.start_byte : name.start_byte].split()


def child_of_type(node: Node, *types: str) -> Node | None:
    for child in node.named_children:
        if child.type in types:
            return child
    return None


def _last_line(node: Node) -> int:
    row, column = node.end_point
    return row + 1 if column else max(row, 1)


def _freeze(drafts: list[Draft]) -> list[Definition]:
    positions: dict[Draft | None, int] = {}
    definitions = []
    for position, draft in enumerate(drafts):
        positions[draft] = position
        definitions.append(
            Definition(
                draft.name,
                draft.qualified_name,
                draft.kind,
                draft.signature,
                draft.doc,
                draft.lead_line,
                draft.start_line,
                draft.end_line,
                draft.name_line,
                draft.name_column,
                positions.get(draft.parent),
                draft.public,
            )
        )
    return definitions
