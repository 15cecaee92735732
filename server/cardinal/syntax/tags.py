"""HTML's tags with their positions, as templates write them: with code in any attribute.

An HTML parser cannot do this job, since `a={b > "c"}` is not HTML.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

_NAME = re.compile(r"</?([^\s/<>{@\"']*)")
_SPACE = re.compile(r"(?:\s|/(?!>))*")
_ATTRIBUTE = re.compile(r"[^\s=<>/{\"']{1,200}")
_EQUALS = re.compile(r"\s*=\s*")
_VOID = frozenset(
    {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source"}
    | {"track", "wbr"}
)


class Holes(NamedTuple):
    """How a language puts code within a tag."""

    opener: str
    # From the offset of an opener to that after its code. It must move on.
    end: Callable[[int], int]
    # Whether they also count between quotes.
    in_quotes: bool = True


class Attribute(NamedTuple):
    # "" for a hole that stands alone, as `{...rest}` does.
    name: str
    start: int
    # Within any quotes.
    value: tuple[int, int] | None = None
    holes: tuple[tuple[int, int], ...] = ()

    @property
    def end(self) -> int:
        return self.start + len(self.name)


class Tag(NamedTuple):
    name: str
    # Where its name starts, and where the text goes on after it.
    start: int
    after: int
    attributes: list[Attribute]
    is_end: bool
    # Whether it has no content, and so no end tag.
    is_empty: bool

    @property
    def end(self) -> int:
        return self.start + len(self.name)

    def get(self, name: str) -> Attribute | None:
        return next((each for each in self.attributes if each.name == name), None)

    def value(self, text: str, name: str) -> str:
        found = self.get(name)
        return text[slice(*found.value)] if found and found.value else ""


def read_tag(text: str, start: int, holes: Holes | None = None) -> Tag:
    """The tag whose `<` is at `start`. One that is not closed ends where the next begins."""
    head = _NAME.match(text, start)
    assert head is not None
    attributes: list[Attribute] = []
    at = head.end()
    while True:
        space = _SPACE.match(text, at)
        at = space.end() if space else at
        if at >= len(text) or text.startswith((">", "/>", "<"), at):
            break
        name = _ATTRIBUTE.match(text, at)
        equals = name and _EQUALS.match(text, name.end())
        # Razor opens both `@bind="a"` and `@Call(b="c")` with its mark.
        is_hole = text[at] == (holes and holes.opener) and not (
            name and equals and "(" not in name[0]
        )
        if holes and is_hole:
            hole = at, holes.end(at)
            attributes.append(Attribute("", at, hole, (hole,)))
            at = hole[1]
        elif name and equals:
            value, found, at = _value(text, equals.end(), holes)
            attributes.append(Attribute(name[0], name.start(), value, found))
        elif name:
            attributes.append(Attribute(name[0], at))
            at = name.end()
        else:
            at += 1
    closes = text.startswith("/>", at)
    after = at + 2 * closes + text.startswith(">", at)
    return Tag(
        head[1], head.start(1), after, attributes, head[0][1:2] == "/", closes or head[1] in _VOID
    )


def _value(
    text: str, start: int, holes: Holes | None
) -> tuple[tuple[int, int], tuple[tuple[int, int], ...], int]:
    """A value's range, its holes, and the offset after it."""
    quote = text[start] if text.startswith(("'", '"'), start) else ""
    opener = holes.opener if holes and (holes.in_quotes or not quote) else ""
    stops = re.compile(f"[{quote}{opener}]" if quote else rf"[\s>{opener}]|/>")
    found = []
    at = start = start + len(quote)
    while (stop := stops.search(text, at)) and holes and stop[0] == opener:
        at = holes.end(stop.start())
        found.append((stop.start(), at))
    end = stop.start() if stop else len(text)
    return (start, end), tuple(found), min(end + len(quote), len(text))


def content_end(text: str, tag: Tag) -> int:
    """Where the content of an element such as `<script>` ends, in which nothing is a tag."""
    if tag.is_empty:
        return tag.after
    found = re.compile(f"</{re.escape(tag.name)}(?![\\w-])").search(text, tag.after)
    return found.start() if found else len(text)


class OpenElements:
    """The elements and blocks around a place, each with the glue that ends its scope."""

    def __init__(self) -> None:
        self._open: list[tuple[str, str]] = []
        self._counts: Counter[str] = Counter()

    def __len__(self) -> int:
        return len(self._open)

    def __contains__(self, name: str) -> bool:
        return self._counts[name] > 0

    def open(self, name: str, glue: str = "") -> None:
        self._open.append((name, glue))
        self._counts[name] += 1

    def close(self, name: str) -> str:
        """End the innermost element of this name, if there is one, and all that it holds."""
        depth = len(self._open)
        if name in self:
            depth = next(at for at in reversed(range(depth)) if self._open[at][0] == name)
        return self.close_to(depth)

    def close_to(self, depth: int) -> str:
        closed = self._open[depth:]
        del self._open[depth:]
        self._counts.subtract(name for name, _ in closed)
        return "".join(glue for _, glue in reversed(closed))


def camel_case(name: str) -> str:
    head, *rest = name.split("-")
    return head + "".join(word[:1].upper() + word[1:] for word in rest)


def pascal_case(name: str) -> str:
    return camel_case("-" + name)


def kebab_case(name: str) -> str:
    return re.sub(r"(?<=[a-z\d])(?=[A-Z])", "-", name).lower()
