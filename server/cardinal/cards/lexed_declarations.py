"""Declarations by pattern, for text that no grammar has read."""

from __future__ import annotations

import re

_NAME = r"[^\W\d][\w$]*|\$[\w$]*"
_MODIFIERS = (
    r"(?:(?:export|default|declare|pub(?:\([^)]*\))?|public|private|protected|internal|static"
    r"|final|abstract|sealed|base|open|override|partial|async|unsafe|extern|inline|data|local"
    r"|suspend|late|const|readonly)\s+)*"
)
_KEYWORD_KINDS = {
    **dict.fromkeys(("function", "func", "fun", "fn", "def", "defp", "sub", "proc"), "function"),
    **dict.fromkeys(("class", "object", "record", "mixin", "extension", "impl"), "class"),
    **dict.fromkeys(("module", "namespace", "mod", "defmodule"), "module"),
    **dict.fromkeys(("const", "let", "var", "val", "final"), "variable"),
    **dict.fromkeys(("type", "typealias"), "type"),
    **{kind: kind for kind in ("interface", "struct", "enum", "trait")},
}
_BY_KEYWORD = (
    rf"{_MODIFIERS}(?:(?:mixin|enum|interface)\s+(?=class\b))?"
    rf"(?P<keyword>{'|'.join(_KEYWORD_KINDS)})(?:\s*\*\s*|\s+)(?:\([^()]*\)\s*)?"
    rf"(?:[A-Za-z][\w<>?]*[ \t]+(?=\w+\s*=(?!>)))?(?P<name>(?:{_NAME})(?:\.\w+)*)"
)
_TYPE = r"[A-Za-z_][\w.:]*+(?:<[^;(){}=]*>)?(?:\[\])*\??"
# `Type name(`, a getter, or a bare `name(...)` with a body, as constructors and shell have.
_BY_SHAPE = (
    rf"(?:{_TYPE}[\s*&]+){{1,8}}(?P<name>[A-Za-z_~][\w:.]*)\s*(?:<[^;(){{}}]*>\s*)?\("
    rf"|(?:{_TYPE}\s+){{0,4}}get\s+(?P<getter>\w+)\s*(?:=>|\{{|async\b)"
    r"|(?P<bare>[A-Za-z_][\w.:-]*)\s*\([^;()]*\)\s*[{:]"
    rf"|{_MODIFIERS}typedef\s[^;=(]*?(?P<alias>\w+)\s*[;=(<]"
)
_STATEMENT = (
    r"(?i)(?:return|await|yield|throw|raise|new|delete|if|elif|else|for|foreach|while|do|switch"
    r"|case|when|try|catch|with|import|from|package|using|use|assert|echo|print|go|defer|not"
    r"|select|insert|update|alter|drop|grant|call|exec|execute|set(?!\s+\w+\())\b(?![<.])"
)
_CREATE = (
    r"(?i)create\s+(?:[\w=@`'%.]+\s+){0,8}?"
    r"(?P<keyword>table|view|function|procedure|trigger|index|type|sequence|schema|domain|policy"
    r"|package|event|rule|aggregate|extension|database|role)\s+"
    r"(?:concurrently\s+|body\s+)?(?:if\s+not\s+exists\s+)?"
    r"""(?P<name>(?:"[^"\n]+"|`[^`\n]+`|\[[^\]\n]+\]|[\w$#.])+)"""
)


def lexed_name_and_kind(ahead: str) -> tuple[str, str] | None:
    """What `ahead` seems to open by declaring. Patterns compile on first use."""
    if found := re.match(_CREATE, ahead):
        return re.sub(r'[]["`]', "", found["name"]), found["keyword"].lower()
    if found := re.match(_BY_KEYWORD, ahead):
        return found["name"], _KEYWORD_KINDS[found["keyword"]]
    if not re.match(_STATEMENT, ahead) and (found := re.match(_BY_SHAPE, ahead)):
        return found[found.lastgroup or 0], "type" if found["alias"] else "function"
    return None
