"""Find what a typed TARGET means: a path, a path and line, a name, a URL or a card ID."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from cardinal.engine.queries.cards import placed
from cardinal.errors import CardinalError, UsageError
from cardinal.graph.answers import Occurrence, ProvidedKey, Target
from cardinal.store import listings
from cardinal.syntax.facts import FIELD_KINDS
from cardinal.syntax.links.keys import ROUTE
from cardinal.workspace.paths import relative_path

if TYPE_CHECKING:
    from cardinal.engine.snapshots import Snapshot

_PLACE = re.compile(r"(?P<path>.+?):(?P<line>[0-9]{1,9})(:(?P<column>[0-9]{1,9}))?:?")
_MEMBER = re.compile(r"(?P<path>.+?)::?(?P<name>[^/\\]+)")
_REQUEST = re.compile(r"(?:(?P<method>[A-Za-z]{3,7}) +)?(?P<url>(?:https?:/)?/\S*)")
# Such as `import`, `package`, `#include` or `<?php`.
_KEYWORD = re.compile(r"[#<?]{0,2}[a-z]+(?= [^=]|\n)")
_HEADING_CHARS = 10_000
_MAX_CANDIDATES = 200
_LISTED = 10
_SUGGESTED = 3


@dataclass(frozen=True, slots=True)
class Cursor:
    """A position in a file. Lines start at 1, and columns count code points from 0."""

    path: str
    line: int
    # None stands for the definition around the line, whatever the line names.
    column: int | None = None


# What a question is about. A string is a target as a user types it.
Subject = str | Target | Cursor


class UnknownTarget(CardinalError):
    """Nothing in the index answers to the target."""


class AmbiguousTarget(UsageError):
    """Several things answer to the target. Each of `candidates` can be asked about instead."""

    def __init__(self, typed: str, candidates: Sequence[Target]) -> None:
        self.candidates = tuple(candidates)
        lines = [f"{typed} could mean any of these. Give one as the target:"]
        for each in candidates[:_LISTED]:
            place = f"{each.path}:{each.line}  {each.kind} {each.name}" if each.name else each.path
            lines.append(f"  {place}")
        if len(candidates) > _LISTED:
            lines.append(f"  and {len(candidates) - _LISTED:,} more")
        super().__init__("\n".join(lines))


def find_target(snapshot: Snapshot, typed: Subject, under: str = ".") -> Target:
    """Paths count from the root. Among namesakes, those in the file or folder `under` win."""
    if isinstance(typed, Target):
        # Its position may be outdated, or unknown to the caller.
        return typed if typed.is_key else snapshot.graph.target(typed.path, typed.name) or typed
    if isinstance(typed, Cursor):
        found = occurrence_at(snapshot, typed)
        return found.target if found else snapshot.graph.enclosing(typed.path, typed.line)
    typed = typed.encode("utf-8", "replace").decode().strip()
    if not typed or "\0" in typed:
        raise UsageError("Name a target: PATH, PATH:LINE, a definition's name or a card ID.")
    routes = routes_for(snapshot, typed)
    is_on_disk = typed.startswith("/") and os.path.isfile(typed.partition(":")[0])
    if routes is not None and not is_on_disk and not typed.startswith(f"{snapshot.root}{os.sep}"):
        return _only(typed, list(dict.fromkeys(each.key for each in routes)), snapshot)
    if path := _indexed_path(snapshot, typed):
        return Target(path)
    if place := _PLACE.fullmatch(typed):
        path = _only(place["path"], _files(snapshot, place["path"]), snapshot).path
        return _at(snapshot, path, int(place["line"]), int(place["column"] or 0))
    if (member := _MEMBER.fullmatch(typed)) and (path := _indexed_path(snapshot, member["path"])):
        return _only(typed, _definitions(snapshot, member["name"], path), snapshot)
    candidates = _carded(snapshot, typed) or _files(snapshot, typed)
    candidates = candidates or _named(snapshot, typed, under)
    # A setting is one thing, however many files give it a value.
    if len(candidates) != 1 or typed not in (
        candidates[0].name,
        candidates[0].short_name,
        candidates[0].path,
    ):
        candidates = _keys(snapshot, typed) or candidates
    return _only(typed, candidates or _carded_on_disk(snapshot, typed), snapshot)


def routes_for(snapshot: Snapshot, typed: str) -> list[ProvidedKey] | None:
    """The routes that serve a URL, which may follow a method. None if it is no URL."""
    request = _REQUEST.fullmatch(typed.strip())
    if request is None:
        return None
    method, url = (request["method"] or "").upper(), request["url"]
    return snapshot.graph.keys(ROUTE, f"{method} {url}") or snapshot.graph.routes_matching(
        method, url
    )


def find_place(snapshot: Snapshot, typed: str) -> tuple[str, int | None]:
    """A target's path and line. A typed line counts outside definitions too, as in a document."""
    target = find_target(snapshot, typed)
    place = None if _indexed_path(snapshot, typed) else _PLACE.fullmatch(typed.strip())
    if place and not place["column"]:
        return target.path, int(place["line"])
    return target.path, target.line if target.name else None


def occurrence_at(snapshot: Snapshot, cursor: Cursor) -> Occurrence | None:
    # A position in a tab that the disk has left behind would point at the wrong thing.
    if cursor.column is None or snapshot.view.is_outdated(cursor.path):
        return None
    found = snapshot.graph.occurrence_at(cursor.path, cursor.line, cursor.column)
    is_file = found is not None and found.via == "file"
    return None if is_file and not _is_heading(snapshot, cursor.path, cursor.column) else found


def _is_heading(snapshot: Snapshot, path: str, column: int) -> bool:
    """Whether a place on the first line stands for the file. A library's name there does not."""
    from cardinal.syntax.lexer import Lexer

    if any(each.line == 1 for each in snapshot.graph.definitions(path)):
        return False
    text = (snapshot.text(path) or "")[:_HEADING_CHARS]
    region, keyword = Lexer(path, text).region_at(column), _KEYWORD.match(text)
    is_prose = region is not None and (region.kind == "comment" or region.start == 0)
    return is_prose or (keyword is not None and column < keyword.end())


def _only(typed: str, candidates: Sequence[Target], snapshot: Snapshot) -> Target:
    if len(candidates) > 1:
        raise AmbiguousTarget(typed, candidates)
    if not candidates:
        raise UnknownTarget(_why_unknown(snapshot, typed))
    return candidates[0]


def _existing_path(snapshot: Snapshot, typed: str) -> str | None:
    try:
        path = relative_path(snapshot.root, typed)
    except OSError:
        return None  # Too long for a path.
    if path is None:
        raise UsageError(f"{typed} is outside the root {snapshot.root}. Name a file inside it.")
    return path if os.path.lexists(snapshot.root / path) or path in snapshot.buffers else None


def _indexed_path(snapshot: Snapshot, typed: str) -> str | None:
    path = _existing_path(snapshot, typed)
    return path if path and snapshot.has_file(path) else None


def _at(snapshot: Snapshot, path: str, line: int, column: int) -> Target:
    """A column, counted from 1 as in a compiler's messages, can also point at a use."""
    length = len((snapshot.text(path) or "").removesuffix("\n").split("\n"))
    if not 1 <= line <= length:
        raise UsageError(f"{path} has no line {line}. Give one from 1 to {length}.")
    hit = snapshot.graph.occurrence_at(path, line, column - 1) if column else None
    return hit.target if hit and hit.via != "file" else snapshot.graph.at_line(path, line)


def _files(snapshot: Snapshot, typed: str) -> list[Target]:
    """The file with this path, or else those whose path ends in it."""
    if path := _indexed_path(snapshot, typed):
        return [Target(path)]
    if "." not in typed:
        return []
    return [Target(path) for path in listings.paths_ending_in(snapshot.db, f"/{typed}")]


def _named(snapshot: Snapshot, name: str, under: str) -> list[Target]:
    found = _definitions(snapshot, name, under) if under != "." else []
    found = found or _definitions(snapshot, name, ".")
    # `shop.cart` is the module, although the class `Cart` in it matches in another case.
    is_exact = found and name.removesuffix("()").endswith(found[0].short_name)
    # An answer for a package's `__init__.py` would pass for one about its whole folder.
    is_folder = os.path.isdir(snapshot.root / name)
    return found if is_exact else [] if is_folder else _modules(snapshot, name) or found


def _modules(snapshot: Snapshot, typed: str) -> list[Target]:
    """The files that a dotted name such as `shop.money` stands for."""
    stem = re.escape(re.sub(r"\.|::", "/", typed).rstrip("/"))
    pattern = re.compile(rf"(^|/){stem}(/(__init__|index|mod))?\.\w+$")
    paths = [path for path in listings.paths(snapshot.db, docs=False) if pattern.search(path)]
    return [Target(path) for path in [p for p in paths if pattern.match(p)] or paths]


def _keys(snapshot: Snapshot, text: str) -> list[Target]:
    found = sorted(
        snapshot.graph.keys_named(text), key=lambda k: snapshot.graph.role(k.path) == "test"
    )
    return list({key.kind: key for key in reversed(found)}.values())


def _carded(snapshot: Snapshot, card_id: str) -> list[Target]:
    return list(
        dict.fromkeys(
            snapshot.graph.target(card.path, card.owner) or Target(card.path)
            for card in placed.cards_named(snapshot, card_id)
        )
    )


def _carded_on_disk(snapshot: Snapshot, card_id: str) -> list[Target]:
    """For an ID that has been redirected, or whose card the index does not hold."""
    from cardinal.engine.queries.inventory import why_left_out

    lookup = placed.look_up(snapshot, card_id)
    if lookup is None:
        return []
    card = lookup.node.card if lookup.node else None
    if card is None:
        raise UnknownTarget(lookup.failure or f"{card_id} has no card in this repository.")
    if not snapshot.has_file(card.path):
        reason = why_left_out(snapshot.root, card.path) or "it has not been read yet"
        raise UnknownTarget(
            f"The card {card.id} is in {card.path}, which is not indexed: {reason}."
        )
    return _carded(snapshot, card.id) or [Target(card.path)]


def _definitions(snapshot: Snapshot, name: str, under: str) -> list[Target]:
    from cardinal.search.symbols import look_up

    hits = look_up(snapshot.corpus, name, _MAX_CANDIDATES, under, partial=False)
    # A name that a definition has means that one, however many fields share it.
    hits = tuple(hit for hit in hits if hit.kind not in FIELD_KINDS) or hits
    # A namesake in a test or an example does not make the real definition's name ambiguous.
    hits = tuple(hit for hit in hits if hit.role == "source") or hits
    # Nor does `Type.name` for a name that a top-level definition has in full, in the same file.
    whole = {hit.path for hit in hits if hit.qualified_name == name}
    hits = tuple(hit for hit in hits if hit.path not in whole or hit.qualified_name == name)
    targets = (snapshot.graph.target(hit.path, hit.qualified_name) for hit in hits)
    return list(dict.fromkeys(filter(None, targets)))


def _why_unknown(snapshot: Snapshot, typed: str) -> str:
    from cardinal.engine.queries.inventory import why_left_out
    from cardinal.search.symbols import look_up

    if _REQUEST.fullmatch(typed) and not typed.startswith(f"{snapshot.root}{os.sep}"):
        return f"No route that Cardinal knows serves {typed}. `cardinal routes` lists them."
    if path := _existing_path(snapshot, typed):
        if (snapshot.root / path).is_dir():
            example = "".join(f", such as {each.path}" for each in _modules(snapshot, path)[:1])
            return f"{typed} is a folder. Name a definition or a file in it{example}."
        reason = why_left_out(snapshot.root, path) or "it has not been read yet"
        return f"{path} is not in the index: {reason}."
    near = look_up(snapshot.corpus, typed, _SUGGESTED, ".", partial=True)
    names = list(dict.fromkeys(hit.qualified_name for hit in near)) or _near_paths(snapshot, typed)
    remedy = f"Did you mean {' or '.join(names)}?" if names else "A search may find it."
    return f"No file, definition or card is named {typed}. {remedy}"


def _near_paths(snapshot: Snapshot, typed: str) -> list[str]:
    import difflib

    known = [*listings.paths(snapshot.db), *listings.card_ids(snapshot.db)]
    return difflib.get_close_matches(typed, known, _SUGGESTED, cutoff=0.8)
