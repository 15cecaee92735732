"""Match URLs, which may have holes, against routes' patterns."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from cardinal.syntax.links.keys import HOLE, UNKNOWN_PART

ANY_METHOD = "ANY"

_ORIGIN = re.compile(r"(?:[a-z][\w+.-]{0,15}:|\{\}:?)?//(?P<host>[^/?#]*)", re.I)
# A host with a hole is another site's if it still ends in a domain, as `{}.stripe.com` does.
_OWN_HOST = re.compile(
    r"(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]|\{\}|(^|\.)example\.com|^[\w-]+)(:\d+|:?\{\})?$"
)
_QUERY = re.compile(r"(?<!\{)[?#](?!\})")
_PARAMETER = re.compile(r"\{[^{}]*\}")
_FORMAT = re.compile(r"\.(json|xml|html|js|csv|pdf|atom|rss|txt)$")
_MAX_SEGMENTS = 24

# What a segment adds to a match. A word counts most, as routers try the specific route first.
_SAME_WORD, _PART, _TYPED, _ANY_VALUE, _GUESS, _SKIPPED = 100, 40, 12, 10, 2, -1


class UrlMatch(NamedTuple):
    # Keys, as "GET /issues/{id}".
    routes: tuple[str, ...] = ()
    # False if a hole had to stand for a route's word, or a prefix had to be assumed.
    is_exact: bool = True


class _Score(NamedTuple):
    points: int
    is_exact: bool


def route_key(method: str, pattern: str) -> str:
    return f"{method or ANY_METHOD} {pattern}"


def join_patterns(prefix: str, pattern: str) -> str:
    joined = f"{prefix}/{pattern}" if pattern else prefix
    return re.sub(r"//+", "/", f"/{joined}")


def is_foreign(url: str) -> bool:
    """Whether a URL names a host that is clearly not the project's own."""
    origin = _ORIGIN.match(url)
    return origin is not None and not _OWN_HOST.search(origin["host"])


def has_host(url: str) -> bool:
    """Whether it names a host, or starts with something that may."""
    return url.startswith(HOLE) or _ORIGIN.match(url) is not None


class RouteTable:
    def __init__(self, keys: Iterable[str]) -> None:
        # Each route under each of its whole words, or under "" if it has none.
        self._by_word: dict[str, list[tuple[str, str, tuple[str, ...]]]] = {}
        for key in dict.fromkeys(keys):
            method, _, pattern = key.partition(" ")
            segments = _segments(pattern)
            for word in {each for each in segments if "{" not in each} or ("",):
                self._by_word.setdefault(word, []).append((key, method, segments))

    def match(self, method: str, url: str) -> UrlMatch:
        """The routes that fit best. `method` is "" if it is not known."""
        origin = _ORIGIN.match(url)
        path = _QUERY.split(url[origin.end() if origin else 0 :].lower(), maxsplit=1)[0]
        # A leading hole is a base URL, and stands for any prefix.
        has_base = path.startswith(HOLE)
        while path.startswith(HOLE):
            path = path.removeprefix(HOLE)
        segments = _segments(path)
        if len(segments) > _MAX_SEGMENTS or (has_base and not segments):
            return UrlMatch()
        # A hole that follows a word at the very end is mostly a query string or a format.
        plain = _segments(_FORMAT.sub("", re.sub(r"(?<=[^/])\{\}$", "", path)))
        attempts = [(each, has_base, True) for each in dict.fromkeys((segments, plain))]
        if not has_base:
            # A client may have a base URL of its own, and a relative URL has the page's.
            attempts += [(plain, True, False)]
        if len(plain) > 2 or plain[:1] == ("api",):
            # A proxy or a server's settings may take a prefix off.
            attempts += [(plain[1:], False, False)] * any("{" not in each for each in plain[1:2])
        found = [self._best(method, *each) for each in attempts if each[2]]
        # No assumption can beat an exact match.
        if not any(match.routes and match.is_exact for _, match in found):
            found += [self._best(method, *each) for each in attempts if not each[2]]
        return max(found, key=lambda each: each[0])[1]

    def _best(
        self, method: str, url: tuple[str, ...], has_base: bool, is_exact: bool
    ) -> tuple[tuple[int, ...], UrlMatch]:
        words = (*(each for each in url if "{" not in each), "")
        candidates = {route for word in words for route in self._by_word.get(word, ())}
        ranked: dict[tuple[int, ...], list[str]] = {}
        for key, own_method, pattern in candidates:
            is_same = own_method == method or (method, own_method) == ("HEAD", "GET")
            if method and not is_same and own_method != ANY_METHOD:
                continue
            score = None if _cannot_fit(url, pattern, has_base) else _score(url, pattern, has_base)
            # One assumption may be worth a look, but two are not.
            if score is None or not (is_exact or score.is_exact):
                continue
            # Parameters alone fit nearly anything.
            is_wordless = bool(url) and score.points < _PART
            if is_wordless and (has_base or HOLE in url or score.points < _ANY_VALUE):
                continue
            is_sure = is_exact and score.is_exact and not is_wordless
            # With the method unknown, a class that serves the rest ties with its own methods.
            ranked.setdefault((is_sure, score.points, is_same), []).append(key)
        if not ranked:
            return (), UrlMatch()
        best = max(ranked)
        return best, UrlMatch(tuple(sorted(ranked[best])), bool(best[0]))


def _segments(path: str) -> tuple[str, ...]:
    """Some frameworks serve `MyOrders` as `my-orders`, so neither case nor dashes count."""
    return tuple(filter(None, path.lower().replace("-", "").split("/")))


def _cannot_fit(url: tuple[str, ...], pattern: tuple[str, ...], has_base: bool) -> bool:
    """A quick look from the end, since a word such as `api` makes every route a candidate."""
    for given, wanted in zip(reversed(url), reversed(pattern), strict=False):
        if "{" in wanted:
            if _is_elastic(wanted):
                return False
        elif given != wanted and HOLE not in given:
            return True
    is_too_long = len(pattern) > len(url) and not has_base
    return (is_too_long or len(pattern) < len(url)) and not any(map(_is_elastic, pattern))


def _score(url: tuple[str, ...], pattern: tuple[str, ...], has_base: bool) -> _Score | None:
    @cache
    def rest(at: int, place: int) -> _Score | None:
        """The best match of the URL from `at` with the pattern from `place`."""
        if place == len(pattern):
            return _Score(0, True) if at == len(url) else None
        wanted = pattern[place]
        ways = []
        if _is_elastic(wanted):
            ways.append((_Score(_SKIPPED, True), at, place + 1))
        if at < len(url) and wanted.startswith("{*"):
            is_guess = place == 0 and wanted == UNKNOWN_PART
            ways.append((_Score(0, not is_guess), at + 1, place))
        elif at < len(url) and (fit := _fit(url[at], wanted)):
            ways.append((fit, at + 1, place + 1))
        scores = [
            _Score(step.points + after.points, step.is_exact and after.is_exact)
            for step, *following in ways
            if (after := rest(*following))
        ]
        return max(scores, default=None)

    if len(pattern) > _MAX_SEGMENTS:
        return None
    # Any length of base is as likely as another, but one that holds a parameter is a guess.
    based = [
        _Score(found.points + _SKIPPED, found.is_exact and "{" not in "".join(pattern[:place]))
        for place in range(1, len(pattern) * has_base)
        if (found := rest(0, place))
    ]
    return max(filter(None, (rest(0, 0), *based)), default=None)


def _is_elastic(segment: str) -> bool:
    return segment.startswith("{*") or segment.endswith("?}")


def _fit(given: str, wanted: str) -> _Score | None:
    if "{" not in wanted:
        if HOLE not in given:
            return _Score(_SAME_WORD, True) if given == wanted else None
        return _Score(_GUESS, False) if _fills(given.split(HOLE), wanted) else None
    pieces = _PARAMETER.split(wanted)
    if any(pieces):
        if _fills(pieces, given):
            return _Score(_PART, True)
        return _Score(_GUESS, False) if given == HOLE else None
    if wanted.endswith(":int}") and HOLE not in given:
        return _Score(_TYPED, True) if given.isdecimal() else None
    return _Score(_ANY_VALUE, True)


def _fills(pieces: list[str], text: str) -> bool:
    """Whether `text` is the pieces in order, with anything between them."""
    first, *inner, last = pieces if len(pieces) > 1 else (*pieces, "")
    at = len(first)
    for piece in inner:
        if (at := text.find(piece, at)) < 0:
            return False
        at += len(piece)
    return text.startswith(first) and text[at:].endswith(last)
