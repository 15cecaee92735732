"""Guess from paths and raw text which files answer an inquiry, at a hundredth of parsing's cost."""

from __future__ import annotations

import math
import re
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from cardinal.indexer.inquiries import Inquiry
from cardinal.languages import language_of
from cardinal.words.stop_words import ENGLISH
from cardinal.words.terms import TOKEN, stem, words_of
from cardinal.workspace.raw import read_raw
from cardinal.workspace.roles import module_name, role_of

_HEAD_BYTES = 400_000
_MAX_KEPT_BYTES = 200_000_000
# What is not read within this processor time is judged by its path. A slow disk gets a few times
# as long.
_READ_SECONDS = 0.6
_SLOW_DISK_FACTOR = 4
_MAX_NEEDLES = 10
_MAX_COUNTED_WORDS = 40
_MAX_REMEMBERED_NEEDLES = 200
# So many files get a second look, for how close together their words stand.
_SHORTLIST = 300
_MAX_PLACES = 200
_PASSAGE_BYTES = 700
_USUAL_BYTES = 8_000
_SAMPLE = 1_000
_DEFINES = re.compile(
    rb"[\w \t]{0,40}?\b(?:class|def|enum|fn|fun|func|function|interface|module|struct|trait|type)"
    rb" [\w.]*$"
)
_PASSAGE_WORTH = 1.5
# As multiples of all the needles' weight.
_NAME_WORTH = 1.0
_DEFINER_WORTH = 1.0
# What is left of a score for a line that defines nothing, a file that is not source, and so on.
_OTHER_LINE = 0.6
_OTHER_ROLE = 0.6
_OUTSIDE_FILTERS = 0.1


class Skim:
    """The lower-cased texts of the files that a long job began with. Nothing of them is stored."""

    def __init__(self, root: Path, paths: Sequence[str]) -> None:
        """`paths` come in the order in which they deserve to be read."""
        self._root = root
        self._lowered = {path: path.lower() for path in paths}
        self._texts: dict[str, bytes] = {}
        self._room = _MAX_KEPT_BYTES
        # For each needle, how many of the texts have been searched, and its count in each.
        self._counts: dict[bytes, tuple[int, dict[str, int]]] = {}

    @property
    def is_whole(self) -> bool:
        return self._room <= 0 or len(self._texts) == len(self._lowered)

    def size(self, path: str) -> int:
        return len(self._texts[path]) if path in self._texts else _USUAL_BYTES

    def spelling(self, name: str, near: str) -> list[str]:
        """The files that hold a name as a whole word, in any case. `near` is a likely folder."""
        needle = name.encode("utf-8", "replace").lower()
        self.read([needle.decode(), f"{near.lower()}/"])
        word = _whole_word(needle)
        return [path for path in self._count(needle) if word.search(self._texts[path])]

    def ranked(self, inquiry: Inquiry) -> list[str]:
        """The files that are likeliest to hold a search's best hits, best first."""
        needles = _needles(inquiry.text)
        self.read([*map(bytes.decode, needles), *inquiry.places])
        weights = {needle: self._rarity(needle) for needle in needles}
        weights = dict(sorted(weights.items(), key=lambda pair: -pair[1])[:_MAX_NEEDLES])
        scores = self._scores(weights)
        for path in self._definers(_compounds(inquiry.text)):
            scores[path] = scores.get(path, 0) + _DEFINER_WORTH * sum(weights.values())
        if not needles:
            scores = dict.fromkeys(self._lowered, 1.0)
        best = sorted(scores, key=lambda path: -scores[path] * self._allowance(inquiry, path))
        fits = {path: _worth_of_role(path) for path in best[: 4 * _SHORTLIST]}
        best = sorted(fits, key=lambda path: -scores[path] * fits[path])[:_SHORTLIST]
        for path in best:
            scores[path] += _closeness(self._texts.get(path, b""), weights)
            scores[path] *= fits[path] * self._allowance(inquiry, path)
        return sorted(best, key=lambda path: -scores[path])

    def read(self, pieces: Sequence[str] = ()) -> None:
        """Read more texts, beginning with the files whose paths hold any of the pieces."""
        if self.is_whole:
            return
        named = re.compile("|".join(map(re.escape, pieces)))
        unread = [path for path in self._lowered if path not in self._texts]
        spent = time.thread_time() + _READ_SECONDS
        deadline = time.monotonic() + _SLOW_DISK_FACTOR * _READ_SECONDS
        for path in sorted(unread, key=lambda path: not named.search(self._lowered[path])):
            if self._room <= 0 or time.thread_time() > spent or time.monotonic() > deadline:
                break
            self._texts[path] = read_raw(f"{self._root}/{path}", _HEAD_BYTES).lower()
            self._room -= len(self._texts[path])

    def _scores(self, weights: dict[bytes, float]) -> dict[str, float]:
        """By how often a file holds the needles, and how much of its name they spell."""
        scores: defaultdict[str, float] = defaultdict(float)
        spelled: defaultdict[str, float] = defaultdict(float)
        for needle, weight in weights.items():
            for path, count in self._count(needle).items():
                length = 0.5 + 0.5 * len(self._texts[path]) / _USUAL_BYTES
                scores[path] += weight * (1 + count / (count + length)) / 2
            piece = needle.decode()
            for path in [path for path, lowered in self._lowered.items() if piece in lowered]:
                name = module_name(self._lowered[path])
                scores[path] += weight * (0.6 if piece in name else 0.3)
                if piece in name:
                    spelled[path] += len(piece) / len(name)
        # A name that many files bear says less about each of them.
        names = {path: module_name(self._lowered[path]) for path in spelled}
        bearers, whole = Counter(names.values()), sum(weights.values())
        for path, share in spelled.items():
            scores[path] += _NAME_WORTH * whole * min(1, share) ** 2 / bearers[names[path]] ** 0.25
        return scores

    def _definers(self, names: Sequence[str]) -> set[str]:
        """A name's own file spells it once or twice, and would lose to hundreds that use it."""
        found: set[str] = set()
        for needle in map(str.encode, names[:_MAX_NEEDLES]):
            word = _whole_word(needle)
            found.update(path for path in self._count(needle) if _defines(self._texts[path], word))
        return found

    def _count(self, needle: bytes) -> dict[str, int]:
        if len(self._counts) > _MAX_REMEMBERED_NEEDLES:
            self._counts.clear()
        searched, counts = self._counts.get(needle, (0, {}))
        for path, text in islice(self._texts.items(), searched, None):
            if count := text.count(needle):
                counts[path] = count
        self._counts[needle] = len(self._texts), counts
        return counts

    def _rarity(self, needle: bytes) -> float:
        """From a sample, since counting a common word everywhere is slow and tells nothing."""
        sample = list(islice(self._texts.values(), 0, None, 1 + len(self._texts) // _SAMPLE))
        return math.log((len(sample) + 2) / (sum(needle in text for text in sample) + 1))

    def _allowance(self, inquiry: Inquiry, path: str) -> float:
        is_in_place = not inquiry.places or any(p in self._lowered[path] for p in inquiry.places)
        is_in_language = not inquiry.languages or language_of(path) in inquiry.languages
        return 1.0 if is_in_place and is_in_language else _OUTSIDE_FILTERS


def _needles(text: str) -> list[bytes]:
    """Pieces of text that the words of a search leave in a file, whatever their endings."""
    every_word = words_of(text)
    words = [word for word in every_word if word not in ENGLISH] or every_word
    # Only ASCII is folded in the texts, so other letters are looked for as they were typed.
    foreign = [token for token in TOKEN.findall(text) if not token.isascii()]
    pieces = dict.fromkeys([*_compounds(text), *map(_root, words), *foreign])
    return [piece.encode() for piece in islice(pieces, _MAX_COUNTED_WORDS)]


def _compounds(text: str) -> list[str]:
    return [token.lower() for token in TOKEN.findall(text) if len(words_of(token)) > 1]


def _root(word: str) -> str:
    # The stem of `policy` is `polici`.
    root = stem(word).removesuffix("i")
    while not word.startswith(root):
        root = root[:-1]
    return root if len(root) > 2 else word


def _worth_of_role(path: str) -> float:
    return 1.0 if role_of(path) == "source" else _OTHER_ROLE


def _whole_word(needle: bytes) -> re.Pattern[bytes]:
    # It begins with the needle, so that the search for it is quick.
    return re.compile(rb"%b(?!\w)(?<!\w%b)" % (re.escape(needle), re.escape(needle)))


def _defines(text: bytes, name: re.Pattern[bytes]) -> bool:
    places = (found.start() for found in islice(name.finditer(text), _MAX_PLACES))
    return any(_DEFINES.match(text, _line_start(text, at), at) for at in places)


def _line_start(text: bytes, at: int) -> int:
    return text.rfind(b"\n", max(0, at - _PASSAGE_BYTES), at) + 1


def _closeness(text: bytes, weights: dict[bytes, float]) -> float:
    """The most weight in one passage, and in one line, above all one that defines something."""
    places = sorted((at, needle) for needle in weights for at in _places(text, needle))
    last_seen: dict[bytes, int] = {}
    in_passage = in_line = 0.0
    for at, needle in places:
        last_seen[needle] = at
        line_start = _line_start(text, at)
        passage = line = 0.0
        for other, seen in last_seen.items():
            if at - seen < _PASSAGE_BYTES:
                passage += weights[other]
                line += weights[other] * (seen >= line_start)
        in_passage = max(in_passage, passage)
        if line > in_line:
            in_line = max(
                in_line, line if _DEFINES.match(text, line_start, at) else line * _OTHER_LINE
            )
    return _PASSAGE_WORTH * in_passage + in_line


def _places(text: bytes, needle: bytes) -> Iterator[int]:
    at = -1
    for _ in range(_MAX_PLACES):
        if (at := text.find(needle, at + 1)) < 0:
            return
        yield at
