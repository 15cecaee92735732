"""Split any file into the pieces that are searched: definitions, sections or windows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from cardinal.languages import GRAMMARS, LANGUAGES, language_for, load
from cardinal.syntax.cutout import Origins
from cardinal.syntax.cutout_outline import Placer, prose_windows
from cardinal.syntax.doc_comments import leading_comment
from cardinal.syntax.facts import Definition, Field, Outline
from cardinal.syntax.windows import plain_outline, windows

if TYPE_CHECKING:
    from cardinal.syntax.definitions.walk import Walk
    from cardinal.syntax.tree import Parsed

# Fewer lines of code than this between definitions are found through their file.
_MIN_LOOSE_LINES = 8
_NOT_CODE = ("#", "/", "*", "--", "}")


def outline(path: str, text: str, parsed: Parsed | None) -> Outline:
    """Outline a file. Code without a tree gets windows, which needs no tree-sitter."""
    lines = text.split("\n")
    if parsed is not None and parsed.tree.root_node.has_error:
        from cardinal.syntax.hollow import parse_hollow

        parsed = parse_hollow(path, text) or parsed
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
    if parsed.origins:
        return _cutout_outline(parsed, parsed.origins, lines)
    walk = _walk(parsed, lines)
    definitions = walk.definitions()
    taken = [
        (1, _preface_end(parsed, walk.rules.openers)),
        *_top_spans(definitions),
        *walk.import_spans,
    ]
    loose = list(_loose_code(lines, taken))
    return Outline(_file_doc(walk, lines, definitions), _merge(definitions, loose), walk.fields())


def _cutout_outline(parsed: Parsed, origins: Origins, lines: list[str]) -> Outline:
    cutout = origins.cutout
    definitions, imports, doc = cutout.definitions, [], ""
    fields: tuple[Field, ...] = ()
    if origins.outlined:
        placer = Placer(origins)
        walk = _walk(replace(parsed, origins=None), placer.rows)
        definitions = placer.definitions(walk.definitions())
        fields = tuple(placer.fields(walk.fields()))
        imports = [placer.lines(*span) for span in walk.import_spans]
        doc = _file_doc(walk, lines, definitions)
    taken = _top_spans(definitions)
    if cutout.prose is None:
        loose = _loose_code(lines, taken + imports)
    else:
        loose = prose_windows(cutout, lines, taken)
    return Outline(doc, _merge(definitions, list(loose)), fields)


def _walk(parsed: Parsed, lines: list[str]) -> Walk:
    from cardinal.syntax.definitions.salvage import salvage
    from cardinal.syntax.definitions.walk import Walk

    walk = Walk(parsed, lines, load(GRAMMARS[parsed.grammar].rules))
    walk.run()
    if parsed.tree.root_node.has_error:
        salvage(walk)
    return walk


def _file_doc(walk: Walk, lines: list[str], definitions: list[Definition]) -> str:
    stop = definitions[0].lead_line - 1 if definitions else len(lines)
    return walk.file_doc or leading_comment(lines, stop, walk.rules.comments)


def _top_spans(definitions: list[Definition]) -> list[tuple[int, int]]:
    return [(each.lead_line, each.end_line) for each in definitions if each.parent is None]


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
    return end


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
    if not loose:
        return tuple(definitions)
    merged = definitions + loose
    order = sorted(range(len(merged)), key=lambda index: merged[index].start_line)
    moved = {old: new for new, old in enumerate(order)}
    return tuple(
        each
        if each.parent is None or moved[each.parent] == each.parent
        else replace(each, parent=moved[each.parent])
        for each in map(merged.__getitem__, order)
    )
