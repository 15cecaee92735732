"""A small language for saying where a value comes from, without looking at any other file.

`cart.total()` after `cart = shop.Cart()` becomes `member(call(member(name("shop"), "Cart")),
"total")`: extractors replace local variables with what they hold, so only names of file scope
remain. `cardinal.linking.evaluator` gives expressions their meaning.

Expressions are plain nested tuples, which hash, compare and serialise quickly.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Final

Expression = tuple[Any, ...]

NAME: Final = 1
DEFINITION: Final = 2
MODULE: Final = 3
MEMBER: Final = 4
CALL: Final = 5
INSTANCE: Final = 6
RECEIVER: Final = 7
INHERITED: Final = 8
UNION: Final = 9
FIRST: Final = 10
ITEMS: Final = 11
MAPPING: Final = 12
ELEMENT: Final = 13
INDEX: Final = 14
FUNCTION: Final = 15
PARAMETER: Final = 16
RECORD: Final = 17
TYPE_ARGUMENT: Final = 18
SPECIAL: Final = 19
LABEL: Final = 21
KEY: Final = 22
URL: Final = 23
WITHIN: Final = 30
FOREIGN_MODULE: Final = 31

# Nothing is known. A member of it may be any definition of that name.
UNKNOWN: Final[Expression] = (0,)
# Known to come from outside the project, as a string or a number does.
EXTERNAL: Final[Expression] = (20,)
THIS_FILE: Final[Expression] = (24,)

_LEAVES = frozenset({UNKNOWN[0], EXTERNAL[0], NAME, DEFINITION, MODULE, RECEIVER})
_MAX_ALTERNATIVES = 8
_MAX_NODES = 96


def name(text: str) -> Expression:
    """A name of file scope: a top-level definition, an import, or whatever the resolver finds."""
    return (NAME, text)


def definition(qualified_name: str) -> Expression:
    """A definition in this file."""
    return (DEFINITION, qualified_name)


def module(specifier: str) -> Expression:
    """The file or package that `Resolver.resolve` finds for `specifier`."""
    return (MODULE, specifier)


def foreign_module(family: str, specifier: str) -> Expression:
    """A module of `family` that a file of another kind names, as a manifest does."""
    return (FOREIGN_MODULE, family, specifier)


def member(owner: Expression, text: str) -> Expression:
    return EXTERNAL if owner is EXTERNAL else (MEMBER, owner, text)


def field(owner: Expression, key: int | str) -> Expression:
    """A member that is of interest only if `owner` is known, such as a position in a tuple."""
    return UNKNOWN if owner is UNKNOWN or owner is EXTERNAL else (MEMBER, owner, str(key))


def label(owner: Expression, text: str) -> Expression:
    """The field of `owner` that a key or a named argument stands for. Many stand for none."""
    return UNKNOWN if owner is UNKNOWN or owner is EXTERNAL else (LABEL, owner, text)


def call(callee: Expression) -> Expression:
    """A function's result, or a new instance of a class."""
    return UNKNOWN if callee is UNKNOWN else (CALL, callee)


def instance(type_name: Expression, arguments: Iterable[Expression] = ()) -> Expression:
    """A value of the named type. Each type argument is itself a value of its type."""
    return UNKNOWN if type_name is UNKNOWN else (INSTANCE, type_name, tuple(arguments))


def receiver(class_name: str) -> Expression:
    """`self` or `this` in a class of this file. In a return type it follows the caller's type."""
    return (RECEIVER, class_name)


def inherited(class_name: str, text: str) -> Expression:
    """The member that a class of this file would have if it did not define one: `super.text`."""
    return (INHERITED, class_name, text)


def union(alternatives: Iterable[Expression]) -> Expression:
    """Any of several values."""
    flat: dict[Expression, None] = {}
    for alternative in alternatives:
        if alternative[0] == UNION:
            flat.update(dict.fromkeys(alternative[1:]))
        elif alternative != UNKNOWN:
            flat[alternative] = None
    if len(flat) <= 1:
        return next(iter(flat), UNKNOWN)
    return (UNION, *list(flat)[:_MAX_ALTERNATIVES])


def first(*alternatives: Expression) -> Expression:
    """The first alternative about which anything is known."""
    known = [alternative for alternative in alternatives if alternative is not UNKNOWN]
    return (FIRST, *known) if len(known) > 1 else next(iter(known), UNKNOWN)


def items(item: Expression) -> Expression:
    """A list, set or iterator of `item`."""
    return EXTERNAL if item is UNKNOWN else (ITEMS, item)


def mapping(key: Expression, value: Expression) -> Expression:
    return (MAPPING, key, value)


def element(container: Expression) -> Expression:
    """What a loop over `container` yields."""
    return UNKNOWN if container is UNKNOWN or container is EXTERNAL else (ELEMENT, container)


def index(container: Expression) -> Expression:
    """What a subscript of `container` yields."""
    return UNKNOWN if container is UNKNOWN or container is EXTERNAL else (INDEX, container)


def function(parameters: Iterable[Expression], result: Expression) -> Expression:
    return (FUNCTION, tuple(parameters), result)


def parameter(callee: Expression, position: int) -> Expression:
    """What `callee` declares for an argument. It gives a callback's parameters their types."""
    return UNKNOWN if callee is UNKNOWN or callee is EXTERNAL else (PARAMETER, callee, position)


def record(fields: Iterable[tuple[str, Expression]]) -> Expression:
    """An object literal or a tuple, whose fields are "0", "1"... A field named "" is spread."""
    return (RECORD, tuple(fields))


def type_argument(class_name: str, position: int) -> Expression:
    """A value of a type parameter of a class in this file."""
    return (TYPE_ARGUMENT, class_name, position)


def special(*payload: Any) -> Expression:
    """Plain data that only `Resolver.special` understands, such as a pytest fixture's name."""
    return (SPECIAL, *payload)


def within(language: str, *payload: Any) -> Expression:
    """A `special` for the resolver of a template language, whose files have their host's family."""
    return (WITHIN, language, *payload)


def key(namespace: str, text: str, method: str = "") -> Expression:
    """What holds a key. See `syntax.links.keys`. `method` picks among the routes of one name."""
    return (KEY, namespace, text, method)


def url(
    method: str,
    text: str,
    fillers: tuple[Expression, ...] = (),
    client: Expression = UNKNOWN,
    may_be_foreign: bool = False,
) -> Expression:
    """The handler of a request. The method is "" if unknown, and the URL may have `keys.HOLE`s.

    `fillers` stand in the holes, and `client` may hold a base URL. `may_be_foreign` says that a
    base which stays unknown is as likely to be another server's.
    """
    return (URL, method, text, fillers, client, may_be_foreign)


def bounded(expression: Expression, limit: int = _MAX_NODES) -> Expression:
    """`expression`, or UNKNOWN if it is huge. Apply it to whatever a variable is to hold.

    Variables built from variables share their parts, and would grow exponentially.
    """
    # Most are plain chains, which are quick to measure.
    start, size = expression, 1
    while start[0] in (MEMBER, CALL):
        start, size = start[1], size + 1
    if start[0] in _LEAVES:
        return expression if size <= limit else UNKNOWN
    pending = [expression]
    for node in pending:
        for part in node:
            if type(part) is tuple:
                pending.append(part)
        if len(pending) > limit:
            return UNKNOWN
    return expression
