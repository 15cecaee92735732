"""What the queries of Django's and SQLAlchemy's models give. Neither library is indexed.

A query set is a list of its model's objects, with these members besides.
"""

from __future__ import annotations

from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import Expression

MANAGERS = frozenset({"objects", "_default_manager", "_base_manager", "query"})
# The member of a query set that is its model. As a `special`, a model that a string names.
MODEL = "its model"
RELATIONS = frozenset({"ForeignKey", "OneToOneField", "ManyToManyField"})

SAME_OBJECTS = frozenset(
    {"all", "filter", "exclude", "order_by", "distinct", "annotate", "alias", "none", "using"}
    | {"select_related", "prefetch_related", "select_for_update", "only", "defer", "union"}
    | {"iterator", "get_queryset", "bulk_create", "filter_by", "join", "options", "limit"}
    | {"offset"}
)
ONE_OBJECT = frozenset(
    {"create", "first", "last", "latest", "earliest", "aget", "acreate", "afirst", "alast"}
    | {"one", "one_or_none", "first_or_404", "get_or_404"}
)
# These give an object, and whether it is new.
OBJECT_AND_FLAG = frozenset({"get_or_create", "update_or_create", "aget_or_create"})
# Their keyword arguments name fields.
FIELD_QUERIES = OBJECT_AND_FLAG | {
    "filter",
    "exclude",
    "get",
    "create",
    "update",
    "aget",
    "acreate",
    "filter_by",
}


def related(relation: str, model: Expression) -> Expression:
    """What a field that is declared as one of `RELATIONS` holds."""
    return x.items(x.instance(model)) if relation == "ManyToManyField" else x.instance(model)


def with_manager(maker: str, holds: Expression, model: str) -> Expression:
    """What a class's attribute holds. A manager of the project's own is also a query set."""
    is_manager = maker.endswith(("Manager", "as_manager"))
    return x.union((holds, x.items(x.receiver(model)))) if is_manager else holds
