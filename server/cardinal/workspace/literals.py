"""Tell by its letters whether a literal is a name, a placeholder or something made up at random."""

from __future__ import annotations

import re

LONG_CHARS = 16

# A template, a pattern, a URL, a version, a route's handler or a mail address.
_REFERENCE = re.compile(
    r"^(?:\w+://|[\^~<>=]{0,2}\d+\.\d+\.\d)|[$#{]\{|\{\w{0,60}+\}|a-z|A-Z|0-9\]|\\[dsw]"
    r"|Controller@|@[\w-]+\.[a-z]+$"
)
# The marks of a variable, a format or markup, which a generator of passwords also draws from.
_SYNTAX = re.compile(r"^(?:\$[A-Za-z_(]|[(%])|[{}<\[\\]")
# A path, a flag or a symbol, unless its letters are random.
_MARKED_NAME = re.compile(r"[@!*&/.~#:+-][\w./:@-]*+")
_WORD = r"(?:[A-Z]?[a-z]{2,20}+|[A-Z]{1,20}+(?![a-z])|[a-z](?=[\d_.-]))\d{0,3}+"
# Such as `auth.reset_token`, `X-CSRF-Token` and `newPassword2`.
_NAME = re.compile(rf"_*{_WORD}(?:(?:[_.:/#-]{{1,2}}|(?<=[a-z])(?=[A-Z])){_WORD})++(?:\.\d)?")
_STAND_IN = re.compile(
    r"(?i)(?:pass(?:word|wd)?|pwd|secret|token|key|sha|md|base|oauth|argon|pbkdf|utf|u?int)\d{0,3}"
    r"|string|boolean|integer|number|object|required|optional|false|true|null|none|write|read"
)
_CASE_CHANGE = re.compile(r"[a-z][A-Z]")
# Random letters go from lower to upper case about every fifth character.
_CHARS_PER_CASE_CHANGE = 10
# Random letters and digits have a seam between nearly every second pair, in any usual alphabet.
_SEAM = re.compile(r"[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[A-Za-z])")
_CHARS_PER_SEAM = 5
_LEAST_SEAMS = 3
_READABLE = re.compile(r"[A-Z]?[a-z]{3,}+")
# The share of a random value that reads like words by chance, with room to spare.
_MOST_READABLE, _MOST_READABLE_IN_LOWER_CASE = 0.5, 0.8
_HEX = re.compile(r"(?=\d*+[a-f])[\da-f]{24,}+")


def stands_in(value: str) -> bool:
    """Whether it names or describes a value, or says where one is to be found."""
    if _REFERENCE.search(value) or _STAND_IN.fullmatch(value):
        return True
    is_marked = _MARKED_NAME.fullmatch(value) and not _mixes_cases(value)
    return bool(is_marked or _SYNTAX.search(value)) and not is_generated(value)


def is_name(value: str) -> bool:
    return _NAME.fullmatch(value) is not None


def is_hex(value: str) -> bool:
    """Whether it is as long as a key or a digest, too."""
    return _HEX.fullmatch(value) is not None


def is_random(value: str) -> bool:
    """Whether nobody would write this as a name or a word."""
    if 2 * len(value.encode("ascii", "ignore")) < len(value):
        return False
    has_others = any(each.isdigit() or each in "!@#$%^&*+" for each in value.rstrip("!*."))
    is_mixed = _mixes_cases(value) or (has_others and any(map(str.isalpha, value)))
    return is_mixed and not is_name(value)


def is_generated(value: str) -> bool:
    """Whether a program drew it. This asks more than `is_random`, for where the name says less."""
    if is_hex(value):
        return True
    seams, chars = len(_SEAM.findall(value)), sum(map(str.isalnum, value))
    if seams < _LEAST_SEAMS or chars > _CHARS_PER_SEAM * seams or not any(map(str.isdigit, value)):
        return False
    # Names such as `toUtf8Base64Url` have as many seams, but are mostly words.
    most = _MOST_READABLE_IN_LOWER_CASE if value.islower() else _MOST_READABLE
    return sum(map(len, _READABLE.findall(value))) < most * chars and not is_name(value)


def _mixes_cases(value: str) -> bool:
    return LONG_CHARS <= len(value) <= _CHARS_PER_CASE_CHANGE * len(_CASE_CHANGE.findall(value))
