"""Mask the credentials in a text. Every character keeps its position, and its width in bytes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import Literal

from cardinal.workspace.literals import (
    LONG_CHARS,
    is_generated,
    is_hex,
    is_name,
    is_random,
    stands_in,
)

# In code a bare word is a variable, and in prose any word may follow "password:".
TextKind = Literal["code", "settings", "prose"]
_Range = tuple[int, int]

MASK = "*"
_MASK_BY_WIDTH = {1: MASK, 2: "·", 3: "•", 4: "🔒"}

# Each pattern begins with plain letters, for which a search is far quicker than for a choice.
# Issuers mark their tokens with a prefix. It stays, so that a reader knows what was there.
_ISSUED = tuple(
    rf"{prefix}([\w-]{{{least},4000}}+(?:\.[\w-]{{16,4000}}+){{0,2}})"
    for prefix, least in (
        ("A[KS]IA", 16),
        ("AGE-SECRET-KEY-1", 58),
        ("AIza", 35),
        (r"api\.telegram\.org/bot\d{1,20}:", 30),
        (r"discord(?:app)?\.com/api/webhooks/\d{1,20}/", 40),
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
_PREFIX_CHARS = 40
_IN_HEADER = re.compile(r"B(?:earer|asic) ([\w+/.=~-]{16,4000}+)", re.A)
_IN_URL = re.compile(r"://([^\s:/@'\"`]{0,100}+)(?::([^\s/'\"`]{1,200}))?@")
# As curl takes a name and a password.
_IN_OPTION = re.compile(
    r"""\s(?:-[A-Za-z]{0,6}u|--user|--proxy-user)[ =]?["']?[^\s:"']{0,100}+:([^\s"'`]{6,200}+)"""
)
# What a shell, Compose or Spring takes for a variable that is not set.
_FALLBACK = re.compile(r"\$\{[\w.-]{0,80}?(?i:pass|secret|token)\w{0,40}+:-?([^\s{}$]{6,200}+)\}")
# All of a Kubernetes Secret's values are secret, whatever their names.
_SECRET_KIND = re.compile(r"^kind: Secret$", re.M)
_SECRET_DATA = re.compile(r"^(?:data|stringData):\n((?:[ \t].*+\n?)++)", re.M)
_ENTRY = re.compile(r"^[ \t]++[\w.-]++: [\"']?([^\s\"']{4,}+)", re.M)

# A long generated value tells on itself, so any mention of a credential just before it is enough.
# Once all of its characters are made one letter, it is found as quickly as a word.
_AS_ONE_LETTER = bytes(ord("a" if re.match(rb"[\w+/-]", bytes([n])) else " ") for n in range(256))
_LONG_RUN = re.compile(b"a" * 20 + b"a*")
_DIGIT = re.compile(r"\d")
_NAMES_ITSELF = re.compile("Key|Secret|Token")
_SIGNS = r"""(?: [\s"'`\\:=(<&|*\[\]] | >-? | ,(?!\n) )++"""
_MENTION = re.compile(
    rf"""(?: pass(?:word|wd|phrase)? | secret | token | key | salt | credential | auth | \bsig ) s?
    (?: [_-](?!id|name|path|url|hash|sha)[a-z\d]{{1,12}}+ ){{0,2}}
    (?: {_SIGNS} (?:/key|static|string|str|value) ){{0,3}}  # A type, or the markup of a pair.
    {_SIGNS} (?: [bru]["']++ )? \Z""",
    re.X | re.I,
)
_MENTION_CHARS = 100
_IN_QUOTES = re.compile(r"""["'`][\w :?&=/.-]*+\Z""")

# How the name of a credential ends. These are matched in lower case.
_KEY_PURPOSES = (
    "access account api app auth client encryption license master private secret signing"
)
_KEY_AFTER = "|".join(f"(?<={word}key)|(?<={word}[_.-]key)" for word in _KEY_PURPOSES.split())
_PASS_OWNERS = "admin db key mail require smtp store user"
_PASS_AFTER = "|".join(f"(?<={word}pass)" for word in _PASS_OWNERS.split())
_NAME_ENDS = (
    f"pass(?:word|wd|phrase|(?<![a-z]pass)|{_PASS_AFTER})",
    "identified[ ]by",
    "pw(?:d|(?<=_pw))",
    "secret",
    "token(?<!publickeytoken)",
    "auth(?<![a-z]auth)",
    f"key(?:{_KEY_AFTER})(?:[_-](?:base|data))?",
)
_ASSIGNED = r"""
    (?: _(?:prod|production|staging|dev|test|live|v?\d) )?
    (?: \\?["'] )?+ (?: \[?\] )?+
    (?:
        (?P<sign>
            :[ ][\w.|?&'\[\] ]{1,30}?[ ]= | [ ]string[ ]=    # After a type.
          | [ \t]{0,40}+ (?: => | := | =(?![=~]) | :(?![:/])(?:\*\*(?=[ ]))? )
          | >(?=[^<\n]{1,200}+</)                            # An XML element.
          | \n[ \t]{0,40}+value: | [ ]value= | ,\s{1,40}+"value":    # A name beside its value.
        )
      | (?P<default> , | \)?[ ](?:or|\|\||\?\?) )            # In place of a missing variable.
      | (?: \( | [ ]\|? ) (?=[ ]?[^\s\d]{0,20}+\d)           # An argument, or a table's cell.
    ) [ \t]{0,40}+
    (?: [bru@]? (?P<quote>\\?["'`]) (?P<quoted>(?:[^\s"'`\\]|\\(?!["'])){4,4000}+) (?P=quote)
      | (?P<bare>[^\s"'`<;&,]{2,4000}+)
    )
"""
_OPENS_LINE = re.compile(r"(?:^|\n)[ \t#-]*+[\w.-]*+\Z")
_REST_OF_WORD = re.compile(r"\S{0,200}[^\s,;]|")
_ENDS_SETTING = re.compile(r"$|[<;]|[ \t]++#", re.M)
_INTERPOLATION = re.compile(r"\$[^\W\d]|\w\(")
_PLAIN = re.compile(r"[\w+/=!#%^@-]++\.?")
_NUMBERED_WORDS = re.compile(r"[A-Z][A-Za-z]++\d{2,4}")
_LEAST_CHARS = 6


def mask_credentials(text: str, kind: TextKind) -> str:
    lowered = text.encode("ascii", "replace").lower()  # Unlike `str.lower`, it keeps the length.
    runs = [run.span() for run in _LONG_RUN.finditer(lowered.translate(_AS_ONE_LETTER))]
    found = [*_issued(text, runs), *_in_urls(text), *_in_options(text)]
    found += [*_after_mentions(text, runs, kind), *_assigned(text, lowered, kind)]
    if kind == "settings":
        found += [*_fallbacks(text), *_in_secret_manifests(text)]
    pieces, at = [], 0
    for start, end in sorted(found):
        if end > (start := max(start, at)):
            widths = (len(each.encode("utf-8", "surrogatepass")) for each in text[start:end])
            pieces += [text[at:start], *map(_MASK_BY_WIDTH.__getitem__, widths)]
            at = end
    return "".join([*pieces, text[at:]]) if pieces else text


# Compiling these takes longer than a search does, and most processes never mask anything.
@cache
def _issued_patterns() -> list[re.Pattern[str]]:
    return [re.compile(pattern, re.A) for pattern in _ISSUED]


@cache
def _assignment_patterns() -> list[re.Pattern[bytes]]:
    return [re.compile((end + _ASSIGNED).encode(), re.X) for end in _NAME_ENDS]


def _issued(text: str, runs: list[_Range]) -> Iterator[_Range]:
    # Every such token has a long run, so their surroundings tell which patterns can match.
    near = "\n".join([text[max(0, start - _PREFIX_CHARS) : end + 4] for start, end in runs])
    possible = [pattern for pattern in _issued_patterns() if pattern.search(near)] if runs else []
    for pattern in (*possible, _IN_HEADER):
        for found in pattern.finditer(text):
            begins_word = not text[found.start() - 1 : found.start()].isalnum()
            is_key_id = found[0].startswith("A") and len(found[0]) == 20 and found[1].isupper()
            if begins_word and (is_key_id or is_random(found[1])):
                yield found.span(1)


def _in_urls(text: str) -> Iterator[_Range]:
    for found in _IN_URL.finditer(text):
        user, password = found.groups()
        if len(user) > LONG_CHARS and is_generated(user):
            yield found.span(1)
        if password and password != user and not stands_in(password):
            yield found.span(2)


def _in_options(text: str) -> Iterator[_Range]:
    for found in _IN_OPTION.finditer(text) if "curl" in text else ():
        if is_random(found[1]) and not stands_in(found[1]):
            yield found.span(1)


def _after_mentions(text: str, runs: list[_Range], kind: TextKind) -> Iterator[_Range]:
    for start, end in runs:
        if not _DIGIT.search(text, start, end):
            continue
        before, value = text[max(0, start - _MENTION_CHARS) : start], text[start:end]
        if is_generated(value) and _MENTION.search(before) and not _NAMES_ITSELF.search(value):
            may_be_name = kind == "code" and value.isidentifier() and not is_hex(value)
            if not may_be_name or _IN_QUOTES.search(before):
                yield start, end


def _fallbacks(text: str) -> Iterator[_Range]:
    return (found.span(1) for found in _FALLBACK.finditer(text) if not stands_in(found[1]))


def _in_secret_manifests(text: str) -> Iterator[_Range]:
    start = 0
    for document in text.split("\n---") if "kind: Secret" in text else ():
        end = start + len(document)
        for data in (
            _SECRET_DATA.finditer(text, start, end) if _SECRET_KIND.search(document) else ()
        ):
            entries = _ENTRY.finditer(text, *data.span(1))
            yield from (entry.span(1) for entry in entries if not stands_in(entry[1]))
        start = end + len("\n---")


def _assigned(text: str, lowered: bytes, kind: TextKind) -> Iterator[_Range]:
    for pattern in _assignment_patterns():
        for found in pattern.finditer(lowered):
            start, end = _value_of(found, text, kind)
            value = text[start:end]
            if len(value) >= _LEAST_CHARS and _is_secret(found, value, text, kind):
                yield start, end


def _value_of(found: re.Match[bytes], text: str, kind: TextKind) -> _Range:
    if found["quoted"]:
        return found.span("quoted")
    start, end = found.span("bare")
    # A setting on a line of its own may hold what would end a value in a list or a URL.
    is_cut = kind == "settings" and text[end : end + 1] in (";", ",", "&", "<")
    if is_cut and _OPENS_LINE.search(text[max(0, found.start() - 80) : found.start()]):
        rest = _REST_OF_WORD.match(text, end)
        return start, rest.end() if rest else end
    if kind == "prose" and text.startswith("**", start):
        return start + 2, start + 2 + len(text[start + 2 : end].partition("**")[0])
    return start, end


def _is_secret(found: re.Match[bytes], value: str, text: str, kind: TextKind) -> bool:
    if found["bare"] and not found["sign"] and (found["default"] or kind == "code"):
        return False
    if stands_in(value):
        return False
    is_code = kind != "settings" and _INTERPOLATION.search(value)
    if is_code and (found["bare"] or len(value) < 2 * LONG_CHARS):
        return False
    if not found["sign"]:
        is_long = found["default"] and len(value) >= LONG_CHARS and is_random(value)
        return bool(is_long or (_PLAIN.fullmatch(value) and is_generated(value)))
    if kind == "code" and found["bare"] and not _is_shell_style(found, text):
        return False
    if found[0].startswith((b"pass", b"secret")):
        if _NUMBERED_WORDS.fullmatch(value):
            return True
        if kind == "settings" and _is_lone_password(found, value, text):
            return True
    return is_random(value)


def _is_shell_style(found: re.Match[bytes], text: str) -> bool:
    """Such as `export TOKEN=...`, `--token=...`, and `...;Password=...` in a connection string."""
    if found["sign"] != b"=" or found.start("bare") != found.end("sign"):
        return False
    before = text[max(0, found.start() - 60) : found.start("sign")]
    name = re.split(r"\W", before)[-1]
    mark = before[: -len(name)][-1:]
    return mark in (";", "?", "&", "-") or (name.isupper() and found["bare"][-1:] != b")")


def _is_lone_password(found: re.Match[bytes], value: str, text: str) -> bool:
    """In settings, a password may be mere words. A label has a capital, or more words follow."""
    ends_line = found["quoted"] or _ENDS_SETTING.match(text, found.end())
    is_label = value.istitle() or value.isupper() or not value.isascii() or value.endswith(":")
    names_itself = re.search("(?i)pass|secret", value) and is_name(value)
    return bool(ends_line and not is_label and not names_itself)
