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
from cardinal.cards.editing.layout import is_same_code
from cardinal.cards.locate import locate, with_lf
from cardinal.cards.mentions import mentions_cards
from cardinal.cards.model import Card
from cardinal.cards.parser import parse_cards
from cardinal.cards.sources import stored_text
from cardinal.languages import language_for
from cardinal.languages.record import Language
from cardinal.syntax.lexer import Lexer
from cardinal.workers.pool import Pool
from cardinal.workers.worker import WorkerError
from cardinal.workspace.git import GitError, decode_name, git

# How many deleted files are read in search of one that has moved.
_MAX_DELETED = 300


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
        # By path, with LF line ends. Empty for a file that HEAD lacks, unless it has moved.
        self._texts: dict[str, str] = {}
        # By path and text, for the files that differed last time.
        self._versions: dict[tuple[str, str], _FileCode] = {}

    def changes(self, deck: Deck) -> list[CodeChange]:
        """Of the cards that have something to say then: contracts, invariants or risks."""
        files = [file for file in deck.carded if any(map(_speaks_up, file.cards))]
        try:
            if files:
                self._fetch([file.path for file in files])
                self._follow_moves([file for file in files if self._texts.get(file.path) == ""])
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

    def _follow_moves(self, new_files: Sequence[CardFile]) -> None:
        """A new file takes the committed text of a deleted one that had one of its cards."""
        if not new_files:
            return
        staged = ("diff-index", "--cached", "--diff-filter=D", "--name-only", "--relative", "-z")
        listing = git(self._root, *staged, "HEAD", "--") + git(self._root, "ls-files", "-dz")
        endings = {Path(file.path).suffix for file in new_files}
        deleted = [decode_name(path) for path in listing.split(b"\0")[:-1]]
        deleted = sorted(deleted, key=lambda path: Path(path).suffix not in endings)[:_MAX_DELETED]
        self._fetch(deleted)
        texts = filter(mentions_cards, (self._texts.get(path, "") for path in deleted))
        by_id = {id: text for text in texts for id in re.findall(r"\bid=(\S+)", text)}
        for file in new_files:
            self._texts[file.path] = next((by_id[c.id] for c in file.cards if c.id in by_id), "")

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
        folder = Path(decode_name(git(root, "rev-parse", "--absolute-git-dir").rstrip(b"\n")))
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
    language = language_for(file.path, file.text)
    changes = []
    for card in filter(_speaks_up, file.cards):
        name = card.declaration.qualified_name if card.declaration else None
        if name is None and card.scope == "symbol":
            continue
        # A card that is not committed yet still describes code that may be.
        former = name and former_names.get(card.id, name)
        line = _first_difference(then.code_of(former), now.code_of(name), language)
        if line is not None:
            old, new = then.signatures.get(former or "", []), now.signatures.get(name or "", [])
            gone = (a for a in old if not any(is_same_code(a, b, language) for b in new))
            changes.append(CodeChange(card, line, next(gone, None) if name else None))
    return changes


def _first_difference(
    old: list[tuple[int, str]], new: list[tuple[int, str]], language: Language
) -> int | None:
    """None also for code that is new, or that a formatter has only laid out afresh."""
    if not old or not new:
        return None
    old_text, new_text = ("\n".join(line for _, line in code) for code in (old, new))
    if is_same_code(old_text, new_text, language):
        return None
    differing = (number for (_, a), (number, b) in zip(old, new, strict=False) if a != b)
    return next(differing, new[min(len(old), len(new) - 1)][0])
