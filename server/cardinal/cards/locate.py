# llmnav/1 module
# id=cards.locate
# role=Find the extent of each card in a file and the declaration that a symbol card belongs to.
# search=card header|unclosed comment|attach to declaration
# invariant=A card without a closer never takes in the code below it.
# rel=workflow>cards.parse
# rel=policy>syntax.comments
# stability=architecture
# /llmnav
"""Find where a file's cards begin and end, and what each symbol card belongs to.

This is the only step that needs a syntax tree, so it is the one that runs in a worker.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from cardinal.cards.declarations import Declarations
from cardinal.cards.mentions import UNVERSIONED, VERSIONED
from cardinal.cards.model import CLOSERS, Declaration
from cardinal.cards.vocabulary import KEYS
from cardinal.syntax.regions import Regions

if TYPE_CHECKING:
    from cardinal.syntax.facts import Outline
    from cardinal.syntax.tree import Parsed

# How far below a symbol card its declaration may begin.
REACH = 3000
MAX_CARDS = 10_000

_BLOCK_HEADER = re.compile(r"(?i)llmnav/1\s+(file|module|symbol)(?![a-z0-9_])")
_LINE_HEADER = re.compile(r"(?im)[ \t]*(//|#|--)[ \t]*llmnav/1[ \t]+(file|module|symbol)[ \t]*$")
_LINE_BODIES = {
    prefix: re.compile(
        rf"(?im)(?P<body>.*(?:\n[^\S\n]*{prefix}(?![^\S\n]*/llmnav[^\S\n]*$).*)*+)"
        rf"(?P<terminator>\n[^\S\n]*{prefix}.*)?\n?"
    )
    for prefix in ("//", "#", "--")
}
_FIELD = re.compile(r"\s*\*?\s?([a-z][a-z0-9_-]*)=")
_SPACE = re.compile(r"\s*")
_NOT_NEWLINE = re.compile(r"[^\n]")
# A line that is meant as a header: alone in its comment, or with fields below it.
_NEAR_HEADER = (
    r"(?i)llmnav/\d+(?:[ \t]*\w*[ \t]*(?:\*/|-->)?[ \t]*(?:\n|\Z)"
    rf"|[^\n]*\n\W*(?:{'|'.join(KEYS)})=)"
)
_NEAR_OPENER = r"(?:/\*+|//+!?|#+|--+|<!-+|^\s*\*)\s*\Z"
# How much is looked at before a header, for its opener.
_LOOK_BACK = 400
# A card without a closer ends once this many lines in a row are not fields.
_MAX_GAP = 2
_MAX_REPARSES = 8
# Above this, a tree costs more memory and time than its precision is worth.
_MAX_TREE_CHARACTERS = 2_000_000
# A decorator or an attribute.
_DECORATOR = r"@[\w.:]+(?:\((?:[^()]|\((?:[^()]|\([^()]*\))*+\))*+\))?|#?\[(?:[^][]|\[[^][]*\])*+\]"


class _Header(NamedTuple):
    opener: str
    scope: str
    start: int
    body_start: int


class Placement(NamedTuple):
    """Offsets into text with LF line ends."""

    opener: str
    scope: str
    # Of the opener, the end of the scope word, the end of the last body line, and the card's end.
    start: int
    body_start: int
    body_end: int
    end: int
    is_closed: bool
    # Whether it opens inside the card before it.
    overlaps: bool = False
    declaration: Declaration | None = None


class CardLayout(NamedTuple):
    placements: tuple[Placement, ...] = ()
    # Offsets of `llmnav` in comments that were probably meant as cards.
    near_misses: tuple[int, ...] = ()


class StoredText(NamedTuple):
    path: str
    # In bytes, on disk.
    size: int
    # With its own line ends, and without a byte-order mark.
    text: str


def with_lf(stored: str) -> str:
    """The text that `locate` reads. A lone CR ends a line only in a file without any LF."""
    if "\r" not in stored:
        return stored
    return stored.replace("\r\n", "\n") if "\n" in stored else stored.replace("\r", "\n")


def locate_stored(source: StoredText) -> CardLayout:
    return locate(source.path, with_lf(source.text))


def locate(
    path: str,
    text: str,
    parsed: Parsed | None = None,
    outline: Outline | None = None,
    use_tree: bool = True,
) -> CardLayout:
    """Lay out the cards of `text`, which has LF line ends. A tree or an outline is reused."""
    mentions = {at: _header(text, at) for at in _mentions(text)}
    if not mentions:
        return CardLayout()
    headers = [header for header in mentions.values() if header]
    code = Declarations(path, text, parsed or _parse(path, text, use_tree), outline)
    cards = _visible(text, headers, code.regions)

    # A card in another language's comment style, or without its closer, is code to the grammar.
    # Its quotes could hide later cards and break the declaration below, so it is blanked out.
    visible_text = text
    for _ in range(_MAX_REPARSES):
        foreign = [card for card, is_comment in cards.items() if not is_comment]
        blanked = _blank(visible_text, foreign)
        if blanked == visible_text:
            break
        visible_text = blanked
        code = Declarations(path, visible_text, _parse(path, visible_text, use_tree))
        cards = _visible(text, headers, code.regions)

    by_start = {card.start: card for card in cards}
    placements = tuple(
        Placement(*card[:-1], _attach(text, card.end, by_start, code))
        if card.scope == "symbol"
        else card
        for card in cards
    )
    others = (at for at, header in mentions.items() if header is None)
    near_misses = tuple(at for at in others if _is_near_miss(text, at, placements, code.regions))
    return CardLayout(placements, near_misses)


def _parse(path: str, text: str, use_tree: bool) -> Parsed | None:
    if not use_tree or len(text) > _MAX_TREE_CHARACTERS:
        return None
    from cardinal.syntax.parse import parse

    return parse(path, text)


def _mentions(text: str) -> list[int]:
    versioned = (found.start() - len("llmnav") for found in VERSIONED.finditer(text))
    return sorted([*versioned, *(found.start() for found in UNVERSIONED.finditer(text))])


def _header(text: str, at: int) -> _Header | None:
    """The header whose `llmnav/1` is at `at`, whether or not something hides it."""
    header = _BLOCK_HEADER.match(text, at)
    if header is None:
        return None
    if line := _LINE_HEADER.match(text, text.rfind("\n", 0, at) + 1):
        return _Header(line[1], line[2].lower(), line.start(1), line.end(2))
    window = max(0, at - _LOOK_BACK)
    before = text[window:at].rstrip()
    for opener in CLOSERS:
        if before.endswith(opener):
            start = window + len(before) - len(opener)
            return _Header(opener, header[1].lower(), start, header.end())
    return None


def _line_card(text: str, header: _Header) -> Placement:
    found = _LINE_BODIES[header.opener].match(text, header.body_start)
    assert found
    return Placement(*header, found.end("body"), found.end(), found["terminator"] is not None)


def _block_card(text: str, header: _Header) -> Placement:
    closer = CLOSERS[header.opener]
    close = text.find(closer, header.body_start)
    if close >= 0 and not _closes_another(text, header, close):
        return Placement(*header, close, close + len(closer), True)
    end = _end_of_fields(text, header)
    return Placement(*header, end, end, False)


def _closes_another(text: str, header: _Header, close: int) -> bool:
    """Whether the first closer below a card belongs to a later comment, a glob or a regex."""

    def is_in_code(offset: int) -> bool:
        line_start = text.rfind("\n", 0, offset) + 1
        return line_start > header.body_start and not _FIELD.match(text[line_start:offset])

    at = header.body_start
    while (at := text.find(header.opener, at + 1, close)) >= 0:
        if is_in_code(at):
            return True
    before = text[text.rfind("\n", 0, close) : close].strip("\n\t *")
    after = text[close + len(CLOSERS[header.opener]) : _line_end(text, close)]
    return is_in_code(close) and bool(before) and bool(after.strip())


def _end_of_fields(text: str, header: _Header) -> int:
    """Where a card without a closer stops looking like one, so that the code below is spared."""
    end = position = _line_end(text, header.body_start)
    gap, column = 0, header.start - text.rfind("\n", 0, header.start) - 1
    while position < len(text) and gap <= _MAX_GAP:
        following = _line_end(text, position + 1)
        line = text[position + 1 : following]
        field = _FIELD.match(line)
        # Code can look like a field, as `id="a"` in JSX does, but is then indented further.
        if field and (position == end or (field[1] in KEYS and field.start(1) <= column)):
            end, gap, column = following, 0, field.start(1)
        elif VERSIONED.search(line):
            break
        elif line.strip():
            gap += 1
        position = following
    return end


def _line_end(text: str, offset: int) -> int:
    end = text.find("\n", offset)
    return len(text) if end < 0 else end


def _visible(text: str, headers: list[_Header], regions: Regions) -> dict[Placement, bool]:
    """The cards that nothing hides, each with whether the language sees it as a comment."""
    cards: dict[Placement, bool] = {}
    taken, can_hold = 0, False
    for header in headers:
        overlaps = header.start < taken
        if overlaps and not (can_hold and header.opener in CLOSERS):
            continue
        region = regions.at(header.start)
        if region is not None and region.start < header.start:
            continue
        card = (_block_card if header.opener in CLOSERS else _line_card)(text, header)
        card = card._replace(overlaps=True) if overlaps else card
        cards[card] = (
            region is not None
            and region.kind == "comment"
            and (card.opener not in CLOSERS or region.end == card.end)
        )
        # Where `#` or `--` opens no comment, a real one can open behind it.
        taken, can_hold = max(taken, card.end), card.opener in ("#", "--")
    return cards


def _blank(text: str, cards: list[Placement]) -> str:
    parts, position = [], 0
    for card in cards:
        start, end = max(position, card.start), max(position, card.end)
        parts += [text[position:start], _NOT_NEWLINE.sub(" ", text[start:end])]
        position = end
    return "".join([*parts, text[position:]]) if cards else text


def _attach(
    text: str, end: int, cards: dict[int, Placement], code: Declarations
) -> Declaration | None:
    """The declaration below the card that ends at `end`, past comments and decorators."""
    at = end
    while (at := _skip_space(text, at)) < min(len(text), end + REACH):
        if at in cards:
            if cards[at].opener in CLOSERS:
                return None
            at = cards[at].end
        elif text.startswith(("//", "--"), at):
            at = _line_end(text, at)
        elif text.startswith("/*", at) and (close := text.find("*/", at + 2)) >= 0:
            at = close + 2
        elif (region := code.regions.at(at)) and region.kind == "comment":
            at = region.end
        elif declaration := code.at(at):
            return declaration
        elif decorator := re.compile(_DECORATOR).match(text, at):
            at = decorator.end()
        elif text[at] == "#":
            at = _line_end(text, at)
        else:
            break
    return None


def _skip_space(text: str, offset: int) -> int:
    space = _SPACE.match(text, offset)
    return space.end() if space else offset


def _is_near_miss(text: str, at: int, cards: tuple[Placement, ...], regions: Regions) -> bool:
    if not re.compile(_NEAR_HEADER).match(text, at) and not UNVERSIONED.match(text, at):
        return False
    line_start = text.rfind("\n", 0, at) + 1
    if not re.search(_NEAR_OPENER, text[max(line_start, at - _LOOK_BACK) : at]):
        return False
    region = regions.at(at)
    is_comment = region is not None and region.kind == "comment"
    return is_comment and not any(card.start <= at < card.end for card in cards)
