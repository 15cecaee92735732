"""The modules and `use` declarations of a Rust file, and Cargo's manifests.

A specifier is `scope|a::b`, where `scope` is the qualified name of the inline module in which the
path is written, with a final dot, or "". Bindings and traits are keyed within that scope too.
"""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from cardinal.languages.rust.keys import crate_key
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import UNKNOWN, Expression
from cardinal.syntax.links.facts import Import, SourceFile, Surface, span_of
from cardinal.syntax.links.scopes import operands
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
    parsed = source.parsed
    assert parsed is not None
    surface = Surface()
    pending = [("", parsed.tree.root_node)]
    for scope, parent in pending:
        file = ""
        for node in parent.named_children:
            name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
            if node.type == "attribute_item" or node.is_extra:
                written = _PATH_ATTRIBUTE.match(parsed.text(node))
                file = written[1] if written else file
                continue
            if node.type in ("use_declaration", "extern_crate_declaration"):
                for use in uses_in(parsed, node):
                    _add_use(surface, parsed, scope, use)
            elif node.type == "foreign_mod_item" and body:
                pending.append((scope, body))
            elif node.type == "mod_item" and name and body:
                pending.append((f"{scope}{parsed.text(name)}.", body))
            elif node.type == "mod_item" and name:
                module = parsed.text(name).removeprefix("r#")
                surface.traits.setdefault(f"mod {scope}{module}", []).append(file)
                surface.imports.append(Import(f"{scope}|{module}", span_of(parsed, name)))
            file = ""
    return surface


def _add_use(surface: Surface, parsed: Parsed, scope: str, use: _Use) -> None:
    expression, span = use.expression(scope), span_of(parsed, use.node)
    if expression[0] == x.MODULE:
        surface.imports.append(Import(expression[1], span))
    else:
        surface.imports.append(Import(expression[1][1], span, expression[2], span))
    if use.alias == "*":
        surface.traits.setdefault(f"globs {scope}", []).append(expression[1])
    elif use.path != [use.alias]:
        # Under different `cfg`s, one name may be bound several times.
        bound = surface.bindings.get(scope + use.alias, UNKNOWN)
        surface.bindings[scope + use.alias] = x.union((bound, expression))
