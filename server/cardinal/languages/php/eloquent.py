"""What Laravel's Eloquent gives models. The library itself is not indexed.

A query, a relation and a collection are all lists of their model's objects.
"""

from __future__ import annotations

from cardinal.linking import values as v
from cardinal.linking.values import EXTERNAL, Value, Values
from cardinal.syntax.links.well_known import word_set

# These end names in `Body.values`: that a class is a model, and what a relation's property holds.
IS_MODEL, RELATED = ".is a model", " as a property"
BASES = (".Eloquent.Model", ".Foundation.Auth.User", ".Relations.Pivot")
TO_ONE = word_set("belongsTo hasOne morphOne hasOneThrough")
TO_MANY = word_set("hasMany belongsToMany morphMany morphToMany morphedByMany hasManyThrough")

_QUERY_STARTS = ("where", "orWhere", "orderBy", "with", "join", "leftJoin", "select", "sortBy")
_QUERIES = word_set(
    "query newQuery all get has doesntHave latest oldest limit take skip offset distinct when"
    " scopes groupBy onlyTrashed inRandomOrder paginate simplePaginate cursor lazy filter reject"
    " values unique reverse each load"
)
_FINDERS = word_set(
    "find findOrFail findOrNew first firstOrFail firstWhere firstOrCreate firstOrNew last sole"
    " create forceCreate make updateOrCreate fresh refresh replicate fill forceFill"
)
_PASS_ITEMS = word_set("map flatMap mapWithKeys contains every sum keyBy")


def query_member(objects: Value, name: str) -> Values:
    item: Values = objects.detail
    if name in _QUERIES or name.startswith(_QUERY_STARTS):
        return v.builtin((objects,), (item,) if name in ("each", "filter", "reject") else ())
    if name in _FINDERS:
        return v.builtin(item, (item,))
    return v.builtin((), (item,)) if name in _PASS_ITEMS else EXTERNAL


def scope_name(name: str) -> str:
    """The method that a query's `visible()` calls."""
    return f"scope{name[:1].upper()}{name[1:]}"


def accessor_name(attribute: str) -> str:
    """The method that reading `full_name` calls."""
    return f"get{attribute.title().replace('_', '')}Attribute"
