"""Keys: the strings by which an application reaches its code, such as URLs and templates' names.

A file provides a key by listing it in its `Body`. It consumes one with a `Reference` whose
expression is `expressions.key` or `expressions.url`, which evaluates to what holds the key.
"""

from __future__ import annotations

from typing import Final, NamedTuple

from cardinal.syntax.facts import Span
from cardinal.syntax.links.expressions import KEY, UNKNOWN, Expression

ROUTE: Final = "route"
ROUTE_NAME: Final = "route name"
TEMPLATE: Final = "template"
COMPONENT: Final = "component"
# What code registers for templates: a tag, a directive or a function; a filter or a pipe; and a
# module of them under a name of the settings' choosing.
TAG: Final = "template tag"
FILTER: Final = "template filter"
LIBRARY: Final = "template library"
# A global function of a script that is no module, which any page may call.
PAGE_FUNCTION: Final = "page function"
SETTING: Final = "setting"
ENVIRONMENT: Final = "environment variable"
MESSAGE: Final = "message"
COMMAND: Final = "command"
TASK: Final = "task"
EVENT: Final = "event"
# Runs for every request to a route in its project. The key is only a label.
MIDDLEWARE: Final = "middleware"
# Anything else that the outside world or a framework calls. The key says who: "main", "hook".
ENTRY_POINT: Final = "entry point"
# Not a namespace of keys. See `application`.
APPLICATION: Final = "application"


class Namespace(NamedTuple):
    # Whether what holds such a key is called from outside the project's own code.
    makes_entry_point: bool
    # Whether all providers of a key apply at once. Otherwise they compete, and the nearest wins.
    is_shared: bool
    # Whether a key can itself be the target of a question.
    is_target: bool


NAMESPACES = {
    ROUTE: Namespace(True, False, True),
    ROUTE_NAME: Namespace(False, False, True),
    TEMPLATE: Namespace(False, False, False),
    COMPONENT: Namespace(False, False, False),
    TAG: Namespace(False, False, False),
    FILTER: Namespace(False, False, False),
    LIBRARY: Namespace(False, False, False),
    PAGE_FUNCTION: Namespace(False, False, False),
    SETTING: Namespace(False, True, True),
    ENVIRONMENT: Namespace(False, True, True),
    MESSAGE: Namespace(False, True, False),
    COMMAND: Namespace(True, False, True),
    TASK: Namespace(True, False, True),
    EVENT: Namespace(True, True, True),
    MIDDLEWARE: Namespace(True, True, False),
    ENTRY_POINT: Namespace(True, True, False),
}

# In a URL, a pattern or a prefix, a part that is only known at run time.
HOLE: Final = "{}"

# What a route's pattern shows for a hole that nothing fills.
UNKNOWN_PART: Final = "{*unknown}"


class Key(NamedTuple):
    namespace: str
    text: str
    span: Span
    # What using the key reaches: a definition, `expressions.THIS_FILE`, or nothing.
    holder: Expression = UNKNOWN


class Route(NamedTuple):
    """It becomes the key "METHOD /pattern" under each mount of its router, and one for its name."""

    # In capitals, or "" for any.
    method: str
    # `{id}` stands for a segment or a part of one, `{id:int}` for digits, `{id?}` for a segment
    # that may be absent, and `{*rest}` for any number of segments, as an unknown prefix is.
    pattern: str
    span: Span
    # If it evaluates to nothing, the route is still listed, without a handler.
    handler: Expression
    router: Expression = UNKNOWN
    name: str = ""
    # For a handler that is a class: each HTTP method with the member that serves it, if the class
    # has that member. The class itself serves the other methods, unless it is `is_exhaustive`.
    members: tuple[tuple[str, str], ...] = ()
    is_exhaustive: bool = False
    # What runs on the way to the handler: its wrappers and its own middleware.
    through: tuple[Expression, ...] = ()
    # Whether it is a route only once its router is mounted.
    needs_mount: bool = False
    # What stands in each `HOLE` of the pattern. It may be a constant of another file.
    fillers: tuple[Expression, ...] = ()


class Mount(NamedTuple):
    """Puts a router's routes below a prefix.

    A router is whatever its expression evaluates to: a variable, a function, a class or a file.
    """

    router: Expression
    prefix: str
    parent: Expression = UNKNOWN
    name_prefix: str = ""
    # Whether these are the prefixes that the router is made with, which mount nothing. A mount's
    # prefix comes before the router's own, and its name prefix takes the place of the router's.
    is_own: bool = False
    replaces_prefix: bool = False
    keeps_name: bool = False
    fillers: tuple[Expression, ...] = ()
    # With `is_own`: it cannot be the root, so without a mount its prefix is unknown.
    needs_parent: bool = False
    # With `is_own`: it is a class that also serves the routes of its supertypes, apart from those
    # of the methods in `remapped`, and that has their prefix unless it has one of its own.
    inherits: bool = False
    remapped: tuple[str, ...] = ()


def application(name: str) -> Expression:
    """A router that no code names, such as the one to which all of Nest's controllers belong."""
    return (KEY, APPLICATION, name)
