"""The short text that stands for an entry before the model.

Small models are trained on prose, and read a definition's words better than its code.
"""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable
from itertools import islice

from cardinal.words.stop_words import ENGLISH, KEYWORDS
from cardinal.words.terms import words_of

_NOISE = ENGLISH | KEYWORDS
_DOC_WORDS = 30
_GIST_WORDS = 60
_PURPOSE_CHARS = 160
_DOC_TAG = re.compile(r"^\s*(@\w+|:\w+[ :]|\\(param|return)|(Args|Returns|Parameters):?$)", re.M)
_MARKUP = re.compile(r"</?[a-zA-Z]+( [^<>]*)?/?>|\{@\w+|:\w+:(?=`)|https?://\S+|[`*{}]")
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)[.!?](?=\s|$)|。")


def gist(path: str, name: str, card: str, doc: str, body_words: Iterable[str]) -> str:
    """A card's words first, then where the entry is, its name, its doc and its other words."""
    place = words_of(" ".join(path.rsplit(".", 1)[0].split("/")[-2:]))
    summary = _prose(doc).split()[:_DOC_WORDS]
    head = " ".join([card, *place, ":", *words_of(name), ".", *summary]).strip()
    seen = set(words_of(head))
    rest = (
        word
        for word in dict.fromkeys(body_words)
        if word not in seen and word not in _NOISE and len(word) > 1 and not word.isdigit()
    )
    return " ".join([head, *islice(rest, max(0, _GIST_WORDS - head.count(" ")))])


def vector_key(text: str) -> int:
    digest = hashlib.blake2b(text.encode("utf-8", "replace"), digest_size=8).digest()
    return int.from_bytes(digest, "big", signed=True)


def first_sentence(doc: str) -> str:
    paragraph = " ".join(_prose(doc).strip().split("\n\n")[0].split())
    end = _SENTENCE_END.search(paragraph)
    return shorten(paragraph[: end.end()] if end else paragraph)


def shorten(line: str) -> str:
    return line if len(line) <= _PURPOSE_CHARS else line[: _PURPOSE_CHARS - 1].rstrip() + "…"


def _prose(doc: str) -> str:
    """The start of a doc comment, without its parameter lists and markup."""
    doc = doc[:600]
    tag = _DOC_TAG.search(doc)
    return _MARKUP.sub("", doc[: tag.start()] if tag else doc)
