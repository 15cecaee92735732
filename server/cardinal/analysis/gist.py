"""The short text that stands for an entry before the model.

Small models are trained on prose, and read a definition's words better than its code.
"""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable
from itertools import islice

from cardinal.words.abbreviations import LONG_FORMS
from cardinal.words.stop_words import ENGLISH, KEYWORDS
from cardinal.words.terms import words_of
from cardinal.workspace.roles import FOLDER_FILES

_NOISE = ENGLISH | KEYWORDS
_DOC_WORDS = 22
_GIST_WORDS = 42
_PURPOSE_CHARS = 160
_DOC_TAG = re.compile(r"^\s*(@\w+|:\w+[ :]|\\(param|return)|(Args|Returns|Parameters):?$)", re.M)
# Only known tags, since `List<User>` is no markup. The groups hold the text that markup wraps.
_MARKUP = re.compile(
    r"</?(?:p|b|i|a|c|em|br|ul|li|tt|pre|code|strong|summary|remarks|para)(?: [^<>]*)?/?>"
    r'|<\w+ \w+="(?:\w:)?([^"]*)" ?/>|\{@\w+ #?([^{}]*)\}|\*\*(\w[^*]*)\*\*|:\w+:`~?|`'
)
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)[.!?](?=\s|$)|。")


def gist(path: str, name: str, card: str, doc: str, body_words: Iterable[str]) -> str:
    """A card's words first, then where the entry is, its name, its doc and its other words."""
    *folders, file = path.split("/")
    place = [part for part in (*folders, file.rsplit(".", 1)[0]) if part not in FOLDER_FILES]
    owner, _, name = name.rpartition(".")
    # A file has no name but its place, so it gets its folder too.
    context = _spelled_out(words_of(" ".join([*place[-1 if name else -2 :], owner])))
    summary = _prose(doc).split()[:_DOC_WORDS]
    head = [
        *card.split(),
        *dict.fromkeys(context),
        ":",
        *_spelled_out(words_of(name)),
        ".",
        *summary,
    ]
    seen = set(words_of(" ".join(head)))
    telling = (
        word
        for word in dict.fromkeys(body_words)
        if word not in _NOISE and len(word) > 1 and not word.isdigit()
    )
    rest = dict.fromkeys(
        word for word in _spelled_out(islice(telling, 2 * _GIST_WORDS)) if word not in seen
    )
    return " ".join([*head, *islice(rest, max(0, _GIST_WORDS - len(head)))])


def vector_key(text: str) -> int:
    digest = hashlib.blake2b(text.encode("utf-8", "replace"), digest_size=8).digest()
    return int.from_bytes(digest, "big", signed=True)


def first_sentence(doc: str) -> str:
    paragraph = " ".join(_prose(doc).strip().split("\n\n")[0].split())
    end = _SENTENCE_END.search(paragraph)
    return shorten(paragraph[: end.end()] if end else paragraph)


def shorten(line: str) -> str:
    return line if len(line) <= _PURPOSE_CHARS else line[: _PURPOSE_CHARS - 1].rstrip() + "…"


def _spelled_out(words: Iterable[str]) -> list[str]:
    return [LONG_FORMS.get(word, word) for word in words]


def _prose(doc: str) -> str:
    """The start of a doc comment, without its parameter lists and markup."""
    doc = doc[:600]
    tag = _DOC_TAG.search(doc)
    return _MARKUP.sub(r"\1\2\3", doc[: tag.start()] if tag else doc)
