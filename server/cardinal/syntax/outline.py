"""Split any file into the pieces that are searched: definitions, sections or windows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from cardinal.languages import GRAMMARS, LANGUAGES, language_for, load
from cardinal.syntax.doc_comments import leading_comment
from cardinal.syntax.facts import Definition, Outline
from cardinal.syntax.windows import plain_outline, windows

if TYPE_CHECKING:
    from cardinal.syntax.tree import Parsed

# Fewer lines of code than this between definitions are found through their file.
_MIN_LOOSE_LINES = 8
_NOT_CODE = ("#", "/", "*", "--", "}")


def outline(path: str, text: str, parsed: Parsed | None) -> Outline:
    """Outline a file. Code without a tree gets windows, which needs no tree-sitter."""
    lines = text.split("\n")
    if parsed is not None:
        found = _code_outline(parsed, lines)
        return _mended_outline(parsed, text, found) if parsed.tree.root_node.has_error else found
    if sections := language_for(path, text).sections:
        document: Outline = load(sections)(lines)
        return document
    return plain_outline(lines)


def _mended_outline(parsed: Parsed, text: str, found: Outline) -> Outline:
    """The outline with the file's open brackets closed, if that reads better."""
    from cardinal.syntax.mending import mend
    from cardinal.syntax.parse import parse

    mended = None if LANGUAGES[parsed.language].is_embedded else mend(parsed.path, text)
    reparsed = mended and parse(parsed.path, mended)
    if not mended or not reparsed:
        return found
    other = _code_outline(reparsed, mended.split("\n"))
    before, after = (sum(bool(each.name) for each in o.definitions) for o in (found, other))
    is_better = after > before if reparsed.tree.root_node.has_error else after >= before
    return other if is_better else found


def _code_outline(parsed: Parsed, lines: list[str]) -> Outline:
    from cardinal.syntax.definitions.salvage import salvage
    from cardinal.syntax.definitions.walk import Walk

    rules = load(GRAMMARS[parsed.grammar].rules)
    walk = Walk(parsed, lines, rules)
    walk.run()
    if parsed.tree.root_node.has_error:
        salvage(walk)
    definitions = walk.definitions()
    stop = definitions[0].lead_line - 1 if definitions else len(lines)
    doc = walk.file_doc or leading_comment(lines, stop, rules.comments)
    taken = [(each.lead_line, each.end_line) for each in definitions if each.parent is None]
    loose = list(
        _loose_code(lines, [(1, _preface_end(parsed, rules.openers)), *taken, *walk.import_spans])
    )
    return Outline(doc, _merge(definitions, loose) if loose else tuple(definitions), walk.fields())


def _preface_end(parsed: Parsed, openers: frozenset[str]) -> int:
    """The last line of the licence and documentation that open a file. Its own entry has them."""
    end = 0
    cursor = parsed.tree.walk()
    has_node = cursor.goto_first_child()
    while has_node and (node := cursor.node):
        is_docstring = node.child_count == 1 and node.children[0].type == "string"
        if not (is_docstring or "comment" in node.type or node.type in openers):
            break
        end = node.end_point[0] + bool(node.end_point[1])
        has_node = cursor.goto_next_sibling()
    # A component's markup may come before its script.
    return 0 if LANGUAGES[parsed.language].is_embedded else end


def _loose_code(lines: Sequence[str], taken: list[tuple[int, int]]) -> Iterator[Definition]:
    """Windows over the long stretches of code that lie outside the `taken` spans."""
    first = 1
    for start, end in [*sorted(taken), (len(lines) + 1, 0)]:
        if start - first >= _MIN_LOOSE_LINES:
            code = [
                number
                for number in range(first, start)
                if (line := lines[number - 1].lstrip()) and not line.startswith(_NOT_CODE)
            ]
            if len(code) >= _MIN_LOOSE_LINES:
                yield from windows(lines, code[0], start - 1)
        first = max(first, end + 1)


def _merge(definitions: list[Definition], loose: list[Definition]) -> tuple[Definition, ...]:
    merged = definitions + loose
    order = sorted(range(len(merged)), key=lambda index: merged[index].start_line)
    moved = {old: new for new, old in enumerate(order)}
    return tuple(
        each
        if each.parent is None or moved[each.parent] == each.parent
        else replace(each, parent=moved[each.parent])
        for each in map(merged.__getitem__, order)
    )
