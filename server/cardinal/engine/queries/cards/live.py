"""A folder's cards as an editor has them: unsaved text over the disk, read again as it changes."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from cardinal.cards.deck import Deck
from cardinal.cards.editing.changes import CodeChange, CommittedCards, git_folders
from cardinal.cards.editing.completion import begins_card
from cardinal.cards.editing.notices import contract_notice, invariant_notice
from cardinal.cards.editing.unchecked import unchecked_card
from cardinal.cards.findings import CONFIG, Finding
from cardinal.cards.loader import Loader
from cardinal.cards.mentions import mentions_cards
from cardinal.cards.model import FILE_START, Span
from cardinal.cards.rules.repository import findings_of
from cardinal.cards.sources import write_file
from cardinal.cards.vocabulary import CONFIG_PATH, CONTROL_FOLDER
from cardinal.engine.cancelling import is_cancelled
from cardinal.engine.queries.cards.editing import CardSnapshot, by_path
from cardinal.engine.targets import Cursor
from cardinal.errors import CardinalError
from cardinal.workers.pool import Pool
from cardinal.workspace.paths import refuse_broad_root
from cardinal.workspace.settings import load_settings
from cardinal.workspace.view import FileView

if TYPE_CHECKING:
    from cardinal.engine.facade import Engine

_PARSERS = 2


class LiveCards:
    """`load` and `notices` are each for one thread at a time.

    `on_change` hears, on another thread, of the paths that change on disk, or of None for any.
    """

    def __init__(self, files: FileView, on_change: Callable[[set[str] | None], None]) -> None:
        refuse_broad_root(files.root)
        self._files = files
        self._on_change = on_change
        self._pool = Pool(_PARSERS)
        # A load is never given up, but the check is where a slow request stands aside.
        self._loader = Loader(files.root, self._pool, lenient=True, give_way=is_cancelled)
        self._committed = CommittedCards(files.root, self._pool)
        self._watched: Sequence[str] | None = None
        self._judged: tuple[Deck, frozenset[str], list[Finding]] | None = None
        self._is_closed = False

    @property
    def has_config_folder(self) -> bool:
        return (self._files.root / CONTROL_FOLDER).is_dir()

    @staticmethod
    def may_name_cards(path: str, text: str) -> bool:
        """If not, a question about that text need not wait for the cards to be read."""
        return path.endswith((".json", ".jsonl")) or mentions_cards(text)

    @staticmethod
    def begins_card(before: str) -> bool:
        return begins_card(before)

    def load(self, changed: Collection[str] | None, crlf: Collection[str] = ()) -> CardSnapshot:
        """`crlf` names the open files that would be saved so, since a CR adds to a card's size."""
        buffers = {
            path: text.replace("\n", "\r\n") if path in crlf else text
            for path, text in self._files.unsaved().items()
        }
        deck, open_texts = None, self._files.open_texts()
        try:
            deck = self._loader.load(buffers, changed)
            found = self._loader.config_faults or self._judge(deck, open_texts.items())
        except CardinalError as error:
            found = (Finding(CONFIG_PATH, CONFIG, str(error), FILE_START),)
        if self._loader.folders is not self._watched and not self._is_closed:
            self._watched = self._loader.folders
            # A commit changes what the code under a card is compared with.
            outside = git_folders(self._files.root)
            self._files.watch(self._watched, outside, self._on_change, renew=changed is not None)
            self._pool.shrink()
        return CardSnapshot(deck, found, open_texts, self._pool)

    def notices(
        self, cards: CardSnapshot, engine: Engine | None
    ) -> Mapping[str, tuple[Finding, ...]]:
        """What the cards have to say about code that differs from git's HEAD."""
        deck, disabled = cards.deck, self._disabled()
        if deck is None or {"CRD005", "CRD007"} <= disabled:
            return {}
        found = []
        for change in self._committed.changes(deck):
            text = deck.text_of(change.card.path)
            if change.signature and change.card.stability == "contract":
                found.append(contract_notice(change, text, *_uses(engine, change)))
            if notice := invariant_notice(change, text):
                found.append(notice)
        return by_path(each for each in found if each.code not in disabled)

    def create_empty(self, path: str) -> None:
        """For an editor that cannot create a hand-kept file. Empty means the same as absent."""
        if not (self._files.root / path).exists():
            write_file(self._files.root, path, b"")

    def close(self) -> None:
        self._is_closed = True
        self._pool.close()

    def _judge(self, deck: Deck, open_texts: Iterable[tuple[str, str]]) -> tuple[Finding, ...]:
        disabled = self._disabled()
        if self._judged is None or self._judged[0] is not deck or self._judged[1] != disabled:
            self._judged = deck, disabled, findings_of(deck, for_editor=True, disabled=disabled)
        hints = (unchecked_card(deck, *each) for each in open_texts if "CRD006" not in disabled)
        return (*self._judged[2], *filter(None, hints))

    def _disabled(self) -> frozenset[str]:
        # The status reports a faulty settings file.
        with suppress(CardinalError):
            return load_settings(self._files.root).disabled_codes
        return frozenset()


def _uses(engine: Engine | None, change: CodeChange) -> tuple[list[tuple[str, Span]], str | None]:
    """Where other files use the definition, and why that may not be all."""
    card = change.card
    assert card.declaration
    with suppress(CardinalError):
        found = engine and engine.references(Cursor(card.path, card.declaration.line))
        if found and found.target.name == card.declaration.qualified_name:
            others = (use for use in found.uses if use.path != card.path)
            uses = sorted(others, key=lambda use: (not use.certain, use.is_test))
            spans = [(u.path, Span(u.line, u.column, u.line, u.end_column)) for u in uses]
            return spans, found.reason
    return [], "Its dependents are not known."
