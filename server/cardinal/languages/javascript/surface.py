"""A script's imports and exports, found from their keywords so that the tree need not be walked."""

from __future__ import annotations

import re

from tree_sitter import Node

from cardinal.languages.javascript import nodes
from cardinal.languages.javascript.bundled import add_bundled
from cardinal.languages.javascript.keys import GLOBALS, WHOLE
from cardinal.languages.javascript.nodes import key_text, literal_text
from cardinal.languages.javascript.tool_configs import add_script_config, tool_of
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import UNKNOWN, Expression
from cardinal.syntax.links.facts import Import, SourceFile, Span, Surface, span_of
from cardinal.syntax.links.scopes import operands

_KEYWORD = re.compile(rb"(?:import|require|exports|mock|reference path)(?![\w$])")
_IN_COMMENT = re.compile(
    rb"""(?:import\(\s*|(?<=@)import\s[^;@"']{0,400}?\sfrom\s+|(?<=/ <)reference path=)"""
    rb"""["']([^"'\n]+)["']"""
)
_EXPORTED = re.compile(
    rb"^export (default )?(?:declare |abstract |async )*"
    rb"(?:function\*?|class|interface|type|(?:const )?enum|const|let|var) +([\w$]+)",
    re.M,
)
# Calls that name a module without giving its value.
_NAMING_CALLS = ("require.resolve", "jest.mock", "vi.mock")
_RUNNERS = {
    "vitest": "vitest",
    "@jest/globals": "jest",
    "@playwright/test": "playwright",
    "node:test": "node",
}
_MAX_CHAIN = 8


def read_surface(source: SourceFile) -> Surface:
    return _SurfaceReader(source).read()


class _SurfaceReader:
    def __init__(self, source: SourceFile) -> None:
        assert source.parsed is not None
        self.parsed = source.parsed
        self.text = source.parsed.text
        self.surface = Surface()
        self.stars: list[str] = []
        self.outlined = {each.qualified_name for each in source.outline.definitions}

    def read(self) -> Surface:
        root, surface = self.parsed.tree.root_node, self.surface
        for statement in root.named_children:
            if statement.type == "export_statement":
                self._export(statement)
        for match in _KEYWORD.finditer(self.parsed.source):
            node = root.descendant_for_byte_range(*match.span())
            if node is not None and node.type == "comment":
                self._comment(node, match.start())
            elif node is not None and node.byte_range == match.span():
                self._keyword(node, match[0])
        if root.has_error:
            self._salvage()
        if self.stars:
            surface.traits["stars"] = tuple(self.stars)
        if self.parsed.path.endswith(".d.ts") and not (surface.bindings or surface.exports):
            surface.provides.append(GLOBALS)
        add_bundled(surface, self.parsed)
        if tool := tool_of(self.parsed.path):
            add_script_config(surface, tool, self.parsed)
        for each in surface.imports:
            if each.specifier in _RUNNERS:
                surface.traits["tested_with"] = _RUNNERS[each.specifier]
        return surface

    def _salvage(self) -> None:
        """Keep the exports of code that does not parse, which the outline may still have found."""
        for match in _EXPORTED.finditer(self.parsed.source):
            name = match[2].decode()
            self.surface.exports.setdefault("default" if match[1] else name, x.name(name))

    def _keyword(self, node: Node, word: bytes) -> None:
        parent = node.parent
        if parent is not None and parent.type == "import":
            node, parent = parent, parent.parent
        if parent is None:
            return
        if word == b"exports":
            self._common_export(parent if self.text(parent) == "module.exports" else node)
        elif parent.type == "import_statement":
            self._import(parent)
        elif parent.type == "call_expression":
            self._load(parent)
        elif parent.type == "member_expression" and self.text(parent) in _NAMING_CALLS:
            self._add(nodes.first_argument(parent.parent or parent), optional=True)

    def _add(self, source: Node | None, name: Node | None = None, optional: bool = False) -> str:
        """Record an import from the string `source`, and return its specifier."""
        specifier = literal_text(self.parsed, source)
        if source is None or not specifier:
            return ""
        text, span = (
            (key_text(self.parsed, name), span_of(self.parsed, name)) if name else ("", None)
        )
        self.surface.imports.append(Import(specifier, self._inside(source), text, span, optional))
        return specifier

    def _inside(self, string: Node) -> Span:
        line, column, length = span_of(self.parsed, string)
        return line, column + 1, max(length - 2, 0)

    def _take(self, source: Node | None, export: str, at: Node) -> Expression:
        """Record an import of `export` that is written with another name, or with none."""
        if specifier := self._add(source, at):
            self.surface.imports[-1] = self.surface.imports[-1]._replace(name=export)
        return x.member(x.module(specifier), export)

    def _comment(self, comment: Node, offset: int) -> None:
        """JSDoc's `import("./x")` and `@import`, and `/// <reference path="./x" />`."""
        source = self.parsed.source
        match = _IN_COMMENT.match(source, offset, comment.end_byte)
        if match is None or not source.startswith((b"/**", b"///"), comment.start_byte):
            return
        line_start = source.rfind(b"\n", 0, offset) + 1
        # An example's code also says `import("./x")`, but not in a tag's braces.
        if match[0].startswith(b"import(") and not re.search(
            rb"@\w+ +{", source[line_start:offset]
        ):
            return
        specifier = match[1].decode("utf-8", "replace")
        line = comment.start_point[0] + 1 + source.count(b"\n", comment.start_byte, match.start(1))
        before = source[source.rfind(b"\n", 0, match.start(1)) + 1 : match.start(1)]
        span = (line, len(before.decode("utf-8", "replace")), len(specifier))
        if match[0].startswith(b"reference") and not specifier.startswith("."):
            specifier = "./" + specifier
        self.surface.imports.append(Import(specifier, span, optional=True))

    def _import(self, statement: Node) -> None:
        source, bindings = statement.child_by_field_name("source"), self.surface.bindings
        known = len(self.surface.imports)
        clauses = operands(statement)
        for clause in clauses:
            if clause.type in ("import_clause", "named_imports"):
                clauses += operands(clause)
            elif clause.type == "identifier":
                bindings[self.text(clause)] = self._take(source, "default", clause)
            elif clause.type == "namespace_import":
                bindings[self.text(clause.children[-1])] = x.module(self._add(source))
            elif clause.type == "import_require_clause":
                name, source = clause.children[0], clause.child_by_field_name("source")
                bindings[self.text(name)] = self._take(source, WHOLE, name)
            elif clause.type == "import_specifier" and (
                named := clause.child_by_field_name("name")
            ):
                local = self.text(clause.child_by_field_name("alias") or named)
                bindings[local] = self._take(source, key_text(self.parsed, named), named)
        if len(self.surface.imports) == known:
            self._add(source)

    def _load(self, call: Node) -> None:
        """`require("x")` or `import("x")`, with what a declaration around it takes and binds."""
        holds, source = nodes.loaded(self.parsed, call), nodes.first_argument(call)
        if holds is None or not self._add(source):
            return
        value = nodes.outermost(call)
        holder = value.parent
        taken = holder.child_by_field_name("property") if holder else None
        if holder and taken:
            self._add(source, taken)
            holds, holder = x.member(holds, self.text(taken)), holder.parent
        pattern = holder.child_by_field_name("name") if holder else None
        if holder is None or pattern is None or holder.type != "variable_declarator":
            return
        around = holder.parent.parent if holder.parent else None
        at_top = around is not None and around.type in ("program", "export_statement")
        bindings = self.surface.bindings if at_top else {}
        if pattern.type == "identifier":
            bindings[self.text(pattern)] = holds
            if not taken and holds[0] == x.MEMBER:
                self._take(source, WHOLE, pattern)
        for part in operands(pattern) if pattern.type == "object_pattern" else ():
            key = part.child_by_field_name("key") or part.child_by_field_name("left") or part
            names = nodes.bound_names(part)
            if len(names) == 1 and part.type != "rest_pattern":
                bindings[self.text(names[0])] = x.member(holds, key_text(self.parsed, key))
                if not taken:
                    self._add(source, key)

    def _export(self, statement: Node) -> None:
        exports = self.surface.exports
        source = statement.child_by_field_name("source")
        declaration = statement.child_by_field_name("declaration")
        parts = {child.type: child for child in statement.children}
        if declaration is not None:
            for name in map(self.text, nodes.declared_names(declaration)):
                exports["default" if "default" in parts else name] = x.name(name)
        elif "default" in parts or "=" in parts:
            for value in operands(statement)[-1:]:
                exports["default" if "default" in parts else WHOLE] = self._value(value, "default")
        elif "namespace_export" in parts:
            name = key_text(self.parsed, parts["namespace_export"].children[-1])
            exports[name] = x.module(self._add(source))
        elif "export_clause" in parts:
            for each in operands(parts["export_clause"]):
                if named := each.child_by_field_name("name"):
                    name = key_text(self.parsed, named)
                    alias = key_text(self.parsed, each.child_by_field_name("alias") or named)
                    exports[alias] = self._take(source, name, named) if source else x.name(name)
            if not parts["export_clause"].named_child_count:
                self._add(source)
        elif specifier := self._add(source):
            self.stars.append(specifier)

    def _common_export(self, exports: Node) -> None:
        """An assignment to `exports` or `module.exports`, or to a property of either."""
        target, name = exports, WHOLE
        parent = exports.parent
        if (
            parent
            and parent.type == "member_expression"
            and parent.start_byte == exports.start_byte
        ):
            target, name = parent, self.text(parent.children[-1])
        elif exports.type != "member_expression":
            return
        assignment = target.parent
        if assignment is None or assignment.type != "assignment_expression":
            return
        value = nodes.unwrap(assignment)
        if assignment.start_byte != target.start_byte or self.text(value) == "void 0":
            return
        if name != WHOLE:
            self.surface.exports[name] = self._value(value, name)
        elif variable := self._variable_of(assignment):
            self.surface.exports[WHOLE] = x.name(variable)
        elif value.type == "object":
            self._export_object(value)
        else:
            self.surface.exports[WHOLE] = self._value(value, "default")

    def _variable_of(self, assignment: Node) -> str:
        """`app` in `var app = exports = module.exports = {}`."""
        holder = assignment.parent
        while holder is not None and holder.type == "assignment_expression":
            holder = holder.parent
        is_declared = holder is not None and holder.type == "variable_declarator"
        return self.text(holder.children[0]) if holder and is_declared else ""

    def _export_object(self, value: Node) -> None:
        for part in operands(value):
            if part.type == "spread_element":
                spread = self._value(part.children[-1], "")
                if spread[0] == x.MEMBER and spread[1][0] == x.MODULE:
                    self.stars.append(spread[1][1])
                continue
            key = part.child_by_field_name("key") or part.child_by_field_name("name") or part
            name = key_text(self.parsed, key)
            self.surface.exports[name] = self._value(
                part.child_by_field_name("value") or part, name
            )

    def _value(self, node: Node, outlined_as: str, depth: int = 0) -> Expression:
        """An exported value: another name, something imported, or else its own definition."""
        node = nodes.unwrap(node)
        if node.type in ("identifier", "shorthand_property_identifier"):
            return x.name(self.text(node))
        if node.type == "call_expression" and (holds := nodes.loaded(self.parsed, node)):
            return holds
        own_name = node.child_by_field_name("name")
        for name in (outlined_as, self.text(own_name) if own_name else ""):
            if name and name in self.outlined:
                return x.definition(name)
        if node.type == "member_expression" and depth < _MAX_CHAIN:
            owner = self._value(node.children[0], "", depth + 1)
            return owner if owner is UNKNOWN else x.member(owner, self.text(node.children[-1]))
        return UNKNOWN
