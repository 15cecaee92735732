"""Languages that import one another form a family, which has one extractor and one resolver.

A family exists once `cardinal.languages.FAMILY.links` does. That module defines:

- `read_surface(source: SourceFile) -> Surface`
- `read_body(source: SourceFile) -> Body`
- `read_manifest(path: str, text: str) -> Surface | None`, if the family has manifests below

and `cardinal.languages.FAMILY.resolver` defines `RESOLVER`, a subclass of `Resolver`.
"""

from __future__ import annotations

import importlib
import importlib.util
import re
from functools import cache
from types import ModuleType

from cardinal.syntax.languages import CODE_LANGUAGES

DOCS = "docs"

# Any other language with a grammar is a family of its own name.
_FAMILIES = {
    **dict.fromkeys(("typescript", "javascript", "vue", "svelte", "astro"), "javascript"),
    **dict.fromkeys(("c", "cpp"), "c"),
    **dict.fromkeys(("markdown", "rst"), DOCS),
}
_MANIFESTS = re.compile(
    r"(?P<go>go\.(mod|work))"
    r"|(?P<rust>Cargo\.toml)"
    r"|(?P<php>composer\.json)"
    r"|(?P<csharp>.*\.csproj)"
    r"|(?P<c>CMakeLists\.txt|compile_commands\.json|compile_flags\.txt"
    r"|(GNU)?[Mm]akefile(\.am)?|meson\.build)"
    r"|(?P<python>pyproject\.toml|setup\.cfg)"
    # A tsconfig may extend a JSON file of any name.
    r"|(?P<javascript>.*\.jsonc?)"
)


def family_of(language: str) -> str | None:
    """The family that links a language, or None if there is none."""
    family = _FAMILIES.get(language, language if language in CODE_LANGUAGES else None)
    return family if family and _exists(family) else None


def manifest_family(path: str) -> str | None:
    """The family for which a file of this name may be a manifest."""
    match = _MANIFESTS.fullmatch(path.rpartition("/")[2])
    return match.lastgroup if match and match.lastgroup and _exists(match.lastgroup) else None


def extractor(family: str) -> ModuleType:
    return importlib.import_module(f"cardinal.languages.{family}.links")


@cache
def _exists(family: str) -> bool:
    return importlib.util.find_spec(f"cardinal.languages.{family}.links") is not None
