"""The texts that files once had. A save erases a definition from the index and mends nothing."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from cardinal.engine.revisions import former_contents
from cardinal.languages import DOCS, family_of, language_of
from cardinal.store.location import delete_shared, read_shared, write_atomically
from cardinal.workspace.git import GitError
from cardinal.workspace.identity import digest_of
from cardinal.workspace.screening import Skip, read_source, screen
from cardinal.workspace.text import decode

# Each is parsed once, and read again at every pause in the typing.
MAX_COMMITTED = 300
_MAX_PER_FILE = 8


@dataclass(eq=False, slots=True)
class EarlierText:
    path: str
    text: str
    # The qualified names that it defines, once they have been needed.
    names: frozenset[str] | None = field(default=None, repr=False)
    # Whether it has ever shown a broken use. An undo can bring that back.
    has_told: bool = False


class EarlierTexts:
    """For one thread at a time. Texts that show a broken use outlast a restart, in `folder`."""

    def __init__(self, folder: Path | None = None) -> None:
        # The changed files that are too many to compare with their committed texts.
        self.unchecked: list[str] = []
        # Oldest first.
        self._texts: dict[str, list[EarlierText]] = {}
        self._folder = folder
        self._stored = dict(_read_records(folder)) if folder else {}
        for path, texts in self._stored.items():
            self._texts[path] = [EarlierText(path, text, has_told=True) for text in texts]

    def __iter__(self) -> Iterator[EarlierText]:
        return (each for texts in list(self._texts.values()) for each in texts)

    def remember(self, path: str, text: str) -> None:
        """`text` is as the index would hold it, with its credentials masked."""
        if _is_code(path) and all(each.text != text for each in self._texts.get(path, ())):
            texts = self._texts.setdefault(path, [])
            texts.append(EarlierText(path, text))
            if len(texts) > _MAX_PER_FILE:
                texts.remove(min(texts[1:-1], key=lambda each: each.has_told))

    def remember_opened(self, path: str, text: str) -> None:
        """`text` is as the editor has it."""
        if screened := _screened(path, text):
            self.remember(path, screened)

    def remember_committed(self, root: Path) -> None:
        """Take from git what was changed or deleted outside the editor, or before it started."""
        changed = []
        with suppress(GitError):
            for path, content in former_contents(root, "HEAD").items():
                before = _screened(path, decode(content or b"") or "")
                if before and before != (after := saved_text(root, path)):
                    changed.append((len(after) / len(before), path, before))
        # What has shrunk the most is the likeliest to have lost something.
        changed.sort()
        for _, path, before in changed[:MAX_COMMITTED]:
            self.remember(path, before)
        self.unchecked = sorted(
            path for _, path, before in changed[MAX_COMMITTED:] if before not in self._of(path)
        )

    def forget_quiet(self, unsaved: Collection[str]) -> None:
        """Of each saved file, keep the first text, the last, and those that have told something."""
        for path, texts in self._texts.items():
            if path not in unsaved:
                texts[1:-1] = [each for each in texts[1:-1] if each.has_told]

    def store(self, paths: Collection[str], drops_others: bool) -> None:
        """Keep these files' texts for the next start. Each has a record, as windows share them."""
        if self._folder is None:
            return
        # A full or deleted cache costs only the next start its warning.
        with suppress(OSError):
            for path in paths:
                if (texts := self._of(path)) != self._stored.get(path, []):
                    self._folder.mkdir(mode=0o700, exist_ok=True)
                    record = json.dumps({"path": path, "texts": texts}).encode()
                    write_atomically(_record_file(self._folder, path), record)
                    self._stored[path] = texts
            for path in self._stored.keys() - paths if drops_others else ():
                delete_shared(_record_file(self._folder, path))
                del self._stored[path]

    def _of(self, path: str) -> list[str]:
        return [each.text for each in self._texts.get(path, ())]


def _record_file(folder: Path, path: str) -> Path:
    return folder / f"{digest_of(path)}.json"


def _read_records(folder: Path) -> Iterator[tuple[str, list[str]]]:
    """A damaged one is passed over."""
    for file in folder.glob("*.json"):
        with suppress(OSError, ValueError):
            match json.loads(read_shared(file)):
                case {"path": str(path), "texts": list(texts)}:
                    yield path, [text for text in texts if isinstance(text, str)]


def _screened(path: str, text: str) -> str:
    try:
        return screen(path, text) if _is_code(path) else ""
    except Skip:
        return ""


def saved_text(root: Path, path: str) -> str:
    try:
        return read_source(root, path)
    except Skip:
        return ""


def _is_code(path: str) -> bool:
    return family_of(language_of(path)) not in (None, "", DOCS)
