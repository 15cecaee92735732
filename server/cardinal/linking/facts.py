"""Read a file's link facts. These functions run in a parse worker."""

from __future__ import annotations

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from cardinal.languages import DOCS, family_of, language_of, manifest_family
from cardinal.linking.runnable import holds_tests
from cardinal.syntax.facts import Outline
from cardinal.syntax.links.facts import Body, BufferFacts, ModuleFacts, SourceFile, checksum_of

if TYPE_CHECKING:
    from cardinal.syntax.tree import Parsed


def extractor(family: str) -> ModuleType:
    """The module `links` in a family's folder. It defines:

    - `read_surface(source: SourceFile) -> Surface`
    - `read_body(source: SourceFile) -> Body`
    - `read_manifest(path: str, text: str) -> Surface | None`, if the family has manifests
    """
    return import_module(f"cardinal.languages.{family}.links")


def module_facts(
    path: str, text: str, parsed: Parsed | None, outline: Outline
) -> ModuleFacts | None:
    """A file's imports and exports, or a manifest's settings. None for any other file."""
    family = family_of(parsed.language if parsed else language_of(path, text))
    if family and (parsed or family == DOCS):
        surface = extractor(family).read_surface(SourceFile(path, text, parsed, outline))
        if family != DOCS:
            for definition in outline.definitions:
                if definition.kind != "window":
                    surface.definitions.setdefault(definition.qualified_name, definition.kind)
        is_runnable = family != DOCS and holds_tests(path, surface.definitions)
        surface.definitions.update((each.qualified_name, each.kind) for each in outline.fields)
        return ModuleFacts(family, checksum_of(text), surface, is_runnable)
    if family := manifest_family(path):
        read_manifest = getattr(extractor(family), "read_manifest", None)
        if read_manifest and (surface := read_manifest(path, text)):
            return ModuleFacts("", checksum_of(text), surface)
    return None


def body_facts(family: str, source: SourceFile) -> Body:
    body: Body = extractor(family).read_body(source)
    return body


def buffer_facts(
    path: str, text: str, parsed: Parsed | None, outline: Outline
) -> BufferFacts | None:
    """Both stages at once, for text that is not on disk."""
    module = module_facts(path, text, parsed, outline)
    if module is None:
        return None
    source = SourceFile(path, text, parsed, outline)
    body = body_facts(module.family, source) if module.family else Body()
    return BufferFacts(module, body, parsed is not None and parsed.tree.root_node.has_error)
