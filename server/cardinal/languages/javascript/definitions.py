"""Definitions in JavaScript and TypeScript. An export without a name is called `default`."""

from __future__ import annotations

import re

from tree_sitter import Node

from cardinal.languages.javascript.fields import (
    define_implied_fields,
    define_members,
    define_property,
)
from cardinal.syntax.definitions.walk import DefinitionRules, Nesting, Walk, child_of_type
from cardinal.syntax.facts import Kind

_FUNCTIONS = frozenset({"arrow_function", "function_expression", "generator_function"})
_WRAPPERS = frozenset(
    {"parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression"}
)
_DECLARATIONS: dict[str, Kind] = {
    "function_declaration": "function",
    "generator_function_declaration": "function",
    "function_signature": "function",
    "class_declaration": "class",
    "abstract_class_declaration": "class",
    "interface_declaration": "interface",
    "type_alias_declaration": "type",
    "enum_declaration": "enum",
    "internal_module": "module",
    "module": "module",
}
_VARIABLES = ("lexical_declaration", "variable_declaration")
_IMPORTED = re.compile(rb"(?:await )?(?:require|import)\((?:[^()]*)\)(?:\.[\w.]+)?")
_TEST_CALL = re.compile(
    rb"([fx]?(?:describe|it|test)|context|suite|specify|bench)"
    rb"(?:\.(?:only|skip|each|concurrent|serial|describe|skipIf|runIf|failing))*[(`]"
)
_TARGET = re.compile(r"[\w$]+(?:\.[\w$]+)+")


def _declaration(walk: Walk, node: Node, scope: Nesting, outer: Node | None = None) -> None:
    name = node.child_by_field_name("name")
    if name is None:
        return
    kind = _DECLARATIONS[node.type]
    body = node.child_by_field_name("body")
    if name.type == "string":
        # `declare module "x"` describes another file.
        walk.enter(body, scope)
        return
    inner = walk.define(outer or node, name, kind, scope, body=body)
    if kind == "function":
        walk.search(body, inner)
    elif kind in ("enum", "type"):
        define_members(walk, node, inner)
    else:
        walk.enter(body, inner, _class_body if kind == "class" else None)


def _class_body(walk: Walk, body: Node, scope: Nesting) -> None:
    walk.read(body.named_children, scope)
    define_implied_fields(walk, body, scope)


def _function_expression(walk: Walk, node: Node, scope: Nesting) -> None:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    walk.search(body, walk.define(node, name, "function", scope, body=body) if name else scope)


def _variables(walk: Walk, node: Node, scope: Nesting, outer: Node | None = None) -> None:
    declarators = [child for child in node.named_children if child.type == "variable_declarator"]
    kind: Kind = "constant" if node.child(0).type == "const" else "variable"
    for declarator in declarators:
        name = declarator.child_by_field_name("name")
        value = declarator.child_by_field_name("value")
        span = (outer or node) if len(declarators) == 1 else declarator
        if value and _IMPORTED.fullmatch(walk.source, value.start_byte, value.end_byte):
            walk.skip_import(span)
        elif name is not None and name.type == "identifier":
            _bind(walk, span, name, value, scope, kind if scope.place == "top" else None)
        elif name is not None and outer is not None:
            for part in name.named_children:
                bound = part.child_by_field_name("value") or part
                if bound.type in ("identifier", "shorthand_property_identifier_pattern"):
                    walk.define(span, bound, kind, scope)
        else:
            walk.search(declarator, scope)


def _bind(
    walk: Walk,
    span: Node,
    name: Node,
    value: Node | None,
    scope: Nesting,
    otherwise: Kind | None,
    label: str = "",
    public: bool = True,
) -> None:
    """Define `name` as the function or class that it holds, or else as `otherwise`."""
    value = _unwrap(value)
    if value is not None and (value.type in _FUNCTIONS or value.type == "class"):
        body = value.child_by_field_name("body")
        kind: Kind = "class" if value.type == "class" else scope.function_kind
        inner = walk.define(span, name, kind, scope, body=body, label=label, public=public)
        if kind == "class":
            walk.enter(body, inner, _class_body)
        else:
            walk.search(body, inner)
    elif otherwise is None:
        walk.search(value, scope)
    else:
        is_long = value is not None and value.end_point[0] > value.start_point[0]
        body = _first_block(value) if value and is_long else None
        inner = walk.define(span, name, otherwise, scope, body=body, label=label, public=public)
        if value is not None and value.type == "object":
            walk.enter(value, inner._replace(place="type"))
        else:
            walk.search(value, inner)


def _unwrap(value: Node | None) -> Node | None:
    while value is not None:
        if value.type in _WRAPPERS and value.named_child_count:
            value = value.named_child(0)
        elif value.type == "assignment_expression":
            value = value.child_by_field_name("right")
        else:
            break
    return value


def _first_block(value: Node) -> Node | None:
    """Where the signature of a long value can stop: at its members or its callback's body."""
    if value.type in ("object", "array", "template_string"):
        return value
    arguments = value.child_by_field_name("arguments")
    callback = child_of_type(arguments, *_FUNCTIONS) if arguments else None
    return callback.child_by_field_name("body") if callback else None


def _method(walk: Walk, node: Node, scope: Nesting) -> None:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if name is None or (body is None and scope.place != "type"):
        return
    kind: Kind = "function" if scope.place == "top" else "method"
    public = _is_public_member(walk, node, name)
    label = walk.text(name).strip("\"'")
    walk.search(body, walk.define(node, name, kind, scope, body=body, public=public, label=label))


def _field(walk: Walk, node: Node, scope: Nesting) -> None:
    name = node.child_by_field_name("name") or node.child_by_field_name("property")
    if name is not None:
        value = node.child_by_field_name("value")
        define_property(walk, node, scope)
        _bind(walk, node, name, value, scope, None, public=_is_public_member(walk, node, name))


def _property_signature(walk: Walk, node: Node, scope: Nesting) -> None:
    define_property(walk, node, scope)
    walk.search(node, scope)


def _is_public_member(walk: Walk, node: Node, name: Node) -> bool:
    return name.type != "private_property_identifier" and (
        walk.source.find(b"private ", node.start_byte, name.start_byte) < 0
    )


def _pair(walk: Walk, node: Node, scope: Nesting) -> None:
    key, value = node.child_by_field_name("key"), _unwrap(node.child_by_field_name("value"))
    if key is None or value is None:
        return
    label = walk.text(key).strip("\"'")
    if value.type == "object" and scope.place != "local":
        walk.enter(value, scope._replace(prefix=f"{scope.prefix}{label}.", place="type"))
    elif scope.place != "local":
        _bind(walk, node, key, value, scope, None, label)
    elif value.type in _FUNCTIONS and value.end_point[0] > value.start_point[0] + 1:
        _bind(walk, node, key, value, scope._replace(place="type"), None, label)
    else:
        # A short callback among a call's options is part of that call.
        walk.search(node, scope)


def _export(walk: Walk, node: Node, scope: Nesting) -> None:
    """Read `export ...` or `declare ...`."""
    declared = node.child_by_field_name("declaration")
    if declared is None or declared.type == "ambient_declaration":
        declared = child_of_type(declared or node, *_DECLARATIONS, *_VARIABLES, "statement_block")
    known = len(walk.drafts)
    if declared is None:
        _export_names(walk, node, scope)
    elif declared.type in _DECLARATIONS:
        _declaration(walk, declared, scope, node)
    elif declared.type in _VARIABLES:
        _variables(walk, declared, scope, node)
    else:
        walk.enter(declared, scope)
    _mark_exported(walk, known)


def _export_names(walk: Walk, node: Node, scope: Nesting) -> None:
    value = node.child_by_field_name("value")
    if value is not None:
        keyword = next((child for child in node.children if child.type == "default"), value)
        _export_value(walk, node, keyword, value, scope)
        return
    walk.skip_import(node)
    if node.child_by_field_name("source") is None:
        for child in node.named_children:
            _export_identifiers(walk, child)


def _export_value(walk: Walk, span: Node, keyword: Node, value: Node, scope: Nesting) -> None:
    value = _unwrap(value) or value
    _export_identifiers(walk, value)
    name = value.child_by_field_name("name")
    if value.type != "identifier":
        _bind(walk, span, name or keyword, value, scope, "constant", "" if name else "default")


def _export_identifiers(walk: Walk, value: Node) -> None:
    """Note the local names in `x`, `{ x, y: z }` or `wrap(x)` as exported."""
    group = value.child_by_field_name("arguments") or value
    is_group = group.type in ("object", "export_clause", "arguments")
    for member in group.named_children if is_group else [value]:
        name = member.child_by_field_name("value") or member.child_by_field_name("name") or member
        if name.type in ("identifier", "shorthand_property_identifier"):
            walk.visibility[walk.text(name)] = True


def _statement(walk: Walk, node: Node, scope: Nesting) -> None:
    expression = node.child(0)
    if expression.type == "internal_module":
        _declaration(walk, expression, scope)
    elif expression.type == "assignment_expression":
        _assignment(walk, node, expression, scope)
    elif not _test_block(walk, expression, scope):
        walk.search(expression, scope)


def _assignment(walk: Walk, statement: Node, node: Node, scope: Nesting) -> None:
    left, value = node.child_by_field_name("left"), _unwrap(node.child_by_field_name("right"))
    name = left.child_by_field_name("property") if left else None
    if left is None or name is None or value is None or not _TARGET.fullmatch(walk.text(left)):
        walk.search(node, scope)
        return
    target = walk.text(left)
    owner = target.rpartition(".")[0]
    known = len(walk.drafts)
    if target == "module.exports" and value.type == "object":
        _export_identifiers(walk, value)
        walk.visibility["module.exports"] = True
        walk.enter(value, scope)
    elif _IMPORTED.fullmatch(walk.source, value.start_byte, value.end_byte):
        walk.skip_import(statement)
    elif target == "module.exports":
        _export_value(walk, statement, name, value, scope)
        _mark_exported(walk, known)
    elif owner in ("exports", "module.exports"):
        _export_identifiers(walk, value)
        if value.type != "identifier" and walk.text(value) != "void 0":
            _bind(walk, statement, name, value, scope, "constant" if scope.public else None)
        _mark_exported(walk, known)
    else:
        owner = "" if owner == "this" else owner.removesuffix(".prototype") + "."
        members = scope._replace(prefix=scope.prefix + owner, place="type")
        if value.type == "object" and target.endswith(".prototype"):
            walk.enter(value, members)
        else:
            _bind(walk, statement, name, value, members, None)


def _test_block(walk: Walk, call: Node, scope: Nesting) -> bool:
    verb = _TEST_CALL.match(walk.source, call.start_byte)
    arguments = call.child_by_field_name("arguments") if verb else None
    callback = child_of_type(arguments, *_FUNCTIONS) if arguments else None
    body = callback.child_by_field_name("body") if callback else None
    if verb is None or arguments is None or body is None or arguments.named_child(0) == callback:
        return False
    walk.define_test(call, verb[1].decode(), arguments.named_child(0), body, scope)
    return True


def _mark_exported(walk: Walk, since: int) -> None:
    for draft in walk.drafts[since:]:
        walk.visibility[draft.qualified_name] = True


def _hide_unexported(walk: Walk) -> None:
    """Only exports are public, except in a plain script, whose names are global."""
    if not walk.visibility and not walk.import_spans:
        return
    for draft in walk.drafts:
        if draft.parent is not None:
            is_namespace = (
                draft.parent.kind == "module" and "declare " not in draft.parent.signature
            )
            is_hidden = is_namespace and draft.qualified_name not in walk.visibility
            draft.public = draft.public and draft.parent.public and not is_hidden
        elif not _is_exported_member(walk, draft.signature, draft.name):
            draft.public = draft.public and draft.qualified_name.split(".")[0] in walk.visibility


def _is_exported_member(walk: Walk, signature: str, name: str) -> bool:
    """Whether this is written inside `module.exports = { ... }`, where no keyword declares it."""
    head = signature.removeprefix("async ").lstrip("*\"'").removeprefix(name)
    return "module.exports" in walk.visibility and head.lstrip("\"' ").startswith(("(", ":"))


RULES = DefinitionRules(
    readers={
        **dict.fromkeys(_DECLARATIONS, _declaration),
        **dict.fromkeys(_VARIABLES, _variables),
        "export_statement": _export,
        "ambient_declaration": _export,
        "expression_statement": _statement,
        "method_definition": _method,
        "method_signature": _method,
        "abstract_method_signature": _method,
        "field_definition": _field,
        "public_field_definition": _field,
        "property_signature": _property_signature,
        "pair": _pair,
        "function_expression": _function_expression,
    },
    nested=re.compile(
        rb"=>|function|class "
        # The parameters of a method in an object.
        rb"|\((?<!if \()(?<!for \()(?<!while \()(?<!switch \()(?:[^()]++|\([^()]*+\))*+\) ?[{:]"
    ),
    attributes=frozenset({"decorator"}),
    imports=frozenset({"import_statement"}),
    keywords={"function": "function", "class": "class", "interface": "interface"},
    finish=_hide_unexported,
)
