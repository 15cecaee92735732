"""The texts that files once had. A save erases a definition from the index and mends nothing."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from cardinal.engine.revisions import former_contents
from cardinal.languages import DOCS, family_of, language_of
from cardinal.workspace.git import GitError
from cardinal.workspace.text import decode

# Each is parsed once, and compared while it has something that the file lacks.
_MAX_COMMITTED = 300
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
    """For one thread at a time."""

    def __init__(self) -> None:
        # Oldest first.
        self._texts: dict[str, list[EarlierText]] = {}

    def __iter__(self) -> Iterator[EarlierText]:
        return (each for texts in list(self._texts.values()) for each in texts)

    def remember(self, path: str, text: str) -> None:
        if _is_code(path) and all(each.text != text for each in self._texts.get(path, ())):
            texts = self._texts.setdefault(path, [])
            texts.append(EarlierText(path, text))
            if len(texts) > _MAX_PER_FILE:
                texts.remove(min(texts[1:-1], key=lambda each: each.has_told))

    def remember_committed(self, root: Path) -> None:
        """Take from git what was changed or deleted outside the editor, or before it started."""
        with suppress(GitError):
            found = former_contents(root, "HEAD")
            code = [
                (path, content) for path, content in found.items() if content and _is_code(path)
            ]
            for path, content in code[:_MAX_COMMITTED]:
                self.remember(path, decode(content) or "")

    def forget_quiet(self, unsaved: Collection[str]) -> None:
        """Of each saved file, keep the first text, the last, and those that have told something."""
        for path, texts in self._texts.items():
            if path not in unsaved:
                texts[1:-1] = [each for each in texts[1:-1] if each.has_told]


def _is_code(path: str) -> bool:
    return family_of(language_of(path)) not in (None, "", DOCS)
