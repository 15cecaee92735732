"""Tell by their paths the files that repeat a project's words without being its logic."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cardinal.languages import language_for
from cardinal.workspace.roles import role_of

_FOLDER = re.compile(
    r"(^|/)(_?locales?|i18n|l10n|lang|langs|languages|translations?|messages|intl|nls)/", re.I
)
_LOCALE = r"(?:[a-z]{2}|[a-z]{2,3}[-_@](?:[A-Z]{2}|[A-Za-z]{4}|[a-z]{2}|\d{3})(?:[-_]\w{2,8})?)"
# As the whole of a folder's or a file's name, or as the last part of the file's.
_HAS_LOCALE = re.compile(rf"(^|/){_LOCALE}/|(^|[/._-]){_LOCALE}\.\w+$")
_DATA = re.compile(r"\.(json5?|ya?ml|toml|ini|properties|xml|php|js|ts)$")
_ALWAYS = re.compile(
    r"\.(pot?|arb|ftl|xliff?|xlf|resx|strings|stringsdict|xcstrings)$"
    r"|/values[^/]*/strings\.xml$|(^|/)[mM]essages[^/]*\.properties$"
)
_ENGLISH = re.compile(r"(^|[/._-])(en|Base)([-_][A-Za-z]{2})?[/.]|\.pot$|/values/")
_ANY_LOCALE = re.compile(rf"[/._-]{_LOCALE}[/.]")
_PAGE = re.compile(r"\.(html?|[jt]sx)$")
_ASSET = re.compile(
    r"(^|/)(vendors|bower_components)/|[.-](min|bundle|pack)\.(js|css)$"
    r"|[-._]v?\d+\.\d+\.\d+[^/]*\.(js|css)$"
)


def is_translation(path: str) -> bool:
    if _ALWAYS.search(path):
        return True
    folder = _FOLDER.search(path)
    if not folder or not _DATA.search(path):
        return False
    # Data in such a folder is always text to show. Code there may be what does the translating.
    return bool(_HAS_LOCALE.search(path[folder.end() :])) or path.endswith((".json", ".yml"))


def is_english_translation(path: str) -> bool:
    """Whether a translation file is the one that the others are made from."""
    return bool(_ENGLISH.search(path)) or not _ANY_LOCALE.search(f"/{path}")


def is_page(path: str) -> bool:
    """Whether it is a page, a template or a component of the shipped code."""
    is_markup = language_for(path).is_embedded or _PAGE.search(path) is not None
    return is_markup and role_of(path) == "source"


def is_asset(path: str) -> bool:
    """Whether it is a library's script or style sheet, copied into the project."""
    return _ASSET.search(path) is not None


@dataclass(frozen=True, slots=True)
class PathKinds:
    """What the paths alone say."""

    paths: Sequence[str]
    # By the file's name without its last ending.
    by_stem: Mapping[str, Sequence[str]]
    translations: frozenset[str]
    # The translations, and the libraries that were copied in.
    clutter: frozenset[str]
    # The share of templates and components.
    front_end: float

    @classmethod
    def of(cls, paths: Sequence[str]) -> PathKinds:
        by_stem: dict[str, list[str]] = {}
        for path in paths:
            by_stem.setdefault(path.rpartition("/")[2].rpartition(".")[0], []).append(path)
        translations, assets = (frozenset(filter(is_, paths)) for is_ in (is_translation, is_asset))
        front_end = sum(map(is_page, paths)) / max(1, len(paths) - len(translations))
        return cls(paths, by_stem, translations, translations | assets, front_end)
