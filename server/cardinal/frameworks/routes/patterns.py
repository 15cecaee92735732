"""Each framework's way of writing a route, turned into the one form that routes are matched in.

`cardinal.syntax.links.keys.Route` describes that form. A route with optional parts that it cannot
express becomes several, the fullest first.
"""

from __future__ import annotations

import re
from itertools import islice, product

from cardinal.frameworks.literals import HOLE

_MAX_VARIANTS = 8
_MAX_LENGTH = 600
_ANGLES = re.compile(r"<(?:(\w+)(?:\([^()<>]*\))?:)?(\w+)>")
_BRACES = re.compile(r"\{(\*{0,2})(\w*+)((?:[^{}]|\{[^{}]*\})*+)\}|(\*+)(\w*)")
_COLONS = re.compile(r":([A-Za-z_]\w*)(\([^()]*\)|\{[^{}/:]*\})?([?*+]?)|\*(\w*)")
_SPANNING = re.compile(r"(?<!\\)\.[*+]|\\S|\\D|^\(?\*\)?$|/")
_NEGATED_CLASS = re.compile(r"\[\^[^\]]*\]")
_ATOM = re.compile(r"\\.|\[(?:\\.|[^\]\\])*+\]|.", re.S)
_QUANTIFIER = re.compile(r"(?:[?*+]|\{\d*,?\d*\})\??")
_GROUP_OPENING = re.compile(r"\?P?<(\w+)>|\?:")
_DIGITS = re.compile(r"int|long|(\\d|\[0-9\])(\+|\{[\d,]+\})")
_WORDS = re.compile(r"[\w-]+(?:\|[\w-]+)+")


def from_angles(written: str) -> list[str]:
    """Django's and Flask's `<int:id>` and `<path:rest>`."""
    return _variants(
        [
            [
                _ANGLES.sub(
                    lambda found: _parameter(found[2], found[1] == "path", found[1] or ""), written
                )
            ]
        ]
    )


def from_braces(written: str) -> list[str]:
    """`{id}`, `{id?}`, `{id:int}`, `{rest:path}`, `{*rest}`, `{rest...}`, `*` and `**`."""
    parts: list[list[str]] = []
    at = 0
    for found in _BRACES.finditer(written):
        parts.append([written[at : found.start()]])
        at = found.end()
        stars, name, rest = found[1], found[2], found[3]
        if found[4]:
            parts.append([_parameter(found[5], found[4] == "**" or at == len(written))])
        elif rest != "$":
            spans = bool(stars) or rest in ("...", ":path") or _spans(rest)
            is_optional = rest.endswith("?") or bool(re.match(r"(:\w+)*=", rest))
            parts.append([_parameter(name, spans, "?" if is_optional else rest[1:].strip())])
    return _variants([*parts, [written[at:]]])


def from_colons(written: str, optional: str = "") -> list[str]:
    """`:id`, `:id?`, `:id(\\d+)` and `*rest`. `optional` is the brackets around optional parts."""
    found = []
    for variant in _optional_parts(written[:_MAX_LENGTH], optional) if optional else [written]:
        parts: list[list[str]] = []
        at = 0
        for each in _COLONS.finditer(variant):
            parts.append([variant[at : each.start()]])
            at = each.end()
            spans = not each[1] or each[3] in ("*", "+") or _spans(each[2] or "")
            kind = "?" if each[3] == "?" else (each[2] or "")[1:-1]
            parts.append([_parameter(each[1] or each[4], spans, kind)])
        found += _variants([*parts, [variant[at:]]])
    return list(dict.fromkeys(found))[:_MAX_VARIANTS]


def from_regex(written: str) -> list[str]:
    """A regular expression, whose groups and classes become parameters."""
    parts: list[list[str]] = []
    at = 0
    # An unknown piece that fills a segment is a group that was written elsewhere.
    written = re.sub(f"(?<=/){HOLE}(?=/|$)", "([^/]+)", written[:_MAX_LENGTH])
    while atom := _ATOM.match(written, at):
        end = _closing(written, at, "()") + 1 if atom[0] == "(" else atom.end()
        quantifier = _QUANTIFIER.match(written, end)
        repeat = quantifier[0] if quantifier else ""
        parts.append(_regex_part(written[at:end], repeat))
        at = end + len(repeat)
    return _variants(parts)


def _regex_part(atom: str, repeat: str) -> list[str]:
    if atom in ("^", "$", r"\A", r"\Z") or atom.startswith(("(?=", "(?!", "(?<=", "(?<!", "(?i)")):
        return [""]
    absent = [""] * (repeat == "?" and atom != "/")
    if atom.startswith("("):
        opening = _GROUP_OPENING.match(atom, 1)
        inner = atom[opening.end() if opening else 1 : -1]
        if _WORDS.fullmatch(inner) and inner.count("|") < 4:
            return [*inner.split("|"), *absent]
        is_named = opening is not None and bool(opening[1])
        if repeat == "?" and not is_named and "|" not in inner and inner.count("(") < 4:
            return [*from_regex(inner), ""]
        return [_parameter((opening and opening[1]) or "", _spans(inner), inner), *absent]
    is_literal = len(atom) == 1 or (atom[0] == "\\" and not atom[1].isalnum())
    if is_literal and (repeat in ("", "?") or atom == "/"):
        return [atom[-1], *absent]
    return [_parameter("", _spans(atom + repeat), atom + repeat)]


def _optional_parts(written: str, brackets: str) -> list[str]:
    # A bracket straight after a parameter holds its constraint, unless it opens with a separator.
    opening = re.search(rf"(?<!\w)\{brackets[0]}|\{brackets[0]}(?=[/.])", written)
    if opening is None or written.count(brackets[0]) > 6:
        return [written]
    start, end = opening.start(), _closing(written, opening.start(), brackets)
    before, inner, after = written[:start], written[start + 1 : end], written[end + 1 :]
    shorter = _optional_parts(before + after, brackets)
    return _optional_parts(before + inner + after, brackets) + shorter


def _closing(written: str, start: int, brackets: str) -> int:
    depth = 0
    for atom in _ATOM.finditer(written, start):
        depth += (atom[0] == brackets[0]) - (atom[0] == brackets[1])
        if depth == 0:
            return atom.start()
    return len(written)


def _spans(constraint: str) -> bool:
    """Whether a regular expression can match a slash."""
    return bool(_SPANNING.search(_NEGATED_CLASS.sub("", constraint)))


def _parameter(name: str, spans_segments: bool, constraint: str = "") -> str:
    """One that spans segments starts a segment of its own."""
    if spans_segments:
        return f"/{{*{name or 'rest'}}}"
    ending = "?" if constraint == "?" else ":int" if _DIGITS.fullmatch(constraint) else ""
    return f"{{{name or 'value'}{ending}}}"


def _variants(parts: list[list[str]]) -> list[str]:
    joined = ("".join(each) for each in islice(product(*parts), _MAX_VARIANTS))
    return list(dict.fromkeys(re.sub("/{2,}", "/", each) for each in joined))
