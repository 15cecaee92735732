"""Recover the definitions that a syntax error hid from the grammar.

A keyword at the start of a line still announces one, and indentation still shows its extent.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from tree_sitter import Node

from cardinal.syntax.definitions.walk import TYPE_KINDS, Draft, Walk
from cardinal.syntax.lexer import Lexer

_HEAD = (
    r"^[ \t]*(?:(?:@?\w+|pub\(\w+\)) ){0,6}?(?P<keyword>%s)\*? "
    # A Go receiver, or Kotlin's type parameters and receiver, may precede the name.
    r"(?:\([^()\n]*?(?P<owner>\w+)\) |<[^()\n]*?> )?(?:[\w<>?.]+\.)?(?P<name>[^\W\d][\w$]*)"
)


def salvage(walk: Walk) -> None:
    keywords = walk.rules.keywords
    if not keywords:
        return
    root = walk.parsed.tree.root_node
    known = {draft.name_line for draft in walk.drafts}
    heads = re.compile(_HEAD % "|".join(keywords))
    code: list[str] = []
    for row, text in enumerate(walk.lines):
        head = None if row + 1 in known else heads.match(text)
        if head is None or not _is_in_broken_code(root, (row, len(text) - len(text.lstrip()))):
            continue
        # Recovery can take a closing quote for an opening one, so the lexer finds the strings.
        code = code or Lexer(walk.parsed.path, "\n".join(walk.lines)).code().split("\n")
        if not heads.match(code[row]):
            continue
        kind = "method" if head["owner"] else keywords[head["keyword"]]
        draft = walk.define_at(head["name"], kind, row + 1, head.start("name"), row + 1)
        draft.qualified_name = ".".join(filter(None, head.group("owner", "name")))
        draft.end_line = _indented_until(walk.lines, row + 1)
        draft.public = "private" not in head[0].split()
    walk.drafts.sort(key=lambda draft: (draft.start_line, -draft.end_line))
    _adopt_orphans(walk)


def _is_in_broken_code(root: Node, point: tuple[int, int]) -> bool:
    """Whether a position lies in a top-level statement with an error, and not in prose."""
    node = root.descendant_for_point_range(point, (point[0], point[1] + 1))
    if node is None or node == root:
        return True
    if any(word in node.type for word in ("comment", "heredoc", "text")):
        return False
    statement = root.child_with_descendant(node)
    return root.is_error or statement is None or statement.has_error


def _adopt_orphans(walk: Walk) -> None:
    """Give each indented definition that lost its parent the one that it is indented under."""
    # The definitions around the current line, each with its margin and its last line.
    around: list[tuple[Draft, int, int]] = []
    renamed: dict[Draft | None, str] = {}
    for draft in walk.drafts:
        line = walk.lines[draft.start_line - 1]
        margin = len(line) - len(line.lstrip())
        while around and (around[-1][1] >= margin or around[-1][2] < draft.start_line):
            around.pop()
        if draft.parent is None and around:
            draft.parent, _, end_line = around[-1]
            draft.parent.end_line = max(draft.parent.end_line, end_line)
            renamed[draft] = draft.parent.qualified_name + "."
            is_member = draft.parent.kind in TYPE_KINDS
            draft.kind = "method" if is_member and draft.kind == "function" else draft.kind
            draft.public = draft.public and draft.parent.public and is_member
        elif draft.parent in renamed:
            renamed[draft] = renamed[draft.parent]
        draft.qualified_name = renamed.get(draft, "") + draft.qualified_name
        if draft.kind not in ("constant", "variable"):
            around.append((draft, margin, _indented_until(walk.lines, draft.start_line)))


def _indented_until(lines: Sequence[str], line: int) -> int:
    """The last line of the indented block that `line` opens."""
    opening = lines[line - 1]
    margin = opening[: len(opening) - len(opening.lstrip())]
    inside = tuple(margin + start for start in (" ", "\t", ")", "{"))
    # A head that ends in a name may go on at the same margin, and then opens a bracket.
    if opening[-1:].isalnum() and line < len(lines) and lines[line].endswith(("(", "{")):
        line += 1
    for number in range(line + 1, len(lines) + 1):
        text = lines[number - 1]
        if text.startswith(inside):
            line = number
        elif text.rstrip() in (margin + "}", margin + "end"):
            return number
        elif text.strip():
            break
    return line
