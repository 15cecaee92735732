"""From a text's translation key, or the constant that holds it, to the code that shows it."""

from __future__ import annotations

import re

from cardinal.search.corpus import Corpus, Where
from cardinal.search.leads.lead import COMMENT, SURE, Lead, entries_matching, lines_of
from cardinal.search.scope import any_of
from cardinal.words.terms import terms_of
from cardinal.workspace.roles import module_name

_READ_ENTRIES = 30
_MAX_LINE_CHARS = 1000
# Up to the opening of a translating call's argument, as in `t(".`, `l(:` and `$t('cart:`.
_CALL = (
    r"(?i:(?<![\w-])(?:tc?|tr|l|__?|lang|messages|trans(?:_choice|lat\w*+)?"
    r"|(?:get|format)_?(?:text|message)|\w*(?:i18n|gettext|locali[sz])\w*+)"
    r"""(?:\.\w++)?[ (=\[]{1,3}+(?:['"`](?:\w++:|\.)?|:))"""
)


def text_named(is_exact: bool) -> str:
    return "this text" if is_exact else "a similar text"


def name_users(
    corpus: Corpus, name: str, strength: float, is_exact: bool, before: str = r"(?<![\w-])"
) -> list[Lead]:
    """`before` matches what must precede the name."""
    reason = f"shows {text_named(is_exact)} as {name[:60]}"
    return [Lead(*place, strength, reason) for place in _spelling(corpus, name, before, Where())]


def key_users(
    corpus: Corpus, catalog: str, keys: list[str], strength: float, is_exact: bool
) -> list[Lead]:
    """The lines that hold the fullest of a key's spellings that any code holds."""
    *longer, last = keys
    is_word = last.isalpha() and last.islower()
    # A catalog's name may stand before its keys, as Laravel's does.
    filed = [f"{module_name(catalog)}.{last}"] if is_word and not longer else []
    for key in (*longer, *(filed if is_word else [last])):
        if found := name_users(corpus, key, strength, is_exact):
            return found
    if not is_word:
        return []
    if not longer:
        return name_users(corpus, last, strength, is_exact, _CALL)
    return _users_in_group(corpus, keys[0], strength, is_exact)


def _users_in_group(corpus: Corpus, key: str, strength: float, is_exact: bool) -> list[Lead]:
    """Many keys end in the same word. The rest must come from the file's path, as in Rails, or
    from a namespace that the file names."""
    *groups, word = key.split(".")
    in_path = Where("instr(lower(f.path), lower(?))", (groups[-1],))
    places = _spelling(corpus, word, _CALL, in_path) or _spelling(corpus, word, _CALL, Where())
    named = re.compile(rf"""['"`.]{re.escape(groups[-1])}['"`:]""")

    def evidence(path: str) -> int:
        parts = {part.lower() for part in re.split(r"/_?|\.", path)}
        if groups[-1].lower() in parts:
            return sum(group.lower() in parts for group in groups)
        return named.search(corpus.text(path)) is not None

    evidences = {path: evidence(path) for path in {path for path, _ in places}}
    most = max(evidences.values(), default=0)
    reason = f"{'shows' if most else 'may show'} {text_named(is_exact)} as {key[:60]}"
    strength = strength if most else strength * SURE / 2
    return [Lead(*place, strength, reason) for place in places if evidences[place[0]] == most]


def _spelling(corpus: Corpus, key: str, before: str, where: Where) -> list[tuple[str, int]]:
    where &= Where("f.role = 'source'") & corpus.outside_translations
    entries = entries_matching(corpus, any_of([terms_of(key)]), where, _READ_ENTRIES)
    spelled = re.compile(rf"{before}{re.escape(key)}(?![\w-])")
    return [
        (entry.file.path, number)
        for entry, number, line in lines_of(corpus, entries)
        if key in line and spelled.search(line[:_MAX_LINE_CHARS]) and not COMMENT.match(line)
    ]
