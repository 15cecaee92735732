"""Definitions in C and C++. Prototypes count in headers, where they carry the documentation."""

from __future__ import annotations

import re

from tree_sitter import Node

from cardinal.syntax.definitions.walk import (
    DefinitionRules,
    Nesting,
    Walk,
    child_of_type,
    modifiers,
)
from cardinal.syntax.doc_comments import CommentStyle
from cardinal.syntax.facts import Kind

_TYPES: dict[str, Kind] = {
    "class_specifier": "class",
    "struct_specifier": "struct",
    "union_specifier": "struct",
    "enum_specifier": "enum",
}
_NAMES = frozenset(
    {"identifier", "field_identifier", "type_identifier", "primitive_type", "qualified_identifier"}
    | {"destructor_name", "operator_name", "operator_cast", "template_function", "template_method"}
)
_POINTERS = ("pointer_declarator", "reference_declarator")
_HEADER = re.compile(r"\.(?:h|hh|hpp|hxx|h\+\+|cuh|inl|ipp|tpp|tcc|ixx|cppm)$", re.I)
# Statements that look like definitions once a syntax error has lifted them out of their function.
_KEYWORDS = frozenset({"if", "else", "for", "while", "switch", "return", "do", "sizeof", "catch"})


def declared_name(declarator: Node | None) -> tuple[Node | None, bool]:
    """The name in a declarator, and whether it names a function and not a pointer to one."""
    is_function = False
    while declarator is not None and declarator.type not in _NAMES:
        if declarator.type == "function_declarator":
            is_function = True
        elif declarator.type in _POINTERS:
            is_function = False
        inner = declarator.child_by_field_name("declarator")
        children = declarator.named_children if inner is None else [inner]
        declarator = children[0] if children else None
    return declarator, is_function


def _split(walk: Walk, name: Node) -> tuple[list[str], Node, str]:
    """The scopes, the last part and its label in a name such as `a::B<T>::operator()`."""
    scopes = []
    while inner := name.child_by_field_name("name"):
        if scope := name.child_by_field_name("scope"):
            scopes.append(walk.text(scope.child_by_field_name("name") or scope))
        name = inner
    label = walk.text(name)
    if name.type == "operator_cast":
        label = label.partition("(")[0]
    return scopes, name, " ".join(label.split())


def _owner(walk: Walk, scopes: list[str]) -> str:
    """The type among the scopes of an out-of-line name, without the namespaces before it."""
    types = [scope for scope in scopes if f"namespace {scope} ".encode() not in walk.source]
    while len(types) > 1 and types[0].islower():
        del types[0]
    return ".".join(types)


def _function(walk: Walk, node: Node, scope: Nesting, outer: Node | None = None) -> None:
    name, is_function = declared_name(node.child_by_field_name("declarator"))
    body = node.child_by_field_name("body")
    if name is None or walk.text(name) in _KEYWORDS or scope.place == "local":
        return
    if not is_function and "operator" not in walk.text(name):
        # A macro kept the grammar from seeing a namespace or a class.
        walk.enter(body, scope)
        return
    scopes, name, label = _split(walk, name)
    is_macro = label.isupper() and scope.place == "top" and not scopes
    if is_macro and body and node.child_by_field_name("type") is None:
        _macro_block(walk, node, name, body, scope)
        return
    owner = _owner(walk, scopes)
    inner = walk.define(
        outer or node,
        name,
        "method" if owner else scope.function_kind,
        scope,
        body=child_of_type(node, "field_initializer_list") or body,
        public=_is_public(walk, node, name, scope),
        label=label,
        owner=owner,
    )
    walk.search(body, inner)


def _macro_block(walk: Walk, node: Node, name: Node, body: Node, scope: Nesting) -> None:
    """Read a function that a macro opens, such as `TEST(Cart, Adds) { ... }`."""
    head = walk.source[name.start_byte : body.start_byte].decode("utf-8", "replace")
    label = " ".join(re.findall(r"\w+", head))
    kind: Kind = "test" if "TEST" in walk.text(name) else "function"
    walk.search(body, walk.define(node, name, kind, scope, body=body, label=label, public=False))


def _is_public(walk: Walk, node: Node, name: Node, scope: Nesting) -> bool:
    return scope.place == "type" or _is_header(walk) or b"static" not in modifiers(walk, node, name)


def _is_header(walk: Walk) -> bool:
    return _HEADER.search(walk.parsed.path) is not None


def _declaration(walk: Walk, node: Node, scope: Nesting, outer: Node | None = None) -> None:
    specifier = node.child_by_field_name("type")
    if specifier is not None and specifier.type in _TYPES:
        _type(walk, specifier, scope, outer)
    if scope.place == "local":
        return
    for declarator in node.children_by_field_name("declarator"):
        name, is_function = declared_name(declarator)
        if name is None or walk.text(name) in _KEYWORDS:
            continue
        scopes, name, label = _split(walk, name)
        if is_function or name.type == "operator_cast":
            # Without a return type, anything but a constructor is the use of a macro.
            is_typed = specifier is not None or (scope.place == "type" and not label.isupper())
            if is_typed and _is_header(walk) and not scopes:
                walk.define(outer or node, name, scope.function_kind, scope, label=label)
        elif scope.place == "top" and not scopes and not node.has_error:
            words = modifiers(walk, node, name)
            public = _is_public(walk, node, name, scope)
            if b"const" in words or b"constexpr" in words:
                walk.define(outer or node, name, "constant", scope, public=public)
            elif public and (_is_header(walk) or b"extern" not in words):
                walk.define(outer or node, name, "variable", scope)


def _type(
    walk: Walk, node: Node, scope: Nesting, outer: Node | None = None, alias: Node | None = None
) -> None:
    name, body = node.child_by_field_name("name") or alias, node.child_by_field_name("body")
    if name is None and body is not None and node.type == "enum_specifier":
        _fields(walk, body, scope)
    if name is None or body is None:
        return
    scopes, name, label = _split(walk, name)
    kind = _TYPES[node.type]
    owner = _owner(walk, scopes)
    inner = walk.define(outer or node, name, kind, scope, body=body, label=label, owner=owner)
    _fields(walk, body, inner)
    if kind != "enum" and walk.parsed.grammar == "cpp":
        walk.enter(body, inner._replace(all_public=kind != "class"), _members)


def _fields(walk: Walk, body: Node, scope: Nesting) -> None:
    members = list(body.named_children)
    for member in members:
        if member.type == "enumerator":
            walk.define_field(member, member.child_by_field_name("name"), scope, "enum_member")
        elif member.type == "field_declaration":
            for declarator in member.children_by_field_name("declarator"):
                name, is_function = declared_name(declarator)
                if name is not None and name.type == "field_identifier" and not is_function:
                    walk.define_field(member, name, scope)
            if inner := _anonymous_members(member):
                members += inner.named_children


def _anonymous_members(declaration: Node) -> Node | None:
    """The body of a struct or union without any name, whose members are the enclosing type's."""
    specifier = declaration.child_by_field_name("type")
    if specifier is None or specifier.type not in ("struct_specifier", "union_specifier"):
        return None
    has_name = declaration.child_by_field_name("declarator") or specifier.child_by_field_name(
        "name"
    )
    return None if has_name else specifier.child_by_field_name("body")


def _members(walk: Walk, body: Node, scope: Nesting) -> None:
    is_public = scope.all_public
    for member in body.named_children:
        if member.type == "access_specifier":
            is_public = walk.text(member) != "private"
        else:
            walk.read([member], scope._replace(public=scope.public and is_public))


def _typedef(walk: Walk, node: Node, scope: Nesting) -> None:
    specifier = node.child_by_field_name("type")
    declared = (declared_name(each)[0] for each in node.children_by_field_name("declarator"))
    names = [name for name in declared if name is not None]
    body = specifier.child_by_field_name("body") if specifier else None
    if specifier and body and names:
        _type(walk, specifier, scope, node, names[0])
        tag = walk.text(specifier.child_by_field_name("name") or names[0])
        names = [name for name in names if walk.text(name) != tag]
    if scope.place == "top":
        for name in names:
            walk.define(node, name, "type", scope, body=body)


def _alias(walk: Walk, node: Node, scope: Nesting, outer: Node | None = None) -> None:
    name = node.child_by_field_name("name")
    if name and scope.place == "top":
        walk.define(outer or node, name, "type", scope)


def _template(walk: Walk, node: Node, scope: Nesting) -> None:
    inner = node
    while inner.type in ("template_declaration", "friend_declaration") and inner.named_child_count:
        if inner.type == "friend_declaration":
            if child_of_type(inner, "function_definition") is None:
                return
            scope = scope._replace(public=True)
        inner = inner.named_children[-1]
    if inner.type == "function_definition":
        _function(walk, inner, scope, node)
    elif inner.type in _TYPES:
        _type(walk, inner, scope, node)
    elif inner.type in ("declaration", "field_declaration"):
        _declaration(walk, inner, scope, node)
    elif inner.type in ("alias_declaration", "concept_definition"):
        _alias(walk, inner, scope, node)


def _namespace(walk: Walk, node: Node, scope: Nesting) -> None:
    is_named = node.child_by_field_name("name") is not None
    walk.enter(node.child_by_field_name("body"), scope._replace(public=scope.public and is_named))


def _macro(walk: Walk, node: Node, scope: Nesting) -> None:
    name, value = node.child_by_field_name("name"), node.child_by_field_name("value")
    takes_arguments = node.type == "preproc_function_def"
    # A bare `#define X` is an include guard or a switch.
    if name and (
        takes_arguments or (value and walk.text(value).strip()[:2] not in ("", "/*", "//"))
    ):
        walk.define(
            node,
            name,
            "macro" if takes_arguments else "constant",
            Nesting(scope.parent),
            body=value if takes_arguments else None,
            public=_is_header(walk),
        )


RULES = DefinitionRules(
    readers={
        **dict.fromkeys(_TYPES, _type),
        "function_definition": _function,
        "declaration": _declaration,
        "field_declaration": _declaration,
        "type_definition": _typedef,
        "alias_declaration": _alias,
        "template_declaration": _template,
        "friend_declaration": _template,
        "namespace_definition": _namespace,
        "preproc_def": _macro,
        "preproc_function_def": _macro,
    },
    containers=frozenset({"linkage_specification", "declaration_list", "labeled_statement"}),
    imports=frozenset({"preproc_include", "using_declaration"}),
    nested=re.compile(rb"(?:struct|class) \w+\s*[{:]"),
    # It starts at the margin, and its brace follows a parenthesis.
    function_head=r"(?<=\n)(?!namespace|class|struct \w++\s*+[{:]|extern \")"
    r"\w[^{};#()\n]{0,200}+(?:\n\w[^{};#()\n]{0,200}+)?+"
    r"\((?:[^{};#\n]|\n(?!\w)){0,1000}\)(?: const)?\s*+",
    comments=CommentStyle(between=re.compile(r"\s*(?:#\s*if|[A-Z_][A-Z\d_]+(?:\(.*\))?\s*$)")),
)
