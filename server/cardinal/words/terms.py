"""Split text into words and terms, the same way for code and for queries.

A *token* is a run of letters, digits and underscores, such as `parseHTTP_reply`. Its *words* are
`parse`, `http` and `reply`; its *terms* are their stems; its *joined* form is `parsehttpreply`.
"""

from __future__ import annotations

import re
import threading
import unicodedata
from collections.abc import Callable, Iterable
from functools import reduce
from itertools import accumulate, chain
from operator import attrgetter, iadd
from typing import TypeVar

import Stemmer

Value = TypeVar("Value")

# Python does not count combining marks as letters, but many scripts spell with them.
_MARKS = (
    "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff\u0e31-\u0e4e\u3099\u309a"
)
# Scripts that put no spaces between words are indexed as overlapping pairs of characters.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0002fa1f"  # noqa: E501

TOKEN = re.compile(rf"[\w{_MARKS}]+")
# No token has this character.
LINE_BREAK = "|"
# For UTF-8. Other characters than ASCII's are left for `TOKEN` to judge.
_SPACE_OUT = bytes(
    code if code > 127 or chr(code) == "\n" or TOKEN.match(chr(code)) else 32 for code in range(256)
)
# The first alternative keeps the plural of an acronym whole: `URLs`, `userIDs`.
_ASCII_WORD = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+")
# Slow to compile, and many projects never need it.
_RUN = rf"([{_UNSPACED}]+)|([^_{_UNSPACED}]+)"
_ACCENTS = re.compile("[\u0300-\u036f]")
# Longer tokens are hashes and encoded data.
_MAX_TOKEN_CHARS = 80
_MAX_REMEMBERED = 200_000

_stemmer = Stemmer.Stemmer("english", 0)  # Its own cache is slower than none.
_stemmer_turn = threading.Lock()


class WordCache(dict[str, Value]):
    """A cache whose hits cost no Python call, which matters at millions of tokens."""

    def __init__(self, compute: Callable[[str], Value]) -> None:
        self._compute = compute

    def __missing__(self, key: str) -> Value:
        if len(self) > _MAX_REMEMBERED:
            self.clear()
        value = self[key] = self._compute(key)
        return value


class Token:
    """All that a token splits into. Equal tokens mostly share one of these."""

    __slots__ = ("joined", "terms", "words")

    def __init__(self, text: str) -> None:
        self.words = tuple(_split(text))
        self.terms = tuple(map(_stems.__getitem__, self.words))
        self.joined = _join(text, self.words) if len(self.words) > 1 else ()


class TokenLines:
    """A text's tokens, by line. Only a line feed ends one."""

    def __init__(self, text: str) -> None:
        split = spellings_by_line(text)
        self.tokens = list(map(_tokens.__getitem__, chain.from_iterable(split)))
        self._starts = [0, *accumulate(map(len, split))]

    def between(self, start: int, end: int) -> list[Token]:
        """Those on the lines that a slice with these bounds would take."""
        starts = self._starts[start : end + 1]
        return self.tokens[starts[0] : starts[-1]] if starts else []


def stem(word: str) -> str:
    with _stemmer_turn:
        return str(_stemmer.stemWord(word))


def _split(token: str) -> list[str]:
    if token.isascii():
        if len(token) > _MAX_TOKEN_CHARS:
            return []
        if token.isalpha() and (token.islower() or token.istitle()):
            return [token.lower()]
        return " ".join(_ASCII_WORD.findall(token)).lower().split()
    words: list[str] = []
    for unspaced, spaced in re.findall(_RUN, _fold(token)):
        if unspaced:
            words += [unspaced[i : i + 2] for i in range(max(1, len(unspaced) - 1))]
        elif spaced.isascii():
            words += _split(spaced)
        elif len(spaced) <= _MAX_TOKEN_CHARS:
            humps = (f" {b}" if a.islower() and b.isupper() else b for a, b in _pairs(spaced))
            words += "".join(humps).casefold().split()
    return words


def _join(token: str, words: tuple[str, ...]) -> tuple[str, ...]:
    if token.isascii():
        return (stem(token.replace("_", "").lower()),)
    # Single characters can be words in the unspaced scripts.
    characters = "".join(unspaced for unspaced, _ in re.findall(_RUN, _fold(token)))
    return tuple(characters) or (stem("".join(words)),)


def _fold(token: str) -> str:
    bare = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", token)))
    # A compatibility form can unfold into punctuation, which is no part of a term.
    return "_".join(TOKEN.findall(bare))


def _pairs(text: str) -> zip[tuple[str, str]]:
    return zip(" " + text, text, strict=False)


_stems = WordCache(stem)
_tokens = WordCache(Token)
token_spelled = _tokens.__getitem__
_WORDS, _TERMS, _JOINED = map(attrgetter, ("words", "terms", "joined"))


def _spaced_out(text: str) -> str:
    """For ASCII, a table finds the tokens in a third of the time that `TOKEN` takes."""
    return text.encode("utf-8", "replace").translate(_SPACE_OUT).decode()


def _split_spaced(spaced: str) -> list[str]:
    return spaced.split() if spaced.isascii() else TOKEN.findall(spaced)


def spellings_by_line(text: str) -> list[list[str]]:
    """Each line's tokens, as they are written."""
    lines = _spaced_out(text).split("\n")
    return list(map(str.split if text.isascii() else _split_spaced, lines))


def spellings_and_breaks(text: str) -> list[str]:
    """The same in one list, with `LINE_BREAK` between two lines."""
    if text.isascii():
        return _spaced_out(text).replace("\n", f" {LINE_BREAK} ").split()
    return f" {LINE_BREAK} ".join(map(" ".join, spellings_by_line(text))).split()


def tokens_of(text: str) -> list[Token]:
    return list(map(_tokens.__getitem__, _split_spaced(_spaced_out(text))))


def words_in(tokens: Iterable[Token]) -> list[str]:
    return reduce(iadd, map(_WORDS, tokens), [])


def terms_in(tokens: Iterable[Token]) -> list[str]:
    return reduce(iadd, map(_TERMS, tokens), [])


def joined_in(tokens: Iterable[Token]) -> list[str]:
    return reduce(iadd, filter(None, map(_JOINED, tokens)), [])


def words_of(text: str) -> list[str]:
    return words_in(tokens_of(text))


def terms_of(text: str) -> list[str]:
    return terms_in(tokens_of(text))


def joined_of(text: str) -> list[str]:
    return joined_in(tokens_of(text))
