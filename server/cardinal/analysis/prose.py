"""What an entry's doc comment says, without its markup."""

from __future__ import annotations

import re

from cardinal.store.records import Entry

_PURPOSE_CHARS = 160
_DOC_TAG = re.compile(r"^\s*(@\w+|:\w+[ :]|\\(param|return)|(Args|Returns|Parameters):?$)", re.M)
# Only known tags, since `List<User>` is no markup. The groups hold the text that markup wraps.
_MARKUP = re.compile(
    r"</?(?:p|b|i|a|c|em|br|ul|li|tt|pre|code|strong|summary|remarks|para)(?: [^<>]*)?/?>"
    r'|<\w+ \w+="(?:\w:)?([^"]*)" ?/>|\{@\w+ #?([^{}]*)\}|\*\*(\w[^*]*)\*\*|:\w+:`~?|`'
)
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)[.!?](?=\s|$)|。")


def purpose_of(entry: Entry) -> str:
    """One line for a result list: a card's role, or the doc's first sentence, or the signature."""
    return _shorten(entry.card_role) or first_sentence(entry.doc) or _shorten(entry.signature)


def first_sentence(doc: str) -> str:
    paragraph = " ".join(prose_of(doc).strip().split("\n\n")[0].split())
    end = _SENTENCE_END.search(paragraph)
    return _shorten(paragraph[: end.end()] if end else paragraph)


def prose_of(doc: str) -> str:
    """The start of a doc comment, without its parameter lists and markup."""
    doc = doc[:600]
    tag = _DOC_TAG.search(doc)
    return _MARKUP.sub(r"\1\2\3", doc[: tag.start()] if tag else doc)


def _shorten(line: str) -> str:
    return line if len(line) <= _PURPOSE_CHARS else line[: _PURPOSE_CHARS - 1].rstrip() + "…"
