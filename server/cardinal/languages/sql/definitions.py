"""Definitions in SQL.

No grammar covers every dialect, but all open a `CREATE` statement alike. So that is matched as
text, and the tree only says where the statement ends.
"""

from __future__ import annotations

import re
from itertools import zip_longest

from cardinal.syntax.definitions.walk import DefinitionRules, Draft, Walk
from cardinal.syntax.doc_comments import CommentStyle
from cardinal.syntax.facts import Kind

_KINDS: dict[str, Kind] = {
    "table": "table",
    "view": "table",
    "function": "function",
    "procedure": "function",
    "proc": "function",
    "trigger": "function",
    "type": "type",
    "domain": "type",
    "index": "constant",
    "sequence": "variable",
}
_PART = r"""(?:"[^"\n]+"|`[^`\n]+`|\[[^\]\n]+\]|[\w$#]+)"""
_CREATE = re.compile(
    r"--[^\n]*|/\*.*?\*/|'[^'\n]*'"
    r"|^[ \t]*(?P<create>create)\s+(?:or\s+\w+\s+)?(?:\w+\s*=\s*\S+\s+|\w+\s+){0,3}?"
    rf"(?P<kind>{'|'.join(_KINDS)})\s+(?:concurrently\s+)?(?:if\s+not\s+exists\s+)?(?!on\s)"
    rf"(?:{_PART}\.)*(?P<name>{_PART})",
    re.I | re.M | re.S,
)


def _statements(walk: Walk) -> None:
    text = "\n".join(walk.lines)
    tree_ends = {
        node.start_point[0] + 1: node.end_point[0] + 1
        for node in walk.parsed.tree.root_node.named_children
        if node.type == "statement" and not node.has_error
    }
    line, offset = 1, 0
    for match in _CREATE.finditer(text):
        if not match["create"]:
            continue
        line, offset = line + text.count("\n", offset, match.start()), match.start()
        name = match["name"].strip('"`[]')
        at = match.start("name") + match["name"].index(name)
        name_line = line + text.count("\n", offset, at)
        column = at - text.rfind("\n", 0, at) - 1
        walk.define_at(name, _KINDS[match["kind"].lower()], name_line, column, line)
    for draft, following in zip_longest(walk.drafts, walk.drafts[1:]):
        limit = following.lead_line - 1 if following else len(walk.lines)
        # The grammar takes a clause that it does not know for the start of another statement.
        end = _end_line(walk.lines, draft, tree_ends.get(draft.start_line, draft.name_line), limit)
        draft.end_line = max(draft.name_line, end)


def _end_line(lines: list[str], draft: Draft, earliest: int, limit: int) -> int:
    """The first line from `earliest` that ends a statement, and is not within a routine's body."""
    end = min(earliest, limit)
    in_body = False
    for number in range(draft.start_line, limit + 1):
        line = lines[number - 1].rstrip().lower()
        if line in ("go", "/"):
            break
        end = number if line else end
        if draft.kind == "function":
            in_body = in_body or bool(re.search(r"\$\w*\$|\bbegin\b", line))
        closes_body = re.match(r"\$\w*\$|end\b(?!\s+(?:if|loop))|language\b", line)
        if number >= earliest and line.endswith(";") and (not in_body or closes_body):
            following = lines[number].lstrip() if number < limit else ""
            if not following.startswith("$"):
                break
    return end


RULES = DefinitionRules(readers={}, comments=CommentStyle(("--",)), finish=_statements)
