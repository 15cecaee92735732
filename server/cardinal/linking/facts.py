"""Read a file's link facts. These functions run in a parse worker."""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from importlib import import_module
from types import ModuleType

from cardinal.languages import DOCS, LANGUAGES, family_of, language_of, load, manifest_family
from cardinal.linking.runnable import holds_tests
from cardinal.store.links import encode_outline
from cardinal.syntax.links.cutouts import adapt
from cardinal.syntax.links.facts import (
    RUNNER_SETUP,
    Body,
    BufferFacts,
    ModuleFacts,
    SourceFile,
    Surface,
    checksum_of,
)
from cardinal.syntax.links.loose_names import loose_names
from cardinal.workspace.roles import Role, role_of

# Like a language's parts, frameworks build on this package, and so are loaded by name.
_READ_FRAMEWORKS = "cardinal.frameworks:read_frameworks"


@cache
def extractor(family: str) -> ModuleType:
    """The module `links` in a family's folder. It defines:

    - `read_surface(source: SourceFile) -> Surface`
    - `read_body(source: SourceFile) -> Body`
    - `read_manifest(path: str, text: str) -> Surface | None`, if the family has manifests
    """
    return import_module(f"cardinal.languages.{family}.links")


def module_facts(source: SourceFile, role: Role) -> ModuleFacts | None:
    """A file's imports and exports, or a manifest's settings. None if it cannot name code."""
    path, text, parsed = source.path, source.text, source.parsed
    family = family_of(parsed.language if parsed else language_of(path, text))
    if family and (parsed or family == DOCS):
        surface = extractor(family).read_surface(source)
        if family == DOCS:
            return ModuleFacts(family, checksum_of(text), surface)
        for definition in source.outline.definitions:
            if definition.kind != "window":
                surface.definitions.setdefault(definition.qualified_name, definition.kind)
        is_template = parsed is not None and LANGUAGES[parsed.language].is_template
        is_runnable = not is_template and holds_tests(path, role, surface.definitions)
        has_tests = "test" in surface.definitions.values()
        # A file may turn out to be a test's through the module that declares it.
        is_runnable = is_runnable or (has_tests and role == "source")
        if is_runnable:
            surface.imports.append(RUNNER_SETUP)
        surface.definitions.update((f.qualified_name, f.kind) for f in source.outline.fields)
        return ModuleFacts(family, checksum_of(text), surface, is_runnable, has_tests)
    if family := manifest_family(path):
        read_manifest = getattr(extractor(family), "read_manifest", None)
        if read_manifest and (surface := read_manifest(path, text)):
            return ModuleFacts("", checksum_of(text), surface)
    # A template for plain text ends like a document.
    is_inert = role in ("generated", "vendored") or (role == "docs" and "template" not in path)
    return None if is_inert else ModuleFacts("", checksum_of(text), Surface())


def facts_to_store(source: SourceFile, role: Role) -> ModuleFacts | None:
    """`module_facts`, for a file whose body will be read later."""
    facts = module_facts(source, role)
    return facts and replace(facts, encoded_outline=encode_outline(source.outline, facts.checksum))


def body_facts(family: str, source: SourceFile) -> Body:
    body: Body = extractor(family).read_body(source) if family else Body()
    if source.parsed and source.parsed.origins:
        adapt(body, source.parsed.origins.cutout)
    # Another project's code knows nothing of this one's routes and names.
    if family != DOCS and role_of(source.path) != "vendored":
        load(_READ_FRAMEWORKS)(family, source, body)
        body.loose_names = loose_names(source, body)
    body.settled.clear()
    return body


def buffer_facts(source: SourceFile, role: Role) -> BufferFacts | None:
    """Both stages at once, for text that is not on disk."""
    module = module_facts(source, role)
    if module is None:
        return None
    has_errors = source.parsed is not None and source.parsed.tree.root_node.has_error
    source = replace(source, known_surface=lambda: module.surface)
    return BufferFacts(module, body_facts(module.family, source), has_errors)
