"""`.llmnav/config.json`: every key with its default and its rule."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from cardinal.cards import vocabulary as words
from cardinal.cards.findings import CONFIG, Finding
from cardinal.cards.jsontext import JsonText
from cardinal.cards.shapes import (
    PATH_OR_ROOT,
    REPOSITORY_ID,
    SAFE_PATH,
    SHARE,
    Boolean,
    Choice,
    Fault,
    Items,
    JsonKey,
    Number,
    Object,
    String,
    fold,
    is_safe_path,
    to_finding,
)
from cardinal.errors import CardinalError

_EXTENSIONS = (
    ".ts .tsx .js .jsx .mjs .cjs .go .rs .py .java .kt .kts .c .cc .cpp .h .hpp .cs .swift .dart"
    " .php .rb .sh .bash .zsh .sql .svelte .astro .vue"
)
_DIRECTORIES = (
    ".git .hg .svn .idea .vscode node_modules vendor dist build coverage .next .nuxt .svelte-kit"
    " .astro .turbo .cache .bun-cache .pnpm-store target bin obj"
)
_GENERIC_PHRASES = "service manager handler helper utility util data process logic common shared"
_VAGUE_WORDS = "handle handles manage manages process processes utility helper service"
_CONTROL_STATE = (
    ".transactions config.json generation-transaction.json generation.lock ids.jsonl order.lock"
)


def _is_cache_folder(path: str) -> bool:
    parts = posixpath.normpath(path).split("/")
    is_inside = is_safe_path(path) and path.startswith(".llmnav/") and len(parts) > 1
    return is_inside and parts[1] not in _CONTROL_STATE.split()


def _is_exact_path(path: str) -> bool:
    is_glob = re.search(r"[][*?{}]", path)
    return is_safe_path(path) and posixpath.normpath(path) == path and not is_glob


def _is_reason(text: str) -> bool:
    return len(text.strip()) >= 12 and len(text) <= 280


def _additions(pattern: str, taken: Collection[str]) -> Items:
    wanted = "a lower-case name that is not built in or reserved"
    return Items(String(wanted, pattern, lambda name: name not in taken))


_TEXTS = Items(String())
_STABILITIES = Items(Choice(words.STABILITIES))
_COVERAGE_RULE = Object(
    {
        "name": JsonKey(String(), "Names the rule in messages."),
        "match": JsonKey(
            Items(String(), False), "Globs of the files that need a card.", None, True
        ),
        "scope": JsonKey(Choice(tuple(words.SCOPES)), "The scope that the card must have."),
        "requiredFields": JsonKey(
            Items(Choice(words.KEYS)), "Keys that some card there must fill."
        ),
    }
)
_DISPOSITION = Object(
    {
        "path": JsonKey(
            String('one exact path inside the repository, without "./"', accepts=_is_exact_path),
            "The file that needs no card.",
            is_required=True,
        ),
        "reason": JsonKey(
            String("12 to 280 characters", accepts=_is_reason),
            "Why it needs none.",
            is_required=True,
        ),
    }
)
_BYTE_LIMITS = Object(
    {
        scope: JsonKey(Number(100), f"The most UTF-8 bytes in a {scope} card.", default)
        for scope, default in (("file", 400), ("module", 1200), ("symbol", 900))
    }
)
_LINT = Object(
    {
        "maxRoleLength": JsonKey(Number(40), "The most characters in a role.", 180),
        "minSearchTerms": JsonKey(Number(0), "The fewest phrases in a `search`.", 2),
        "maxSearchTerms": JsonKey(Number(1), "The most phrases in a `search`.", 6),
        "maxInvariants": JsonKey(Number(0), "The most invariants on a card.", 4),
        "maxEffects": JsonKey(Number(0), "The most effects on a card.", 6),
        "maxRelations": JsonKey(Number(0), "The most relations on a card.", 6),
        "maxBlockBytes": JsonKey(_BYTE_LIMITS, "Size limits, by scope."),
        "maxSemanticRatio": JsonKey(SHARE, "The largest share of the source that is cards.", 0.015),
        "minimumSourceBytesForRatio": JsonKey(
            Number(0), "Smaller sources have no such limit.", 50000
        ),
        "searchTermSaturation": JsonKey(SHARE, "The largest share of cards with one phrase.", 0.05),
        "minimumCardsForSaturation": JsonKey(Number(1), "Fewer cards have no such limit.", 20),
        "genericSearchTerms": JsonKey(
            _TEXTS, "Phrases that are refused.", _GENERIC_PHRASES.split()
        ),
        "vagueRoleWords": JsonKey(
            _TEXTS, "Words that make a short role vague.", _VAGUE_WORDS.split()
        ),
        "strictRisks": JsonKey(
            _TEXTS, "Risks that need an invariant and a test.", ["auth", "money", "privacy"]
        ),
        "additionalEffects": JsonKey(
            _additions("[a-z][a-z0-9.-]*", words.EFFECTS), "More kinds of effect.", []
        ),
        "additionalRisks": JsonKey(_additions("[a-z][a-z0-9.-]*", words.RISKS), "More risks.", []),
        "additionalRelations": JsonKey(
            _additions("[a-z][a-z0-9-]*", (*words.RELATIONS, *words.BANNED_RELATIONS)),
            "More types of relation.",
            [],
        ),
        "requireCanonicalOrder": JsonKey(Boolean(), "Whether keys must be in order.", True),
        "requireCanonicalFormatting": JsonKey(Boolean(), "Whether cards must be formatted.", True),
    }
)
_GENERATION = Object(
    {
        "cacheDirectory": JsonKey(
            String("a folder of its own below .llmnav/", accepts=_is_cache_folder),
            "Where llmnav keeps its cache. Cardinal leaves it alone.",
            ".llmnav/cache",
        ),
        "moduleDepth": JsonKey(Number(1, 6), "How many leading ID segments name a module.", 2),
        "searchShardSize": JsonKey(
            Number(0), "Splits llmnav's search index. Cardinal has none.", 0
        ),
        "repositoryCatalogStabilities": JsonKey(
            _STABILITIES, "The cards in the repository's catalog.", ["architecture"]
        ),
        "moduleCatalogStabilities": JsonKey(
            _STABILITIES, "The cards in a module's catalog.", ["architecture", "contract"]
        ),
    }
)
_EVALUATION = Object(
    {
        "queryFile": JsonKey(
            SAFE_PATH, "The queries that `eval` runs.", ".llmnav/eval/queries.jsonl"
        ),
        "minimumRecallAt1": JsonKey(SHARE, "The share that must be answered first.", 0.75),
        "minimumRecallAt5": JsonKey(SHARE, "The share that must be answered in the top five.", 0.9),
    }
)
_SHAPE = Object(
    {
        "$schema": JsonKey(String(), "The schema for editors.", "./schema/config.schema.json"),
        "version": JsonKey(Number(1, 1), "The version of this format.", 1),
        "repositoryId": JsonKey(REPOSITORY_ID, "Qualifies IDs across repositories.", "change-me"),
        "sourceRoots": JsonKey(Items(PATH_OR_ROOT, False), "The folders and files to scan.", ["."]),
        "includeExtensions": JsonKey(
            Items(String('an extension with its dot, such as ".ts"', r"\.[^/\\\s]*"), False),
            "The extensions to scan, in lower case.",
            _EXTENSIONS.split(),
        ),
        "excludeDirectories": JsonKey(_TEXTS, "Folder names to skip.", _DIRECTORIES.split()),
        "excludeFiles": JsonKey(
            _TEXTS,
            "Globs to skip, matched against the whole path.",
            ["*.min.js", "*.bundle.js", "*.generated.*", "*.gen.*"],
        ),
        "coverageRules": JsonKey(Items(_COVERAGE_RULE), "Files that must have cards.", []),
        "audit": JsonKey(
            Object({"dispositions": JsonKey(Items(_DISPOSITION), "Files that need no card.", [])}),
            "Settings of `audit`.",
        ),
        "graph": JsonKey(
            Object({"indexFiles": JsonKey(Items(SAFE_PATH), "Graphs made by other tools.", [])}),
            "Inputs to the card graph.",
        ),
        "lint": JsonKey(_LINT, "Limits and vocabularies of `check`."),
        "generation": JsonKey(_GENERATION, "Settings of `generate`."),
        "evaluation": JsonKey(_EVALUATION, "Settings of `eval`."),
    }
)


@dataclass(frozen=True, slots=True)
class CoverageRule:
    name: str
    globs: tuple[str, ...]
    scope: str | None
    required_keys: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Lint:
    max_role_length: int
    min_phrases: int
    max_phrases: int
    # For `invariant`, `effect` and `rel`.
    max_items: dict[str, int]
    # By scope.
    max_bytes: dict[str, int]
    max_ratio: float
    min_bytes_for_ratio: int
    max_saturation: float
    min_cards_for_saturation: int
    generic_phrases: frozenset[str]
    vague_words: frozenset[str]
    strict_risks: frozenset[str]
    # The built-in words, then the added ones.
    effects: tuple[str, ...]
    risks: tuple[str, ...]
    relations: tuple[str, ...]
    requires_order: bool
    requires_formatting: bool


@dataclass(frozen=True, slots=True)
class Config:
    repository_id: str
    source_roots: tuple[str, ...]
    extensions: frozenset[str]
    excluded_folders: frozenset[str]
    excluded_globs: tuple[str, ...]
    coverage_rules: tuple[CoverageRule, ...]
    # The reason for each path that needs no card.
    dispositions: dict[str, str]
    graph_inputs: tuple[str, ...]
    lint: Lint
    module_depth: int
    repository_stabilities: tuple[str, ...]
    module_stabilities: tuple[str, ...]
    query_file: str
    min_recall_at_1: float
    min_recall_at_5: float


class ConfigError(CardinalError):
    """The configuration is refused, so no card can be judged."""

    def __init__(self, findings: Sequence[Finding]) -> None:
        self.findings = tuple(findings)
        lines = (f"{f.path}:{f.span.line}:{f.span.column + 1} {f.message}" for f in findings)
        super().__init__("\n".join(("Correct the card configuration:", *lines)))


def parse_config(text: str) -> Config:
    """Read the file's text, which may be empty. Raises `ConfigError` with every fault."""
    document = JsonText(text or "{}")
    if document.fault:
        raise ConfigError([Finding(words.CONFIG_PATH, CONFIG, *document.fault)])
    faults = list(_SHAPE.faults(document.value, ()))
    if not faults:
        settings = _SHAPE.with_defaults(document.value)
        faults = list(_contradictions(settings, document.value.get("lint", {})))
    if faults:
        raise ConfigError([to_finding(f, document, words.CONFIG_PATH, CONFIG) for f in faults])
    return _to_config(settings)


@lru_cache(maxsize=4)
def salvage_config(text: str) -> Config:
    """The configuration without any faulty keys, for those who must go on despite them."""
    given = JsonText(text).value
    sound = {}
    for key, value in given.items() if isinstance(given, dict) else ():
        with suppress(ConfigError):
            parse_config(json.dumps({key: value}))
            sound[key] = value
    return parse_config(json.dumps(sound))


def default_settings() -> dict[str, Any]:
    """Every key with its default, as the file would hold them."""
    return _SHAPE.with_defaults({})


def config_schema() -> dict[str, Any]:
    """The file's JSON Schema."""
    draft = "http://json-schema.org/draft-07/schema#"
    return {"$schema": draft, "title": "llmnav/1 card configuration", **_SHAPE.schema()}


def _contradictions(settings: dict[str, Any], given_lint: dict[str, Any]) -> Iterator[Fault]:
    lint = settings["lint"]
    low, high = lint["minSearchTerms"], lint["maxSearchTerms"]
    if low > high and "minSearchTerms" in given_lint:
        yield Fault(("lint", "minSearchTerms"), f"must not exceed maxSearchTerms, which is {high}.")
    elif low > high:
        yield Fault(("lint", "maxSearchTerms"), f"must be at least minSearchTerms, which is {low}.")
    risks = Choice((*words.RISKS, *lint["additionalRisks"]))
    for index, risk in enumerate(lint["strictRisks"]):
        yield from risks.faults(risk, ("lint", "strictRisks", index))
    seen = set()
    for index, disposition in enumerate(settings["audit"]["dispositions"]):
        path = fold(disposition["path"])
        if path in seen:
            yield Fault(("audit", "dispositions", index, "path"), "is listed twice. Remove one.")
        seen.add(path)


def _to_config(settings: dict[str, Any]) -> Config:
    generation, evaluation = settings["generation"], settings["evaluation"]
    return Config(
        repository_id=settings["repositoryId"],
        source_roots=tuple(map(posixpath.normpath, settings["sourceRoots"])),
        extensions=frozenset(settings["includeExtensions"]),
        excluded_folders=frozenset(settings["excludeDirectories"]),
        excluded_globs=tuple(settings["excludeFiles"]),
        coverage_rules=tuple(
            CoverageRule(
                rule.get("name", ", ".join(rule["match"])),
                tuple(rule["match"]),
                rule.get("scope"),
                tuple(rule.get("requiredFields", ())),
            )
            for rule in settings["coverageRules"]
        ),
        dispositions={item["path"]: item["reason"] for item in settings["audit"]["dispositions"]},
        graph_inputs=tuple(map(posixpath.normpath, settings["graph"]["indexFiles"])),
        lint=_to_lint(settings["lint"]),
        module_depth=int(generation["moduleDepth"]),
        repository_stabilities=tuple(generation["repositoryCatalogStabilities"]),
        module_stabilities=tuple(generation["moduleCatalogStabilities"]),
        query_file=evaluation["queryFile"],
        min_recall_at_1=evaluation["minimumRecallAt1"],
        min_recall_at_5=evaluation["minimumRecallAt5"],
    )


def _to_lint(lint: dict[str, Any]) -> Lint:
    limits = {"invariant": "maxInvariants", "effect": "maxEffects", "rel": "maxRelations"}
    return Lint(
        max_role_length=int(lint["maxRoleLength"]),
        min_phrases=int(lint["minSearchTerms"]),
        max_phrases=int(lint["maxSearchTerms"]),
        max_items={key: int(lint[name]) for key, name in limits.items()},
        max_bytes={scope: int(limit) for scope, limit in lint["maxBlockBytes"].items()},
        max_ratio=lint["maxSemanticRatio"],
        min_bytes_for_ratio=int(lint["minimumSourceBytesForRatio"]),
        max_saturation=lint["searchTermSaturation"],
        min_cards_for_saturation=int(lint["minimumCardsForSaturation"]),
        generic_phrases=frozenset(map(words.normalize, lint["genericSearchTerms"])),
        vague_words=frozenset(map(fold, lint["vagueRoleWords"])),
        strict_risks=frozenset(lint["strictRisks"]),
        effects=(*words.EFFECTS, *lint["additionalEffects"]),
        risks=(*words.RISKS, *lint["additionalRisks"]),
        relations=(*words.RELATIONS, *lint["additionalRelations"]),
        requires_order=lint["requireCanonicalOrder"],
        requires_formatting=lint["requireCanonicalFormatting"],
    )
