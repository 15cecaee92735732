"""Split text into words and terms, the same way for code and for queries.

A *token* is a run of letters, digits and underscores, such as `parseHTTP_reply`. Its *words* are
`parse`, `http` and `reply`; its *terms* are their stems; its *joined* form is `parsehttpreply`.
"""

from __future__ import annotations

import re
import threading
import unicodedata
from collections.abc import Callable

import Stemmer

# Python does not count combining marks as letters, but many scripts spell with them.
_MARKS = (
    "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff\u0e31-\u0e4e\u3099\u309a"
)
# Scripts that put no spaces between words are indexed as overlapping pairs of characters.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0002fa1f"  # noqa: E501

TOKEN = re.compile(rf"[\w{_MARKS}]+")
_TOKEN_OR_NEWLINE = re.compile(rf"[\w{_MARKS}]+|\n")
_SPACE_OUT = bytes(code if TOKEN.match(chr(code)) else 32 for code in range(256))
_SPACE_OUT_BUT_NEWLINES = _SPACE_OUT[:10] + b"\n" + _SPACE_OUT[11:]
# Stands for a line's end among tokens, since splitting at spaces would swallow the newline itself.
_LINE_END = "\0"
# The first alternative keeps the plural of an acronym whole: `URLs`, `userIDs`.
_ASCII_WORD = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+")
_RUN = re.compile(rf"([{_UNSPACED}]+)|([^_{_UNSPACED}]+)")
_ACCENTS = re.compile("[\u0300-\u036f]")
# Longer tokens are hashes and encoded data.
_MAX_TOKEN_CHARS = 80
_MAX_REMEMBERED = 200_000

_stemmer = Stemmer.Stemmer("english", 0)  # Its own cache is slower than none.
_stemmer_turn = threading.Lock()


class _Memo(dict[str, str]):
    """A cache whose hits cost no Python call, which matters at millions of tokens."""

    def __init__(self, compute: Callable[[str], str]) -> None:
        self._compute = compute

    def __missing__(self, token: str) -> str:
        if len(self) > _MAX_REMEMBERED:
            self.clear()
        value = self[token] = "\n" if token in ("\n", _LINE_END) else self._compute(token)
        return value


def stem(word: str) -> str:
    with _stemmer_turn:
        return str(_stemmer.stemWord(word))


def _split(token: str) -> str:
    if token.isascii():
        return "" if len(token) > _MAX_TOKEN_CHARS else " ".join(_ASCII_WORD.findall(token)).lower()
    words: list[str] = []
    for unspaced, spaced in _RUN.findall(_fold(token)):
        if unspaced:
            words += [unspaced[i : i + 2] for i in range(max(1, len(unspaced) - 1))]
        elif spaced.isascii():
            words += _split(spaced).split()
        elif len(spaced) <= _MAX_TOKEN_CHARS:
            humps = (f" {b}" if a.islower() and b.isupper() else b for a, b in _pairs(spaced))
            words += "".join(humps).casefold().split()
    return " ".join(words)


def _join(token: str) -> str:
    if " " not in _words[token]:
        return ""
    if token.isascii():
        return stem(token.replace("_", "").lower())
    # Single characters can be words in the unspaced scripts.
    characters = "".join(unspaced for unspaced, _ in _RUN.findall(_fold(token)))
    return " ".join(characters) or stem(_words[token].replace(" ", ""))


def _fold(token: str) -> str:
    bare = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", token)))
    # A compatibility form can unfold into punctuation, which is no part of a term.
    return "_".join(TOKEN.findall(bare))


def _pairs(text: str) -> zip[tuple[str, str]]:
    return zip(" " + text, text, strict=False)


_words = _Memo(_split)
_stems = _Memo(stem)
_terms = _Memo(lambda token: " ".join(map(_stems.__getitem__, _words[token].split())))
_joined = _Memo(_join)


def _tokens(text: str) -> list[str]:
    """As `TOKEN` finds them. For ASCII, a table does that in a third of the time."""
    if text.isascii():
        return text.encode().translate(_SPACE_OUT).decode().split()
    return TOKEN.findall(text)


def _tokens_and_line_ends(text: str) -> list[str]:
    if text.isascii():
        spaced = text.encode().translate(_SPACE_OUT_BUT_NEWLINES).decode()
        return spaced.replace("\n", f" {_LINE_END} ").split()
    return _TOKEN_OR_NEWLINE.findall(text)


def words_of(text: str) -> list[str]:
    return " ".join(map(_words.__getitem__, _tokens(text))).split()


def terms_of(text: str) -> list[str]:
    return " ".join(map(_terms.__getitem__, _tokens(text))).split()


def joined_of(text: str) -> list[str]:
    return " ".join(map(_joined.__getitem__, _tokens(text))).split()


def split_lines(text: str) -> tuple[list[str], list[str], list[str]]:
    """The words, terms and joined forms of each line, separated by one or more spaces."""
    tokens = _tokens_and_line_ends(text)
    words, terms, joined = (
        " ".join(map(memo.__getitem__, tokens)).split("\n") for memo in (_words, _terms, _joined)
    )
    return words, terms, joined
