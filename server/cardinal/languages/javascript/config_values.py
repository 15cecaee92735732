"""The values in a config that is written as code, as far as they can be told without running it.

A value is a string, a `RegularExpression`, a list, a dict, a boolean, or None if it is unknown. A
path that is built from the config's own place starts with a dot, and is relative to its folder.
"""

from __future__ import annotations

import posixpath
from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

from tree_sitter import Node

from cardinal.languages.javascript import nodes
from cardinal.syntax.links.scopes import operands
from cardinal.syntax.tree import Parsed

_PLACES = {
    **dict.fromkeys(("__dirname", "import.meta.dirname", "process.cwd()"), "."),
    **dict.fromkeys(("__filename", "import.meta.filename", "import.meta.url"), "./file"),
}
# Values that are built from variables could otherwise take exponential time.
_MAX_STEPS, _MAX_DEPTH = 5000, 40


class RegularExpression(NamedTuple):
    source: str


class ConfigReader:
    def __init__(self, parsed: Parsed) -> None:
        self._text = parsed.text
        self._nodes = [parsed.tree.root_node]
        for node in self._nodes:
            self._nodes += node.named_children
        self._declared = {
            self._text(name): node.child_by_field_name("value") or node
            for node in reversed(self._nodes)
            if node.type in ("variable_declarator", "function_declaration")
            and (name := node.child_by_field_name("name"))
        }
        self._steps = self._depth = 0

    def settings(self, names: Collection[str]) -> Iterator[tuple[str, Any]]:
        """Each value that is given to one of `names`, in an object, an assignment or a `set`."""
        for node in self._nodes:
            key, value = node.child_by_field_name("key"), node.child_by_field_name("value")
            if node.type == "shorthand_property_identifier":
                key = value = node
            if key and (name := self._text(key).strip("\"'")) in names:
                yield name, self.value(value)
            elif node.type == "assignment_expression":
                yield from self._assigned(node, names)
            elif node.type == "call_expression" and (owner := self._set_on(node)) in names:
                entry = self.arguments(node)
                if len(entry) == 2 and isinstance(entry[0], str):
                    yield owner, {entry[0]: entry[1]}

    def calls(self, name: str) -> list[Node]:
        calls = (node for node in self._nodes if node.type == "call_expression")
        return [call for call in calls if self._text(call.children[0]) == name]

    def arguments(self, call: Node, bound: Mapping[str, Any] | None = None) -> list[Any]:
        listed = call.child_by_field_name("arguments")
        return [self.value(each, bound) for each in operands(listed)] if listed else []

    def value(self, node: Node | None, bound: Mapping[str, Any] | None = None) -> Any:
        """`bound` has the parameters of the function that `node` is in."""
        self._steps += 1
        if node is None or self._steps > _MAX_STEPS or self._depth > _MAX_DEPTH:
            return None
        self._depth += 1
        found = self._value(nodes.unwrap(node), bound or {})
        self._depth -= 1
        return found

    def _value(self, node: Node, bound: Mapping[str, Any]) -> Any:
        text, parts = self._text(node), operands(node)
        if text in _PLACES:
            return _PLACES[text]
        match node.type:
            case "true" | "false":
                return node.type == "true"
            case "string" | "template_string":
                return _joined([self._piece(each, bound) for each in node.named_children])
            case "regex":
                return RegularExpression(self._text(parts[0])) if parts else None
            case "identifier" | "shorthand_property_identifier":
                return bound[text] if text in bound else self.value(self._declared.get(text))
            case "array":
                held = ((each, self.value(each, bound)) for each in parts)
                return [i for each, value in held for i in _spread(each, value)]
            case "spread_element":
                return self.value(node.children[-1], bound)
            case "object":
                return self._object(parts, bound)
            case "member_expression":
                owner, name = self.value(parts[0], bound), self._text(parts[-1])
                return owner.get(name) if isinstance(owner, dict) else owner
            case "binary_expression" if node.children[1].type == "+":
                return _joined([self.value(each, bound) for each in parts])
            case "binary_expression" | "ternary_expression":
                options = parts[1:] if node.type == "ternary_expression" else parts[::-1]
                return next(filter(None, (self.value(each, bound) for each in options)), None)
            case "call_expression" | "new_expression" if parts:
                return self._call(parts[0], self.arguments(node, bound))
        return None

    def _piece(self, node: Node, bound: Mapping[str, Any]) -> Any:
        if node.type == "template_substitution":
            return self.value(next(iter(operands(node)), None), bound)
        return self._text(node).removeprefix("\\")

    def _object(self, parts: list[Node], bound: Mapping[str, Any]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for part in parts:
            key = part.child_by_field_name("key") or part
            held = self.value(part.child_by_field_name("value") or part, bound)
            if part.type == "spread_element":
                found |= held if isinstance(held, dict) else {}
            elif key.type == "string":
                found[self.value(key) or ""] = held
            else:
                found[self._text(key)] = held
        return found

    def _call(self, callee: Node, arguments: list[Any]) -> Any:
        written = self._text(callee)
        own = self._declared.get(written)
        if own is not None and (body := own.child_by_field_name("body")):
            listed = own.child_by_field_name("parameters") or own.child_by_field_name("parameter")
            names = map(self._text, nodes.bound_names(listed))
            if body.type == "statement_block":
                returns = [each for each in operands(body) if each.type == "return_statement"]
                body = next((value for each in returns for value in operands(each)), None)
            return self.value(body, dict(zip(names, arguments, strict=False)))
        name, first = written.rpartition(".")[2], next(iter(arguments), None)
        if written == "require.resolve":
            return first
        if name == "URL":
            return _path(arguments[:1])
        if name in ("join", "resolve"):
            # An unknown start is most often the project's root.
            return _path([first or ".", *arguments[1:]]) if first or arguments[1:] else None
        if name == "dirname":
            return _path([first, ".."])
        if name == "RegExp" and isinstance(first, str):
            return RegularExpression(first)
        if arguments and all(isinstance(each, dict) for each in arguments):
            return {key: held for each in arguments for key, held in each.items()}
        # Such as `fileURLToPath`, or a helper from another file.
        return first if len(arguments) == 1 and name != "require" else None

    def _assigned(self, node: Node, names: Collection[str]) -> Iterator[tuple[str, Any]]:
        """`config.alias = {...}`, `config.alias.ui = ...` and `config.alias["@"] = ...`."""
        left, right = node.children[0], node.child_by_field_name("right")
        owner, key = left.child_by_field_name("object"), left.child_by_field_name("index")
        name = self.value(key) if key else self._text(left).rpartition(".")[2]
        if owner and isinstance(name, str):
            if (table := self._text(owner).rpartition(".")[2]) in names:
                yield table, {name: self.value(right)}
            elif name in names:
                yield name, self.value(right)

    def _set_on(self, call: Node) -> str:
        """`alias` for each call in `config.alias.set("a", a).set("b", b)`."""
        node = call
        for _ in range(_MAX_DEPTH):
            callee = node.children[0]
            if node.type != "call_expression" or callee.type != "member_expression":
                break
            if self._text(callee.children[-1]) != "set":
                return ""
            node = callee.children[0]
            if not node.children:
                return ""
        return self._text(node.children[-1]) if node.type == "member_expression" else ""


def _spread(node: Node, value: Any) -> list[Any]:
    return value if node.type == "spread_element" and isinstance(value, list) else [value]


def _joined(pieces: list[Any]) -> str | None:
    if not all(isinstance(each, str) for each in pieces):
        return None
    return text if len(text := "".join(pieces)) < 1000 else None


def _path(parts: list[Any]) -> str | None:
    if not parts or _joined(parts) is None:
        return None
    path: str = "./" + posixpath.normpath("./" + "/".join(parts))
    return f"{path}/" if parts[-1].endswith("/") else path
