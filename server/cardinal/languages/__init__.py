"""The list of languages, and which one a file is written in.

This module and each folder's `__init__` import nothing else of Cardinal, so every layer may use
them. A folder's other modules load when a file of its language is met.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache, lru_cache
from importlib import import_module
from typing import Any

from cardinal.languages.record import ANY_NOTATION, Claim, Grammar, Language

# Each of these folders defines `LANGUAGES`. Where two claim a file, the earlier has it.
FOLDERS = (
    "angular",
    "astro",
    "blade",
    "c",
    "csharp",
    "dart",
    "data",
    "docs",
    "ejs",
    "elixir",
    "erb",
    "go",
    "haml",
    "java",
    "javascript",
    "jinja",
    "kotlin",
    "lua",
    "notebook",
    "php",
    "python",
    "razor",
    "ruby",
    "rust",
    "scala",
    "shell",
    "sql",
    "svelte",
    "swift",
    "thymeleaf",
    "twig",
    "vue",
)

TEXT = Language("text", notation=ANY_NOTATION)
# The family of documents, which cite code and do not depend on it.
DOCS = "docs"

_PLAIN_PROSE = (".txt", ".adoc")
_SHEBANG = re.compile(r"#! ?(?:\S*/)?(?:env +(?:-\S+ +)*)?([a-z]+)")
_ALL = [each for name in FOLDERS for each in import_module(f"{__name__}.{name}").LANGUAGES]


def _by(keys: Callable[[Language], Iterable[str]]) -> Mapping[str, Language]:
    table: dict[str, Language] = {}
    for language in (*_ALL, TEXT):
        for key in keys(language):
            if table.setdefault(key, language) is not language:
                raise ValueError(f"Both {table[key].name} and {language.name} list {key}")
    return table


LANGUAGES = _by(lambda language: [language.name])
GRAMMARS: Mapping[str, Grammar] = {each.name: each for one in _ALL for each in one.grammars}
# The languages that have a grammar, and so definitions.
CODE_LANGUAGES = frozenset(language.name for language in _ALL if language.grammars)

_BY_ALIAS = _by(lambda language: language.aliases)
_BY_ENDING = _by(lambda language: language.endings)
_BY_FILE_NAME = _by(lambda language: language.file_names)
_BY_INTERPRETER = _by(lambda language: language.interpreters)
_CLAIMS: list[tuple[Claim, Language]] = [
    (claim, language) for language in _ALL for claim in language.claims
]
_CLAIMED = {claim.ending for claim, _ in _CLAIMS}
_BY_MANIFEST = _by(lambda language: language.manifests)


def language_for(path: str, text: str = "") -> Language:
    """A file's language. `text` settles scripts without an ending, and endings that two share."""
    name = path.rpartition("/")[2].lower()
    if name in _BY_FILE_NAME:
        return _BY_FILE_NAME[name]
    for ending in _endings(name):
        for claim, claimant in _CLAIMS if ending in _CLAIMED else ():
            fits = claim.ending == ending and re.search(claim.path, path)
            if fits and re.search(claim.mark, "\n" + text):
                return claimant
        if ending in _BY_ENDING:
            return _BY_ENDING[ending]
    shebang = _SHEBANG.match(text)
    return _BY_INTERPRETER.get(shebang[1], TEXT) if shebang else TEXT


def language_of(path: str, text: str = "") -> str:
    """The name of a file's language."""
    return language_for(path, text).name


def is_prose(path: str) -> bool:
    """Whether a file is a document, be it one that is split at its headings or not."""
    language = language_for(path)
    return bool(language.sections) or (language is TEXT and path.lower().endswith(_PLAIN_PROSE))


def language_named(word: str) -> Language | None:
    """The language that a person means by a name, an alias or an ending."""
    word = word.lower()
    return LANGUAGES.get(word) or _BY_ALIAS.get(word) or _BY_ENDING.get("." + word.lstrip("."))


def family_of(language: str) -> str | None:
    """The family that links a language, or None if its dependents are not followed."""
    return LANGUAGES.get(language, TEXT).family or None


def manifest_family(path: str) -> str | None:
    """The family for which a file of this name may be a manifest."""
    name = path.rpartition("/")[2]
    keys = (name, *(f"*{ending}" for ending in _endings(name)))
    return next((_BY_MANIFEST[key].family for key in keys if key in _BY_MANIFEST), None)


@cache
def callable_families(family: str) -> frozenset[str]:
    """The families that this one can call by name, and that can call it. It is among them."""
    runtimes = {each.runtime for each in _ALL if each.family == family and each.runtime}
    return frozenset({family, *(e.family for e in _ALL if e.family and e.runtime in runtimes)})


@cache
def load(hook: str) -> Any:
    """What a record names as `module:attribute`."""
    module, _, attribute = hook.partition(":")
    return getattr(import_module(module), attribute)


@lru_cache(64)
def _endings(name: str) -> tuple[str, ...]:
    """From the longest to the shortest: `.html.erb`, then `.erb`."""
    return tuple(name[at:] for at, character in enumerate(name) if character == ".")
