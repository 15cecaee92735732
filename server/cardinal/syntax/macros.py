"""Rewrite macros that would derail a grammar. Every byte keeps its position."""

from __future__ import annotations

import re
from dataclasses import dataclass

from cardinal.syntax.components import blank

_RUST_ITEM_MACRO = re.compile(
    rb"\n[ \t]*((?!\w*quote)[\w:]{4,}! ?)\{(?=\s*(?://.*\s*)*+"
    rb"(?:#\[|(?:pub|fn|async|unsafe|impl|mod|use|struct|enum|trait|type|const|static)\b"
    rb"|macro_rules!|\w+! ?\{))"
)

_ARGUMENTS = rb"\((?:[^()]++|\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\))*+\)"
_COMMENT = rb"//[^\n]*+|/\*.*?\*/"
_LITERAL = rb""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.){1,4}'"""
_DIRECTIVE = rb"(?<![^\n])[ \t]*#[ \t]*(?P<directive>\w*)(?:/\*.*?\*/|\\\n|[^\n])*+"
_MACRO = rb"(?<![\w.>:])(?P<name>_*[A-Z][A-Z0-9]*+_[A-Z0-9_]*+|[A-Z]*(?:API|EXPORT|CALL|CDECL))\b"
_C_TOKEN = re.compile(
    rb"(?=[/\"'#A-Z_]|(?<![^\n])[ \t]+#)(?:%b|%b|%b|%b(?P<arguments>%b)?)"
    % (_COMMENT, _LITERAL, _DIRECTIVE, _MACRO, _ARGUMENTS),
    re.S,
)
_NOISE = re.compile(rb"%b|%b" % (_COMMENT, _LITERAL), re.S)
_GAP = rb"(?:\s++|%b)*+" % _COMMENT
# After a macro: a type and a name, or a keyword, so the macro itself is neither.
_DECLARATION_FOLLOWS = re.compile(
    _GAP + rb"(?:(?!const\b)[\w:]++(?:<[^;{}()]*>)?(?:[\s*&]++[\w~]|::)"
    rb"|(?:template|namespace|public|private|protected|extern|operator)\b"
    rb"|const\s++[\w:]++(?:<|[\s*&]++\w)|[#}~]|\[\[|\Z)",
    re.S,
)
_NAME_FOLLOWS = re.compile(rb"\s+(?!final\b)[A-Za-z_]\w*+(?P<call>\()?")
_END_FOLLOWS = re.compile(rb"\s*(?:[;{=,]|:(?!:)|->|[A-Z]+_|(?:const|override|final|noexcept)\b)")
_TYPE_KEYWORDS = (b"class", b"struct", b"union")
_STATEMENT_KEYWORDS = frozenset(
    b"return case else do goto const static extern struct enum union class new typename sizeof"
    b" throw unsigned inline namespace using typedef volatile constexpr virtual if".split()
)


def open_rust_macros(source: bytes) -> bytes:
    """Turn `cfg_io! { items }` into `extern { items }`, whose items the grammar parses."""
    visible = bytearray(source)
    for macro in _RUST_ITEM_MACRO.finditer(source):
        if len(macro[1]) >= len(b"extern"):
            visible[macro.start(1) : macro.end(1)] = b"extern".ljust(len(macro[1]))
    return bytes(visible)


@dataclass(slots=True)
class _Conditional:
    """An open `#if`."""

    # Where the current branch starts.
    start: int
    # Whether the current branch is hidden, and whether the later ones will be.
    is_hidden: bool
    hides_rest: bool = False


def hide_c_macros(source: bytes) -> bytes:
    """Blank annotation macros, and conditionals, which may cut through a declaration.

    All branches of a conditional stay, unless they open or close brackets for each other.
    """
    visible = bytearray(source)
    conditionals: list[_Conditional] = []
    for token in _C_TOKEN.finditer(source):
        start, end = token.span()
        if token["name"]:
            if _is_annotation(source, visible, token):
                visible[start:end] = blank(token[0])
        elif token["directive"] is not None:
            _read_directive(visible, token, conditionals)
    return bytes(visible)


def _read_directive(
    visible: bytearray, token: re.Match[bytes], conditionals: list[_Conditional]
) -> None:
    directive = token["directive"]
    start, end = token.span()
    if directive in (b"include", b"import"):
        return
    if directive == b"define":
        # The grammar ends a macro's body at a comment, so keep only its extent.
        body = visible.find(b"/", start, end)
        if body >= 0:
            visible[body:end] = re.sub(rb"[^\n\\]", b"_", visible[body:end])
        return
    visible[start:end] = blank(token[0])
    if directive.startswith(b"if"):
        conditionals.append(
            _Conditional(
                end,
                token[0].split()[-1] == b"0"
                and directive == b"if"
                and len(token[0].replace(b"#", b" ").split()) == 2,
            )
        )
    elif directive.startswith((b"el", b"endif")) and conditionals:
        current = conditionals[-1]
        if current.is_hidden:
            visible[current.start : start] = blank(bytes(visible[current.start : start]))
        elif directive != b"endif" and not _is_whole(visible[current.start : start]):
            current.hides_rest = True
        current.start, current.is_hidden = end, current.hides_rest
        if directive == b"endif":
            conditionals.pop()


def _is_whole(branch: bytearray) -> bool:
    """Whether a branch holds only complete statements or declarations."""
    code = _NOISE.sub(b"", branch).rstrip()
    ends_well = not code or code.endswith((b";", b"}", b",", b":")) or b"#" in code
    return (
        ends_well and code.count(b"{") == code.count(b"}") and code.count(b"(") == code.count(b")")
    )


def _is_annotation(source: bytes, visible: bytearray, macro: re.Match[bytes]) -> bool:
    """Whether a macro stands where the grammar has room for no type, name or value."""
    start, end = macro.span()
    before = bytes(visible[max(0, start - 80) : start]).rstrip()
    word = before.rsplit(None, 1)[-1] if before else b""
    name = _NAME_FOLLOWS.match(source, end)
    if word in _TYPE_KEYWORDS:
        return bool(name) and source[name.end() : name.end() + 1] not in b";,)[" if name else False
    if _DECLARATION_FOLLOWS.match(source, end):
        opens_line = not source[source.rfind(b"\n", 0, start) + 1 : start].strip()
        is_last = source[end : end + 200].lstrip().startswith((b"}", b"#", b"/"))
        return not is_last or (opens_line and not before.endswith((b",", b"=", b"|", b"(", b"?")))
    follows_name = (
        before[-1:].isalnum() or before.endswith(b"_")
    ) and word not in _STATEMENT_KEYWORDS
    if name and name["call"]:
        # A calling convention, or a specifier on a constructor.
        constructs = (
            b"class " + name[0].strip()[:-1] in source
            or b"struct " + name[0].strip()[:-1] in source
        )
        return follows_name or before.endswith((b"*", b"&", b">")) or constructs
    if not _END_FOLLOWS.match(source, end):
        return False
    follows_signature = before.endswith((b") const", b" noexcept", b" override"))
    if before.endswith(b")"):
        # Not the value after a cast, nor the statement after a condition.
        line = before[before.rfind(b"\n") + 1 :].lstrip()
        return not re.match(
            rb"(?:\} )?(?:if|else|for|while|return)\b|.*(?:^|[=,(] ?)\([^()]*\)$", line
        )
    return follows_signature or (
        follows_name
        and macro["arguments"] is not None
        and len(before.rsplit(b"\n", 1)[-1].split()) > 1
        and b"static" not in before[-20:]
    )
