"""The modules and `use` declarations of a Rust file, and Cargo's manifests.

A specifier is `scope|a::b`, where `scope` is the qualified name of the inline module in which the
path is written, with a final dot, or "". Bindings and traits are keyed within that scope too.
"""

from __future__ import annotations

import posixpath
import re
import tomllib
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from cardinal.languages.rust.keys import FOLDER_MODULES, crate_key
from cardinal.languages.rust.testing import is_test_attribute
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import UNKNOWN, Expression
from cardinal.syntax.links.facts import Import, Reference, SourceFile, Surface, span_of
from cardinal.syntax.links.scopes import operands
from cardinal.syntax.links.well_known import TEST_MODULE
from cardinal.syntax.tree import Parsed

_PATH_ATTRIBUTE = re.compile(r'#\[path\s*=\s*"([^"]+)"')
PATH_WORDS = ("crate", "self", "super")


def read_manifest(path: str, text: str) -> Surface | None:
    """A package's library, the roots of its other crates, and its renamed dependencies."""
    try:
        manifest = tomllib.loads(text)
        library = manifest.get("lib", {})
        name = library.get("name") or manifest["package"]["name"]
        targets = [
            each for kind in ("bin", "test", "example", "bench") for each in manifest.get(kind, ())
        ]
        traits = {
            "library": str(library.get("path", "src/lib.rs")),
            "roots": [str(each["path"]) for each in targets if "path" in each],
            "renamed": {
                alias.replace("-", "_"): str(settings["package"])
                for section in ("dependencies", "dev-dependencies")
                for alias, settings in manifest.get(section, {}).items()
                if isinstance(settings, dict) and "package" in settings
            },
        }
        return Surface(traits=traits, provides=[crate_key(name)])
    except (ValueError, LookupError, AttributeError, TypeError, RecursionError):
        return None


class _Use(NamedTuple):
    path: list[str]
    # The last segment that is written, and the name that it binds, which is `*` for a glob.
    node: Node
    alias: str

    def expression(self, scope: str) -> Expression:
        *modules, name = self.path
        if not modules or self.alias == "*" or name in PATH_WORDS:
            return x.module(f"{scope}|{'::'.join(self.path)}")
        return x.member(x.module(f"{scope}|{'::'.join(modules)}"), name)


def uses_in(parsed: Parsed, declaration: Node) -> Iterator[_Use]:
    """Flatten a `use` tree, or an `extern crate`."""

    def segments(node: Node | None) -> list[str]:
        return re.findall(r"\w+", parsed.text(node).replace("r#", "")) if node else []

    root = declaration.child_by_field_name("argument") or declaration
    pending: list[tuple[list[str], Node]] = [([], root)]
    for prefix, node in pending:
        alias = node.child_by_field_name("alias")
        written = node.child_by_field_name("path" if node != declaration else "name")
        if node.type in ("use_list", "scoped_use_list"):
            members = operands(node.child_by_field_name("list") or node)
            pending += [(prefix + segments(written), member) for member in members]
            continue
        last = written if written and (alias or node == declaration) else node
        path = prefix + segments(last)
        path = path[:-1] if prefix and path[-1] == "self" else path
        if path:
            name = "*" if node.type == "use_wildcard" else parsed.text(alias) if alias else path[-1]
            yield _Use(path, last.child_by_field_name("name") or last, name)


def read_surface(source: SourceFile) -> Surface:
    return _read(source)[0]


def imports_of_tests(source: SourceFile) -> list[Reference]:
    """What inline tests import. It is no import of the shipped code around them."""
    return [
        Reference(
            x.member(x.module(each.specifier), each.name)
            if each.name
            else x.module(each.specifier),
            each.specifier_span,
            "import",
        )
        for each in _read(source)[1]
    ]


def _read(source: SourceFile) -> tuple[Surface, list[Import]]:
    parsed = source.parsed
    assert parsed is not None
    surface = Surface()
    of_tests: list[Import] = []
    pending = [("", parsed.tree.root_node, False)]
    for scope, parent, in_test in pending:
        file, is_marked = "", False
        for node in parent.named_children:
            name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
            if node.type == "attribute_item" or node.is_extra:
                written = _PATH_ATTRIBUTE.match(parsed.text(node))
                file = written[1] if written else file
                is_marked = is_marked or is_test_attribute(parsed, node)
                continue
            if (
                node.type == "inner_attribute_item"
                and not scope
                and is_test_attribute(parsed, node)
            ):
                surface.provides.append(TEST_MODULE + source.path.removesuffix(".rs"))
            if node.type in ("use_declaration", "extern_crate_declaration"):
                for use in uses_in(parsed, node):
                    imported = _add_use(surface, parsed, scope, use)
                    (of_tests if in_test else surface.imports).append(imported)
            elif node.type == "foreign_mod_item" and body:
                pending.append((scope, body, in_test))
            elif node.type == "mod_item" and name and body:
                pending.append((f"{scope}{parsed.text(name)}.", body, in_test or is_marked))
            elif node.type == "mod_item" and name:
                module = parsed.text(name).removeprefix("r#")
                surface.traits.setdefault(f"mod {scope}{module}", []).append(file)
                if in_test or is_marked:
                    surface.provides.append(TEST_MODULE + _stem(source.path, scope, module, file))
                else:
                    surface.imports.append(Import(f"{scope}|{module}", span_of(parsed, name)))
            file, is_marked = "", False
    return surface, of_tests


def _stem(path: str, scope: str, module: str, written: str) -> str:
    """The path of a module that `path` declares, without `.rs` or `/mod.rs`."""
    folder, _, file = path.rpartition("/")
    below = (
        folder if file in FOLDER_MODULES or (written and not scope) else path.removesuffix(".rs")
    )
    stem = posixpath.join(below, scope.replace(".", "/"), written.removesuffix(".rs") or module)
    return posixpath.normpath(stem).removesuffix("/mod")


def _add_use(surface: Surface, parsed: Parsed, scope: str, use: _Use) -> Import:
    """Note what `use` binds, and return what it imports."""
    expression, span = use.expression(scope), span_of(parsed, use.node)
    if use.alias == "*":
        surface.traits.setdefault(f"globs {scope}", []).append(expression[1])
    elif use.path != [use.alias]:
        # Under different `cfg`s, one name may be bound several times.
        bound = surface.bindings.get(scope + use.alias, UNKNOWN)
        surface.bindings[scope + use.alias] = x.union((bound, expression))
    if expression[0] == x.MODULE:
        return Import(expression[1], span)
    return Import(expression[1][1], span, expression[2], span)
