"""Mask the credentials in a text. Every character keeps its position, and its width in bytes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal

# In code a bare word is a variable, and in prose any word may follow "password:".
TextKind = Literal["code", "settings", "prose"]
_Range = tuple[int, int]

MASK = "*"
_MASK_BY_WIDTH = {1: MASK, 2: "·", 3: "•", 4: "🔒"}

# Each pattern begins with plain letters, for which a search is far quicker than for a choice.
# Issuers mark their tokens with a prefix. It stays, so that a reader knows what was there.
_ISSUED = tuple(
    re.compile(rf"{prefix}([\w-]{{{least},4000}}+(?:\.[\w-]{{16,4000}}+){{0,2}})", re.A)
    for prefix, least in (
        ("A[KS]IA", 16),
        ("AIza", 35),
        ("GOCSPX-", 24),
        ("SG\\.", 22),
        ("do[opr]_v1_", 64),
        ("eyJ(?=[\\w-]{10,400}+\\.eyJ)", 10),
        ("gh[opsru]_", 36),
        ("github_pat_", 40),
        ("glpat-", 20),
        ("hf_", 34),
        ("npm_", 36),
        ("pypi-AgE", 50),
        ("rk_(?:live|test)_", 16),
        ("shp(?:at|ss|ca)_", 32),
        ("sk_(?:live|test)_", 16),
        ("sk-", 32),
        ("whsec_", 24),
        ("xox[abeprs]-", 20),
        ("hooks\\.slack\\.com/services/\\w{1,20}/\\w{1,20}/", 20),
    )
)
_IN_HEADER = re.compile(r"B(?:earer|asic) ([\w+/.=~-]{16,4000}+)", re.A)
_IN_URL = re.compile(r"://([^\s:/@'\"`]{0,100}+):([^\s/@'\"`]{1,200}+)@")

# How the name of a credential ends. These are matched in lower case.
_KEY_PURPOSES = (
    "access account api app auth client encryption license master private secret signing"
)
_KEY_AFTER = "|".join(f"(?<={word}key)|(?<={word}[_.-]key)" for word in _KEY_PURPOSES.split())
_NAME_ENDS = (
    "pass(?:word|wd|phrase|(?<![a-z]pass))",
    "pwd",
    "secret",
    "token(?<!publickeytoken)",
    "auth(?<![a-z]auth)",
    f"key(?:{_KEY_AFTER})(?:[_-](?:base|data))?",
)
_ASSIGNED = r"""
    ["']?+ \]?+
    (?P<sign>
        (?: :[ ][\w.|?\[\] ]{1,30}?[ ]= | [ \t]{0,40}+(?:=>|:=|=(?![=~])|:(?![:/])) )
      | >(?=[^<\n]{1,200}+</)                            # An XML element.
      | (?: \n[ \t]{0,40}+value: | [ ]value= )           # A name and a value, side by side.
      | (?P<default> , | \)?[ ](?:or|\|\||\?\?) )        # What stands in for a missing variable.
    ) [ \t]{0,40}+
    (?: (?P<quote>["'`]) (?P<quoted>[^\s"'`]{4,4000}+) (?P=quote)
      | (?P<bare>[^\s"'`<;&,]{4,4000}+)
    )
"""
_ASSIGNMENTS = tuple(re.compile((end + _ASSIGNED).encode(), re.X) for end in _NAME_ENDS)

# A variable, a template, a pattern, a URL, a route's handler or a mail address.
_REFERENCE = re.compile(r"^(?:\$[A-Za-z_(]|\w+://|[(%])|[{}<\[\\]|Controller@|@[\w-]+\.[a-z]+$")
# A path, a flag or a symbol, unless its letters are random.
_MARKED_NAME = re.compile(r"[@!*&/.~#:+-][\w./:@-]*+")
_INTERPOLATION = re.compile(r"\$[^\W\d]|\w\(")
# Such as `auth.reset_token`, `X-CSRF-Token` and `newPassword2`.
_WORD = r"(?:[A-Z]?[a-z]{2,20}+|[A-Z]{1,20}+(?![a-z])|[a-z](?=[\d_.-]))\d{0,3}+"
_NAME = re.compile(rf"_*{_WORD}(?:(?:[_.:/#-]{{1,2}}|(?<=[a-z])(?=[A-Z])){_WORD})++(?:\.\d)?")
_STAND_IN = re.compile(
    r"(?i)(?:pass(?:word|wd)?|pwd|secret|token|key|sha|md|base|oauth|argon|pbkdf|utf|u?int)\d{0,3}"
    r"|string|boolean|integer|number|object|required|optional|false|true|null|none|write|read"
)
_CASE_CHANGE = re.compile(r"[a-z][A-Z]")
_LEAST_CHARS = 6
_LONG_CHARS = 16
# Random letters go from lower to upper case about every fifth character.
_CHARS_PER_CASE_CHANGE = 10


def mask_credentials(text: str, kind: TextKind) -> str:
    pieces, at = [], 0
    for start, end in sorted([*_issued(text), *_in_urls(text), *_assigned(text, kind)]):
        if end > (start := max(start, at)):
            widths = (len(each.encode("utf-8", "surrogatepass")) for each in text[start:end])
            pieces += [text[at:start], *map(_MASK_BY_WIDTH.__getitem__, widths)]
            at = end
    return "".join([*pieces, text[at:]]) if pieces else text


def _issued(text: str) -> Iterator[_Range]:
    for pattern in (*_ISSUED, _IN_HEADER):
        for found in pattern.finditer(text):
            begins_word = not text[found.start() - 1 : found.start()].isalnum()
            is_key_id = found[0].startswith("A") and len(found[0]) == 20 and found[1].isupper()
            if begins_word and (is_key_id or _is_random(found[1])):
                yield found.span(1)


def _in_urls(text: str) -> Iterator[_Range]:
    for found in _IN_URL.finditer(text):
        user, password = found.groups()
        if password != user and not _stands_in(password):
            yield found.span(2)


def _assigned(text: str, kind: TextKind) -> Iterator[_Range]:
    lowered = text.encode("ascii", "replace").lower()  # Unlike `str.lower`, it keeps the length.
    for pattern in _ASSIGNMENTS:
        for found in pattern.finditer(lowered):
            start, end = found.span("quoted" if found["quoted"] else "bare")
            value = text[start:end]
            if len(value) < _LEAST_CHARS or _stands_in(value):
                continue
            if found["default"]:
                is_secret = (
                    bool(found["quoted"]) and len(value) >= _LONG_CHARS and _is_random(value)
                )
            elif kind == "settings":
                is_secret = _is_random(value) or _is_lone_password(found, value, text)
            else:
                is_literal = kind == "prose" or found["quoted"] or _is_shell_style(found, text)
                is_secret = bool(is_literal) and _is_random(value)
            is_code = kind != "settings" and _INTERPOLATION.search(value)
            if is_secret and not (is_code and (found["bare"] or len(value) < 2 * _LONG_CHARS)):
                yield start, end


def _stands_in(value: str) -> bool:
    is_marked = _MARKED_NAME.fullmatch(value) and not _mixes_cases(value)
    return bool(is_marked or _REFERENCE.search(value) or _STAND_IN.fullmatch(value))


def _is_shell_style(found: re.Match[bytes], text: str) -> bool:
    """Such as `export TOKEN=...`, and `...;Password=...` in a connection string."""
    if found["sign"] != b"=" or found.start("bare") != found.end("sign"):
        return False
    before = text[max(0, found.start() - 60) : found.start("sign")]
    name = re.split(r"\W", before)[-1]
    mark = before[: -len(name)][-1:]
    return mark in (";", "?", "&") or (name.isupper() and found["bare"][-1:] != b")")


def _is_lone_password(found: re.Match[bytes], value: str, text: str) -> bool:
    """In settings, a password may be mere words. A label has a capital, or more words follow."""
    ends_line = found["quoted"] or text[found.end() : found.end() + 1] in ("", "\n", "<", ";")
    is_label = value.istitle() or value.isupper() or not value.isascii() or value.endswith(":")
    names_itself = re.search("(?i)pass|secret", value) and _NAME.fullmatch(value)
    is_password = found[0].startswith((b"pass", b"secret"))
    return bool(is_password and ends_line and not is_label and not names_itself)


def _is_random(value: str) -> bool:
    """Whether nobody would write this as a name or a word."""
    if 2 * len(value.encode("ascii", "ignore")) < len(value):
        return False
    has_others = any(each.isdigit() or each in "!@#$%^&*+" for each in value.rstrip("!*."))
    is_mixed = _mixes_cases(value) or (has_others and any(map(str.isalpha, value)))
    return is_mixed and not _NAME.fullmatch(value)


def _mixes_cases(value: str) -> bool:
    return _LONG_CHARS <= len(value) <= _CHARS_PER_CASE_CHANGE * len(_CASE_CHANGE.findall(value))
