"""From a URL with real values to the handler of its route."""

from __future__ import annotations

import re
from collections.abc import Iterator

from cardinal.search.addresses import METHODS, Address
from cardinal.search.corpus import Corpus, Where, among
from cardinal.search.leads.lead import SURE, Lead, entries_matching, lines_of
from cardinal.search.leads.literals import strings_in
from cardinal.search.scope import any_of
from cardinal.words.terms import TOKEN, terms_of

_PARAMETER = re.compile(r"[:*<{(\[]")
_FIXED_PART = re.compile(r"/[^/{]")
_CLIENT = re.compile(
    r"fetch\(|axios|ajax|\$\.|\$?http\.(get|post|put|patch|delete)|href|redirect|url:"
)
_REGISTERS = re.compile(rf"(?i)route|handle|mapping|path\(|\b({'|'.join(METHODS)}|all|use)\b")
# Where the arguments end that may name a handler.
_OPTIONS = re.compile(r"\b\w+=|//|#|=>|\{")
_READ_ENTRIES = 40
_MAX_LINE_CHARS = 400
_GUESSES = 3


def url_leads(corpus: Corpus, address: Address) -> list[Lead]:
    leads = route_leads(corpus, address)
    if leads or address.may_be_foreign:
        return leads
    return _by_patterns(corpus, address.method, address.path)


def route_leads(corpus: Corpus, address: Address) -> list[Lead]:
    """Through the routes that the graph knows."""
    path, _, fragment = address.path.partition("#")
    # A page that routes in the browser keeps its own path after the `#`.
    paths = [fragment.lstrip("!"), path] if fragment.lstrip("!").startswith("/") else [path]
    found = (corpus.graph.routes_matching(address.method, each) for each in paths)
    leads = []
    for route in next(filter(None, found), []):
        key, handler = route.key, route.holder
        # Any link fits the home page or a route of parameters alone.
        if not (address.is_request or _FIXED_PART.search(key.name)):
            continue
        # An address from the browser was fetched.
        strength = 1.0 if address.method or key.name.startswith(("GET", "ANY")) else 0.95
        if handler:
            # A handler without a name is held by the code around it, and stands at its route.
            is_around = not handler.name or handler.line < key.line <= handler.end_line
            line = key.line if handler.path == key.path and is_around else handler.line
            verb = "may handle" if address.may_be_foreign else "handles"
            leads.append(Lead(handler.path, line, strength, f"{verb} {key.name}"))
        leads.append(Lead(key.path, key.line, strength - 0.1, f"declares the route {key.name}"))
    return leads


def _by_patterns(corpus: Corpus, method: str, path: str) -> list[Lead]:
    """For a framework that the graph does not know: the strings that fit the path's end."""
    segments = [each for each in re.split("[?#]", path)[0].lower().split("/") if each]
    found = sorted(_fitting_lines(corpus, method, segments), key=lambda row: (-row[0], row[1:]))
    leads = []
    for points, file, number, pattern, rest in found[:_GUESSES]:
        if points == found[0][0]:
            reason = f"may handle {pattern}"
            leads += [Lead(*place, SURE + 0.1, reason) for place in _functions(corpus, file, rest)]
            leads.append(Lead(file, number, SURE + 0.05, reason))
    return leads


def _fitting_lines(
    corpus: Corpus, method: str, segments: list[str]
) -> Iterator[tuple[int, str, int, str, str]]:
    """Each with its points, its place, its pattern and the code after that."""
    words = [terms_of(each) for each in segments if not any(map(str.isdigit, each))][-3:]
    where = Where("f.role = 'source'") & corpus.outside_translations
    expression = any_of([*words, [term for each in words for term in each]])
    entries = entries_matching(corpus, expression, where, _READ_ENTRIES) if any(words) else []
    for entry, number, line in lines_of(corpus, entries):
        if "/" not in line or len(line) > _MAX_LINE_CHARS or _CLIENT.search(line):
            continue
        named = [
            each for each in METHODS if re.search(rf"(?i)(\b|method){each}", line.split("/")[0])
        ]
        if not _REGISTERS.search(line) or (method and named and method not in named):
            continue
        for at, text in strings_in(line):
            if points := _points(segments, text):
                yield points + bool(named), entry.file.path, number, text, line[at + len(text) :]


def _points(segments: list[str], pattern: str) -> int:
    """A router's prefix may be declared elsewhere, so only the end of the path must fit."""
    wanted = [each for each in pattern.rpartition(" ")[2].strip("^$").lower().split("/") if each]
    if "/" not in pattern or not 0 < len(wanted) <= len(segments):
        return 0
    pairs = zip(wanted, segments[-len(wanted) :], strict=True)
    fixed = [(word, given) for word, given in pairs if not _PARAMETER.search(word)]
    is_same = fixed and all(word == given for word, given in fixed)
    return 10 * len(fixed) + 2 * len(wanted) if is_same else 0


def _functions(corpus: Corpus, path: str, code: str) -> list[tuple[str, int]]:
    """Where the last function that the code names is defined, if that is clear."""
    names = TOKEN.findall(_OPTIONS.split(code, 1)[0])
    is_function = Where("e.kind IN ('function', 'method') AND f.role = 'source'")
    wanted = among("e.name COLLATE NOCASE", names) & is_function
    rows = [r for i in corpus.indexes for r in i.select("e.name, f.path, e.start_line", wanted)]
    for name in reversed(names):
        places = [row[1:] for row in rows if row[0] == name]
        if len(chosen := [place for place in places if place[0] == path] or places) == 1:
            return chosen
    return []
