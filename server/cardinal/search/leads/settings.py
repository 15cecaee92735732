"""From a setting's name to the code where it takes effect, and to its declaration.

It goes by the lines that spell the name, so it follows a setting from an environment variable or a
configuration key to the field of the same words, in any language and any framework.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from cardinal.languages import language_of
from cardinal.search.candidates import Candidate
from cardinal.search.corpus import Corpus, Where, among
from cardinal.search.leads.lead import SURE, Lead, entries_matching, lines_of
from cardinal.search.planner import QueryPlan
from cardinal.search.scope import any_of
from cardinal.syntax.lexer import Lexer
from cardinal.words.terms import stem, terms_of, words_of

_TAKES_EFFECT = re.compile(r"\b(takes? effect|appl(y|ied|ies)|enforce[ds]?|honou?red)\b", re.I)
_ASKS_FOR_EFFECT = re.compile(
    rf"{_TAKES_EFFECT.pattern}|\b(settings?|options?|preferences?|config(ured)?|flag|variable)\b",
    re.I,
)
_ASKS_FOR_USE = re.compile(r"\b(use[ds]?|reads?|checked|checks|does|do|affects?|controls?)\b", re.I)
_SETTING_NAME = re.compile(
    r"(?<![\w./-])(?:--)?([A-Z][A-Z\d_]{5,}+|[A-Z]++_[A-Z\d_]++"
    r"|(?:[a-z]|[A-Z][a-z])[a-z\d]*+(?:[_.][a-z\d]++|[A-Z][A-Za-z\d]*+)++|(?<=--)[a-z][a-z\d-]++)(?![\w/(-])"
)
_NO_CODE = re.compile(r"\s*+(#(?!\[)|//|/\*|\*|<!--|import\b|from \S+ import\b|use\b|\w++,?$)")
_CONDITION = re.compile(r"\b(if|elif|elsif|unless|while|when|switch|case)\b|&&| [<>]=? |[=!]=| \? ")
_ASSIGNED = re.compile(r"""([\w-]++)["'\]]*+\s*+(?::[^=:(),]{1,40})?(?::=|=>|=(?!=)|:(?![:\w]))""")
_SETTINGS_FILE = re.compile(
    r"(^|/)[^/]*(settings?|config(uration)?s?|env|defaults|options)\b", re.I
)
_SHIPPED = Where("f.role IN ('source', 'config')")
_DOC_QUOTES = ('"""', "'''")
_VALUES = ("constant", "variable")
_READ_ENTRIES = 60
_MAX_LINE_CHARS = 400
_ALIASES = 2


def setting_leads(corpus: Corpus, text: str, plan: QueryPlan) -> list[Lead]:
    asks = _ASKS_FOR_EFFECT.search(text) is not None
    spelled = (name for name in _SETTING_NAME.findall(text) if not _is_file(corpus, name))
    names = [name for name in spelled if not _is_code(corpus, name, asks)]
    if names and (asks or plan.kind == "symbol" or _ASKS_FOR_USE.search(text)):
        return _leads(corpus, max(names, key=len))
    if asks and (described := _described(corpus, text)):
        leads = _leads(corpus, described)
        # Words that happen to make a name are a setting only if it is declared as one.
        is_declared = any(lead.stays_in_view and _is_settings(lead.path) for lead in leads)
        is_sure = is_declared and _TAKES_EFFECT.search(text)
        return leads if is_sure else [replace(each, strength=each.strength / 2) for each in leads]
    return []


def _is_settings(path: str) -> bool:
    return _SETTINGS_FILE.search(path.rpartition("/")[2]) is not None


def _is_file(corpus: Corpus, name: str) -> bool:
    paths = corpus.paths.by_stem.get(name.rpartition(".")[0], ())
    return language_of(name) != "text" or any(path.endswith(name) for path in paths)


def _is_code(corpus: Corpus, name: str, asks: bool) -> bool:
    """Whether it names a function or a type. A setting may have a getter of its name, though."""
    where = Where("e.name = ? COLLATE NOCASE AND e.name = ?", (name.rpartition(".")[2],) * 2)
    kinds = among("e.kind", (*_VALUES, "method") if asks else _VALUES)
    where &= Where(f"NOT {kinds.sql}", kinds.values)
    return any(index.ids(where, "", 1) for index in corpus.indexes)


def _described(corpus: Corpus, text: str) -> str | None:
    """The longest name in the project that is made of the query's words, as `session_timeout` is of
    "the session inactivity timeout"."""
    words = words_of(_ASKS_FOR_EFFECT.sub("", text))[:12]
    choices = [
        chosen
        for size in (4, 3, 2)
        for at in range(len(words))
        for rest in combinations(words[at + 1 : at + size + 1], size - 1)
        for chosen in [(words[at], *rest)]
    ]
    corpus.recall(stem("".join(chosen)) for chosen in choices)
    known = (chosen for chosen in choices if corpus.files_with(stem("".join(chosen))) > 1)
    return next(("_".join(each) for each in known if len(each[0]) > 3 and len(each[-1]) > 2), None)


def _leads(corpus: Corpus, name: str) -> list[Lead]:
    effects, declarations, aliases = _read(corpus, name)
    for alias in aliases[:_ALIASES]:
        effects += [(path, line, 0.8 * worth) for path, line, worth in _read(corpus, alias)[0]]
    effects.sort(key=lambda effect: (-effect[2], effect[:2]))
    declarations.sort(key=lambda found: (-found[2], found[:2]))
    leads = [
        Lead(path, line, SURE + 0.02 + 0.28 * worth, f"reads {name}")
        for path, line, worth in effects
    ]
    strength = SURE + 0.01
    return leads + [
        Lead(*each[:2], strength, f"declares {name}", True) for each in declarations[:1]
    ]


_Found = tuple[str, int, float]


def _read(corpus: Corpus, name: str) -> tuple[list[_Found], list[_Found], list[str]]:
    """The lines that read the setting, those that set it, and the other names that it is given."""
    words = words_of(name)
    joined = "[_.-]?".join(map(re.escape, words))
    # In any case and with any separators, also at the end of a longer name.
    spelled = re.compile(rf"(?:(?<![A-Za-z\d])|(?<=[a-z])(?=[A-Z]))(?i:{joined})(?!\w)")
    effects: list[_Found] = []
    declarations: list[_Found] = []
    aliases: dict[str, None] = {}
    for path, is_source, number, line in _lines_with(corpus, words, spelled):
        is_settings = not is_source or _is_settings(path)
        target = None if _CONDITION.search(line) else _ASSIGNED.search(line)
        entry = corpus.entry_at(path, number)
        in_function = entry is not None and entry.is_function
        is_exact = name in line
        if not is_source or (target and spelled.search(line, 0, target.end())):
            declarations.append((path, number, is_settings + is_exact + 0.5 * (not in_function)))
            continue
        is_passed_on = target is not None and target[0].endswith((":", "=>"))
        worth = 1.0 if _CONDITION.search(line) else 0.4 if is_passed_on else 0.8
        worth *= (1.0 if in_function else 0.7) * (0.6 if is_settings else 1.0)
        effects.append((path, number, worth))
        if target and len(words_of(target[1])) > 1 and (not in_function or is_settings):
            aliases[target[1]] = None
    return effects, declarations, list(aliases)


def _lines_with(
    corpus: Corpus, words: list[str], spelled: re.Pattern[str]
) -> Iterator[tuple[str, bool, int, str]]:
    expression = any_of([terms_of(" ".join(words)), [stem("".join(words))]])
    where = _SHIPPED & corpus.outside_translations
    for entry, number, line in lines_of(
        corpus, entries_matching(corpus, expression, where, _READ_ENTRIES)
    ):
        is_spelled = len(line) < _MAX_LINE_CHARS and spelled.search(line)
        if is_spelled and not _NO_CODE.match(line) and not _is_in_docstring(corpus, entry, number):
            yield entry.file.path, entry.file.role == "source", number, line


def _is_in_docstring(corpus: Corpus, entry: Candidate, number: int) -> bool:
    lines = corpus.lines(entry.file.path)
    before = "".join(f"{line}\n" for line in lines[entry.start_line - 1 : number - 1])
    line = lines[number - 1]
    if number < entry.start_line or not any(each in before + line for each in _DOC_QUOTES):
        return False
    text = "\n".join(lines[entry.start_line - 1 : entry.end_line])
    region = Lexer(entry.file.path, text).region_at(len(before) + len(line) - len(line.lstrip()))
    if region is None or not text.startswith(_DOC_QUOTES, region.start):
        return False
    # A string that follows code on its line is a value, such as a query with a setting in it.
    return not text[text.rfind("\n", 0, region.start) + 1 : region.start].strip()
