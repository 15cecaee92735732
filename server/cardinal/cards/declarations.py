"""The declaration that stands at an offset, which is what a symbol card belongs to.

The outline's definitions decide, so a card and the index never disagree about one. A card may also
describe what is too small for the outline, such as a local or a prototype.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from typing import TYPE_CHECKING

from cardinal.cards.model import Declaration
from cardinal.languages import language_for
from cardinal.lazy import lazy
from cardinal.syntax.facts import Definition, Outline
from cardinal.syntax.regions import Regions

if TYPE_CHECKING:
    from tree_sitter import Node

    from cardinal.syntax.tree import Parsed

# llmnav refuses a card on a call, which is what a test block is.
_UNNAMED_KINDS = ("window", "section", "test")
_MAX_SIGNATURE = 500
# `x = 1` is a statement, while `LIMIT = 1`, `app = App()` and `limit: int` define something.
_PLAIN_ASSIGNMENT = r"""_*[a-z]\w* ?= ?(?:[\d.]+|["'].*["']|True|False|None|nil|true|false)"""
_HEAD = r"(?:\((?:[^()]|\([^()]*\))*+\)|[^{;\n(])*+"
# Grammars name their nodes alike, so none needs a table here.
_DECLARES = (
    r"(?!import|package|using|use_|let_)(?:\w*(?:declaration|definition|_item|_spec|_signature)"
    r"|enum_(?:constant|entry|case|variant|assignment)|enumerator|method_elem|assignment)"
)
_HOLDS_NAME = r"\w*(?:declarator|declaration|_spec|_spec_list|_element|identifier|_list)"
_LOCAL_KEYWORD = r"(?:const|let|var|type)\b"


def can_have_card(definition: Definition) -> bool:
    is_statement = re.fullmatch(_PLAIN_ASSIGNMENT, definition.signature)
    return definition.kind not in _UNNAMED_KINDS and not is_statement


class Declarations:
    """Of `text`, which has LF line ends. Without `parsed`, patterns stand in for the grammar."""

    def __init__(
        self, path: str, text: str, parsed: Parsed | None, outline: Outline | None = None
    ) -> None:
        self._path = path
        self._text = text
        self._parsed = parsed
        self._given_outline = outline
        self.regions = Regions(path, text, parsed)

    def at(self, offset: int) -> Declaration | None:
        """The declaration that begins at `offset`, or whose decorators do."""
        if definition := self._definition_at(offset):
            return _declaration_of(definition)
        if field := self._field_at(offset):
            return field
        token = self.regions.token_at(offset)
        if token is None or _is_unread(token):
            from cardinal.cards.lexed_declarations import lexed_name_and_kind

            found = lexed_name_and_kind(self._text[offset : offset + _MAX_SIGNATURE])
            return self._unlisted(offset, *found) if found else None
        return self._small_declaration(offset, token)

    @lazy
    def _outline(self) -> Outline:
        from cardinal.syntax.outline import outline

        if self._parsed is None:
            return Outline()
        return self._given_outline or outline(self._path, self._text, self._parsed)

    @lazy
    def _definitions(self) -> list[Definition]:
        return sorted(self._outline.definitions, key=_name_position)

    def _field_at(self, offset: int) -> Declaration | None:
        line, column = self._position(offset)
        for field in self._outline.fields:
            is_ahead = (field.name_line, field.name_column) >= (line, column)
            if is_ahead and field.start_line <= line <= field.name_line:
                found = self._unlisted(offset, field.name, field.kind)
                prefix = field.qualified_name.rpartition(field.name)[0]
                return found._replace(
                    signature=field.signature, end_line=field.end_line, prefix=prefix
                )
        return None

    def _definition_at(self, offset: int) -> Definition | None:
        line, column = self._position(offset)
        following = bisect_left(self._definitions, (line, column), key=_name_position)
        # A definition may be named after its members, as a `typedef` is.
        led = (each for each in self._definitions[following:] if each.lead_line <= line)
        definition = next(filter(can_have_card, led), None)
        if definition is None or definition.name_line > line:
            return definition
        # On a line such as `run(function done() {})`, the statement comes first.
        before = self._text[offset : offset + definition.name_column - column]
        return definition if _depth(before) == 0 else None

    def _small_declaration(self, offset: int, token: Node) -> Declaration | None:
        """A prototype, a local, a group or the like, which outlines leave out."""
        assert self._parsed
        node: Node | None = token
        while node is not None and not re.fullmatch(_DECLARES, node.type):
            node = node.child_by_field_name("declaration") or node.parent
        name = node and _name_node(node)
        if node is None or name is None or name.start_byte < token.start_byte:
            return None
        if not self._text[offset].isalpha() and self._text[offset] not in "_$~<":
            return None
        position = self._parsed.position(name)
        listed = next((d for d in self._definitions if _name_position(d) == position), None)
        if listed:
            return _declaration_of(listed) if can_have_card(listed) else None
        is_local = self._is_local(position[0])
        if is_local and not re.compile(_LOCAL_KEYWORD).match(self._text, offset):
            return None
        kind = _small_kind(node, self._parsed.source[name.end_byte : name.end_byte + 1])
        found = self._unlisted(offset, self._parsed.text(name), kind)
        if re.fullmatch(_PLAIN_ASSIGNMENT, found.signature) and not self._around(position[0]):
            return None
        end_line = self._position(self.regions.extent(node.start_byte, node.end_byte)[1] - 1)[0]
        return found._replace(end_line=end_line, exported=found.exported and not is_local)

    def _unlisted(self, offset: int, name: str, kind: str) -> Declaration:
        head = re.match(_HEAD, self._text[offset : offset + _MAX_SIGNATURE])
        signature = " ".join(head[0].split()).rstrip(":,") if head else name
        line = self._position(offset)[0]
        public = language_for(self._path, self._text).notation.public
        exported = not name.startswith("_") and bool(re.match(public, signature))
        return Declaration(name, kind, signature, line, line, exported)

    def _around(self, line: int) -> Definition | None:
        """The innermost definition whose body holds `line`."""
        around = (d for d in self._definitions if d.name and d.start_line < line <= d.end_line)
        return max(around, key=_name_position, default=None)

    def _is_local(self, line: int) -> bool:
        around = self._around(line)
        return around is not None and around.kind in ("function", "method", "test")

    def _position(self, offset: int) -> tuple[int, int]:
        return self._text.count("\n", 0, offset) + 1, offset - self._text.rfind("\n", 0, offset) - 1


def _declaration_of(definition: Definition) -> Declaration:
    prefix = definition.qualified_name.removesuffix(definition.name)
    stands_outside = definition.kind == "method" and definition.parent is None
    return Declaration(
        definition.name,
        definition.kind,
        definition.signature,
        definition.start_line,
        definition.end_line,
        definition.public,
        prefix[:-1] if prefix and stands_outside else None,
        prefix,
    )


def _name_position(definition: Definition) -> tuple[int, int]:
    return definition.name_line, definition.name_column


def _depth(code: str) -> int:
    return sum(map(code.count, "([{")) - sum(map(code.count, ")]}"))


def _is_unread(token: Node) -> bool:
    """Whether the grammar gave up there, or took it for plain text or a macro's arguments."""
    node = token
    while node.parent is not None and node.parent.start_byte == token.start_byte:
        node = node.parent
    types = (token.type, node.type, node.parent and node.parent.type)
    return any(each in types for each in ("ERROR", "token_tree", "text")) or (
        node.has_error and node.parent is not None
    )


def _name_node(node: Node) -> Node | None:
    """Down through declarators and the like, to the first name that `node` declares."""
    while not node.type.endswith(("identifier", "name")) and node.type != "constant":
        fields = ("name", "property", "declarator", "left")
        inner = next(filter(None, map(node.child_by_field_name, fields)), None)
        if inner is None and node.type.startswith(("impl", "generic_type")):
            inner = node.child_by_field_name("type")
        if inner is None:
            holders = [each for each in node.named_children if re.fullmatch(_HOLDS_NAME, each.type)]
            inner = min(holders, key=_is_unlikely_holder, default=None)
        if inner is None or node.type.endswith(("_pattern", "attribute", "subscript", "call")):
            return None
        node = inner
    return node


def _is_unlikely_holder(node: Node) -> bool:
    """A type or a list of attributes can stand before the part that holds the name."""
    return node.type.endswith(("identifier", "_list"))


def _small_kind(node: Node, after_name: bytes) -> str:
    if node.type.startswith("enum"):
        return "constant"
    if after_name == b"(":
        return "function"
    return {"impl": "impl", "mod": "module"}.get(node.type.partition("_")[0], "variable")
