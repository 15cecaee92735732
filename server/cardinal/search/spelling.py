"""Find the project's words behind a prefix, a half-typed word or a slip."""

from __future__ import annotations

from string import ascii_lowercase

from cardinal.errors import UsageError
from cardinal.search.corpus import Corpus
from cardinal.search.limits import MAX_PREFIX_WORDS
from cardinal.words.terms import stem, terms_of, words_of

_MIN_COMPLETED_CHARS = 2
_MIN_CORRECTED_CHARS = 4
_MAX_CORRECTED_CHARS = 40
_GUESSES = 3


def expand_prefix(corpus: Corpus, prefix: str) -> tuple[list[str], list[str]]:
    """For `parse_conf*`: the terms before the last word, and every term that can end it."""
    *leading, last = words_of(prefix) or [""]
    words = corpus.words_from(last, 20 * MAX_PREFIX_WORDS) if last else []
    terms = sorted({stem(word) for word in words})
    if leading:
        # What follows other words is a narrow search, however short its last piece.
        return terms_of(" ".join(leading)), _commonest(corpus, terms, MAX_PREFIX_WORDS)
    terms = [term for term in terms if corpus.files_with(term)]
    if len(terms) > MAX_PREFIX_WORDS:
        raise UsageError(
            f"`{prefix}*` stands for more than {MAX_PREFIX_WORDS} words here. Type more of it."
        )
    return [], terms


def completions(corpus: Corpus, word: str) -> list[str]:
    if len(word) < _MIN_COMPLETED_CHARS:
        return []
    words = corpus.words_from(word, MAX_PREFIX_WORDS)
    return _commonest(corpus, sorted({stem(word) for word in words}), _GUESSES)


def corrections(corpus: Corpus, word: str) -> list[str]:
    """The terms of the words that are one slip away."""
    if not _MIN_CORRECTED_CHARS <= len(word) <= _MAX_CORRECTED_CHARS:
        return []
    words = corpus.known_words(slips(word))
    return _commonest(corpus, sorted({stem(word) for word in words}), _GUESSES)


def slips(word: str, alphabet: str = ascii_lowercase) -> set[str]:
    """Every spelling with one letter dropped, added, changed or swapped with the next."""
    cuts = [(word[:at], word[at:]) for at in range(len(word) + 1)]
    found = {head + tail[1:] for head, tail in cuts}
    found |= {head + tail[1::-1] + tail[2:] for head, tail in cuts}
    found |= {head + c + tail[skip:] for head, tail in cuts for c in alphabet for skip in (0, 1)}
    return found - {word}


def _commonest(corpus: Corpus, terms: list[str], limit: int) -> list[str]:
    present = [term for term in terms if corpus.files_with(term)]
    return sorted(present, key=corpus.files_with, reverse=True)[:limit]
