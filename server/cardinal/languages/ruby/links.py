"""What a Ruby file requires and mixes in. A `require_relative`'s specifier starts with `./`."""

from __future__ import annotations

import re

from cardinal.languages.ruby.body import read_body
from cardinal.languages.ruby.conventions import (
    HELPERS,
    SUPPORT_FILES,
    is_helper,
    patch_key,
    served_by,
)
from cardinal.syntax.links.facts import Import, SourceFile, Surface, span_of

__all__ = ["read_body", "read_manifest", "read_surface"]

_REQUIRE = re.compile(
    rb"""\b(?P<verb>require_relative|require|autoload)[ (]+(?::\w+,\s*)?"""
    rb"""(?P<expanded>File\.expand_path[ (])?["'](?P<path>[^"'#\n]+)["']"""
    rb"""(?(expanded), *(?P<from>__dir__|__FILE__))"""
)
_OPTION = re.compile(r"(?:^|\s)(?:--require|-r)[ =]?[\"']?([\w./-]+)")
# A helper's loop that requires every file in `support`.
_SUPPORT = re.compile(r"^[ \t]*+(?!#).{0,200}?\bsupport[\"'/, ]{1,5}\*", re.M)
_PATCH = re.compile(
    r"^[ \t]*+(?:::)?(?P<constant>[A-Z][\w:]*+)\.(?:send[ (]++:)?(?:include|extend|prepend)"
    r"[ ,(]++(?:::)?(?P<module>[A-Z][\w:]*+)",
    re.M,
)
_HELPER = re.compile(r"^[ \t]*+helper[ (]++(?:::)?([A-Z][\w:]*+)", re.M)


def read_manifest(path: str, text: str) -> Surface | None:
    """What a `.rspec` has every spec require."""
    return Surface(traits={"requires": _OPTION.findall(text)})


def read_surface(source: SourceFile) -> Surface:
    parsed = source.parsed
    assert parsed is not None
    surface = Surface()
    find = parsed.tree.root_node.descendant_for_byte_range
    for required in _REQUIRE.finditer(parsed.source):
        verb, path = find(*required.span("verb")), find(*required.span("path"))
        if verb is None or path is None or verb.type != "identifier":
            continue
        is_relative = required["from"] or required["verb"] == b"require_relative"
        start = "./" if is_relative else ""
        written = parsed.text(path)
        # A path is taken from `__FILE__` as if the file were a folder.
        written = written.removeprefix("../") if required["from"] == b"__FILE__" else written
        surface.imports.append(Import(start + written, span_of(parsed, path)))
    if source.path.endswith("_helper.rb") and (support := _SUPPORT.search(source.text)):
        line = source.text.count("\n", 0, support.start()) + 1
        surface.imports.append(Import(SUPPORT_FILES, (line, 0, 0), optional=True, kind="setup"))
    surface.traits["requires"] = [each.specifier for each in surface.imports]
    _add_mixins(surface, source)
    return surface


def _add_mixins(surface: Surface, source: SourceFile) -> None:
    """Note the modules that this file mixes into classes of other files, and into views."""
    for patch in _PATCH.finditer(source.text):
        constant = patch["constant"].replace("::", ".")
        surface.traits.setdefault(patch_key(constant), []).append(
            patch["module"].replace("::", ".")
        )
        surface.provides.append(patch_key(constant))
    helpers = [each.replace("::", ".") for each in _HELPER.findall(source.text)]
    if is_helper(source.path):
        helpers.append(served_by(source.path) + "Helper")
    if helpers:
        surface.traits[HELPERS] = helpers
        surface.provides.append(HELPERS)
