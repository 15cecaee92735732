"""Turn a query's filters and conditions into SQL, so that they apply before any cut."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from typing import get_args

from cardinal.errors import UsageError
from cardinal.languages import LANGUAGES, language_named
from cardinal.search.corpus import Corpus, Where, among
from cardinal.search.spelling import expand_prefix
from cardinal.search.syntax import Condition, Filter, ParsedQuery
from cardinal.store.records import FILE_KIND
from cardinal.syntax.facts import Kind
from cardinal.words.terms import joined_of, terms_of
from cardinal.workspace.ignore import Rules
from cardinal.workspace.roles import Role

KINDS = (FILE_KIND, *get_args(Kind))
ROLES = get_args(Role)

_LISTED_PATHS = 1000
_MAX_PATHS = 100
_MAX_FILTERS = 100
_ROOT = re.compile(r"^\.?/")
_WILDCARD = re.compile(r"[*?]")
_OUTSIDE_BRACES = re.compile(r"(?:\{[^{}]*+\}|[^,])+")
_KIND_NAMES = {"func": "function", "fn": "function", "def": "function", "const": "constant"}
_ROLE_NAMES = {"tests": "test", "doc": "docs", "examples": "example"}


def scope_of(corpus: Corpus, query: ParsedQuery) -> Where:
    """Filters of one kind widen each other, as in `lang:go lang:rust`. All others narrow."""
    where = Where()
    alternatives: dict[str, list[Where]] = {}
    for each in distinct_filters(query):
        test = _filter(corpus, each)
        if each.negated:
            where &= _negation(test)
        else:
            group = "core" if (each.name, each.value.lower()) == ("is", "core") else each.name
            alternatives.setdefault(group, []).append(test)
    for tests in alternatives.values():
        where &= _either(tests)
    wanted = [_expression(corpus, each) for each in query.conditions if not each.negated]
    banned = [_expression(corpus, each) for each in query.conditions if each.negated]
    if wanted:
        where &= _holding(" AND ".join(dict.fromkeys(wanted)))
    if banned:
        where &= _negation(_holding(" OR ".join(dict.fromkeys(banned))))
    return where


def distinct_filters(query: ParsedQuery) -> list[Filter]:
    filters = list(dict.fromkeys(query.filters))
    if len(filters) > _MAX_FILTERS:
        raise UsageError(f"A query takes up to {_MAX_FILTERS} filters, not {len(filters):,}.")
    return filters


def paths_passing(query: ParsedQuery, paths: Iterable[str]) -> list[str]:
    """For files outside the index, of which only the path is known."""
    tests = [
        (each.negated, _path_test(value))
        for each in distinct_filters(query)
        if each.name == "path"
        for value in _paths_of(each)
    ]
    wanted, banned = ([test for negated, test in tests if negated == n] for n in (False, True))
    return [
        path
        for path in paths
        if (not wanted or any(test(path) for test in wanted))
        and not any(test(path) for test in banned)
    ]


def any_of(phrases: Iterable[Sequence[str]]) -> str:
    """An FTS5 expression. Terms hold no quotes, and quoting keeps them from being operators."""
    return "(" + (" OR ".join(f'"{" ".join(terms)}"' for terms in phrases) or '""') + ")"


def under(folder: str) -> Where:
    """A file, or everything below a folder."""
    if folder == ".":
        return Where()
    return Where("f.path = ? OR substr(f.path, 1, ?) = ?", (folder, len(folder) + 1, f"{folder}/"))


def _holding(expression: str) -> Where:
    return Where(
        "+e.id IN (SELECT rowid FROM entry_search WHERE entry_search MATCH ?)", (expression,)
    )


def _negation(test: Where) -> Where:
    return Where(f"NOT ({test.sql})", test.values)


def _expression(corpus: Corpus, condition: Condition) -> str:
    if condition.is_prefix:
        leading, endings = expand_prefix(corpus, condition.text)
        return any_of([*leading, ending] for ending in endings)
    # `+fooBar` also accepts `foobar`, but a phrase of several tokens only its words.
    joined = joined_of(condition.text) if re.fullmatch(r"[A-Za-z0-9_]+", condition.text) else []
    return any_of(filter(None, [terms_of(condition.text), joined]))


def _filter(corpus: Corpus, chosen: Filter) -> Where:
    if chosen.name == "path":
        return _either([_path_filter(corpus, path) for path in _paths_of(chosen)])
    values = [value for value in chosen.value.lower().split(",") if value]
    if chosen.name == "lang":
        return among("f.language", _with_dialects([*map(_language, values)]))
    if chosen.name == "kind":
        return among("e.kind", (_choice("kind", _KIND_NAMES.get(v, v), KINDS) for v in values))
    roles = [_choice("is", _ROLE_NAMES.get(v, v), ("core", *ROLES)) for v in values]
    core = [among("f.path", corpus.graph.core_modules())] if "core" in roles else []
    return _either([*core, among("f.role", roles)])


def _paths_of(chosen: Filter) -> list[str]:
    """`a,b` and `*.{ts,js}` each stand for two paths."""
    value = chosen.value.replace("\\", "/")
    if chosen.is_quoted:
        return [value]
    paths = []
    for part in _OUTSIDE_BRACES.findall(value):
        before, brace, rest = part.partition("{")
        choices, _, after = rest.partition("}")
        is_choice = brace and "," in choices
        paths += [before + each + after for each in choices.split(",")] if is_choice else [part]
    if len(paths) > _MAX_PATHS:
        raise UsageError(f"`path:` takes up to {_MAX_PATHS} paths, not {len(paths):,}.")
    return paths


def _either(tests: Sequence[Where]) -> Where:
    sql = " OR ".join(f"({test.sql})" for test in tests)
    return Where(sql, tuple(value for test in tests for value in test.values))


def _path_filter(corpus: Corpus, value: str) -> Where:
    if _WILDCARD.search(value):
        paths = (row[0] for s in corpus.indexes for row in s.db.execute("SELECT path FROM files"))
        passes = _path_test(value)
        return among("f.path", (path for path in paths if passes(path)))
    start = _ROOT.sub("", value)
    holds = Where(f"instr(lower(f.path), lower(?)) {'= 1' if start != value else '> 0'}", (start,))
    # A short list of paths lets SQLite start from them, and not test every entry.
    query = f"SELECT path FROM files f WHERE {holds.sql} LIMIT {_LISTED_PATHS}"
    listed = [row[0] for s in corpus.indexes for row in s.db.execute(query, holds.values)]
    return among("f.path", listed) if len(listed) < _LISTED_PATHS else holds


def _path_test(value: str) -> Callable[[str], bool]:
    """A piece of the path, a start after `/` or `./`, or a pattern with `*` and `?`."""
    start = _ROOT.sub("", value)
    if not _WILDCARD.search(value):
        holds = str.startswith if start != value else str.__contains__
        return lambda path: holds(path.lower(), start.lower())
    # Brackets are literal, since frameworks put them in folder names.
    pattern = re.sub(r"[\[\]!#]", r"\\\g<0>", start)
    pattern = f"/{pattern}" if start != value else f"**/{pattern}"
    rules = Rules([pattern, f"{pattern.rstrip('/')}/**"], "path:", ignore_case=True)
    return lambda path: bool(rules.match(path, is_folder=False))


def _with_dialects(names: list[str]) -> list[str]:
    return names + [each.name for each in LANGUAGES.values() if each.dialect_of in names]


def _language(name: str) -> str:
    language = language_named(name)
    return _choice("lang", language.name if language else name, sorted(LANGUAGES))


def _choice(name: str, value: str, choices: Sequence[str]) -> str:
    if value not in choices:
        raise UsageError(
            f"`{name}:{value}` is not a filter. `{name}:` takes {', '.join(choices)}. "
            "Put it in quotes to search for it as text."
        )
    return value
