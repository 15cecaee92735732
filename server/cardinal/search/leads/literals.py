"""Read the texts that code can print, and tell how well a pasted message fits one."""

from __future__ import annotations

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from cardinal.words.stop_words import ENGLISH
from cardinal.words.terms import TOKEN

_HOLE = "\0"
_STRING = re.compile(
    r""""(?:[^"\\\n]|\\.)*+"|(?<!\w\w\w)(?<![^\WfrubFRUB])'(?:[^'\\\n]|\\.|'')*+'|`[^`]*+`"""
)
_PLACEHOLDER = re.compile(
    r"""<[%?][^<>]*+> | [$#%]?\{++[^{}]*+\}++ | %\(\w++\)[\d.]*+[a-z] | %[-+#\d.$\[\]l]*+[a-zA-Z@]
    | [$#]\{[^{}]*+$ | %\d | \$\w++ | \\\([^()]*+\) | (?<![\w:]):[a-z]\w*+""",
    re.X,
)
_INLINE_TAG = re.compile(r"</?(?:a|b|i|em|strong|code|br|\d)\b[^<>]*+>|\\[ntr]|&\w++;")
_BETWEEN_TAGS = re.compile(r"(?:>|%\})((?:[^<>{]|\{(?!%))++)(?=<|\{%)")
_TEMPLATE_CODE = re.compile(r"<%=[^<>]*+>|<\?=[^<>]*+>")
_GLUE = re.compile(r"[\s+.\\]*+[fr]?")
_JOIN = re.compile(r"\s*+(?:\+|\.|,|<<|<>)[^;\"']{1,80}(?:\+|\.|,|<<|<>)\s*+")
# A letter before a hole belongs to its value, as in `v{version}`.
_WORD_OR_HOLE = re.compile(rf"(?:[^\W\d]{{1,2}}+)?{_HOLE}|{TOKEN.pattern}")
_VALUE = re.compile(r"""(?<!\S)(?:"[^"]*+"|'[^']*+'|“[^“”]*+”|\([^()]*+\)|\[[^\[\]]*+\]|\S++)""")
_IS_VALUE = re.compile(r"""^["'“(\[]|[\d@/\\_=]|\w[.:]\w""")
_ASKING = ENGLISH | {
    "come",
    "comes",
    "error",
    "logs",
    "message",
    "prints",
    "says",
    "shows",
    "warning",
}
# What a word of the message costs if the literal lacks it, and it may be a value or a question.
_IN_HOLE = 0.3
# A hole may hold a whole sentence, such as another error's.
_MOST_FOR_HOLE = 0.9
_LONG_RUN = 5


class Message(NamedTuple):
    """A pasted text, as words."""

    words: list[str]
    # Whether each word is part of a number, an address, a quotation or the like.
    is_value: list[bool]

    @classmethod
    def of(cls, text: str) -> Message:
        pairs = [
            (word, _IS_VALUE.search(piece) is not None)
            for piece in _VALUE.findall(text)
            for word in TOKEN.findall(piece)
        ]
        return cls([word for word, _ in pairs], [is_value for _, is_value in pairs])


class Fit(NamedTuple):
    # From 0 to 1: how much of the message the literal explains, and the other way round.
    share: float
    words: int
    is_same_case: bool
    # Whether the literal could have printed the message, or the part of it that was pasted.
    is_exact: bool = False


def strings_in(code: str) -> Iterator[tuple[int, str]]:
    """Each string with its offset, and each run of strings that are joined into one."""
    run, start, end = "", 0, 0
    for found in _STRING.finditer(code):
        text, between = found[0][1:-1], code[end : found.start()]
        yield found.start(), text
        # An attribute of a template may hold a call with a string of its own.
        yield from ((found.start(), inner[0][1:-1]) for inner in _STRING.finditer(text))
        if run and (_GLUE.fullmatch(between) or _JOIN.fullmatch(between)):
            run += text if _GLUE.fullmatch(between) else _HOLE + text
            yield start, run
        else:
            run, start = text, found.start()
        end = found.end()


def texts_in(markup: str) -> Iterator[tuple[int, str]]:
    """The text between tags, with its offset."""
    plain = _INLINE_TAG.sub(lambda tag: " " * len(tag[0]), markup)
    plain = _TEMPLATE_CODE.sub(lambda code: _HOLE.ljust(len(code[0])), plain)
    for found in _BETWEEN_TAGS.finditer(plain):
        yield found.end() - len(found[1].lstrip()), found[1]


def fit(message: Message, literal: str) -> Fit:
    words: list[str] = []
    holes = set()
    for token in _WORD_OR_HOLE.findall(_INLINE_TAG.sub(" ", _PLACEHOLDER.sub(_HOLE, literal))):
        if token.endswith(_HOLE):
            holes.add(len(words))
        else:
            words.append(token)
    typed, own = ([word.lower() for word in each] for each in (message.words, words))
    if sum(word in typed for word in own) < max(1, min(len(own), _LONG_RUN - 1)):
        return Fit(0.0, 0, False)  # Spares most literals the slow comparison.
    *blocks, last = SequenceMatcher(None, typed, own, autojunk=False).get_matching_blocks()
    matched = sum(block.size for block in blocks)
    # A part of a literal counts if it is a long run, or a shorter one that has a capital.
    least = _LONG_RUN - (message.words != typed and matched == len(typed))
    if not blocks or (matched < len(own) and max(block.size for block in blocks) < least):
        return Fit(0.0, 0, False)
    # In a message of values alone, such as an address, each word counts.
    is_free = [each and not all(message.is_value) for each in message.is_value]
    cost, typed_at, own_at, is_exact = 0.0, 0, 0, True
    for block in (*blocks, last):
        is_hole = not holes.isdisjoint(range(own_at, block.b + 1))
        extra = [typed[at] for at in range(typed_at, block.a) if not is_free[at]]
        lacks_words = block.b > own_at
        if is_hole:
            most = _MOST_FOR_HOLE if matched == len(own) > 2 else len(extra)
            cost += min(most, _IN_HOLE * len(extra))
            is_exact &= not lacks_words or (block in (blocks[0], last) and not extra)
        elif block in (blocks[0], last):
            cost += sum(_IN_HOLE if word in _ASKING else 1 for word in extra)
            is_exact &= not (lacks_words and extra)
        else:
            cost += block.a - typed_at
            is_exact &= block.a == typed_at and not lacks_words
        typed_at, own_at = block.a + block.size, block.b + block.size
    # A literal that only matches a quoted value explains nothing.
    if all(all(message.is_value[b.a : b.a + b.size]) for b in blocks) and not all(message.is_value):
        return Fit(0.0, 0, False)
    is_same_case = all(message.words[a : a + n] == words[b : b + n] for a, b, n in blocks)
    share = matched / (matched + cost) * (0.75 + 0.25 * matched / len(own))
    return Fit(share, matched, is_same_case, is_exact)
