"""What an expression can turn out to be. An empty tuple of values means that nothing is known."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Final, NamedTuple

# A file: `path`.
MODULE: Final = "module"
# A name that spans files or folders: `name`, with the family in `detail`.
PACKAGE: Final = "package"
# `name` in `path`. For a member, `detail` is the instance through which it was reached.
DEFINITION: Final = "definition"
# An object of the type `name` in `path`, with the values of its type arguments in `detail`.
INSTANCE: Final = "instance"
# A function or record expression of `path`, and the receiver it closes over, in `detail`.
FUNCTION: Final = "function"
RECORD: Final = "record"
# A built-in container. `detail` holds the items, or the keys and the values.
ITEMS: Final = "items"
MAPPING: Final = "mapping"
# A key and its value, as the fields "0" and "1", in `detail`.
PAIR: Final = "pair"
# A built-in method. `detail` holds its result, and what it passes to a callback.
BUILTIN: Final = "builtin"
# One of several holders of a key: `name` in `path`. Nothing is inferred from it.
CANDIDATE: Final = "candidate"


class Value(NamedTuple):
    form: str
    path: str = ""
    name: str = ""
    detail: Any = None


Values = tuple[Value, ...]
# A path and a qualified name. The name is "" for a file; the path is "" if only the name is known.
Node = tuple[str, str]

# Something that is known to lie outside the project.
EXTERNAL: Final[Values] = (Value("external"),)


def module(path: str) -> Value:
    return Value(MODULE, path)


def package(family: str, name: str) -> Value:
    return Value(PACKAGE, "", name, family)


def definition(path: str, qualified_name: str) -> Value:
    return Value(DEFINITION, path, qualified_name)


def pair(key: Values, held: Values) -> Value:
    return Value(PAIR, detail=(key, held))


def builtin(result: Values, passes: tuple[Values, ...] = ()) -> Values:
    return (Value(BUILTIN, detail=(result, passes)),)


def merge(groups: Iterable[Values]) -> Values:
    """The values of all groups, in order and without repeats."""
    merged: Values = ()
    for group in groups:
        merged = tuple(dict.fromkeys(merged + group)) if merged else group
    return merged
