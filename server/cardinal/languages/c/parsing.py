"""Parse C and C++ without the macros that would derail them. Every byte keeps its position."""

from __future__ import annotations

import re
from dataclasses import dataclass

from tree_sitter import Tree

from cardinal.syntax.blanking import blank
from cardinal.syntax.grammars import parser_for

_COMMENT = rb"//[^\n]*+|/\*(?:[^*]++|\*++(?!/))*+(?:\*++/)?"
_LITERAL = rb""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.){1,4}'"""
# Each alternative begins with a plain character, so that a search can leap to the next of those.
_NOT_CODE = re.compile(
    rb"%b|%b|#[ \t]*(?P<directive>\w*)(?:[^\n\\/\"]++|%b|%b|\\\n|[^\n])*+"
    % (_COMMENT, _LITERAL, _COMMENT, _LITERAL),
    re.S,
)
_COMMENTS = re.compile(rb"(%b)|%b" % (_COMMENT, _LITERAL), re.S)
_NEVER = re.compile(rb"#\s*if\s+0\b(?!\s*\|)")
_MACRO = re.compile(
    rb"[A-Z_](?<![\w.>:].)(?:[A-Z0-9_]{3,}+\b|_attribute__|(?<=A)PI\b)"
    rb"(?P<arguments>\((?:[^()]++|\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\))*+\))?"
)
# A type and a name, or a keyword, so that a macro before them is neither type nor name.
_DECLARATION = re.compile(
    rb"\s*+(?:(?:const\s++)?+[\w:]++(?:<[^;{}]*?>(?:::\w+)?)?[\s*&]++[\w~]"
    rb"|(?:template|namespace|public|private|protected|extern|operator)\b|[}~]|\[\[|\Z"
    rb"|(\w++)::~?\1\()"
)
_TYPE_NAME = re.compile(rb"\s+(?!final\b)[\w:]++\s*(?:[{:<]|final\b|[A-Z]\w*\s*[{:])")
_FORWARD = re.compile(rb"\s+\w+;")
_FUNCTION_NAME = re.compile(rb"\s+(\w++)\(")
_DECLARATION_END = re.compile(rb"\s*(?:[;{=,):]|->|[A-Z]+_|(?:const|override|final|noexcept)\b)")
_SPECIFIERS = frozenset(b"static inline extern virtual explicit friend constexpr const".split())
_KEYWORDS = _SPECIFIERS | frozenset(
    b"return case else do goto struct enum union class new typename sizeof throw namespace using"
    b" typedef volatile unsigned signed".split()
)
_TYPES = frozenset(b"void bool char short int long float double auto".split())
_LAST_TOKENS = re.compile(rb"\w+|\S")
_STATEMENT = re.compile(rb"\b(?:if|else|for|while|return|case)\b|=")


def parse_c(path: str, source: bytes) -> tuple[str, Tree]:
    return "c", parser_for("c").parse(hide_c_macros(source))


def parse_cpp(path: str, source: bytes) -> tuple[str, Tree]:
    return "cpp", parser_for("cpp").parse(hide_c_macros(source))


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
    # `code` has no comments, literals or directives either, which makes context easy to match.
    visible, code = bytearray(source), bytearray(source)
    conditionals: list[_Conditional] = []
    for token in _NOT_CODE.finditer(source):
        start, end = token.span()
        code[start:end] = blank(token[0])
        directive = token["directive"]
        if source[start] in b"\"'":
            code[start] = source[start]
        elif directive == b"define":
            # The grammar would end the macro's body at a comment.
            visible[start:end] = _COMMENTS.sub(_blank_comment, token[0])
        elif directive is not None and directive != b"include":
            visible[start:end] = code[start:end]
            if hidden := _ended_branch(token, code, conditionals):
                visible[hidden] = code[hidden] = blank(bytes(code[hidden]))
    for macro in _MACRO.finditer(bytes(code)):
        start, end = macro.span()
        if macro["arguments"] and code.startswith(b">", end):
            # A template parameter, such as `ENABLE_IF(...)`.
            visible[start:end] = b"int" + blank(macro[0][3:])
        elif _is_annotation(code, macro):
            visible[start:end] = code[start:end] = blank(macro[0])
    return bytes(visible)


def _blank_comment(token: re.Match[bytes]) -> bytes:
    # It finds comments in strings too.
    return blank(token[0]) if token[1] else token[0].replace(b"/*", b"/ ")


def _ended_branch(
    token: re.Match[bytes], code: bytearray, conditionals: list[_Conditional]
) -> slice | None:
    """Follow one directive, and return the branch that it ends if that must be hidden."""
    directive = token["directive"]
    if directive.startswith(b"if"):
        conditionals.append(_Conditional(token.end(), _NEVER.match(token[0]) is not None))
    if not conditionals or not directive.startswith((b"el", b"endif")):
        return None
    current = conditionals.pop()
    branch = slice(current.start, token.start())
    if directive != b"endif":
        hides = current.hides_rest or not (current.is_hidden or _is_whole(code[branch]))
        conditionals.append(_Conditional(token.end(), hides, hides))
    return branch if current.is_hidden else None


def _is_whole(branch: bytearray) -> bool:
    """Whether a branch holds only complete statements or declarations."""
    return (
        branch.rstrip()[-1:] in b";},:"
        and branch.count(b"{") == branch.count(b"}")
        and branch.count(b"(") == branch.count(b")")
    )


def _is_annotation(code: bytearray, macro: re.Match[bytes]) -> bool:
    """Whether a macro stands where the grammar has room for no type, name or value."""
    start, end = macro.span()
    before = bytes(code[max(0, start - 60) : start]).rstrip()
    if before.endswith((b"(", b"=", b"|", b"+", b"?")):
        return False
    earlier, last = [b";", b";", *_LAST_TOKENS.findall(before[-40:])][-2:]
    if last in (b"class", b"struct", b"union"):
        return (last == b"class" and _FORWARD.match(code, end) is not None) or _TYPE_NAME.match(
            code, end
        ) is not None
    opens = last in (b";", b"{", b"}", b":", b">") or last in _SPECIFIERS
    if opens and _DECLARATION.match(code, end):
        return True
    if opens and macro["arguments"] and code[start - 1] == 10 and code.startswith(b";", end):
        # A call at the margin, such as `DEFINE_FLAG(int, port, 80);`.
        return True
    follows_name = _is_word(last) and last not in _KEYWORDS
    if function := _FUNCTION_NAME.match(code, end):
        # A calling convention, or a specifier on a constructor.
        is_constructor = any(word + function[1] in code for word in (b"class ", b"struct "))
        return follows_name or last in (b"*", b"&") or (opens and is_constructor)
    if not _DECLARATION_END.match(code, end) or not code[start - 1 : start].isspace():
        return False
    if last in (b")", b"]", b"override", b"noexcept") or (earlier == b")" and _is_word(last)):
        return not _STATEMENT.search(before.rpartition(b"\n")[2].partition(b"(")[0])
    follows_type = earlier in (b"*", b"&", b">") or (_is_word(earlier) and earlier not in _KEYWORDS)
    return follows_name and last not in _TYPES and follows_type


def _is_word(token: bytes) -> bool:
    return token[:1].isalpha() or token.startswith(b"_")
