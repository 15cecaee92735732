"""Comments, strings and declarations as the syntax tree has them."""

from __future__ import annotations

import re

from tree_sitter import Node

from cardinal.syntax import comments_nodes as nodes
from cardinal.syntax.comments import Declaration, Region
from cardinal.syntax.comments_lexer import MARKUP_LANGUAGES, MAX_SIGNATURE, Lexed, is_exported
from cardinal.syntax.tree import Parsed

_MACRO = re.compile(r"\w{1,80}(?:\([^()]*\))?\s+")
_COMMON_EXPORT = re.compile(r"module\.exports|(?:module\.)?exports\.([\w$]+)")
_SCRIPT_GRAMMARS = ("javascript", "typescript", "tsx")


class Treed:
    """The `Surroundings` of parsed text. The lexer answers where the tree is broken or silent."""

    def __init__(self, parsed: Parsed, text: str, lexed: Lexed) -> None:
        self._parsed = parsed
        self._root = parsed.tree.root_node
        self._text = text
        self._lexed = lexed
        self._is_ascii = len(text) == len(parsed.source)
        # One known pair of offset and byte, since look-ups move through the file in small steps.
        self._known = (0, 0)

    def region_at(self, offset: int) -> Region | None:
        byte = self._byte(offset)
        leaf = self._root.descendant_for_byte_range(byte, byte + 1)
        node = leaf
        while node is not None and node.type not in nodes.INTERPOLATIONS:
            if node.type in nodes.COMMENTS and not _is_in_string(node):
                return Region("comment", self._offset(node.start_byte), self._offset(node.end_byte))
            if node.type in nodes.STRINGS and node.is_named:
                # A here-document's body has no quote of its own: the line end before it opens it.
                start = node.start_byte - node.type.endswith("doc_body")
                return Region("string", self._offset(start), self._offset(node.end_byte))
            node = node.parent
        # A component's tree covers its scripts alone.
        if self._parsed.language in MARKUP_LANGUAGES and (leaf is None or leaf == self._root):
            return self._lexed.region_at(offset)
        # The C grammars do not look into directives, and the branches of some are blanked out.
        if self._parsed.grammar in ("c", "cpp"):
            return self._lexed.region_on_line(offset)
        return None

    def declaration_at(self, offset: int) -> Declaration | None:
        chain = self._chain(offset)
        for node in reversed(chain):
            if found := self._declaration(node):
                return found
        # The parser blanks out the macros that stand before a C declaration.
        macro = _MACRO.match(self._text, offset) if self._parsed.grammar in ("c", "cpp") else None
        if not chain and macro and (found := self.declaration_at(macro.end())):
            return found
        # PHP's `text` is whatever stands outside its tags.
        if not chain or chain[0].type == "text" or self._is_broken(chain[-1]):
            return self._lexed.declaration_at(offset)
        return None

    def preamble_end(self, offset: int) -> int | None:
        chain = self._chain(offset)
        for node in chain:
            if node.type in nodes.PREAMBLES:
                return self._offset(node.end_byte)
        if not chain or self._text[offset] == "@" or self._is_broken(chain[-1]):
            return self._lexed.preamble_end(offset)
        return None

    def _chain(self, offset: int) -> list[Node]:
        """The nodes that begin at `offset` but for their decorations, innermost first."""
        byte = self._byte(offset)
        node = self._root.descendant_for_byte_range(byte, byte + 1)
        chain: list[Node] = []
        while node is not None and (parent := node.parent) is not None:
            if node.start_byte != byte and _signature_start(node) < byte:
                break
            chain.append(node)
            node = parent
        return chain

    def _is_broken(self, node: Node) -> bool:
        """Whether the grammar gave up there, as it does on the arguments of a Rust macro."""
        parent = node.parent
        return node.has_error or (parent is not None and parent.type in ("ERROR", "token_tree"))

    def _declaration(self, outer: Node) -> Declaration | None:
        node = outer
        while node.type in nodes.WRAPPERS and node.named_child_count:
            node = [child for child in node.named_children if not child.is_extra][-1]
        if node.type == "call" and self._parsed.grammar == "ruby":
            node = _ruby_definition(node)
        found = self._name_and_kind(node, outer)
        if found is None:
            return None
        name, kind = found
        source = self._parsed.source
        start = _signature_start(outer)
        head = source[start : min(_signature_end(node), start + 4 * MAX_SIGNATURE)]
        signature = " ".join(head.decode("utf-8", "replace").split()).rstrip(" {:;=")
        line = outer.start_point.row + 1 + source.count(b"\n", outer.start_byte, start)
        end_line = outer.end_point.row + (1 if outer.end_point.column else 0)
        exported = is_exported(self._parsed.language, name, signature)
        receiver = self._receiver(node) if kind == "method" else None
        return Declaration(
            name, kind, signature[:MAX_SIGNATURE], line, end_line, exported, receiver
        )

    def _name_and_kind(self, node: Node, outer: Node) -> tuple[str, str] | None:
        if not node.is_named:
            return None
        kind = nodes.KINDS.get(node.type)
        if kind is None:
            return self._binding(node, outer)
        if kind == "variable":
            if _is_function_declarator(node) or _function_value(node):
                kind = "function"
            elif self._is_local(outer):
                return None
        elif node.type.endswith("_specifier") and _is_type_of_variable(node):
            return None
        name = _name_node(node)
        if name is None:
            # Constructors, operators and anonymous default exports.
            words = re.split(r"[({[]", self._parsed.text(node)[:MAX_SIGNATURE])[0].split()
            is_default = outer.type == "export_statement"
            return ("default" if is_default or not words else words[-1]), kind
        if name.type in ("object_pattern", "array_pattern"):
            return None
        return self._parsed.text(name), kind

    def _binding(self, node: Node, outer: Node) -> tuple[str, str] | None:
        """An assignment or an export that defines something."""
        grammar = self._parsed.grammar
        if grammar in _SCRIPT_GRAMMARS:
            if node.type in nodes.FUNCTION_VALUES and (name := node.child_by_field_name("name")):
                return self._parsed.text(name), "function"
            if outer.type == "export_statement" and outer.child_by_field_name("value") == node:
                if node.type == "identifier":
                    return None
                return "default", "function" if node.type in nodes.FUNCTION_VALUES else "variable"
            name = node.child_by_field_name("left") or node.child_by_field_name("key")
            if node.type in ("pair", "assignment_expression") and name and _function_value(node):
                text = self._parsed.text(name).replace("module.exports", "default")
                return text.rpartition(".")[2].strip("\"'"), "function"
            if name and (export := _COMMON_EXPORT.fullmatch(self._parsed.text(name))):
                return export[1] or "default", "variable"
        elif node.type == "assignment" and (name := node.child_by_field_name("left")):
            text = self._parsed.text(name)
            if grammar == "ruby":
                return (text, "constant") if name.type == "constant" else None
            if grammar == "python" and name.type == "identifier" and not self._is_local(outer):
                if text.lstrip("_")[:1].isupper():
                    return text, "constant"
                # `x = 1` is a statement, while `app = App()` and `limit: int` define something.
                value = node.child_by_field_name("right")
                if node.child_by_field_name("type") or (value and value.type not in nodes.SCALARS):
                    return text, "variable"
        return None

    def _is_local(self, node: Node) -> bool:
        # JavaScript and Go declare locals with a keyword, and llmnav accepts cards on those.
        if self._parsed.grammar in (*_SCRIPT_GRAMMARS, "go"):
            return False
        parent = node.parent
        if self._parsed.grammar == "python":
            while parent and parent.type not in ("function_definition", "class_definition"):
                parent = parent.parent
            return parent is not None and parent.type == "function_definition"
        return parent is not None and parent.type in nodes.STATEMENT_BLOCKS

    def _receiver(self, method: Node) -> str | None:
        receiver = method.child_by_field_name("receiver")
        if receiver is None:
            return None
        words = self._parsed.text(receiver).partition("[")[0].strip("()").replace("*", " ").split()
        return words[-1] if words else None

    def _byte(self, offset: int) -> int:
        if self._is_ascii:
            return offset
        known, byte = self._known
        step = len(self._text[min(known, offset) : max(known, offset)].encode("utf-8", "replace"))
        self._known = (offset, byte + step if offset > known else byte - step)
        return self._known[1]

    def _offset(self, byte: int) -> int:
        if self._is_ascii:
            return byte
        offset, known = self._known
        between = self._parsed.source[min(known, byte) : max(known, byte)]
        step = len(between.decode("utf-8", "replace"))
        return offset + step if byte > known else offset - step


def _is_in_string(comment: Node) -> bool:
    """The Swift grammar finds comments in the text of a long string."""
    return comment.parent is not None and comment.parent.type in nodes.STRINGS


def _signature_start(node: Node) -> int:
    """The first byte of `node` after its decorators, attributes and comments."""
    first = node.child(0) if node.child_count else None
    if first is None or (first.type not in nodes.DECORATIONS and first.type != "modifiers"):
        return node.start_byte
    for child in node.children:
        for part in child.children if child.type == "modifiers" else (child,):
            if part.type not in nodes.DECORATIONS:
                return part.start_byte
    return node.start_byte


def _signature_end(node: Node) -> int:
    node = _function_value(node) or node
    body = node.child_by_field_name("body") or next(
        (child for child in node.children if child.type in nodes.BODIES), None
    )
    if body is None and nodes.KINDS.get(node.type) not in ("function", "method", "type"):
        body = _value(node)
    last = node.child(node.child_count - 1) if node.child_count else None
    if body is None and last is not None and last.type == "end":
        body = last
    if body is None:
        return node.end_byte
    # Comments that open a Python or Ruby body lie before the body's node.
    while (before := body.prev_sibling) is not None and before.is_extra:
        body = before
    return body.start_byte


def _value(node: Node) -> Node | None:
    """What a variable, a field or a pair is set to."""
    holder = _name_holder(node) or node.child_by_field_name("declarator") or node
    return holder.child_by_field_name("value") or holder.child_by_field_name("right")


def _function_value(node: Node) -> Node | None:
    if nodes.KINDS.get(node.type, "variable") != "variable":
        return None
    value = _value(node)
    return value if value is not None and value.type in nodes.FUNCTION_VALUES else None


def _name_holder(node: Node) -> Node | None:
    holder = next((child for child in node.children if child.type in nodes.NAME_HOLDERS), None)
    return holder and (_name_holder(holder) or holder)


def _name_node(node: Node) -> Node | None:
    if name := node.child_by_field_name("name") or node.child_by_field_name("property"):
        return name
    if holder := _name_holder(node):
        return holder.child_by_field_name("name") or holder.named_child(0)
    if declarator := node.child_by_field_name("declarator"):
        while declarator.type.endswith("declarator") and declarator.named_child_count:
            inner = declarator.child_by_field_name("declarator")
            declarator = inner or declarator.named_children[-1]
        return declarator
    if node.type in ("impl_item", "type_alias", "type_alias_statement", "field_declaration"):
        named = node.child_by_field_name("type") or node.child_by_field_name("left")
        return named and (named.child_by_field_name("type") or named)
    if node.type == "enum_entry":
        return next((child for child in node.children if child.type == "identifier"), None)
    return None


def _is_function_declarator(node: Node) -> bool:
    declarator = node.child_by_field_name("declarator")
    while declarator is not None and declarator.type != "function_declarator":
        declarator = declarator.child_by_field_name("declarator")
    return declarator is not None


def _is_type_of_variable(specifier: Node) -> bool:
    """As `struct point` is in `struct point origin;`."""
    parent = specifier.parent
    has_variable = parent is not None and parent.child_by_field_name("declarator") is not None
    return has_variable and specifier.child_by_field_name("body") is None


def _ruby_definition(call: Node) -> Node:
    """The method in `private def name`, or else the call itself."""
    arguments = call.child_by_field_name("arguments")
    first = arguments.named_child(0) if arguments and arguments.named_child_count else None
    return first if first and first.type in ("method", "singleton_method") else call
