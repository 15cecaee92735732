"""How the code under each card differs from git's HEAD."""

from __future__ import annotations

import io
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from cardinal.cards.deck import CardFile, Deck
from cardinal.cards.locate import locate, with_lf
from cardinal.cards.model import Card
from cardinal.cards.parser import parse_cards
from cardinal.cards.sources import stored_text
from cardinal.syntax.lexer import Lexer
from cardinal.workers.pool import Pool
from cardinal.workers.worker import WorkerError
from cardinal.workspace.git import GitError, git


@dataclass(frozen=True, slots=True)
class CodeChange:
    card: Card
    # The first line that differs, or the one next to what was deleted.
    line: int
    # The committed signature, if that differs in more than layout.
    signature: str | None


class _FileCode(NamedTuple):
    """One text of a file."""

    # Without comments, cards and trailing space.
    lines: Sequence[str] = ()
    # By qualified name: the first and last line of each overload, with its decorators.
    extents: Mapping[str, list[tuple[int, int]]] = {}
    signatures: Mapping[str, list[str]] = {}
    # The qualified name under each symbol card, by the card's ID.
    names: Mapping[str, str] = {}

    def code_of(self, name: str | None) -> list[tuple[int, str]]:
        """The numbered lines of a definition, or of the file, that are not blank."""
        extents = [(1, len(self.lines))] if name is None else self.extents.get(name, [])
        numbers = sorted({n for first, last in extents for n in range(first, last + 1)})
        return [(n, line) for n in numbers if (line := "".join(self.lines[n - 1 : n]))]


class CommittedCards:
    """Keeps what it has read of HEAD. Use it from one thread."""

    def __init__(self, root: Path, pool: Pool) -> None:
        self._root = root
        self._pool = pool
        self._head = b""
        # By path, with LF line ends. Empty for a file that HEAD lacks.
        self._texts: dict[str, str] = {}
        # By path and text, for the files that differed last time.
        self._versions: dict[tuple[str, str], _FileCode] = {}

    def changes(self, deck: Deck) -> list[CodeChange]:
        """Of the cards that have something to say then: contracts, invariants or risks."""
        files = [file for file in deck.carded if any(map(_speaks_up, file.cards))]
        try:
            if files:
                self._fetch([file.path for file in files])
        except GitError:
            return []
        pairs = {
            file.path: ((file.path, self._texts[file.path]), (file.path, with_lf(file.text)))
            for file in files
            if self._texts.get(file.path) not in ("", None, with_lf(file.text))
        }
        wanted = [key for pair in pairs.values() for key in pair]
        versions = {key: self._versions[key] for key in wanted if key in self._versions}
        for key, read in self._pool.map(_read, [key for key in wanted if key not in versions]):
            versions[key] = _FileCode() if isinstance(read, WorkerError) else read
        self._versions = versions
        return [
            change
            for path, (then, now) in pairs.items()
            for change in _compare(deck, deck.files[path], versions[then], versions[now])
        ]

    def _fetch(self, paths: Sequence[str]) -> None:
        head = git(self._root, "rev-parse", "--verify", "HEAD")
        if head != self._head:
            self._head, self._texts = head, {}
        wanted = [path for path in paths if path not in self._texts and "\n" not in path]
        if not wanted:
            return
        names = b"".join(os.fsencode(f"HEAD:./{path}\n") for path in wanted)
        answers = io.BytesIO(git(self._root, "cat-file", "--batch=%(objectsize)", stdin=names))
        for path in wanted:
            size = answers.readline().strip()
            data = answers.read(int(size) + 1)[:-1] if size.isdigit() else b""
            self._texts[path] = with_lf(stored_text(data) or "")


def git_folders(root: Path) -> list[Path]:
    """The folders in which something changes when HEAD moves."""
    try:
        folder = Path(os.fsdecode(git(root, "rev-parse", "--absolute-git-dir").rstrip(b"\n")))
    except GitError:
        return []
    return [folder, folder / "logs"]


def _speaks_up(card: Card) -> bool:
    return card.stability == "contract" or any(card.get("invariant")) or any(card.get("risk"))


def _read(file: tuple[str, str]) -> _FileCode:
    """It parses, so it runs in a worker."""
    from cardinal.syntax.outline import outline
    from cardinal.syntax.parse import parse

    path, text = file
    parsed = parse(path, text)
    found = outline(path, text, parsed)
    lines = [line.rstrip() for line in Lexer(path, text).without_comments().split("\n")]
    extents: dict[str, list[tuple[int, int]]] = {}
    signatures: dict[str, list[str]] = {}
    for each in found.definitions:
        extents.setdefault(each.qualified_name, []).append((each.lead_line, each.end_line))
        signatures.setdefault(each.qualified_name, []).append(each.signature)
    names = {}
    for card in parse_cards(path, text, locate(path, text, parsed, found)):
        # One in another language's style is no comment to the lexer.
        if card.span.column == 0:
            lines[card.start_line - 1 : card.end_line] = [""] * len(card.lines)
        if attached := card.declaration:
            name = names[card.id] = attached.qualified_name
            extents.setdefault(name, [(card.end_line + 1, attached.end_line)])
            signatures.setdefault(name, [attached.signature])
    return _FileCode(lines, extents, signatures, names)


def _compare(deck: Deck, file: CardFile, then: _FileCode, now: _FileCode) -> list[CodeChange]:
    former_names = {deck.resolve(id).id: name for id, name in then.names.items()}
    changes = []
    for card in filter(_speaks_up, file.cards):
        name = card.declaration.qualified_name if card.declaration else None
        if name is None and card.scope == "symbol":
            continue
        # A card that is not committed yet still describes code that may be.
        former = name and former_names.get(card.id, name)
        line = _first_difference(then.code_of(former), now.code_of(name))
        if line is not None:
            old, new = then.signatures.get(former or "", []), now.signatures.get(name or "", [])
            gone = (each for each in old if _tokens(each) not in map(_tokens, new))
            changes.append(CodeChange(card, line, next(gone, None) if name else None))
    return changes


def _first_difference(old: list[tuple[int, str]], new: list[tuple[int, str]]) -> int | None:
    """None also for code that is new, or that a formatter has only laid out afresh."""
    if not old or not new:
        return None
    old_text, new_text = ("\n".join(line for _, line in code) for code in (old, new))
    # Where indentation alone changed, it may be what the code means.
    is_reindented = [a.strip() for _, a in old] == [b.strip() for _, b in new]
    if _tokens(old_text) == _tokens(new_text) and not (
        is_reindented and _nests(old) != _nests(new)
    ):
        return None
    differing = (number for (_, a), (number, b) in zip(old, new, strict=False) if a != b)
    return next(differing, new[min(len(old), len(new) - 1)][0])


def _nests(code: list[tuple[int, str]]) -> list[int]:
    """Each line's depth of indentation, whatever the width of a step."""
    margins = [len(line) - len(line.lstrip()) for _, line in code]
    depths = {margin: depth for depth, margin in enumerate(sorted(set(margins)))}
    return [depths[margin] for margin in margins]


def _tokens(code: str) -> list[str]:
    """Without what a formatter changes: spaces, trailing commas and the kind of quote."""
    return re.findall(r"\w+|\S", re.sub(r",\s*+(?=[])}>])", "", code).replace("'", '"'))
