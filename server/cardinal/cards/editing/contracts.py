"""Notice when the signature of a `stability=contract` definition differs from git's HEAD."""

from __future__ import annotations

import io
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from cardinal.cards.deck import Deck
from cardinal.cards.findings import Finding
from cardinal.cards.locate import StoredText, locate_stored
from cardinal.cards.model import Card, Span
from cardinal.cards.parser import parse_cards
from cardinal.cards.sources import stored_text
from cardinal.cards.vocabulary import quote
from cardinal.workers.pool import Pool
from cardinal.workers.worker import WorkerError
from cardinal.workspace.git import GitError, git

_NAMED_DEPENDENTS = 5


class CommittedCards:
    """The contracts as git's HEAD has them. Use it from one thread."""

    def __init__(self, root: Path, pool: Pool) -> None:
        self._root = root
        self._pool = pool
        self._head = b""
        # Committed text by path, and the signatures by ID of the files that have been parsed.
        self._texts: dict[str, str] = {}
        self._signatures: dict[str, dict[str, str]] = {}

    def changes(self, deck: Deck) -> list[tuple[Card, str]]:
        """Each contract whose signature differs in more than layout, with the committed one."""
        files = [file for file in deck.carded if _signatures(file.cards)]
        try:
            if files:
                self._fetch([file.path for file in files])
        except GitError:
            return []
        edited = [file for file in files if self._texts.get(file.path) not in ("", None, file.text)]
        unparsed = [f.path for f in edited if f.path not in self._signatures]
        sources = [StoredText(path, 0, self._texts[path]) for path in unparsed]
        for (path, _, text), layout in self._pool.map(locate_stored, sources):
            cards = () if isinstance(layout, WorkerError) else parse_cards(path, text, layout)
            self._signatures[path] = _signatures(cards)
        changed = []
        for file in edited:
            then = {deck.resolve(id).id: text for id, text in self._signatures[file.path].items()}
            now = _signatures(file.cards)
            for id, card in file.ids:
                if id in then and id in now and _tokens(then[id]) != _tokens(now[id]):
                    changed.append((card, then[id]))
        return changed

    def _fetch(self, paths: Sequence[str]) -> None:
        head = git(self._root, "rev-parse", "--verify", "HEAD")
        if head != self._head:
            self._head, self._texts, self._signatures = head, {}, {}
        wanted = [path for path in paths if path not in self._texts and "\n" not in path]
        if not wanted:
            return
        names = b"".join(os.fsencode(f"HEAD:./{path}\n") for path in wanted)
        answers = io.BytesIO(git(self._root, "cat-file", "--batch=%(objectsize)", stdin=names))
        for path in wanted:
            size = answers.readline().strip()
            data = answers.read(int(size) + 1)[:-1] if size.isdigit() else b""
            self._texts[path] = stored_text(data) or ""


def git_folders(root: Path) -> list[Path]:
    """The folders in which something changes when HEAD moves."""
    try:
        folder = Path(os.fsdecode(git(root, "rev-parse", "--absolute-git-dir").rstrip(b"\n")))
    except GitError:
        return []
    return [folder, folder / "logs"]


def _signatures(cards: Iterable[Card]) -> dict[str, str]:
    return {
        card.id: card.declaration.signature
        for card in cards
        if card.declaration and card.stability == "contract"
    }


def contract_notice(
    card: Card, text: str, before: str, uses: Sequence[tuple[str, Span]] | None
) -> Finding:
    """`uses` are the places in other files that depend on the definition, or None if unknown."""
    assert card.declaration
    paths = list(dict.fromkeys(path for path, _ in uses or ()))
    named = ", ".join(paths[:_NAMED_DEPENDENTS])
    if len(paths) > _NAMED_DEPENDENTS:
        named += f" and {len(paths) - _NAMED_DEPENDENTS} more"
    if uses is None:
        reach = "Its dependents are not known yet."
    else:
        reach = f"Check its dependents: {named}." if paths else "No other file is known to use it."
    message = (
        f"{card.id} is a contract, and its signature was {quote(before, 120)} at HEAD. {reach}"
    )
    line = card.declaration.line
    signature = text.split("\n")[line - 1].rstrip()
    span = Span(line, len(signature) - len(signature.lstrip()), line, len(signature))
    return Finding(card.path, "CRD005", message, span, "info", related=tuple(uses or ()))


def _tokens(signature: str) -> list[str]:
    """Without what a formatter changes: spaces, trailing commas and the kind of quote."""
    return re.findall(r"\w+|\S", re.sub(r",\s*(?=[])}>])", "", signature).replace("'", '"'))
