"""Find the project's own files and functions in a stack trace that comes from another machine.

Every runtime prints a path, a line and mostly a function, so one reader serves them all. The path
is matched by its end. The function's name is trusted over the line, which drifts between versions.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from cardinal.search.candidates import Candidate, IndexedFile
from cardinal.search.corpus import Corpus, Where

_PLACE = re.compile(
    r"""(?<![\w./\\@+~$\[\]-]) (?P<path>[\w./\\@+~$\[\]-]{3,400}+) (?:\?[\w=&.-]{1,80}+)?
    (?: (?: ["']?,\ line\ | :\ ?line\ |\ on\ line\ |\ line\ | \#L | : | (?P<call>\())
        (?P<line>\d{1,7}) )?
    """,
    re.X,
)
_ORIGIN = re.compile(r"\b[a-z][a-z-]{1,20}+://[^/\s]*+/")
_FILE_NAME = re.compile(r"[\w\]]\.[A-Za-z]\w{0,9}$")
_NAME = re.compile(r"[^\W\d][\w$]*+[?!]?")
# As in `at com.shop.Cart.total(Cart.java:12)`, where the package stands for the folders.
_QUALIFIED_CALL = re.compile(r"\bat (?:[\w.@]++/++)?([\w$.<>`+]{3,300}+) ?\(")
# Where package managers and standard libraries keep their files.
_LIBRARIES = re.compile(
    r"""(?ix) /(?: (?:site|dist)-packages | node_modules | gems | vendor | \.cargo/registry
    | pkg/mod | lib(?:64)?/python[\d.]*+ | python[\d.]*+/lib | lib/ruby/[\d.]++ | rustc/\w++
    | (?:local/go|lib/go[\d.-]*+)/src )(?=/)"""
)
_VERSION = re.compile(r"[-@]v?\d.*")
_ANY_PACKAGE_FOLDERS = {"src", "lib", "dist"}
_INNERMOST_LAST = re.compile(r"most recent call last|\bFile \"|^E {3}|^-+> \d", re.M)
_CONTEXT_CHARS = 200
_MAX_PLACES = 400


@dataclass(frozen=True, slots=True)
class Frame:
    """A place in the project that the text names."""

    file: IndexedFile
    # None where only the file is named.
    entry: Candidate | None
    # None unless the line lies in the entry.
    line: int | None
    # Whether the text gives any line, and whether it names the entry.
    has_line: bool
    is_named: bool


class _PrintedFrame(NamedTuple):
    """A place as it is printed."""

    parts: list[str]
    line: int | None
    # The names that may be its function's, likeliest first.
    names: list[str]
    # Its path below a folder of libraries, if it lies in one.
    installed: list[str] | None


def frames_in(corpus: Corpus, text: str) -> list[Frame]:
    """Innermost first."""

    @cache
    def entries_of(path: str) -> list[Candidate]:
        where = Where("f.path = ?", (path,))
        return [each for index in corpus.indexes for each in index.load(index.ids(where, ""))]

    by_stem = corpus.paths.by_stem
    places = [place for place in _places(text) if _stem(place.parts[-1]) in by_stem]
    if _INNERMOST_LAST.search(text):
        places.reverse()
    distinct = {(*place.parts, place.line, *place.names[:1]): place for place in places}
    frames: dict[object, Frame] = {}
    for place in list(distinct.values())[:_MAX_PLACES]:
        paths, is_sure = _closest(corpus, place, by_stem[_stem(place.parts[-1])])
        for entries in filter(None, map(entries_of, paths)):
            entry, is_named = _entry_at(entries, place)
            if is_sure or is_named:
                is_inside = entry and entry.start_line <= (place.line or 0) <= entry.end_line
                line = place.line if is_inside else None
                frame = Frame(entries[0].file, entry, line, place.line is not None, is_named)
                frames.setdefault(entry or frame.file, frame)
    return list(frames.values())


def _places(text: str) -> Iterator[_PrintedFrame]:
    lines = [line[:2000] for line in _ORIGIN.sub(" /", text).split("\n") if line]
    for number, line in enumerate(lines):
        called = _QUALIFIED_CALL.search(line)
        owners = re.split(r"[.$+`<>]+", called[1].strip(".<>")) if called else []
        found = [each for each in _PLACE.finditer(line) if _is_path(each, called)]
        for each in found:
            path = each["path"].rstrip(".").replace("\\", "/")
            parts = [part for part in path.split("/") if part not in ("", ".", "..")]
            if len(parts) == 1 and _stem(path) in owners:
                parts = [*owners[: owners.index(_stem(path))], path]
            before = line[max(0, each.start() - _CONTEXT_CHARS) : each.start()]
            after = line[each.end() : each.end() + _CONTEXT_CHARS]
            if each["call"] and line.lstrip().startswith("#"):
                # PHP prints the function that is called there. The caller is on the next line.
                before, after = "".join(lines[number + 1 : number + 2]).partition("): ")[2], ""
            elif before.strip() in ("", "at") and not re.search(r"\bin\b", after) and number:
                # Go and Rust print the function on the line above.
                before = lines[number - 1][-_CONTEXT_CHARS:].replace("(*", "")
            names = _names(after.partition("(")[0]) if re.search(r"\bin\b|^: ", after) else []
            names += _names(before.rpartition("(")[0] or before)
            line_number = int(each["line"]) if each["line"] else None
            *above, below = _LIBRARIES.split(f"/{path}")
            yield _PrintedFrame(parts, line_number, names, below.split("/")[1:] if above else None)
        if len(owners) > 1 and not found:
            # Without debugging symbols there is no path, but a class mostly has its file's name.
            yield _PrintedFrame([*owners[:-2], f"{owners[-2]}."], None, owners[:-3:-1], None)


def _is_path(place: re.Match[str], called: re.Match[str] | None) -> bool:
    is_call = called is not None and place.start() < called.end()
    return not is_call and _FILE_NAME.search(place["path"].rstrip(".")) is not None


def _names(text: str) -> list[str]:
    """Last first, as a method follows its class."""
    # A compiler names a closure for the function around it, as in `lambda$total$0`.
    names = [part for name in _NAME.findall(text) for part in (*name.split("$"), name)]
    return [name for name in reversed(names) if name not in ("", "in", "at", "File")]


def _stem(name: str) -> str:
    return name.rpartition(".")[0]


def _closest(corpus: Corpus, place: _PrintedFrame, paths: Sequence[str]) -> tuple[list[str], bool]:
    """The paths that end most like the place, and whether that alone proves them its file."""
    printed = [*place.parts[:-1], _stem(place.parts[-1])]

    def likeness(path: str) -> tuple[bool, int]:
        own = [corpus.root.name, *_stem(path).split("/")]
        pairs = zip(reversed(own), reversed(printed), strict=False)
        shared = next((n for n, (a, b) in enumerate(pairs) if a != b), min(len(own), len(printed)))
        return f"/{path}".endswith(f"/{place.parts[-1]}"), shared

    best = max(map(likeness, paths))
    closest = [path for path in paths if likeness(path) == best]
    has_ending, shared = best
    # With another ending, it may be what the file was compiled to. Only the function can tell.
    is_whole = shared == len(printed) or shared > closest[0].count("/")
    if place.installed is not None:
        closest = [path for path in closest if _is_copy(corpus, path, place.installed, shared)]
    return closest[:8], has_ending and len(closest) == 1 and (is_whole or shared > 2)


def _is_copy(corpus: Corpus, path: str, installed: list[str], shared: int) -> bool:
    """Whether an installed file is of this very project, and not a library's of the same name."""
    package = {_VERSION.sub("", part).lower() for part in installed[:-shared]}
    own = {_VERSION.sub("", part).lower() for part in (corpus.root.name, *path.split("/"))}
    return shared >= 2 and (not package or bool(package & own - _ANY_PACKAGE_FOLDERS))


def _entry_at(entries: Sequence[Candidate], place: _PrintedFrame) -> tuple[Candidate | None, bool]:
    """The definition that a frame means, and whether the frame names it."""
    line = place.line or 0
    for name in place.names:
        if named := [each for each in entries if each.name == name and not each.is_file]:
            around = [each for each in entries if each.start_line <= line <= each.end_line]
            if not named[0].is_function and any(each in around for each in named):
                return around[-1], True
            return min(named, key=lambda e: max(e.start_line - line, line - e.end_line, 0)), True
    around = [each for each in entries if each.start_line <= line <= each.end_line]
    return (around[-1] if around else None), False
