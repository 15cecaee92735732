"""From a message on the screen or in a log to the code that made it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence, Set
from itertools import pairwise
from typing import NamedTuple

from cardinal.search.candidates import Candidate
from cardinal.search.corpus import Corpus, Where, among
from cardinal.search.leads import translations
from cardinal.search.leads.lead import COMMENT, SURE, Lead, entries_matching, runs_of
from cardinal.search.leads.literals import Message, fit, strings_in, texts_in
from cardinal.search.leads.text_users import key_users, name_users, text_named
from cardinal.search.path_kinds import is_english_translation
from cardinal.search.scope import any_of
from cardinal.words.stop_words import ENGLISH
from cardinal.words.terms import spellings_by_line, terms_of

_SHIPPED = Where("f.role IN ('source', 'config')")
_NAMED_TEXT = re.compile(r"\s*+(?:[\w<>\[\]&*]++ ++){0,5}?([A-Z]\w*[a-z_]\w*+|[A-Z]{4,}+)\s*+[:=]")
_MAX_WORDS = 60
_READ_ENTRIES = 30
_READ_TRANSLATIONS = 12
_MAX_LINE_CHARS = 1000
_MAX_LINES = 60
_AROUND = 2
_LEAST_SHARE = 0.5
# So many words seldom equal a literal by chance. Fewer must also look like a message.
_TELLING_WORDS = 4
_KEYS = 3


class _FittingLine(NamedTuple):
    strength: float
    is_exact: bool
    path: str
    line: int


def message_leads(corpus: Corpus, text: str, is_quoted: bool = False) -> list[Lead]:
    """`is_quoted` says that the text is known to be a message, however short."""
    message = Message.of(text)
    is_like_one = is_quoted or text[:1].isupper() or any(message.is_value)
    expression = _expression(message, is_like_one) if len(message.words) <= _MAX_WORDS else ""
    if not expression:
        return []
    fits: list[_FittingLine] = []
    for entries in _holders(corpus, expression):
        fits += _fitting_lines(corpus, message, entries, is_like_one, is_quoted)
        if any(strength >= SURE for strength, *_ in fits):
            break
    fits.sort(reverse=True)
    leads: list[Lead] = []
    followed: set[str] = set()
    for strength, is_exact, path, line in fits:
        if strength < fits[0][0] - 0.15:
            break
        lines = corpus.lines(path)
        if corpus.is_translation(path):
            keys = translations.keys_at(path, lines, line)
            if keys and keys[0] not in followed and len(followed) < _KEYS:
                followed.add(keys[0])
                leads += key_users(corpus, path, keys, strength, is_exact)
                leads.append(Lead(path, line, strength - 0.02, f"holds {text_named(is_exact)}"))
            continue
        reason = "holds this message" if is_exact else "holds a similar message"
        leads.append(Lead(path, line, strength, reason))
        if (named := _NAMED_TEXT.match(lines[line - 1])) and len(followed) < _KEYS:
            followed.add(named[1])
            users = name_users(corpus, named[1], strength - 0.01, is_exact)
            leads += [user for user in users if (user.path, user.line) != (path, line)]
    return leads


def _expression(message: Message, is_like_one: bool) -> str:
    """Finds the entries in which some of the words stand together."""
    plain = [w for w, is_value in zip(*message, strict=True) if not is_value] or message.words
    terms = terms_of(" ".join(plain))
    triples = [terms[at : at + 3] for at in range(len(terms) - 2)]
    if not is_like_one:
        return any_of(triples) if len(terms) >= _TELLING_WORDS else ""
    pairs = [pair for pair in pairwise(terms) if not ENGLISH.issuperset(pair)]
    near = [f'NEAR("{one}" "{other}", 3)' for one, other in pairs if len(terms) < 6]
    return " OR ".join([any_of([terms, *triples, *pairs]), *near]) if terms else ""


def _holders(corpus: Corpus, expression: str) -> Iterator[list[Candidate]]:
    """The entries of the code and its own texts, and then those of the other languages."""
    translated = corpus.paths.translations
    english = {path for path in translated if is_english_translation(path)}

    def among_translations(paths: Set[str]) -> list[Candidate]:
        where = among("f.path", paths)
        return entries_matching(corpus, expression, where, _READ_TRANSLATIONS) if paths else []

    code = entries_matching(
        corpus, expression, _SHIPPED & corpus.outside_translations, _READ_ENTRIES
    )
    yield code + among_translations(english)
    yield among_translations(translated - english)


def _fitting_lines(
    corpus: Corpus, message: Message, entries: list[Candidate], is_like_one: bool, is_quoted: bool
) -> Iterator[_FittingLine]:
    typed = {word.lower() for word in message.words}
    least = min(2, len(typed))
    likely = sorted(
        (
            (shared, entry, first + at)
            for entry, first, lines in runs_of(corpus, entries, with_members=False)
            for at, shared in _sharing(typed, lines, least)
            if len(lines[at]) < _MAX_LINE_CHARS and not COMMENT.match(lines[at])
        ),
        key=lambda row: -row[0],
    )
    for _, entry, number in likely[:_MAX_LINES]:
        fits = [fit(message, literal) for literal in _literals_at(corpus, entry, number)]
        best = max(fits, default=None)
        if best and best.share >= _LEAST_SHARE and best.words >= least:
            # A question may share a run of words with any sentence of a page.
            is_telling = (best.words >= _TELLING_WORDS and (is_like_one or best.is_exact)) or (
                is_like_one and (best.is_same_case or is_quoted)
            )
            strength = best.share * (1 if best.is_same_case else 0.95)
            strength *= 1 if is_telling else SURE - 0.1
            yield _FittingLine(strength, best.is_exact, entry.file.path, number)


def _sharing(words: set[str], lines: Sequence[str], least: int) -> list[tuple[int, int]]:
    """The place of each line that holds at least so many of the words, and how many it holds."""
    held = map(words.intersection, spellings_by_line("\n".join(lines).lower()))
    return [(at, shared) for at, shared in enumerate(map(len, held)) if shared >= least]


def _literals_at(corpus: Corpus, entry: Candidate, number: int) -> Iterator[str]:
    """The literals that start on the line. They may go on below it."""
    lines = corpus.lines(entry.file.path)
    before = "".join(
        f"{line[-_MAX_LINE_CHARS:]}\n" for line in lines[max(0, number - 2) : number - 1]
    )
    line, *after = (each[:_MAX_LINE_CHARS] for each in lines[number - 1 : number + _AROUND + 1])
    rest = "\n".join([line, *after])
    yield from (text for at, text in strings_in(rest) if at < len(line))
    yield from (text for at, text in texts_in(before + rest) if 0 <= at - len(before) < len(line))
    if corpus.is_translation(entry.file.path):
        yield translations.text_on(line)
    elif not entry.file.is_code:
        yield line
