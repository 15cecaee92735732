"""The short text that stands for an entry before the model.

Small models are trained on prose, and read a definition's words better than its code.
"""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import filterfalse, islice

from cardinal.analysis.parts import CALLABLE_KINDS, FilePart
from cardinal.analysis.prose import prose_of
from cardinal.store.records import Gist
from cardinal.words.abbreviations import LONG_FORMS
from cardinal.words.stop_words import ENGLISH, KEYWORDS
from cardinal.words.terms import WordCache, words_in, words_of
from cardinal.workspace.roles import FOLDER_FILES, Role

_NOISE = ENGLISH | KEYWORDS
_DOC_WORDS = 22
_GIST_WORDS = 42
# Data files and generated code can be huge, and say little after their start.
_EMBEDDED_LIMIT: dict[Role, int] = {"generated": 1, "vendored": 1, "config": 8}
_EMBEDDED_WINDOWS = 12


def embedded_positions(parts: Sequence[FilePart], role: Role) -> list[int]:
    """Those of the parts that are worth a vector."""
    positions, windows = [0], 0
    for position, part in enumerate(parts[1 : _EMBEDDED_LIMIT.get(role)], 1):
        is_window = part.definition.kind == "window"
        windows += is_window
        if not is_window or windows <= _EMBEDDED_WINDOWS:
            positions.append(position)
    return positions


def gists_of(path: str, role: Role, parts: Sequence[FilePart]) -> tuple[Gist, ...]:
    texts = {position: _gist(path, parts[position]) for position in embedded_positions(parts, role)}
    return tuple(Gist(position, vector_key(text), text) for position, text in texts.items())


def vector_key(text: str) -> int:
    digest = hashlib.blake2b(text.encode("utf-8", "replace"), digest_size=8).digest()
    return int.from_bytes(digest, "big", signed=True)


def _gist(path: str, part: FilePart) -> str:
    """A card's words first, then where the entry is, its name, its doc and its other words."""
    definition = part.definition
    name = "" if definition.kind == "window" else definition.qualified_name
    if definition.kind == "section" or definition.is_titled:
        name = definition.name.replace(".", " ")
    owner, _, name = name.rpartition(".")
    head = [
        *(part.card_words().split() if part.cards else ()),
        *_context(path, owner, bool(name)),
        ":",
        *_spelled_out(words_of(name)),
        ".",
        *(prose_of(definition.doc).split()[:_DOC_WORDS] if definition.doc else ()),
    ]
    words = words_in(part.tokens)
    if part.members and definition.kind not in CALLABLE_KINDS:
        # A file or a type is best described by what it defines.
        words = words_of(" ".join(member.name for member in part.members)) + words
    telling = filter(None, map(_telling_forms.__getitem__, dict.fromkeys(words)))
    seen = set(words_of(" ".join(head)))
    rest = dict.fromkeys(filterfalse(seen.__contains__, islice(telling, 2 * _GIST_WORDS)))
    return " ".join([*head, *islice(rest, max(0, _GIST_WORDS - len(head)))])


@lru_cache(16)
def _context(path: str, owner: str, is_named: bool) -> tuple[str, ...]:
    *folders, file = path.split("/")
    place = [part for part in (*folders, file.rsplit(".", 1)[0]) if part not in FOLDER_FILES]
    # A file has no name but its place, so it gets its folder too.
    words = words_of(" ".join([*place[-1 if is_named else -2 :], owner]))
    return tuple(dict.fromkeys(_spelled_out(words)))


def _spelled_out(words: Iterable[str]) -> list[str]:
    return [LONG_FORMS.get(word, word) for word in words]


def _telling_form(word: str) -> str:
    """The word spelled out, or "" if it says nothing."""
    return "" if word in _NOISE or len(word) < 2 or word.isdigit() else LONG_FORMS.get(word, word)


_telling_forms = WordCache(_telling_form)
