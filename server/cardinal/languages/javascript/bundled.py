"""Imports that only a bundler or a test runner sees: workers, patterns of files, and mocks."""

from __future__ import annotations

import re

from tree_sitter import Node

from cardinal.languages.javascript import nodes
from cardinal.languages.javascript.keys import GLOB, MOCK, variant_key
from cardinal.syntax.links.facts import Import, Surface, span_of
from cardinal.syntax.links.scopes import operands
from cardinal.syntax.tree import Parsed

_CALLEE = re.compile(
    rb"(?:URL|Worker|glob|globEager|context|register|importScripts|[mM]ock)(?=[(<])|import(?=\(\s*`)"
)
_VARIANT = re.compile(r"\.(?:ios|android|native|web)\.[jt]sx?$")
_SCRIPT = re.compile(r"\.[cm]?[jt]sx?$")
_GLOBS = ("import.meta.glob", "import.meta.globEager")
_WORKERS = ("Worker", "SharedWorker", "navigator.serviceWorker.register", "importScripts")
_MOCKS = ("jest.mock", "jest.doMock", "vi.mock", "vi.doMock")
# The filters of `require.context` that only ask for endings, such as `/\.(js|vue)$/`.
_ENDINGS = re.compile(r"/(?:\.[*+])?((?:\\\.\w+)*)\\\.\(?([\w|?]+)\)?\$/i?")


def add_bundled(surface: Surface, parsed: Parsed) -> None:
    if variant := _VARIANT.search(parsed.path):
        surface.provides.append(variant_key(parsed.path[: variant.start()]))
    root = parsed.tree.root_node
    for match in _CALLEE.finditer(parsed.source):
        callee = root.descendant_for_byte_range(*match.span())
        while callee and callee.parent and callee.parent.type in ("member_expression", "import"):
            callee = callee.parent
        call = callee and callee.parent
        listed = call and call.child_by_field_name("arguments")
        if callee and listed and callee.end_byte == match.end() and operands(listed):
            surface.imports += _imports(parsed, parsed.text(callee), operands(listed))


def _imports(parsed: Parsed, callee: str, arguments: list[Node]) -> list[Import]:
    first, *rest = arguments
    text = nodes.literal_text(parsed, first) or ""
    line, column, length = span_of(parsed, first)
    statement = Import("", (line, column + 1, max(length - 2, 0)), optional=True)
    is_beside = callee == "URL" and [parsed.text(each) for each in rest] == ["import.meta.url"]
    if (is_beside or callee in _WORKERS) and _SCRIPT.search(text) and ":" not in text:
        # A URL is relative without a dot, but bundlers also take aliases. A server has `public`.
        prefixes = {".": ("",), "/": ("", "/public", "/static")}.get(text[0], ("./", ""))
        return [statement._replace(specifier=prefix + text) for prefix in prefixes]
    if callee in _GLOBS:
        written = operands(first) if first.type == "array" else [first]
        patterns = filter(None, (nodes.literal_text(parsed, each) for each in written))
        return [statement._replace(specifier=GLOB + "\n".join(patterns))]
    if callee == "require.context" and text:
        return [statement._replace(specifier=GLOB + each) for each in _context(parsed, text, rest)]
    if callee == "import" and not text and (pattern := _with_wildcards(parsed, first)):
        # Which of the files it loads is only known when it runs.
        return [statement._replace(specifier=GLOB + pattern, kind="include")]
    # A factory takes the place of the file in `__mocks__`.
    if callee in _MOCKS and text and not any(each.type in nodes.FUNCTIONS for each in rest):
        return [statement._replace(specifier=MOCK + text, kind="setup")]
    return []


def _context(parsed: Parsed, folder: str, options: list[Node]) -> list[str]:
    written = [parsed.text(each) for each in options]
    below = f"{folder.removesuffix('/')}/{'' if written[:1] == ['false'] else '**/'}*"
    if len(written) < 2:
        return [below]
    if (endings := _ENDINGS.fullmatch(written[1])) is None:
        return []
    # `jsx?` is `js` or `jsx`.
    both = (re.sub(r"(\w)\?", kept, each) for each in endings[2].split("|") for kept in ("", r"\1"))
    return [below + endings[1].replace("\\", "") + ".{" + ",".join(dict.fromkeys(both)) + "}"]


def _with_wildcards(parsed: Parsed, template: Node) -> str:
    """`./locales/*.js` for a template with a hole. Without an ending it says too little."""
    parts = template.named_children if template.type == "template_string" else []
    pattern = "".join("*" if p.type == "template_substitution" else parsed.text(p) for p in parts)
    return pattern if re.search(r"\.\w+$", pattern) and not pattern.startswith("*") else ""
